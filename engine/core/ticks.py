"""Game time: seconds are counted in whole ticks."""

from math import isfinite

from engine.core.errors import BadValue

TICK_RATE = 60
DT = 1 / TICK_RATE


def to_ticks(seconds: float) -> int:
    """The nearest whole number of ticks, and at least one."""
    if not isfinite(seconds) or seconds < 0:
        raise BadValue(f"{seconds!r} is not a duration. Give a finite number of seconds from 0 up.")
    return max(1, round(seconds * TICK_RATE))
