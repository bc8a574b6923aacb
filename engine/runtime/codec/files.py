"""The envelope around saves, replays and stored values, and safe writing. See docs/formats.md."""

import io
import os
import struct
import tempfile
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from engine.core.errors import BadFile

MAGIC = b"\x89HESPER\n"
FORMAT = 1
"""The format that is written."""
NEWEST_FORMAT = 2
"""All formats up to this one are read."""
LIMIT = 512 * 2**20
"""The most bytes in a file, and in its contents once they are unpacked."""

_HEADER = struct.Struct("<8sH")
_DRAFT = ".hesper-draft-"
_ABANDONED = 3600
_TRIES = 20


class Envelope(NamedTuple):
    """What a file says about itself, and its contents."""

    kind: str
    game: str
    version: int
    """How many migrations the game had when it wrote this."""
    body: Any
    format: int = FORMAT
    """The number in the file's header."""


def seal(envelope: Envelope) -> bytes:
    """The bytes of a file."""
    contents = msgspec.msgpack.encode(envelope[:-1])
    if len(contents) > LIMIT:
        raise BadFile(f"This {envelope.kind} would pass the limit of {LIMIT >> 20} MB. Keep less.")
    # A large save is written in the middle of play, so it must be quick; a replay must be small.
    hurried = len(contents) >= 2**21 and envelope.kind != "replay"
    return _HEADER.pack(MAGIC, envelope.format) + zlib.compress(contents, 1 if hurried else 6)


def unseal(data: bytes, kind: str) -> Envelope:
    """Check and unpack the bytes of a file. Call this inside `snapshot.reading`."""
    if not data.startswith(MAGIC) or len(data) < _HEADER.size:
        raise BadFile("it is cut short" if MAGIC.startswith(data[:8]) else f"it is not a {kind}")
    if not 1 <= (found := _HEADER.unpack_from(data)[1]) <= NEWEST_FORMAT:
        raise BadFile(
            f"it has format {found}, and this Hesper reads up to {NEWEST_FORMAT}; upgrade Hesper"
        )
    inflater = zlib.decompressobj()
    try:
        contents = inflater.decompress(data[_HEADER.size :], LIMIT + 1)
    except zlib.error:
        raise BadFile("it is damaged") from None
    if len(contents) > LIMIT:
        raise BadFile(f"it unpacks to more than the limit of {LIMIT >> 20} MB")
    if not inflater.eof or inflater.unused_data:
        raise BadFile("it is damaged" if inflater.eof else "it is cut short")
    envelope = Envelope(*msgspec.msgpack.decode(contents, type=tuple[str, str, int, Any]), found)
    if envelope.kind != kind:
        raise BadFile(f"it is a {envelope.kind!r:.40} file, not a {kind}")
    return envelope


def read_file(path: Path) -> bytes:
    """A file's bytes, if it is within the limit. Call this inside `snapshot.reading`."""
    try:
        if path.stat().st_size > LIMIT:
            raise BadFile(f"it is larger than the limit of {LIMIT >> 20} MB")
        if not path.is_file():
            raise BadFile("it is a folder or a device")
        return path.read_bytes()
    except OSError as error:
        raise BadFile(str(error.strerror).lower()) from None


def write_atomically(path: Path, data: bytes) -> None:
    """Replace a file so that, whenever the process dies, it is whole: the old or the new."""
    with _writing(path) as target:
        prefix = f"{_DRAFT}{zlib.crc32(os.fsencode(target.name)):08x}-"
        _remove_drafts(target.parent, prefix)
        for tries_left in reversed(range(_TRIES)):
            draft = target.with_name(prefix + os.urandom(6).hex())
            try:
                with draft.open("xb") as file:
                    file.write(data)
                    file.flush()
                    os.fsync(file.fileno())
                draft.replace(target)
                return
            except FileNotFoundError:
                # Another process that writes this file took the draft for litter.
                if not tries_left:
                    raise
            finally:
                draft.unlink(missing_ok=True)


def check_writable(path: Path) -> None:
    """Raise now what `write_atomically` would raise later for a path that can't be written."""
    with _writing(path) as target:
        tempfile.TemporaryFile(dir=target.parent).close()


@contextmanager
def _writing(path: Path) -> Iterator[Path]:
    try:
        target = Path(os.path.realpath(path))
        if target.exists() and not target.is_file():
            raise BadFile(f"{path} can't be written: it is a folder or a device. Name a file.")
        target.parent.mkdir(parents=True, exist_ok=True)
        yield target
    except OSError as error:
        cause = str(error.strerror).lower()
        raise BadFile(f"{path} can't be written: {cause}. Check the folder and disk.") from None


def _remove_drafts(folder: Path, prefix: str) -> None:
    """Clear what killed writes left: all drafts of this file, and old ones of any other."""
    for draft in folder.glob(f"{_DRAFT}*"):
        with suppress(OSError):
            if draft.name.startswith(prefix) or time.time() - draft.stat().st_mtime > _ABANDONED:
                draft.unlink()


def save_picture(picture: Any, path: Path) -> None:
    """Write a Pillow image in the format that the file's name asks for; by default, PNG."""
    from PIL import Image

    kind = Image.registered_extensions().get(path.suffix.lower(), "PNG")
    encoded = io.BytesIO()
    try:
        picture.save(encoded, kind)
    except (OSError, KeyError, ValueError):
        raise BadFile(f"{path}: this picture can't be saved as {kind}. Use a .png name.") from None
    write_atomically(path, encoded.getvalue())
