"""Plays sounds on the machine's audio device, if it has one."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from time import monotonic
from typing import Any

from engine.assets.audio.sound import Sound
from engine.assets.audio.stream import Stream
from engine.assets.decoders.sound_file import quiet_stderr

_RETRY_SECONDS = 1
# Pan and pitch are in the samples, since not every driver has them. So a change is heard only
# after what is buffered; but a short buffer runs dry when the machine stalls.
_BUFFER_SECONDS, _STEERED_BUFFER_SECONDS = 0.9, 0.15


class PlayerVoice:
    """A pyglet player as a `Voice`. If the device is lost, it calls `on_lost` and is finished."""

    def __init__(self, player: Any, stream: Stream, on_lost: Callable[[], None]) -> None:
        self._player, self._stream, self._on_lost = player, stream, on_lost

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

    def set_shape(self, left: float, right: float, pitch: float) -> None:
        self._stream.shape = left, right, pitch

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

    def voice(
        self, sound: Sound, loop: tuple[int, int, int] | None, steered: bool
    ) -> PlayerVoice | None:
        if self._new_player is None or monotonic() < self._silent_until:
            return None
        # The first samples are made here, so that a fault in them isn't taken for a lost device.
        sound.frames(0, 1)
        stream, buffer = (
            Stream(sound, loop),
            _STEERED_BUFFER_SECONDS if steered else _BUFFER_SECONDS,
        )
        return PlayerVoice(self._new_player(stream, buffer), stream, self._on_lost)

    def _on_lost(self) -> None:
        self._silent_until = monotonic() + _RETRY_SECONDS


@cache
def _open_device() -> Callable[[Stream, float], Any] | None:
    """A function that makes a pyglet player with so long a buffer; None without a device."""
    # The first use of pyglet.media opens the device, and drivers are noisy where there is none.
    with quiet_stderr():
        from pyglet import media

        if type(media.get_audio_driver()).__name__ == "SilentDriver":
            return None

    from pyglet.media.drivers.base import AbstractAudioPlayer

    class Samples(media.Source):  # type: ignore[misc]
        """Reads a stream, which loops by itself, as `Player.loop` leaves a gap."""

        def __init__(self, stream: Stream) -> None:
            self._stream = stream
            self.audio_format = media.codecs.AudioFormat(2, 16, stream.sound.rate)

        def is_precise(self) -> bool:
            return True

        def seek(self, timestamp: float) -> None:
            """pyglet asks only for the start, where a new stream already is."""

        def get_audio_data(self, size: float, compensation_time: float = 0) -> Any:
            data = self._stream.read(int(size) // self.audio_format.bytes_per_frame).tobytes()
            return media.codecs.AudioData(data, len(data)) if data else None

    def new_player(stream: Stream, buffer_seconds: float) -> Any:
        # The driver reads this when the player first plays, which the mixer has it do at once.
        AbstractAudioPlayer.audio_buffer_length = buffer_seconds
        player = media.Player()
        player.queue(Samples(stream))
        return player

    return new_player
