"""A game's mistake as one line, led by the place in its own code."""

import sys
import traceback
from pathlib import Path

from engine.core.errors import HesperError

_ENGINE = Path(__file__).parents[2]


def placed_message(error: HesperError) -> str:
    """The message, after the line of the game's code that made the mistake, if there is one."""
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if not frame.filename.startswith("<") and not _is_library(Path(frame.filename)):
            return f"{frame.filename}:{frame.lineno}: {error}"
    return str(error)


def _is_library(file: Path) -> bool:
    standard = Path(sys.base_prefix) in file.parents and "site-packages" not in file.parts
    known = _ENGINE in file.parents or not {"typer", "click", "pyglet"}.isdisjoint(file.parts)
    return standard or known
