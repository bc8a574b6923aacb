from random import Random

import pytest

from engine import BadValue, Vec
from engine.core.outlines import convex_pieces, doubled_area


@pytest.mark.parametrize("seed", range(20))
def test_the_pieces_of_a_star_are_convex_and_cover_it(seed):
    chance = Random(seed)
    star = [Vec.from_angle(angle, chance.uniform(3, 20)) for angle in range(0, 360, 24)]
    outline = tuple((round(x), round(y)) if seed % 2 else (x, y) for x, y in star)
    pieces = convex_pieces(outline[:: chance.choice([1, -1])])
    assert sum(map(doubled_area, pieces)) == pytest.approx(doubled_area(outline))
    for piece in pieces:
        assert all(doubled_area([piece[i - 2], piece[i - 1], p]) > 0 for i, p in enumerate(piece))


def test_a_convex_outline_stays_whole():
    assert len(convex_pieces(((0, 0), (4, 0), (8, 0), (9, 4), (8, 8), (0, 8), (0, 0)))) == 1


@pytest.mark.parametrize("outline", [((0, 0), (1, 1), (2, 2)), ((0, 0), (9, 9), (4, 0), (0, 4))])
def test_lines_and_bows_are_refused(outline):
    with pytest.raises(BadValue, match="go round an area"):
        convex_pieces(outline)
