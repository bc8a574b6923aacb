"""Objects whose `x` and `y` are parked in arrays for as long as only the engine refers to them.

An object is woken before it is handed out, so no game ever holds a parked one. The engine's own
code may: a parked object borrows a subclass that wakes it at the first access.
"""

from collections import deque
from collections.abc import Iterable, Iterator, MutableMapping, Sequence
from itertools import repeat
from sys import getrefcount
from threading import RLock
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

Components = dict[type, Any]

_get, _set = object.__getattribute__, object.__setattr__


class Holder(Protocol):
    """A part of the engine that refers to components, and never hands them to a game."""

    def references(self, kind: type, entities: list[int], components: list[Any]) -> list[int]:
        """How often it refers to each of these components, which those entities hold.

        An empty list stands for zeros.
        """


def _reference_counts(things: list[Any]) -> NDArray[np.int64]:
    return np.fromiter(map(getrefcount, things), np.int64, len(things))


_LISTED = int(_reference_counts([object()])[0])


def other_references(things: list[Any]) -> NDArray[np.int64]:
    """How many references there are to each thing, besides the one from this list."""
    return _reference_counts(things) - _LISTED


class ParkedValues:
    """The values of parked objects of one class. It holds none of them, so there is no cycle."""

    def __init__(self, parked_class: type, dtype: type, woken: list[int], lock: RLock) -> None:
        self.xy: NDArray[Any] = np.zeros((2, 0), dtype)
        self.kept: dict[int, tuple[Any, Any]] = {}
        """By slot, the values to give back where those in `xy` are only equal to them."""
        self.kind: Any = parked_class.__base__
        self.lock = lock
        self._woken = woken
        self._parked_class = parked_class

    def park(self, objects: Iterable[Any], slots: Iterable[int]) -> None:
        """Let these slots of `xy`, which must be filled already, stand for the objects."""
        parked_class = self._parked_class
        for thing, slot in zip(objects, slots, strict=True):
            thing.x, thing.y = self, slot
            thing.__class__ = parked_class

    def wake(self, thing: Any) -> None:
        """Give the object its values and its class back, if it is parked."""
        with self.lock:
            if type(thing) is self._parked_class:
                slot, value = _get(thing, "y"), self.xy.item
                x, y = self.kept.pop(slot, (value(0, slot), value(1, slot)))
                # In this order, no other thread can take the object for awake too soon.
                _set(thing, "y", y)
                _set(thing, "x", x)
                _set(thing, "__class__", self.kind)
                self._woken.append(slot)

    def wake_all(self, things: Iterable[Any]) -> None:
        """Do what `wake` does for each, in half the time."""
        with self.lock:
            parked_class, kind = self._parked_class, self.kind
            if parked := [thing for thing in things if type(thing) is parked_class]:
                slots = list(map(kind.y.__get__, parked))
                xs, ys = self.xy.take(slots, axis=1).tolist()
                for at, slot in enumerate(slots if self.kept else ()):
                    xs[at], ys[at] = self.kept.pop(slot, (xs[at], ys[at]))
                deque(map(kind.y.__set__, parked, ys), 0)
                deque(map(kind.x.__set__, parked, xs), 0)
                deque(map(_set, parked, repeat("__class__"), repeat(kind)), 0)
                self._woken += slots


class Parking:
    """What one world has parked.

    Parking lists a type in `values` first, and counts references after that. Whatever hands a
    component out takes it first, and looks in `values` after that. So whichever thread comes
    first, the component is either left alone or woken.
    """

    def __init__(self) -> None:
        self.values: dict[type, ParkedValues] = {}
        """The types of which some may be parked."""
        self.lock = RLock()
        """Held while objects are parked, woken or moved."""

    def hand_out(self, kind: type, components: Iterable[Any]) -> None:
        """Wake these components of one type."""
        if values := self.values.get(kind):
            values.wake_all(components)

    def hand_out_one(self, kind: type, component: object) -> None:
        """Wake one component."""
        if values := self.values.get(kind):
            values.wake(component)

    def hand_out_mixed(self, components: Sequence[Any]) -> None:
        """Wake these components of any types."""
        for values in tuple(self.values.values()):
            values.wake_all(components)


class WakingEntities(MutableMapping[int, Components]):
    """The entities as esper sees them while some are parked. Looking one up wakes it."""

    def __init__(self, entities: dict[int, Components], parking: Parking) -> None:
        self._entities, self._parking = entities, parking

    def __getitem__(self, entity: int) -> Components:
        components = self._entities[entity]
        for kind, values in self._parking.values.items():
            component = components.get(kind)
            if component is not None and type(component) is not kind:
                values.wake(component)
        return components

    def __setitem__(self, entity: int, components: Components) -> None:
        self._entities[entity] = components

    def __delitem__(self, entity: int) -> None:
        del self._entities[entity]

    def __contains__(self, entity: object) -> bool:
        return entity in self._entities

    def __iter__(self) -> Iterator[int]:
        return iter(self._entities)

    def __len__(self) -> int:
        return len(self._entities)

    def clear(self) -> None:
        self._entities.clear()


def parked_class(kind: type) -> type:
    """The class that instances of a slots class with `x` and `y` have while they are parked."""

    def wake(thing: Any) -> None:
        values = _get(thing, "x")
        if type(values) is ParkedValues:
            values.wake(thing)

    def read(thing: Any, name: str) -> Any:
        wake(thing)
        return _get(thing, name)

    def write(thing: Any, name: str, value: Any) -> None:
        wake(thing)
        _set(thing, name, value)

    traps = {"__slots__": (), "__getattribute__": read, "__setattr__": write}
    return type(kind.__name__, (kind,), traps)
