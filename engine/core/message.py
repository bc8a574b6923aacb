"""Text that is translated only as it is drawn, so that no rule of a game can see the language."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from numbers import Integral
from string import Formatter
from typing import Any, NamedTuple, Self

from engine.core.errors import BadType, BadValue

Piece = tuple[str, str | None, str]
"""Literal text, and then perhaps the name and the format of a placeholder."""

MAX_LENGTH = 1_000_000

_CASES: dict[str, Callable[[str], str]] = {"": str, "upper": str.upper, "lower": str.lower}


class Wording(NamedTuple):
    """All that a Message is made from. The order of the fields is part of the save format."""

    text: str
    plural: str | None = None
    n: int | None = None
    context: str | None = ""
    """None if the text only joins its values, and is never looked up."""
    values: tuple[tuple[str, str], ...] = ()
    """What each placeholder stands for, already formatted. A value may be a Message."""
    case: str = ""

    @property
    def source(self) -> str:
        """The form that the game's own language uses."""
        return self.text if self.plural is None or self.n == 1 else self.plural

    def filled(self, form: str, each: Callable[[str], str] = str) -> str:
        """One form of the text with the values in it. They are never read as placeholders."""
        if self.values:
            values, parts = dict(self.values), []
            for literal, name, spec in pieces(form):
                parts.append(literal)
                if name is not None:
                    parts.append(each(values.get(f"{name}:{spec}", values.get(name, ""))))
            if sum(map(len, parts)) > MAX_LENGTH:
                raise BadValue(f"{self.text!r:.40} comes to over {MAX_LENGTH:,} characters.")
            form = "".join(parts)
        return _CASES[self.case](form)


class Message(str):
    """What `tr` gives: a string in the game's own language, which is drawn in the player's.

    It stays translatable through `+`, `format`, `upper` and `lower`. Other methods, and f-strings,
    give plain text.
    """

    __slots__ = ("wording",)
    wording: Wording

    def __new__(cls, wording: Wording) -> Self:
        message = super().__new__(cls, wording.filled(wording.source))
        message.wording = wording
        return message

    @classmethod
    def from_fields(cls, *fields: Any) -> Self:
        """The message whose `wording` had these fields."""
        return cls(Wording(*fields))

    @property
    def plain(self) -> str:
        """The same characters, as an ordinary string."""
        return super().__str__()

    def __str__(self) -> str:
        return self

    def __add__(self, other: str) -> str:
        return _joined(self, other) if isinstance(other, str) else NotImplemented

    def __radd__(self, other: str) -> str:
        return _joined(other, self) if isinstance(other, str) else NotImplemented

    def __mod__(self, values: object) -> str:
        raise BadType('% would lose the translation. Write tr("{n} coins", n=3).')

    def format(self, *unnamed: object, **values: object) -> str:
        """Fill in the placeholders, as giving the values to `tr` would have."""
        wording = self.wording
        if wording.context is None:
            raise BadType("Text that was joined can't be formatted. Give the values to tr.")
        given = {**dict(wording.values), **{str(i): v for i, v in enumerate(unnamed)}, **values}
        return _with_values(wording, given if wording.n is None else given | {"n": wording.n})

    def upper(self) -> str:
        return Message(self.wording._replace(case="upper"))

    def lower(self) -> str:
        return Message(self.wording._replace(case="lower"))

    def __reduce__(self) -> tuple[Any, ...]:
        return Message, (self.wording,)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self


def tr(text: str, plural: str | None = None, /, *, context: str = "", **values: object) -> str:
    """Mark text for translation: `tr("Score: {score}", score=3)`.

    With a `plural`, the whole number `n` picks the form: `tr("{n} life", "{n} lives", n=2)`.
    `context` tells two uses of the same words apart. The result equals the untranslated text, in
    every language; `Text` and the widgets draw it translated.
    """
    if not isinstance(text, str) or not isinstance(context, str):
        raise BadType(f"tr takes text, and text as its context, not {text!r:.40}.")
    if isinstance(text, Message):
        return text.format(**values) if values else text
    if plural is None:
        wording = Wording(text, context=context)
        return _with_values(wording, values) if values else Message(wording)
    n = values.get("n")
    if not isinstance(plural, str) or not isinstance(n, Integral):
        raise BadType('A plural needs a whole number n. Write tr("{n} life", "{n} lives", n=2).')
    return _with_values(Wording(text, plural, int(n), context), values)


@lru_cache(maxsize=4096)
def pieces(form: str) -> tuple[Piece, ...]:
    """The parts of a text with placeholders. Raises `BadValue` if its braces don't pair up."""
    found, unnamed = [], 0
    try:
        for literal, name, spec, _ in Formatter().parse(form):
            if name == "":
                name, unnamed = str(unnamed), unnamed + 1
            found.append((literal, name, spec or ""))
    except ValueError:
        raise BadValue(f"The braces in {form!r:.60} don't pair up. Write {{{{ for one.") from None
    return tuple(found)


def _with_values(wording: Wording, given: Mapping[str, object]) -> Message:
    values: dict[str, str] = {}
    for _, name, spec in (*pieces(wording.text), *pieces(wording.plural or "")):
        if name is None:
            continue
        if name not in given:
            # With a plural, `format` may still bring the rest.
            if wording.plural is not None and given.keys() == {"n"}:
                values[name] = f"{{{name}}}"
                continue
            raise BadValue(f"{wording.text!r:.60} has no value for {{{name}}}. Give it by name.")
        value = given[name]
        shown = value if isinstance(value, Message) else format(value, spec)
        if values.setdefault(name, shown) != shown:
            values[f"{name}:{spec}"] = shown
    if wording.n is not None:
        # Another language may need the number where this one says "a" or "some".
        values.setdefault("n", str(wording.n))
    return Message(wording._replace(values=tuple(values.items())))


def _joined(*parts: str) -> Message:
    flat: list[str] = []
    for part in parts:
        # Flattened, so that text which grows in a loop doesn't nest.
        if isinstance(part, Message) and part.wording.context is None and not part.wording.case:
            flat += [value for _, value in part.wording.values]
        else:
            flat.append(part)
    values = tuple((str(place), part) for place, part in enumerate(flat))
    return Message(Wording("{}" * len(flat), context=None, values=values))
