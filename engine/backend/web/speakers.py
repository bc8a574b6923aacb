"""Plays sounds through Web Audio. The mixer decides which, and how loud."""

from typing import Any

import numpy as np

from engine.assets.audio.sound import Sound

_KEPT_BYTES = 64 << 20

Loop = tuple[int, int, int] | None


class WebVoice:
    """The page's `Voice`."""

    def __init__(self, voice: Any) -> None:
        self._voice = voice

    @property
    def finished(self) -> bool:
        return bool(self._voice.finished)

    def play(self) -> None:
        self._voice.play()

    def pause(self) -> None:
        self._voice.pause()

    def set_volume(self, volume: float) -> None:
        self._voice.setVolume(float(volume))

    def set_shape(self, left: float, right: float, pitch: float) -> None:
        self._voice.setShape(float(left), float(right), float(pitch))

    def stop(self) -> None:
        self._voice.stop()


class WebSpeakers:
    """The page's `Speakers` as an `AudioOutput`. A browser is silent until the first gesture."""

    def __init__(self, speakers: Any) -> None:
        self._speakers = speakers
        self._clips: dict[object, tuple[Any, int]] = {}
        """The browser's copy of each sound and its size, with the latest played last."""

    def voice(self, sound: Sound, loop: Loop, steered: bool) -> WebVoice | None:
        if not self._speakers.unlocked:
            return None
        return WebVoice(self._speakers.voice(self._clip(sound, loop), loop is not None))

    def _clip(self, sound: Sound, loop: Loop) -> Any:
        # A loop of a part has a blended seam, so it needs a copy of its own.
        loop = loop if loop and loop[2] else None
        clips, key = self._clips, (sound.key, loop)
        if not (known := clips.pop(key, None)):
            known = self._new_clip(sound, loop), int(8 * sound.seconds * sound.rate)
            while clips and known[1] + sum(size for _, size in clips.values()) > _KEPT_BYTES:
                del clips[next(iter(clips))]
        clips[key] = known
        return known[0]

    def _new_clip(self, sound: Sound, loop: Loop) -> Any:
        seconds = [frames / sound.rate for frames in loop or ()]
        if sound.is_long_file:
            return self._speakers.decode(sound.to_bytes(), *seconds)
        channels = np.ascontiguousarray(sound.samples.T, np.float32)
        channels /= 32768
        return self._speakers.clip(channels.ravel(), len(channels), sound.rate, *seconds)
