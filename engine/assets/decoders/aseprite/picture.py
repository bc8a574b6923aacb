"""An Aseprite file as one picture."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from engine.assets.decoders.aseprite.flatten import flatten
from engine.assets.decoders.aseprite.reader import read_document
from engine.assets.decoders.blend_modes import Pixels
from engine.assets.decoders.limits import MAX_BINARY_BYTES, read_limited
from engine.core.errors import BadFile, BadValue, NotFound


def first_frame(file: Path, layers: Sequence[str] | None = None) -> Pixels:
    """A new RGBA array of the first frame, with the visible layers or else those that are named."""
    with naming(file):
        document = read_document(read_limited(file, MAX_BINARY_BYTES))
        return flatten(document, document.frames[:1], layers)[0]


@contextmanager
def naming(file: Path) -> Iterator[None]:
    """Put the file's name before a complaint about its content."""
    try:
        yield
    except BadValue as error:
        raise BadFile(f"{file}: {error}") from None
    except NotFound as error:
        raise NotFound(f"{file}: {error}") from None
