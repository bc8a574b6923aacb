"""Plays sounds on the machine's audio device, if it has one."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cache
from time import monotonic
from typing import Any

from engine.assets.audio.sound import Sound
from engine.assets.audio.sound_file import quiet_stderr
from engine.assets.audio.synth import number

MAX_EFFECTS = 32
MAX_COPIES = 6
MAX_LOOPS = 16

# Copies of a sound that start closer together than this are heard as one louder copy.
_SAME_MOMENT = 0.012
_LONGEST_FRAME = 0.25
# Time for the device to play out what it has been sent.
_LATENCY = 0.5


@dataclass(slots=True, eq=False)
class _Voice:
    sound: Sound
    player: Any
    volume: float
    started: float
    frame: int


class Speakers:
    """The audio device. Without one every call does nothing, and no sound is ever decoded."""

    def __init__(self) -> None:
        self._new_player = _open_device()
        self._volume = 1.0
        self._frame = 0
        self._effects: list[_Voice] = []
        self._newest: dict[Sound, _Voice] = {}
        self._loops: dict[Sound, _Voice] = {}

    @property
    def volume(self) -> float:
        """The master volume, from 0 (mute) to 1. Setting it changes what is already playing."""
        return self._volume

    @volume.setter
    def volume(self, volume: float) -> None:
        if volume != self._volume:
            self._volume = number("volume", volume, 0, 1)
            for voice in (*self._effects, *self._loops.values()):
                self._set_volume(voice, voice.volume)

    def play(self, sound: Sound, volume: float = 1) -> None:
        """Play once. The same sound asked for again in the same frame plays once, at the loudest.

        Past `MAX_COPIES` of one sound or `MAX_EFFECTS` in all, the oldest is cut off.
        """
        if self._new_player is None or volume <= 0 or self._volume == 0:
            return
        twin = self._newest.get(sound)
        if twin and self._just_started(twin):
            if volume > twin.volume:
                self._set_volume(twin, volume)
            return
        self._drop_finished()
        copies = [voice for voice in self._effects if voice.sound == sound]
        if len(copies) >= MAX_COPIES:
            self._cut(copies[0])
        elif len(self._effects) >= MAX_EFFECTS:
            self._cut(self._effects[0])
        voice = self._newest[sound] = self._start(sound, volume, looping=False)
        self._effects.append(voice)

    def loop(self, playing: Mapping[Sound, float], paused: Collection[Sound] = ()) -> None:
        """Make the loops match: call it every frame with those to be heard and their volumes.

        A loop in `paused` keeps its place, any other stops, and one that stays never restarts.
        Only the first `MAX_LOOPS` of `playing` are heard.
        """
        if self._new_player is None:
            return
        self._frame += 1
        self._drop_finished()
        if len(playing) > MAX_LOOPS:
            playing = dict(list(playing.items())[:MAX_LOOPS])
        resting = 0
        for sound in [sound for sound in self._loops if sound not in playing]:
            player = self._loops[sound].player
            if sound not in paused or resting == MAX_LOOPS:
                del self._loops[sound]
                player.delete()
                continue
            resting += 1
            if player.playing:
                player.pause()
        for sound, volume in playing.items():
            voice = self._loops.get(sound)
            if voice is None:
                self._loops[sound] = self._start(sound, volume, looping=True)
                continue
            if voice.volume != volume:
                self._set_volume(voice, volume)
            if not voice.player.playing:
                voice.player.play()

    def close(self) -> None:
        """Stop everything. Later calls do nothing."""
        self.loop({})
        while self._effects:
            self._cut(self._effects[0])
        self._new_player = None

    def _just_started(self, voice: _Voice) -> bool:
        limit = _LONGEST_FRAME if voice.frame == self._frame else _SAME_MOMENT
        return monotonic() - voice.started < limit

    def _start(self, sound: Sound, volume: float, looping: bool) -> _Voice:
        assert self._new_player is not None
        voice = _Voice(sound, self._new_player(sound, looping), volume, 0, self._frame)
        self._set_volume(voice, volume)
        voice.player.play()
        voice.started = monotonic()
        return voice

    def _set_volume(self, voice: _Voice, volume: float) -> None:
        voice.volume = volume
        voice.player.volume = min(max(volume, 0), 1) * self._volume

    def _cut(self, voice: _Voice) -> None:
        voice.player.delete()
        self._effects.remove(voice)
        if self._newest.get(voice.sound) is voice:
            del self._newest[voice.sound]

    def _drop_finished(self) -> None:
        # pyglet clears the source at the end, but only while its event loop is running.
        now = monotonic() - _LATENCY
        for voice in self._effects[:]:
            if voice.player.source is None or voice.started + voice.sound.seconds < now:
                self._cut(voice)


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
