"""When a moving body first meets another."""

from math import ceil, copysign, floor, inf, sqrt
from typing import NamedTuple

from engine.assets.images.mask import Mask
from engine.core.rect import Point
from engine.features.collision import convex
from engine.features.collision.bodies import Body, Circle, corners_of, middle, overlap, shifted
from engine.features.collision.collider import Collider
from engine.features.collision.convex import Convex

_NUDGE = 1e-6
Entry = tuple[float, Point]
"""A time from 0 to 1, and the normal of the surface that was met."""


class Impact(NamedTuple):
    """The moment at which two bodies met."""

    time: float
    """From 0 to 1, as a share of the travel."""
    normal: Point | None
    """Out of `b`, toward `a`. None if they overlapped from the start."""
    a: Body
    b: Body
    """The two as they lay against each other."""
    shift: Point = (0, 0)
    """What takes `b` from there to where it is now."""


def first_impact(a: Collider, b: Collider) -> Impact | None:
    """When the two met during the travel that brought them to where they are, if they did."""
    mine, theirs = a.bodies(swept=True), b.bodies(swept=True)
    if not (mine and theirs):
        return None
    (ax, ay), (bx, by) = a.travel(), b.travel()
    found = [impact(one, other, ax - bx, ay - by) for one in mine for other in theirs]
    return min(filter(None, found), key=lambda hit: hit.time, default=None)


def impact(a: Body, b: Body, dx: float, dy: float) -> Impact | None:
    """When `a` met `b` on a straight way of (dx, dy) that ended where it is."""
    if type(a[4]) is Mask and type(b[4]) is not Mask:
        # A mask lies only on whole pixels, so the other body does the moving.
        hit = impact(b, a, -dx, -dy)
        if hit is None:
            return None
        normal = hit.normal and (0.0 - hit.normal[0], 0.0 - hit.normal[1])
        return Impact(hit.time, normal, a, hit.a, (b[0] - hit.a[0], b[1] - hit.a[1]))
    start = shifted(a, -dx, -dy)
    if overlap(start, b):
        return Impact(0.0, None, start, b)
    if type(b[4]) is Mask:
        hit = _walk(start, b, dx, dy)
    else:
        has_polygon = type(a[4]) is Convex or type(b[4]) is Convex
        entry = (_enter_polygon if has_polygon else _enter)(start, b, dx, dy)
        hit = entry and Impact(*entry, shifted(start, dx * entry[0], dy * entry[0]), b)
    # Rounding must not lose a pair that overlaps now.
    return hit or (Impact(1.0, None, a, b) if overlap(a, b) else None)


def _enter(a: Body, b: Body, dx: float, dy: float) -> Entry | None:
    """Boxes and circles: a's centre meets b grown by a, which is a box with rounded corners."""
    half_w = half_h = radius = 0.0
    for left, top, right, bottom, shape in (a, b):
        if type(shape) is Circle:
            radius += shape.radius
        else:
            half_w, half_h = half_w + (right - left) / 2, half_h + (bottom - top) / 2
    (ax, ay), (bx, by) = middle(a), middle(b)
    x, y = ax - bx, ay - by
    entries: list[Entry | None] = []
    if half_w or half_h or not radius:
        for w, h in dict.fromkeys([(half_w + radius, half_h), (half_w, half_h + radius)]):
            if crossing := _cross_box(x, y, dx, dy, w, h):
                entries.append((crossing[0], crossing[2]))
    if radius:
        for corner_x in dict.fromkeys([-half_w, half_w]):
            for corner_y in dict.fromkeys([-half_h, half_h]):
                entries.append(_enter_disc(x - corner_x, y - corner_y, dx, dy, radius))
    return min(filter(None, entries), key=lambda entry: entry[0], default=None)


def _enter_polygon(a: Body, b: Body, dx: float, dy: float) -> Entry | None:
    """A polygon, and a box, a circle or another polygon."""
    if type(b[4]) is Circle:
        met = _enter_polygon(b, a, -dx, -dy)
        return met and (met[0], (0.0 - met[1][0], 0.0 - met[1][1]))
    if type(a[4]) is not Circle:
        return convex.entry(corners_of(a), corners_of(b), dx, dy)
    (x, y), radius, corners = middle(a), a[4].radius, corners_of(b)
    entries = [_enter_disc(x - at_x, y - at_y, dx, dy, radius) for at_x, at_y in corners]
    entries += convex.side_entries((x, y), radius, corners, dx, dy)
    return min(filter(None, entries), key=lambda entry: entry[0], default=None)


def _cross_box(
    x: float, y: float, dx: float, dy: float, half_w: float, half_h: float
) -> tuple[float, float, Point] | None:
    """When a point enters and leaves a box around the origin, and the side that it enters by."""
    enter, leave, normal = -inf, 1.0, (0.0, 0.0)
    for at, way, half, is_x in ((x, dx, half_w, True), (y, dy, half_h, False)):
        if not way:
            if abs(at) >= half:
                return None
            continue
        side = -copysign(1.0, way)
        near, far = (side * half - at) / way, (-side * half - at) / way
        if near > enter:
            enter, normal = near, ((side, 0.0) if is_x else (0.0, side))
        leave = min(leave, far)
    enter = max(enter, 0.0)
    return (enter, leave, normal) if enter < leave and (dx or dy) else None


def _enter_disc(x: float, y: float, dx: float, dy: float, radius: float) -> Entry | None:
    speed, closing = dx * dx + dy * dy, x * dx + y * dy
    room = closing * closing - speed * (x * x + y * y - radius * radius)
    if closing >= 0 or room <= 0 or not speed:
        return None
    time = max((-closing - sqrt(room)) / speed, 0.0)
    return (time, ((x + dx * time) / radius, (y + dy * time) / radius)) if time < 1 else None


def _walk(a: Body, b: Body, dx: float, dy: float) -> Impact | None:
    """Against a mask: try each moment at which a's leading edges enter a new row or column."""
    (ax, ay), (bx, by) = middle(a), middle(b)
    half_w, half_h = (a[2] - a[0] + b[2] - b[0]) / 2, (a[3] - a[1] + b[3] - b[1]) / 2
    crossing = _cross_box(ax - bx, ay - by, dx, dy, half_w + 1, half_h + 1)
    if crossing is None:
        return None
    enter, leave, _ = crossing
    moments = [(time, 0) for time in _moments(a[0], a[2], dx, enter, leave)]
    moments += [(time, 1) for time in _moments(a[1], a[3], dy, enter, leave)]
    whole = type(a[4]) is Mask
    for time, axis in sorted(moments):
        # Where both edges cross at once, x goes first, so that no diagonal wall has gaps.
        x = _along(dx, time, _NUDGE, whole)
        y = _along(dy, time, _NUDGE if axis else -_NUDGE, whole)
        moved = shifted(a, x, y)
        if overlap(moved, b):
            normal = (0.0, -copysign(1.0, dy)) if axis else (-copysign(1.0, dx), 0.0)
            return Impact(time, normal, moved, b)
    return None


def _moments(low: float, high: float, way: float, enter: float, leave: float) -> list[float]:
    """The times at which the leading edge of a span is on a whole number."""
    if not way:
        return []
    edge, speed = (high, way) if way > 0 else (-low, -way)
    first, last = ceil(edge + speed * enter - _NUDGE), floor(edge + speed * leave)
    return [max((line - edge) / speed, 0.0) for line in range(first, last + 1)]


def _along(way: float, time: float, nudge: float, whole: bool) -> float:
    distance = min(max(abs(way) * time + nudge, 0), abs(way))
    return copysign(ceil(distance) if whole else distance, way)
