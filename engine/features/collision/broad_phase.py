"""Finding the boxes that overlap, and the points that are close, without trying every pair.

Things are sorted by horizontal strip and then by x. Strips are so tall that whatever one thing
can meet lies in two runs of that order, which binary searches find.
"""

import numpy as np
from numpy.typing import NDArray

from engine.core.store.table import Floats, Slots

_INDEX_BITS, _COLUMN_BITS, _STRIP_BITS = 24, 20, 18
_INDEX = (1 << _INDEX_BITS) - 1
_COLUMN = 1 << _INDEX_BITS
_STRIP = _COLUMN << _COLUMN_BITS
_COLUMNS_A_REACH = 8
_LIMITS = np.array(
    [[(1 << _COLUMN_BITS - 1) - 4 * _COLUMNS_A_REACH], [1 << _STRIP_BITS - 1]], float
)

_ALL_PAIRS = 8192
"""Up to this many pairs, trying them all is quicker than sorting."""
_OUTSIZE = 3
"""A box this many times the mean size is set aside, so that it doesn't widen every search."""


def overlapping(a: Floats, b: Floats) -> tuple[Slots, Slots]:
    """The columns of `a` and of `b` whose boxes overlap, in no particular order.

    Each has four finite rows: left, top, right and bottom.
    """
    count_a, count_b = a.shape[1], b.shape[1]
    if count_a * count_b <= _ALL_PAIRS or min(count_a, count_b) <= 4:
        if count_a > count_b:
            return overlapping(b, a)[::-1]
        i, j = np.divmod(np.flatnonzero(_meet(a[:, :, None], b[:, None, :])), max(count_b, 1))
        return i, j
    sizes_a, sizes_b = a[2:] - a[:2], b[2:] - b[:2]
    most_a, most_b = sizes_a.max(axis=1, keepdims=True), sizes_b.max(axis=1, keepdims=True)
    # The margin covers rounding.
    reach = (most_a + most_b) * 1.001 + 1e-9
    usual = sizes_a.sum(axis=1, keepdims=True) / count_a
    usual += sizes_b.sum(axis=1, keepdims=True) / count_b
    if (most_a + most_b > 2 * _OUTSIZE * usual).any():
        outsize = (sizes_a > _OUTSIZE * usual).any(axis=0)
        if not outsize.any():
            return overlapping(b, a)[::-1]
        parts = np.flatnonzero(outsize), np.flatnonzero(~outsize)
        found = [(part, *overlapping(a.take(part, axis=1), b)) for part in parts]
        return (
            np.concatenate([part[i] for part, i, _ in found]),
            np.concatenate([j for _, _, j in found]),
        )
    # A box of b that meets one of a has its far corner within `reach` past a's near corner.
    keys_a, keys_b = _sorted_keys(a[:2], reach), _sorted_keys(b[2:], reach)
    first = keys_a & ~_INDEX
    first = np.concatenate((first, first + _STRIP))
    starts = keys_b.searchsorted(first)
    ends = keys_b.searchsorted(first + (_COLUMNS_A_REACH + 1) * _COLUMN)
    runs, places = _spread(starts, ends - starts)
    i, j = keys_a.take(runs, mode="wrap") & _INDEX, keys_b.take(places) & _INDEX
    hit = _meet(a.take(i, axis=1), b.take(j, axis=1))
    return i[hit], j[hit]


def neighbours(xy: Floats, reach: float, limit: int) -> tuple[Slots, Slots]:
    """Pairs of finite points, each once, that include all those within `reach` of each other.

    Where a point has more than about `limit` neighbours on one side, an even sample stands in.
    """
    keys = _sorted_keys(xy, np.full((2, 1), reach))
    cells, across = keys & ~_INDEX, _COLUMNS_A_REACH * _COLUMN
    below = keys.searchsorted(cells + (_STRIP - across))
    starts = np.concatenate((np.arange(1, len(keys) + 1), below))
    ends = keys.searchsorted(np.concatenate((cells, cells + _STRIP)) + (across + _COLUMN))
    counts = ends - starts
    strides = None
    if counts.max(initial=0) > limit:
        strides = np.maximum((counts + (limit - 1)) // limit, 1)
        counts = np.ceil(counts / strides).astype(np.int64)
    runs, places = _spread(starts, counts, strides)
    order = keys & _INDEX
    return np.concatenate((order, order)).take(runs), order.take(places)


def _meet(a: Floats, b: Floats) -> NDArray[np.bool_]:
    on_axis = (a[:2] < b[2:]) & (b[:2] < a[2:])
    return np.logical_and(on_axis[0], on_axis[1])  # type: ignore[no-any-return]


def _sorted_keys(xy: Floats, reach: Floats) -> Slots:
    """Each point's strip, column and index in one number. Far places share the last cells."""
    cells = np.floor(xy * ([[_COLUMNS_A_REACH], [1]] / reach))
    column, strip = np.minimum(np.maximum(cells, -_LIMITS), _LIMITS).astype(np.int64)
    keys: Slots = strip * _STRIP + column * _COLUMN + np.arange(len(strip))
    keys.sort()
    return keys


def _spread(starts: Slots, counts: Slots, strides: Slots | None = None) -> tuple[Slots, Slots]:
    """Every place in every run, with the number of its run."""
    runs, before = np.arange(len(counts)).repeat(counts), counts.cumsum() - counts
    places = np.arange(len(runs))
    if strides is not None:
        places *= strides.take(runs)
        before *= strides
    places += (starts - before).take(runs)
    return runs, places
