"""Sprite sheets in TexturePacker's JSON, and in Aseprite's, which adds times, tags and slices."""

import json
import re
from pathlib import Path
from typing import TypeVar

import msgspec

from engine.assets.decoders.aseprite.document import Box, FrameTag, SliceKey, SliceTrack
from engine.assets.decoders.limits import MAX_NESTING, check_frames, naming
from engine.assets.limited_reading import check_json
from engine.assets.sheets.contents import Contents
from engine.assets.sheets.packed import PackedFrame, Page, unpack
from engine.assets.sizes import checked_rect, checked_size
from engine.core.errors import BadFile, BadValue

T = TypeVar("T")

MAX_VALUES = 2**19
"""Objects and arrays."""

_NUMBERED = re.compile(r"(.*) (\d{1,9})(\.\w+)")
_CURE = "Export it again from Aseprite or TexturePacker, with JSON data."


class _Point(msgspec.Struct, frozen=True):
    x: int
    y: int


class _Size(msgspec.Struct, frozen=True):
    w: int
    h: int


class _Box(_Size, frozen=True):
    x: int
    y: int

    def as_tuple(self) -> Box:
        return self.x, self.y, self.w, self.h


class _Frame(msgspec.Struct, frozen=True, rename="camel"):
    frame: _Box
    filename: str | int = ""
    rotated: bool = False
    trimmed: bool = False
    sprite_source_size: _Box | None = None
    source_size: _Size | None = None
    duration: float | None = None


class _Tag(msgspec.Struct):
    name: str
    first: int = msgspec.field(name="from")
    last: int = msgspec.field(name="to")
    direction: str = "forward"
    repeat: int = 0


class _SliceKey(msgspec.Struct):
    frame: int
    bounds: _Box
    center: _Box | None = None
    pivot: _Point | None = None


class _Slice(msgspec.Struct):
    name: str
    keys: list[_SliceKey]
    data: str = ""


class _Meta(msgspec.Struct, rename="camel"):
    image: str = ""
    frame_tags: list[_Tag] = []
    slices: list[_Slice] = []


class _Texture(msgspec.Struct):
    image: str
    frames: list[object] | dict[str, object]


class _Document(msgspec.Struct):
    frames: list[object] | dict[str, object] | None = None
    textures: list[_Texture] = []
    """Phaser's form, with several images."""
    animations: object = None
    meta: _Meta = msgspec.field(default_factory=_Meta)


def read_json_sheet(file: Path, text: str) -> Contents:
    """The frames that a hash or an array lists. Raises `BadFile`."""
    document = _parse(file, text)
    names: list[str] = []
    meta, times, pages = document.meta, [], []
    for texture in document.textures or [_Texture(meta.image, document.frames or [])]:
        with naming(file):
            check_frames(len(names) + len(texture.frames))
        frames = []
        for name, entry in _in_order(texture.frames):
            with naming(file, place := f"frame {name!r:.60}"):
                frame = _convert(entry, _Frame)
                if frame.duration is not None and not 1e-9 < frame.duration < float("inf"):
                    raise BadValue(
                        f"Its duration is {frame.duration:g}. Give milliseconds above 0."
                    )
                frames.append((place, _packed(frame)))
            names.append(name if isinstance(name, str) else str(frame.filename))
            times.append(frame.duration)
        pages.append(Page(texture.image, frames))
    return Contents(
        unpack(file, pages, "meta.image"),
        [(time or 100) / 1000 for time in times] if any(times) else None,
        names,
        [FrameTag(*msgspec.structs.astuple(tag)) for tag in meta.frame_tags],
        [SliceTrack(s.name, list(map(_slice_key, s.keys)), s.data) for s in meta.slices],
        _animations(document.animations),
    )


def _parse(file: Path, text: str) -> _Document:
    check_json(file, text.encode(errors="replace"), MAX_NESTING, MAX_VALUES)
    try:
        data = json.loads(text, object_pairs_hook=_keeping_namesakes)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise BadFile(f"{file}, {place}: this is not JSON ({error.msg}). {_CURE}") from None
    except ValueError:
        raise BadFile(f"{file}: the JSON has a number of thousands of digits. {_CURE}") from None
    with naming(file, "not a sprite sheet"):
        document = _convert(data, _Document)
        if document.frames is None and not document.textures:
            raise BadValue(f'This JSON has no "frames". {_CURE}')
    return document


def _convert(value: object, kind: type[T]) -> T:
    try:
        # Not strict, because Aseprite writes a tag's "repeat" as a string.
        return msgspec.convert(value, kind, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise BadValue(f"{error}. {_CURE}") from None


def _keeping_namesakes(pairs: list[tuple[str, object]]) -> object:
    """An export can give several frames one name, and a dict would keep only the last."""
    named = dict(pairs)
    if len(named) == len(pairs):
        return named
    return [{"filename": name} | value if type(value) is dict else value for name, value in pairs]


def _in_order(entries: list[object] | dict[str, object]) -> list[tuple[int | str, object]]:
    """Names such as "hero 10.aseprite" go by number, in case a formatter has sorted them."""
    if isinstance(entries, list):
        return list(enumerate(entries))
    numbered = [match for name in entries if (match := _NUMBERED.fullmatch(name))]
    if len(numbered) < len(entries) or len({match.group(1, 3) for match in numbered}) > 1:
        return list(entries.items())
    numbered.sort(key=lambda match: int(match[2]))
    return [(match[0], entries[match[0]]) for match in numbered]


def _packed(frame: _Frame) -> PackedFrame:
    box, place, full = frame.frame, frame.sprite_source_size, frame.source_size
    spare = box.w - full.w if full else 0
    padded = full and spare > 0 and spare % 2 == 0 and spare == box.h - full.h
    if place is None or full is None or not (frame.trimmed or padded):
        full = place = _Box(box.w, box.h, 0, 0)
    elif not frame.trimmed:
        place = _Box(full.w, full.h, 0, 0)
    size = checked_size(full.w, full.h)
    x, y, w, h = checked_rect(place.as_tuple(), size)
    # Aseprite's "inner padding" surrounds the picture evenly, and is counted only in its box.
    pad_x, pad_y = (box.w - w) // 2, (box.h - h) // 2
    checked_rect((pad_x, pad_y, w, h), (box.w, box.h))
    if frame.rotated:
        return PackedFrame((box.x + box.h - h - pad_y, box.y + pad_x, h, w), True, size, (x, y))
    return PackedFrame((box.x + pad_x, box.y + pad_y, w, h), False, size, (x, y))


def _slice_key(key: _SliceKey) -> SliceKey:
    center = key.center.as_tuple() if key.center else None
    pivot = (key.pivot.x, key.pivot.y) if key.pivot else None
    return SliceKey(key.frame, key.bounds.as_tuple(), center, pivot)


def _animations(listed: object) -> dict[str, list[str]]:
    """The lists of frames that an export for PixiJS has. Other tools mean other things by it."""
    try:
        return _convert(listed, dict[str, list[str]])
    except BadValue:
        return {}
