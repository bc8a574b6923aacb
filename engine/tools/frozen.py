"""Starts a game inside the executable that `hesper build` made."""

import os
import sys
import traceback
from contextlib import nullcontext
from importlib import import_module
from pathlib import Path

from engine.runtime.codec.names import BUILT_PACKAGES
from engine.runtime.net.version import stamp
from engine.tools.alerts import alerting, has_no_terminal
from engine.tools.cli import run_game

_PATH_OPTIONS = ("--screenshot", "--record")


def start(
    title: str, module: str, attribute: str, working_folder: str, own: list[str], *version: str
) -> None:
    """Play as `hesper play` does, in the bundle's copy of the folder that it was built in.

    `own` names the game's top packages and modules.
    """
    BUILT_PACKAGES.update(own)
    if "--dev" in sys.argv:
        sys.exit("A built game has no --dev. Run it from its source with hesper play.")
    stamp(version)
    sys.argv[1:] = anchored(sys.argv[1:])
    os.chdir(Path(vars(sys)["_MEIPASS"], working_folder))
    with alerting(title) if "--headless" not in sys.argv and has_no_terminal() else nullcontext():
        try:
            run_game(getattr(import_module(module), attribute))
        except Exception:
            # Left to PyInstaller, the traceback would end with a line of its own that says nothing.
            sys.exit(traceback.format_exc().rstrip())


def anchored(arguments: list[str]) -> list[str]:
    """The arguments, with the files that they name made absolute."""
    words: list[str] = []
    for argument in arguments:
        for word in argument.split("=", 1) if argument.startswith(_PATH_OPTIONS) else [argument]:
            words.append(os.path.abspath(word) if words and words[-1] in _PATH_OPTIONS else word)
    return words
