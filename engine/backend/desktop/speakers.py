"""Plays sounds on the machine's audio device, if it has one."""

from collections.abc import Callable
from functools import cache
from typing import Any

from engine.assets.audio.sound import Sound
from engine.assets.decoders.sound_file import quiet_stderr


class PlayerVoice:
    """A pyglet player as a `Voice`."""

    def __init__(self, player: Any) -> None:
        self._player = player

    @property
    def finished(self) -> bool:
        # pyglet clears the source at the end, but only while its event loop is running.
        return self._player.source is None

    def play(self) -> None:
        self._player.play()

    def pause(self) -> None:
        self._player.pause()

    def set_volume(self, volume: float) -> None:
        self._player.volume = volume

    def stop(self) -> None:
        self._player.delete()


class Speakers:
    """The audio device as an `AudioOutput`. Without one, no sound is ever decoded."""

    def __init__(self) -> None:
        self._new_player = _open_device()

    def voice(self, sound: Sound, looping: bool) -> PlayerVoice | None:
        return PlayerVoice(self._new_player(sound, looping)) if self._new_player else None


@cache
def _open_device() -> Callable[[Sound, bool], Any] | None:
    """A function that makes a pyglet player for a sound, or None if nothing could be heard."""
    # The first use of pyglet.media opens the device, and drivers are noisy where there is none.
    with quiet_stderr():
        from pyglet import media

        if type(media.get_audio_driver()).__name__ == "SilentDriver":
            return None

    class Samples(media.Source):  # type: ignore[misc]
        """Reads a sound's own array. It loops by itself, as `Player.loop` leaves a gap."""

        def __init__(self, sound: Sound, looping: bool) -> None:
            self._samples, self._looping, self._next = sound.samples, looping, 0
            self.audio_format = media.codecs.AudioFormat(sound.samples.shape[1], 16, sound.rate)

        def is_precise(self) -> bool:
            return True

        def seek(self, timestamp: float) -> None:
            self._next = int(timestamp * self.audio_format.sample_rate)

        def get_audio_data(self, size: float, compensation_time: float = 0) -> Any:
            wanted = int(size) // self.audio_format.bytes_per_frame
            pieces = []
            while wanted and self._next < len(self._samples):
                pieces.append(self._samples[self._next : self._next + wanted])
                wanted -= len(pieces[-1])
                self._next += len(pieces[-1])
                if self._looping:
                    self._next %= len(self._samples)
            data = b"".join(piece.tobytes() for piece in pieces)
            return media.codecs.AudioData(data, len(data)) if data else None

    def new_player(sound: Sound, looping: bool) -> Any:
        player = media.Player()
        player.queue(Samples(sound, looping))
        return player

    return new_player
