"""What a case hands to the worker, and the start data that all contenders share."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from math import fsum, inf
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from PIL import Image, ImageDraw

WIDTH, HEIGHT = SIZE = 1280, 720
DT = 1 / 60


@dataclass
class Work:
    """One contender's version of a case, ready to run."""

    frame: Callable[[], object]
    """The only thing that is timed."""
    check: Callable[[], Sequence[float]]
    """Numbers that all contenders must agree on after the same number of frames."""
    lasts: float = inf
    """After this many frames the scene is worn out, and is set up afresh."""
    settles: int = 0
    """Untimed frames after the check, if that disturbs the scene."""
    tidy: Callable[[], object] = lambda: None
    """Runs before each timed frame."""
    figures: Callable[[], dict[str, float]] = dict
    """Measurements of its own, read at the end."""


def movers(seed: int = 1) -> Iterator[tuple[float, float, float, float]]:
    """Endless places on the screen, each with a velocity in pixels a second."""
    uniform = Random(seed).uniform
    while True:
        yield uniform(0, WIDTH), uniform(0, HEIGHT), uniform(-120, 120), uniform(-120, 120)


def checksum(rows: Iterable[Sequence[float]]) -> list[float]:
    """The number of rows, each column's total, and a hundred rows from all over."""
    table = [tuple(row) for row in rows]
    sample = table[:: len(table) // 100 + 1]
    return [len(table), *map(fsum, zip(*table, strict=True)), *(v for row in sample for v in row)]


def ball(number: int = 0, side: int = 16) -> Image.Image:
    """A disc with clear corners. Each number up to 255 gives another colour."""
    picture = Image.new("RGBA", (side, side))
    colour = (255 - number, (90 + number * 67) % 256, number * 151 % 256, 255)
    ImageDraw.Draw(picture).ellipse((0, 0, side - 1, side - 1), colour)
    return picture


def toucher(scratch: TemporaryDirectory[str]) -> Callable[[], None]:
    """A function that makes the folder's files look changed. The folder lasts as long as it."""
    times = count(1)

    def touch() -> None:
        now = next(times)
        for file in Path(scratch.name).iterdir():
            os.utime(file, (now, now))

    return touch
