"""Hexagons and staggered diamonds: picking, neighbours, paths, rays, and Tiled's own picture."""

from heapq import heappop, heappush
from itertools import pairwise, product
from math import dist, inf
from random import Random

import numpy as np
import pytest

from engine import (
    Image,
    Tile,
    TiledMap,
    TileMap,
    Tileset,
    World,
    find_path,
    path_distances,
    raycast,
)
from engine.core.rect import Rect
from engine.render.occluders import tile_pieces
from tests.tiled_files import (
    differing,
    layer,
    map_picture,
    needs_tiled,
    objects,
    tileds_picture,
    write_map,
)

STAGGERS = "odd-rows", "even-rows", "odd-columns", "even-columns"
every_kind = pytest.mark.parametrize(
    ("orientation", "stagger"), list(product(["hexagonal", "staggered"], STAGGERS))
)


def make(orientation, stagger, cells):
    """Its cells are regular, so the nearest centre is the cell that a point is in."""
    size = (30, 30) if orientation == "staggered" else (30 * 3**0.5 / 2, 30)
    size = size[::-1] if "columns" in stagger else size
    tiles = Tileset([Tile(Image.solid(1, 1), solid=True)])
    return TileMap(
        tiles, np.array(cells, np.uint32), size, orientation=orientation, stagger=stagger
    )


@every_kind
def test_picking_and_neighbours_agree_with_the_nearest_centres(orientation, stagger):
    grid, chance = make(orientation, stagger, np.zeros((7, 7))), Random(1)
    centres = {cell: grid.center_of(cell) for cell in product(range(-3, 10), repeat=2)}
    for _ in range(150):
        point = chance.uniform(-5, 100), chance.uniform(-5, 100)
        assert grid.cell_at(point) == min(centres, key=lambda cell: dist(centres[cell], point))
    counts = (6, 6) if orientation == "hexagonal" else (4, 8)
    for cell, diagonal in product([(3, 3), (4, 4), (0, 0)], [False, True]):
        nearest = sorted(centres, key=lambda other: dist(centres[other], centres[cell]))
        expected = set(filter(grid.contains, nearest[1 : 1 + counts[diagonal]]))
        assert set(grid.neighbours(cell, diagonal)) == expected


def steps_from(grid, blocked, cell, diagonal):
    near = set(grid.neighbours(cell))
    for other in grid.neighbours(cell, diagonal):
        between = [] if other in near else near & set(grid.neighbours(other))
        if (other in near or len(between) == 2) and not any(
            blocked[y, x] for x, y in (other, *between)
        ):
            yield other, 1 if other in near else 17 / 12


@every_kind
@pytest.mark.parametrize("diagonal", [False, True])
def test_paths_are_the_cheapest_over_the_maps_own_neighbours(orientation, stagger, diagonal):
    chance = np.random.default_rng(len(stagger))
    shape = (12, 61) if "columns" in stagger else (61, 12)
    blocked, cost = chance.random(shape) < 0.25, chance.integers(1, 4, shape)
    grid, start = make(orientation, stagger, blocked), (shape[1] * 2 // 3, shape[0] * 2 // 3)
    best, waiting = np.full(shape, inf), [(0, start)]
    while waiting:
        so_far, (x, y) = heappop(waiting)
        if best[y, x] == inf:
            best[y, x] = so_far
            for near, length in steps_from(grid, blocked, (x, y), diagonal):
                heappush(waiting, (so_far + length * cost[near[::-1]], near))
    options = {"diagonal": diagonal, "cost": cost, "on": grid}
    assert np.allclose(path_distances(blocked, start, **options), best)
    for goal in chance.integers(0, shape[::-1], (12, 2)).tolist():
        path, total = find_path(blocked, start, tuple(goal), **options), inf
        if path is not None:
            legs = pairwise([start, *path])
            total = sum(
                dict(steps_from(grid, blocked, a, diagonal))[b] * cost[b[::-1]] for a, b in legs
            )
        assert total == pytest.approx(best[goal[1], goal[0]])


@every_kind
def test_rays_and_light_stop_at_a_cells_own_outline(orientation, stagger):
    grid, world = make(orientation, stagger, np.zeros((5, 5))), World()
    grid.set((2, 2), 1)
    world.spawn(grid)
    middle = grid.center_of((2, 2))
    for near in map(grid.center_of, grid.neighbours((2, 2))):
        hit = raycast(world, near, middle)
        assert (hit.cell, hit.distance) == ((2, 2), pytest.approx(dist(near, middle) / 2))
    pieces = np.concatenate(tile_pieces(world, Rect(0, 0, 200, 200)))
    corner, u, v = pieces[:, :2], pieces[:, 4:6], pieces[:, 6:8]
    share = 0.75 if orientation == "hexagonal" else 0.5
    area = (u[:, 0] * v[:, 1] - u[:, 1] * v[:, 0]).sum()
    assert area == pytest.approx(share * np.prod(grid.cell_size))
    assert (corner + (u + v) / 2).mean(axis=0) == pytest.approx(middle)


@pytest.mark.gl
@needs_tiled
@every_kind
@pytest.mark.parametrize("awkward", [False, True])
def test_a_map_draws_as_tiled_draws_it(tmp_path, orientation, stagger, awkward):
    chance = Random(stagger)
    flips = 0, Tile.FLIP_X, Tile.FLIP_Y, Tile.TURN_60 | Tile.TURN_120
    gids = [chance.randrange(9) for _ in range(20)]
    gids = [str(gid and gid | chance.choice(flips)) for gid in gids]
    cells = layer("/".join(" ".join(gids[row : row + 5]) for row in range(0, 20, 5)))
    index, lines = stagger.split("-")
    file = write_map(
        tmp_path,
        cells,
        objects('<object id="1" gid="2" x="9" y="13" width="8" height="8"/>'),
        orientation=orientation,
        width=5,
        height=4,
        tilewidth=7 if awkward else 8,
        tileheight=11 if awkward else 8,
        # With an odd side, Tiled 1.8 spaces columns by another sum than it frames the picture by.
        hexsidelength=3 if awkward and lines == "rows" else 4,
        staggeraxis="y" if lines == "rows" else "x",
        staggerindex=index,
    )
    assert not differing(map_picture(TiledMap.load(file)), tileds_picture(file, tmp_path)).any()
