"""Runs one contender's version of one row, as the runner asks in lines of JSON."""

import cProfile
import gc
import json
import os
import pstats
import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module
from math import nan
from pathlib import Path
from time import perf_counter
from typing import Any

from benchmarks.work import Work


def resident_bytes() -> float:
    """The process's resident memory, which only Linux tells."""
    if sys.platform != "linux":
        return nan
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")


def find_case(case: str, contender: str) -> Callable[..., Work]:
    """The function that sets up a case, such as "sprites.moving", for a contender."""
    module, name = case.split(".")
    cases: dict[str, Callable[..., Work]] = vars(import_module(f"benchmarks.cases.{module}"))
    return cases[f"{name}_{contender}"]


def load_library(contender: str, draws: bool) -> str:
    """Load what any scene needs, so that it isn't counted as memory. Returns the GL renderer."""
    library = contender.split("_")[0]
    if library == "hesper":
        engine = import_module("engine")
        for name in engine.__all__:
            getattr(engine, name)
    if library == "ale" or (not draws and library not in ("arcade", "pygame")):
        return ""
    find_case("sprites.moving", library)(1).frame()
    if library in ("pygame", "pyxel"):
        return ""
    from pyglet.gl import gl_info

    return str(gl_info.get_renderer())


class Bench:
    """The methods that the runner calls, in this order."""

    def set_up(
        self, case: str, contender: str, n: int, options: dict[str, Any], warm: int, draws: bool
    ) -> dict[str, Any]:
        """Build the scene and run `warm` frames, untimed."""
        self.make = partial(find_case(case, contender), n, **options)
        renderer = load_library(contender, draws)
        gc.collect()
        before = resident_bytes()
        self.work, self.age, self.profiler = self.make(), warm, cProfile.Profile()
        self.work.frame()
        # Hesper's window does this after a scene's first frame, and any game can.
        gc.collect()
        gc.freeze()
        for _ in range(warm - 1):
            self.work.frame()
        memory = resident_bytes() - before
        check = list(self.work.check())
        for _ in range(self.work.settles):
            self.work.frame()
        return {"memory": memory, "renderer": renderer, "check": check}

    def time(self, seconds: float, frames: int, profile: bool) -> list[float]:
        """The milliseconds of each frame, for that long and for that many frames at least."""
        times: list[float] = []
        end = perf_counter() + seconds
        while len(times) < frames or perf_counter() < end:
            if self.age >= self.work.lasts:
                self.work, self.age = self.make(), 2
                self.work.frame()
                self.work.frame()
            self.work.tidy()
            frame = partial(self.profiler.runcall, self.work.frame) if profile else self.work.frame
            start = perf_counter()
            frame()
            times.append((perf_counter() - start) * 1000)
            self.age += 1
        return times

    def finish(self, profile: bool) -> dict[str, float]:
        """Print any profile, and give the case's own figures."""
        if profile:
            pstats.Stats(self.profiler).strip_dirs().sort_stats("tottime").print_stats(25)
            sys.stdout.flush()
        return self.work.figures()


def serve() -> None:
    # Whatever a library prints goes to the terminal, and not into the replies.
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    bench = Bench()
    for line in sys.stdin:
        method, *arguments = json.loads(line)
        print(json.dumps(getattr(bench, method)(*arguments)), file=replies, flush=True)


if __name__ == "__main__":
    serve()
