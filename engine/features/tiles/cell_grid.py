"""Checks on the arrays and cells that sight and path finding are given."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.assets.sizes import whole
from engine.core.errors import BadValue
from engine.core.rect import Cell


def checked_grid(grid: ArrayLike) -> NDArray[np.bool_]:
    """The grid as booleans by [row, column]."""
    cells = np.asarray(grid)
    if cells.ndim != 2 or not cells.size or cells.dtype.kind not in "biuf":
        raise BadValue("Give a 2D array of booleans by [row, column], such as tilemap.solid().")
    return cells.astype(bool, copy=False)


def index_of(cell: Cell, grid: NDArray[np.bool_]) -> tuple[int, int]:
    """The [row, column] index of a (column, row), which must be on the grid."""
    column, row = whole(cell[0], "column"), whole(cell[1], "row")
    rows, columns = grid.shape
    if not (0 <= column < columns and 0 <= row < rows):
        raise BadValue(
            f"The cell {cell} is off the grid of {columns} columns and {rows} rows. "
            "Give (column, row)."
        )
    return row, column
