"""An Aseprite file as one picture."""

from collections.abc import Sequence
from pathlib import Path

from engine.assets.decoders.aseprite.flatten import flatten
from engine.assets.decoders.aseprite.reader import read_document
from engine.assets.decoders.blend_modes import Pixels
from engine.assets.decoders.limits import MAX_BINARY_BYTES, naming
from engine.assets.limited_reading import read_limited


def first_frame(file: Path, layers: Sequence[str] | None = None) -> Pixels:
    """A new RGBA array of the first frame, with the visible layers or else those that are named."""
    with naming(file):
        document = read_document(read_limited(file, MAX_BINARY_BYTES))
        return flatten(document, document.frames[:1], layers)[0]
