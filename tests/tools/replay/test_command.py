import json
import os
import shlex
import signal
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image, ImageSequence

from engine import BadFile, BadValue, Game, NotFound, Rect
from engine.runtime.live.driver import Surface
from engine.runtime.replay.playback import Playback, Replay
from engine.testing import check_replay
from engine.tools.gif import encode_gif, export_gif
from engine.tools.loading.discovery import load_game
from engine.tools.playing.play import PlayOptions, play
from engine.tools.replay.command import replay
from engine.tools.replay.viewer import ReplayViewer
from tests.time_travel import FIXTURES, MUSEUM, ROOT, museum, python, recorded

OLD = FIXTURES / "format_1.replay"
FRAGILE = """
import random, sys, time
from engine import Game, Position, main

def fall(world):
    _, position = world.single(Position)
    position.x += world.random.random() + world.input.axis("left", "right") + world.input.mouse[0]
    {fault}

def cliff(world):
    world.spawn(Position())
    world.add_systems(fall)

game = Game("Fragile", cliff, background="navy")
if __name__ == "__main__":
    main(game)
"""


def fragile(folder, fault):
    (folder / "fragile.py").write_text(FRAGILE.format(fault=fault))
    return folder / "fragile.py"


def hesper(*arguments):
    return python("-m", "engine", *arguments)


def test_a_replay_finds_its_installed_game_and_prints_what_play_did(tmp_path, capsys):
    file = tmp_path / "new folder" / "run.replay"
    play(load_game("snake"), PlayOptions(3, bot=True, headless=True, ticks=300, record=file))
    played = capsys.readouterr().out
    replay(file, headless=True)
    assert capsys.readouterr().out == played
    assert json.loads(played)["ticks"] == 300


def test_a_game_in_a_file_must_be_named_even_if_it_has_an_installed_namesake(tmp_path):
    recorded(Game("Snake", lambda world: None), 1).save(tmp_path / "r")
    for file in (OLD, tmp_path / "r"):
        with pytest.raises(NotFound, match=r"Pass --game FILE\.py"):
            replay(file, headless=True)


def test_a_recording_that_cannot_be_written_is_refused_before_play(tmp_path, capsys):
    with pytest.raises(BadFile, match="can't be written"):
        play(museum().game, PlayOptions(headless=True, record=tmp_path))
    assert not capsys.readouterr().out


@pytest.mark.parametrize("fault", ["1 / (world.tick - 90)", "world.tick < 90 or [][7]"])
def test_a_crash_shows_its_traceback_and_leaves_a_replay_that_repeats_it(tmp_path, fault):
    crashed = python(fragile(tmp_path, fault), "--headless")
    *traceback, last = crashed.stderr.splitlines()
    assert crashed.returncode == 1
    assert "in fall" in traceback[1]
    assert last.startswith("Fragile crashed on tick 90. To see it again: hesper replay ")
    arguments = [*shlex.split(last.partition(": hesper")[2]), "--headless"]
    again = hesper(*arguments)
    assert again.returncode == 1
    assert again.stderr.splitlines()[:-1] == traceback
    assert "on tick 90, as it did" in again.stderr


def test_only_the_latest_crashes_are_kept(data_folder, capsys):
    game = Game("Broken", lambda world: world.add_systems(lambda world: 1 / 0))
    for _ in range(12):
        with pytest.raises(SystemExit):
            play(game, PlayOptions(headless=True))
    assert len(list(data_folder.glob("broken/crashes/*"))) == 10


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_leaves_a_replay_that_checks(tmp_path, number, capsys):
    file = fragile(tmp_path, "world.tick == 100 and print('going', file=sys.stderr)")
    options = ["--headless", "--ticks", "999999999", "--record", tmp_path / "run.replay"]
    with subprocess.Popen(
        [sys.executable, file, *options], env=os.environ | {"PYTHONPATH": str(ROOT)},
        stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True,
    ) as process:  # fmt: skip
        process.stderr.readline()
        process.send_signal(number)
        played, errors = process.communicate(timeout=60)
    assert process.returncode in (130, -signal.SIGTERM)
    assert "Traceback" not in errors
    assert hesper("replay", tmp_path / "run.replay", "--headless", "--game", file).stdout == played


def settle(viewer, *keys):
    for key in keys:
        viewer.control(key, 1)
        viewer.control(key, 0)
    while viewer.target is not None:
        viewer.advance(0)


def digest_at(position):
    playback = Playback(museum().game, Replay.load(OLD))
    playback.play_to(position)
    return playback.sim.digest()


def test_the_viewer_pauses_steps_speeds_and_seeks():
    viewer = ReplayViewer(Playback(museum().game, Replay.load(OLD)))
    for keys, position in [
        ([], 6), (["up", "up"], 30), (["down"] * 3, 33), (["space"], 33), (["period"], 34),
        (["right"], 334), (["comma"], 333), (["end"], 600), (["left"], 300), (["home"], 0),
    ]:  # fmt: skip
        settle(viewer, *keys)
        viewer.advance(0.1)
        assert viewer.position == position
        assert viewer.sim.digest() == digest_at(position)
    assert not viewer.trouble


def test_a_click_on_the_bar_seeks_and_one_above_it_does_not():
    viewer = ReplayViewer(Playback(museum().game, Replay.load(OLD)))
    viewer.overlay(Surface((480, 320), Rect(0, 0, 480, 320)))
    for y, position in ((10, 0), (63, 300)):
        viewer.point(48, y)
        settle(viewer, "mouse:left")
        assert viewer.position == position


def test_the_viewer_seeks_back_in_a_game_that_cannot_be_snapshotted(tmp_path):
    game = Game("Callback", lambda world: world.add_resource(museum().Tally(print)))
    recorded(game, 400).save(tmp_path / "run.replay")
    viewer = ReplayViewer(Playback(game, Replay.load(tmp_path / "run.replay")))
    settle(viewer, "end")
    settle(viewer, "left")
    assert viewer.sim.ticks == 100


def test_the_viewer_stops_at_a_divergence_and_says_so(capsys):
    other = Game("Museum", museum().hall, (96, 72), actions=museum().game.actions)
    viewer = ReplayViewer(Playback(other, Replay.load(OLD)))
    assert viewer.paused
    assert "diverges before its first tick" in viewer.trouble
    assert viewer.trouble in capsys.readouterr().err


@pytest.mark.display
def test_a_replay_recorded_in_a_window_at_an_uneven_rate_checks_headless(window, tmp_path):
    stall = "'replay' in sys.argv or time.sleep(random.choice([0] * 9 + [0.01, 0.03, 0.06]))"
    file, recording = fragile(tmp_path, stall), tmp_path / "run.replay"
    real = window(file, "--record", recording, size=(320, 180))
    real.hold("Right")
    for x in range(20, 300, 40):
        real.point(x, 90)
        real.key("Left", "a")
    real.release("Right")
    assert real.close() == 0
    tape = Replay.load(recording).tape
    inputs = [tape[position] for position in range(len(tape))]
    assert any(given.held("right") for given in inputs)
    assert len({given.mouse for given in inputs}) > 3
    checked = hesper("replay", recording, "--headless", "--game", file)
    assert (checked.returncode, checked.stderr) == (0, "")
    assert json.loads(checked.stdout)["ticks"] == len(tape)


@pytest.mark.display
def test_the_window_shows_a_bar_and_ends_on_the_last_tick(window, tmp_path):
    real = window("-m", "engine", "replay", OLD, "--game", MUSEUM, size=(96, 64))
    real.key("End")

    def bar_is_full():
        return (np.asarray(real.screenshot(whole=True))[-16:, -16] == (255, 217, 138)).all(1).any()

    real.until(bar_is_full, "a full bar")
    real.key("h")
    last = np.asarray(check_replay(museum().game, OLD).screenshot())
    real.until(lambda: (real.pixels() == last).all(), "the last picture")
    real.key("Escape")
    assert (real.wait(), real.output) == (0, "")


def frames_of(file):
    with Image.open(file) as gif:
        frames = ImageSequence.Iterator(gif)
        return [(np.asarray(f.convert("RGB")), f.info["duration"]) for f in frames]


@pytest.mark.gl
def test_a_gif_holds_the_replays_exact_pictures(tmp_path):
    export_gif(museum().game, OLD, tmp_path / "a.gif", start=1, stop=3, scale=2, fps=20)
    frames, playback = frames_of(tmp_path / "a.gif"), Playback(museum().game, Replay.load(OLD))
    position = 61
    for pixels, milliseconds in frames:
        playback.play_to(position)
        assert (pixels == np.asarray(playback.sim.screenshot()).repeat(2, 0).repeat(2, 1)).all()
        position += milliseconds * 60 // 1000
    assert position == 181
    assert (tmp_path / "a.gif").stat().st_size < 40_000


def test_a_gif_merges_still_frames_keeps_time_and_copes_with_many_colours(tmp_path):
    ramp = np.zeros((32, 32, 3), np.uint8)
    ramp[..., 0], ramp[..., 1] = np.indices((32, 32)) * 8
    pictures = [Image.new("RGB", (32, 32), "red")] * 29 + [Image.fromarray(ramp)]
    (tmp_path / "a.gif").write_bytes(b"".join(encode_gif(pictures, 30)))
    (red, first), (shown, second) = frames_of(tmp_path / "a.gif")
    assert (first, second) == (970, 30)
    assert (red == (255, 0, 0)).all()
    assert np.abs(shown.astype(int) - ramp).max() <= 16


@pytest.mark.parametrize("options", [{"fps": 60}, {"scale": 1.5}, {"start": 11}, {"stop": 0}])
def test_a_gif_that_makes_no_sense_is_refused(tmp_path, options):
    with pytest.raises(BadValue):
        export_gif(museum().game, OLD, tmp_path / "a.gif", **options)
    assert not list(tmp_path.iterdir())
