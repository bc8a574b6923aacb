"""Game: the description of a game, from which it is played or simulated."""

from collections.abc import Callable, Iterable

from engine.core.world import World
from engine.runtime import platforms
from engine.runtime.definition import GameDefinition
from engine.runtime.simulation import Simulation


class Game(GameDefinition):
    """A title, a first scene and a size in pixels. It holds no state, so tests can share one.

    `actions` adds to or rebinds the default actions, as in `{"jump": ["space", "pad:a"]}`.
    `smooth=True` draws at the window's own resolution, and `smooth="text"` draws only text so.
    `expand=True` fills a window of another shape with more of the world, in place of black bars.
    `players` is the number of seats, up to four, whose input is in `world.inputs`.
    `online` is the scene that an online match starts in, and `relay` where the lobby hosts one.
    `bot(world)` returns the actions to hold on this tick; a class is instantiated once a run.
    A `bot(world, player)` plays every seat.
    `status(world)` gives what `--headless` reports, merged over the scenes from the bottom up.
    `icon` is an image for the window and for builds.
    `touch` restyles the stick and buttons that a page shows on a touch screen; False hides them.
    `translations` is a folder of .po files, and `language` the code of the game's own language.
    `name` names the data folder and marks saves and replays; by default it comes from the title.
    `migrations` lists, oldest first, how to read what earlier versions of the game stored.
    """

    def simulate(
        self,
        seed: int = 0,
        scene: Callable[[World], object] | None = None,
        *,
        resources: Iterable[object] = (),
        stored: Iterable[object] = (),
    ) -> Simulation:
        """Start the game without a window, in its first scene or another with those resources.

        It never touches the player's files; `stored` gives it scores and settings to start with.
        """
        return Simulation(self, seed, scene, resources=resources, stored=stored)

    def run(self, seed: int | None = None) -> None:
        """Play in a window until it is closed. Where none can open, exit with one line on why."""
        platforms.current().run(self, seed)


def main(game: Game) -> None:
    """Run a game with the command line's options, which are those of `hesper play`."""
    platforms.current().main(game)
