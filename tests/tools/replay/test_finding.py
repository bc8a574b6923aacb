"""Replays of games that aren't installed, and of crashes under --dev."""

import pytest

from engine import Game, Position
from engine.runtime.recorder import Recorder
from engine.runtime.replay.playback import Playback, Replay
from engine.tools.dev.driver import DevDriver
from tests.time_travel import python, recorded

SCENES = "from engine import *\ndef cave(world):\n    world.spawn(Position())\n"
LAYOUTS = {
    "cave.py": {"cave.py": SCENES + "TITLE = 'Deep'\ngame = Game(TITLE, cave)"},
    "main.py": {"rooms.py": SCENES, "main.py": "from rooms import *\ngame = Game('Deep', cave)"},
    "deep": {
        "deep/rooms.py": SCENES,
        "deep/__init__.py": "from deep.rooms import *\ngame = Game('Deep', cave)",
    },
}


@pytest.mark.parametrize("target", LAYOUTS)
def test_a_replay_finds_the_game_that_play_found_in_the_working_folder(target, tmp_path):
    for name, source in LAYOUTS[target].items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(source)
    options = "--headless", "--ticks", "3", "--record", "run.replay"
    played = python("-m", "engine", "play", target, *options, cwd=tmp_path)
    replayed = python("-m", "engine", "replay", "run.replay", "--headless", cwd=tmp_path)
    assert (replayed.stderr, replayed.stdout) == ("", played.stdout)
    assert '"ticks": 3' in played.stdout


def test_a_replay_cannot_have_a_script_run_by_naming_it(tmp_path):
    (tmp_path / "tidy.py").write_text("open('ran', 'w')")
    recorded(Game("Tidy", lambda world: None), 1).save(tmp_path / "run.replay")
    replay = Replay.load(tmp_path / "run.replay")
    replay.contents.package = "tidy"
    (tmp_path / "run.replay").write_bytes(replay.to_bytes())
    assert "Pass --game" in python("-m", "engine", "replay", "run.replay", cwd=tmp_path).stderr
    assert not (tmp_path / "ran").exists()


def fall(world):
    position = world.single(Position)[1]
    position.x += 1
    if position.x == 5:
        raise ZeroDivisionError("no floor")


class Rope:
    """Not plain data, so there are no snapshots."""


def cliff(world):
    world.spawn(Position(), Rope())
    world.add_systems(fall)


game = Game("Cliff", cliff)


@pytest.mark.parametrize("tries_again", [False, True])
def test_a_crash_that_dev_cannot_undo_is_in_the_recording(tries_again, tmp_path):
    driver = DevDriver(game, Recorder)
    driver.record = tmp_path / "run.replay"
    driver.run_ticks(8)
    assert driver.error and driver.rewinder.keyframes.problem
    if tries_again:
        driver.control("f6", 1)
        driver.run_ticks(70)
    driver.end()
    driver.close()
    replay = Replay.load(tmp_path / "run.replay")
    assert (len(replay), replay.contents.crash) == (5, "ZeroDivisionError: no floor")
    with pytest.raises(ZeroDivisionError):
        Playback(game, replay).play_to(5)
