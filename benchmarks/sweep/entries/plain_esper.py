"""The same store, through esper's own calls."""

import esper

from engine import Position, Sprite, Velocity, standard_systems

from ..scenes import DOT, Mark, each, frames_of, game_of, world_of
from ..timing import flat, linear


def _ticks(n, system):
    sim = game_of(n, system).simulate()
    sim.step(3)
    return frames_of(sim)


@flat(200)
def one_create_and_delete_a_tick(n):
    world = world_of(n, lambda: [Mark()])

    def system(world):
        entity = esper.create_entity(Position(), Mark())
        world.table(Position, Mark)
        esper.delete_entity(entity)

    world.add_systems(system, standard_systems)
    return world.step


@linear(50)
def one_create_a_frame_among_movers(n):
    return _ticks(n, lambda _: esper.create_entity(Position(), Velocity(1, 1), Sprite(DOT)))


@linear(once=True)
def create_and_delete(n):
    world = world_of(n, lambda: [Mark()])
    world.query(Position, Mark)

    def run():
        with world.esper():
            each(n, lambda e: (esper.create_entity(Position()), esper.delete_entity(e, e % 2)))()

    return run


@linear(50)
def add_and_remove_between_queries(n):
    world = world_of(n)

    def change(e):
        esper.add_component(e, Mark()), world.query(Position, Mark), esper.get_component(Mark)
        esper.remove_component(e, Mark)

    return lambda: world.run(lambda _: each(n, change)())


@linear(50)
def look_ups(n):
    def look(e):
        esper.component_for_entity(e, Position), esper.try_components(e, Position, Mark)
        esper.has_component(e, Mark), esper.components_for_entity(e), esper.entity_exists(e)

    return _ticks(n, lambda _: each(n, look)())


@linear(50)
def processor(n):
    class Drift(esper.Processor):
        def process(self, *_):
            for _, (position, mark) in esper.get_components(Position, Mark):
                position.x += mark.value

    return _ticks(n, Drift())
