"""One box's way over the ground: along walls, up and down slopes, round corners, out of floors."""

from collections.abc import Callable, Container
from functools import lru_cache
from math import ceil, copysign, inf, isfinite
from typing import NamedTuple

from engine.core.errors import BadValue
from engine.core.rect import Point
from engine.core.vec import unit_at
from engine.features.ground.pieces import (
    SLACK,
    Bounds,
    Hit,
    Piece,
    first_hit,
    overlapping,
    way_out,
)

Gather = Callable[[Bounds], list[Piece]]

MASK_STEP = 4
"""Any box climbs a step of this many pixels in a mask, since its slopes are made of them."""

_MOST_STEPS = 64
_MOST_LEGS = 256
_SPARE = 3
_WAYS = ((-1, 0), (1, 0)), ((0, -1), (0, 1))
_UP = 0, -1


@lru_cache(maxsize=64)
def slope_limits(degrees: float) -> Point:
    """The least upward part of a floor's normal, and the most that a floor falls for each pixel."""
    if not 0 <= degrees <= 85:
        raise BadValue(f"A TileCollider's max_slope is {degrees!r}. Give 0 to 85 degrees.")
    across, up = unit_at(degrees)
    return across - 1e-9, up / across


class Rules(NamedTuple):
    """How one box moves."""

    half: Point
    down: int
    """1 or -1 from the side, where floors hold a box still. From above it is 0, and all slide."""
    stride: float
    """The longest move that is made one axis at a time."""
    max_slope: float
    nudge: float
    drop: bool


class Mover:
    """A box on its way. `gather` gives the pieces in an area."""

    __slots__ = (
        *("_area", "_pieces", "_uneven", "at", "down", "drop", "fall", "gather", "half"),
        *("level", "nudge", "rules", "stops"),
    )

    def __init__(self, gather: Gather, at: Point, rules: Rules) -> None:
        self.at, self.rules = list(at), rules
        self.half, self.down, _, max_slope, self.nudge, self.drop = rules
        self.level, self.fall = slope_limits(max_slope)
        self.stops: dict[tuple[int, bool], Piece] = {}
        """What stopped it, by the axis and by whether it was going forward along that."""
        self._uneven = False
        self.among(gather)

    def among(self, gather: Gather) -> None:
        """From now on it meets only these pieces."""
        self.gather = gather
        self._area: Bounds = (0, 0, -1, -1)
        self._pieces: list[Piece] = []

    def travel(self, end: Point, clings: bool = False) -> None:
        """Go toward a point, a stride at a time, so that a long move keeps to its line.

        If it `clings`, it follows a floor that slopes away.
        """
        at, down = self.at, self.down
        by = end[0] - at[0], end[1] - at[1]
        if not isfinite(by[0] + by[1]):
            raise BadValue(f"A box can't move from {tuple(at)} to {end}. Keep its position finite.")
        steps = min(max(1, ceil(max(abs(by[0]), abs(by[1])) / self.rules.stride)), _MOST_STEPS)
        aside, going = [0.0, 0.0], [bool(by[0]), bool(by[1])]
        for step in range(1, steps + 1):
            begin, hits = (at[0], at[1]), list[Hit | None]((None, None))
            goals = [end[axis] - by[axis] * (1 - step / steps) for axis in (0, 1)]
            for axis in 0, 1:
                if going[axis]:
                    before, forward = at[1 - axis], by[axis] > 0
                    hits[axis] = self._advance(
                        axis, goals[axis] + aside[axis], forward, by[1 - axis]
                    )
                    aside[1 - axis] += at[1 - axis] - before
                    if axis and clings and not hits[1]:
                        hits[1] = self._cling(abs(at[0] - begin[0]))
                        clings = hits[1] is not None
                    aside[axis] = at[axis] - goals[axis]
            for axis in 0, 1:
                hit = hits[axis]
                if hit and by[1 - axis] and self._enter_gap(axis, hit, begin, by, steps):
                    hits[axis], clings = None, False
                    hits[1 - axis] = self._advance(1 - axis, goals[1 - axis], by[1 - axis] > 0, 1)
                    aside = [at[0] - goals[0], at[1] - goals[1]]
                    break
            for axis in 0, 1:
                if hit := hits[axis]:
                    self.stops[axis, by[axis] > 0] = hit.piece
                elif by[axis] and step > 1:
                    self.stops.pop((axis, by[axis] > 0), None)
            if all(hits[axis] or not by[axis] for axis in (0, 1)):
                break
            clings = clings or (hits[1] is not None and by[1] * down > 0)

    def cast(self, way: Point, length: float) -> Hit | None:
        """What it would meet first, going so far along a unit vector."""
        pieces = self._around(way[0] * length, way[1] * length)
        if not pieces:
            return None
        return first_hit(pieces, (self.at[0], self.at[1]), self.half, way, length, self.drop)

    def inside(self) -> list[Piece]:
        """The pieces that it is inside, but for one-way ones."""
        found = overlapping(self._around(0, 0), self.at[0], self.at[1], *self.half)
        return [piece for piece in found if not piece.one_way]

    def come_out(self, by: Point, stood: bool, was_clear: bool, moving: Container[int]) -> bool:
        """Leave ground that it is partly in, as when it has grown. Says whether it was in any.

        It takes the shortest way. With none, its feet go on the floor, unless that is `moving`.
        A box that was put in there, or is buried to its centre, is left to walk out by itself,
        except that it doesn't fall through a floor.
        """
        at, (w, h) = self.at, self.half
        found = overlapping(self._around(0, 0), at[0], at[1], w, h)
        if not found:
            return False
        walls = [piece for piece in found if not piece.one_way]
        floors = [piece for piece in walls or found if was_clear and piece.entity not in moving]
        if not walls:
            if stood and not self.drop and by[1] >= 0 and not self.cast((0, 1), SLACK):
                at[1] -= self._depth_of_feet(floors)
                self._go(_UP, self._depth_of_feet(overlapping(found, at[0], at[1], w, h)))
        elif not overlapping(walls, at[0], at[1], 3 * SLACK, 3 * SLACK):
            exits = [(self._exit(way), way) for way in (_UP, (0, 1), (-1, 0), (1, 0))]
            length, way = min(exits, key=lambda each: each[0])
            if length == inf:
                at[1] -= self._depth_of_feet(floors)
            elif was_clear or (way == _UP and by[1] > 0):
                self._move(way, length)
        return True

    def _exit(self, way: Point) -> float:
        start, gone, most = self.at[:], 0.0, self.half[way[0] == 0] + SLACK
        while gone <= most and (walls := self.inside()):
            length = max(way_out(p, self.at[0], self.at[1], *self.half, way) for p in walls)
            hit = self.cast(way, length)
            gone += inf if hit and hit.distance < length - SLACK else length
            self._move(way, length)
        self.at[:] = start
        return gone if gone <= most else inf

    def _depth_of_feet(self, pieces: list[Piece]) -> float:
        depths = [way_out(piece, self.at[0], self.at[1], *self.half, _UP) for piece in pieces]
        return max([depth for depth in depths if depth <= self.half[1]], default=0)

    def _around(self, dx: float, dy: float) -> list[Piece]:
        (x, y), (w, h), area = self.at, self.half, self._area
        left, right = (x - w + dx, x + w) if dx < 0 else (x - w, x + w + dx)
        top, bottom = (y - h + dy, y + h) if dy < 0 else (y - h, y + h + dy)
        if left < area[0] or top < area[1] or right > area[2] or bottom > area[3]:
            self._area = left - _SPARE, top - _SPARE, right + _SPARE, bottom + _SPARE
            self._pieces = self.gather((left - 4, top - 4, right + 4, bottom + 4))
            self._uneven = self._uneven or any(p.slants or p.rough for p in self._pieces)
        return self._pieces

    def _move(self, way: Point, length: float) -> None:
        self.at[0] += way[0] * length
        self.at[1] += way[1] * length

    def _go(self, way: Point, length: float) -> Hit | None:
        """Go so far in a straight line, or up to what is in the way."""
        hit = self.cast(way, length)
        self._move(way, hit.distance if hit else length)
        if hit and not hit.side:
            # From the side itself, so that no rounding builds up.
            axis = 0 if hit.normal[0] else 1
            sign = hit.normal[axis]
            edge = hit.piece[axis + 2] if sign > 0 else hit.piece[axis]
            self.at[axis] = edge + sign * self.half[axis]  # type: ignore[operator]
        return hit

    def _advance(self, axis: int, goal: float, forward: bool, across: float) -> Hit | None:
        """Go along an axis, by way of slopes and corners. Gives what stopped it short."""
        at, way, sign = self.at, _WAYS[axis][forward], 1 if forward else -1
        hit, stalls = None, 0
        for _ in range(_MOST_LEGS):
            before = at[axis]
            if hit is None:
                hit = self._go(way, max((goal - before) * sign, 0))
                if hit is None:
                    at[axis] = goal
                    return None
            elif hit.side and self._slides(axis, hit):
                (along, aside), side = (hit.normal[axis], hit.normal[1 - axis]), hit.side
                # From above, only the part of the move that lies along the wall is made.
                share = 1 if self.down else aside * aside
                last = side[axis + 2 * forward] + copysign(self.half[axis], along)
                length = max(min((goal - before) * sign * share, (last - before) * sign), 0)
                slope = sign * abs(aside), copysign(along, aside)
                met = self._go(slope[::-1] if axis else slope, length / abs(aside))
                goal -= (at[axis] - before) * (1 / share - 1)
                stalls = 0 if abs(at[axis] - before) > SLACK else stalls + 1
                if not met and (goal - at[axis]) * sign <= SLACK:
                    return None
                if stalls > 2:
                    return met or hit
                hit = met
            elif self._round_corner(axis, way, (goal - before) * sign, hit, across):
                hit = None
            else:
                break
        return hit

    def _slides(self, axis: int, hit: Hit) -> bool:
        return not self.down or (abs(hit.normal[1]) >= self.level) == (axis == 0)

    def _is_floor(self, hit: Hit | None) -> bool:
        return hit is not None and -hit.normal[1] * self.down >= self.level

    def _round_corner(self, axis: int, way: Point, length: float, hit: Hit, across: float) -> bool:
        """Step up a low ledge, or aside from a corner that it only just caught."""
        reach = max(self.nudge, MASK_STEP) if hit.piece.rough and not axis else self.nudge
        if not reach or length <= SLACK or hit.piece.one_way:
            return False
        start, down = self.at[:], self.down
        if not down:
            sides = [] if across else list(_WAYS[1 - axis])
        elif axis:
            sides = [s for s in _WAYS[0] if s[0] * across >= 0 and way[1] * down < 0]
        else:
            sides = [(0, -down)] if across * down >= 0 or hit.piece.rough else []
        for side in sides:
            self._go(side, reach)
            gone, before = abs(self.at[1 - axis] - start[1 - axis]), self.at[axis]
            self._go(way, min(length, 1))
            if abs(self.at[axis] - before) > SLACK:
                back = self._go((-side[0], -side[1]), gone)
                if back and (self._is_floor(back) if down and not axis else not back.side):
                    return True
            self.at[:] = start
        return False

    def _cling(self, across: float) -> Hit | None:
        if not (self._uneven and across):
            return None
        way, rough = (0, self.down), any(piece.rough for piece in self._pieces)
        reach = across * self.fall + MASK_STEP * rough
        return self._go(way, reach) if self._is_floor(self.cast(way, reach)) else None

    def _enter_gap(self, axis: int, hit: Hit, begin: Point, by: Point, steps: int) -> bool:
        """Turn into an opening in the wall that stopped it, if it has just slid past one."""
        at, other = self.at, 1 - axis
        if hit.side or hit.piece.rough:
            return False
        onward, face = by[other] > 0, axis + 2 * (by[axis] < 0)
        low, high = sorted((begin[other], at[other]))
        shift, back = copysign(self.half[other], by[other]), begin[other] - at[other]
        ends = [
            end
            for p in self._around(*((back, 0) if axis else (0, back)))
            if p[face] == hit.piece[face] and not p.slants
            if low <= (end := p[:4][other + 2 * onward] + shift) <= high
        ]
        here, way, length = at[:], _WAYS[axis][by[axis] > 0], abs(by[axis]) / steps
        rest = length - abs(at[axis] - begin[axis])
        # Where the wall simply ends, the next move goes round it.
        if not ends or rest <= SLACK or not self.cast(way, SLACK):
            return False
        for end in sorted(ends, reverse=not onward):
            at[other] = end
            if not self.inside() and not self.cast(way, SLACK):
                self._go(way, rest)
                return True
        at[:] = here
        return False
