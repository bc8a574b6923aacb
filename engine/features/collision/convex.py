"""The geometry of convex polygons, to which any shape that isn't built in comes down.

The corners of a polygon here go clockwise on the screen.
"""

from collections.abc import Iterable, Sequence
from math import inf, sqrt
from typing import NamedTuple

from engine.core.rect import Point

Corners = Sequence[Point]
Way = tuple[float, Point]
"""A distance or a time, and a normal."""

# How far apart two polygons that have just met may be, after rounding.
_SLACK = 1e-6


class Convex(NamedTuple):
    """What fills a body that is a convex polygon."""

    corners: tuple[Point, ...]
    """From the top left of the body's bounds."""


def edges(corners: Corners) -> list[tuple[Point, Point, Point]]:
    """Each edge's start, end and outward normal."""
    found = []
    for start, end in zip(corners, (*corners[1:], corners[0]), strict=True):
        dx, dy = end[0] - start[0], end[1] - start[1]
        if length := sqrt(dx * dx + dy * dy):
            found.append((start, end, (dy / length, (0.0 - dx) / length)))
    return found


def ways_out(a: Corners, b: Corners) -> list[Way]:
    """How far `a` must go along each separating axis to be clear of `b`.

    The two overlap if all the distances are above 0.
    """
    normals = [normal for _, _, normal in edges(b)]
    normals += [(0.0 - x, 0.0 - y) for _, _, (x, y) in edges(a)]
    return [
        (max([x * nx + y * ny for x, y in b]) - min([x * nx + y * ny for x, y in a]), (nx, ny))
        for nx, ny in normals
    ]


def gap_to(point: Point, corners: Corners) -> Way:
    """How far a point is outside a polygon (below 0 if inside), and the normal toward it."""
    (x, y), sides = point, edges(corners)
    heights = [((x - ax) * nx + (y - ay) * ny, (nx, ny)) for (ax, ay), _, (nx, ny) in sides]
    highest = max(heights, key=lambda way: way[0])
    if highest[0] <= 0:
        return highest
    offsets = []
    for (ax, ay), (bx, by), _ in sides:
        ex, ey = bx - ax, by - ay
        share = min(max(((x - ax) * ex + (y - ay) * ey) / (ex * ex + ey * ey), 0), 1)
        dx, dy = x - ax - ex * share, y - ay - ey * share
        offsets.append((sqrt(dx * dx + dy * dy), dx, dy))
    gap, dx, dy = min(offsets)
    return (gap, (dx / gap, dy / gap)) if gap > _SLACK else highest


def entry(a: Corners, b: Corners, dx: float, dy: float) -> Way | None:
    """When `a`, going (dx, dy), first overlaps `b`, and the normal of the side that it meets."""
    enter, leave, met = -inf, 1.0, (0.0, 0.0)
    for depth, normal in ways_out(a, b):
        rate = dx * normal[0] + dy * normal[1]
        if rate > 0:
            leave = min(leave, depth / rate)
        elif rate < 0:
            if depth / rate > enter:
                enter, met = depth / rate, normal
        elif depth <= 0:
            return None
    enter = max(enter, 0.0)
    return (enter, met) if enter < leave and (dx or dy) else None


def side_entries(center: Point, radius: float, b: Corners, dx: float, dy: float) -> Iterable[Way]:
    """When a disc, going (dx, dy), meets each side of `b` between its corners."""
    for (ax, ay), (bx, by), (nx, ny) in edges(b):
        x, y, ex, ey = center[0] - ax, center[1] - ay, bx - ax, by - ay
        gap, closing = x * nx + y * ny - radius, -(dx * nx + dy * ny)
        if closing > 0 and -_SLACK <= gap < closing:
            time = max(gap, 0.0) / closing
            if 0 <= (x + dx * time) * ex + (y + dy * time) * ey <= ex * ex + ey * ey:
                yield time, (nx, ny)


def shared_corners(a: Corners, b: Corners) -> Corners:
    """The corners of what two polygons share, or of where they touch."""
    for (x0, y0), _, (nx, ny) in edges(b):
        heights = [(x - x0) * nx + (y - y0) * ny - _SLACK for x, y in a]
        kept = []
        for index, (x, y) in enumerate(a):
            (last_x, last_y), before, now = a[index - 1], heights[index - 1], heights[index]
            if (before > 0) != (now > 0):
                share = before / (before - now)
                kept.append((last_x + (x - last_x) * share, last_y + (y - last_y) * share))
            if now <= 0:
                kept.append((x, y))
        a = kept
    return a


def extent_between(corners: Corners, top: float, bottom: float) -> tuple[float, float]:
    """The least and greatest x of the part of a polygon between two heights that it reaches."""
    xs = [x for x, y in corners if top <= y <= bottom]
    for index, (x, y) in enumerate(corners):
        last_x, last_y = corners[index - 1]
        for level in (top, bottom):
            if (last_y < level) != (y < level):
                xs.append(last_x + (x - last_x) * (level - last_y) / (y - last_y))
    return min(xs, default=0.0), max(xs, default=0.0)
