"""Easings: named curves that go from 0 to 1."""

from collections.abc import Callable
from functools import lru_cache

from engine.core.errors import BadValue, choices
from engine.maths import direction, exp

Curve = Callable[[float], float]

_BACK = 1.70158
_LOG_1024 = 6.931471805599453
_BOUNCES = ((1, 0, 0), (2, 1.5, 0.75), (2.5, 2.25, 0.9375), (2.75, 2.625, 0.984375))


def _bounce(t: float) -> float:
    at = (1 - t) * 2.75
    middle, peak = next((middle, peak) for end, middle, peak in _BOUNCES if at <= end)
    return 1 - peak - (at - middle) * (at - middle)


# Tweens of one length ask for the same few values, and these cost more than a look-up.
_remembered = lru_cache(maxsize=1024)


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
    **_family("sine_", _remembered(lambda t: 1 - direction(90 * t)[0])),
    **_family("expo_", _remembered(lambda t: (exp(_LOG_1024 * t) - 1) / 1023)),
    **_family("back_", lambda t: t * t * ((_BACK + 1) * t - _BACK)),
    **_family(
        "elastic_", _remembered(lambda t: exp(_LOG_1024 * (t - 1)) * direction(1200 * (t - 1))[0])
    ),
    **_family("bounce_", _bounce),
}


def eased(name: str, t: float) -> float:
    """The named easing at `t`: exactly 0 up to t = 0, and exactly 1 from t = 1 on."""
    if name not in EASINGS:
        raise BadValue(f"{name!r} is not an easing. {choices(name, EASINGS)}")
    return EASINGS[name](t) if 0 < t < 1 else float(t >= 1)
