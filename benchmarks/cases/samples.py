"""The sample games, played by their bots without a window, for n seconds from the title."""

from importlib import import_module

from benchmarks.work import Work


def _start(name):
    return import_module(f"games.{name}").game.simulate(seed=1)


def bot_hesper(n, name):
    """A frame is one second of the game."""
    sim = _start(name)

    def frame():
        sim.autoplay(60)
        if sim.ended:
            raise RuntimeError(f"The bot quit {name}, so there is nothing left to time.")

    return Work(frame, list, lasts=n)
