"""The search behind paths, on hexagons and staggered diamonds."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.assets.maps.staggering import StaggeredGrid
from engine.core.rect import Cell
from engine.features.tiles.distances import DIAGONAL, NEVER, STRAIGHT, DistanceField, Numbers


class StaggeredField(DistanceField):
    """Counts half cells along each line, so that a step is the same offset from every cell.

    The arrays are a part of the map, which starts at the cell `first`.
    """

    reach = 2

    def __init__(
        self,
        clear: NDArray[np.bool_],
        costs: Numbers | None,
        diagonal: bool,
        grid: StaggeredGrid,
        first: Cell,
    ) -> None:
        row, column = np.arange(clear.shape[0])[:, None], np.arange(clear.shape[1])
        (place, line), (places, lines) = grid.turned(column, row), grid.turned(*clear.shape[::-1])
        width = 2 * places + 2 * self.reach
        self.shape, self._grid = (lines + 2 * self.reach, width), grid
        halves = 2 * place + grid.shifted(line + grid.turned(*first)[1])
        self._cells = (line + self.reach) * width + halves + self.reach
        self._costs = np.zeros(self.shape[0] * width, np.int16)
        self._costs[self._cells] = clear if costs is None else clear * costs
        self._uniform, self._diagonal = costs is None, diagonal and not grid.side
        self._is_square, self._steps = False, []
        for x, y in grid.steps(diagonal):
            step = y * width + x
            if grid.side or (x and y):
                self._steps.append((step, STRAIGHT, step, step))
            else:
                aside = width if x else 1
                self._steps.append((step, DIAGONAL, step // 2 - aside, step // 2 + aside))
        self.distances = np.full(len(self._costs), NEVER, np.int64)

    def cell(self, row: int, column: int) -> int:
        return int(self._cells[row, column])

    def place_of(self, cell: Any) -> tuple[Any, Any]:
        line, halves = divmod(cell, self.shape[1])
        return self._grid.turned((halves - self.reach) // 2, line - self.reach)

    def inside(self, values: Numbers) -> Numbers:
        return np.asarray(values[self._cells])

    def estimates(self, goal: int) -> Numbers:
        line, halves = np.indices(self.shape, np.int64, sparse=True)
        across, along = abs(line - goal // self.shape[1]), abs(halves - goal % self.shape[1])
        if self._grid.side:
            lengths = np.maximum(across, (across + along) // 2) * STRAIGHT
        else:
            lengths = np.maximum(across, along) * STRAIGHT
            if self._diagonal:
                lengths -= (2 * STRAIGHT - DIAGONAL) * (abs(across - along) // 2)
        return np.asarray(lengths).ravel()
