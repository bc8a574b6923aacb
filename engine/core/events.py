"""Typed events: the queue, the timers and the handlers of one world."""

from collections import deque
from collections.abc import Callable
from heapq import heappop, heappush
from typing import Any

from engine.core.errors import HesperError

Handler = Callable[[Any, Any], object]
Timer = tuple[int, int, Any, str | None]
"""The tick it is due, its place among timers set for that tick, the event and the channel."""

OBSERVERS: list[Handler] = []
"""Built-in handlers that every world gives every event to first, with no wiring to restore."""

_CHAIN_LIMIT = 100_000
_FEW_HANDLERS = 32


class Events:
    """Events are delivered first in, first out, to handlers in the order they subscribed."""

    def __init__(self) -> None:
        self.queue: deque[tuple[Any, str | None]] = deque()
        self.timers: list[Timer] = []
        """A heap. Some of them may have been cancelled."""
        self._waiting: set[int] = set()
        self.timers_set = 0
        self.handlers: dict[type, list[tuple[Handler, str | None]]] = {}
        self._routes: dict[type, tuple[int, dict[str | None, list[int]]]] = {}
        """How many of a type's handlers there were, and their places by channel."""
        self.channel: str | None = None
        self.delivering = False

    def schedule(self, due: int, event: object, channel: str | None) -> int:
        """Set a timer and return its number."""
        self.timers_set += 1
        heappush(self.timers, (due, self.timers_set, event, channel))
        self._waiting.add(self.timers_set)
        return self.timers_set

    def cancel(self, number: int) -> None:
        """Drop a timer, if it is still waiting."""
        self._waiting.discard(number)
        if len(self.timers) > 2 * len(self._waiting):
            self.timers = list(self.waiting())

    def waiting(self) -> tuple[Timer, ...]:
        """The timers that are still to fire, in the order in which they will."""
        return tuple(sorted([timer for timer in self.timers if timer[1] in self._waiting]))

    def set_waiting(self, timers: tuple[Timer, ...]) -> None:
        """Replace the timers with what `waiting` once gave."""
        self.timers, self._waiting = list(timers), {timer[1] for timer in timers}

    def pop_due(self, tick: int) -> list[Timer]:
        """Remove and return the timers whose time has come."""
        due = []
        while self.timers and self.timers[0][0] <= tick:
            if (timer := heappop(self.timers))[1] in self._waiting:
                self._waiting.remove(timer[1])
                due.append(timer)
        return due

    def deliver(self, call: Callable[[Handler, object], None]) -> None:
        """Empty the queue through `call`, including the events that handlers emit."""
        if self.delivering:
            return
        queue, allowance = self.queue, _CHAIN_LIMIT + 10 * len(self.queue)
        self.delivering = True
        try:
            while queue:
                event, self.channel = queue.popleft()
                allowance -= 1
                if allowance < 0:
                    queue.clear()
                    raise HesperError(
                        f"Handlers keep emitting {type(event).__name__} and the tick can't end. "
                        "Add a condition that stops the chain, or use world.after."
                    )
                for observer in OBSERVERS:
                    call(observer, event)
                handlers = self.handlers.get(type(event), ())
                if len(handlers) > _FEW_HANDLERS:
                    handlers = self._tuned_in(type(event))
                for handler, channel in handlers:
                    if channel is None or channel == self.channel:
                        call(handler, event)
        finally:
            self.delivering, self.channel = False, None

    def _tuned_in(self, kind: type) -> list[tuple[Handler, str | None]]:
        """The handlers that hear the current channel, at no cost for the others."""
        handlers = self.handlers[kind]
        known, places = self._routes.get(kind) or (0, {})
        for place in range(known, len(handlers)):
            places.setdefault(handlers[place][1], []).append(place)
        self._routes[kind] = len(handlers), places
        hearing = {*places.get(None, ()), *places.get(self.channel, ())}
        return [handlers[place] for place in sorted(hearing)]
