"""What the reader of each kind of sheet gives, and how frames are named."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from unicodedata import normalize

from engine.assets.decoders.aseprite.document import FrameTag, SliceTrack
from engine.assets.images.image import Image

PICTURE_SUFFIXES = ".png", ".jpg", ".jpeg", ".gif", ".bmp", ".webp"
USUAL_SECONDS = 0.1

_SUFFIXES = *PICTURE_SUFFIXES, ".aseprite", ".ase", ".psd", ".tga", ".tif", ".tiff", ".svg"


@dataclass(slots=True)
class Contents:
    """A sheet's frames and what the file says of them.

    Frames with `seconds` are a timeline, and are known by number. Those without are an atlas,
    whose order means nothing, and are known by name.
    """

    frames: Sequence[Image]
    seconds: Sequence[float] | None = None
    names: Sequence[str] = ()
    tags: Sequence[FrameTag] = ()
    slices: Sequence[SliceTrack] = ()
    animations: dict[str, list[str]] = field(default_factory=dict)


def plain_name(name: str) -> str:
    """A frame's name without a picture's extension, the same whichever system wrote it."""
    name = normalize("NFC", name).replace("\\", "/")
    return name.rpartition(".")[0] if name.lower().endswith(_SUFFIXES) else name


def split_number(name: str) -> tuple[str, int] | None:
    """("walk", 2) for "walk2", "walk_02", "walk (2)" or "walk/2"; None if no number ends it."""
    name = name.removesuffix(")")
    stem = name.rstrip("0123456789")
    if not 0 < len(name) - len(stem) <= 18:
        return None
    return stem.rstrip(" _-./#("), int(name[len(stem) :])


def natural_order(name: str) -> tuple[list[str | int], str]:
    """Sorts "walk2" before "walk10"."""
    parts = re.split(r"([0-9]{1,18})", name.casefold())
    return [int(part) if odd % 2 else part for odd, part in enumerate(parts)], name
