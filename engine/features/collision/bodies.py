"""The shapes that collide, and the exact test of whether two placed ones overlap."""

from dataclasses import dataclass, field
from math import ceil, floor, inf, sqrt
from numbers import Real

from engine.assets.images.mask import Mask
from engine.core.errors import BadValue
from engine.features.collision.convex import Convex, Corners, Way, extent_between, gap_to, ways_out


def check_length(value: object, what: str) -> None:
    """Refuse anything but a finite number above 0."""
    is_number = isinstance(value, (int, float, Real))
    if not (is_number and 0 < value < inf):  # type: ignore[operator]
        raise BadValue(f"{what} is {value!r}. Give a finite number above 0.")


@dataclass(frozen=True, slots=True)
class Box:
    """Collides as a rectangle centred on the Position. Touching edges don't count."""

    w: float
    h: float
    turns: bool = field(default=False, kw_only=True, repr=False)
    """Whether it follows the Rotation. A RigidBody's always does, and a TileCollider's never."""

    def __post_init__(self) -> None:
        check_length(self.w, "A Box's width")
        check_length(self.h, "A Box's height")


@dataclass(frozen=True, slots=True)
class Circle:
    """Collides as a disc centred on the Position. Touching edges don't count."""

    radius: float

    def __post_init__(self) -> None:
        check_length(self.radius, "A Circle's radius")


Body = tuple[float, float, float, float, Mask | Circle | Convex | None]
"""A shape in the world: left, top, right, bottom, and what fills them (None for a box).

A mask's bounds are ints. It is a plain tuple because thousands are made on each tick.
"""


def shifted(body: Body, dx: float, dy: float) -> Body:
    """The body moved. A mask moves by the nearest whole number of pixels."""
    left, top, right, bottom, shape = body
    if type(shape) is Mask:
        dx, dy = round(dx), round(dy)
    return left + dx, top + dy, right + dx, bottom + dy, shape


def middle(body: Body) -> tuple[float, float]:
    """The centre of the body's bounds."""
    return (body[0] + body[2]) / 2, (body[1] + body[3]) / 2


def closest(body: Body, x: float, y: float) -> tuple[float, float]:
    """The point within the body's bounds that is nearest to (x, y)."""
    return min(max(x, body[0]), body[2]), min(max(y, body[1]), body[3])


def corners_of(body: Body) -> Corners:
    """The corners of a polygon or a box, in the world."""
    left, top, right, bottom, shape = body
    if type(shape) is Convex:
        return [(left + x, top + y) for x, y in shape.corners]
    # A point is given some size, or rounding could lose it on the seam between two polygons.
    right, bottom = max(right, left + 1e-9), max(bottom, top + 1e-9)
    return (left, top), (right, top), (right, bottom), (left, bottom)


def polygon_body(corners: Corners, x: float, y: float) -> Body:
    """The body of a convex polygon whose corners are measured from (x, y)."""
    xs, ys = zip(*corners, strict=True)
    left, top = min(xs), min(ys)
    shape = Convex(tuple([(corner_x - left, corner_y - top) for corner_x, corner_y in corners]))
    return x + left, y + top, x + max(xs), y + max(ys), shape


def polygon_way_out(a: Body, b: Body) -> Way:
    """The depth of `a` in `b` and the normal that frees it. One is a polygon; neither is a mask."""
    if type(a[4]) is Circle:
        gap, normal = gap_to(middle(a), corners_of(b))
        return a[4].radius - gap, normal
    if type(b[4]) is Circle:
        depth, (x, y) = polygon_way_out(b, a)
        return depth, (0.0 - x, 0.0 - y)
    return min(ways_out(corners_of(a), corners_of(b)), key=lambda way: way[0])


def overlap(a: Body, b: Body) -> bool:
    """Whether the two share some area. A mask's pixels count as squares of side 1."""
    if not (a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]):
        return False
    first, second = a[4], b[4]
    if type(first) is Mask:
        mask, offset = pixels_in(b, a)
        return first.overlaps(mask, offset)
    if type(second) is Mask or (first is None and second is not None):
        return overlap(b, a)
    if first is None:
        return True
    if type(first) is not Circle or type(second) is Convex:
        return polygon_way_out(a, b)[0] > 0
    x, y = middle(a)
    if type(second) is Circle:
        (to_x, to_y), reach = middle(b), first.radius + second.radius
    else:
        (to_x, to_y), reach = closest(b, x, y), first.radius
    dx, dy = to_x - x, to_y - y
    return dx * dx + dy * dy < reach * reach


def pixels_in(body: Body, frame: Body) -> tuple[Mask, tuple[int, int]]:
    """The pixels that a body touches, and their offset in a mask's body.

    Those outside that frame may be left out.
    """
    left, top, right, bottom, shape = body
    frame_x, frame_y = int(frame[0]), int(frame[1])
    if type(shape) is Mask:
        return shape, (int(left) - frame_x, int(top) - frame_y)
    x0, x1 = _cells(left, right, frame_x, int(frame[2]))
    y0, y1 = _cells(top, bottom, frame_y, int(frame[3]))
    offset = x0 - frame_x, y0 - frame_y
    if type(shape) is Convex:
        corners = corners_of(body)
        runs = [_cells(*extent_between(corners, row, row + 1), x0, x1) for row in range(y0, y1)]
        bits = [((1 << (end - start)) - 1) << (start - x0) for start, end in runs]
        return Mask(x1 - x0, tuple(bits)), offset
    if type(shape) is not Circle:
        return Mask(x1 - x0, ((1 << (x1 - x0)) - 1,) * (y1 - y0)), offset
    x, y = middle(body)
    rows = []
    for row in range(y0, y1):
        gap = max(row - y, y - row - 1, 0)
        half = sqrt(max(shape.radius * shape.radius - gap * gap, 0))
        start, end = _cells(x - half, x + half, x0, x1)
        rows.append(((1 << (end - start)) - 1) << (start - x0) if half and end > start else 0)
    return Mask(x1 - x0, tuple(rows)), offset


def _cells(low: float, high: float, least: int, most: int) -> tuple[int, int]:
    """The run of pixels that a span touches, kept within limits. A point touches one."""
    start = floor(low)
    end = min(max(ceil(high), start + 1), most)
    start = max(start, least)
    return start, max(start, end)
