"""How much a sheet of any kind may hold. Each is checked before anything is unpacked."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from engine.assets.sizes import MAX_SIDE
from engine.core.errors import BadFile, BadValue, NotFound

MAX_TEXT_BYTES = 16 << 20
MAX_ANIMATION_BYTES = 32 << 20
MAX_BINARY_BYTES = 64 << 20
MAX_FRAMES = 2**16
MAX_PIXELS = MAX_SIDE**2
MAX_NESTING = 32


def check_frames(count: int, pixels: int = 0) -> None:
    """Raise `BadValue` for too many frames, or too many pixels in all of them together."""
    if count > MAX_FRAMES:
        raise BadValue(f"It has over {MAX_FRAMES:,} frames. Split the sheet.")
    if pixels > MAX_PIXELS:
        raise BadValue(f"The frames hold over {MAX_PIXELS:,} pixels. Split the sheet.")


@contextmanager
def naming(file: Path, place: str = "") -> Iterator[None]:
    """Put the file's name, and a place in it, before a complaint about its content."""
    try:
        yield
    except (BadValue, NotFound) as error:
        kind = BadFile if isinstance(error, BadValue) else NotFound
        raise kind(f"{file}{place and ', '}{place}: {error}") from None
