"""Sprite sheets in Aseprite's JSON format."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import TypeVar

import msgspec
import numpy as np

from engine.assets.images.clip import Clip
from engine.assets.images.image import Image
from engine.assets.origins import Origin, recipe
from engine.assets.paths import beside, load_once
from engine.assets.sizes import MAX_SIDE, checked_rect, checked_size
from engine.core.errors import BadFile, BadValue, choices

T = TypeVar("T")

MAX_FILE_BYTES = 16 * 2**20
MAX_PIXELS = MAX_SIDE**2
MAX_CLIP_FRAMES = 2**18

_DIRECTIONS = "forward", "reverse", "pingpong", "pingpong_reverse"
_NUMBERED = re.compile(r"(.*) (\d{1,9})(\.\w+)")
_CURE = "Export it again from Aseprite, with File > Export Sprite Sheet and JSON Data."


@dataclass(frozen=True, slots=True)
class Sheet:
    """An exported Aseprite sprite: its `frames`, all at full size, and a clip for each tag.

    A sheet without tags has one clip, "default", of all its frames.
    """

    frames: tuple[Image, ...]
    clips: dict[str, Clip]

    @staticmethod
    def load(path: str | os.PathLike[str]) -> Sheet:
        """The sheet that a JSON file describes, found beside the game's code and read only once."""
        sheet = _load(path)
        # A game may add clips of its own without changing what the next caller gets.
        return Sheet(sheet.frames, dict(sheet.clips))


class _Size(msgspec.Struct, frozen=True):
    w: int
    h: int


class _Box(_Size, frozen=True):
    x: int
    y: int


class _Frame(msgspec.Struct, frozen=True, rename="camel"):
    frame: _Box
    rotated: bool = False
    trimmed: bool = False
    sprite_source_size: _Box | None = None
    source_size: _Size | None = None
    duration: float = 100


class _Tag(msgspec.Struct):
    name: str
    first: int = msgspec.field(name="from")
    last: int = msgspec.field(name="to")
    direction: str = "forward"
    repeat: int = 0


class _Meta(msgspec.Struct, rename="camel"):
    image: str = ""
    frame_tags: list[_Tag] = []


class _Document(msgspec.Struct):
    frames: list[object] | dict[str, object]
    meta: _Meta = msgspec.field(default_factory=_Meta)


@load_once
def _load(file: Path) -> Sheet:
    document = _read(file)
    image = Image.load(_image_file(file, document.meta.image))
    frames, durations, area = [], [], 0
    for name, entry in _in_order(document.frames):
        with _blame(file, f"frame {name!r}"):
            frame = _convert(entry, _Frame)
            if not 0 < frame.duration < float("inf"):
                raise BadValue(f"Its duration is {frame.duration:g}. Give milliseconds above 0.")
            frames.append(_picture(image, frame))
            durations.append(frame.duration / 1000)
            if (area := area + frames[-1].width * frames[-1].height) > MAX_PIXELS:
                raise BadValue(f"The frames hold over {MAX_PIXELS:,} pixels. Split the sheet.")
    if not frames:
        raise BadFile(f"{file}: the sheet has no frames. {_CURE}")
    clips: dict[str, Clip] = {}
    room = MAX_CLIP_FRAMES
    for tag in document.meta.frame_tags or [_Tag("default", 0, len(frames) - 1)]:
        with _blame(file, f"tag {tag.name!r}"):
            clip = _clip(tag, frames, durations, room)
        room -= len(clip.frames)
        # Aseprite lets tags share a name, and itself picks the first.
        clips.setdefault(tag.name, clip)
    for index, picture in enumerate(frames):
        # By its number, since a new export may pack the frames differently.
        picture._origin = Origin("Sheet.frame", (file, index))
    return Sheet(tuple(frames), clips)


@recipe("Sheet.frame")
def _frame(file: Path, index: int) -> Image:
    frames = _load(file).frames
    if not 0 <= index < len(frames):
        raise BadFile(f"{file.name} no longer has the frame {index}.")
    return frames[index]


@contextmanager
def _blame(file: Path, place: str) -> Iterator[None]:
    try:
        yield
    except BadValue as error:
        raise BadFile(f"{file}, {place}: {error}") from None


def _convert(value: object, kind: type[T]) -> T:
    try:
        # Not strict, because Aseprite writes a tag's "repeat" as a string.
        return msgspec.convert(value, kind, strict=False)
    except msgspec.ValidationError as error:
        raise BadValue(f"{error}. {_CURE}") from None


def _read(file: Path) -> _Document:
    if file.stat().st_size > MAX_FILE_BYTES:
        raise BadFile(f"{file}: the file is over {MAX_FILE_BYTES >> 20} MB. Split the sheet.")
    try:
        data = json.loads(file.read_bytes(), object_pairs_hook=_keeping_namesakes)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise BadFile(f"{file}, {place}: this is not JSON ({error.msg}). {_CURE}") from None
    except (OSError, ValueError, RecursionError) as error:
        raise BadFile(f"{file}: can't read it as JSON in UTF-8 ({error}). {_CURE}") from None
    with _blame(file, "not an Aseprite sheet"):
        return _convert(data, _Document)


def _keeping_namesakes(pairs: list[tuple[str, object]]) -> object:
    """An export can give several frames one name, and a dict would keep only the last."""
    named = dict(pairs)
    return named if len(named) == len(pairs) else [value for _, value in pairs]


def _in_order(entries: list[object] | dict[str, object]) -> list[tuple[int | str, object]]:
    """Names such as "hero 10.aseprite" go by number, in case a formatter has sorted them."""
    if isinstance(entries, list):
        return list(enumerate(entries))
    numbered = [match for name in entries if (match := _NUMBERED.fullmatch(name))]
    if len(numbered) < len(entries) or len({match.group(1, 3) for match in numbered}) > 1:
        return list(entries.items())
    numbered.sort(key=lambda match: int(match[2]))
    return [(match[0], entries[match[0]]) for match in numbered]


def _image_file(file: Path, reference: str) -> Path:
    """Aseprite writes the image's path as it was at export, or leaves it out."""
    namesake = f"{file.stem}.png"
    for name in reference, PureWindowsPath(reference).name, namesake:
        with suppress(BadFile):
            return beside(file, name)
    raise BadFile(
        f"{file}, meta.image: can't find {reference or namesake!r}. "
        "Put the sheet's image beside this file."
    )


def _picture(image: Image, frame: _Frame) -> Image:
    box, place, full = frame.frame, frame.sprite_source_size, frame.source_size
    if frame.rotated:
        pixels = np.rot90(image.region(box.x, box.y, box.h, box.w))
    else:
        pixels = image.region(box.x, box.y, box.w, box.h)
    if place is None or full is None:
        return Image(pixels)
    if not frame.trimmed:
        spare = box.w - full.w
        if spare <= 0 or spare % 2 or spare != box.h - full.h:
            return Image(pixels)
        place = _Box(full.w, full.h, 0, 0)
    size = checked_size(full.w, full.h)
    x, y, w, h = checked_rect((place.x, place.y, place.w, place.h), size)
    # "Inner padding" surrounds the picture evenly, and is counted only in its box.
    pad_x, pad_y = (box.w - w) // 2, (box.h - h) // 2
    checked_rect((pad_x, pad_y, w, h), (box.w, box.h))
    canvas = np.zeros((full.h, full.w, 4), np.uint8)
    canvas[y : y + h, x : x + w] = pixels[pad_y : pad_y + h, pad_x : pad_x + w]
    return Image(canvas)


def _clip(tag: _Tag, frames: list[Image], durations: list[float], room: int) -> Clip:
    if not 0 <= tag.first <= tag.last < len(frames):
        raise BadValue(
            f"It runs from frame {tag.first} to {tag.last}, but the sheet has 0 to "
            f"{len(frames) - 1}. Export all the frames, the empty ones too."
        )
    if tag.direction not in _DIRECTIONS:
        raise BadValue(f"Its direction is {tag.direction!r}. {choices(tag.direction, _DIRECTIONS)}")
    if tag.repeat < 0:
        raise BadValue(f"It repeats {tag.repeat} times. Give 1 or more, or 0 for ever.")
    run = list(range(tag.first, tag.last + 1))
    if len(run) * max(tag.repeat, 1) > room:
        raise BadValue(f"The clips hold over {MAX_CLIP_FRAMES:,} frames. Use fewer repeats.")
    if tag.direction.endswith("reverse"):
        run.reverse()
    turns = tag.direction.startswith("pingpong")
    order = list(run)
    for _ in range(tag.repeat - 1):
        # Each way of a ping-pong counts as one repeat, and doesn't show the turning frame again.
        if turns:
            run.reverse()
        order += run[1:] if turns else run
    return Clip(
        [frames[i] for i in order],
        [durations[i] for i in order],
        "once" if tag.repeat else "pingpong" if turns else "loop",
    )
