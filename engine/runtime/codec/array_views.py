"""Numpy arrays that overlap in memory, which must overlap again when they are decoded."""

from collections import defaultdict
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.lib.array_utils import byte_bounds

from engine.core.errors import BadValue

# The parts of a buffer that no array shows aren't stored, so a file could claim any size.
_MOST_SPARE = 1 << 26


def owner_of(array: Any) -> Any:
    """The array whose memory this one shows."""
    while isinstance(array.base, np.ndarray):
        array = array.base
    return array


def mark_views(encoded: list[tuple[Any, list[Any]]]) -> None:
    """Add `buffer, size, offset, strides` to the tree of each array that overlaps another."""
    by_owner = defaultdict(list)
    for array, tree in encoded:
        if array.size:
            by_owner[id(owner_of(array))].append((array, tree))
    for number, sharers in enumerate(by_owner.values()):
        bounds = sorted(byte_bounds(array) for array, _ in sharers if len(sharers) > 1)
        if any(later[0] < earlier[1] for earlier, later in pairwise(bounds)):
            start, end = byte_bounds(owner_of(sharers[0][0]))
            for array, tree in sharers if end - start <= _MOST_SPARE else ():
                tree += number, end - start, array.ctypes.data - start, array.strides


def as_view(values: Any, view: list[Any], buffers: dict[int, Any]) -> Any:
    """The values in an array on their buffer, which is made if it is not in `buffers` yet."""
    number, size, offset, strides = view
    if number not in buffers:
        if size + sum(buffer.nbytes for buffer in buffers.values()) > 4 * _MOST_SPARE:
            raise BadValue("its arrays are too large")
        buffers[number] = np.zeros(size, np.uint8)
    array: Any = np.ndarray(values.shape, values.dtype, buffers[number], offset, strides)
    array[...] = values
    return array
