import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest

from engine.tools import alerts, frozen

GAME = """
from engine import Game
def scene(world):
    {}
game = Game('Say "hi"', scene)
"""


@pytest.fixture
def started(monkeypatch, tmp_path):
    """Starts a built game as a double click does, and returns the boxes that it showed."""

    def start(platform, line, sharing=1):
        boxes = []
        windll = SimpleNamespace(
            kernel32=SimpleNamespace(GetConsoleProcessList=lambda ids, most: sharing),
            user32=SimpleNamespace(
                MessageBoxW=lambda _, text, head, icon: boxes.append([head, text])
            ),
        )
        monkeypatch.setattr(alerts.ctypes, "windll", windll, raising=False)
        monkeypatch.setattr(alerts, "sys", SimpleNamespace(platform=platform, exit=sys.exit))
        monkeypatch.setattr(alerts, "os", SimpleNamespace(getppid=lambda: sharing))
        run = SimpleNamespace(run=lambda command, check: boxes.append(command[-2:]))
        monkeypatch.setattr(alerts, "subprocess", run)
        monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
        monkeypatch.setattr(sys, "_MEIPASS", str(tmp_path), raising=False)
        monkeypatch.setattr(sys, "argv", ["game"])
        monkeypatch.chdir(tmp_path)
        monkeypatch.syspath_prepend(tmp_path)
        (tmp_path / "built_game.py").write_text(GAME.format(line))
        with pytest.raises(SystemExit) as ended:
            frozen.start('Say "hi"', "built_game", "game", ".", [])
        assert ended.value.code
        return boxes

    yield start
    sys.modules.pop("built_game", None)


@pytest.mark.parametrize("platform", ["win32", "darwin"])
def test_a_failure_without_a_terminal_shows_a_box_that_names_a_log(started, platform):
    ((heading, message),) = started(platform, "1 / 0")
    assert heading == 'Say "hi" has stopped'
    assert message.startswith("ZeroDivisionError: division by zero\n")
    assert "built_game.py" in Path(message.rpartition("are in ")[2]).read_text()


@pytest.mark.parametrize("platform", ["win32", "darwin"])
def test_a_game_started_from_a_terminal_shows_none(started, platform):
    assert started(platform, "1 / 0", sharing=2) == []
