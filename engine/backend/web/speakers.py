"""Plays sounds through Web Audio. The mixer decides which, and how loud."""

from typing import Any

import numpy as np

from engine.assets import sources
from engine.assets.audio.sound import Sound
from engine.assets.decoders.decoded import DecodedSource

_KEPT_BYTES = 64 << 20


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

    def stop(self) -> None:
        self._voice.stop()


class WebSpeakers:
    """The page's `Speakers` as an `AudioOutput`. A browser is silent until the first gesture."""

    def __init__(self, speakers: Any) -> None:
        self._speakers = speakers
        self._clips: dict[str, tuple[Any, int]] = {}
        """The browser's copy of each sound and its size, with the latest played last."""

    def voice(self, sound: Sound, looping: bool) -> WebVoice | None:
        if not self._speakers.unlocked:
            return None
        return WebVoice(self._speakers.voice(self._clip(sound), looping))

    def _clip(self, sound: Sound) -> Any:
        clips = self._clips
        if not (known := clips.pop(sound.key, None)):
            known = self._new_clip(sound), int(8 * sound.seconds * sound.rate)
            while clips and known[1] + sum(size for _, size in clips.values()) > _KEPT_BYTES:
                del clips[next(iter(clips))]
        clips[sound.key] = known
        return known[0]

    def _new_clip(self, sound: Sound) -> Any:
        source = sources.current()
        if isinstance(source, DecodedSource) and source.left_encoded(sound.to_bytes()):
            return self._speakers.decode(sound.to_bytes())
        channels = np.ascontiguousarray(sound.samples.T, np.float32)
        channels /= 32768
        return self._speakers.clip(channels.ravel(), len(channels), sound.rate)
