"""The values between two numbers, tuples or colours."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, fields
from functools import lru_cache
from math import isfinite
from numbers import Real
from types import SimpleNamespace
from typing import Any, get_args, get_type_hints

from engine.assets.colour import Colour, rgba
from engine.core.errors import BadValue, NotFound, choices
from engine.core.rect import Cell, Point

_ALIASES = {"Cell": Cell, "Colour": Colour, "Point": Point}


@dataclass(frozen=True, slots=True)
class Span:
    """The way from one value of a field to another."""

    start: Any
    end: Any
    first: Any
    """`start` as a number or a tuple of numbers, in the same form as `last`."""
    last: Any
    whole: bool
    colour: bool

    def at(self, share: float) -> Any:
        """The value that far along: the very ends at 0 and 1, and beyond them outside that."""
        if share == 1:
            return self.end
        if share == 0:
            return self.start
        first, last = self.first, self.last
        if not isinstance(first, tuple):
            value = first + (last - first) * share
            return round(value) if self.whole else value
        parts = [a + (b - a) * share for a, b in zip(first, last, strict=True)]
        if self.colour:
            return tuple([min(max(round(part), 0), 255) for part in parts])
        return _like(self.end, [round(part) for part in parts] if self.whole else parts)


def span(kind: type, name: str, start: Any, end: Any) -> Span:
    """The span of a dataclass's field. Fields that are declared as int stay whole."""
    whole, colour = field_form(kind, name)
    if colour or isinstance(start, str):
        return Span(start, end, rgba(start), rgba(end), True, True)
    first, last = _numbers(kind, name, start), _numbers(kind, name, end)
    if isinstance(first, tuple) or isinstance(last, tuple):
        count = len(first if isinstance(first, tuple) else last)
        first, last = (v if isinstance(v, tuple) else (v,) * count for v in (first, last))
        if len(first) != len(last):
            raise BadValue(
                f"{kind.__name__}.{name} holds {count} numbers. Give as many, not {end}."
            )
        end = _like(start, list(end) if isinstance(end, tuple | list) else [end] * count)
    return Span(start, end, first, last, whole, False)


@lru_cache(maxsize=1024)
def field_form(kind: type, name: str) -> tuple[bool, bool]:
    """Whether the field is declared to hold whole numbers, and whether a colour."""
    declared = {field.name: field.type for field in fields(kind)}
    if name not in declared:
        if getattr(kind, "has_open_fields", False):
            return False, False
        raise NotFound(f"{kind.__name__} has no field {name!r}. {choices(name, declared)}")
    parts = list(_types_in(_resolved(kind, declared[name])))
    return int in parts and float not in parts, all(part in parts for part in get_args(Colour))


def _resolved(kind: type, annotation: object) -> object:
    """The type that an annotation means, even one in quotes; None if that can't be known."""
    # A name may come from a base's module, or be imported for type checkers only.
    names = dict(_ALIASES)
    for base in reversed(kind.__mro__):
        names |= getattr(sys.modules.get(base.__module__), "__dict__", {})
    try:
        return get_type_hints(SimpleNamespace(__annotations__={"it": annotation}), names)["it"]
    except (NameError, AttributeError, SyntaxError, TypeError):
        return None


def _types_in(hint: object, depth: int = 8) -> Iterator[object]:
    """A type and all that it is made of, through `type` statements and `NewType`."""
    yield hint
    meant = [getattr(hint, link) for link in ("__value__", "__supertype__") if hasattr(hint, link)]
    # An alias may refer to itself.
    for part in (*get_args(hint), *meant) if depth else ():
        yield from _types_in(part, depth - 1)


def _numbers(kind: type, name: str, value: Any) -> Any:
    if (type(value) is float or type(value) is int) and isfinite(value):
        return float(value)
    is_tuple = isinstance(value, tuple | list)
    parts = value if is_tuple else (value,)
    if not all(isinstance(p, Real) and not isinstance(p, bool) and isfinite(p) for p in parts):
        raise BadValue(
            f"{kind.__name__}.{name} can't be tweened from or to {value!r}. "
            "Both ends must be finite numbers, tuples of them, or colours."
        )
    return tuple(map(float, parts)) if is_tuple else float(value)


def _like(model: Any, parts: list[Any]) -> tuple[Any, ...]:
    """A tuple of the parts: a named one, such as a Rect, if the model is."""
    return getattr(model, "_make", tuple)(parts)
