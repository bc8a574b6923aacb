"""The events of a tick of physics."""

from typing import Any

from engine.core.vec import Vec
from engine.core.world import World
from engine.features.physics.body import Collided, Sensed
from engine.features.physics.links import velocity_at
from engine.features.physics.space import Space

GENTLE = 30.0
"""Things that meet more slowly than this have only settled on each other."""


def emit_hits(world: World, space: Space, started: list[tuple[int, int, Any]]) -> None:
    """Emit `Collided`. The links must still hold the motion from before the step."""
    hits: dict[tuple[int, int], Collided] = {}
    for first, second, event in started:
        a, b = space.link_of(first), space.link_of(second)
        if not (a and b and (touch := space.solver.touch(event))):
            continue
        (point, normal), masses = touch, (a.build.mass, b.build.mass)
        closing = velocity_at(point, a.motion, masses[0]) - velocity_at(point, b.motion, masses[1])
        if (speed := closing.dot(normal)) < GENTLE:
            continue
        one, other = (1 / mass.amount if mass else 0.0 for mass in masses)
        for link, met, way in (a, second, Vec() - normal), (b, first, normal):
            known = hits.get((link.entity, met))
            # Two shapes may meet with several of their parts at once.
            if link.build.mass and not (known and known.speed >= speed):
                hit = Collided(
                    link.entity, met, point, (way[0], way[1]), speed, speed / (one + other)
                )
                hits[link.entity, met] = hit
    for pair in sorted(hits):
        world.emit(hits[pair])


def emit_sensed(world: World, space: Space) -> None:
    """Emit `Sensed`. What is inside a sensor is state, so that a load announces nothing twice."""
    for link in space.fixed:
        if link.build.settings and link.body.sensor:
            before, now = {*link.body.inside}, {*space.solver.sensed(link.view)}
            if now != before:
                link.body.inside = tuple(sorted(now))
                for entity in sorted(now ^ before):
                    world.emit(Sensed(link.entity, entity, entity in now))
