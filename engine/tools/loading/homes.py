"""Which loaded module a game lives in, and which installed game a replay belongs to."""

import sys
from contextlib import suppress
from types import ModuleType

from engine.core.errors import NotFound
from engine.runtime.game import Game
from engine.runtime.replay.playback import Replay, package_of
from engine.tools.loading.discovery import installed_games, load_game


def home_of(game: Game) -> tuple[ModuleType, str] | None:
    """The module that defines the game at its top level, and the name that it has there."""
    # A module finishes loading, and so moves to the end, after those that it imports.
    modules = sorted(sys.modules.items(), key=lambda item: item[0] == "__main__")
    for _, module in modules:
        if isinstance(module, ModuleType) and vars(module).get("__file__"):
            for name, value in list(vars(module).items()):
                if value is game:
                    return module, name
    return None


def is_installed(game: Game) -> bool:
    """Whether `hesper replay` finds this game by itself. Nothing new is imported."""
    points = installed_games().values()
    return any(point.module in sys.modules and point.load() is game for point in points)


def game_for(replay: Replay) -> Game:
    """The installed game that made a replay. Nothing that the file names is imported."""
    for name in sorted(installed_games(), key=lambda name: name.casefold() != replay.game):
        # One broken installation is no reason not to play another game's replay.
        with suppress(*[Exception] * (name.casefold() != replay.game)):
            game = load_game(name)
            if (game.name, package_of(game)) == (replay.game, replay.contents.package):
                return game
    raise NotFound(
        f"{replay.source} is a replay of {replay.game!r:.60}, which isn't an installed game. "
        "Pass --game FILE.py."
    )
