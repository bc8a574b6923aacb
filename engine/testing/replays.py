"""Replays as tests."""

import os

from engine.runtime.game import Game
from engine.runtime.replay.playback import Diverged, Playback, Replay
from engine.runtime.simulation import Simulation


def check_replay(game: Game, path: str | os.PathLike[str]) -> Simulation:
    """Play a replay to its end, and return the simulation for further asserts.

    It fails, saying when and in what, if the game doesn't play as recorded. A crash's replay
    raises that crash until it is mended.
    """
    __tracebackhide__ = True
    playback = Playback(game, Replay.load(path))
    try:
        playback.play_to(len(playback.replay))
    except Diverged as error:
        raise AssertionError(str(error)) from None
    return playback.sim
