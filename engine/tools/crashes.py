"""Tells of a crash in the terminal."""

import sys

from engine.core.errors import HesperError
from engine.runtime.definition import GameDefinition
from engine.runtime.live.crashes import Crash, traceback_text
from engine.runtime.mistakes.report import placed_message
from engine.tools.loading.homes import home_of, is_installed
from engine.tools.shell import command_line


def report_crash(crash: Crash) -> str:
    """The line to exit with. A fault's traceback is printed first."""
    line = crash.message
    if crash.replay:
        command = command_line("hesper", "replay", str(crash.replay), *_game_option(crash.game))
        line += f" {'To see it again' if crash.repeats else 'To see what led to it'}: {command}"
    if isinstance(crash.error, HesperError):
        return f"{placed_message(crash.error)} {line}"
    print(traceback_text(crash.error), end="", file=sys.stderr)
    return line


def _game_option(game: GameDefinition) -> list[str]:
    if is_installed(game):
        return []
    home = home_of(game)
    return ["--game", str(home[0].__file__) if home else "FILE.py"]
