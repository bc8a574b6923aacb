"""Decodes a game's images and sounds for its page, which has no decoders."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from engine.assets import sources
from engine.assets.audio.sound import LONG_SECONDS
from engine.assets.decoders import decoded
from engine.assets.decoders.sound_file import MAX_BYTES
from engine.assets.file_kinds import ANIMATIONS, kind_of
from engine.core.errors import BadFile
from engine.tools.bundle.web.archives import Files

_SOUND_MARKS = (b"RIFF", b"RF64", b"OggS", b"fLaC", b"FORM", b"ID3", b"\xff")


class RecordingSource(sources.LibrarySource):
    """Keeps each picture that it decodes, such as those that are embedded in a map."""

    def __init__(self) -> None:
        self.pictures: Files = {}

    def pixels(self, file: Path | BinaryIO) -> NDArray[np.uint8]:
        name = decoded.entry_name(decoded.content(file))
        pixels = super().pixels(file)
        self.pictures[name] = decoded.pack_pixels(pixels)
        return pixels

    def entries(self, files: Iterable[Path], all_samples: bool) -> Files:
        """What `DecodedSource` needs for these files, whatever their names, and for those seen."""
        sounds: Files = {}
        for file in files:
            data = file.read_bytes()
            name = decoded.entry_name(data)
            with suppress(BadFile):
                if kind_of(file) in ANIMATIONS:
                    self.pictures.update([decoded.animation_entry(data, self.animation(file))])
            # Most files are neither, and a damaged one fails in the page as it does here.
            with suppress(BadFile):
                if name not in self.pictures:
                    self.pixels(file)
                continue
            with suppress(BadFile):
                if data.startswith(_SOUND_MARKS) and len(data) <= MAX_BYTES:
                    rate, count = self.sound_header(data, file.name)
                    whole = all_samples or count <= LONG_SECONDS * rate
                    signal = self.signal(data, file.name) if whole else None
                    sounds[name] = decoded.pack_sound(rate, count, signal)
        return self.pictures | sounds


@contextmanager
def recording() -> Iterator[RecordingSource]:
    """Record the pictures that are decoded meanwhile."""
    before, source = sources.current(), RecordingSource()
    sources.choose(source)
    try:
        yield source
    finally:
        sources.choose(before)
