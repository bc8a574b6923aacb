"""What a row of the table is, and how its targets are judged."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import inf
from typing import Any

Figures = dict[str, float]
"""Times in milliseconds (median, p99, mean, worst, hitch) and sizes in bytes."""
Result = dict[str, Figures]
"""By contender."""

NAMES = {
    "hesper": "Hesper",
    "arcade": "Arcade",
    "arcade_pop": "Arcade by index",
    "arcade_pymunk": "Arcade with pymunk",
    "pygame": "pygame-ce",
    "pygame_strips": "pygame-ce with strips",
    "pyglet": "esper with pyglet",
    "pyxel": "Pyxel",
    "pytmx": "pytmx with pygame-ce",
    "esper": "esper",
    "pickle": "pickle",
    "ale": "ale-py",
    "release": "Hesper 0.1.0",
    "": "the fastest peer",
}
SIZES = ("memory", "file")


def shown(value: float, figure: str = "median") -> str:
    """A figure with its unit."""
    if figure in SIZES:
        return f"{value / 1e6:,.{2 if value < 1e7 else 0}f} MB"
    return f"{value:,.0f} ms" if value >= 100 else f"{value:.3g} ms"


def times(ratio: float) -> str:
    """A ratio, to three figures."""
    return f"{ratio:,.0f}×" if ratio >= 100 else f"{ratio:.3g}×"


@dataclass(frozen=True)
class Verdict:
    target: str
    measured: str = ""
    met: bool | None = None
    """None if what it compares with was not run."""

    def __str__(self) -> str:
        word = {True: "met", False: "MISSED", None: "not judged"}[self.met]
        return f"{self.target}: {self.measured}{self.measured and ', '}{word}"


@dataclass(frozen=True)
class Beats:
    """Hesper is `factor` times as fast as one contender, or as the fastest of all."""

    factor: float
    peer: str = ""

    def ratio(self, result: Result, figure: str = "median") -> float | None:
        peers = [name for name in result if name != "hesper" and self.peer in (name, "")]
        if not peers:
            return None
        ours = result["hesper"][figure]
        return min(result[name][figure] for name in peers) / ours if ours > 0 else inf

    def judge(self, result: Result, others: Mapping[str, Result]) -> Verdict:
        target, ratio = f"{self.factor:g}× {NAMES[self.peer]}", self.ratio(result)
        return Verdict(target, times(ratio), ratio >= self.factor) if ratio else Verdict(target)


@dataclass(frozen=True)
class Memory:
    """Hesper takes at most `factor` times Arcade's memory."""

    factor: float

    def judge(self, result: Result, others: Mapping[str, Result]) -> Verdict:
        target = f"memory at most {self.factor:g}× Arcade's"
        if "arcade" not in result or not result["arcade"]["memory"] > 0:
            return Verdict(target)
        ratio = result["hesper"]["memory"] / result["arcade"]["memory"]
        return Verdict(target, times(ratio), ratio <= self.factor)


@dataclass(frozen=True)
class Under:
    """One of Hesper's figures is under a limit."""

    limit: float
    meaning: str
    figure: str = "median"

    def judge(self, result: Result, others: Mapping[str, Result]) -> Verdict:
        target = f"{self.meaning} (under {shown(self.limit, self.figure)})"
        value = result["hesper"][self.figure]
        return Verdict(target, shown(value, self.figure), value < self.limit)


@dataclass(frozen=True)
class Grows:
    """Hesper takes at most `factor` times as long as in a smaller row."""

    row: str
    factor: float = 10

    def judge(self, result: Result, others: Mapping[str, Result]) -> Verdict:
        target = f"time at most {self.factor:g}× {self.row}'s"
        if self.row not in others:
            return Verdict(target)
        ratio = result["hesper"]["median"] / others[self.row]["hesper"]["median"]
        return Verdict(target, times(ratio), ratio <= self.factor)


@dataclass(frozen=True)
class Row:
    """One piece of work at one size."""

    name: str
    title: str
    case: str
    """The module in cases/, and the start of its functions' names."""
    n: int
    peers: tuple[str, ...] = ()
    targets: tuple[Beats | Memory | Under | Grows, ...] = ()
    options: Mapping[str, Any] = field(default_factory=dict)
    driver: str | None = "noop"
    """One of "noop", "software" and "gpu"; None if nothing is drawn."""
    warm: int = 4
    """The untimed frames, after which the contenders' work is compared."""
    frames: int = 10
    """The least number of timed frames."""
    peer_n: int | None = None
    """The peers run at this size, and their figures are scaled up in proportion."""
    tolerance: float = 1e-4
    """How far the contenders' checks may differ."""
    peers_need_display: bool = False
    """arcade.gui can't be imported without one. It draws there with the same driver."""

    def verdicts(self, results: Mapping[str, Result]) -> list[Verdict]:
        return [target.judge(results[self.name], results) for target in self.targets]
