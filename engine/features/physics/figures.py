"""Shapes and tiles as the plain parts that a solver takes, and how their mass is spread."""

from math import pi
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.core.outlines import Outline, doubled_area
from engine.core.rect import Point
from engine.features.collision.collider import BOX, CIRCLE, POLYGONS, Collider
from engine.features.collision.poses import posed
from engine.features.tiles.geometry import solid_geometry
from engine.features.tiles.tilemap import TileMap

_AREA_OF_UNIT_MASS = 16 * 16


class Part(NamedTuple):
    """A convex polygon, clockwise on the screen; or with no corners, a disc about the origin."""

    corners: Outline
    radius: float = 0.0
    one_way: bool = False


Figure = tuple[Part, ...]


class Mass(NamedTuple):
    """How much a body weighs, and how that is spread."""

    amount: float
    center: Point
    inertia: float
    """About that centre."""


def figure_of(collider: Collider, one_way: bool) -> Figure:
    """An entity's shape, from its Position and before its Rotation."""
    if collider.code == CIRCLE:
        return (Part((), collider.right, one_way),)
    if collider.code == BOX:
        outlines = [_rectangle(collider.left, collider.top, collider.right, collider.bottom)]
    elif collider.code == POLYGONS:
        outlines = [tuple(piece) for piece in collider.pieces]
    else:
        mask, left, top = posed(collider.mask, collider.pose)
        outlines = _covering(mask.to_array(), (left, top), (1, 1))
    return tuple(Part(outline, 0, one_way) for outline in outlines)


def figure_of_rows(tilemap: TileMap, first: int, count: int) -> Figure:
    """The tiles of some rows, from the map's corner. Whole ones are joined, to leave few seams."""
    (w, h), parts = tilemap.cell_size, []
    whole = np.zeros((2, count, tilemap.size[0]), bool)
    for piece in solid_geometry(tilemap, slice(first, first + count)):
        if piece.whole:
            whole[int(piece.one_way), piece.cell[1] - first, piece.cell[0]] = True
        else:
            parts.append(Part(piece.corners, 0, piece.one_way))
    parts += map(Part, _covering(whole[0], (0, first * h), (w, h)))
    # Each row of planks has a top of its own to stand on.
    for row in np.flatnonzero(whole[1].any(axis=1)).tolist():
        planks = _covering(whole[1, row : row + 1], (0, (first + row) * h), (w, h))
        parts += [Part(plank, 0, True) for plank in planks]
    return tuple(parts)


def mass_of(figure: Figure, amount: float | None) -> Mass:
    """The mass of a figure that is equally dense all over."""
    area = moment_x = moment_y = second = 0.0
    for corners, radius, _ in figure:
        disc = pi * radius * radius
        area += disc + doubled_area(corners) / 2
        second += disc * radius * radius / 2
        for (x0, y0), (x1, y1) in zip(corners, corners[1:] + corners[:1], strict=True):
            cross = x0 * y1 - x1 * y0
            moment_x += cross * (x0 + x1) / 6
            moment_y += cross * (y0 + y1) / 6
            second += cross * (x0 * x0 + x0 * x1 + x1 * x1 + y0 * y0 + y0 * y1 + y1 * y1) / 12
    if not area:
        return Mass(amount or 1.0, (0.0, 0.0), amount or 1.0)
    amount, x, y = amount or area / _AREA_OF_UNIT_MASS, moment_x / area, moment_y / area
    return Mass(amount, (x, y), amount * (second / area - x * x - y * y))


def _rectangle(left: float, top: float, right: float, bottom: float) -> Outline:
    return (left, top), (right, top), (right, bottom), (left, bottom)


def _covering(cells: NDArray[np.bool_], origin: Point, size: Point) -> list[Outline]:
    """Rectangles that cover the set cells: each run in a row, joined to equal runs below it."""
    (x, y), (w, h), found = origin, size, []
    growing: dict[tuple[int, int], int] = {}
    changes = np.diff(np.pad(cells, ((0, 1), (1, 1))))
    for row, line in enumerate(changes):
        ends = np.flatnonzero(line).tolist()
        runs = {run: growing.pop(run, row) for run in zip(ends[::2], ends[1::2], strict=True)}
        for (start, stop), top in growing.items():
            found.append(_rectangle(x + start * w, y + top * h, x + stop * w, y + row * h))
        growing = runs
    return found
