"""A sound file that is decoded only as far as it has been heard."""

from io import BytesIO
from threading import Lock

import numpy as np
import soundfile
from numpy.typing import NDArray

from engine.assets.decoders.sound_file import quiet_stderr

_FULL_SCALE = np.float32(32767)
_LEAST_BLOCK = 16384


class _Forward(soundfile.SoundFile):  # type: ignore[misc]
    def seekable(self) -> bool:
        # Or soundfile seeks after each read, which makes an MP3's decoder start afresh and click.
        return False


class SoundReader:
    """Reads a file that passed `read_header`, from any thread. It keeps what it has decoded."""

    def __init__(self, data: bytes) -> None:
        with quiet_stderr():
            self._file = _Forward(BytesIO(data))
        self.rate: int = self._file.samplerate
        self._samples = np.empty((self._file.frames, self._file.channels), np.int16)
        self.decoded = 0
        """How many frames are ready."""
        self._lock = Lock()

    def frames(self, start: int, stop: int) -> NDArray[np.int16]:
        """Those rows of the samples. A damaged file ends where it can't be read."""
        with self._lock:
            if stop > self.decoded and not self._file.closed:
                left = len(self._samples) - self.decoded
                self._decode(min(max(stop - self.decoded, _LEAST_BLOCK), left))
            return self._samples[start : min(stop, self.decoded)]

    def _decode(self, count: int) -> None:
        try:
            signal = self._file.read(count, dtype="float32", always_2d=True)
        except soundfile.LibsndfileError:
            signal = self._samples[:0]
        signal = np.rint(np.clip(np.nan_to_num(signal), -1, 1) * _FULL_SCALE)
        self._samples[self.decoded : self.decoded + len(signal)] = signal
        self.decoded += len(signal)
        if len(signal) < count or self.decoded == len(self._samples):
            self._file.close()
