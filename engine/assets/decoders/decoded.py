"""Images and sounds that were decoded when the game was built, found by their files' content."""

import struct
from hashlib import sha256
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.core.errors import BadFile

# The kind; then a height and a width, or a rate and a number of frames.
_HEADER = struct.Struct("<cxxxII")
_IMAGE, _SOUND, _ANIMATION = b"I", b"S", b"A"
_KINDS = {_IMAGE: "an image", _SOUND: "a sound", _ANIMATION: "an animation"}
_FULL_SCALE = np.float32(32767)


class Animation(NamedTuple):
    """RGBA frames in one array, how long each shows, and how often they play (0 is for ever)."""

    frames: NDArray[np.uint8]
    milliseconds: tuple[float, ...]
    plays: int


class DecodedSource:
    """An `AssetSource` that reads a folder of entries, each named by `entry_name`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def pixels(self, file: Path | BinaryIO) -> NDArray[np.uint8]:
        height, width, body = self._entry(content(file), _IMAGE, str(file))
        steps = np.frombuffer(body, np.uint8).reshape(height, width, 4)
        return np.cumsum(steps, axis=1, dtype=np.uint8)

    def animation(self, file: Path) -> Animation:
        height, width, body = self._entry(_ANIMATION + content(file), _ANIMATION, str(file))
        count, plays = struct.unpack_from("<II", body)
        steps = np.frombuffer(body[8 + 8 * count :], np.uint8).reshape(count, height, width, 4)
        milliseconds = struct.unpack_from(f"<{count}d", body, 8)
        return Animation(np.cumsum(steps, axis=0, dtype=np.uint8), milliseconds, plays)

    def sound_header(self, data: bytes, name: str) -> tuple[int, int]:
        return self._entry(data, _SOUND, name)[:2]

    def signal(self, data: bytes, name: str) -> NDArray[np.float32]:
        body = self._entry(data, _SOUND, name)[2]
        if not body:
            raise BadFile(f"{name} is so long that a page only plays it, and has no samples of it.")
        channels, frames = np.frombuffer(body, "<u4", 2)
        steps = np.frombuffer(body, "<i2", offset=8).reshape(frames, channels)
        return np.cumsum(steps, axis=0, dtype=np.int16).astype(np.float32) / _FULL_SCALE

    def _entry(self, data: bytes, kind: bytes, name: str) -> tuple[int, int, memoryview]:
        file = self._folder / entry_name(data)
        if not file.is_file() or not (entry := file.read_bytes()).startswith(kind):
            raise BadFile(
                f"{name} is not {_KINDS[kind]} that came with the game, and a page reads no other."
            )
        _, first, second = _HEADER.unpack_from(entry)
        return first, second, memoryview(entry)[_HEADER.size :]


def content(file: Path | BinaryIO) -> bytes:
    """All of a file's bytes. A stream is left at its start."""
    if isinstance(file, Path):
        return file.read_bytes()
    data = file.read()
    file.seek(0)
    return data


def entry_name(data: bytes) -> str:
    """The name of the entry for a file with this content."""
    return sha256(data).hexdigest()[:32]


def pack_pixels(pixels: NDArray[np.uint8]) -> bytes:
    """The entry for a picture. It holds the steps between neighbours, which compress better."""
    steps = np.diff(pixels, axis=1, prepend=np.uint8(0))
    return _HEADER.pack(_IMAGE, *pixels.shape[:2]) + steps.tobytes()


def animation_entry(data: bytes, animation: Animation) -> tuple[str, bytes]:
    """The name and the entry for a file's frames. It holds each one's steps from the one before."""
    count, height, width, _ = animation.frames.shape
    times = struct.pack(f"<II{count}d", count, animation.plays, *animation.milliseconds)
    steps = np.diff(animation.frames, axis=0, prepend=np.uint8(0))
    entry = _HEADER.pack(_ANIMATION, height, width) + times + steps.tobytes()
    return entry_name(_ANIMATION + data), entry


def pack_sound(rate: int, count: int, signal: NDArray[np.float32] | None) -> bytes:
    """The entry for a sound, as exact as `Sound.samples`; without a signal, only its header."""
    header = _HEADER.pack(_SOUND, rate, count)
    if signal is None:
        return header
    steps = np.diff(np.rint(signal * _FULL_SCALE).astype("<i2"), axis=0, prepend=np.int16(0))
    return header + struct.pack("<II", *steps.shape[::-1]) + bytes(steps)
