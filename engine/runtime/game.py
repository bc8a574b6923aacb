"""Game: the description of a game, from which it is played or simulated."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from engine.assets.colour import Colour, rgba
from engine.assets.images.effect import Effect
from engine.core.controls import check_control
from engine.core.errors import BadType, BadValue
from engine.core.systems import check_callable
from engine.core.world import World
from engine.runtime import platforms
from engine.runtime.controls import DEFAULT_ACTIONS
from engine.runtime.simulation import Simulation

if TYPE_CHECKING:
    from engine.assets.images.image import Image
    from engine.runtime.codec.decoder import Migration

Bot = Callable[[World], Iterable[str]]
_LARGEST_SIDE = 8192


def short_name(title: str) -> str:
    """The name that a title gives a game."""
    return re.sub(r"\W+", "-", title.lower()).strip("-")[:60] or "game"


def _checked_icon(icon: object) -> "Image":
    from engine.assets.images.image import Image

    if not isinstance(icon, Image):
        raise BadType(f"icon takes an Image, not {icon!r}. Write icon=Image.load(path).")
    return icon


class Game:
    """A title, a first scene and a size in pixels. It holds no state, so tests can share one.

    `actions` adds to or rebinds the default actions, as in `{"jump": ["space", "pad:a"]}`.
    `bot(world)` returns the actions to hold on this tick; a class is instantiated once a run.
    `status(world)` gives what `--headless` reports, merged over the scenes from the bottom up.
    `icon` is an image for the window and for builds.
    `name` names the data folder and marks saves and replays; by default it comes from the title.
    `migrations` lists, oldest first, how to read what earlier versions of the game stored.
    """

    def __init__(
        self,
        title: str,
        scene: Callable[[World], object],
        size: tuple[int, int] = (320, 180),
        *,
        actions: Mapping[str, str | Iterable[str]] | None = None,
        background: Colour = "black",
        bot: Bot | type | None = None,
        status: Callable[[World], Mapping[str, Any]] | None = None,
        effect: Effect | None = None,
        icon: "Image | None" = None,
        name: str | None = None,
        migrations: Sequence["Migration"] = (),
    ) -> None:
        if not isinstance(title, str):
            raise BadType("A Game's title comes first. Write Game('Title', scene, size=(w, h)).")
        check_callable(scene, "A scene", ("world",))
        sides = size if isinstance(size, Sequence) else ()
        if len(sides) != 2 or not all(type(n) is int and 1 <= n <= _LARGEST_SIDE for n in sides):
            raise BadValue(f"A size is two whole numbers from 1 to {_LARGEST_SIDE}, not {size!r}.")
        if effect is not None and not isinstance(effect, Effect):
            raise BadType("effect takes an Effect. Write Effect(source) or Effect.load(path).")
        self.icon = icon if icon is None else _checked_icon(icon)
        self.title, self.scene, self.size = title, scene, (size[0], size[1])
        self.full_name = name or title
        self.name = short_name(self.full_name)
        self.background = rgba(background)
        self.bot, self.status, self.effect = bot, status, effect
        self.migrations = tuple(migrations)
        self.actions = dict(DEFAULT_ACTIONS)
        for action, controls in (actions or {}).items():
            self.actions[action] = (controls,) if isinstance(controls, str) else tuple(controls)
            for control in self.actions[action]:
                check_control(control)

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
