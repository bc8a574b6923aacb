"""Deals a layer's tiles, which may pile up and lie off the grid, into grids of cells."""

from dataclasses import replace

import numpy as np

from engine.assets.maps.ldtk.records import CURE, LayerDefinition, LayerInstance
from engine.assets.maps.ldtk.tiles import ProjectTiles
from engine.assets.maps.tiled.cells import Cells
from engine.assets.maps.tiled.limits import MAX_STACK, Allowance
from engine.assets.maps.tiled.model import TiledTile
from engine.assets.maps.tileset import Tile
from engine.core.errors import BadValue

_FLIPS = 0, Tile.FLIP_X, Tile.FLIP_Y, Tile.FLIP_X | Tile.FLIP_Y


class LevelTiles:
    """The tiles of one level by gid, with a tile of its own for each shifted or faded one."""

    def __init__(self, project: ProjectTiles, allowance: Allowance) -> None:
        self._project, self._allowance = project, allowance
        self._variants: dict[tuple[int, int, int, float], int] = {}
        self.tiles: dict[int, TiledTile] = {}

    def stack(self, layer: LayerInstance, definition: LayerDefinition) -> list[Cells]:
        """Grids that show the layer's tiles when they are drawn in turn. There is at least one."""
        columns, rows, grid = layer.columns, layer.rows, layer.grid_size
        count, placed = columns * rows, layer.auto_layer_tiles + layer.grid_tiles
        first, tiles = 0, dict[int, TiledTile]()
        if layer.tileset_uid is not None and placed:
            first, tiles, _ = self._project.sheet(layer.tileset_uid)
        if not tiles:
            self._allowance.spend(count, "cells")
            return [np.zeros((rows, columns), np.uint32)]
        side = tiles[first].image.width
        pivot = definition.tile_pivot_x, definition.tile_pivot_y
        left, top = (round(share * (grid - side)) for share in pivot)
        # A tile's slot is its grid's number times `count`, plus its cell. Slots are drawn in order,
        # so each tile takes the first one that is past those of all the tiles that it covers.
        latest: dict[int, int] = {}
        gids: dict[int, int] = {}
        for tile in placed:
            x, y, gid = tile.px[0] + left, tile.px[1] + top, first + tile.t
            if gid not in tiles:
                raise BadValue(f"It shows tile {tile.t}, which its tileset lacks. {CURE}")
            column, row = x // grid, y // grid
            fits = side == grid and not (x % grid or y % grid)
            if fits and tile.a == 1 and 0 <= column < columns and 0 <= row < rows:
                cell = row * columns + column
                under = latest.get(cell, -1)
                slot = latest[cell] = under + (cell - under - 1) % count + 1
            else:
                across = range(max(column, 0), min((x + side - 1) // grid + 1, columns))
                down = range(max(row, 0), min((y + side - 1) // grid + 1, rows))
                if not (across and down):
                    continue
                self._allowance.spend(len(across) * len(down), "cells under loose tiles")
                covered = [r * columns + c for r in down for c in across]
                under = max(latest.get(cell, -1) for cell in covered)
                slot = under + (covered[0] - under - 1) % count + 1
                latest.update(dict.fromkeys(covered, slot))
                # A picture stands on the bottom left corner of its cell.
                dx, dy = x - across[0] * grid, y + side - (down[0] + 1) * grid
                gid = self._variant(gid, dx, dy, tile.a)
            gids[slot] = gid | _FLIPS[tile.f]
        height = max(gids, default=0) // count + 1
        if height > MAX_STACK:
            raise BadValue(f"Its tiles are stacked over {MAX_STACK} high. Use more layers.")
        self._allowance.spend(height * count, "cells")
        cells = np.zeros(height * count, np.uint32)
        cells[np.fromiter(gids, np.intp)] = np.fromiter(gids.values(), np.uint32)
        return list(cells.reshape(height, rows, columns))

    def _variant(self, gid: int, dx: int, dy: int, alpha: float) -> int:
        key = gid, dx, dy, alpha
        if key not in self._variants:
            self._allowance.spend(1, "shifted or faded tiles")
            tile = replace(self.tiles[gid], offset=(dx, dy))
            number = self._variants[key] = self._project.spare + len(self._variants)
            self.tiles[number] = tile if alpha == 1 else self._project.faded(tile, alpha)
        return self._variants[key]
