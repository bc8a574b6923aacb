"""Where the pixels and samples of a game's files come from, which depends on the platform.

Files are found and read in the same way everywhere, since a page has a file system in memory.
But it has neither Pillow nor soundfile, so it brings a source of its own.
"""

from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, Protocol

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from engine.assets.decoders.decoded import Animation


class AssetSource(Protocol):
    """Decodes images and sounds. Each method raises `BadFile` for one that it can't."""

    def pixels(self, file: Path | BinaryIO) -> NDArray[np.uint8]:
        """A new RGBA array, rows first."""

    def animation(self, file: Path) -> "Animation":
        """The frames of a GIF, PNG or WebP; none if it has only one picture."""

    def sound_header(self, data: bytes, name: str) -> tuple[int, int]:
        """The sample rate and the number of frames, without decoding."""

    def signal(self, data: bytes, name: str) -> NDArray[np.float32]:
        """The samples between -1 and 1, one row a frame."""


class LibrarySource:
    """Decodes with Pillow and soundfile, each loaded when it is first needed."""

    def pixels(self, file: Path | BinaryIO) -> NDArray[np.uint8]:
        from engine.assets.decoders.image_file import decode_image

        return decode_image(file)

    def animation(self, file: Path) -> "Animation":
        from engine.assets.decoders.animation_file import decode_animation

        return decode_animation(file)

    def sound_header(self, data: bytes, name: str) -> tuple[int, int]:
        from engine.assets.decoders.sound_file import read_header

        return read_header(data, name)

    def signal(self, data: bytes, name: str) -> NDArray[np.float32]:
        from engine.assets.decoders.sound_file import decode

        return decode(data, name)


_chosen: list[AssetSource] = [LibrarySource()]


def choose(source: AssetSource) -> None:
    """Decode through this source from now on. Call it before the game is imported."""
    _chosen[0] = source


def current() -> AssetSource:
    """The source that was chosen last."""
    return _chosen[0]
