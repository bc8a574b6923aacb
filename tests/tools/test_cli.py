import json
import os
import shlex
import subprocess
import sys

import pytest
from PIL import Image

from tests.ldtk_files import write_full_project

GAME = """
from engine import *

def level(world):
    world.spawn(Position(8, 8), Velocity(60, 0), Sprite({image}))
    world.add_systems(move)

game = Game("Tiny", level, size=(64, 32))
if __name__ == "__main__":
    main(game)
"""


@pytest.fixture
def python(tmp_path):
    (tmp_path / "tiny.py").write_text(GAME.format(image="Image.solid(4, 4, 'red')"))

    def run(*arguments, **env):
        command, env = [sys.executable, *arguments], os.environ | env
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)

    return run


def report(result):
    assert (result.returncode, result.stderr) == (0, "")
    return json.loads(result.stdout.splitlines()[-1])


def complaint(result):
    assert result.returncode
    [line] = result.stderr.splitlines()
    return line


@pytest.mark.parametrize("name", ["snake", "invaders", "dungeon"])
def test_both_ways_to_start_a_sample_give_the_same_report(python, data_folder, name):
    options = "--headless", "--bot", "--seed", "4", "--ticks", "300"
    by_name = report(python("-m", "engine", "play", name, *options))
    assert by_name == report(python("-m", f"games.{name}", *options))
    assert (by_name["game"], by_name["ticks"]) == (name, 300)
    assert {"digest", "score"} <= by_name.keys()
    assert not list(data_folder.iterdir())


def test_a_file_plays_the_same_as_a_script_and_through_the_command(python):
    as_script = report(python("tiny.py", "--headless"))
    assert as_script == report(python("-m", "engine", "play", "tiny.py", "--headless"))


@pytest.mark.gl
def test_a_headless_screenshot_shows_the_last_tick(python, tmp_path):
    report(python("tiny.py", "--headless", "--ticks", "10", "--screenshot", "new/shot.png"))
    with Image.open(tmp_path / "new/shot.png") as shot:
        assert (shot.size, shot.getbbox()) == ((64, 32), (16, 6, 20, 10))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["play", "snaek"], "Did you mean 'snake'?"),
        (["play", "gone.py"], "gone.py doesn't exist"),
        (["play", "tiny.py", "--bot", "--headless"], "Tiny has no bot"),
        (["play", "tiny.py", "--ticks", "-1"], "--ticks"),
        (["plya"], "plya"),
    ],
)
def test_a_mistake_is_one_line(python, arguments, words):
    assert words in complaint(python("-m", "engine", *arguments))


@pytest.mark.parametrize("content", [None, b"not a picture"])
def test_a_missing_or_broken_image_is_one_line_with_the_place(python, tmp_path, content):
    (tmp_path / "tiny.py").write_text(GAME.format(image="Image.load('hero.png')"))
    if content:
        (tmp_path / "hero.png").write_bytes(content)
    line = complaint(python("-m", "engine", "play", "tiny.py", "--headless"))
    assert "tiny.py:5" in line
    assert "hero.png" in line


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")
def test_no_display_is_one_line_with_the_cure(python):
    assert "--headless" in complaint(python("tiny.py", DISPLAY=""))


@pytest.mark.skipif(sys.platform != "linux", reason="hides Linux's GL libraries")
def test_no_gl_is_one_line_with_the_cure_and_headless_play_needs_none(python):
    without_gl = (
        "import ctypes, runpy, sys\n"
        "load = ctypes.CDLL.__init__\n"
        "def refuse(self, name, *rest, **more):\n"
        "    if 'GL' in str(name): raise OSError(f'{name}: cannot open shared object file')\n"
        "    load(self, name, *rest, **more)\n"
        "ctypes.CDLL.__init__ = refuse\n"
        "runpy.run_path('tiny.py', run_name='__main__')"
    )
    assert report(python("-c", without_gl, "--headless", DISPLAY=""))["ticks"] == 600
    result = python("-c", without_gl, "--headless", "--screenshot", "x.png", DISPLAY="")
    assert "apt install libgl1" in complaint(result)


def test_importing_the_engine_loads_no_heavy_library(python):
    heavy = "{'pyglet', 'uharfbuzz', 'PIL', 'soundfile', 'typer', 'backports.zstd'}"
    result = python("-c", f"import sys, engine; print({heavy} & sys.modules.keys())")
    assert result.stdout == "set()\n"


def test_a_mistake_during_a_tick_is_one_line_with_the_place_and_a_replay(python, tmp_path):
    source = (tmp_path / "tiny.py").read_text()
    (tmp_path / "tiny.py").write_text(source.replace("(move)", "(lambda w: w.input.held('lfet'))"))
    line = complaint(python("tiny.py", "--headless"))
    assert all(part in line for part in ("tiny.py:6", "Did you mean 'left'?", "hesper replay"))
    again = python("-m", "engine", *shlex.split(line.partition("again: hesper")[2]), "--headless")
    assert again.returncode == 1
    assert "on tick 1, as it did" in again.stderr


@pytest.mark.parametrize("ending", ["main(game)", "game.run()"])
def test_a_file_that_plays_itself_unguarded_takes_the_commands_options(python, tmp_path, ending):
    source = (tmp_path / "tiny.py").read_text().partition("if __name__")[0]
    (tmp_path / "tiny.py").write_text(source + ending)
    result = python("-m", "engine", "play", "tiny.py", "--headless", "--ticks", "7")
    assert report(result)["ticks"] == 7


@pytest.mark.gl
def test_view_shows_one_level_of_a_project(python, tmp_path):
    write_full_project(tmp_path)
    view = "-m", "engine", "view", "game.ldtk", "--screenshot", "cave.png", "--level"
    assert python(*view, "Cave").returncode == 0
    assert Image.open(tmp_path / "cave.png").size == (16, 16)
    assert "Did you mean 'Cave'" in complaint(python(*view, "Cove"))
