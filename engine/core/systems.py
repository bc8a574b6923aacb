"""What counts as a system."""

import inspect
from collections.abc import Callable
from typing import Any

import esper

from engine.core.errors import BadType

System = Callable[[Any], object]

COMPANIONS: dict[type, type] = {}
"""The component without which each of these does nothing."""

RESOURCES: set[type] = set()
"""The classes that the engine reads only as resources."""

SPAWNED: set[type] = set()
"""The classes that sound like resources, but that the engine reads only as components."""

SCREENS: set[System] = set()
"""The engine's own scenes, which a save may start."""


def is_built_in(thing: object) -> bool:
    """Whether a class or function is the engine's own."""
    return str(getattr(thing, "__module__", "")).startswith("engine.")


def name_of(function: object) -> str:
    """A system's, handler's or scene's name, for people."""
    return getattr(function, "__name__", type(function).__name__)


def check_callable(function: object, role: str, parameters: tuple[str, ...]) -> None:
    """Refuse what can't be called with these arguments."""
    wanted = f"{role} is a function that takes ({', '.join(parameters)})"
    if isinstance(function, type) or not callable(function):
        raise BadType(f"{wanted}, but {function!r} is not. Pass the function, without brackets.")
    if inspect.isgeneratorfunction(function) or inspect.iscoroutinefunction(function):
        raise BadType(f"{wanted} and returns, but {name_of(function)} yields or awaits.")
    if inspect.isfunction(function) and function.__code__.co_argcount == len(parameters):
        return
    try:
        inspect.signature(function).bind(*parameters)
    except TypeError:
        raise BadType(f"{wanted}, but {name_of(function)} takes other arguments.") from None


def as_system(system: System | esper.Processor) -> System:
    """The function to call for a system or an esper Processor, which gets dt if it takes it."""
    if not isinstance(system, esper.Processor):
        if hasattr(system, "drives"):
            return system
        check_callable(system, "A system", ("world",))
        return system
    code = system.process.__code__
    takes_dt = code.co_argcount > 1 or code.co_flags & inspect.CO_VARARGS

    def process(world: Any) -> None:
        system.process(*[world.dt] if takes_dt else [])

    process.__name__ = type(system).__name__
    return process
