"""Game time: seconds are counted in whole ticks."""

from math import isfinite

from engine.core.errors import BadType, BadValue

TICK_RATE = 60
DT = 1 / TICK_RATE


def to_ticks(seconds: float) -> int:
    """The nearest whole number of ticks, and at least one."""
    try:
        if isfinite(seconds) and seconds >= 0:
            return max(1, round(seconds * TICK_RATE))
    except TypeError:
        raise BadType(f"{seconds!r} is not a duration. Give a number of seconds.") from None
    raise BadValue(f"{seconds!r} is not a duration. Give a finite number of seconds from 0 up.")


def each_tick(ticks: int) -> range:
    """A range of that many ticks, if that is a count."""
    if not hasattr(ticks, "__index__") or ticks < 0:
        raise BadValue(
            f"Can't step {ticks!r} ticks. Give a whole number from 0 up, or to_ticks(seconds)."
        )
    return range(ticks)
