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
