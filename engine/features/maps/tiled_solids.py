"""Turns what is drawn in Tiled into ground: tiles' collision shapes, and solid objects."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from engine.assets.maps.tiled.model import TiledObject, TiledTile
from engine.core.errors import BadValue
from engine.core.outlines import Outline, checked_outline, convex_pieces
from engine.core.rect import Point
from engine.core.vec import Vec, unit_at
from engine.features.collision.bodies import Box, Circle
from engine.features.collision.shape_kinds import collides

_ELLIPSE_SIDES = 24
_LINE_WIDTH = 1


@dataclass(frozen=True, slots=True)
class TiledShape:
    """The shape of a solid object that is no plain box or circle, as convex polygons."""

    pieces: tuple[Outline, ...]


@collides(TiledShape)
def _pieces(shape: TiledShape) -> tuple[Outline, ...]:
    return shape.pieces


def tile_outlines(tile: TiledTile, scale: Point, corner: Point) -> tuple[Outline, ...]:
    """A tile's collision shapes, when its picture is scaled and has its top left on `corner`."""
    return tuple(
        tuple((corner[0] + x * scale[0], corner[1] + y * scale[1]) for x, y in piece)
        for shape in tile.shapes
        for piece in _convex(shape)
    )


def object_shape(thing: TiledObject) -> Box | Circle | TiledShape | None:
    """An object's shape, from its centre and before its rotation. A point has none."""
    (w, h), tile = thing.size, thing.tile
    if tile and tile.shapes:
        sx, sy = tile.scale_to(thing.size)
        sx, sy = -sx if thing.flip_x else sx, -sy if thing.flip_y else sy
        corner = -tile.image.width * sx / 2, -tile.image.height * sy / 2
        pieces = tile_outlines(tile, (sx, sy), corner)
    elif thing.shape in ("rectangle", "tile") and w and h and not thing.rotation:
        return Box(w, h)
    elif thing.shape == "ellipse" and w == h > 0:
        return Circle(w / 2)
    else:
        pieces = tuple(
            _pairs((Vec(*point) - thing.center).rotated(-thing.rotation) for point in piece)
            for piece in _convex(thing)
        )
    return TiledShape(pieces) if pieces else None


def _convex(thing: TiledObject) -> tuple[Outline, ...]:
    if thing.shape == "polyline":
        return tuple(_strip(Vec(*a), Vec(*b)) for a, b in pairwise(thing.points) if a != b)
    if not min(thing.size):
        return ()
    points = _rounded(thing) if thing.shape in ("ellipse", "capsule") else thing.points
    name = f"The shape of Tiled's object {thing.id}"
    try:
        return convex_pieces(checked_outline(points, name), name)
    except BadValue as error:
        warnings.warn(f"{error} It is left out.", stacklevel=2)
        return ()


def _rounded(thing: TiledObject) -> Outline:
    w, h = thing.size[0] / 2, thing.size[1] / 2
    rx, ry = (w, h) if thing.shape == "ellipse" else (min(w, h), min(w, h))
    ways = (unit_at((side + 0.5) * 360 / _ELLIPSE_SIDES) for side in range(_ELLIPSE_SIDES))
    # So that its top, bottom and sides are flat, and touch the object's box.
    more = 1 / unit_at(180 / _ELLIPSE_SIDES)[0]
    points = (
        Vec(x * rx * more + (w - rx) * x / abs(x), y * ry * more + (h - ry) * y / abs(y))
        for x, y in ways
    )
    return _pairs(point.rotated(thing.rotation) + thing.center for point in points)


def _strip(a: Vec, b: Vec) -> Outline:
    """A line's thin rectangle. It lies under the line, which is thus what is walked on."""
    across = (b - a).normalised().rotated(90) * _LINE_WIDTH
    across = across if across.y >= 0 else across * -1
    return _pairs((a, b, b + across, a + across))


def _pairs(points: Iterable[Vec]) -> Outline:
    return tuple((x, y) for x, y in points)
