"""The shape with any outline."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from engine.core.outlines import Outline, checked_outline, convex_pieces
from engine.core.rect import Point
from engine.features.collision.shape_kinds import collides


@dataclass(frozen=True, slots=True)
class Polygon:
    """Collides as the area within these corners, which are measured from the Position.

    It may have dents and go either way round, and it turns with the entity's Rotation.
    """

    points: Sequence[Point]

    def __post_init__(self) -> None:
        outline = checked_outline(self.points, "A Polygon")
        object.__setattr__(self, "points", outline)
        _pieces(outline)


@lru_cache(maxsize=1024)
def _pieces(outline: Outline) -> tuple[Outline, ...]:
    return convex_pieces(outline, "The Polygon")


@collides(Polygon)
def _geometry(polygon: Polygon) -> tuple[Outline, ...]:
    return _pieces(tuple(polygon.points))
