"""What jumped rather than travelled, so that nothing treats the gap as a journey.

A Position doesn't know its world, so it notes the moment of its own latest jump, and each world
notes the moments at which it looked. None of this is state. Where a jump changes what happens
next, a watcher writes that into a component, which snapshots do hold.
"""

from collections.abc import Callable
from itertools import count
from typing import Any

WATCHERS: list[Callable[[Any, int], None]] = []
"""Each is given a world, and the moment at which that world last looked for jumps."""

# Moments only say what came before what, so it makes no difference who else takes them.
_next_moment = count(1).__next__

latest = 0
"""The moment of some late jump. While it stays the same, a world can spare itself the looking."""


class Jumper:
    """Something that can jump. Copies and pickles of it start out as never having jumped."""

    __slots__ = ("_jumped_at",)
    _jumped_at: int

    def __getstate__(self) -> object:
        state: Any = super().__getstate__()
        state[1].pop("_jumped_at", None)
        return state


def note_jump(thing: Jumper) -> None:
    """Record that a position or camera has just jumped."""
    global latest
    latest = thing._jumped_at = _next_moment()


def has_jumped(thing: Jumper | None, since: int) -> bool:
    """Whether the thing has jumped after that moment."""
    return getattr(thing, "_jumped_at", 0) > since


class Jumps:
    """How far one world has dealt with jumps.

    `drawn_since` is the end of the tick before the last. The frames of the last tick show what
    jumped after it at its new place.
    """

    __slots__ = ("_looked", "_tick_ended", "drawn_since", "noticed")

    def __init__(self) -> None:
        self.noticed = latest
        """What `latest` was when the world last looked."""
        self._looked = self._tick_ended = self.drawn_since = _next_moment()

    def take_in(self, world: Any) -> None:
        """Let the watchers turn the jumps since the last call into state."""
        self.noticed = latest
        since, self._looked = self._looked, _next_moment()
        for watcher in WATCHERS:
            watcher(world, since)

    def end_tick(self) -> None:
        """Leave behind the jumps that can't be drawn any more."""
        self.drawn_since, self._tick_ended = self._tick_ended, _next_moment()

    def any_to_draw(self) -> bool:
        """Whether anything may have jumped since `drawn_since`."""
        return self.noticed != latest or self._looked > self.drawn_since
