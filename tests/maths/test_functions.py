import math
from hashlib import sha256
from itertools import product
from random import Random

import numpy as np
import pytest

from engine import maths


def spread(least, most, signed=True):
    """Numbers whose sizes lie between those powers of two."""
    signs = (1, -1) if signed else (1,)
    return lambda c: math.ldexp(c.choice(signs) * (1 + c.random()), c.randrange(least, most))


def within(least, most):
    return lambda c: c.uniform(least, most)


def near_a_right_angle(c):
    return c.randrange(1, 10**7) * (math.pi / 2)


CASES = [
    *product(("sin", "cos", "tan"), ([within(-7, 7)], [spread(-60, 1023)], [near_a_right_angle])),
    *product(("asin", "acos"), ([within(-1, 1)], [spread(-60, 0)])),
    *product(("log", "log2", "log10"), ([within(0.5, 2)], [spread(-1074, 1023, False)])),
    *product(("atan2", "hypot"), ([within(-9, 9)] * 2, [spread(-1000, 1000)] * 2)),
    ("atan", [spread(-10, 10)]),
    ("exp", [within(-745, 709)]),
    ("sqrt", [within(0, 99)]),
    ("pow", [within(0, 100), within(-20, 20)]),
    ("pow", [within(0.69, 1.45), within(-1800, 1800)]),
    ("pow", [within(-9, 9), lambda c: float(c.randrange(-9, 9))]),
]


def samples(draws):
    chance = Random(1)
    return [[draw(chance) for draw in draws] for _ in range(1000)]


@pytest.mark.parametrize(("name", "draws"), CASES)
def test_it_is_within_two_ulps_of_math_and_alike_on_numbers_and_arrays(name, draws):
    rows = samples(draws)
    ours = [getattr(maths, name)(*row) for row in rows]
    for row, got in zip(rows, ours, strict=True):
        wanted = getattr(math, name)(*row)
        assert type(got) is float
        assert abs(got - wanted) <= 2 * math.ulp(wanted), row
    assert getattr(maths, name)(*np.array(rows).T).tolist() == ours


def test_the_bits_never_change():
    """Replays hold these results, so not even a more accurate formula may replace them."""
    columns = [getattr(maths, name)(*np.array(samples(draws)).T) for name, draws in CASES]
    columns += maths.direction(np.array(samples([within(-720, 720)]))[:, 0])
    assert sha256(np.array(columns, "<f8").tobytes()).hexdigest()[:16] == "3160c1fe32cc37b2"


EDGES = [0.0, -0.0, 1.0, -1.0, 2.0, -3.0, 0.5, 5e-324, 1e308, -1e308, math.inf, -math.inf, math.nan]


@pytest.mark.parametrize("name", sorted({name for name, _ in CASES}))
def test_edges_give_or_raise_what_math_does_and_arrays_never_raise(name):
    for row in product(EDGES, repeat=2 if name in ("atan2", "hypot", "pow") else 1):
        (of_array,) = getattr(maths, name)(*np.array([row]).T)
        try:
            wanted = pytest.approx(getattr(math, name)(*row), rel=1e-15, abs=0, nan_ok=True)
        except (ValueError, OverflowError) as error:
            assert not math.isfinite(of_array)
            with pytest.raises(type(error)):
                getattr(maths, name)(*row)
        else:
            assert getattr(maths, name)(*row) == wanted, row
            assert of_array == wanted, row


def test_whole_powers_and_their_logarithms_are_exact():
    for base, power in product(range(2, 40), range(10)):
        assert maths.pow(base, power) == base**power
        assert maths.log(base**power, base) == power
        assert maths.pow(base * base, 0.5) == base


def test_directions_are_exact_at_right_angles_and_close_between_them():
    ways = [maths.direction(angle) for angle in (0, 90, 180, -90, 450.0, 360 * 2.0**70)]
    assert str(ways) == str([(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0), *ways[1::-1]])
    assert maths.direction(30)[1] == maths.direction(60)[0] == 0.5
    angles = [angle for (angle,) in samples([within(-45, 45)])] + [0.5, -0.5, 1.5]
    for angle in angles:
        wanted = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        assert maths.direction(angle) == pytest.approx(wanted, rel=7e-16, abs=0)
    angles += [angle * 1000 for angle in angles]
    assert list(zip(*maths.direction(np.array(angles)), strict=True)) == [
        maths.direction(angle) for angle in angles
    ]


def test_arrays_of_any_type_and_shape_are_worked_in_64_bits():
    column, row = np.float32([[1], [2]]), np.arange(3)
    assert maths.atan2(column, row).tolist() == [[maths.atan2(y, x) for x in row] for y in (1, 2)]
    assert maths.sin(np.float32(2)) == maths.sin(np.array(2)) == maths.sin([2])[0] == maths.sin(2)
    assert maths.exp(np.empty((0, 2))).shape == (0, 2)
