"""Explains a call whose arguments don't fit what was called."""

import dis
import inspect
import re
import reprlib
import sys
from collections.abc import Callable
from dataclasses import is_dataclass
from types import FrameType
from typing import Any

from engine.core.systems import is_built_in
from engine.core.world import World
from engine.runtime.mistakes.hints import lacks, resolved
from engine.runtime.mistakes.names import engine_names, named, nearest

_REFUSAL = re.compile(r"([\w.<>]+)\(\) (?:got|missing|takes) ")
_OPTIONS_SHOWN = 2
_ASSIGNS = re.compile("STORE_(FAST|DEREF)")
_KEYWORD = re.compile(r"unexpected keyword argument '(\w+)'")


def refused_call(message: str, frame: FrameType) -> str:
    """The cure for arguments that Python refused to pass, if that is what the message says."""
    refusal = _REFUSAL.match(message)
    function = refusal and named(refusal[1], frame)
    if not (refusal and function):
        return ""
    owner = function if isinstance(function, type) else _owner(function, frame)
    if isinstance(owner, type) and not is_built_in(owner):
        if function is owner:
            return f"Put @dataclass on the line above class {owner.__name__}."
        if is_dataclass(owner) and function is owner.__init__ and (bare := _untyped(owner)):
            return f"A dataclass's field needs a type. Write {bare[0]}: {bare[1]} = ..."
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
    if not is_built_in(function):
        return ""
    hints = {"self": _owner(function, frame), **inspect.get_annotations(function)}
    # A parameter that the function assigns to may no longer hold what the game passed.
    changed = {step.argval for step in dis.get_instructions(code) if _ASSIGNS.match(step.opname)}
    changed |= {name for names in changed if isinstance(names, tuple) for name in names}
    for name in code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]:
        if name in changed or name not in frame.f_locals:
            continue
        value = frame.f_locals[name]
        if wanted := lacks(value, resolved(hints.get(name), frame.f_globals)):
            if name == "self":
                title = _title(function)
                return f"Call {title.rpartition('.')[2]} on {wanted}, and not on the class itself."
            return f"{_title(function)} takes {wanted} as {name!r}, not {_shown(value)}."
    return ""


def unfit_field(message: str, frames: list[FrameType]) -> str:
    """The cure, if the engine tripped on a value that a game had left in one of its components."""
    public = engine_names()
    for thing in (thing for frame in reversed(frames) for thing in frame.f_locals.values()):
        if type(thing).__name__ not in public or not is_built_in(type(thing)):
            continue
        for base in type(thing).__mro__:
            for name, hint in inspect.get_annotations(base).items():
                value = getattr(thing, name, None)
                # The error must name the value's type, or the two may have nothing in common.
                words = ("member_descriptor", "type object") if isinstance(value, type) else ()
                is_named = any(word in message for word in (f"'{type(value).__name__}'", *words))
                if value is None or name[0] == "_" or not is_named:
                    continue
                if wanted := lacks(value, resolved(hint, vars(sys.modules[base.__module__]))):
                    return f"{type(thing).__name__}.{name} takes {wanted}, not {_shown(value)}."
    return ""


def _shown(value: object) -> str:
    if isinstance(value, type):
        return f"the class {value.__name__}"
    has_no_repr = type(value).__repr__ is object.__repr__
    return f"this {type(value).__name__}" if has_no_repr else reprlib.repr(value)


def _untyped(kind: type) -> tuple[str, str] | None:
    """The name and type of an attribute that looks meant as a field, but has no annotation."""
    for name, value in vars(kind).items():
        is_plain = type(value) in (bool, int, float, str) and name[0] != "_"
        if is_plain and name not in inspect.get_annotations(kind):
            return name, type(value).__name__
    return None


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
