"""The way from a game to online play."""

from engine.core.errors import HesperError
from engine.core.world import World
from engine.features.ui.theme import Theme


def open_lobby(world: World, theme: Theme | None = None) -> None:
    """Show the screen that hosts or joins an online match. This scene waits until that is over.

    The lobby is the window's, so in a test or a replay the scene just goes on.
    """
    if world._host.players < 2:
        raise HesperError("A game for one has no lobby. Give it Game(..., players=2).")
    world._host.lobby = theme or world._resources.get(Theme) or Theme()
