"""What jumped rather than travelled, so that nothing treats the gap as a journey.

This is no part of a game's state. It is global because a Position doesn't know its world. Where a
jump changes what happens next, a watcher writes that into a component, which snapshots do hold.
"""

from collections.abc import Callable
from typing import Any

WATCHERS: list[Callable[[Any, set[int]], None]] = []
"""Each is given a world, and the `id` of everything that has jumped since that world last asked."""

# A jump made between ticks waits for its own world while others tick, but not for ever.
_KEPT = 1024

total = 0
"""How many jumps there have been."""

_latest: list[object] = []
_this_tick: dict[int, object] = {}
_last_tick: dict[int, object] = {}


def note_jump(thing: object) -> None:
    """Record that a position or camera has just jumped."""
    global total
    total += 1
    _latest.append(thing)
    _this_tick[id(thing)] = thing


def since(seen: int) -> set[int]:
    """The `id` of everything that has jumped since `total` was `seen`."""
    return set(map(id, _latest[max(0, len(_latest) - total + seen) :]))


def recent_jumps() -> set[int]:
    """The `id` of everything that jumped during the last tick or since. It is only for drawing."""
    return _this_tick.keys() | _last_tick.keys()


def end_tick() -> None:
    """Forget the jumps that can't be drawn any more."""
    global _this_tick, _last_tick
    if _this_tick or _last_tick:
        _this_tick, _last_tick = {}, _this_tick
        del _latest[:-_KEPT]
