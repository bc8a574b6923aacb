"""The cure for each of Python's own errors that a slip in using the engine commonly raises."""

import linecache
import re
import sys
from dataclasses import FrozenInstanceError
from importlib import import_module
from inspect import CO_VARARGS, CO_VARKEYWORDS
from numbers import Real
from traceback import extract_tb
from types import FrameType, FunctionType, MethodType, ModuleType
from typing import Any

from engine.core.errors import HesperError
from engine.core.systems import is_built_in
from engine.core.world import World
from engine.runtime.mistakes.arguments import refused_call, unfit_argument, unfit_field
from engine.runtime.mistakes.calls import frames_of, is_plumbing, last_of_games
from engine.runtime.mistakes.names import engine_names, named, nearest

_NO_ATTRIBUTE = re.compile(r"'(\w+)' object has no attribute '(\w+)'")
_NO_IMPORT = re.compile(r"cannot import name '(\w+)' from '(engine|engine\.testing)'")
_ARITHMETIC = re.compile(
    r"unsupported operand .*'(Position|Velocity)'|'(Position|Velocity)' object is not subscriptable"
)
_UNCALLED = re.compile(r"^'method' object|non-iterable method object")
_OF_A_CLASS = "That is the class. Get its instance: world.get(entity, T), or world.resource(T)."
_TAKES_ALL = CO_VARARGS | CO_VARKEYWORDS
_OF_BAD_ARGUMENTS = (TypeError, ValueError, AttributeError, IndexError)


def cure_for(error: BaseException) -> str:
    """What the game should write instead. It is empty unless the mistake is surely the game's."""
    frames = frames_of(error)
    last = last_of_games(frames)
    if isinstance(error, HesperError):
        return ""
    try:
        if last is None:
            return _for_engine_calls(error, frames, is_games_call=False)
        return _cure(error, frames[last], frames[last + 1 :])
    except Exception:
        # Looking runs the game's own reprs and properties, and must never hide the real error.
        return ""


def _cure(error: BaseException, frame: FrameType, deeper: list[FrameType]) -> str:
    message = str(error)
    if isinstance(error, ImportError):
        return _for_import(error)
    # A hook such as __setattr__, or a wrapper, passes on the game's own slip.
    called = [call for call in deeper if not _only_forwards(call)]
    if called:
        return _for_engine_calls(error, called, is_games_call=True)
    if isinstance(error, NameError):
        return _where_to_import(error.name or "")
    if isinstance(error, FrozenInstanceError) or message.startswith("can't set attribute"):
        return "That value can't be changed. Make a new one, and put it in the old one's place."
    if "'member_descriptor'" in message:
        return _OF_A_CLASS
    if isinstance(error, AttributeError):
        return _for_attribute(error, frame)
    if isinstance(error, TypeError) and _ARITHMETIC.match(message):
        return "Change its x and y, or do sums with a Vec, as in Vec(*position) * 2."
    if isinstance(error, TypeError):
        return refused_call(message, frame) or _for_brackets(message, _failed_source(error, frame))
    if isinstance(error, ValueError) and "values to unpack" in message:
        return _for_unpacking(_failed_source(error, frame))
    return ""


def _for_engine_calls(error: BaseException, calls: list[FrameType], is_games_call: bool) -> str:
    if not (calls and isinstance(error, _OF_BAD_ARGUMENTS)):
        return ""
    cure = unfit_argument(calls[0]) if is_games_call and is_plumbing(calls[0]) else ""
    return cure or unfit_field(str(error), list(filter(is_plumbing, calls)))


def _only_forwards(frame: FrameType) -> bool:
    code = frame.f_code
    is_wrapper = "<locals>" in code.co_qualname and code.co_flags & _TAKES_ALL == _TAKES_ALL
    return is_wrapper or code.co_name in ("__getattr__", "__setattr__")


def _for_import(error: ImportError) -> str:
    if error.name == "hesper":
        return "Hesper's package is called engine. Write: from engine import Game."
    missing = _NO_IMPORT.match(str(error))
    return _for_public_name(missing[1], sys.modules[missing[2]]) if missing else ""


def _for_public_name(name: str, module: ModuleType) -> str:
    return _where_to_import(name) or _did_you_mean(name, module.__all__)


def _where_to_import(name: str) -> str:
    if name in engine_names():
        return f"Import it: from engine import {name}"
    # A page has no test helpers, and then has no cure.
    if name in import_module("engine.testing").__all__:
        return f"Import it: from engine.testing import {name}"
    return ""


def _did_you_mean(name: str, known: Any) -> str:
    meant = nearest(name, known)
    return f"Did you mean {meant!r}?" if meant else ""


def _for_attribute(error: AttributeError, frame: FrameType) -> str:
    thing, name, kind = error.obj, error.name, type(error.obj)
    if not name:
        # A failed assignment doesn't say what it was made on.
        if not (found := _NO_ATTRIBUTE.match(str(error))):
            return ""
        if found[1] == "tuple":
            return "A tuple can't be changed. If it is a query's row, unpack it: entity, a = row."
        name, kind = found[2], named(found[1], frame) or type(None)
        thing = kind
    if thing is sys.modules["engine"]:
        return _for_public_name(name, sys.modules["engine"])
    if kind in (tuple, int, MethodType, FunctionType):
        return _for_plain_value(thing, name)
    if thing is frame.f_locals.get("world") and hasattr(World, name) and kind is not World:
        return "The world comes first: a system takes (world), and a handler (world, event)."
    if kind is type and name in getattr(thing, "__dataclass_fields__", ()):
        return _OF_A_CLASS
    if error.name and thing is None and ".find(" in _failed_source(error, frame):
        return "world.find gives None if the entity has no such component. Check for that first."
    if kind.__name__ == "Simulation" and hasattr(World, name):
        return f"That is its world's: sim.world.{name}."
    if not is_built_in(thing if isinstance(thing, type) else kind):
        return _did_you_mean(name, dir(thing))
    if name == "play" and kind.__name__ == "Sound":
        return "Write world.play(sound)."
    if name in ("x", "y", "position") and not hasattr(thing, "x"):
        return "An entity's place is a component of its own: world.get(entity, Position)."
    own = [member for member in dir(thing) if member[0] != "_" and not hasattr(tuple, member)]
    return _did_you_mean(name, dir(thing)) or f"It has: {', '.join(own)}."


def _for_plain_value(value: Any, name: str) -> str:
    if isinstance(value, MethodType | FunctionType):
        return f"Call it first: {value.__name__}()."
    if isinstance(value, int):
        return f"If that is an entity, it is only an id. Write world.get(entity, Component).{name}."
    if isinstance(value, tuple) and len(value) == 2 and all(isinstance(n, Real) for n in value):
        return "A point is a plain pair. Unpack it: x, y = point."
    if isinstance(value, tuple) and value and type(value[0]) is int:
        parts = ", ".join(["entity", *(type(part).__name__.lower() for part in value[1:])])
        return f"A query's row has the entity's id first. Unpack it: {parts} = row."
    if isinstance(value, tuple) and value and type(value[0]) is tuple:
        return "A query gives many rows. Loop over them, or ask for world.single."
    return ""


def _for_brackets(message: str, source: str) -> str:
    if _UNCALLED.search(message):
        return "A method is called with round brackets, as in world.input.direction()."
    call = re.search(r"\.(\w+)\([^()]*\)$", source)
    if call and message.endswith("object is not callable"):
        if call[1] == "random":
            return "Call one of its methods, such as world.random.randint(1, 6)."
        return f"{call[1]} is a value, not a method. Leave out the brackets."
    return ""


def _for_unpacking(line: str) -> str:
    if re.search(r"\.(query|single|listeners)\(", line):
        return "A row has the entity's id first: for entity, a, b in world.query(A, B)."
    return ""


def _failed_source(error: BaseException, frame: FrameType) -> str:
    """The line that failed, up to the end of the call that failed if that is the kind of error."""
    place = extract_tb(error.__traceback__)[frames_of(error).index(frame)]
    line = linecache.getline(place.filename, place.lineno or 0)
    return line.encode()[: place.end_colno].decode() if isinstance(error, TypeError) else line
