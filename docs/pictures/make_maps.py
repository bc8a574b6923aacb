"""Makes the pictures of the pages on LDtk and on hexagonal maps.

Run it from the repository's root: python -m docs.pictures.make_maps
"""

from itertools import product
from pathlib import Path

import numpy as np

from engine import Game, Image, Position, Tile, TileMap, Tileset, World, find_path
from engine.tools.view.viewer import view_map

FOLDER = Path(__file__).parent
ROWS = ["........", "...#....", "...#..#.", "..##..#.", "......#.", "........"]
COLOURS = "#58b368", "#524063", "#ffe870", "#f06038"


def show(world: World, left: int, size: tuple[int, int], **shape: str) -> None:
    """A map with a path from one side to the other. Its tiles are cut by picking."""
    plain = TileMap(Tileset([Tile(None)]), [[0]], size, **shape)
    inside = np.zeros((size[1], size[0], 1), np.uint8)
    for x, y in product(range(size[0]), range(size[1])):
        around = ((x + 0.5 + dx, y + 0.5 + dy) for dx, dy in product((-0.6, 0.6), repeat=2))
        inside[y, x] = all(plain.cell_at(point) == (0, 0) for point in around)
    tiles = Tileset([Image(Image.solid(*size, c).pixels * inside) for c in COLOURS], solid=[2])
    rows = ROWS if shape["orientation"] == "hexagonal" else [r[1:7] for r in ROWS for _ in "ab"]
    grid = TileMap(tiles, [[1 + (c == "#") for c in row] for row in rows], size, **shape)
    start, goal = (0, len(rows) // 2), (len(rows[0]) - 3, len(rows) // 2 - 1)
    for cell in find_path(grid.solid(), start, goal, on=grid) or ():
        grid.set(cell, 3)
    grid.set(start, 4)
    grid.set(goal, 4)
    world.spawn(grid, Position(left, 8))


def three_maps(world: World) -> None:
    show(world, 8, (24, 28), orientation="hexagonal", stagger="odd-rows")
    show(world, 228, (24, 20), orientation="hexagonal", stagger="odd-columns")
    show(world, 394, (36, 20), orientation="staggered", stagger="odd-rows")


if __name__ == "__main__":
    view_map(FOLDER.parents[1] / "examples/assets/grotto.ldtk", FOLDER / "ldtk.png")
    sim = Game("Hexagons", three_maps, (636, 148), background="#1c1530").simulate()
    sim.screenshot().convert("RGB").save(FOLDER / "hexagons.png", optimize=True)
