"""Decides which sounds are heard, and how loud."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from engine.assets.audio.stream import loop_frames
from engine.core.commands import SoundChanged, SoundPlayed
from engine.core.sounds import loop_key
from engine.runtime.live.channel import RELEASE, Channel, Heard
from engine.runtime.live.seams import AudioOutput

MAX_EFFECTS = 32
MAX_COPIES = 6
MAX_LOOPS = 16

# Copies of a sound that start closer together than this are heard as one louder copy.
_SAME_MOMENT = 0.012
# Time for the device to play out what it has been sent.
_LATENCY = 0.5
# An ended loop keeps its place for this long, in case a rollback undoes its end.
_SECOND_THOUGHTS = 0.5
_UNPLACED: Heard = 1, 0


class Mixer:
    """Keeps an output's voices in step with a game. Call `begin_frame` first on every frame."""

    def __init__(self, output: AudioOutput) -> None:
        self._output = output
        self._buses = 1.0, 1.0
        self._now: float | None = None
        self._effects: list[Channel] = []
        self._loops: dict[Any, Channel] = {}

    def begin_frame(self, now: float, effects: float = 1, music: float = 1) -> None:
        """Move fades on, let go of what has finished, and apply the player's two volumes."""
        seconds = 0 if self._now is None else now - self._now
        self._now, self._buses = now, (min(max(effects, 0), 1), min(max(music, 0), 1))
        for channel in self._effects[:]:
            # The first frame isn't counted, since making the samples may have taken long.
            if channel.left is None:
                channel.left = channel.played.sound.seconds + _LATENCY
            else:
                channel.left -= seconds * channel.pitch.value
            if channel.voice.finished or channel.left < 0 or _is_over(channel):
                self._cut(channel)
                continue
            channel.advance(seconds)
            channel.heard = channel.locate() if channel.locate else _UNPLACED
            self._send(channel)
        for key, channel in list(self._loops.items()):
            if _is_over(channel):
                channel.set_paused(True)
                channel.left = _SECOND_THOUGHTS if channel.left is None else channel.left - seconds
            # A loop finishes only with its device. `loop` starts it again.
            if channel.voice.finished or (channel.left or 0) < 0:
                self._loops.pop(key).voice.stop()
            elif not channel.paused:
                channel.advance(seconds)
                self._send(channel)

    def play(
        self, played: SoundPlayed, locate: Callable[[], Heard] | None = None
    ) -> Channel | None:
        """Play once. The same sound asked for again in the same frame plays once, at the loudest.

        Past `MAX_COPIES` of one sound or `MAX_EFFECTS` in all, the oldest is cut off.
        """
        heard = locate() if locate else _UNPLACED
        if played.name is not None:
            for channel in self._effects:
                if channel.played.name == played.name:
                    channel.end(played.fade)
        elif played.volume * heard[0] * self._bus(played) <= 0:
            return None
        copies = [channel for channel in self._effects if channel.played.sound == played.sound]
        for twin in copies:
            is_alike = (twin.played.name, twin.played.pitch) == (played.name, played.pitch)
            if is_alike and not twin.is_ending and (self._now or 0) - twin.started < _SAME_MOMENT:
                if played.volume * heard[0] > twin.volume.target * twin.heard[0]:
                    twin.locate, twin.heard = locate, heard
                    twin.change(played, 0)
                    self._send(twin)
                return None
        if len(copies) >= MAX_COPIES:
            self._cut(copies[0])
        elif len(self._effects) >= MAX_EFFECTS:
            self._cut(self._effects[0])
        if started := self._start(played, heard):
            started.locate = locate
            self._effects.append(started)
        return started

    def change(self, change: SoundChanged) -> None:
        """Stop or adjust all that is playing of a sound, or under a name."""
        for channel in *self._effects, *self._loops.values():
            if change.sound not in (channel.played.sound, channel.played.name):
                continue
            if not change.stop:
                channel.change(change, change.fade)
            # A loop that is paused belongs to another scene.
            elif not channel.paused:
                channel.end(change.fade)

    def restart(self, played: SoundPlayed) -> None:
        """A loop has been asked for anew, so if it has just ended, it starts from its beginning."""
        channel = self._loops.get(key := _identity(played))
        if channel and _is_over(channel):
            self._loops.pop(key).voice.stop()

    def loop(
        self,
        playing: Sequence[tuple[SoundPlayed, Heard]],
        paused: Collection[SoundPlayed] = (),
        fade: float | None = 0,
    ) -> None:
        """Make the loops match: call it every frame with those to be heard, and from where.

        A loop that stays never restarts, and one in `paused` keeps its place. Any other ends over
        `fade` seconds, or as new music fades in; with None, it plays on for now. Only the loudest
        `MAX_LOOPS` are heard.
        """
        audible = [each for each in playing if each[1][0] > 0]
        if len(audible) > MAX_LOOPS:
            audible.sort(key=lambda each: -each[0].volume * each[1][0])
        wanted = {_identity(played): (played, heard) for played, heard in audible[:MAX_LOOPS]}
        if fade is not None:
            self._rest(wanted, {*map(_identity, paused)}, fade)
        for key, (played, heard) in wanted.items():
            if not (channel := self._loops.get(key)):
                if started := self._start(played, heard):
                    self._loops[key] = started
                continue
            channel.change(played, played.fade)
            channel.presence.go(1, max(played.fade, RELEASE))
            channel.played, channel.heard, channel.left = played, heard, None
            self._send(channel)
            channel.set_paused(False)

    def stop(self) -> None:
        """Stop everything at once."""
        for channel in *self._effects, *self._loops.values():
            channel.voice.stop()
        self._effects, self._loops = [], {}

    def _rest(
        self, wanted: Mapping[Any, tuple[SoundPlayed, Heard]], paused: set[Any], fade: float
    ) -> None:
        unheard = [(key, channel) for key, channel in self._loops.items() if key not in wanted]
        for key, _ in unheard[: -2 * MAX_LOOPS]:
            self._loops.pop(key).voice.stop()
        for key, channel in unheard[-2 * MAX_LOOPS :]:
            if key in paused and not channel.is_ending:
                channel.set_paused(True)
            elif channel.paused:
                channel.presence.go(0, 0)
            elif not channel.is_ending:
                # Music that gives way to other music goes as that comes.
                rising = (
                    played.fade
                    for other, (played, _) in wanted.items()
                    if _is_music(played) and _is_music(channel.played)
                    if other not in self._loops or self._loops[other].presence.value < 1
                )
                channel.end(max(fade, *rising, 0))

    def _start(self, played: SoundPlayed, heard: Heard) -> Channel | None:
        loop = loop_frames(played.sound, played.part) if played.loop else None
        steered = played.name is not None or played.at is not None or played.loop
        voice = self._output.voice(played.sound, loop, steered and not _is_music(played))
        if voice is None:
            return None
        channel = Channel(played, voice, self._now or 0)
        channel.heard = heard
        self._send(channel)
        channel.set_paused(False)
        return channel

    def _bus(self, played: SoundPlayed) -> float:
        return self._buses[_is_music(played)]

    def _send(self, channel: Channel) -> None:
        channel.send(self._bus(channel.played))

    def _cut(self, channel: Channel) -> None:
        channel.voice.stop()
        self._effects.remove(channel)


def _is_music(played: SoundPlayed) -> bool:
    return played.loop and played.at is None if played.music is None else bool(played.music)


def _is_over(channel: Channel) -> bool:
    return channel.is_ending and channel.presence.value == 0


def _identity(loop: SoundPlayed) -> Any:
    return loop_key(loop), loop.sound, loop.part
