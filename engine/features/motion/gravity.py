"""The pull on characters and rigid bodies."""

from dataclasses import dataclass

from engine.core.systems import RESOURCES
from engine.core.world import World


@dataclass(slots=True)
class Gravity:
    """A resource: the pull on Platformers, crates and rigid bodies, in units a second squared.

    A world without one acts as if it had `Gravity()`.
    """

    x: float = 0.0
    y: float = 900.0


def gravity_of(world: World) -> Gravity:
    """The world's Gravity, without adding one to its state."""
    return world._resources.get(Gravity) or Gravity()


RESOURCES.add(Gravity)
