"""The `hesper` command, run in this process so that Python's start hides nothing."""

import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
from io import StringIO
from unittest.mock import patch

from engine import Image, main
from engine.runtime.replay.playback import Playback, Replay
from engine.testing import check_replay
from engine.tools.cli import app
from engine.tools.loading.discovery import load_game
from engine.tools.replay.viewer import ReplayViewer

from ..scenes import SERIALS, each, game_of
from ..timing import flat, linear
from .files import new_folder, write_tiled

GAME = """
from engine import Game, Image, Position, Sprite, Velocity, standard_systems, tr

def scene(world):
    for i in range({entities}):
        world.spawn(Position(i % 320, i % 180), Velocity(1, 1), Sprite(Image.circle(4)))
    world.add_systems(standard_systems)

game = Game("Sweep", scene, bot=lambda world: ["left"] * (world.tick % 2){options})
"""


def _write(entities=3, more="", options=""):
    file = new_folder() / f"swept_{next(SERIALS)}.py"
    file.write_text(GAME.format(entities=entities, options=options) + more)
    return file


def _hesper(*arguments):
    with redirect_stdout(StringIO()), redirect_stderr(StringIO()):
        app(list(map(str, arguments)), standalone_mode=False)


def _recorded(entities, ticks):
    file = _write(entities)
    replay = file.with_suffix(".replay")
    _hesper("play", file, "--headless", "--bot", "--ticks", ticks, "--record", replay)
    return file, replay


@linear(50, once=True)
def play_many_entities(n):
    return lambda: _recorded(n, 10)


@linear(50, once=True)
def play_many_ticks(n):
    return lambda: _recorded(3, n)


@linear(50, once=True)
def a_game_that_calls_main(n):
    game = game_of(n)

    def run():
        arguments = patch.object(sys, "argv", ["game.py", "--headless", "--ticks", "10"])
        with arguments, redirect_stdout(StringIO()):
            main(game)

    return run


@linear(50, once=True)
def replay_many_ticks(n):
    file, replay = _recorded(3, n)
    return lambda: _hesper("replay", replay, "--headless", "--game", file)


@linear(50, once=True)
def check_a_replay(n):
    file, replay = _recorded(3, n)
    return lambda: check_replay(load_game(str(file)), replay)


@linear(2, once=True)
def replay_as_a_gif(n):
    file, replay = _recorded(3, n)
    return lambda: _hesper("replay", replay, "--game", file, "--gif", file.with_suffix(".gif"))


@flat(50)
def a_frame_of_the_first_seek_in_a_replay(n):
    file, replay = _recorded(3, 1000 + n)
    game, recorded = load_game(str(file)), Replay.load(replay)

    def run():
        viewer = ReplayViewer(Playback(game, recorded))
        viewer.seek(len(recorded))
        viewer.advance(1 / 60)

    return run


@linear(20, once=True)
def translate(n):
    file = _write(
        more="".join(f"tr('Line {i}')\n" for i in range(n)), options=", translations='po'"
    )
    file.with_name("po").mkdir()
    return lambda: [_hesper("translate", file, *more) for more in (["--add", "de"], [])]


@linear(20, once=True)
def view(n):
    file = write_tiled(n)
    return lambda: _hesper("view", file, "--screenshot", file.with_name("whole.png"))


@flat(3, once=True)
def new_among_many_files(n):
    folder = new_folder()
    each(n, lambda i: (folder / f"{i}.txt").touch())()

    def run():
        with chdir(folder):
            _hesper("new", "rocks")

    return run


@linear(3, once=True)
def build_a_page_of_many_images(n):
    file = _write(more=f"ART = [Image.load(f'art/{{i}}.png') for i in range({n})]")
    file.with_name("art").mkdir()
    for i in range(n):
        Image.solid(9, 9, (i % 256, i // 256, 0)).to_pillow().save(file.parent / f"art/{i}.png")
    return lambda: _hesper("build", file, "--web", "--out", file.with_name("dist"))
