"""Easings: named curves that go from 0 to 1."""

from collections.abc import Callable
from functools import cache, lru_cache

import numpy as np

from engine.core.errors import BadValue, choices
from engine.maths import direction, exp

Curve = Callable[[float], float]

_BACK = 1.70158
_LOG_1024 = 6.931471805599453
_BOUNCES = ((0, 0), (1.5, 0.75), (2.25, 0.9375), (2.625, 0.984375))
_STEPS = 1024


def _bounce(t: float) -> float:
    at = (1 - t) * 2.75
    middle, peak = _BOUNCES[(at > 1) + (at > 2) + (at > 2.5)]
    return 1 - peak - (at - middle) * (at - middle)


@cache
def _powers_of_1024() -> list[float]:
    return exp(np.arange(_STEPS + 1) / _STEPS * _LOG_1024).tolist()  # type: ignore[no-any-return]


def _thousandfold(t: float) -> float:
    """1024 to a power from 0 to 1: a table, and a short series for what lies between its steps."""
    step = int(t * _STEPS)
    r = (t - step / _STEPS) * _LOG_1024
    return _powers_of_1024()[step] * (
        1 + r * (1 + r * (1 / 2 + r * (1 / 6 + r * (1 / 24 + r / 120))))
    )


def _sine(t: float) -> float:
    return 1 - direction(90.0 * t)[0]


# Tweens of one length ask for the same few values, and these cost more than a look-up.
_remembered = lru_cache(maxsize=4096)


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
    **_family("sine_", _remembered(_sine)),
    **_family("expo_", lambda t: (_thousandfold(t) - 1) / 1023),
    **_family("back_", lambda t: t * t * ((_BACK + 1) * t - _BACK)),
    **_family(
        "elastic_", _remembered(lambda t: _thousandfold(t) / 1024 * direction(1200 * (t - 1))[0])
    ),
    **_family("bounce_", _bounce),
}


def eased(name: str, t: float) -> float:
    """The named easing at `t`: exactly 0 up to t = 0, and exactly 1 from t = 1 on."""
    if name not in EASINGS:
        raise BadValue(f"{name!r} is not an easing. {choices(name, EASINGS)}")
    return EASINGS[name](t) if 0 < t < 1 else float(t >= 1)
