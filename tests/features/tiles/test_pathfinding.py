from heapq import heappop, heappush
from itertools import pairwise, product
from math import inf

import numpy as np
import pytest

from engine.core.errors import BadValue
from engine.features.tiles.pathfinding import find_path, path_distances


def walls(*rows):
    return np.array([[c == "#" for c in row] for row in rows])


def test_a_path_goes_round_walls_and_ends_on_the_goal():
    grid = walls(".#.", "...")
    assert find_path(grid, (0, 0), (2, 0)) == [(0, 1), (1, 1), (2, 1), (2, 0)]
    assert find_path(grid, (0, 0), (0, 0)) == []
    assert find_path(grid, (1, 0), (2, 0)) == [(2, 0)]


def test_no_way_gives_none():
    assert find_path(walls(".#."), (0, 0), (2, 0)) is None
    assert find_path(walls(".#."), (0, 0), (1, 0)) is None


def test_diagonals_cut_no_corners():
    assert find_path(walls("..", ".."), (0, 0), (1, 1), diagonal=True) == [(1, 1)]
    assert find_path(walls(".#", ".."), (0, 0), (1, 1), diagonal=True) == [(0, 1), (1, 1)]
    assert find_path(walls(".#", "#."), (0, 0), (1, 1), diagonal=True) is None


def test_a_costly_cell_is_avoided():
    cost = [[1, 9, 1], [1, 1, 1]]
    assert (1, 0) not in find_path(walls("...", "..."), (0, 0), (2, 0), cost=cost)
    with pytest.raises(BadValue, match="costs from 1"):
        find_path(walls(".."), (0, 0), (1, 0), cost=[[1, 0]])


def test_distances_count_from_the_nearest_start():
    assert path_distances(walls(".....#."), (0, 0), (4, 0)).tolist() == [[0, 1, 2, 1, 0, inf, inf]]


def steps_from(cell, grid, diagonal, cost):
    (x, y), (rows, columns) = cell, grid.shape
    for dx, dy in product((-1, 0, 1), repeat=2):
        if 0 <= x + dx < columns and 0 <= y + dy < rows and not grid[y + dy, x + dx]:
            if not dx or not dy:
                yield (x + dx, y + dy), 12 * int(cost[y + dy, x + dx])
            elif diagonal and not grid[y, x + dx] and not grid[y + dy, x]:
                yield (x + dx, y + dy), 17 * int(cost[y + dy, x + dx])


def plain_dijkstra(grid, start, *rules):
    found, waiting = np.full(grid.shape, inf), [(0, start)]
    while waiting:
        distance, (x, y) = heappop(waiting)
        if found[y, x] == inf:
            found[y, x] = distance
            for near, length in steps_from((x, y), grid, *rules):
                heappush(waiting, (distance + length, near))
    return found


@pytest.mark.parametrize("diagonal", [False, True])
@pytest.mark.parametrize("dearest", [1, 5, 1000])
@pytest.mark.parametrize(("shape", "density"), [((9, 1), 0), ((70, 90), 0.3), ((130, 160), 0.38)])
def test_every_way_of_searching_agrees_with_plain_dijkstra(shape, density, dearest, diagonal):
    chance = np.random.default_rng(dearest)
    grid, cost = chance.random(shape) < density, chance.integers(1, dearest + 1, shape)
    options = {"diagonal": diagonal, "cost": cost if dearest > 1 else None}
    start = shape[1] // 2, shape[0] // 2
    expected = plain_dijkstra(grid, start, diagonal, cost)
    assert np.array_equal(path_distances(grid, start, **options), expected / 12)
    for row, column in chance.integers(0, shape, (8, 2)).tolist():
        path = find_path(grid, start, (column, row), **options)
        if path is None:
            assert expected[row, column] == inf
        else:
            steps = pairwise([start, *path])
            paid = sum(dict(steps_from(a, grid, diagonal, cost))[b] for a, b in steps)
            assert (paid, [start, *path][-1]) == (expected[row, column], (column, row))


def test_a_long_way_round_is_found_between_near_cells():
    grid = np.zeros((300, 300), bool)
    grid[:-1, 150] = True
    assert len(find_path(grid, (149, 0), (151, 0))) == 2 * 299 + 2


def test_a_short_path_reads_only_the_cells_near_it():
    # Each of these would take a terabyte if it were copied.
    grid, cost = (np.broadcast_to(np.uint8(n), (10**6, 10**6)) for n in (0, 3))
    assert len(find_path(grid, (5000, 5000), (5004, 5005), cost=cost)) == 9
