"""Objects whose `x` and `y` are parked in arrays for as long as no code looks at them.

A parked object borrows a subclass that traps every access. The first one gives it back its own
class and values, so its holder can't tell, and later ones cost nothing extra.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

_set = object.__setattr__


class ParkedValues:
    """The values of parked objects of one class. It holds none of them, so there is no cycle."""

    def __init__(self, parked_class: type, dtype: type, woken: list[int]) -> None:
        self.xy: NDArray[Any] = np.zeros((2, 0), dtype)
        self.woken = woken
        """The slots whose objects have taken their values back."""
        self._parked_class = parked_class

    def park(self, objects: Iterable[Any], slots: Iterable[int]) -> None:
        """Let these slots of `xy`, which must be filled already, stand for the objects."""
        parked_class = self._parked_class
        for thing, slot in zip(objects, slots, strict=True):
            thing.x, thing.y = self, slot
            thing.__class__ = parked_class


class _StandIn(type):
    """Makes a parked class pass for its base, so that esper files its instances rightly."""

    def __eq__(cls, other: object) -> bool:
        return real_class(cls) is real_class(other)

    def __hash__(cls) -> int:
        return hash(real_class(cls))

    def __call__(cls, *values: Any, **named: Any) -> Any:
        return real_class(cls)(*values, **named)


def real_class(kind: Any) -> Any:
    """The class that a parked class stands for, or any other as it is."""
    return kind.__base__ if type(kind) is _StandIn else kind


def parked_class(kind: type) -> type:
    """The class that instances of a slots class with `x` and `y` have while they are parked."""

    def wake(thing: Any) -> None:
        _set(thing, "__class__", kind)
        values, slot = thing.x, thing.y
        value = values.xy.item
        thing.x, thing.y = value(0, slot), value(1, slot)
        values.woken.append(slot)

    def read(thing: Any, name: str) -> Any:
        wake(thing)
        return getattr(thing, name)

    def write(thing: Any, name: str, value: Any) -> None:
        wake(thing)
        setattr(thing, name, value)

    traps = {"__slots__": (), "__getattribute__": read, "__setattr__": write}
    return _StandIn(kind.__name__, (kind,), traps)
