"""Shortest paths on a grid."""

from itertools import compress
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.assets.maps.tileset import Trait
from engine.core.errors import BadType, BadValue
from engine.core.rect import Cell
from engine.features.tiles.cell_grid import checked_grid, index_of
from engine.features.tiles.distances import NEVER, STRAIGHT, DistanceField

if TYPE_CHECKING:
    from engine.features.tiles.tilemap import TileMap

MAX_COST = 1000
_FIRST_MARGIN = 16
_LARGE_PART = 4
"""After one failure, a window of more than one in this many cells isn't worth trying first."""


def find_path(
    blocked: "ArrayLike | TileMap",
    start: Cell,
    goal: Cell,
    *,
    diagonal: bool = False,
    cost: ArrayLike | None = None,
    on: "TileMap | None" = None,
) -> list[Cell] | None:
    """The cheapest way as (column, row) steps, without `start` but with `goal`; None if none is.

    `blocked` and `cost` (of entering a cell: 1 to 1000) are arrays by [row, column].
    `start` may be blocked. Diagonal steps never cut the corner of a blocked cell.
    `on` is the map that the arrays describe, which matters if it is hexagonal or staggered.
    Or give a TileMap as `blocked`: its solid tiles are then read only where the search goes.
    """
    grid, costs = _checked(blocked, cost)
    on = grid.tilemap if isinstance(grid, _SolidCells) else on
    (y0, x0), (y1, x1) = index_of(start, grid), index_of(goal, grid)
    if grid[y1 : y1 + 1, x1 : x1 + 1].item() and (y0, x0) != (y1, x1):
        return None
    # Only the cells around the two ends are read, so a short path is as quick on a large map.
    margin = _FIRST_MARGIN
    while True:
        top, left = max(min(y0, y1) - margin, 0), max(min(x0, x1) - margin, 0)
        bottom, right = max(y0, y1) + margin + 1, max(x0, x1) + margin + 1
        rows, columns = grid.shape
        cells = (min(bottom, rows) - top) * (min(right, columns) - left)
        if margin > _FIRST_MARGIN and cells * _LARGE_PART > rows * columns:
            top, left, bottom, right = 0, 0, rows, columns
        window = np.s_[top:bottom, left:right]
        prices = None if costs is None else costs[window]
        field = _field(grid[window], prices, diagonal, on, (left, top))
        end = field.cell(y1 - top, x1 - left)
        ahead = field.estimates(end)
        field.search([field.cell(y0 - top, x0 - left)], end, ahead)
        through, best = field.inside(field.distances + ahead), field.distances[end]
        rim = field.reach
        edges = through[:rim], through[-rim:], through[:, :rim], through[:, -rim:]
        cropped = top > 0, bottom < rows, left > 0, right < columns
        if all(edge.min() >= best for edge in compress(edges, cropped)):
            break
        margin *= 4
    if best == NEVER:
        return None
    xs, ys = field.place_of(np.array(field.way_to(end), np.int64))
    return list(zip((xs + left).tolist(), (ys + top).tolist(), strict=True))


def path_distances(
    blocked: "ArrayLike | TileMap",
    *starts: Cell,
    diagonal: bool = False,
    cost: ArrayLike | None = None,
    on: "TileMap | None" = None,
) -> NDArray[np.float64]:
    """How far each cell is, by [row, column], from the nearest start; `inf` if there is no way.

    A straight step counts 1 times its cost. One such array leads any number of chasers.
    """
    grid, costs = _checked(blocked, cost)
    on = grid.tilemap if isinstance(grid, _SolidCells) else on
    field = _field(grid[:, :], costs, diagonal, on)
    field.search([field.cell(*index_of(start, grid)) for start in starts])
    distances = field.inside(field.distances)
    return np.where(distances == NEVER, np.inf, distances / STRAIGHT)


class _SolidCells:
    """Stands for `tilemap.solid()`, and works out only the blocks that are asked for."""

    def __init__(self, tilemap: "TileMap") -> None:
        self.tilemap, self.shape = tilemap, tilemap.tiles.shape

    def __getitem__(self, block: tuple[slice, slice]) -> NDArray[Any]:
        return self.tilemap.traits(*block) & Trait.SOLID.value


def _checked(blocked: Any, cost: ArrayLike | None) -> tuple[Any, NDArray[Any] | None]:
    """Both as arrays, of whatever types they came in: to convert them would read every cell."""
    grid: Any = _SolidCells(blocked) if hasattr(blocked, "traits") else np.asarray(blocked)
    costs = None if cost is None else np.asarray(cost)
    checked_grid(grid[:1, :1] if len(grid.shape) == 2 else grid)
    if costs is not None and (costs.shape != grid.shape or costs.dtype.kind not in "iu"):
        raise BadValue(f"The costs must be an array of whole numbers of the shape {grid.shape}.")
    return grid, costs


def _field(
    blocked: NDArray[Any],
    costs: NDArray[Any] | None,
    diagonal: bool,
    on: "TileMap | None",
    first: Cell = (0, 0),
) -> DistanceField:
    clear = np.logical_not(blocked)
    if costs is not None and (((costs < 1) | (costs > MAX_COST)) & clear).any():
        raise BadValue(f"A clear cell costs from 1 to {MAX_COST}. Mark the others as blocked.")
    if on is not None and not hasattr(on, "_staggered_grid"):
        raise BadType(f"A path can't be on {on!r:.60}. Give the TileMap.")
    if on and (grid := on._staggered_grid()):
        from engine.features.tiles.staggered_distances import StaggeredField

        return StaggeredField(clear, costs, diagonal, grid, first)
    return DistanceField(clear, costs, diagonal)
