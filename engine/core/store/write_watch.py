"""Notices writes to the `x` and `y` of plain objects, at no cost to whoever writes.

A slot holds the address of its value, and numbers never change. So while the old values are kept
alive, an object is as it was if and only if its slots hold the same addresses. numpy compares
those thirty times as fast as Python can read the values. Memory is only ever read.
"""

from collections.abc import Callable, Sequence
from types import SimpleNamespace
from typing import Any

import numpy as np

from engine.core.store.table import Slots, with_room

_WORD = np.dtype(np.uintp).itemsize
_PAIR = 2 * _WORD
"""The size of two slots. Python aligns every object to it."""
_NONE: Slots = np.zeros(0, np.int64)


class WriteWatch:
    """Watches a list of objects of one class, whose last two slots are `x` and `y`.

    It holds none of them. They must all be alive whenever `written` is called.
    """

    def __init__(self, kind: type) -> None:
        self._offset = kind.__basicsize__ - _PAIR
        self._addresses = np.zeros(0, np.uintp)
        self._values = np.zeros((0, 2), object)
        self._length, self._seen = 0, b""
        self._read: Callable[[], Any] = lambda: _NONE

    def watch(self, slots: Slots, objects: Sequence[object], length: int) -> None:
        """Put objects at those places of the list, which is now that long. Then `note` them."""
        self._addresses, self._length = with_room(self._addresses, length), length
        self._values = with_room(self._values, length)
        self._addresses[slots] = np.fromiter(map(id, objects), np.uintp, len(objects))
        self._read = _reader(self._addresses[:length], self._offset) if length else lambda: _NONE

    def note(self, slots: Slots, xs: Sequence[object], ys: Sequence[object]) -> None:
        """Remember the very objects that are the x and y at those places."""
        self._values[slots, 0] = np.fromiter(xs, object, len(xs))
        self._values[slots, 1] = np.fromiter(ys, object, len(ys))
        self._seen = self._values[: self._length].tobytes()

    def written(self) -> Slots:
        """The places whose x or y is no longer the one that was noted."""
        now = self._read().tobytes()
        if now == self._seen:
            return _NONE
        differs = np.frombuffer(now, np.uintp) != np.frombuffer(self._seen, np.uintp)
        return np.flatnonzero(differs.view(np.uint16))


def _reader(addresses: Any, offset: int) -> Callable[[], Any]:
    """What gives the pair of slots that lies `offset` bytes into each object."""
    lowest = addresses.min()
    places = ((addresses - lowest) // _PAIR).astype(np.intp)
    layout = {"data": (int(lowest) + offset, True), "typestr": f"|V{_PAIR}", "version": 3}
    layout["shape"] = (int(places.max()) + 1,)
    # The array spans memory that isn't ours, so nothing may show or copy it: only `take` is kept.
    take = np.asarray(SimpleNamespace(__array_interface__=layout)).take
    return lambda: take(places)
