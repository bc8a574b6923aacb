"""The sweep's timings as terminal lines, and as its part of docs/performance.md."""

import re
from pathlib import Path

from benchmarks.model import shown, times
from benchmarks.report import PAGE, machine
from benchmarks.sweep.timing import FLAT, Timing

MARKERS = "<!-- sweep -->", "<!-- end of sweep -->"
WAYS = {"plain_esper": "plain esper", "commands": "the command", "page": "a page"}


def line(timing: Timing) -> str:
    figures = "".join(f"{shown(seconds * 1000):>12}" for seconds in timing.seconds)
    job = "flat" if timing.most == FLAT else "linear"
    text = f"{timing.name:<56}{timing.small:>7}{figures}{times(timing.growth):>8} {job}"
    return text + " CLIFF" * timing.is_cliff


def _steepest(timings: list[Timing]) -> str:
    worst = max(timings, key=lambda timing: timing.growth, default=None)
    return f"`{worst.name}` {times(worst.growth)}" if worst else ""


def write(timings: list[Timing], page: Path = PAGE) -> None:
    """A row for each way of calling, which names all its cliffs."""
    by_way: dict[str, list[Timing]] = {}
    for timing in timings:
        by_way.setdefault(WAYS.get(timing.name.partition("/")[0], "`engine`"), []).append(timing)
    table = [
        "| through | entries | steepest flat | steepest linear | cliffs |",
        "|---|--:|---|---|---|",
    ]
    for way, own in by_way.items():
        flat, linear = (
            [t for t in own if (t.most == FLAT) == is_flat] for is_flat in (True, False)
        )
        cliffs = ", ".join(f"**{_steepest([t])}**" for t in own if t.is_cliff) or "none"
        table.append(f"| {way} | {len(own)} | {_steepest(flat)} | {_steepest(linear)} | {cliffs} |")
    block = "\n\n".join([MARKERS[0], f"{machine('')}.", "\n".join(table), MARKERS[1]])
    text = re.sub(".*".join(MARKERS), lambda _: block, page.read_text("utf-8"), flags=re.S)
    page.write_text(text, "utf-8")
