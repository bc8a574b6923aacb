"""What an annotation clearly rules out. It errs toward letting a value pass."""

from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin

from engine.core.rect import Rect
from engine.core.systems import is_built_in
from engine.core.world import World


def resolved(hint: Any, names: dict[str, Any]) -> Any:
    """The annotation itself, if it is written as a string; None if it can't be had."""
    try:
        return eval(hint, names) if isinstance(hint, str) else hint
    except NameError:
        # Its module imports the name only for type checkers.
        return None


def lacks(value: object, hint: Any) -> str:
    """What the hint asks for, if the value surely isn't that."""
    if get_origin(hint) in (Union, UnionType):
        options = [option for option in get_args(hint) if option is not NoneType]
        wanted = [lacks(value, option) for option in options]
        is_allowed_none = value is None and len(options) < len(get_args(hint))
        return " or ".join(dict.fromkeys(wanted)) if all(wanted) and not is_allowed_none else ""
    if hint is int or hint is float:
        return "" if hasattr(value, "__float__") else "a number"
    if hint is str:
        return "" if isinstance(value, str) else "a string"
    if get_origin(hint) in (dict, Mapping):
        return "" if hasattr(value, "items") else "a dict"
    if get_origin(hint) in (list, Iterable, Sequence):
        is_many = hasattr(value, "__iter__") or hasattr(value, "__getitem__")
        return "" if is_many else "a pair of numbers" if get_args(hint) == (float,) else "a list"
    if hint is Rect:
        return "" if _is_numbers(value, 4) else "a Rect(x, y, w, h)"
    if hint in (tuple[float, float], tuple[int, int]):
        return "" if _is_numbers(value, 2) else "a pair of numbers"
    is_class = isinstance(hint, type) and not getattr(hint, "_is_protocol", False)
    if not (is_class and is_built_in(hint)) or isinstance(value, hint):
        return ""
    if issubclass(hint, tuple) and isinstance(value, tuple):
        return ""
    name = "World" if issubclass(World, hint) else hint.__name__
    return f"{'an' if name[0] in 'AEIOU' else 'a'} {name}"


def _is_numbers(value: Any, count: int) -> bool:
    try:
        parts = [part for _, part in zip(range(count + 1), value, strict=False)]
    except TypeError:
        return False
    return len(parts) == count and all(isinstance(part, Real) for part in parts)
