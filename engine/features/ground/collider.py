"""The component that the ground stops."""

from dataclasses import dataclass, field

from engine.core.rect import Point
from engine.features.collision.bodies import Box
from engine.features.motion.position import Position, Velocity


@dataclass(slots=True)
class TileCollider:
    """Makes solid tiles and Solids stop the entity's Box. The sides say what stopped its move."""

    left: bool = False
    right: bool = False
    top: bool = False
    bottom: bool = False
    drop: bool = False
    """While this is set, it falls through one-way ground."""
    last: Point | None = field(default=None, compare=False, repr=False)
    """Where its latest move ended."""
    max_slope: float = field(default=50, kw_only=True)
    """The steepest floor that it walks up and stands on, in degrees. It slides off others."""
    nudge: float = field(default=0, kw_only=True)
    """How far it is moved up a step, or aside from a corner, rather than be stopped."""
    crushed: bool = field(default=False, kw_only=True)
    """Whether its latest move left it inside something solid."""


@dataclass(frozen=True, slots=True)
class Crushed:
    """Emitted on each tick that leaves a TileCollider inside the Solid or map `by`."""

    entity: int
    by: int


Row = tuple[int, TileCollider, Position, Box, Velocity]
