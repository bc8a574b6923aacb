import numpy as np
import pytest

from engine.core.errors import BadValue
from engine.features.tiles.sight import field_of_view


def test_a_wall_is_seen_and_hides_what_is_behind_it():
    opaque = np.array([[c == "#" for c in row] for row in ("..#..", "..#..")])
    assert field_of_view(opaque, (0, 1)).tolist() == [[True] * 3 + [False] * 2] * 2


def test_the_radius_is_round():
    seen = field_of_view(np.zeros((5, 7), bool), (2, 2), radius=2)
    drawn = ["".join(".#"[cell] for cell in row) for row in seen.tolist()]
    assert drawn == ["..#....", ".###...", "#####..", ".###...", "..#...."]


@pytest.mark.parametrize("radius", [None, 6.5])
@pytest.mark.parametrize("seed", range(4))
def test_sight_is_symmetric(seed, radius):
    opaque = np.random.default_rng(seed).random((24, 30)) < 0.04 + seed * 0.07
    sees = np.array(
        [field_of_view(opaque, (c, r), radius)[~opaque] for r, c in np.argwhere(~opaque)]
    )
    assert (sees == sees.T).all()


def test_an_eye_off_the_grid_is_refused():
    with pytest.raises(BadValue, match="off the grid"):
        field_of_view(np.zeros((2, 5)), (1, 4))


def test_nearby_it_agrees_with_tcod():
    # Earlier versions give other cells.
    pytest.importorskip("tcod", minversion="21.2.5")
    from tcod.constants import FOV_SYMMETRIC_SHADOWCAST
    from tcod.map import compute_fov

    opaque = np.random.default_rng(1).random((12, 14)) < 0.2
    rows, columns = np.indices(opaque.shape)
    for row, column in np.argwhere(~opaque):
        theirs = compute_fov(~opaque, (row, column), algorithm=FOV_SYMMETRIC_SHADOWCAST)
        near = np.hypot(rows - row, columns - column) <= 5.5
        assert (field_of_view(opaque, (column, row)) == theirs).all()
        assert (field_of_view(opaque, (column, row), 5.5) == theirs & near).all()
