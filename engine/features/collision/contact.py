"""Where two entities touch, and the way out."""

from dataclasses import dataclass
from math import sqrt

import numpy as np

from engine.assets.images.mask import Mask
from engine.core.rect import Point
from engine.core.world import World
from engine.features.collision.bodies import (
    Body,
    Circle,
    closest,
    corners_of,
    middle,
    overlap,
    pixels_in,
    polygon_body,
    polygon_way_out,
    shifted,
)
from engine.features.collision.collider import collider_of
from engine.features.collision.convex import Convex, edges, shared_corners
from engine.features.collision.sweep import Impact, first_impact, impact

_AXES = ((0.0, -1.0), (-1.0, 0.0), (1.0, 0.0), (0.0, 1.0))
_SLACK = 1e-7


@dataclass(frozen=True, slots=True)
class Contact:
    """How one entity touches another."""

    point: Point
    """Where they touch, in the world."""
    normal: Point
    """Of length 1: out of the second entity's surface, toward the first."""
    depth: float
    """How far the first must move along the normal to be back at that surface."""
    time: float = 1.0
    """When they met, as a share of the tick's travel: 1 unless a sweep found it."""

    def reflect(self, x: float, y: float) -> Point:
        """A velocity after bouncing off the surface. One that is leaving stays as it is."""
        nx, ny = self.normal
        closing = min(x * nx + y * ny, 0.0)
        return x - 2 * closing * nx, y - 2 * closing * ny


def contact(world: World, a: int, b: int, swept: bool = True) -> Contact | None:
    """How entity `a` touches entity `b`, or None if it doesn't.

    If their Velocity carried them into each other during this tick, or right through, this is
    where they first met. Otherwise, or with `swept=False`, it is the shortest way out.
    """
    first, second = collider_of(world, a), collider_of(world, b)
    hit = first_impact(first, second) if swept else None
    if hit is None or hit.normal is None:
        theirs = second.bodies()
        for one in first.bodies():
            for other in theirs:
                if overlap(one, other):
                    if first.is_in_pieces or second.is_in_pieces:
                        return _resting_in_pieces(first.bodies(), theirs)
                    return _resting(one, other)
    if hit is None:
        return None
    (ax, ay), (bx, by) = first.travel(), second.travel()
    found, left = at_impact(hit), 1 - hit.time
    (x, y), (nx, ny) = found.point, found.normal
    depth = found.depth - ((ax - bx) * nx + (ay - by) * ny) * left
    return Contact((x - bx * left, y - by * left), found.normal, max(depth, 0.0), hit.time)


def at_impact(hit: Impact) -> Contact:
    """The contact at the moment of an impact, on the second body as it lies now."""
    a, b, normal = hit.a, hit.b, hit.normal
    depth = 0.0
    if normal is None:
        resting = _resting(a, b)
        (x, y), normal, depth = resting.point, resting.normal, resting.depth
    elif type(a[4]) is Mask or type(b[4]) is Mask:
        x, y = shared_middle(a, b)
        # From the middle of the first pixels that were entered, back to their face.
        side = 0.5 if type(b[4]) is Mask else -0.5
        x, y = x + normal[0] * side, y + normal[1] * side
    else:
        x, y = _touch_point(a, b, normal)
    return Contact((x + hit.shift[0], y + hit.shift[1]), normal, depth, hit.time)


def shared_middle(a: Body, b: Body) -> Point:
    """The middle of the pixels shared by two bodies that overlap, one of them a mask."""
    frame, other = (b, a) if type(b[4]) is Mask else (a, b)
    mask = frame[4]
    assert type(mask) is Mask
    cover, (dx, dy) = pixels_in(other, frame)
    if cover.width * cover.height > mask.width * mask.height:
        rows, columns = np.nonzero(mask.overlap(cover, (dx, dy)).to_array())
        dx = dy = 0
    else:
        rows, columns = np.nonzero(cover.overlap(mask, (-dx, -dy)).to_array())
    x, y = int(columns.sum()) / len(rows), int(rows.sum()) / len(rows)
    return frame[0] + dx + x + 0.5, frame[1] + dy + y + 0.5


def _resting(a: Body, b: Body) -> Contact:
    if type(a[4]) is Mask or type(b[4]) is Mask:
        ways = [(_way_out(a, b, normal), normal) for normal in (*_slope(a, b), *_AXES)]
        depth, normal = min(ways, key=lambda way: way[0])
        return Contact(shared_middle(a, b), normal, depth)
    if type(a[4]) is Convex or type(b[4]) is Convex:
        depth, normal = polygon_way_out(a, b)
        return Contact(_touch_point(a, b, normal, depth), normal, depth)
    (ax, ay), (bx, by), radius = middle(a), middle(b), 0.0
    if type(a[4]) is Circle:
        radius += a[4].radius
    if type(b[4]) is Circle:
        radius += b[4].radius
    if a[4] is None:
        ax, ay = closest(a, bx, by)
    if b[4] is None:
        bx, by = closest(b, ax, ay)
    distance = sqrt((ax - bx) * (ax - bx) + (ay - by) * (ay - by))
    if radius and distance:
        depth, normal = radius - distance, ((ax - bx) / distance, (ay - by) / distance)
    else:
        depths = a[3] - b[1], a[2] - b[0], b[2] - a[0], b[3] - a[1]
        depth, normal = min(zip(depths, _AXES, strict=True), key=lambda way: way[0])
    return Contact(_touch_point(a, b, normal, depth), normal, depth)


def _resting_in_pieces(mine: list[Body], theirs: list[Body]) -> Contact:
    """The way out of one piece may lead into the next, so each is followed until all are clear."""
    pairs = [(a, b) for a in mine for b in theirs]
    meeting = [(a, b) for a, b in pairs if overlap(a, b)]
    touches = [_resting(a, b) for a, b in meeting]
    normals = [touch.normal for touch in touches]
    for a, b in meeting:
        if type(a[4]) is Convex:
            normals += [(0.0 - x, 0.0 - y) for _, _, (x, y) in edges(corners_of(a))]
        if type(b[4]) is Convex:
            normals += [normal for _, _, normal in edges(corners_of(b))]
    ways = [(_way_clear(pairs, normal), normal) for normal in dict.fromkeys((*normals, *_AXES))]
    depth, normal = min(ways, key=lambda way: way[0])
    return Contact(max(touches, key=lambda touch: touch.depth).point, normal, depth)


def _way_clear(pairs: list[tuple[Body, Body]], normal: Point) -> float:
    """How far the first of each pair must all go along the normal for no pair to overlap."""
    (nx, ny), depth, before = normal, 0.0, -1.0
    while depth > before:
        before = depth
        for a, b in pairs:
            if not overlap(*_moved(a, b, nx * (depth + _SLACK), ny * (depth + _SLACK))):
                continue
            if type(a[4]) is Mask or type(b[4]) is Mask:
                depth += 1
                continue
            # Leaving is entering, backward, from further away than the two can reach.
            far = 2 * (max(a[2], b[2]) - min(a[0], b[0]) + max(a[3], b[3]) - min(a[1], b[1]))
            back = impact(shifted(a, nx * depth, ny * depth), b, -nx * far, -ny * far)
            depth += max(far * (1 - back.time) if back else 0, _SLACK)
    return depth


def _touch_point(a: Body, b: Body, normal: Point, depth: float = 0) -> Point:
    """Between bodies that aren't masks: the middle of the overlap."""
    for body, side in ((a, -1), (b, 1)):
        if type(shape := body[4]) is Circle:
            (x, y), reach = middle(body), side * max(shape.radius - depth / 2, 0)
            return x + normal[0] * reach, y + normal[1] * reach
    if a[4] or b[4]:
        # A ray's tip is too small to clip anything by.
        small, large = sorted((a, b), key=lambda body: body[2] - body[0])
        if shared := shared_corners(corners_of(small), corners_of(large)):
            return middle(polygon_body(shared, 0, 0))
    return middle((max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3]), None))


def _moved(a: Body, b: Body, dx: float, dy: float) -> tuple[Body, Body]:
    """The two once `a` has moved, with a mask last. Only what isn't a mask moves by fractions."""
    return (shifted(a, dx, dy), b) if type(b[4]) is Mask else (shifted(b, -dx, -dy), a)


def _slope(a: Body, b: Body) -> list[Point]:
    """The direction in which the shared area shrinks fastest, if there is one."""

    def area(dx: int, dy: int) -> int:
        other, frame = _moved(a, b, dx, dy)
        mask = frame[4]
        assert type(mask) is Mask
        return mask.overlap_area(*pixels_in(other, frame))

    x, y = area(-1, 0) - area(1, 0), area(0, -1) - area(0, 1)
    length = sqrt(x * x + y * y)
    return [(x / length, y / length)] if length else []


def _way_out(a: Body, b: Body, normal: Point) -> float:
    """A whole distance along the normal at which `a` has just come free."""

    def stuck(distance: int) -> bool:
        return overlap(*_moved(a, b, normal[0] * distance, normal[1] * distance))

    low, high = 0, 1
    while stuck(high):
        low, high = high, high + max(high // 4, 1)
    while high - low > 1:
        half = (low + high) // 2
        low, high = (half, high) if stuck(half) else (low, half)
    return float(high)
