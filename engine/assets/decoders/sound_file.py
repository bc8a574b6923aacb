"""WAV, OGG and MP3 files, read through soundfile."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.core.errors import BadFile

MAX_SECONDS = 600
MAX_BYTES = 128 * 2**20
# Ten minutes at 48 kHz. A small compressed file with a high rate could fill memory otherwise.
MAX_FRAMES = MAX_SECONDS * 48_000
# XAudio2, on Windows, takes no rate outside this range.
LOWEST_RATE, HIGHEST_RATE = 1000, 200_000


@contextmanager
def quiet_stderr() -> Iterator[None]:
    """Drop what C libraries print meanwhile. Decoders and audio drivers have no switch for it."""
    if sys.stderr is None:  # A windowed program has no terminal.
        yield
        return
    sys.stderr.flush()
    terminal = os.dup(2)
    try:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(terminal, 2)
        os.close(terminal)


@contextmanager
def _opened(data: bytes, name: str) -> Iterator[Any]:
    import soundfile

    try:
        with quiet_stderr(), soundfile.SoundFile(BytesIO(data)) as file:
            yield file
    except soundfile.LibsndfileError as error:
        cause = error.error_string.rstrip(".")
        raise BadFile(f"{name} can't be read ({cause}). Save it as WAV, OGG or MP3.") from None


def read_header(data: bytes, name: str) -> tuple[int, int]:
    """The rate and number of frames that `decode` gives. Raises `BadFile` for a bad file."""
    with _opened(data, name) as file:
        rate, count, channels = file.samplerate, file.frames, file.channels
    if channels > 2:
        raise BadFile(f"{name} has {channels} channels. Save it as mono or stereo.")
    if not 0 < count < 2**62:  # libsndfile gives the largest count to a file with no end.
        raise BadFile(f"{name} is empty or cut short. Save it again.")
    if count > min(MAX_FRAMES, MAX_SECONDS * rate):
        raise BadFile(
            f"{name} lasts {count / rate:,.0f} seconds, and the limit at {rate} Hz is "
            f"{min(MAX_SECONDS, MAX_FRAMES // rate)}. Shorten it."
        )
    up, down = _resampling(rate)
    return rate * up // down, -(-count * up // down)


def _resampling(rate: int) -> tuple[int, int]:
    """What to multiply and divide a rate by, so that every driver takes it. One or both are 1."""
    return -(-LOWEST_RATE // rate), -(-rate // HIGHEST_RATE)


def decode(data: bytes, name: str) -> NDArray[np.float32]:
    """The samples between -1 and 1, one row a frame, of a file that passed `read_header`."""
    with _opened(data, name) as file:
        # Not read as integers: libsndfile doesn't scale float files, which then come out silent.
        signal: NDArray[np.float32] = file.read(file.frames, dtype="float32", always_2d=True)
        up, down = _resampling(file.samplerate)
    if not len(signal):
        raise BadFile(f"{name} has no samples after its header. Save it again.")
    np.nan_to_num(signal, copy=False)
    np.clip(signal, -1, 1, out=signal)
    if down > 1:
        starts = np.arange(0, len(signal), down)
        signal = (np.add.reduceat(signal, starts) / down).astype(np.float32)
    elif up > 1:
        old, new = np.arange(len(signal)), np.arange(len(signal) * up) / up
        signal = np.column_stack([np.interp(new, old, one) for one in signal.T]).astype(np.float32)
    return signal
