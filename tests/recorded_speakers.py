"""The desktop's voices, playing into an array instead of a device."""

import numpy as np

from engine import Game
from engine.assets.audio.stream import Stream
from engine.backend.desktop.speakers import PlayerVoice
from engine.runtime.live.soundtrack import Soundtrack

RATE = 44100
FRAME = RATE // 60


class Player:
    """As a driver's: it pulls samples, and glides to each new volume."""

    def __init__(self, stream):
        self.source, self.volume, self.playing, self._last = stream, 1, False, None

    def play(self):
        self.playing = True

    def pause(self):
        self.playing = False

    def delete(self):
        self.source = None

    def pull(self):
        samples = self.source.read(FRAME) / 32767
        gains = np.linspace(self.volume if self._last is None else self._last, self.volume, FRAME)
        self._last = self.volume
        if len(samples) < FRAME:
            self.source = None
        return np.pad(samples, ((0, FRAME - len(samples)), (0, 0))) * gains[:, None]


class Recording:
    """A game, a frame for each tick, and all that comes out of its speakers."""

    def __init__(self, scene=lambda world: None, **options):
        self.sim = Game("Sounds", scene).simulate(**options)
        self.players, self.started = [], []
        self._soundtrack, self._frames = Soundtrack(self), 0

    @property
    def world(self):
        return self.sim.world

    def voice(self, sound, loop, steered):
        self.started.append(sound)
        self.players.append(Player(stream := Stream(sound, loop)))
        return PlayerVoice(self.players[-1], stream, lambda: None)

    def frame(self, ticks=1, silent=False):
        self.sim.step(ticks)
        self._frames += 1
        self._soundtrack.update(self.sim.stage, self.sim.stage.settings, self._frames / 60, silent)
        heard = [player.pull() for player in self.players if player.source and player.playing]
        return sum(heard, np.zeros((FRAME, 2)))

    def listen(self, seconds):
        return np.concatenate([self.frame() for _ in range(round(seconds * 60))])


def level(samples, hertz):
    """The amplitude of one frequency on the left and on the right."""
    wave = np.exp(-2j * np.pi * hertz * np.arange(len(samples)) / RATE)
    return tuple(2 * np.abs(wave @ samples) / len(samples))


def levels(samples, hertz, seconds=0.1):
    """The left side's amplitude in each stretch of so many seconds."""
    size = round(seconds * RATE)
    return np.array([level(samples[i : i + size], hertz)[0] for i in range(0, len(samples), size)])


def sharpest_step(samples):
    """A click shows as a step that no wave in the sound makes."""
    return np.abs(np.diff(samples, axis=0)).max()
