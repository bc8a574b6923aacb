"""Records each game's bot, and exports part of the replay as the README's picture.

Run it from the repository's root: python -m docs.pictures.make_games
"""

from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from engine.core.ticks import TICK_RATE
from engine.runtime.recorder import Recorder
from engine.tools.gif import export_gif

# The seconds at which each picture starts and stops, and its frames a second.
CLIPS = {"snake": (100, 108, 20), "invaders": (16, 24, 20), "dungeon": (21, 25, 12)}


def make_picture(name: str) -> None:
    game, (start, stop, fps) = import_module(f"games.{name}").game, CLIPS[name]
    recorder = Recorder(game, seed=1)
    for _ in range(stop * TICK_RATE):
        recorder.sim.ask_bot()
        recorder.step()
    with TemporaryDirectory() as folder:
        recorder.save(replay := Path(folder, "bot.replay"))
        export_gif(game, replay, Path(__file__).parent / f"{name}.gif", start=start, fps=fps)


if __name__ == "__main__":
    for name in CLIPS:
        make_picture(name)
