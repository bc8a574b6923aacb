"""One playing of a sound as stereo samples, for a device that only takes a stream of them."""

import numpy as np
from numpy.typing import NDArray

from engine.assets.audio.sound import Sound

SEAM_SECONDS = 0.005
"""The end of a loop's part is blended, for this long, into what comes before its start."""
_GLIDE_SECONDS = 0.02


def loop_frames(sound: Sound, part: tuple[float, float] | None) -> tuple[int, int, int]:
    """Where a loop starts and ends, and how much of its end is blended, in frames."""
    start, end = (round(seconds * sound.rate) for seconds in part or (0, sound.seconds))
    whole = start == 0 and end == round(sound.seconds * sound.rate)
    return start, end, 0 if whole else round(SEAM_SECONDS * sound.rate)


class Stream:
    """Reads a sound in order, round its loop, at a pitch and with a gain for each side."""

    def __init__(self, sound: Sound, loop: tuple[int, int, int] | None) -> None:
        self.sound, self._loop = sound, loop
        self.shape = 1.0, 1.0, 1.0
        """The left gain, the right gain and the pitch. Another thread may set it."""
        self._gains: tuple[float, float] | None = None
        self._next = 0
        self._held: NDArray[np.int16] = np.zeros((0, 2), np.int16)
        """Frames that were read ahead, to interpolate between."""
        self._phase = 0.0

    def read(self, count: int) -> NDArray[np.int16]:
        """The next frames, in two columns. There are fewer only at the end."""
        left, right, pitch = self.shape
        before, self._gains = self._gains or (left, right), (left, right)
        is_resampled = pitch != 1 or len(self._held)
        signal = self._resampled(count, pitch) if is_resampled else self._take(count)
        if before == (left, right) == (1, 1):
            return signal.astype(np.int16, copy=False)
        share = np.minimum(np.arange(len(signal)) / (_GLIDE_SECONDS * self.sound.rate), 1)
        gains = before + np.outer(share, np.subtract((left, right), before))
        return (signal * gains).astype(np.int16)  # type: ignore[no-any-return]

    def _resampled(self, count: int, pitch: float) -> NDArray[np.int16] | NDArray[np.float64]:
        places = self._phase + np.arange(count + 1) * pitch
        wanted = max(int(places[-1]) + 2 - len(self._held), 0)
        frames = np.concatenate((self._held, self._take(wanted)))
        passed = int(places[-1])
        self._held, self._phase = frames[passed:], places[-1] - passed
        places = places[:-1][places[:-1] < len(frames) - 1]
        index, share = places.astype(np.intp), (places % 1)[:, None]
        return frames[index] * (1 - share) + frames[index + 1] * share  # type: ignore[no-any-return]

    def _take(self, count: int) -> NDArray[np.int16]:
        pieces = [np.zeros((0, 2), np.int16)]
        while count > 0:
            first = self._next
            last = min(first + count, self._loop[1]) if self._loop else first + count
            piece = self._blended(self.sound.frames(first, last), first)
            pieces.append(np.broadcast_to(piece, (len(piece), 2)))
            count, self._next = count - len(piece), first + len(piece)
            # A file may hold less than its header says.
            if self._loop and (self._next >= self._loop[1] or not len(piece)):
                if self._next <= self._loop[0]:
                    break
                self._next = self._loop[0]
            elif not len(piece):
                break
        return np.concatenate(pieces)

    def _blended(self, piece: NDArray[np.int16], first: int) -> NDArray[np.int16]:
        start, end, seam = self._loop or (0, 0, 0)
        if not seam or first + len(piece) <= end - seam:
            return piece
        lead_in = self.sound.frames(max(start - seam, 0), start)
        lead_in = np.pad(lead_in, ((seam - len(lead_in), 0), (0, 0)))
        places = np.arange(first, first + len(piece)) - (end - seam)
        share = (np.maximum(places + 1, 0) / seam)[:, None]
        mixed = piece * (1 - share) + lead_in[np.maximum(places, 0)] * share
        return np.rint(mixed).astype(np.int16)
