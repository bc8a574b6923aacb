"""Real windows under Xvfb: every way of closing one, hiding it, and its icon."""

import os
import pty
import signal
import subprocess
import sys

import pytest

from engine.runtime.replay.playback import Replay
from tests.real_window import RealWindow

pytestmark = [pytest.mark.display, pytest.mark.gl]

GAME = """
from dataclasses import dataclass
from engine import *

@dataclass
class Farewell:
    said: bool = False

def leave(world, _):
    print("Goodbye", flush=True)
    world.store(Farewell(True))

def scene(world):
    world.on(Quitting, leave)

icon = Image.from_pattern(["r.", "bb"], {"r": "red", "b": "blue"})
game = Game("Closing", scene, (80, 40), background="navy", icon=icon)
if __name__ == "__main__":
    main(game)
"""


@pytest.fixture
def script(tmp_path):
    (tmp_path / "closing.py").write_text(GAME)
    return tmp_path / "closing.py"


def was_saved(data_folder):
    return any("Farewell" in file.name for file in data_folder.rglob("*"))


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGTERM, signal.SIGINT])
def test_a_signal_delivers_quitting_and_writes_the_replay(window, script, data_folder, number):
    real = window(script, "--record", "run.replay")
    real.process.send_signal(number)
    assert real.wait() in (-number, 128 + number)
    assert was_saved(data_folder)
    assert Replay.load(script.with_name("run.replay")).game == "closing"


def test_a_game_that_prints_as_its_terminal_closes_still_saves(display, script, data_folder):
    terminal, its_end = pty.openpty()
    attach = "import os, sys; os.login_tty(os.open(sys.argv[1], os.O_RDWR)); "
    run = "os.execv(sys.executable, [sys.executable, sys.argv[2]])"
    real = RealWindow([sys.executable, "-c", attach + run, os.ttyname(its_end), script], display)
    try:
        real.wait_for_window("Closing")
        os.close(its_end)
        os.close(terminal)
        assert real.wait() == -signal.SIGHUP
    finally:
        real.kill()
    assert was_saved(data_folder)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_losing_the_x_server_delivers_quitting(display, script, data_folder, number):
    replay = script.with_name("run.replay")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "320x200x24", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        own = ":" + server.stdout.readline().decode().strip()
        real = RealWindow([sys.executable, script, "--record", replay], own)
        try:
            real.wait_for_window()
            server.send_signal(number)
            assert real.wait() == 1
            assert real.output.splitlines()[-2:] == [
                "Goodbye",
                "The display has gone, so the game has ended.",
            ]
        finally:
            real.kill()
            server.kill()
    assert was_saved(data_folder)
    assert Replay.load(replay).game == "closing"


COUNTING = """
import closing
from engine.backend.desktop.window import Window
from engine.runtime.live.loop import FrameLoop

def telling(kind, name, word):
    real = getattr(kind, name)
    setattr(kind, name, lambda *given: print(word(*given)) or real(*given))

telling(Window, "end_drawing", lambda window: "swap")
telling(FrameLoop, "frame", lambda loop, now: now)
closing.game.run()
"""


def test_a_minimised_window_draws_nothing_and_wakes_seldom(window, script):
    real = window("-c", COUNTING)
    # A window manager minimises a window by unmapping it.
    real.xdotool("windowunmap", "--sync", real.id)

    def quiet_frames():
        lines = real.output.rpartition("swap")[2].split("\n")[1:-1]
        return [float(line) for line in lines] if len(lines) > 10 else None

    times = real.until(quiet_frames, "frames without a swap")
    assert (times[-1] - times[2]) / (len(times) - 3) > 1 / 20
    real.xdotool("windowmap", "--sync", real.id)
    real.until(lambda: "swap" in real.output[-100:], "drawing again")


def test_the_window_has_the_games_icon_the_right_way_up(window, script):
    real = window(script)
    ask = ["xprop", "-id", real.id, "-notype", "32c", "_NET_WM_ICON"]
    shown = subprocess.run(ask, env=real.env, capture_output=True, text=True).stdout
    w, h, *pixels = (int(word) & 0xFFFFFFFF for word in shown.partition("=")[2].split(","))
    assert (w, h, pixels[0], pixels[15], pixels[255]) == (16, 16, 0xFFFF0000, 0, 0xFF0000FF)
