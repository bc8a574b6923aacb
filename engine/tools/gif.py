"""Replays as small animated GIFs: each frame holds only what changed, in its own colours."""

import os
import sys
from collections.abc import Iterable, Iterator
from itertools import count, takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from engine.assets.sizes import MAX_SIDE
from engine.core.errors import BadValue
from engine.core.ticks import TICK_RATE
from engine.runtime.codec.files import check_writable, write_atomically
from engine.runtime.game import Game
from engine.runtime.replay.playback import Playback, Replay

if TYPE_CHECKING:
    from PIL.Image import Image

HIGHEST_FPS = 50
"""Browsers slow down any GIF that is quicker."""

_Pixels = NDArray[np.uint8]
_COLOURS = 255
_LONGEST_MS = 600_000
_KEEP_FRAME = 1


def export_gif(
    game: Game,
    replay: str | os.PathLike[str],
    gif: str | os.PathLike[str],
    *,
    start: float = 0,
    stop: float | None = None,
    scale: int = 1,
    fps: float = 20,
    effect: bool = False,
    progress: bool = False,
) -> None:
    """Write the part of a replay from `start` to `stop` seconds as a GIF that loops.

    `effect` draws it through the game's screen effect, which makes the file much larger.
    `progress` shows a bar on stderr. A replay that diverges raises `Diverged`.
    """
    from typer import progressbar

    if not 0 < fps <= HIGHEST_FPS:
        raise BadValue(f"A GIF's fps is above 0 and {HIGHEST_FPS} at most, not {fps!r}.")
    most = max(1, MAX_SIDE // max(game.size))
    if type(scale) is not int or not 1 <= scale <= most:
        raise BadValue(f"This GIF's scale is a whole number from 1 to {most}, not {scale!r}.")
    playback = Playback(game, Replay.load(replay))
    length = len(playback.replay) - bool(playback.replay.contents.crash)
    end = length if stop is None else min(length, stop * TICK_RATE)
    if not 0 <= start * TICK_RATE < end:
        raise BadValue(
            f"{replay} lasts {length / TICK_RATE:g} s, and has nothing from {start!r} s to "
            f"{'its end' if stop is None else f'{stop!r} s'}. Give a start and stop within it."
        )
    check_writable(Path(gif))
    moments = (round((start + frame / fps) * TICK_RATE) for frame in count())
    positions = list(takewhile(lambda position: position < end, moments)) or [length - 1]

    def picture(position: int) -> "Image":
        playback.play_to(position + 1)
        if effect:
            return playback.sim.screenshot(scale=scale)
        return playback.sim.screenshot()

    with progressbar(positions, label="Drawing", file=sys.stderr, hidden=not progress) as bar:
        data = b"".join(encode_gif(map(picture, bar), fps, 1 if effect else scale))
    write_atomically(Path(gif), data)


def encode_gif(pictures: Iterable["Image"], fps: float, scale: int = 1) -> Iterator[bytes]:
    """A GIF's bytes, piece by piece. It is exact where a frame changes in 255 colours or fewer."""
    from PIL import GifImagePlugin, Image

    before: _Pixels | None = None
    for pixels, milliseconds in _distinct(pictures, fps):
        if before is None:
            screen = Image.new("P", (pixels.shape[1] * scale, pixels.shape[0] * scale))
            screen.putpalette(bytes(3))
            yield from GifImagePlugin.getheader(screen, info={"loop": 0})[0]
        changed = np.ones(pixels.shape[:2], bool) if before is None else (pixels != before).any(2)
        yield _frame(pixels, changed, milliseconds, scale)
        before = pixels
    yield b";"


def _distinct(pictures: Iterable["Image"], fps: float) -> Iterator[tuple[_Pixels, int]]:
    """Each picture that differs from the last, and how long it stays, in GIF's steps of 10 ms."""
    held: _Pixels | None = None
    since = until = 0
    for number, picture in enumerate(pictures, 1):
        pixels = np.asarray(picture.convert("RGB"))
        if held is not None and (until - since > _LONGEST_MS or not np.array_equal(pixels, held)):
            yield held, until - since
            since = until
        held, until = pixels, round(number * 100 / fps) * 10
    if held is not None:
        yield held, until - since


def _frame(pixels: _Pixels, changed: NDArray[Any], milliseconds: int, scale: int) -> bytes:
    from PIL import GifImagePlugin, Image

    changed[0, 0] |= not changed.any()
    rows, columns = np.flatnonzero(changed.any(1)), np.flatnonzero(changed.any(0))
    area = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    pixels, changed = pixels[area], changed[area]
    offset = int(columns[0]) * scale, int(rows[0]) * scale
    encodings: list[bytes] = []
    # Leaving the unchanged pixels clear is smaller, unless most of the picture has moved.
    for drawn in [changed] if changed.mean() < 0.1 else [changed, np.ones_like(changed)]:
        palette, indexes = _indexed(pixels[drawn])
        if encodings and len(palette) == _COLOURS:
            break
        cells = np.full(drawn.shape, len(palette), np.uint8)
        cells[drawn] = indexes
        image = Image.fromarray(cells.repeat(scale, 0).repeat(scale, 1))
        image.putpalette(palette.tobytes() + bytes(3))
        pieces = GifImagePlugin.getdata(
            image, offset, duration=min(milliseconds, _LONGEST_MS), transparency=len(palette),
            disposal=_KEEP_FRAME, include_color_table=True,
        )  # fmt: skip
        encodings.append(b"".join(pieces))
    return min(encodings, key=len)


def _indexed(colours: _Pixels) -> tuple[_Pixels, NDArray[Any]]:
    """A palette for rows of RGB, and each row's place in it."""
    from PIL import Image

    packed = colours.astype(np.uint32) @ np.array([1 << 16, 1 << 8, 1], np.uint32)
    _, firsts, indexes = np.unique(packed, return_index=True, return_inverse=True)
    if len(firsts) <= _COLOURS:
        return colours[firsts], indexes
    reduced = Image.fromarray(colours[None]).quantize(_COLOURS, dither=Image.Dither.NONE)
    return np.array(reduced.getpalette(), np.uint8).reshape(-1, 3), np.asarray(reduced)[0]
