"""The contract with esper's private names. If esper changes them, this fails first."""

import esper

from engine.core.store.esper_context import EsperContext


def test_each_part_of_a_context_is_the_one_that_esper_uses():
    context = EsperContext()
    processor = esper.Processor()
    with context:
        entity = esper.create_entity(1.5)
        esper.add_processor(processor)
        assert context.entities == {entity: {float: 1.5}}
        assert context.members == {float: {entity}}
        assert context.next_id == entity + 1
        assert context.processors == [processor]
        assert context.processor_by_type == {esper.Processor: processor}
        esper.delete_entity(entity)
        assert context.doomed == {entity}


def test_a_change_is_noticed_once_even_after_esper_has_requeried():
    context = EsperContext()
    with context:
        assert not context.take_changes()
        esper.create_entity(1.5)
        esper.get_component(float)
        assert context.take_changes()
        assert not context.take_changes()
