"""Measures one row: starts a worker for each contender, compares their work, and times them."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from math import ceil
from pathlib import Path
from statistics import fmean, median
from typing import Any

from benchmarks.model import NAMES, Figures, Result, Row

ROOT = Path(__file__).resolve().parent.parent
ROUNDS = 5
RENDERERS = {"noop": "NOOP", "software": "llvmpipe"}
"""What Mesa calls each driver."""


class Failure(Exception):
    """A row can't be trusted, or can't be run."""


def environment(driver: str | None, display: str = "") -> dict[str, str]:
    """A worker's environment. A row that draws nothing gets the no-op driver, for Arcade's sake."""
    env = os.environ | {"SDL_VIDEODRIVER": "dummy", "PYGAME_HIDE_SUPPORT_PROMPT": "1"}
    env["PYGLET_AUDIO"] = env["ARCADE_SOUND_BACKENDS"] = "silent"
    env["SDL_AUDIODRIVER"] = "dummy"
    for name in ("GALLIUM_NOOP", "PYTHONDONTWRITEBYTECODE"):
        env.pop(name, None)
    if driver != "gpu":
        env.pop("DISPLAY", None)
        env["LIBGL_ALWAYS_SOFTWARE"] = "1"
    if driver in ("noop", None):
        # With its own thread, the no-op driver now and then crashes in glBufferSubData.
        env |= {"GALLIUM_NOOP": "1", "GALLIUM_THREAD": "0"}
    if display:
        env["DISPLAY"] = display
    if sys.platform == "linux" and not env.get("DISPLAY"):
        env["ARCADE_HEADLESS"] = "1"
    return env


@contextmanager
def virtual_display() -> Iterator[str]:
    """The name of a new X display, for a peer that can't run without one."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1920x1080x24", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield ":" + server.stdout.readline().strip()  # type: ignore[union-attr]
        finally:
            server.terminate()


class Worker:
    """A process that holds one contender's scene through all the rounds of a row."""

    def __init__(self, contender: str, python: str, driver: str | None, display: str = "") -> None:
        self.contender = contender
        # Arcade and pyglet advise -O, which drops their checks.
        flags = [] if contender == "hesper" else ["-O"]
        self.process = subprocess.Popen(
            [python, *flags, "-m", "benchmarks.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=ROOT,
            env=environment(driver, display),
            text=True,
        )

    def send(self, *call: object) -> "Worker":
        print(json.dumps(call), file=self.process.stdin, flush=True)
        return self

    def reply(self) -> Any:
        assert self.process.stdout
        if line := self.process.stdout.readline():
            return json.loads(line)
        raise Failure(f"{NAMES[self.contender]} stopped with status {self.process.wait()}.")

    def close(self) -> None:
        with self.process:
            self.process.kill()


def check_same_work(checks: Mapping[str, Sequence[float]], tolerance: float) -> None:
    """Raise `Failure` unless every contender's numbers are those of the first."""
    (first, expected), *rest = checks.items()
    for name, found in rest:
        fault = f"{NAMES[name]} and {NAMES[first]} did different work"
        if len(found) != len(expected):
            raise Failure(f"{fault}: their checks have {len(found)} and {len(expected)} numbers.")
        for index, (a, b) in enumerate(zip(found, expected, strict=True)):
            if not abs(a - b) <= tolerance:
                raise Failure(f"{fault}: number {index} of their checks is {a} and {b}.")


def summary(times: list[float], memory: float, scale: float) -> Figures:
    """The figures of one contender's frames."""
    times = sorted(times)
    figures = {
        "median": median(times),
        "p99": times[ceil(len(times) * 0.99) - 1],
        "mean": fmean(times),
        "worst": times[-1],
        "hitch": times[-1] - median(times),
        "memory": max(memory, 0),
    }
    return {name: value * scale for name, value in figures.items()} | {"frames": len(times)}


def measure(row: Row, peers_python: str, seconds: float, profile: bool) -> tuple[Result, str]:
    """Time Hesper for that long and each peer for half of it. Also gives the GL renderer."""
    sizes = {"hesper": row.n} | dict.fromkeys(row.peers, row.peer_n or row.n)
    with ExitStack() as stack:
        workers, needed = (
            {},
            row.peers_need_display and "ARCADE_HEADLESS" in environment(row.driver),
        )
        display = stack.enter_context(virtual_display()) if needed else ""
        for name, n in sizes.items():
            python = sys.executable if name == "hesper" else peers_python
            workers[name] = worker = Worker(name, python, row.driver, display * (name != "hesper"))
            stack.callback(worker.close)
            worker.send("set_up", row.case, name, n, row.options, row.warm, bool(row.driver))
        ready = {name: worker.reply() for name, worker in workers.items()}
        for renderer in (reply["renderer"] for reply in ready.values()):
            if renderer and RENDERERS.get(row.driver or "", "") not in renderer:
                raise Failure(f"It needs Mesa's {row.driver} driver, not {renderer}. Pass --gpu.")
        check_same_work({name: reply["check"] for name, reply in ready.items()}, row.tolerance)

        times: dict[str, list[float]] = {name: [] for name in workers}
        rounds, order = min(ROUNDS, row.frames), list(workers)
        for _ in range(rounds):
            for name in order:
                share = seconds / rounds / (1 if name == "hesper" else 2)
                workers[name].send("time", share, ceil(row.frames / rounds), profile)
                times[name] += workers[name].reply()
            order = order[1:] + order[:1]
        result = {
            name: summary(times[name], ready[name]["memory"], row.n / sizes[name])
            | worker.send("finish", profile).reply()
            for name, worker in workers.items()
        }
    return result, ready["hesper"]["renderer"]
