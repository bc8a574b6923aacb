"""Messages in the player's language. Only drawing may ask for them, never a game's rules."""

from math import ceil
from typing import Any

from engine.assets.fonts.markup import Markup
from engine.core.message import Message
from engine.core.world import World
from engine.features.settings import Settings

_SHORT, _SHORT_GROWTH, _LONG_GROWTH = 12, 1.7, 1.4
"""Translations of up to so many letters are often this much longer; and of more, this much."""


def translated(world: World, text: str | Markup) -> str:
    """The words to draw for a text. What comes of them must never reach the state."""
    if isinstance(text, Markup):
        return text.translated(lambda words: translated(world, words))
    if type(text) is not Message:
        return text
    translations: Any = world._host.translations
    if translations is None:
        return text.plain
    return translations.translate(text, language_of(world))  # type: ignore[no-any-return]


def room_for(world: World, text: str | Markup, width: float) -> int:
    """The width to lay out for a text that is so wide untranslated. It is one for all languages."""
    if world._host.translations is None or not _has_message(text):
        return ceil(width)
    return ceil(width * (_SHORT_GROWTH if len(str(text)) <= _SHORT else _LONG_GROWTH))


def _has_message(text: object) -> bool:
    if isinstance(text, Markup):
        return type(text.template) is Message or any(_has_message(v) for _, v in text.values)
    return type(text) is Message


def shown_part(text: str, words: str, shown: float) -> int:
    """How many characters of the translation stand for so many of the untranslated text."""
    return len(words) if shown >= len(text) else int(shown * len(words) // max(len(text), 1))


def language_of(world: World) -> str:
    """The code of the language that a game with translations is drawn in."""
    host = world._host
    wanted = host.language or host.stored[Settings].language
    return host.translations.nearest(wanted)  # type: ignore[no-any-return]


def step_language(world: World, steps: int) -> None:
    """Store the language that comes so many places after the present one."""
    settings, languages = world.stored(Settings), world._host.translations.languages
    now = world._host.translations.nearest(settings.language or language_of(world))
    settings.language = languages[(languages.index(now) + steps) % len(languages)]
    world.store(settings)
