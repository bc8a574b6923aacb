"""The envelope around saves, replays and stored values, and safe writing. See docs/formats.md."""

import io
import os
import struct
import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from engine.core.errors import BadFile
from engine.core.zstd import zstd
from engine.runtime.codec.allowance import Allowance

MAGIC = b"\x89HESPER\n"
FORMAT = 2
"""The format that is written. All up to this one are read."""
LIMIT = 512 * 2**20
"""The most bytes in a file, and in its contents once they are unpacked."""

_HEADER = struct.Struct("<8sH")
_DRAFT = ".hesper-draft-"
_ABANDONED = 3600
_TRIES = 20
_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4)
"""The seconds between tries to replace a file that is held open, as Windows' scanners do."""
_QUICK = 2**13
"""Contents up to this size take under a millisecond to compress well."""
_LARGE = 2**22
_PADDING = b"\0"
_INNER_FILE, _NAME, _ASSET, _BYTES_PER_UNIT = 2000, 1000, 100, 16


class Envelope(NamedTuple):
    """What a file says about itself, and its contents."""

    kind: str
    game: str
    version: int
    """How many migrations the game had when it wrote this."""
    body: Any
    format: int = FORMAT
    """The number in the header of the file that it was read from."""


def seal(envelope: Envelope) -> bytes:
    """The bytes of a file. A large save or stored value is left for `compact` to compress."""
    contents = msgspec.msgpack.encode(envelope[:-1])
    if len(contents) > LIMIT:
        raise BadFile(f"This {envelope.kind} would pass the limit of {LIMIT >> 20} MB. Keep less.")
    if len(contents) > _QUICK and envelope.kind != "replay":
        # At this length it is surely within its allowance, which is slow to count.
        return _compressed(contents, 1).ljust(len(contents), _PADDING)
    return _smallest(contents)


def compact(data: bytes) -> bytes:
    """The same file as small as it goes. This is slow, so it is kept off the frame's thread."""
    is_loose = len(data) > _QUICK and data.endswith(_PADDING * 8)
    return _smallest(_unpacker(data).decompress(data[_HEADER.size :])) if is_loose else data


def unseal(data: bytes, kind: str) -> Envelope:
    """Check and unpack the bytes of a file. Call this inside `document.reading`."""
    envelope = _unsealed(data, kind, Allowance(len(data)))
    if envelope.kind != kind:
        raise BadFile(f"it is a {envelope.kind!r:.40} file, not a {kind}")
    return envelope


def _compressed(contents: bytes, level: int) -> bytes:
    options: dict[int, int] = {
        zstd.CompressionParameter.compression_level: level,
        zstd.CompressionParameter.checksum_flag: 1,
    }
    return _HEADER.pack(MAGIC, FORMAT) + zstd.compress(contents, options=options)


def _smallest(contents: bytes) -> bytes:
    data = _compressed(contents, 14 if len(contents) < _LARGE else 3)
    # Whatever is written must open, and a longer file has a larger allowance.
    while (len(contents) > _QUICK or MAGIC in contents) and len(data) < len(contents):
        with suppress(BadFile):
            _unsealed(data, "file", Allowance(len(data)))
            break
        data = data.ljust(4 * len(data), _PADDING)
    return data


def _unpacker(data: bytes) -> Any:
    return zlib.decompressobj() if _HEADER.unpack_from(data)[1] == 1 else zstd.ZstdDecompressor()


def _unsealed(data: bytes, kind: str, allowance: Allowance) -> Envelope:
    if not data.startswith(MAGIC) or len(data) < _HEADER.size:
        raise BadFile("it is cut short" if MAGIC.startswith(data[:8]) else f"it is not a {kind}")
    if not 1 <= (found := _HEADER.unpack_from(data)[1]) <= FORMAT:
        raise BadFile(
            f"it has format {found}, and this Hesper reads up to {FORMAT}; upgrade Hesper"
        )
    contents = _inflated(data, allowance)
    allowance.spend_on(contents)
    envelope = Envelope(*msgspec.msgpack.decode(contents, type=tuple[str, str, int, Any]), found)
    del contents
    packed = envelope.body
    if envelope.kind == "replay" and isinstance(packed, dict):
        _spend_on_files(packed, allowance)
        packed = packed.get("snapshot")
    for document in _parts(packed):
        if isinstance(document, bytes):
            allowance.spend_on(document)
        elif isinstance(document, list):
            # Each of the things is then looked up by name, or made from its bytes.
            allowance.spend(
                sum(
                    _NAME if {bytes, dict}.isdisjoint(map(type, _parts(t))) else _ASSET
                    for t in document
                )
            )
    return envelope


def _inflated(data: bytes, allowance: Allowance) -> bytes:
    inflater, most = _unpacker(data), min(LIMIT, allowance.left * _BYTES_PER_UNIT)
    try:
        contents: bytes = inflater.decompress(data[_HEADER.size :], most + _BYTES_PER_UNIT)
    except (zlib.error, zstd.ZstdError):
        raise BadFile("it is damaged") from None
    if len(contents) > LIMIT:
        raise BadFile(f"it unpacks to more than the limit of {LIMIT >> 20} MB")
    allowance.spend(len(contents) // _BYTES_PER_UNIT)
    if not inflater.eof or inflater.unused_data.strip(_PADDING):
        raise BadFile("it is damaged" if inflater.eof else "it is cut short")
    return contents


def _spend_on_files(body: object, allowance: Allowance) -> None:
    """A replay's saves and stored values share its allowance, or each would multiply it."""
    waiting = [body]
    while waiting:
        part = waiting.pop()
        if not (isinstance(part, bytes) and part.startswith(MAGIC)):
            waiting.extend(_parts(part))
        else:
            allowance.spend(_INNER_FILE)
            _unsealed(part, "save", allowance)


def _parts(value: object) -> Iterable[object]:
    return value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()


def read_file(path: Path) -> bytes:
    """A file's bytes, if it is within the limit. Call this inside `document.reading`."""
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
        replace_file(target, data)


def replace_file(target: Path, data: bytes) -> None:
    """As `write_atomically`, in a folder that exists. It raises the system's own `OSError`."""
    _remove_drafts(target.parent, _draft_prefix(target))
    for tries_left in reversed(range(_TRIES)):
        draft = _new_draft(target)
        try:
            with draft.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            _replace_patiently(draft, target)
            return
        except FileNotFoundError:
            # Another process that writes this file took the draft for litter.
            if not tries_left:
                raise
        finally:
            with suppress(OSError):
                draft.unlink()


def check_writable(path: Path) -> None:
    """Raise now what `write_atomically` would raise later for a path that can't be written."""
    with _writing(path) as target:
        # On Windows, tempfile takes a refusal for a name in use, and tries two billion others.
        draft = _new_draft(target)
        draft.open("xb").close()
        with suppress(OSError):
            draft.unlink()


def _draft_prefix(target: Path) -> str:
    return f"{_DRAFT}{zlib.crc32(os.fsencode(target.name)):08x}-"


def _new_draft(target: Path) -> Path:
    return target.with_name(_draft_prefix(target) + os.urandom(6).hex())


def _replace_patiently(draft: Path, target: Path) -> None:
    for pause in _PAUSES:
        with suppress(PermissionError):
            return os.replace(draft, target)
        time.sleep(pause)
    return os.replace(draft, target)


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
