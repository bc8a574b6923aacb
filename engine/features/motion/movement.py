"""The system that applies velocities."""

from collections.abc import Callable

import numpy as np

from engine.core.errors import BadType
from engine.core.schedule import drives
from engine.core.world import World
from engine.features.motion.parked_movers import parked_movers
from engine.features.motion.position import Position, Velocity, placed

# Games get the component from here, so that a scene that forgets the system can be told.
__all__ = ["Velocity", "move"]

MOVED_ELSEWHERE: dict[type, Callable[[World], list[int]]] = {}
"""For components whose own system moves their entities: those entities, none of them parked."""


@drives(Velocity, phase="physics", order=20)
def move(world: World) -> None:
    """Move every Position by its Velocity."""
    others: list[int] = []
    for kind in MOVED_ELSEWHERE:
        others += MOVED_ELSEWHERE[kind](world) if kind in world._members else ()
    with world._parking.lock:
        parked = parked_movers(world)
        parked.advance(world.dt)
        slots, positions, velocities = parked.movers()
        if others:
            table = placed(world)
            slots = slots[~np.isin(table.ids[slots], others)]
            positions, velocities = table.pick(Position, slots), table.pick(Velocity, slots)
        _move_each(positions, velocities, world.dt)
        # Parking counts references, and would take these lists for the game's.
        del positions, velocities
        parked.park(world)


def _move_each(positions: list[Position], velocities: list[Velocity], dt: float) -> None:
    try:
        for position, velocity in zip(positions, velocities, strict=True):
            position.x = position.x + velocity.x * dt
            position.y = position.y + velocity.y * dt
    except TypeError:
        wrong = velocity if all(hasattr(n, "__float__") for n in position) else position
        raise BadType(
            f"{wrong!r} must hold two numbers. Look where the game sets its x and y."
        ) from None
