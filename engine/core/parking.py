"""Objects whose `x` and `y` are parked in arrays for as long as no code looks at them.

A parked object borrows a subclass that traps every access. The first one gives it back its own
class and values, so its holder can't tell, and later ones cost nothing extra.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

_set = object.__setattr__


class Lot:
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


def parked_class(kind: type) -> type:
    """The class that instances of a slots class with `x` and `y` have while they are parked."""

    def wake(thing: Any) -> None:
        _set(thing, "__class__", kind)
        lot, slot = thing.x, thing.y
        value = lot.xy.item
        thing.x, thing.y = value(0, slot), value(1, slot)
        lot.woken.append(slot)

    def read(thing: Any, name: str) -> Any:
        wake(thing)
        return getattr(thing, name)

    def write(thing: Any, name: str, value: Any) -> None:
        wake(thing)
        setattr(thing, name, value)

    traps = {"__getattribute__": read, "__setattr__": write}
    return type(kind.__name__, (kind,), {"__slots__": (), "parked_from": kind, **traps})


def true_type(value: object) -> type:
    """The value's own class. If it was parked, it wakes."""
    _ = value.__class__
    return type(value)
