"""Which loaded module a game lives in, and which game a replay belongs to."""

import ast
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from types import ModuleType

from engine.core.errors import NotFound
from engine.runtime.definition import GameDefinition, short_name
from engine.runtime.game import Game
from engine.runtime.replay.playback import Replay, package_of
from engine.tools.loading.discovery import installed_games, load_game


def home_of(game: GameDefinition) -> tuple[ModuleType, str] | None:
    """The module that defines the game at its top level, and the name that it has there."""
    # A module finishes loading, and so moves to the end, after those that it imports. Not every
    # loader keeps that order (pytest's doesn't), so the first scene's own package comes first.
    own = str(getattr(game.scene, "__module__", "")).partition(".")[0]
    modules = sorted(
        sys.modules.items(),
        key=lambda item: (item[0] == "__main__", item[0].partition(".")[0] != own),
    )
    for _, module in modules:
        if isinstance(module, ModuleType) and vars(module).get("__file__"):
            for name, value in list(vars(module).items()):
                if value is game:
                    return module, name
    return None


def is_installed(game: GameDefinition) -> bool:
    """Whether `hesper replay` finds this game by itself. Nothing new is imported."""
    points = installed_games().values()
    return any(point.module in sys.modules and point.load() is game for point in points)


def game_for(replay: Replay) -> Game:
    """The game that made a replay: an installed one, or else one in the working folder.

    A file is imported only if its source shows that it defines that game.
    """
    for name in sorted(installed_games(), key=lambda name: name.casefold() != replay.game):
        # One broken installation is no reason not to play another game's replay.
        with suppress(*[Exception] * (name.casefold() != replay.game)):
            game = load_game(name)
            if (game.name, package_of(game)) == (replay.game, replay.contents.package):
                return game
    for file in _files_defining(replay):
        game = load_game(str(file))
        if (game.name, package_of(game)) == (replay.game, replay.contents.package):
            return game
    raise NotFound(
        f"{replay.source} is a replay of {replay.game!r:.60}, which isn't an installed game "
        "or in this folder. Pass --game FILE.py."
    )


def _files_defining(replay: Replay) -> Iterator[Path]:
    package = replay.contents.package
    own = [
        file
        for path in Path().iterdir()
        if path.name in (package, f"{package}.py")
        for file in (sorted(path.rglob("*.py")) if path.is_dir() else [path])
    ]
    for file in dict.fromkeys([*own, *sorted(Path().glob("*.py"))]):
        with suppress(OSError, SyntaxError, ValueError):
            names = list(_names_of_games(ast.parse(file.read_bytes())))
            if replay.game in names or (None in names and file in own):
                yield file


def _names_of_games(source: ast.Module) -> Iterator[str | None]:
    """The name of each `game = Game(...)` at the top level, or None if it isn't spelt out."""
    for statement in source.body:
        call = statement.value if isinstance(statement, ast.Assign | ast.AnnAssign) else None
        if isinstance(call, ast.Call) and ast.unparse(call.func) in ("Game", "engine.Game"):
            given = {keyword.arg: keyword.value for keyword in call.keywords}
            name = given.get("name") or given.get("title") or next(iter(call.args), None)
            yield short_name(str(name.value)) if isinstance(name, ast.Constant) else None
