"""Leaving by one edge and coming back by the other."""

from dataclasses import dataclass
from math import isfinite

import numpy as np

from engine.core.checks import numbers
from engine.core.errors import BadValue
from engine.core.rect import Rect
from engine.core.systems import drives
from engine.core.table import Floats, Table
from engine.core.world import World
from engine.features.motion import Polled, Position, coordinates, placed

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
    return float(start) if result >= start + length else result


def _area(wrap: ScreenWrap) -> Rect:
    return wrap.area


def wrap_areas(table: Table) -> Floats:
    """Each slot's wrap area as four rows (x, y, w, h), with NaN for those that don't wrap."""
    return table.packed(ScreenWrap, _area, 4).T


@drives(ScreenWrap)
def screen_wrap(world: World) -> None:
    """Bring every Position with a ScreenWrap back inside its area."""
    table = placed(world)
    slots, positions, wraps = table.having(ScreenWrap)
    if len(slots) < max(_MANY, len(table) // 2):
        _bring_inside(positions, wraps)
        return
    positions, wraps = table.column(Position), table.column(ScreenWrap)
    xy, areas = coordinates(positions), wrap_areas(table)
    beyond = (xy < areas[:2]) | (xy >= areas[:2] + areas[2:])
    outside = np.flatnonzero(beyond[0] | beyond[1]).tolist()
    strays = [positions[slot] for slot in outside]
    _bring_inside(strays, [wraps[slot] for slot in outside])
    xy[:, outside] = coordinates(strays)
    world.cache(Polled).leave(world, xy)


def _bring_inside(positions: list[Position], wraps: list[ScreenWrap]) -> None:
    for position, wrap in zip(positions, wraps, strict=True):
        x, y, w, h = wrap.area
        if not x <= position.x < x + w:
            position.x = wrapped(position.x, x, w)
        if not y <= position.y < y + h:
            position.y = wrapped(position.y, y, h)
