"""Lets a tool load a script that ends in `main(game)` or `game.run()` without playing it."""

from collections.abc import Callable
from contextvars import ContextVar
from types import ModuleType

from engine.core.errors import NotFound
from engine.runtime.game import Game

_loading = ContextVar("loading", default=False)


class _AskedToPlay(BaseException):
    def __init__(self, game: Game) -> None:
        self.game = game


def check_not_loading(game: Game) -> None:
    """While a tool loads the script, hand the game to that tool in place of playing it."""
    if _loading.get():
        raise _AskedToPlay(game)


def load_unplayed(load: Callable[[], ModuleType]) -> ModuleType | Game:
    """The module that `load` gives, or the game that it asks to play."""
    token = _loading.set(True)
    try:
        return load()
    except _AskedToPlay as asked:
        return asked.game
    finally:
        _loading.reset(token)


def game_in(found: object, source: str) -> Game:
    """The game itself, or the one in a module. `source` names the place in an error."""
    if isinstance(found, ModuleType):
        games = [value for value in vars(found).values() if isinstance(value, Game)]
        found = games[0] if len(games) == 1 else getattr(found, "game", None)
    if not isinstance(found, Game):
        raise NotFound(f"{source} has no game. Define one at its top level: game = Game(...).")
    return found
