import gc
import random
import tracemalloc
import warnings
from dataclasses import dataclass

import esper
import pytest

from engine import (
    BadType,
    BadValue,
    HesperError,
    Image,
    NotFound,
    Position,
    Rect,
    ScreenWrap,
    Sprite,
    Velocity,
    World,
    move,
    standard_systems,
)


@dataclass(slots=True)
class Health:
    points: int


@dataclass(slots=True)
class Marker: ...


def test_despawning_twice_or_late_does_nothing():
    world = World()
    first, second, kept = (world.spawn(Health(n)) for n in range(3))
    world.add_systems(lambda world: esper.delete_entity(second))
    world.despawn(first)
    world.despawn(first)
    world.step(3)
    world.despawn(second)
    world.step()
    assert world.query(Health) == ((kept, Health(2)),)


def test_a_loop_may_despawn_what_it_walks_over():
    world = World()
    for points in (1, 100, 100):
        world.spawn(Health(points))
    for entity, health in world.query(Health):
        health.points -= 1
        if not health.points:
            world.despawn(entity)
    assert [health.points for _, health in world.query(Health)] == [99, 99]


@pytest.mark.parametrize("call", ["spawn", "add"])
def test_bad_components_fail_at_the_call_and_change_nothing(call):
    world = World()
    owner, other = world.spawn(Position(1, 2)), world.spawn()
    first = () if call == "spawn" else (other,)
    with pytest.raises(BadType, match=r"Write Position\(\.\.\.\)"):
        getattr(world, call)(*first, Health(1), Position)
    with pytest.raises(BadValue, match="one Health at most"):
        getattr(world, call)(*first, Health(1), Health(2))
    with pytest.raises(BadValue, match=f"Entity {owner} already holds this Position"):
        getattr(world, call)(*first, Health(1), world.get(owner, Position))
    assert world.count() == 2
    assert not world.query(Health)
    assert world.spawn() == other + 1


def test_sharing_is_caught_however_the_call_is_written():
    world = World()
    owner = world.spawn(Position())
    with pytest.raises(BadValue):
        world.spawn(world.get(owner, Position))
    held = Health(1)
    world.spawn(held)
    with pytest.raises(BadValue):
        world.spawn(held)


def test_a_component_may_move_on_once_its_entity_lets_go():
    world = World()
    health = Health(3)
    first = world.spawn(health)
    world.add(first, health)
    second = world.spawn(world.remove(first, Health))
    world.despawn(second)
    assert world.get(world.spawn(health), Health) is health


def test_what_cannot_change_may_be_shared():
    world = World()
    shared = ScreenWrap(Rect(0, 0, 5, 5)), Marker()
    world.spawn(*shared)
    world.spawn(*shared)
    assert len(world.query(ScreenWrap, Marker)) == 2


def test_missing_things_are_named_with_the_cure():
    world = World()
    entity = world.spawn(Health(1))
    with pytest.raises(NotFound, match="has no Position; it has Health"):
        world.get(entity, Position)
    with pytest.raises(NotFound, match="no entity 99"):
        world.add(99, Health(1))
    with pytest.raises(NotFound, match="one entity with Marker, but found 0"):
        world.single(Marker)
    with pytest.raises(NotFound, match="no Health resource"):
        world.resource(Health)
    with pytest.raises(BadType, match="without brackets"):
        world.query(Health(1))
    with pytest.raises(BadType, match="without brackets"):
        world.add_systems(Health)
    with pytest.raises(BadType, match="takes other arguments"):
        world.add_systems(lambda: None)
    assert world.find(99, Health) is None


def test_rows_stay_as_they_stood_and_cannot_be_changed():
    world = World()
    world.spawn(Health(1))
    rows = world.query(Health)
    world.spawn(Health(2))
    assert len(rows) == 1
    with pytest.raises(TypeError):
        rows[0] = None


def test_worlds_used_in_turn_do_not_see_each_other():
    seen, outer = [], esper.current_world
    a, b = World(), World()
    a.spawn(Health(1))
    b.spawn(Health(2))

    def look(world):
        seen.extend(health.points for _, health in esper.get_component(Health))

    a.add_systems(look, lambda _: b.run(look), look)
    a.step()
    assert seen == [1, 2, 1]
    assert esper.current_world == outer


def test_dropped_worlds_leave_nothing_behind():
    def churn(count):
        for _ in range(count):
            world = World()
            world.spawn(Health(1))
            world.query(Health)
            world.step()
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    contexts = esper.list_worlds()
    tracemalloc.start()
    try:
        before, after = churn(100), churn(10_000)
    finally:
        tracemalloc.stop()
    assert after - before < 50_000
    assert esper.list_worlds() == contexts


def test_a_query_that_is_never_asked_again_does_not_pile_up():
    world = World()
    kept = world.spawn(Health(2))
    world.query(Health)
    world.table(Health)
    for _ in range(50_000):
        world.despawn(world.spawn(Health(1)))
    assert max(len(view.dirty) for view in world._views) < 5000
    assert list(world.query(Health)) == [(kept, Health(2))]


def test_plain_processors_run_with_dt_and_by_priority():
    calls = []

    class Listed(esper.Processor):
        def process(self, dt):
            calls.append(dt)
            esper.create_entity(Health(5))

    class Early(esper.Processor):
        def process(self):
            calls.append(type(esper.get_processor(Listed)))

    class Late(Early):
        def process(self):
            calls.append("late")

    world = World()
    world.add_systems(Listed(), lambda world: calls.append(len(world.query(Health))))
    with world.esper():
        esper.add_processor(Late())
        esper.add_processor(Early(), priority=5)
    world.step()
    assert calls == [1 / 60, 1, Listed, "late"]


def test_the_context_comes_back_after_a_failure_or_a_stray_switch():
    world, outer = World(), esper.current_world

    def fail(world):
        esper.create_entity(Health(1))
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        world.run(fail)
    world.run(lambda _: esper.switch_world(outer))
    assert esper.current_world == outer
    assert len(world.query(Health)) == 1


def test_clearing_the_database_never_reuses_an_id():
    world = World()
    old = world.spawn(Health(1))
    world.run(lambda _: esper.clear_database())
    assert not world.query(Health)
    assert world.spawn() > old


@pytest.mark.parametrize(("step", "end"), [(6, 11), (-6, 9)])
def test_small_steps_add_up_in_both_directions(step, end):
    world = World()
    position = world.get(world.spawn(Position(10, 0), Velocity(step, 0)), Position)
    world.add_systems(move)
    world.step(10)
    assert position.x == pytest.approx(end)


def test_a_forgotten_system_gets_one_warning():
    world = World()
    world.spawn(Position(), Velocity(1, 1))
    with pytest.warns(UserWarning, match="Velocity does nothing.*system move") as caught:
        world.step(5)
    assert len(caught) == 1


@pytest.mark.parametrize("systems", [standard_systems, lambda world: move(world)])
def test_a_system_that_runs_is_not_called_forgotten(systems):
    world = World()
    entity = world.spawn(Position(), Velocity(60, 0), Sprite(Image.solid(1, 1, "red")))
    world.add_systems(systems)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        world.step(2)
    assert world.get(entity, Position).x == 2


def test_wiring_is_frozen_once_the_scene_returns():
    world = World()
    world._wired = True
    with pytest.raises(HesperError, match="after the scene"):
        world.add_systems(move)


KINDS = [dataclass(type(name, (), {"__annotations__": {"n": int}})) for name in "ABCD"]


@pytest.mark.parametrize("seed", range(40))
def test_the_world_agrees_with_a_plain_dict(seed):
    chance, world, model = random.Random(seed), World(), {}
    burst = chance.choice([1, 5, 400])

    def fresh():
        return {kind: kind(chance.random()) for kind in chance.sample(KINDS, chance.randint(0, 3))}

    def change(world):
        raw = chance.random() < 0.25
        roll, entity = chance.random(), chance.choice(list(model) or [0])
        kind = chance.choice(KINDS)
        if roll < 0.4 or not model:
            parts = fresh()
            model[(esper.create_entity if raw else world.spawn)(*parts.values())] = parts
        elif roll < 0.6:
            del model[entity]
            if raw:
                esper.delete_entity(entity, immediate=chance.random() < 0.5)
            else:
                world.despawn(entity)
        elif roll < 0.8:
            model[entity][kind] = kind(roll)
            (esper.add_component if raw else world.add)(entity, model[entity][kind])
        else:
            model[entity].pop(kind, None)
            (esper.try_remove_component if raw else world.remove)(entity, kind)

    def compare(world):
        *wanted, barred = chance.sample(KINDS, chance.randint(2, 3))
        rows = [
            (entity, *(parts[kind] for kind in wanted))
            for entity, parts in model.items()
            if parts.keys() >= set(wanted)
        ]
        assert list(world.query(*wanted)) == rows
        assert sorted((e, *parts) for e, parts in esper.get_components(*wanted)) == rows
        rows = [row for row in rows if barred not in model[row[0]]]
        assert list(world.query(*wanted, without=(barred,))) == rows
        table, extra = world.table(*wanted, without=(barred,)), chance.choice(KINDS)
        assert table.ids[table.order].tolist() == [row[0] for row in rows]
        assert table.column(extra) == [model[e].get(extra) for e in table.entities]
        assert table.having(extra).components == [c for c in table.column(extra) if c]
        assert world.count() == len(model)

    for _ in range(4000 // (burst + 40)):
        if chance.random() < 0.5:
            world.run(lambda world: [change(world) for _ in range(burst)])
        else:
            for _ in range(burst):
                world.run(change)
        world.run(compare)


def test_a_removed_resource_is_returned_once_and_is_gone():
    world = World()
    health = world.add_resource(Health(3))
    assert world.remove_resource(Health) is health
    assert world.remove_resource(Health) is None
    assert not world.has_resource(Health)


def test_without_may_be_an_iterator(world):
    from engine import Position, Still

    moving, _ = world.spawn(Position()), world.spawn(Position(), Still())
    assert [entity for entity, _ in world.query(Position, without=iter([Still]))] == [moving]
    assert world.table(Position, without=iter([Still])).entities == [moving]
