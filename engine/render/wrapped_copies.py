"""The copies of sprites that straddle an edge of the area that they wrap in."""

from typing import NamedTuple

import numpy as np

from engine.core.store.table import Floats, Slots, one_if_alike
from engine.render.batcher import Run
from engine.render.frame import Column

_SHIFTS = np.array([(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]).T
# Two bits an axis: past the near edge, which needs a shift of 1, and past the far one.
_NEEDED = (_SHIFTS[0] % 3) + (_SHIFTS[1] % 3) * 4
_COPIES = np.arange(16)[:, None] & _NEEDED == _NEEDED
"""Which of the shifts a sprite needs, by the edges that it crosses."""
_BITS = np.array([1, 4, 2, 8], np.uint8)[:, None]
"""Those of the left, top, right and bottom edges."""


class Crossings(NamedTuple):
    """A drawing order with each copy just before its sprite."""

    slots: Slots
    looks: Column
    runs: list[Run]
    places: Slots
    """Where the copies are in the x of all of them, followed by the y."""
    shifts: Floats
    """How far each of those is from its sprite."""


class WrappedCopies:
    """Finds the copies for a table whose sprites keep their slots, sizes and layers."""

    def __init__(self) -> None:
        self._inner: Floats | None = None
        self._found: tuple[Slots, bytes, Crossings] | None = None

    def find(
        self, edges: Floats, reach: Floats, order: Slots, runs: list[Run], xy: Floats
    ) -> Crossings:
        """The sprites in that order, at those places, with their copies."""
        if self._inner is None:
            reach = one_if_alike(reach)
            self._inner = np.concatenate((edges[:2] + reach, edges[2:] - reach))
        low, high = xy < self._inner[:2], xy > self._inner[2:]
        # In a small scene, most frames have the same sprites on the same edges as the last.
        state = low.tobytes() + high.tobytes()
        if not (self._found and self._found[0] is order and self._found[1] == state):
            self._found = order, state, _crossings(edges, order, runs, state)
        return self._found[2]


def _crossings(edges: Floats, order: Slots, runs: list[Run], state: bytes) -> Crossings:
    bits = np.frombuffer(state, np.uint8).reshape(4, -1) * _BITS
    crossed = (bits[0] | bits[1] | bits[2] | bits[3]).take(order)
    near = crossed.astype(bool).nonzero()[0]
    # Eight shifts to a row. This is four times quicker than asking for rows and columns.
    needed = _COPIES.take(crossed.take(near), axis=0).ravel().nonzero()[0]
    at, shift = near.take(needed >> 3), needed & 7
    copied, places = order.take(at), at + np.arange(len(at))
    slots = np.empty(len(order) + len(at), np.int64)
    is_original = np.ones(len(slots), bool)
    is_original[places] = False
    slots[is_original], slots[places] = order, copied
    edges = edges if edges.shape[1] == 1 else edges.take(copied, axis=1)
    shifts = _SHIFTS.take(shift, axis=1) * (edges[2:] - edges[:2])
    stops = [stop + int(at.searchsorted(stop)) for *_, stop in runs]
    spans = zip(runs, [0, *stops], stops, strict=False)
    return Crossings(
        slots,
        slots.astype(np.uint32),
        [Run(run.screen, run.layer, start, stop) for run, start, stop in spans],
        np.concatenate((places, places + len(slots))),
        shifts.ravel(),
    )
