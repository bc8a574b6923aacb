"""Classes that aren't dataclasses, and how their state is read and put back."""

from collections.abc import Callable
from functools import lru_cache
from types import MemberDescriptorType
from typing import Any, NamedTuple, TypeVar

from engine.core.checks import check_class
from engine.core.errors import BadValue

T = TypeVar("T", bound=type)
V = TypeVar("V")


class StateAccess(NamedTuple):
    """How to get at the state of a class's instances."""

    get: Callable[[Any], Any]
    put: Callable[[Any, Any], object]
    make: Callable[[], Any]


STORABLE: dict[type, StateAccess] = {}


def storable(
    kind: T,
    get: Callable[[Any], Any] | None = None,
    put: Callable[[Any, Any], object] | None = None,
    make: Callable[[], Any] | None = None,
) -> T:
    """Let snapshots and saves hold instances of a class that isn't a dataclass.

    As a decorator, it stores their attributes. Otherwise `get(thing)` gives the state as plain
    data, and `put(thing, state)` puts it back into the same thing, or into a new one from `make()`.
    """
    check_class(kind)
    if (get is None) != (put is None):
        raise BadValue(f"storable needs both get and put for {kind.__name__}, or neither.")
    if get is None and not holds_only_attributes(kind):
        raise BadValue(
            f"{kind.__name__} holds more than its attributes. Give storable get and put."
        )
    blank = make or (lambda: kind.__new__(kind))  # type: ignore[call-overload]
    STORABLE[kind] = StateAccess(get or attributes, put or put_attributes, blank)
    return kind


def holds_only_attributes(kind: type) -> bool:
    """Whether instances are plain objects, with no list, number or other built-in beneath."""
    return all(base is object or not base.__flags__ & _BUILT_IN for base in kind.__mro__[:-1])


_BUILT_IN = 1 << 8
"""CPython's flag for a type that can't be altered, which those written in C have."""


def per_class(work_out: Callable[[type], V]) -> Callable[[type], V]:
    """Decorate a function of a class, to remember its results. Reloads make ever new classes."""
    return lru_cache(maxsize=4096)(work_out)


@per_class
def slots_of(kind: type) -> dict[str, MemberDescriptorType]:
    """The slots of a class and its bases, by name."""
    return {
        name: member
        for base in reversed(kind.__mro__)
        if "__slots__" in vars(base)
        for name, member in vars(base).items()
        if type(member) is MemberDescriptorType
    }


def attributes(thing: object) -> dict[str, Any]:
    """A new dict of an object's attributes. None of its class's code runs."""
    found = dict(vars(thing)) if type(thing).__dictoffset__ else {}
    for name, slot in slots_of(type(thing)).items():
        try:
            found[name] = slot.__get__(thing)
        except AttributeError:
            continue
    return found


def put_attributes(thing: object, wanted: dict[str, Any]) -> None:
    """Give an object exactly these attributes. None of its class's code runs."""
    slots, had = slots_of(type(thing)), attributes(thing)
    for name, slot in slots.items():
        if name in wanted:
            slot.__set__(thing, wanted[name])
        elif name in had:
            slot.__delete__(thing)
    if type(thing).__dictoffset__:
        vars(thing).clear()
        vars(thing).update({name: value for name, value in wanted.items() if name not in slots})
