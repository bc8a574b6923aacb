"""Which components are shapes, and the geometry that each comes down to."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from math import isfinite
from typing import Any, TypeVar

from engine.assets.images.mask import Mask
from engine.core.checks import can_be_shared
from engine.core.errors import BadType, BadValue
from engine.core.rect import Point
from engine.core.schedule import check_own
from engine.core.systems import check_callable
from engine.features.collision.bodies import Box, Circle
from engine.features.collision.convex import Corners, edges

Pieces = tuple[Corners, ...]
Geometry = Box | Circle | Mask | Pieces
F = TypeVar("F", bound=Callable[[Any], Box | Circle | Mask | Sequence[Any]])

SHAPES: dict[type, Callable[[Any], Geometry]] = {}
"""What gives each kind of shape its geometry. An entity's shape is the first kind that it has."""

TURNERS: list[type] = []
"""The components that make their entity's Box follow its Rotation."""

# A Box comes last, since an entity may have one only for the sake of tiles.
_RANKS: dict[type, int] = {Mask: -1, Circle: 1, Box: 2}


def collides(kind: type) -> Callable[[F], F]:
    """Make a frozen dataclass a shape, whose geometry is `function(component)`.

    That is a Box, a Circle, a Mask, the corners of a convex polygon, or a list of such polygons.
    Corners are measured from the entity's Position, and turn with its Rotation.
    """
    if not isinstance(kind, type):
        raise BadType("collides takes the class of a component: write @collides(Diamond).")
    if not can_be_shared(kind):
        raise BadType(
            f"{kind.__name__} could change unseen, so it can't be a shape. "
            "Make it a frozen dataclass, and replace it with world.add."
        )

    def register(function: F) -> F:
        check_callable(function, "What gives a shape its geometry", ("component",))
        check_own(kind, function, "Give the entity a Box, a Circle or a Mask")

        def geometry(shape: object) -> Geometry:
            given = function(shape)
            return given if isinstance(given, Box | Circle | Mask) else _pieces(given, kind)

        known = {**SHAPES, kind: function if function is _itself else geometry}
        SHAPES.clear()
        for each in sorted(known, key=lambda k: (_RANKS.get(k, 0), k.__qualname__, k.__module__)):
            SHAPES[each] = known[each]
        return function

    return register


def _pieces(given: Any, kind: type) -> Pieces:
    try:
        first, *_ = given[0]
        polygons = given if hasattr(first, "__iter__") else [given]
        pieces = tuple(tuple((float(x), float(y)) for x, y in polygon) for polygon in polygons)
    except (TypeError, ValueError, LookupError):
        raise BadType(
            f"A {kind.__name__}'s geometry is {given!r:.60}. "
            "Return a Box, a Circle, a Mask, a list of (x, y) corners, or a list of such lists."
        ) from None
    return tuple(_clockwise(piece, kind.__name__) for piece in pieces)


@lru_cache(maxsize=1024)
def _clockwise(corners: tuple[Point, ...], name: str) -> Corners:
    if len(corners) > 2 and all(isfinite(x + y) for x, y in corners):
        for way in (corners, corners[::-1]):
            heights = [
                (x - x0) * nx + (y - y0) * ny
                for (x0, y0), _, (nx, ny) in edges(way)
                for x, y in way
            ]
            if heights and min(heights) < -1e-9 and max(heights) <= 1e-9:
                return way
    raise BadValue(
        f"A {name}'s corners {list(corners)!r:.80} don't go round a convex area. "
        "Give 3 or more in order, and split a shape with dents into several polygons."
    )


def _itself(shape: Geometry) -> Geometry:
    return shape


for _built_in in _RANKS:
    collides(_built_in)(_itself)
