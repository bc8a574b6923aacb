"""The pull on characters and rigid bodies."""

from dataclasses import dataclass


@dataclass(slots=True)
class Gravity:
    """A resource: the pull on Platformers and rigid bodies, in world units a second squared.

    A world without one acts as if it had `Gravity()`.
    """

    x: float = 0.0
    y: float = 900.0
