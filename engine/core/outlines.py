"""Splitting an outline into convex polygons."""

from bisect import bisect
from collections.abc import Sequence
from math import isfinite
from typing import Any

from engine.core.errors import BadType, BadValue
from engine.core.rect import Point

Outline = tuple[Point, ...]

MOST_CORNERS = 512
_FLAT, _NEAR = 1e-9, 1e-6
_LONG_EAR = 6
"""An ear of this many corners may well be all that is left, which is quicker to test at once."""


def checked_outline(points: Any, owner: str) -> Outline:
    """The points as a tuple of pairs of floats. `owner` names them in an error."""
    try:
        outline = tuple((float(x), float(y)) for x, y in points)
    except (TypeError, ValueError):
        raise BadType(f"{owner} is {points!r:.60}. Give a list of (x, y) corners.") from None
    if not all(isfinite(x + y) for x, y in outline):
        raise BadValue(f"{owner} is {points!r:.60}. Keep its corners finite.")
    if len(outline) > MOST_CORNERS:
        raise BadValue(f"{owner} has {len(outline)} corners. Use {MOST_CORNERS} at most.")
    return outline


def doubled_area(outline: Sequence[Point]) -> float:
    """Twice the area, which is above 0 if the corners go clockwise on the screen."""
    area = 0.0
    for index, (x, y) in enumerate(outline):
        area += outline[index - 1][0] * y - x * outline[index - 1][1]
    return area


def convex_pieces(outline: Outline, owner: str = "The outline") -> tuple[Outline, ...]:
    """Convex polygons, clockwise on the screen, that together cover exactly the outline.

    It may go either way round and have dents, but must have an area and not cross itself.
    """
    corners = _without_straights(list(outline if doubled_area(outline) > 0 else outline[::-1]))
    if len(corners) < 3 or _crosses_itself(corners):
        raise BadValue(
            f"{owner} {list(outline)!r:.80} doesn't go round an area. "
            "Give 3 or more corners in order, with no sides that cross."
        )
    pieces, by_x = [], sorted(corners)
    while corners:
        piece, corners = _cut_off_piece(corners, by_x)
        pieces.append(piece)
        for corner in piece[1:-1]:
            del by_x[bisect(by_x, corner) - 1]
    return tuple(piece for piece in pieces if piece)


def _turn(a: Point, b: Point, c: Point) -> float:
    return (b[0] - a[0]) * (c[1] - b[1]) - (b[1] - a[1]) * (c[0] - b[0])


def _without_straights(corners: list[Point]) -> list[Point]:
    index = unchanged = 0
    while len(corners) > 2 and unchanged < len(corners):
        index %= len(corners)
        if abs(_turn(corners[index - 2], corners[index - 1], corners[index])) <= _FLAT:
            del corners[index - 1]
            unchanged = 0
        else:
            index, unchanged = index + 1, unchanged + 1
    return corners if len(corners) > 2 else []


def _crosses_itself(corners: list[Point]) -> bool:
    """Each side is tried only against those that begin, from the left, before it ends."""
    sides = sorted(sorted((corners[index - 1], corner)) for index, corner in enumerate(corners))
    lefts = [a for a, _ in sides]
    return any(
        _turn(a, b, c) * _turn(a, b, d) < -_FLAT and _turn(c, d, a) * _turn(c, d, b) < -_FLAT
        for index, (a, b) in enumerate(sides)
        for c, d in sides[index + 1 : bisect(lefts, b)]
    )


def _cut_off_piece(corners: list[Point], by_x: list[Point]) -> tuple[Outline, list[Point]]:
    """Cut off an ear, grown for as long as it stays convex. Gives it, and what is left."""
    for start in range(len(corners)):
        ring = corners[start:] + corners[:start]
        length = 2
        while length < len(ring) and _can_grow(ring, length, by_x):
            length += 1
            if length == _LONG_EAR and _is_convex(ring):
                return tuple(ring), []
        if length > 2:
            rest = [ring[0], *ring[length - 1 :]]
            # Only the two corners at the cut can have become straight.
            turns = (_turn(rest[at - 1], rest[at], rest[at + 1]) for at in (0, 1))
            if len(rest) < 3 or min(map(abs, turns)) <= _FLAT:
                rest = _without_straights(rest)
            return tuple(ring[:length]), rest
    # Only a sliver that rounding has left has no ear.
    return (), []


def _is_convex(ring: list[Point]) -> bool:
    return all(_turn(ring[at - 2], ring[at - 1], ring[at]) > _FLAT for at in range(len(ring)))


def _can_grow(ring: list[Point], length: int, by_x: list[Point]) -> bool:
    first, last, new = ring[0], ring[length - 1], ring[length]
    if min(_turn(ring[length - 2], last, new), _turn(last, new, first)) <= _FLAT:
        return False
    (left, _, right), (top, _, bottom) = map(sorted, zip(first, last, new, strict=True))
    return _turn(new, first, ring[1]) > _FLAT and not any(
        min(_turn(first, last, other), _turn(last, new, other), _turn(new, first, other)) >= -_FLAT
        and other in ring[length + 1 :]
        for other in by_x[bisect(by_x, (left - _NEAR,)) : bisect(by_x, (right + _NEAR,))]
        if top - _NEAR <= other[1] <= bottom + _NEAR and other not in (first, last, new)
    )
