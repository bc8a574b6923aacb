"""Plays sounds on the machine's audio device, if it has one."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from time import monotonic
from typing import Any

from engine.assets.audio.sound import Sound
from engine.assets.decoders.sound_file import quiet_stderr

_RETRY_SECONDS = 1


class PlayerVoice:
    """A pyglet player as a `Voice`. If the device is lost, it calls `on_lost` and is finished."""

    def __init__(self, player: Any, on_lost: Callable[[], None]) -> None:
        self._player, self._on_lost = player, on_lost

    @property
    def finished(self) -> bool:
        # pyglet clears the source at the end, but only while its event loop is running.
        return self._player is None or self._player.source is None

    def play(self) -> None:
        self._attempt(lambda player: player.play())

    def pause(self) -> None:
        self._attempt(lambda player: player.pause())

    def set_volume(self, volume: float) -> None:
        self._attempt(lambda player: setattr(player, "volume", volume))

    def stop(self) -> None:
        self._attempt(lambda player: player.delete())
        self._player = None

    def _attempt(self, action: Callable[[Any], object]) -> None:
        if self._player is None:
            return
        try:
            action(self._player)
        # Without its device, XAudio2's player fails on whichever of its parts has become None.
        except Exception:
            player, self._player = self._player, None
            with suppress(Exception):
                player.pause()
            # Or pyglet would revive it when the device comes back, with nobody to stop it.
            player._audio_player = None
            self._on_lost()


class Speakers:
    """The audio device as an `AudioOutput`. Without one, no sound is ever decoded.

    While the device is lost the game plays on in silence, and it is tried again each second.
    """

    def __init__(self) -> None:
        self._new_player = _open_device()
        self._silent_until = 0.0

    def voice(self, sound: Sound, looping: bool) -> PlayerVoice | None:
        if self._new_player is None or monotonic() < self._silent_until:
            return None
        return PlayerVoice(self._new_player(sound, looping), self._on_lost)

    def _on_lost(self) -> None:
        self._silent_until = monotonic() + _RETRY_SECONDS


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
