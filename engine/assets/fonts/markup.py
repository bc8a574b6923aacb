"""Rich text: a template with colour tags, and values that are never read as markup."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from numbers import Number
from typing import Any, NamedTuple
from unicodedata import normalize

from engine.assets.colour import RGBA, rgba
from engine.assets.fonts.shaping import NEEDS_SHAPING
from engine.assets.images.image import Image
from engine.core.errors import BadType, BadValue, HesperError
from engine.core.message import Message

ICON = "\N{OBJECT REPLACEMENT CHARACTER}"

_TOKEN = re.compile(r"(\[\[|\]\]|\{\{|\}\})|\[([^\[\]]*)\]|\{(\w+)(?::([^{}]*))?\}|([^\[\]{}]+|.)")


class StyledText(str):
    """Plain text that also knows each character's colour, if it has its own, and its icons."""

    colours: tuple[RGBA | None, ...]
    icons: dict[int, Image]

    def __eq__(self, other: object) -> bool:
        styles = vars(other) if isinstance(other, StyledText) else {}
        return str.__eq__(self, other) is True and vars(self) == styles

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __str__(self) -> str:
        return self

    __hash__ = str.__hash__


@dataclass(frozen=True, slots=True, init=False)
class Markup:
    """Text with colours and icons, for a `Text`: `Markup("[gold]{name}[/] won", name=name)`.

    `[colour]` colours what follows, up to its `[/]`. `{name}` stands for a value: an Image is an
    icon, a Markup keeps its colours, and anything else is plain text, whatever it holds. Double a
    bracket or a brace to show one.
    """

    template: str
    values: tuple[tuple[str, Any], ...]

    def __init__(self, template: str, /, **values: Any) -> None:
        if not isinstance(template, str):
            raise BadType(f"A Markup's template is a str, not {template!r:.40}.")
        object.__setattr__(self, "template", template)
        object.__setattr__(self, "values", tuple(values.items()))
        str(self)

    def __str__(self) -> str:
        return _styled(self._source(_untranslated))

    def translated(self, translate: Callable[[str], str]) -> str:
        """The text with each message in it translated, unless that would spoil its markup."""
        try:
            return _styled(self._source(translate))
        except BadValue:
            return str(self)

    def _source(self, translate: Callable[[str], str]) -> _Source:
        template, names = self.template, dict(self.values)
        if isinstance(template, Message):
            # What `tr` puts into the template is text too. A plural leaves our placeholders be.
            filling = tuple(
                (key, text if text == f"{{{key}}}" and key in names else _escaped(translate(text)))
                for key, text in template.wording.values
            )
            template = translate(Message(template.wording._replace(values=filling)))
        values = []
        for name, value in self.values:
            if isinstance(value, Markup):
                value = value._source(translate)
            elif isinstance(value, str) or not isinstance(value, (Image, Number)):
                value = translate(value if isinstance(value, Message) else str(value))
            # The type is part of the cache's key, since 1 == 1.0.
            values.append((name, value, type(value)))
        return _Source(str(template), tuple(values))


class _Source(NamedTuple):
    template: str
    values: tuple[tuple[str, Any, type], ...]


def _untranslated(text: str) -> str:
    return text.plain if isinstance(text, Message) else text


def _escaped(text: str) -> str:
    return re.sub(r"[\[\]{}]", r"\g<0>\g<0>", text)


@lru_cache(512)
def _styled(source: _Source) -> str:
    text, icons = "", {}
    colours: list[RGBA | None] = []
    for piece, colour in _pieces(source):
        if isinstance(piece, Image):
            icons[len(text)], piece = piece, ICON
        else:
            piece = re.sub(r"\r\n?", "\n", normalize("NFC", piece)).replace("\t", "    ")
        text += piece
        colours += [colour] * len(piece)
    styled = StyledText(text)
    if icons or any(colours):
        styled.colours, styled.icons = tuple(colours), icons
        return styled
    return text


def _pieces(source: _Source) -> Iterator[tuple[str | Image, RGBA | None]]:
    template, values = source.template, {name: value for name, value, _ in source.values}
    colours: list[RGBA | None] = [None]
    for doubled, tag, name, style, words in _TOKEN.findall(template):
        if doubled or (words and words not in ("[", "{")):
            yield doubled[:1] or words, colours[-1]
        elif words:
            raise _mistake(template, f"A {words} isn't closed. Write {words * 2} to show one.")
        elif tag.startswith("/"):
            if len(colours) == 1:
                raise _mistake(template, f"[{tag}] ends no colour. Remove it.")
            colours.pop()
        elif not name:
            try:
                colours.append(rgba(tag))
            except HesperError as error:
                raise _mistake(template, f"{error} Write [[ to show a bracket.") from None
        elif name not in values:
            raise _mistake(template, f"{{{name}}} has no value. Pass {name}=… too.")
        elif isinstance(value := values[name], _Source):
            yield from ((piece, colour or colours[-1]) for piece, colour in _pieces(value))
        elif isinstance(value, Image):
            yield value, colours[-1]
        else:
            try:
                words = format(value, style)
            except (ValueError, TypeError):
                raise _mistake(
                    template, f"{value!r:.40} can't be formatted as {style!r}."
                ) from None
            # An isolate keeps a right-to-left name from turning the sentence round it.
            yield f"\u2068{words}\u2069" if NEEDS_SHAPING.search(words) else words, colours[-1]


def _mistake(template: str, problem: str) -> BadValue:
    return BadValue(f"In the markup {template[:60]!r}: {problem}")
