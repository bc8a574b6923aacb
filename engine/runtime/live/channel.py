"""One playing sound: its fades and its place, as a volume for each side."""

from collections.abc import Callable

from engine import maths
from engine.core.commands import SoundChanged, SoundPlayed
from engine.runtime.live.seams import Voice

RELEASE = 0.03
"""Seconds. A sound that ends more suddenly clicks."""
_QUARTER_TURN = 1.5707963267948966

Heard = tuple[float, float]
"""What a sound's place does to it: a gain, and a pan."""


class Ramp:
    """A number on its way to a target."""

    def __init__(self, value: float) -> None:
        self.value = self.target = self._start = value
        self._seconds = self._passed = 0.0

    def go(self, target: float, seconds: float) -> None:
        """Head for a target from here. Asking again for the same one doesn't start over."""
        if target != self.target:
            self._start, self.target, self._seconds, self._passed = self.value, target, seconds, 0
            self.advance(0)

    def advance(self, seconds: float) -> None:
        """Let time pass."""
        self._passed += seconds
        if self._passed >= self._seconds:
            self.value = self.target
        else:
            self.value = self._start + (self.target - self._start) * self._passed / self._seconds


class Channel:
    """A voice, and the request that it plays."""

    def __init__(self, played: SoundPlayed, voice: Voice, started: float) -> None:
        self.played, self.voice, self.started = played, voice, started
        self.volume, self.pan, self.pitch = map(Ramp, (played.volume, played.pan, played.pitch))
        self.presence = Ramp(0)
        """Rises to 1 as it fades in, and falls to 0 as it fades out."""
        self.presence.go(1, played.fade)
        self.locate: Callable[[], Heard] | None = None
        self.heard: Heard = 1, 0
        self.paused = True
        self.left: float | None = None
        """Seconds of an effect still to play; or of an ended loop's wait for a rollback."""
        self._volume: float | None = None
        self._shape = 1.0, 1.0, 1.0

    @property
    def is_ending(self) -> bool:
        """Whether it is fading out, or has."""
        return self.presence.target == 0

    def end(self, fade: float) -> None:
        """Fade out."""
        self.presence.go(0, max(fade, RELEASE))

    def change(self, to: SoundPlayed | SoundChanged, fade: float) -> None:
        """Head for the volume, pan and pitch that are given."""
        for ramp, value in (self.volume, to.volume), (self.pan, to.pan), (self.pitch, to.pitch):
            if value is not None:
                ramp.go(value, fade)

    def advance(self, seconds: float) -> None:
        """Let time pass."""
        for ramp in self.volume, self.pan, self.pitch, self.presence:
            if ramp.value != ramp.target:
                ramp.advance(seconds)

    def send(self, bus: float) -> None:
        """Tell the voice what has changed, at that volume of the player's."""
        gain, side = self.heard
        # Along a sine, two sounds that cross-fade keep their summed power level.
        if (presence := self.presence.value) < 1:
            gain *= maths.sin(presence * _QUARTER_TURN)
        if (volume := self.volume.value * gain * bus) != self._volume:
            self._volume = volume
            self.voice.set_volume(volume)
        pan = min(max(self.pan.value + side, -1), 1)
        far = maths.sin((1 - abs(pan)) * _QUARTER_TURN) if pan else 1
        shape = far if pan > 0 else 1, far if pan < 0 else 1, self.pitch.value
        if shape != self._shape:
            self._shape = shape
            self.voice.set_shape(*shape)

    def set_paused(self, paused: bool) -> None:
        """Keep the place in silence, or go on."""
        if paused != self.paused:
            self.paused = paused
            (self.voice.pause if paused else self.voice.play)()
