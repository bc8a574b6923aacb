"""Roots, powers and logarithms."""

from math import factorial, inf, nan
from typing import Any

from engine.maths.exact import (
    ROUNDER,
    Numbers,
    Pair,
    evaluate,
    exact_product,
    exact_sum,
    polynomial,
    quotient,
)

# The first part is short, so that its product with any float's exponent is exact.
_LN2, _LN2_REST = (0.6931471805601177, -1.7239444525614835e-13)
_EXP_SERIES = [1 / factorial(n) for n in range(14, 1, -1)]
_LOG_SERIES = [2 / n for n in range(25, 3, -2)]


def sqrt(x: Numbers) -> Numbers:
    """The square root. It equals `math.sqrt`, which is portable as it is."""
    return evaluate(_sqrt, x)  # type: ignore[no-any-return]


def hypot(x: Numbers | float, y: Numbers | float) -> Numbers:
    """The length of (x, y)."""
    return evaluate(_hypot, x, y)  # type: ignore[no-any-return]


def exp(x: Numbers) -> Numbers:
    """e to the power of x."""
    return evaluate(_exp, x)  # type: ignore[no-any-return]


def log(x: Numbers, base: float | None = None) -> Numbers:
    """The logarithm: the natural one, unless a base is given."""
    return evaluate(_log, x) if base is None else evaluate(_log, x, base)  # type: ignore[no-any-return]


def log2(x: Numbers) -> Numbers:
    """The logarithm to base 2."""
    return log(x, 2)


def log10(x: Numbers) -> Numbers:
    """The logarithm to base 10."""
    return log(x, 10)


def pow(x: Numbers | float, y: Numbers | float) -> Numbers:
    """x to the power of y, in place of `x ** y`. It is exact where a float can be."""
    return evaluate(_pow, x, y)  # type: ignore[no-any-return]


def _sqrt(on: Any, x: Any) -> Any:
    return on.sqrt(x)


def _hypot(on: Any, x: Any, y: Any) -> Any:
    x, y = abs(x), abs(y)
    # Scaled, or the squares could overflow or vanish.
    _, exponent = on.frexp(on.where(x > y, x, y))
    a, b = on.ldexp(x, -exponent), on.ldexp(y, -exponent)
    return on.where((x == inf) | (y == inf), inf, on.ldexp(on.sqrt(a * a + b * b), exponent))


def _exp(on: Any, x: Any, rest: Any = 0.0) -> Any:
    beyond = abs(x) > 800
    x, rest = on.where(beyond, on.copysign(800.0, x), x), on.where(beyond, 0.0, rest)
    doublings = x / _LN2 + ROUNDER - ROUNDER
    r, rest = exact_sum(x - doublings * _LN2, rest - doublings * _LN2_REST)
    head, error = exact_sum(1.0, r)
    near_one = head + (error + rest * head + r * r * polynomial(r, _EXP_SERIES))
    return on.ldexp(near_one, on.whole(doublings))


def _precise_log(on: Any, x: Any) -> Pair:
    """The logarithm of x, to the extra precision that a power needs. 0 unless 0 < x < inf."""
    m, exponent = on.frexp(on.where((x > 0) & (x < inf), x, 1.0))
    low = m < 0.7071
    m, exponent = m + m * low, exponent - low
    # log m = 2s + 2s³/3 + 2s⁵/5 + …, where s = (m − 1) / (m + 1).
    s, s_rest = quotient((m - 1, 0.0), exact_sum(m, 1.0))
    square, square_rest = exact_product(s, s)
    cube, cube_rest = exact_product(square, s)
    second, rest = quotient((cube, cube_rest + square_rest * s + 3 * square * s_rest), (1.5, 0.0))
    rest = rest + 2 * s_rest + cube * square * polynomial(square, _LOG_SERIES)
    total, first_error = exact_sum(2 * s, second)
    total, second_error = exact_sum(exponent * _LN2, total)
    return exact_sum(total, rest + first_error + second_error + exponent * _LN2_REST)


def _log(on: Any, x: Any, base: Any = None) -> Any:
    result = _precise_log(on, x)
    endless = on.where(x == inf, inf, on.where(x == 0, -inf, nan))
    if base is not None:
        unit, rest = _precise_log(on, base)
        unit = on.where(unit == 0, nan, unit)
        result, endless = quotient(result, (unit, rest)), endless * unit
    return on.where((x > 0) & (x < inf), result[0] + result[1], endless)


def _pow(on: Any, x: Any, y: Any) -> Any:
    size = abs(x)
    # A larger power gives the same 0, 1 or infinity, and is just as even.
    y = on.where(abs(y) > 1e30, on.copysign(1e30, y), y)
    logarithm, rest = _precise_log(on, size)
    product, error = exact_product(y, logarithm)
    result = _exp(on, product, error + y * rest)
    extreme = on.where((size > 1) == (y > 0), inf, 0.0)
    result = on.where((size == 0) | (size == inf), extreme, result)
    result = on.where(y % 2 == 1, on.copysign(result, x), result)
    undefined = (x != x) | (y != y) | ((x < 0) & (x > -inf) & (y % 1 != 0))
    return on.where((y == 0) | (x == 1), 1.0, on.where(undefined, nan, result))
