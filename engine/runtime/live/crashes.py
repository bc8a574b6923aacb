"""What is left when a game's code raises: its traceback, and a replay that reproduces it."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from engine.core.errors import HesperError
from engine.runtime.definition import GameDefinition
from engine.runtime.recorder import Recorder, summary
from engine.runtime.saves.folder import data_folder

KEPT = 10
"""How many crashes' replays a game's data folder keeps."""


@dataclass(frozen=True, slots=True)
class Crash:
    """What a platform tells the player of a crash."""

    game: GameDefinition
    error: Exception
    message: str
    """A sentence that says when it happened, and why there is no replay if there is none."""
    replay: Path | None
    repeats: bool
    """Whether the replay crashes too. One runs no bot, and draws only in a window."""


def record_crash(recorder: Recorder, error: Exception, path: Path | None = None) -> Crash:
    """Write the run's replay: to `path`, or else among the game's latest crashes."""
    game, repeats = recorder.sim.game, recorder.mid_tick
    crashed = f"{game.title} crashed {'on' if repeats else 'after'} tick {recorder.sim.ticks}"
    among_latest = path is None
    path = path or data_folder(game) / "crashes" / f"{datetime.now():%Y%m%d-%H%M%S-%f}.replay"
    try:
        recorder.save(path, summary(error) if repeats else "")
    except HesperError as failure:
        return Crash(game, error, f"{crashed}, and left no replay. {failure}", None, repeats)
    for old in sorted(path.parent.glob("*.replay"))[:-KEPT] if among_latest else ():
        with suppress(OSError):
            old.unlink()
    return Crash(game, error, f"{crashed}.", path, repeats)


def traceback_text(error: BaseException) -> str:
    """The traceback, cut down to what the game's author needs."""
    from engine.runtime.mistakes.report import short_traceback

    return short_traceback(error)
