"""What a game is, apart from the ways to start it. The rest of the runtime needs no more."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal

from engine.assets.colour import Colour, rgba
from engine.core.controls import MAX_PADS, check_control
from engine.core.errors import BadType, BadValue
from engine.core.systems import check_callable
from engine.core.world import World
from engine.runtime.controls import DEFAULT_ACTIONS

if TYPE_CHECKING:
    from engine.assets.images.effect import Effect
    from engine.assets.images.image import Image
    from engine.assets.languages.translations import Translations
    from engine.runtime.codec.decoder import Migration
    from engine.runtime.touch_controls import TouchControls

Bot = Callable[[World], Iterable[str]] | Callable[[World, int], Iterable[str]]
_LARGEST_SIDE = 8192


def short_name(title: str) -> str:
    """The name that a title gives a game."""
    return re.sub(r"\W+", "-", title.lower()).strip("-")[:60] or "game"


def _checked_effects(given: Any) -> "tuple[Effect, ...]":
    from engine.assets.images.effect import Effect

    effects = tuple(given) if isinstance(given, list | tuple) else (given,)
    if not all(isinstance(effect, Effect) for effect in effects):
        raise BadType(
            "effect takes an Effect, or a list of them. Write Effect(source) or Effect.load(path)."
        )
    return effects


def _checked_icon(icon: object) -> "Image":
    from engine.assets.images.image import Image

    if not isinstance(icon, Image):
        raise BadType(f"icon takes an Image, not {icon!r}. Write icon=Image.load(path).")
    return icon


def _checked_touch(touch: object, actions: Mapping[str, tuple[str, ...]]) -> "TouchControls":
    from engine.runtime.touch_controls import TouchControls

    if not isinstance(touch, TouchControls):
        raise BadType(f"touch takes TouchControls(...), or False for none, not {touch!r}.")
    touch.check(actions)
    return touch


def _translations(folder: str | PathLike[str] | None, language: str) -> "Translations":
    from engine.assets.languages.translations import Translations

    if not isinstance(folder, str | PathLike | None):
        raise BadType(f"translations takes the folder of the .po files, not {folder!r}.")
    return Translations(folder, language)


class GameDefinition:
    """The fields of a `Game`, whose docstring explains them."""

    def __init__(
        self,
        title: str,
        scene: Callable[[World], object],
        size: tuple[int, int] = (320, 180),
        *,
        actions: Mapping[str, str | Iterable[str]] | None = None,
        players: int = 1,
        online: Callable[[World], object] | None = None,
        relay: str | None = None,
        background: Colour = "black",
        smooth: bool | Literal["text"] = False,
        expand: bool = False,
        bot: Bot | type | None = None,
        status: Callable[[World], Mapping[str, Any]] | None = None,
        effect: "Effect | Sequence[Effect] | None" = None,
        icon: "Image | None" = None,
        touch: "TouchControls | bool" = True,
        translations: str | PathLike[str] | None = None,
        language: str = "en",
        name: str | None = None,
        migrations: Sequence["Migration"] = (),
    ) -> None:
        if not isinstance(title, str):
            raise BadType("A Game's title comes first. Write Game('Title', scene, size=(w, h)).")
        check_callable(scene, "A scene", ("world",))
        sides = size if isinstance(size, Sequence) else ()
        if len(sides) != 2 or not all(type(n) is int and 1 <= n <= _LARGEST_SIDE for n in sides):
            raise BadValue(f"A size is two whole numbers from 1 to {_LARGEST_SIDE}, not {size!r}.")
        self.effects = () if effect is None else _checked_effects(effect)
        if smooth not in (False, True, "text"):
            raise BadValue(f'smooth is True, False or "text", not {smooth!r}.')
        self.smooth, self.expand = smooth if smooth == "text" else bool(smooth), bool(expand)
        if type(players) is not int or not 1 <= players <= MAX_PADS:
            raise BadValue(f"A game has 1 to {MAX_PADS} players, not {players!r}.")
        check_callable(online or scene, "The online scene", ("world",))
        if relay is not None and not str(relay).startswith(("ws://", "wss://")):
            raise BadValue(f"A relay's address starts with wss:// or ws://, unlike {relay!r}.")
        self.players, self.online, self.relay = players, online or scene, relay
        self.icon = icon if icon is None else _checked_icon(icon)
        self.title, self.scene, self.size = title, scene, (size[0], size[1])
        self.full_name = name or title
        self.name = short_name(self.full_name)
        self.background = rgba(background)
        for role, given in (("bot", bot), ("status", status)):
            if given is not None and not callable(given):
                raise BadType(f"A Game's {role} is a function of the world, not {given!r}.")
        self.bot, self.status, self.effect = bot, status, next(iter(self.effects), None)
        is_plain = translations is None and language == "en"
        self.translations = None if is_plain else _translations(translations, language)
        self.migrations = tuple(migrations)
        self.actions = dict(DEFAULT_ACTIONS)
        for action, controls in (actions or {}).items():
            self.actions[action] = (controls,) if isinstance(controls, str) else tuple(controls)
            for control in self.actions[action]:
                check_control(control)
        self.touch = touch if isinstance(touch, bool) else _checked_touch(touch, self.actions)
