"""What happens when a game's code raises: its traceback, and a replay that reproduces it."""

import shlex
import sys
import traceback
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from engine.core.errors import HesperError
from engine.runtime.game import Game
from engine.runtime.recorder import Recorder
from engine.runtime.saves.folder import data_folder
from engine.tools.loading.homes import home_of, is_installed
from engine.tools.loading.mistakes import placed_message

KEPT = 10
"""How many crashes' replays a game's data folder keeps."""

_PLUMBING = ("engine", "pyglet", "importlib", "contextlib")


def traceback_text(error: BaseException) -> str:
    """The traceback, from the first of the game's own calls."""
    step = error.__traceback__
    while step and str(step.tb_frame.f_globals.get("__name__")).partition(".")[0] in _PLUMBING:
        step = step.tb_next
    if step is None and not isinstance(error, SyntaxError):
        step = error.__traceback__
    return "".join(traceback.format_exception(type(error), error, step))


def summary(error: BaseException) -> str:
    """The error in one line."""
    return " ".join(f"{type(error).__name__}: {error}".split())[:300]


def report_crash(recorder: Recorder, error: Exception, path: Path | None = None) -> str:
    """Write the replay, and return the line to exit with. A fault's traceback is printed first."""
    if isinstance(error, HesperError):
        return f"{placed_message(error)} {_leave_replay(recorder, error, path)}"
    print(traceback_text(error), end="", file=sys.stderr)
    return _leave_replay(recorder, error, path)


def _leave_replay(recorder: Recorder, error: Exception, path: Path | None) -> str:
    game = recorder.sim.game
    crashed = f"{game.title} crashed {'on' if recorder.mid_tick else 'after'} tick"
    folder = data_folder(game) / "crashes"
    path = path or folder / f"{datetime.now():%Y%m%d-%H%M%S-%f}.replay"
    try:
        recorder.save(path, summary(error) if recorder.mid_tick else "")
    except HesperError as failure:
        return f"{crashed} {recorder.sim.ticks}, and left no replay. {failure}"
    for old in sorted(folder.glob("*.replay"))[:-KEPT]:
        with suppress(OSError):
            old.unlink()
    command = shlex.join(["hesper", "replay", str(path), *_game_option(game)])
    # A replay runs no bot, and draws only in a window.
    offer = "To see it again" if recorder.mid_tick else "To see what led to it"
    return f"{crashed} {recorder.sim.ticks}. {offer}: {command}"


def _game_option(game: Game) -> list[str]:
    if is_installed(game):
        return []
    home = home_of(game)
    return ["--game", str(home[0].__file__) if home else "FILE.py"]
