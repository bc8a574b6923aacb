"""Explains a call whose arguments don't fit what was called."""

import dis
import inspect
import re
import reprlib
from collections.abc import Callable, Mapping
from numbers import Real
from types import FrameType, NoneType, UnionType
from typing import Any, Union, get_args, get_origin

from engine.core.rect import Rect
from engine.core.world import World
from engine.runtime.mistakes.names import is_engines, named, nearest

_REFUSAL = re.compile(r"([\w.<>]+)\(\) (?:got|missing|takes) ")
_OPTIONS_SHOWN = 2
_ASSIGNS = re.compile("STORE_(FAST|DEREF)")
_KEYWORD = re.compile(r"unexpected keyword argument '(\w+)'")


def refused_call(message: str, frame: FrameType) -> str:
    """The cure for arguments that Python refused to pass, if that is what the message says."""
    refusal = _REFUSAL.match(message)
    function = refusal and named(refusal[1], frame)
    if not function:
        return ""
    title, parameters = _title(function), _parameters(function)
    names = [parameter.name for parameter in parameters]
    if names == ["world"] and "missing" in message:
        return f"To give {title} to the engine, leave out the brackets. To call it, pass the world."
    keyword = _KEYWORD.search(message)
    if keyword and "Did you mean" in message:
        return ""
    if keyword and (meant := nearest(keyword[1], names)):
        return f"Did you mean {meant!r}?"
    needed = sum(parameter.default is parameter.empty for parameter in parameters)
    shown = parameters if keyword else parameters[: needed + _OPTIONS_SHOWN]
    spelt = [*map(_spelt, shown), *["..."] * (len(shown) < len(parameters))]
    return f"Write {title}({', '.join(spelt)})."


def unfit_argument(frame: FrameType) -> str:
    """The cure, if an engine function was given what its annotations clearly rule out."""
    code = frame.f_code
    function = named(code.co_qualname, frame)
    if not is_engines(function):
        return ""
    hints = {"self": _owner(function, frame), **inspect.get_annotations(function)}
    # A parameter that the function assigns to may no longer hold what the game passed.
    changed = {step.argval for step in dis.get_instructions(code) if _ASSIGNS.match(step.opname)}
    changed |= {name for names in changed if isinstance(names, tuple) for name in names}
    for name in code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]:
        if name in changed or name not in frame.f_locals:
            continue
        value = frame.f_locals[name]
        if wanted := _lacks(value, _resolved(hints.get(name), frame)):
            if name == "self":
                title = _title(function)
                return f"Call {title.rpartition('.')[2]} on {wanted}, and not on the class itself."
            return f"{_title(function)} takes {wanted} as {name!r}, not {reprlib.repr(value)}."
    return ""


def _resolved(hint: Any, frame: FrameType) -> Any:
    try:
        return eval(hint, frame.f_globals) if isinstance(hint, str) else hint
    except NameError:
        # Its module imports the name only for type checkers.
        return None


def _lacks(value: object, hint: Any) -> str:
    """What the hint asks for, if the value surely isn't that."""
    if get_origin(hint) in (Union, UnionType):
        options = [option for option in get_args(hint) if option is not NoneType]
        wanted = [_lacks(value, option) for option in options]
        is_allowed_none = value is None and len(options) < len(get_args(hint))
        return " or ".join(dict.fromkeys(wanted)) if all(wanted) and not is_allowed_none else ""
    if hint is int or hint is float:
        return "" if hasattr(value, "__float__") else "a number"
    if hint is str:
        return "" if isinstance(value, str) else "a string"
    if get_origin(hint) in (dict, Mapping):
        return "" if hasattr(value, "items") else "a dict"
    if hint is Rect:
        return "" if _is_numbers(value, 4) else "a Rect(x, y, w, h)"
    if hint in (tuple[float, float], tuple[int, int]):
        return "" if _is_numbers(value, 2) else "a pair of numbers"
    is_class = isinstance(hint, type) and not getattr(hint, "_is_protocol", False)
    if not (is_class and is_engines(hint)) or isinstance(value, hint):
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


def _owner(function: Callable[..., object], frame: FrameType) -> Any:
    return named(function.__qualname__.rpartition(".")[0], frame)


def _title(function: Callable[..., object]) -> str:
    """The function as a game writes it."""
    owner, _, name = function.__qualname__.rpartition("<locals>.")[2].rpartition(".")
    if name in ("__init__", "__new__"):
        return {"GameDefinition": "Game"}.get(owner, owner)
    if name == "__call__" and owner == "StandardSystems":
        return "standard_systems"
    if getattr(World, name, None) is function:
        return f"world.{name}"
    return f"{owner}.{name}" if owner else name


def _parameters(function: Callable[..., object]) -> list[inspect.Parameter]:
    parameters = inspect.signature(function).parameters
    return [given for name, given in parameters.items() if name not in ("self", "cls", "_cls")]


def _spelt(parameter: inspect.Parameter) -> str:
    spelt = str(parameter.replace(annotation=parameter.empty))
    return f"{parameter.name}=..." if "<" in spelt else spelt
