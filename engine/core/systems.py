"""What counts as a system, and which built-in system each built-in component needs."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

import esper

from engine.core.errors import BadType

System = Callable[[Any], object]
S = TypeVar("S", bound=System)

DRIVERS: dict[type, System] = {}
"""The built-in system that gives each built-in component its effect."""
COMPANIONS: dict[type, type] = {}
"""The component without which each of these does nothing."""


def drives(*kinds: type, moves: bool = True) -> Callable[[S], S]:
    """Mark a built-in system as the one that these components need.

    It is skipped while no entity has any of them, and a scene that forgets it gets a warning.
    With `moves=False` it promises not to write to any Position.
    """

    def mark(system: S) -> S:
        @wraps(system)
        def driver(world: Any) -> None:
            if not world._context.members.keys().isdisjoint(kinds):
                world._driven.update(kinds)
                world._epoch += moves
                world._take_in_jumps()
                system(world)

        driver.drives = kinds  # type: ignore[attr-defined]
        DRIVERS.update(dict.fromkeys(kinds, driver))
        return cast(S, driver)

    return mark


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
        check_callable(system, "A system", ("world",))
        return system
    code = system.process.__code__
    takes_dt = code.co_argcount > 1 or code.co_flags & inspect.CO_VARARGS

    def process(world: Any) -> None:
        system.process(*[world.dt] if takes_dt else [])

    process.__name__ = type(system).__name__
    return process
