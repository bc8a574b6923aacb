"""A slip as the terminal shows it, by each way of starting a game."""

import subprocess
import sys

import pytest

GAME = """\
from engine import *
{top}
def level(world):
    {scene}
game = Game("Slips", level)
{start}
"""
PLAY = "-m", "engine", "play"


def python(folder, *arguments):
    command = [sys.executable, *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def complaint(folder, *arguments, top="", scene="pass", start="main(game)"):
    (folder / "game.py").write_text(GAME.format(top=top, scene=scene, start=start))
    result = python(folder, *arguments)
    assert result.returncode
    assert len(result.stderr.splitlines()) < 10
    return result.stderr


@pytest.mark.parametrize("way", [(*PLAY, "game.py"), ("game.py",)], ids=["hesper", "python"])
@pytest.mark.parametrize(
    ("slip", "place", "cure"),
    [
        ({"top": "def broken()"}, "line 2", "expected ':'"),
        ({"top": "Image.load('ship.png')"}, "game.py:2: ", "put the file there"),
        ({"top": "Image.circle(4, color='red')"}, "line 2", "'colour'?"),
        ({"scene": "Text('Hello', color='red')"}, "line 4", "'colour'?"),
    ],
)
def test_a_slip_takes_under_ten_lines(tmp_path, way, slip, place, cure):
    text = complaint(tmp_path, *way, "--headless", **slip)
    assert place in text
    assert cure in text


def test_a_slip_under_game_run_takes_as_few(tmp_path):
    text = complaint(tmp_path, "game.py", scene="Text('Hello', color='red')", start="game.run()")
    assert "line 4" in text
    assert "'colour'?" in text


def test_an_error_that_the_engine_has_no_part_in_is_printed_as_python_prints_it(tmp_path):
    program = "import sys, engine\ndef divide(): 1 / 0\n{}\ndivide()"
    ours = python(tmp_path, "-c", program.format("pass")).stderr
    pythons = python(tmp_path, "-c", program.format("sys.excepthook = sys.__excepthook__")).stderr
    assert "ZeroDivisionError" in ours
    assert ours == pythons


def test_a_programs_own_hook_stays(tmp_path):
    program = "import sys; sys.excepthook = lambda *_: print('mine'); import engine; engine.Text()"
    assert python(tmp_path, "-c", program).stdout == "mine\n"


def test_a_command_that_isnt_one_says_how_to_play(tmp_path):
    assert "hesper play" in complaint(tmp_path, "-m", "engine", "game.py")


@pytest.mark.parametrize("name", ["game", "gmae.py"])
def test_a_misspelt_file_suggests_the_one_that_is_there(tmp_path, name):
    assert "Did you mean game.py?" in complaint(tmp_path, *PLAY, name)


@pytest.mark.slow
def test_a_new_project_plays_by_every_way_that_one_might_guess(tmp_path):
    assert not python(tmp_path, "-m", "engine", "new", "pond").returncode
    ways = [
        (tmp_path, *PLAY, "pond"),
        (tmp_path / "pond", *PLAY),
        (tmp_path / "pond", *PLAY, "."),
        (tmp_path / "pond/tests", *PLAY),
        (tmp_path / "pond", "pond/rules.py"),
    ]
    for way in ways:
        assert '"game": "pond"' in python(*way, "--headless", "--ticks", "1").stdout
