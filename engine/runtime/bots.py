"""A game's bot at the controls of its seats."""

import inspect
from typing import TYPE_CHECKING, Any

from engine.core.errors import HesperError
from engine.core.input import FULL_STRENGTH
from engine.core.world import World
from engine.runtime.controls import Controls

if TYPE_CHECKING:
    from engine.runtime.definition import GameDefinition


class Bots:
    """The bots of one run. A class has an instance for each seat."""

    def __init__(self, game: "GameDefinition") -> None:
        if game.bot is None:
            raise HesperError(f"{game.title} has no bot. Give one as Game(..., bot=...).")
        self._bot: Any = game.bot
        self._playing = {0: self._new()}
        self._takes_player = _takes_player(self._playing[0], game.players)
        self.seats = range(game.players if self._takes_player else 1)
        """The seats that it plays on one machine. Online it plays that machine's."""

    def steer(self, world: World, player: int, controls: Controls) -> None:
        """Hold the actions that a seat's bot wants now, and let go of the rest."""
        if player not in self._playing:
            self._playing[player] = self._new()
        bot, held = self._playing[player], controls.pending.strengths
        wanted = sorted((bot(world, player) if self._takes_player else bot(world)) or ())
        if wanted == [*held]:
            return
        for action in sorted(held.keys() - wanted):
            controls.push(action, 0)
        for action in wanted:
            if action not in held:
                controls.push(action, FULL_STRENGTH)

    def _new(self) -> Any:
        return self._bot() if isinstance(self._bot, type) else self._bot


def _takes_player(bot: Any, players: int) -> bool:
    """Whether it has a second parameter that needs a value, or is named for the seat."""
    second = list(inspect.signature(bot).parameters.values())[1:2]
    return any(
        p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)
        and (p.default is p.empty or (p.name == "player" and players > 1))
        for p in second
    )
