"""Field of view on a grid, by symmetric shadowcasting.

tcod's version keeps slopes in float32, so from 22 cells away a few cells see others that can't
see them. Here slopes are exact fractions.
"""

import re
from math import isqrt

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.core.errors import BadValue
from engine.core.rect import Cell
from engine.features.tiles.cell_grid import checked_grid, index_of

_CLEAR_RUN = re.compile(b"\0+")


def field_of_view(opaque: ArrayLike, eye: Cell, radius: float | None = None) -> NDArray[np.bool_]:
    """The cells, by [row, column], that are seen from a (column, row), facing walls included.

    It is symmetric: of two clear cells, each sees the other or neither does.
    With a radius, only cells whose centres lie within that many cells are seen.
    """
    grid = checked_grid(opaque)
    row, column = index_of(eye, grid)
    if radius is not None and not radius >= 0:
        raise BadValue(f"The radius of sight is {radius!r}. Give 0 or more, or None for no limit.")
    farthest = sum(grid.shape) if radius is None else min(radius, sum(grid.shape))
    squared = int(farthest * farthest)
    seen = np.zeros(grid.shape, bool)
    seen[row, column] = True
    for step in 1, -1:
        _look_ahead(grid[row::step], seen[row::step], column, squared)
        _look_ahead(grid.T[column::step], seen.T[column::step], row, squared)
    return seen


def _look_ahead(opaque: NDArray[np.bool_], seen: NDArray[np.bool_], eye: int, squared: int) -> None:
    """Mark the quarter circle below an eye in row 0, whose radius is the root of `squared`."""
    # A beam spans the slopes from low / low_over to high / high_over, in columns a row.
    beams = [(-1, 1, 1, 1)]
    for depth in range(1, min(len(opaque), isqrt(squared) + 1)):
        reach, twice = isqrt(squared - depth * depth), 2 * depth
        onward = []
        for low, low_over, high, high_over in beams:
            first = max((twice * low + low_over) // (2 * low_over), -reach, -eye)
            last = min(-((high_over - twice * high) // (2 * high_over)), reach)
            cells = opaque[depth, eye + first : max(0, eye + last + 1)].tobytes()
            if not cells:
                continue
            last = first + len(cells) - 1
            # A wall shows if the beam touches it; a clear cell only if the beam holds its centre.
            start = first + (not cells[0] and first * low_over < depth * low)
            stop = last + (cells[-1] or last * high_over <= depth * high)
            seen[depth, eye + start : eye + stop] = True
            for run in _CLEAR_RUN.finditer(cells):
                left, right = (2 * (first + edge) - 1 for edge in run.span())
                lower = (left, twice) if run.start() else (low, low_over)
                upper = (right, twice) if run.end() < len(cells) else (high, high_over)
                onward.append((*lower, *upper))
        if not (beams := onward):
            return
