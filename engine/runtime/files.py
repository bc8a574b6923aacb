"""The envelope around saves, replays and stored values, and safe writing. See docs/formats.md."""

import io
import os
import struct
import tempfile
import zlib
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from engine.core.errors import BadFile

MAGIC = b"\x89HESPER\n"
FORMAT = 1
LIMIT = 512 * 2**20
"""The most bytes in a file, and in its contents once they are unpacked."""

_HEADER = struct.Struct("<8sH")


class Envelope(NamedTuple):
    """What a file says about itself, and its contents."""

    kind: str
    game: str
    version: int
    """How many migrations the game had when it wrote this."""
    body: Any


def seal(envelope: Envelope) -> bytes:
    """The bytes of a file."""
    contents = msgspec.msgpack.encode(envelope)
    if len(contents) > LIMIT:
        raise BadFile(f"This {envelope.kind} would pass the limit of {LIMIT >> 20} MB. Keep less.")
    return _HEADER.pack(MAGIC, FORMAT) + zlib.compress(contents, 6 if len(contents) < 2**21 else 1)


def unseal(data: bytes, kind: str) -> Envelope:
    """Check and unpack the bytes of a file. Call this inside `snapshot.reading`."""
    if not data.startswith(MAGIC) or len(data) < _HEADER.size:
        raise BadFile("it is cut short" if MAGIC.startswith(data[:8]) else f"it is not a {kind}")
    if (found := _HEADER.unpack_from(data)[1]) != FORMAT:
        raise BadFile(f"it has format {found}, and this Hesper reads {FORMAT}; upgrade Hesper")
    inflater = zlib.decompressobj()
    try:
        contents = inflater.decompress(data[_HEADER.size :], LIMIT + 1)
    except zlib.error:
        raise BadFile("it is damaged") from None
    if len(contents) > LIMIT:
        raise BadFile(f"it unpacks to more than the limit of {LIMIT >> 20} MB")
    if not inflater.eof or inflater.unused_data:
        raise BadFile("it is damaged" if inflater.eof else "it is cut short")
    envelope = msgspec.msgpack.decode(contents, type=Envelope)
    if envelope.kind != kind:
        raise BadFile(f"it is a {envelope.kind!r:.40} file, not a {kind}")
    return envelope


def read_file(path: Path) -> bytes:
    """A file's bytes, if it is within the limit. Call this inside `snapshot.reading`."""
    try:
        if path.stat().st_size > LIMIT:
            raise BadFile(f"it is larger than the limit of {LIMIT >> 20} MB")
        return path.read_bytes()
    except OSError as error:
        raise BadFile(str(error.strerror).lower()) from None


def write_atomically(path: Path, data: bytes) -> None:
    """Replace a file so that, whenever the process dies, it is whole: the old or the new."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".writing-") as folder:
            draft = Path(folder, path.name)
            with draft.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
    except OSError as error:
        cause = str(error.strerror).lower()
        raise BadFile(f"{path} can't be written: {cause}. Check the folder and disk.") from None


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
