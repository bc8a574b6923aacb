"""Cuts the frames of an atlas out of its image, whichever format described them."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

import numpy as np

from engine.assets.decoders.aseprite.document import Box
from engine.assets.decoders.limits import check_frames, naming
from engine.assets.images.image import Image, Pixels
from engine.assets.paths import beside
from engine.assets.sizes import checked_size
from engine.core.errors import BadFile

MAX_PAGES = 64


class PackedFrame(NamedTuple):
    """One frame: where it lies in the atlas, and where that goes in a picture of its full size.

    `box` is as it lies, which if `rotated` is a quarter turn clockwise from upright.
    """

    box: Box
    rotated: bool
    size: tuple[int, int]
    at: tuple[int, int] = (0, 0)


class Page(NamedTuple):
    """One image of an atlas, and its frames after the places to name in an error."""

    image: str
    frames: Sequence[tuple[str, PackedFrame]]


def unpack(file: Path, pages: Sequence[Page], image_field: str) -> list[Image]:
    """Every frame, upright and at its full size. Raises `BadFile`."""
    count = area = 0
    for page in pages:
        for place, frame in page.frames:
            with naming(file, place):
                w, h = checked_size(*frame.size)
                check_frames(count := count + 1, area := area + w * h)
    if len(pages) > MAX_PAGES:
        raise BadFile(f"{file}: the atlas has over {MAX_PAGES} images. Split it.")
    if not count:
        raise BadFile(f"{file}: the sheet has no frames. Export it again.")
    pictures = []
    for page in pages:
        image = Image.load(_image_file(file, page.image, image_field))
        cut: dict[PackedFrame, Pixels] = {}
        for place, frame in page.frames:
            if frame not in cut:
                with naming(file, place):
                    cut[frame] = _pixels(image, frame)
            pictures.append(Image(cut[frame]))
    return pictures


def _image_file(file: Path, reference: str, field: str) -> Path:
    """The path is as it was at export, or left out. Many of Kenney's packs give a wrong one."""
    namesake = f"{file.stem}.png"
    for name in reference, PureWindowsPath(reference).name, namesake:
        with suppress(BadFile):
            return beside(file, name)
    raise BadFile(
        f"{file}, {field}: can't find {reference or namesake!r:.200}. "
        "Put the sheet's image beside this file."
    )


def _pixels(image: Image, frame: PackedFrame) -> Pixels:
    pixels = image.region(*frame.box)
    pixels = np.rot90(pixels) if frame.rotated else pixels
    (w, h), (x, y) = frame.size, frame.at
    if (x, y, h, w) == (0, 0, *pixels.shape[:2]):
        return np.ascontiguousarray(pixels)
    canvas = np.zeros((h, w, 4), np.uint8)
    seen = pixels[max(-y, 0) : max(h - y, 0), max(-x, 0) : max(w - x, 0)]
    canvas[max(y, 0) :, max(x, 0) :][: seen.shape[0], : seen.shape[1]] = seen
    return canvas
