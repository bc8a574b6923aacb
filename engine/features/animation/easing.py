"""Easings: named curves that go from 0 to 1."""

from collections.abc import Callable
from math import floor

import numpy as np

from engine.core.errors import BadValue, choices
from engine.maths import direction, exp, radians

Curve = Callable[[float], float]

_BACK = 1.70158
_LOG_1024 = 6.931471805599453
_BOUNCES = ((0, 0), (1.5, 0.75), (2.25, 0.9375), (2.625, 0.984375))
_STEPS = 1024


def _bounce(t: float) -> float:
    at = (1 - t) * 2.75
    middle, peak = _BOUNCES[(at > 1) + (at > 2) + (at > 2.5)]
    return 1 - peak - (at - middle) * (at - middle)


def _wave(growth: float, degrees: float, peak: float, rest: float = 0, at: float = 0) -> Curve:
    """`rest + peak * exp(growth * u) * cos(degrees * u)`, where u is `t - at`.

    It is a table of short series, which is as exact as `engine.maths` and three times as quick.
    """
    series: list[list[float]] = []

    def tabulate() -> list[list[float]]:
        u, turn = (np.arange(_STEPS + 1) + 0.5) / _STEPS - at, radians(degrees)
        x, y = (peak * exp(growth * u) * part for part in direction(degrees * u))
        terms = [x + rest]
        for power in range(1, 6):
            share = 1 / (power * _STEPS)
            x, y = (x * growth - y * turn) * share, (y * growth + x * turn) * share
            terms.append(x)
        series[:] = np.array(terms).T.tolist()
        return series

    def curve(t: float) -> float:
        step = floor(t := t * _STEPS)
        a, b, c, d, e, f = (series or tabulate())[step]
        r = t - step - 0.5
        return a + r * (b + r * (c + r * (d + r * (e + r * f))))

    return curve


def _family(prefix: str, curve: Curve) -> dict[str, Curve]:
    return {
        f"{prefix}in": curve,
        f"{prefix}out": lambda t: 1 - curve(1 - t),
        f"{prefix}in_out": lambda t: curve(2 * t) / 2 if t < 0.5 else 1 - curve(2 - 2 * t) / 2,
    }


EASINGS: dict[str, Curve] = {
    "linear": lambda t: t,
    **_family("", lambda t: t * t),
    **_family("cubic_", lambda t: t * t * t),
    **_family("sine_", _wave(0, 90, -1, rest=1)),
    **_family("expo_", _wave(_LOG_1024, 0, 1 / 1023, rest=-1 / 1023)),
    **_family("back_", lambda t: t * t * ((_BACK + 1) * t - _BACK)),
    **_family("elastic_", _wave(_LOG_1024, 1200, 1, at=1)),
    **_family("bounce_", _bounce),
}


def eased(name: str, t: float) -> float:
    """The named easing at `t`: exactly 0 up to t = 0, and exactly 1 from t = 1 on."""
    if name not in EASINGS:
        raise BadValue(f"{name!r} is not an easing. {choices(name, EASINGS)}")
    return EASINGS[name](t) if 0 < t < 1 else float(t >= 1)
