"""Decides which sounds are heard, and how loud."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from engine.assets.audio.sound import Sound
from engine.runtime.live.seams import AudioOutput, Voice

MAX_EFFECTS = 32
MAX_COPIES = 6
MAX_LOOPS = 16

# Copies of a sound that start closer together than this are heard as one louder copy.
_SAME_MOMENT = 0.012
# Time for the device to play out what it has been sent.
_LATENCY = 0.5


@dataclass(slots=True, eq=False)
class _Channel:
    sound: Sound
    voice: Voice
    volume: float
    started: float
    ends: float | None = None
    """Set on the next frame, since decoding the sound may have taken long."""
    paused: bool = False


class Mixer:
    """Keeps an output's voices in step with a game. Call `begin_frame` first on every frame."""

    def __init__(self, output: AudioOutput) -> None:
        self._output = output
        self._volume = 1.0
        self._now = 0.0
        self._effects: list[_Channel] = []
        self._newest: dict[Sound, _Channel] = {}
        self._loops: dict[Sound, _Channel] = {}

    def begin_frame(self, now: float, volume: float = 1) -> None:
        """Let go of finished effects, and apply the master volume to all that is playing."""
        self._now = now
        for channel in self._effects[:]:
            if channel.ends is None:
                channel.ends = now + channel.sound.seconds + _LATENCY
            if channel.voice.finished or channel.ends < now:
                self._cut(channel)
        # A loop finishes only with its device. `loop` starts it again.
        for sound in [sound for sound, channel in self._loops.items() if channel.voice.finished]:
            self._loops.pop(sound).voice.stop()
        if volume != self._volume:
            self._volume = volume
            for channel in (*self._effects, *self._loops.values()):
                self._set_volume(channel, channel.volume)

    def play(self, sound: Sound, volume: float = 1) -> None:
        """Play once. The same sound asked for again in the same frame plays once, at the loudest.

        Past `MAX_COPIES` of one sound or `MAX_EFFECTS` in all, the oldest is cut off.
        """
        if volume <= 0 or self._volume <= 0:
            return
        twin = self._newest.get(sound)
        if twin and self._now - twin.started < _SAME_MOMENT:
            if volume > twin.volume:
                self._set_volume(twin, volume)
            return
        copies = [channel for channel in self._effects if channel.sound == sound]
        if len(copies) >= MAX_COPIES:
            self._cut(copies[0])
        elif len(self._effects) >= MAX_EFFECTS:
            self._cut(self._effects[0])
        if channel := self._start(sound, volume, looping=False):
            self._newest[sound] = channel
            self._effects.append(channel)

    def loop(self, playing: Mapping[Sound, float], paused: Collection[Sound] = ()) -> None:
        """Make the loops match: call it every frame with those to be heard and their volumes.

        A loop in `paused` keeps its place, any other stops, and one that stays never restarts.
        Only the first `MAX_LOOPS` of `playing` are heard.
        """
        if len(playing) > MAX_LOOPS:
            playing = dict(list(playing.items())[:MAX_LOOPS])
        self._rest([sound for sound in self._loops if sound not in playing], paused)
        for sound, volume in playing.items():
            channel = self._loops.get(sound)
            if channel is None:
                if channel := self._start(sound, volume, looping=True):
                    self._loops[sound] = channel
                continue
            if channel.volume != volume:
                self._set_volume(channel, volume)
            if channel.paused:
                channel.paused = False
                channel.voice.play()

    def stop(self) -> None:
        """Stop everything."""
        self.loop({})
        while self._effects:
            self._cut(self._effects[0])

    def _rest(self, unheard: Iterable[Sound], paused: Collection[Sound]) -> None:
        resting = 0
        for sound in unheard:
            channel = self._loops[sound]
            if sound not in paused or resting == MAX_LOOPS:
                del self._loops[sound]
                channel.voice.stop()
                continue
            resting += 1
            if not channel.paused:
                channel.paused = True
                channel.voice.pause()

    def _start(self, sound: Sound, volume: float, looping: bool) -> _Channel | None:
        voice = self._output.voice(sound, looping)
        if voice is None:
            return None
        channel = _Channel(sound, voice, volume, self._now)
        self._set_volume(channel, volume)
        voice.play()
        return channel

    def _set_volume(self, channel: _Channel, volume: float) -> None:
        channel.volume = volume
        channel.voice.set_volume(min(max(volume, 0), 1) * min(max(self._volume, 0), 1))

    def _cut(self, channel: _Channel) -> None:
        channel.voice.stop()
        self._effects.remove(channel)
        if self._newest.get(channel.sound) is channel:
            del self._newest[channel.sound]
