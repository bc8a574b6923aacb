from itertools import pairwise

import pytest

from engine.features.animation.easing import EASINGS, eased


@pytest.mark.parametrize("name", EASINGS)
def test_an_easing_runs_from_0_to_1_without_a_jump(name):
    values = [eased(name, step / 1000) for step in range(-1, 1002)]
    assert values[:2] == [0, 0]
    assert values[-2:] == [1, 1]
    assert max(abs(b - a) for a, b in pairwise(values)) < 0.02


def test_in_starts_slowly_and_out_ends_slowly():
    assert [eased(name, 0.5) for name in ("in", "in_out", "out")] == [0.25, 0.5, 0.75]
