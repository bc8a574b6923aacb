"""The convex pieces that all ground comes down to, and a box's way among them."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from math import ceil, floor, inf, sqrt
from typing import NamedTuple

from engine.assets.images.mask import Mask
from engine.core.rect import Point
from engine.core.vec import unit_at
from engine.features.collision.bodies import Body, Circle
from engine.features.collision.convex import Convex, Corners, edges

SLACK = 1e-5
"""An edge this near a piece's side is on it, so rounding never snags a box on a join."""
_DEEP = 2 * SLACK

Bounds = tuple[float, float, float, float]
Slant = tuple[float, float, float, Bounds]
"""A side that is neither level nor upright: its normal, its distance along that, and its bounds."""


class Piece(NamedTuple):
    """A rectangle, less what lies beyond its slanted sides."""

    left: float
    top: float
    right: float
    bottom: float
    slants: tuple[Slant, ...]
    one_way: bool
    rough: bool
    """It is a row of a mask, whose slopes are made of small steps."""
    entity: int


class Hit(NamedTuple):
    """Where a moving box first touches a piece."""

    distance: float
    normal: Point
    piece: Piece
    side: Bounds | None
    """The bounds of the side that it met, if that is slanted."""


def polygon_piece(corners: Corners, one_way: bool, entity: int) -> Piece:
    """The piece that is a clockwise convex polygon."""
    slants = tuple(
        (nx, ny, ax * nx + ay * ny, (min(ax, bx), min(ay, by), max(ax, bx), max(ay, by)))
        for (ax, ay), (bx, by), (nx, ny) in edges(corners)
        if abs(nx * ny) > 1e-12
    )
    xs, ys = zip(*corners, strict=True)
    return Piece(min(xs), min(ys), max(xs), max(ys), slants, one_way, False, entity)


def moved(piece: Piece, x: float, y: float) -> Piece:
    """The piece, that much further on."""
    left, top, right, bottom, slants, one_way, rough, entity = piece
    if slants:
        slants = tuple(
            (nx, ny, d + nx * x + ny * y, (x + side[0], y + side[1], x + side[2], y + side[3]))
            for nx, ny, d, side in slants
        )
    return Piece(x + left, y + top, x + right, y + bottom, slants, one_way, rough, entity)


def body_piece(body: Body, one_way: bool, entity: int) -> Piece:
    """The piece that is a box, a circle or a polygon."""
    left, top, right, bottom, shape = body
    slants: tuple[Slant, ...] = ()
    if type(shape) is Circle:
        slants = moved(_disc(shape.radius), left, top).slants
    elif type(shape) is Convex:
        slants = moved(polygon_piece(shape.corners, one_way, entity), left, top).slants
    return Piece(left, top, right, bottom, slants, one_way, False, entity)


@lru_cache(maxsize=256)
def _disc(radius: float) -> Piece:
    """A polygon around a disc, which stands off from it by a twentieth of a pixel or so."""
    sides = 4 * min(max(ceil(2.5 * sqrt(radius)), 4), 64)
    reach = radius / unit_at(180 / sides)[0]
    ways = (unit_at((side + 0.5) * 360 / sides) for side in range(sides))
    return polygon_piece([(radius + x * reach, radius + y * reach) for x, y in ways], False, 0)


def mask_pieces(
    mask: Mask, x: int, y: int, area: Bounds, one_way: bool, entity: int
) -> Iterator[Piece]:
    """The runs of set pixels within an area, of a mask whose top left corner is at (x, y)."""
    first, stop = max(floor(area[0]) - x - 1, 0), min(ceil(area[2]) - x + 1, mask.width)
    window, bits = (1 << max(stop - first, 0)) - 1, mask.bits
    for row in range(max(floor(area[1]) - y - 1, 0), min(ceil(area[3]) - y + 1, mask.height)):
        pixels = bits[row] & ~bits[row - 1] if one_way and row else bits[row]
        pixels = pixels >> first & window
        while pixels:
            lowest = pixels & -pixels
            carried = pixels + lowest
            left = x + first + lowest.bit_length() - 1
            right = x + first + (carried & -carried).bit_length() - 1
            yield Piece(left, y + row, right, y + row + 1, (), one_way, True, entity)
            pixels &= carried


def overlapping(pieces: Iterable[Piece], x: float, y: float, w: float, h: float) -> list[Piece]:
    """The pieces that a box is inside, given its centre and half its size."""
    w, h = w - _DEEP, h - _DEEP
    left, top, right, bottom = x - w, y - h, x + w, y + h
    return [
        p
        for p in pieces
        if p[1] < bottom
        and p[3] > top
        and p[0] < right
        and p[2] > left
        and all(nx * x + ny * y - abs(nx) * w - abs(ny) * h < d for nx, ny, d, _ in p[4])
    ]


def way_out(piece: Piece, x: float, y: float, w: float, h: float, way: Point) -> float:
    """How far a box that is inside a piece must go, along an axis, to be clear of it."""
    dx, dy = way
    if dx:
        least = piece.right + w - x if dx > 0 else x + w - piece.left
    else:
        least = piece.bottom + h - y if dy > 0 else y + h - piece.top
    for nx, ny, d, _ in piece.slants:
        if (rate := nx * dx + ny * dy) > 0:
            least = min(least, (d + abs(nx) * w + abs(ny) * h - nx * x - ny * y) / rate)
    return least


def first_hit(
    pieces: Iterable[Piece], at: Point, half: Point, way: Point, length: float, drop: bool
) -> Hit | None:
    """What a box meets first as it goes `length` along the unit vector `way`.

    It doesn't meet what it only grazes, nor what it is inside already, so it can leave a wall.
    """
    (x, y), (w, h), (dx, dy) = at, half, way
    # These hold all that it passes over. They are narrower across its way than along it.
    reach, inner_w, inner_h = length + SLACK, w - SLACK, h - SLACK
    low_x, high_x = (x - w + dx * reach, x + inner_w) if dx < 0 else (x - inner_w, x + inner_w)
    low_y, high_y = (y - h + dy * reach, y + inner_h) if dy < 0 else (y - inner_h, y + inner_h)
    high_x, high_y = (
        x + w + dx * reach if dx > 0 else high_x,
        y + h + dy * reach if dy > 0 else high_y,
    )
    best = None
    for piece in pieces:
        left, top, right, bottom, slants, one_way, _, _ = piece
        if top > high_y or bottom < low_y or left > high_x or right < low_x or (one_way and drop):
            continue
        sides: list[tuple[float, float, float, Bounds | None]] = [
            (0, -1, top - h - y, None),
            (0, 1, y - h - bottom, None),
            (-1, 0, left - w - x, None),
            (1, 0, x - w - right, None),
        ]
        for nx, ny, d, side in slants:
            sides.append((nx, ny, nx * x + ny * y - abs(nx) * w - abs(ny) * h - d, side))
        enter, leave, met = -inf, inf, None
        for each in sides:
            closing, gap = -(each[0] * dx + each[1] * dy), each[2] + SLACK
            if closing > 1e-12:
                if gap / closing > enter:
                    enter, met = gap / closing, each
            elif closing < -1e-12:
                leave = min(leave, gap / closing)
            elif gap >= 0:
                leave = -inf
        if (
            met
            and leave > enter
            and leave > 0
            and met[2] > -_DEEP
            and not (one_way and met[1] >= 0)
        ):
            distance = max(met[2] / -(met[0] * dx + met[1] * dy), 0)
            if distance <= reach and (best is None or distance < best.distance):
                best = Hit(distance, (met[0], met[1]), piece, met[3])
    return best
