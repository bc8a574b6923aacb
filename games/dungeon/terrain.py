"""Turns a plan's rock, pools and ground into a tile map."""

from collections.abc import Callable
from random import Random

import numpy as np
from numpy.typing import NDArray

from engine import Clip, Image, Tile, TileLayer, TileMap, Tileset
from games.dungeon import tile_art
from games.dungeon.cells import AROUND, CELL, GROUND
from games.dungeon.floors import Palette, Plan
from games.dungeon.tile_art import VARIANTS

ROCK_SIGNS = "#TP"
"""Rock, and the things that hang on it."""

Grid = NDArray[np.bool_]


def cells_marked(plan: Plan, signs: str) -> Grid:
    """Where the plan has any of those signs, by [row, column]."""
    codes = np.frombuffer("".join(plan.rows).encode("utf-32-le"), "<u4")
    return np.isin(codes, [ord(sign) for sign in signs]).reshape(len(plan.rows), -1)


def build_terrain(plan: Plan, palette: Palette, chance: Random) -> TileMap:
    """The floor's map, all dark. Rock stops feet and sight; pools stop only feet."""
    rock, pools = cells_marked(plan, ROCK_SIGNS), cells_marked(plan, "~")
    ground, rough = ~rock & ~pools, np.zeros_like(rock)
    for left, top, right, bottom in plan.caves:
        rough[top:bottom, left:right] = True
    dice = np.frombuffer(chance.randbytes(rock.size * 2), np.uint8).reshape(2, *rock.shape)
    variant, open_sides = dice[0] % VARIANTS, _neighbours(~rock)
    tiles: list[Tile] = []
    base, litter, shadows = np.zeros((3, *rock.shape), np.uint32)

    def paint(
        layer: NDArray[np.uint32],
        where: Grid,
        keys: NDArray[np.integer],
        look: Callable[[int], Image | Clip],
    ) -> None:
        used, index = np.unique(keys[where], return_inverse=True)
        layer[where] = index + len(tiles) + 1
        solid = where is rock or where is pools
        tiles.extend(Tile(look(key), solid, opaque=where is rock) for key in used.tolist())

    paint(base, ground & ~rough, variant, lambda key: tile_art.paving(palette, key))
    paint(base, ground & rough, variant, lambda key: tile_art.earth(palette, key))
    paint(base, pools, _neighbours(~pools) & 0b01010101, lambda key: tile_art.pool(palette, key))
    faced = open_sides >> 4 & 1
    walls = _simplified(open_sides) | rough * 256 | faced * (variant % 3) << 9
    paint(base, rock, walls, lambda k: tile_art.wall(palette, k & 255, bool(k & 256), k >> 9))
    strewn = cells_marked(plan, ".") & (dice[1] < np.where(rough, 44, 14))
    scraps = tile_art.litter(palette)
    paint(litter, strewn, dice[1] % len(scraps), scraps.__getitem__)
    litter[strewn & (variant < VARIANTS // 2)] |= Tile.FLIP_X
    shade = ~open_sides & 0b01000001
    paint(shadows, ground & (shade > 0), shade, lambda key: tile_art.shadow(key & 1 > 0, key > 1))
    layers = {"base": base, "litter": litter, "shadows": shadows}
    tilemap = TileMap(Tileset(tiles), [TileLayer(a, n, GROUND) for n, a in layers.items()], CELL)
    tilemap.fill_light("transparent")
    return tilemap


def _neighbours(grid: Grid) -> NDArray[np.int64]:
    """For each cell, a bit for each of its neighbours in `AROUND` that is set."""
    padded, (rows, columns) = np.pad(grid, 1).astype(np.int64), grid.shape
    bits = np.zeros(grid.shape, np.int64)
    for bit, (dx, dy) in enumerate(AROUND):
        bits |= padded[1 + dy : 1 + dy + rows, 1 + dx : 1 + dx + columns] << bit
    return bits


def _simplified(sides: NDArray[np.int64]) -> NDArray[np.int64]:
    """Without the corners next to an open side, which look no different: fewer tiles to paint."""
    straight = sides & 0b01010101
    return sides & ~(straight << 1 | straight >> 1 | (straight & 1) << 7)
