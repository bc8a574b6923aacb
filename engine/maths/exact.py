"""Operations that every machine does alike, so that one formula serves numbers and arrays."""

import math
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Numbers = TypeVar("Numbers", float, NDArray[Any])
Pair = tuple[Any, Any]
"""A value to twice the usual precision: the nearest float, and what that leaves over."""

ROUNDER = 1.5 * 2**52
"""Adding this and taking it away rounds to a whole number, for sizes under 2**51."""
_SPLITTER = 2**27 + 1.0
_SCALARS = (float, int, np.number)


class OnNumbers:
    """The steps that plain operators can't spell, on floats. They never raise."""

    frexp: Any = math.frexp
    copysign: Any = math.copysign

    @staticmethod
    def where(condition: Any, yes: Any, no: Any) -> Any:
        return yes if condition else no

    @staticmethod
    def whole(x: Any) -> Any:
        return int(x) if x == x else 0

    @staticmethod
    def take(table: Sequence[float], index: Any) -> Any:
        return table[index]

    @staticmethod
    def sqrt(x: Any) -> Any:
        return math.sqrt(x) if x >= 0 else math.nan

    @staticmethod
    def ldexp(x: Any, exponent: Any) -> Any:
        try:
            return math.ldexp(x, exponent)
        except OverflowError:
            return math.inf


class OnArrays:
    """The same steps on arrays."""

    frexp, copysign, where, sqrt, ldexp = np.frexp, np.copysign, np.where, np.sqrt, np.ldexp
    take = staticmethod(np.take)

    @staticmethod
    def whole(x: Any) -> Any:
        return np.where(x == x, x, 0).astype(np.int32)


def evaluate(formula: Callable[..., Any], *arguments: Any) -> Any:
    """`formula(steps, *arguments)`, in 64 bits whatever the arguments' own type is."""
    for argument in arguments:
        if not isinstance(argument, _SCALARS):
            with np.errstate(all="ignore"):
                return formula(OnArrays, *[np.asarray(a, np.float64) for a in arguments])
    result = formula(OnNumbers, *map(float, arguments))
    if not math.isfinite(result) and not any(map(math.isnan, arguments)):
        call = f"{formula.__name__.strip('_')}({', '.join(map(repr, arguments))})"
        if math.isnan(result) or (0 in arguments and all(map(math.isfinite, arguments))):
            raise ValueError(f"{call} has no answer.")
        if all(map(math.isfinite, arguments)):
            raise OverflowError(f"{call} is too large for a float.")
    return result


def polynomial(x: Any, coefficients: Sequence[float]) -> Any:
    """The polynomial with those coefficients, the highest power's first."""
    total = 0.0
    for coefficient in coefficients:
        total *= x
        total += coefficient
    return total


def exact_sum(a: Any, b: Any) -> Pair:
    """`a + b` and its rounding error (Knuth)."""
    total = a + b
    part = total - a
    return total, (a - (total - part)) + (b - part)


def exact_product(a: Any, b: Any) -> Pair:
    """`a * b` and its rounding error (Dekker). Both must be under 2**996."""
    product, big_a, big_b = a * b, a * _SPLITTER, b * _SPLITTER
    a1, b1 = big_a - (big_a - a), big_b - (big_b - b)
    a2, b2 = a - a1, b - b1
    return product, a1 * b1 - product + a1 * b2 + a2 * b1 + a2 * b2


def quotient(top: Pair, bottom: Pair) -> Pair:
    """One pair divided by another."""
    ratio = top[0] / bottom[0]
    back, error = exact_product(ratio, bottom[0])
    return ratio, (top[0] - back - error + top[1] - ratio * bottom[1]) / bottom[0]
