"""Functions like those of `math` and numpy, whose results are the same to the bit everywhere.

A system's own sine or power differs in its last bit from one machine to the next, and a replay
then drifts. These use only the operations that IEEE 754 defines exactly. Each takes numbers or
arrays. A number with no answer raises as it does in `math`; an array gets nan or infinity there.
"""

from math import e, inf, pi, tau

from engine.maths.powers import exp, hypot, log, log2, log10, pow, sqrt
from engine.maths.trigonometry import (
    acos,
    asin,
    atan,
    atan2,
    cos,
    degrees,
    direction,
    radians,
    sin,
    tan,
)

__all__ = [
    "acos", "asin", "atan", "atan2", "cos", "degrees", "direction", "e", "exp", "hypot", "inf",
    "log", "log2", "log10", "pi", "pow", "radians", "sin", "sqrt", "tan", "tau",
]  # fmt: skip
