"""Fixtures for the tests that need a display or OpenGL, which skip where there is none.

With HESPER_REQUIRE_GRAPHICS=1 those skips are failures.
"""

import functools
import os
import shutil
import signal
import subprocess
import sys

import pytest

from tests.browser import chromium, playwright, visit, web_build, web_runtime  # noqa: F401
from tests.real_window import RealWindow


def unavailable(reason):
    if os.environ.get("HESPER_REQUIRE_GRAPHICS"):
        pytest.fail(reason)
    pytest.skip(reason)


def pytest_configure(config):
    config.addinivalue_line("markers", "display: opens a real window under Xvfb")
    config.addinivalue_line("markers", "gl: draws offscreen with OpenGL")
    # Under nohup or in a script's background, the games that tests start would ignore these too.
    for name, usual in ("SIGINT", signal.default_int_handler), ("SIGHUP", lambda *_: None):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_IGN:
            signal.signal(getattr(signal, name), usual)


@functools.cache
def missing_gl():
    from engine.core.errors import NoDisplay
    from engine.runtime.game import Game

    try:
        Game("Probe", lambda world: None).simulate().draw()
    except NoDisplay as error:
        return str(error)
    return None


def close_offscreen_context():
    """A game starts on a new context. One that earlier tests warmed hides faults of first use."""
    import pyglet

    from engine.backend.desktop.context import _hidden

    if _hidden.cache_info().currsize:
        window, _ = _hidden()
        _hidden.cache_clear()
        # pyglet closes only the windows that it lists.
        pyglet.app.windows.add(window)
        window.close()


def pytest_runtest_setup(item):
    if item.get_closest_marker("gl"):
        if missing_gl():
            unavailable(f"needs OpenGL: {missing_gl()}")
        close_offscreen_context()


@pytest.fixture(autouse=True)
def data_folder(tmp_path_factory, monkeypatch):
    """Keeps every test, and the processes it starts, away from the player's own scores."""
    folder = tmp_path_factory.mktemp("data")
    monkeypatch.setenv("HESPER_DATA", str(folder))
    return folder


@pytest.fixture(scope="session")
def display():
    """The name of an X display of the tests' own."""
    for program in ("Xvfb", "xdotool"):
        if not shutil.which(program):
            unavailable(f"needs {program}: on Debian, apt install xvfb xdotool")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1600x1200x24", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        yield ":" + server.stdout.readline().decode().strip()
        server.terminate()


@pytest.fixture
def window(display, tmp_path):
    """Starts Python with the given arguments, and returns the RealWindow that it opens.

    For example: `window("-m", "games.snake", "--seed", "1", size=(320, 180))`.
    """
    if missing_gl():
        unavailable(f"needs OpenGL: {missing_gl()}")
    opened = []

    def start(*arguments, size=None, cwd=tmp_path):
        opened.append(RealWindow([sys.executable, *map(str, arguments)], display, size, cwd))
        return opened[-1].wait_for_window()

    yield start
    for real in opened:
        real.kill()
