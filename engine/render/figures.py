"""Turns shapes into the rounded boxes that a smooth game draws, in real pixels of the pane.

Each function takes many shapes, and gives rows of `Figures.boxes`.
"""

import numpy as np
from numpy.typing import ArrayLike

from engine.render.frame import Column
from engine.render.quads import spans

_ROWS_A_PIXEL = 4
_FAR = 2**20


def rectangles(corners: Column, sizes: Column, borders: Column, across: Column) -> Column:
    """From their first corners, and sizes along the unit vector `across` and down from it."""
    halves, down = sizes / 2, across[::-1] * (-1, 1)
    centers = corners + halves[:, :1] * across + halves[:, 1:] * down
    if not across[1]:
        # float32 couldn't tell where the edge of a far larger one is.
        low, high = (np.clip(centers + side * halves, -_FAR, _FAR) for side in (-1, 1))
        centers, halves = (low + high) / 2, (high - low) / 2
    return _boxes(centers, halves, across, 0, borders)


def lines(starts: Column, ends: Column, widths: Column) -> Column:
    """Their ends are round, so lines that meet join neatly."""
    along = ends - starts
    lengths = np.hypot(*along.T)
    along[lengths == 0, 0] = 1
    along /= np.hypot(*along.T)[:, None]
    halves = np.column_stack((lengths + widths, widths)) / 2
    return _boxes((starts + ends) / 2, halves, along, widths / 2, 0)


def circles(centers: Column, radii: Column, borders: Column) -> Column:
    """A border of 0 fills."""
    return _boxes(centers, radii[:, None], (1, 0), radii, borders)


def polygons(
    points: Column, counts: Column, borders: Column, size: tuple[int, int]
) -> tuple[Column, Column, Column]:
    """Stretches of rows of pixels: each one's polygon, its box, and how much of it is covered."""
    fine = _ROWS_A_PIXEL
    shape, row, left, right = spans(points * fine, counts, borders * fine, size[1] * fine)
    # Each end of a span changes the coverage of its own pixel in part, and of those after in full.
    x = np.clip(np.concatenate((left, right)) / fine, 0, size[0])
    sign, column = np.repeat((1 / fine, -1 / fine), len(left)), np.floor(x)
    change = np.concatenate((sign * (column + 1 - x), sign * (x - column)))
    stride = size[0] + 2
    line = np.tile(shape * size[1] + row // fine, 2) * stride + column.astype(np.int64)
    places, which = np.unique(np.concatenate((line, line + 1)), return_inverse=True)
    coverage = np.cumsum(np.bincount(which, change, len(places)))[:-1]
    inked = np.flatnonzero(coverage > 1 / 512)
    (line, start), length = np.divmod(places[inked], stride), np.diff(places)[inked]
    shape, row = np.divmod(line, size[1])
    halves = np.column_stack((length, np.ones(len(length)))) / 2
    boxes = _boxes(np.column_stack((start, row)) + halves, halves, (1, 0), 0, 0)
    return shape, boxes, np.minimum(coverage[inked], 1)


def _boxes(
    centers: Column, halves: Column, along: ArrayLike, radii: ArrayLike, borders: ArrayLike
) -> Column:
    boxes = np.empty((len(centers), 8), np.float32)
    boxes[:, :2], boxes[:, 2:4], boxes[:, 4:6] = centers, halves, along
    boxes[:, 6], boxes[:, 7] = radii, borders
    return boxes
