"""Leaving by one edge and coming back by the other."""

from dataclasses import dataclass
from math import isfinite

import numpy as np

from engine.core.checks import numbers
from engine.core.errors import BadValue
from engine.core.rect import Rect
from engine.core.schedule import drives
from engine.core.store.table import Floats, Table, one_if_alike
from engine.core.systems import COMPANIONS
from engine.core.world import World
from engine.features.motion.parked_movers import parked_movers
from engine.features.motion.position import Position, coordinates, placed

# Below this many, a plain loop is quicker than numpy.
_MANY = 400


@dataclass(frozen=True, slots=True)
class ScreenWrap:
    """Keeps an entity inside an area whose opposite edges are joined.

    A sprite that straddles an edge is drawn on both sides, cut off at the area's border.
    """

    area: Rect

    def __post_init__(self) -> None:
        if type(self.area) is not Rect:
            area = numbers(self.area, "(x, y, w, h)", "The area to wrap in")
            object.__setattr__(self, "area", Rect(*area))
        x, y, w, h = self.area
        if not (w > 0 and h > 0 and isfinite(x + y + w + h)):
            raise BadValue(f"Nothing can wrap in {self.area}. Give it a finite size above 0.")


def wrapped(value: float, start: float, length: float) -> float:
    """The value brought into the span from `start` up to, but short of, `start + length`."""
    result = start + (value - start) % length
    # Rounding takes a tiny negative offset to the far edge itself.
    return float(start if result >= start + length else result)


def _edges(wrap: ScreenWrap) -> tuple[float, float, float, float]:
    x, y, w, h = wrap.area
    return x, y, x + w, y + h


def wrap_edges(table: Table) -> Floats:
    """Each slot's wrap area as four rows (left, top, right, bottom), or NaN if it has none."""
    return table.packed(ScreenWrap, _edges, 4)


def shared_edges(world: World) -> Floats:
    """`wrap_edges` of `placed`, as just one column if all are alike, which is quicker to use."""
    table, known = placed(world), world.cache(_SharedEdges)
    if known.version != table.version:
        known.version, known.edges = table.version, one_if_alike(wrap_edges(table))
    return known.edges


class _SharedEdges:
    version = -1
    edges: Floats


class PositionCache:
    """The coordinates of `placed`, left by a system so that drawing needn't read them again."""

    def __init__(self) -> None:
        self._left: tuple[tuple[int, int], Floats] | None = None

    def leave(self, world: World, xy: Floats) -> None:
        """Offer coordinates that are exact at this moment."""
        self._left = (world._epoch, placed(world).version), xy

    def take(self, world: World) -> Floats | None:
        """The coordinates that were left, once, if nothing can have moved since."""
        left, self._left = self._left, None
        return left[1] if left and left[0] == (world._epoch, placed(world).version) else None


@drives(ScreenWrap, phase="physics", order=60)
def screen_wrap(world: World) -> None:
    """Bring every Position with a ScreenWrap back inside its area."""
    with world._parking.lock:
        _wrap(world)


def _wrap(world: World) -> None:
    table, parked = placed(world), parked_movers(world)
    if not parked.moving and world.count(ScreenWrap) < max(_MANY, len(table) // 2):
        _bring_inside(*table.having(ScreenWrap)[1:])
        return
    xy, edges = parked.coordinates(), shared_edges(world)
    beyond = (xy < edges[:2]) | (xy >= edges[2:])
    outside = np.flatnonzero(beyond[0] | beyond[1])
    if len(outside):
        strays = parked.borrow(outside)
        _bring_inside(strays, table.pick(ScreenWrap, outside))
        xy[:, outside] = inside = coordinates(strays)
        parked.give_back(outside, inside)
    world.cache(PositionCache).leave(world, xy)


def _bring_inside(positions: list[Position], wraps: list[ScreenWrap]) -> None:
    area = None
    for position, wrap in zip(positions, wraps, strict=True):
        # Most share one area.
        if wrap.area is not area and wrap.area != area:
            x, y, w, h = area = wrap.area
            left, top, right, bottom = map(float, _edges(wrap))
        if not left <= position.x < right:
            position.x = wrapped(position.x, x, w)
        if not top <= position.y < bottom:
            position.y = wrapped(position.y, y, h)


COMPANIONS[ScreenWrap] = Position
