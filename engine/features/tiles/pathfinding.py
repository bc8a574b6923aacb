"""Shortest paths on a grid."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.core.errors import BadValue
from engine.core.rect import Cell
from engine.features.tiles.cell_grid import checked_grid, index_of

if TYPE_CHECKING:
    from tcod.path import Pathfinder

MAX_COST = 1000
# Whole numbers whose ratio is close to the square root of 2.
_STRAIGHT, _DIAGONAL = 12, 17
_NEVER = np.iinfo(np.int32).max


def find_path(
    blocked: ArrayLike,
    start: Cell,
    goal: Cell,
    *,
    diagonal: bool = False,
    cost: ArrayLike | None = None,
) -> list[Cell] | None:
    """The cheapest way as (column, row) steps, without `start` but with `goal`; None if none is.

    `blocked` and `cost` (of entering a cell: 1 to 1000) are arrays by [row, column].
    `start` may be blocked. Diagonal steps never cut the corner of a blocked cell.
    """
    grid = checked_grid(blocked)
    target = index_of(goal, grid)
    finder = _finder(grid, [start], diagonal, cost)
    finder.resolve(target)
    if finder.distance[target] == _NEVER:
        return None
    return [(column, row) for row, column in finder.path_to(target)[1:].tolist()]


def path_distances(
    blocked: ArrayLike, *starts: Cell, diagonal: bool = False, cost: ArrayLike | None = None
) -> NDArray[np.float64]:
    """How far each cell is, by [row, column], from the nearest start; `inf` if there is no way.

    A straight step counts 1 times its cost. One such array leads any number of chasers.
    """
    finder = _finder(checked_grid(blocked), list(starts), diagonal, cost)
    finder.resolve()
    return np.where(finder.distance == _NEVER, np.inf, finder.distance / _STRAIGHT)


def _finder(
    blocked: NDArray[np.bool_], starts: list[Cell], diagonal: bool, cost: ArrayLike | None
) -> "Pathfinder":
    from tcod.path import CustomGraph, Pathfinder

    clear = ~blocked
    costs = clear.astype(np.int32)
    if cost is not None:
        costs *= _checked_cost(cost, clear)
    graph = CustomGraph(blocked.shape)
    for step in (-1, 0), (0, -1), (0, 1), (1, 0):
        graph.add_edge(step, _STRAIGHT, cost=costs)
    if diagonal:
        for dy, dx in (-1, -1), (-1, 1), (1, -1), (1, 1):
            roomy = np.roll(clear, -dy, 0) & np.roll(clear, -dx, 1)
            graph.add_edge((dy, dx), _DIAGONAL, cost=costs, condition=roomy)
    finder = Pathfinder(graph)
    for start in starts:
        finder.add_root(index_of(start, blocked))
    return finder


def _checked_cost(cost: ArrayLike, clear: NDArray[np.bool_]) -> NDArray[np.int32]:
    costs = np.asarray(cost)
    if costs.shape != clear.shape or costs.dtype.kind not in "iu":
        raise BadValue(f"The costs must be an array of whole numbers of the shape {clear.shape}.")
    if ((costs < 1) | (costs > MAX_COST))[clear].any():
        raise BadValue(f"A clear cell costs from 1 to {MAX_COST}. Mark the others as blocked.")
    return costs.astype(np.int32)
