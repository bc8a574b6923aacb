"""Decoding every frame of an animated GIF, PNG or WebP."""

import struct
import warnings
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np

from engine.assets.decoders.blend_modes import Pixels, blend
from engine.assets.decoders.decoded import Animation
from engine.assets.decoders.image_file import as_rgba
from engine.assets.decoders.limits import (
    MAX_ANIMATION_BYTES,
    MAX_FRAMES,
    check_frames,
    naming,
)
from engine.assets.limited_reading import read_limited
from engine.assets.sizes import MAX_SIDE, checked_size
from engine.core.errors import BadFile, BadValue

_USUAL_MILLISECONDS = 100
_APNG_CLEARS, _APNG_RESTORES = 1, 2


def decode_animation(file: Path) -> Animation:
    """The frames as a browser shows them; none for a file of one picture. Raises `BadFile`."""
    from PIL import Image

    data = read_limited(file, MAX_ANIMATION_BYTES)
    with naming(file), warnings.catch_warnings(action="ignore"):
        try:
            count = _gif_frames(data) if data.startswith(b"GIF") else None
            with Image.open(BytesIO(data), formats=("GIF", "PNG", "WEBP")) as image:
                return _decoded(image, count)
        except BadValue:
            raise
        except Image.DecompressionBombError:
            raise BadValue(f"It is over {MAX_SIDE} pixels on a side. Shrink it.") from None
        except Exception as error:  # Pillow's decoders raise many kinds of error on damaged data.
            cause = "its header is damaged" if "identify" in str(error) else error
            raise BadFile(f"{file}: can't read the frames ({cause}). Export it again.") from error


def _decoded(image: Any, count: int | None) -> Animation:
    first = int(image.info.get("default_image", False))
    count = (image.n_frames if count is None else count) - first
    w, h = checked_size(*image.size)
    check_frames(count, count * w * h)
    if count + first < 2:
        return Animation(np.zeros((0, h, w, 4), np.uint8), (), 0)
    # A GIF counts the plays after the first, and plays once unless it says otherwise.
    loop = image.info.get("loop")
    plays = 1 if loop is None else loop + (image.format == "GIF" and loop > 0)
    frames, durations = np.zeros((count, h, w, 4), np.uint8), []
    canvas = np.zeros((h, w, 4), np.uint8)
    for number, frame in enumerate(frames):
        image.seek(first + number)
        if image.format == "PNG":
            _compose_png(image, canvas, frame)
        else:
            frame[:] = as_rgba(image)
        frame.view(np.uint32)[frame[:, :, 3] == 0] = 0
        # Browsers take such short times to mean that none was given, and artists judge by them.
        stated = image.info.get("duration", 0)
        durations.append(float(stated if stated > 10 else _USUAL_MILLISECONDS))
    return Animation(frames, tuple(durations), plays)


def _compose_png(image: Any, canvas: Pixels, frame: Pixels) -> None:
    """Pillow's own blending darkens translucent pixels, so it is asked only for the new ones."""
    left, top, right, bottom = image.info["bbox"]
    area = slice(top, bottom), slice(left, right)
    image.blend_op = 0
    patch = as_rgba(image)[area]
    frame[:] = canvas
    if image.info["blend"]:
        blend(frame[area], patch)
    else:
        frame[area] = patch
    if image.info["disposal"] != _APNG_RESTORES:
        canvas[area] = 0 if image.info["disposal"] == _APNG_CLEARS else frame[area]


def _gif_frames(data: bytes) -> int:
    """How many frames a GIF has. Its header doesn't say, and Pillow counts with no limit."""

    def colour_table(flags: int) -> int:
        return 6 << (flags & 7) if flags & 128 else 0

    width, height, flags = struct.unpack_from("<HHB", data, 6)
    at, count = 13 + colour_table(flags), 0
    while count <= MAX_FRAMES and (mark := data[at : at + 1]) not in (b"", b";"):
        if mark == b",":
            x, y, w, h, flags = struct.unpack_from("<HHHHB", data, at + 1)
            if count == 0:
                width, height = max(width, x + w), max(height, y + h)
            elif x + w > width or y + h > height:
                raise BadValue(f"Frame {count} lies outside the picture. Export it again.")
            at, count = at + 11 + colour_table(flags), count + 1
        elif mark == b"!":
            at += 2
        else:
            at += 1
            continue
        while at < len(data) and data[at]:
            at += data[at] + 1
        at += 1
    return count
