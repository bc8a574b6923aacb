"""What `Game.run`, `main` and a simulation's pictures need of the floors above, handed down.

`import engine` chooses the desktop, and loads none of it. A page chooses itself before the game.
"""

from collections.abc import Callable
from typing import Any, Protocol

MESA_WITHOUT_THREADS = {"LP_NUM_THREADS": "0", "MESA_SHADER_CACHE_DISABLE": "true"}
"""The variables under which a fork can draw. The shader cache is written by threads of its own."""


class Platform(Protocol):
    """Where this process plays and draws."""

    def run(self, game: Any, seed: int | None) -> None:
        """Play a game, as `Game.run` says."""

    def main(self, game: Any) -> None:
        """Play a game with the options that the process was started with."""

    def offscreen(self) -> Any:
        """A `FrameRenderer` that needs no screen, ready to draw."""

    def finish_drawing(self) -> None:
        """Wait until the offscreen renderer has drawn all that it was given."""


_chosen: list[Callable[[], Platform]] = []


def choose(platform: Callable[[], Platform]) -> None:
    """Use the platform that this function gives, which is called each time that one is needed."""
    _chosen[:] = [platform]


def current() -> Platform:
    """The platform that was chosen last."""
    return _chosen[0]()
