"""Sines, cosines and their inverses."""

from functools import cache
from math import factorial, inf, isfinite, nan, pi
from typing import Any

import numpy as np

from engine.maths.exact import (
    ROUNDER,
    Numbers,
    OnArrays,
    OnNumbers,
    Pair,
    evaluate,
    exact_product,
    exact_sum,
    polynomial,
)

_PI_REST = 1.2246467991473532e-16
_DEGREE, _DEGREE_REST = pi / 180, 2.9486522708701687e-19
# Parts that add up to π/2. The first three are short, so that their multiples are exact.
_QUARTER = (
    1.5707963407039642,
    -1.3909067675399456e-08,
    6.123233932053594e-17,
    6.36831716351095e-25,
)
_MANY_TURNS = 1e8
_SINE_SERIES = [(1 if n % 4 == 1 else -1) / factorial(n) for n in range(17, 1, -2)]
_COSINE_SERIES = [(1 if n % 4 == 0 else -1) / factorial(n) for n in range(16, 2, -2)]
_ARCTANGENT_SERIES = [(1 if n % 4 == 1 else -1) / n for n in range(15, 1, -2)]
# The arctangents of 0, 1/8, 2/8 … 1, and what those floats leave over.
_EIGHTHS = (
    0.0, 0.12435499454676144, 0.24497866312686414,
    0.35877067027057225, 0.4636476090008061, 0.5585993153435624,
    0.6435011087932844, 0.7188299996216245, 0.7853981633974483,
)  # fmt: skip
_EIGHTHS_REST = (
    0.0, -3.1253241424539383e-18, 1.0698755618734451e-17,
    -2.4623815582638635e-17, 2.2698777452961687e-17, -5.4556305485916264e-18,
    1.5834785051444286e-17, -2.1478388444456983e-17, 3.061616997868383e-17,
)  # fmt: skip


def sin(x: Numbers) -> Numbers:
    """The sine of an angle in radians."""
    return evaluate(_sin, x)  # type: ignore[no-any-return]


def cos(x: Numbers) -> Numbers:
    """The cosine of an angle in radians."""
    return evaluate(_cos, x)  # type: ignore[no-any-return]


def tan(x: Numbers) -> Numbers:
    """The tangent of an angle in radians."""
    return evaluate(_tan, x)  # type: ignore[no-any-return]


def asin(x: Numbers) -> Numbers:
    """The angle with that sine, from −π/2 to π/2."""
    return evaluate(_asin, x)  # type: ignore[no-any-return]


def acos(x: Numbers) -> Numbers:
    """The angle with that cosine, from 0 to π."""
    return evaluate(_acos, x)  # type: ignore[no-any-return]


def atan(x: Numbers) -> Numbers:
    """The angle with that tangent, from −π/2 to π/2."""
    return evaluate(_atan2, x, 1.0)  # type: ignore[no-any-return]


def atan2(y: Numbers | float, x: Numbers | float) -> Numbers:
    """The angle of (x, y) in radians, from −π to π. As in `math`, y comes first."""
    return evaluate(_atan2, y, x)  # type: ignore[no-any-return]


def radians(angle: Numbers) -> Numbers:
    """An angle in degrees, as radians."""
    return angle * _DEGREE  # type: ignore[no-any-return]


def degrees(angle: Numbers) -> Numbers:
    """An angle in radians, as degrees."""
    return angle * (180 / pi)  # type: ignore[no-any-return]


def direction(angle: Numbers) -> tuple[Numbers, Numbers]:
    """The x and y of length 1 at an angle in clockwise degrees: 0 is right and 90 is down.

    They are the cosine and the sine, exact at right angles. An infinite angle gives nan.
    """
    given: Any = angle
    if type(given) is not float and isinstance(given, (int, np.number)):
        given = float(given)
    if isinstance(given, float):
        if not -1e15 < given < 1e15:
            return direction(given % 360) if isfinite(given) else (nan, nan)  # type: ignore[return-value, arg-type]
        whole = given + ROUNDER - ROUNDER
        (x, y), d = _whole_degrees()[whole % 360.0], (given - whole) * _DEGREE
    else:
        with np.errstate(all="ignore"):
            given = np.fmod(np.asarray(given, np.float64), 360)
        whole = np.rint(given)
        x, y = _degree_columns().take(OnArrays.whole(whole) % 360, axis=1)
        d = (given - whole) * _DEGREE
    # What is left is half a degree at most, so three terms of each series are enough.
    square = d * d
    sine = d - d * square * (1 / 6 - square / 120)
    drop = square * (0.5 - square * (1 / 24 - square / 720))
    return x - (y * sine + x * drop), y + (x * sine - y * drop)


@cache
def _degree_columns() -> Any:
    angles = np.arange(360.0)
    quarters = np.rint(angles / 90)
    left = angles - 90 * quarters
    r, rest = exact_product(left, _DEGREE)
    parts = _near_zero(r, rest + left * _DEGREE_REST)
    return np.array([_turned(OnArrays, quarters + shift, *parts) for shift in (1, 0)]) + 0.0


@cache
def _whole_degrees() -> Any:
    return {float(degree): pair for degree, pair in enumerate(_degree_columns().T.tolist())}


def _near_zero(r: Any, rest: Any) -> Pair:
    """The sine and cosine of `r + rest`, which is within π/4 of 0."""
    square = r * r
    half = square / 2
    head = 1 - half
    tail = square * square * polynomial(square, _COSINE_SERIES) - r * rest
    sine = r + (r * square * polynomial(square, _SINE_SERIES) + rest * head)
    return sine, head + (1 - head - half + tail)


def _turned(on: Any, quarters: Any, sine: Any, cosine: Any) -> Any:
    """The sine of an angle that many quarter turns further on."""
    turns = on.whole(quarters)
    return on.where(turns & 1, cosine, sine) * (1 - (turns & 2))


def _reduced(on: Any, x: Any) -> tuple[Any, Any, Any]:
    """An angle's nearest number of quarter turns, and the sine and cosine of what is left."""
    quarters = x * (2 / pi) + ROUNDER - ROUNDER
    r, first = exact_sum(x - quarters * _QUARTER[0], quarters * -_QUARTER[1])
    r, second = exact_sum(r, quarters * -_QUARTER[2])
    r, rest = exact_sum(r, first + second - quarters * _QUARTER[3])
    far = abs(x) > _MANY_TURNS
    if on is OnNumbers:
        if far:
            quarters, r, rest = _far_reduced(x)
    elif far.any():
        quarters, r, rest = np.array(quarters), np.array(r), np.array(rest)
        quarters[far], r[far], rest[far] = zip(*map(_far_reduced, x[far].tolist()), strict=True)
    return quarters, *_near_zero(r, rest)


def _far_reduced(x: float) -> tuple[float, float, float]:
    """The quarter turns and the remainder of a huge angle, worked out in whole numbers."""
    if not isfinite(x):
        return nan, nan, nan
    (top, bottom), (quarter, one) = x.as_integer_ratio(), _long_quarter()
    quarters, left = divmod(top * one // bottom + quarter // 2, quarter)
    left -= quarter // 2
    top, bottom = (left / one).as_integer_ratio()
    return quarters % 4, left / one, (left - top * one // bottom) / one


@cache
def _long_quarter() -> tuple[int, int]:
    """π/2 as a ratio, with more digits than the largest float needs (Euler's series)."""
    one = term = 1 << 1280
    total = n = 0
    while term:
        total, n = total + term, n + 1
        term = term * n // (2 * n + 1)
    return total, one


def _sin(on: Any, x: Any) -> Any:
    return _turned(on, *_reduced(on, x))


def _cos(on: Any, x: Any) -> Any:
    quarters, sine, cosine = _reduced(on, x)
    return _turned(on, quarters + 1, sine, cosine)


def _tan(on: Any, x: Any) -> Any:
    quarters, sine, cosine = _reduced(on, x)
    return _turned(on, quarters, sine, cosine) / _turned(on, quarters + 1, sine, cosine)


def _asin(on: Any, x: Any) -> Any:
    return _atan2(on, x, on.sqrt((1 - x) * (1 + x)))


def _acos(on: Any, x: Any) -> Any:
    return _atan2(on, on.sqrt((1 - x) * (1 + x)), x)


def _atan2(on: Any, y: Any, x: Any) -> Any:
    across, down = abs(x), abs(y)
    steep, leftward = down > across, on.copysign(1.0, x) < 0
    short, long = on.where(steep, across, down), on.where(steep, down, across)
    slope = on.where((across == inf) & (down == inf), 1.0, short / on.where(long == 0, 1.0, long))
    eighths = slope * 8 + ROUNDER - ROUNDER
    index, near = on.whole(eighths), eighths / 8
    u = (slope - near) / (1 + slope * near)
    rest = u + (u * u * u * polynomial(u * u, _ARCTANGENT_SERIES) + on.take(_EIGHTHS_REST, index))
    # That is the angle from the nearer axis, which lies so many half turns round.
    halves, sign = on.where(steep, 0.5, 1.0 * leftward), on.where(steep == leftward, 1.0, -1.0)
    angle, error = exact_sum(halves * pi, sign * on.take(_EIGHTHS, index))
    return on.copysign(angle + (error + halves * _PI_REST + sign * rest), y)
