"""What an entry of the sweep is, and how it is timed and judged. A page runs this too."""

import gc
import sys
from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from time import perf_counter, process_time

FLAT, LINEAR = 2.5, 20
"""The most that a time may grow at a tenfold size. They allow for sorting and for the caches."""

PORTABLE = (
    "world",
    "plain_esper",
    "components",
    "calls",
    "tiles",
    "assets",
    "interface",
    "simulations",
)
DESKTOP = ("testing", "files", "online", "commands")
"""The modules in entries/ that a page can run, and the others."""

_ENOUGH, _TOO_LONG = 0.03, 3
_clock = perf_counter if sys.platform == "emscripten" else process_time

Make = Callable[[int], Callable[[], object]]


@dataclass(frozen=True)
class Entry:
    name: str
    make: Make
    most: float
    small: int
    once: bool
    """What is timed wears its scene out, so each timing needs a new one."""


@dataclass(frozen=True)
class Timing:
    name: str
    most: float
    small: int
    seconds: list[float]
    """At the small size, and at ten and a hundred times that."""

    @property
    def growth(self) -> float:
        """Of the second step, where fixed costs hide the least."""
        return self.seconds[2] / self.seconds[1]

    @property
    def is_cliff(self) -> bool:
        return not self.growth <= self.most


ENTRIES: list[Entry] = []


def _registrar(most: float) -> Callable[..., Callable[[Make], Make]]:
    def entry(small: int = 100, *, once: bool = False, name: str = "") -> Callable[[Make], Make]:
        def register(make: Make) -> Make:
            topic = make.__module__.rpartition(".")[2]
            ENTRIES.append(Entry(f"{topic}/{name or make.__name__}", make, most, small, once))
            return make

        return register

    return entry


flat = _registrar(FLAT)
"""The job is the same at any n, which counts what else is there."""
linear = _registrar(LINEAR)
"""The job is n things. Mostly they are n calls among n entities, so a call that scans shows."""


def _seconds(entry: Entry, n: int) -> float:
    """The best of up to a hundred timings, or of as many as there is time for."""
    best, began, run = inf, _clock(), None
    for attempt in range(100):
        if entry.once or run is None:
            run = entry.make(n)
            if not entry.once:
                run()
                began = _clock()
        # A page's clock is coarse, so what is quick is repeated until it shows.
        calls, start = 0, _clock()
        while not calls or (not entry.once and _clock() - start < _ENOUGH / 10):
            run()
            calls += 1
        best = min(best, (_clock() - start) / calls)
        if _clock() - began > _ENOUGH * (1 if attempt else 3):
            break
    return best or 1e-4


def measure(entry: Entry, small: int) -> Timing:
    """Time an entry. What looks like a cliff is timed twice more, in case that was noise."""
    best = [inf] * 3
    entry.make(small)()
    for _ in range(3):
        for step in range(3):
            if step and best[step - 1] > _TOO_LONG:
                return Timing(entry.name, entry.most, small, best)
            # A collection costs as much as all that is alive, whichever call sets it off.
            gc.disable()
            try:
                best[step] = min(best[step], _seconds(entry, small * 10**step))
            finally:
                gc.enable()
        if not (timing := Timing(entry.name, entry.most, small, best)).is_cliff:
            break
    return timing
