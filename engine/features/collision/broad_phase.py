"""Finding the boxes that overlap, and the points that are close, without trying every pair.

Things are sorted by horizontal strip and then by x. Strips are so tall that whatever one thing
can meet lies in two runs of that order, which binary searches find.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.core.store.table import Floats, Slots

Found = tuple[Slots, Slots]

_INDEX_BITS, _COLUMN_BITS, _STRIP_BITS = 24, 20, 18
_INDEX = (1 << _INDEX_BITS) - 1
_COLUMN = 1 << _INDEX_BITS
_STRIP = _COLUMN << _COLUMN_BITS
_COLUMNS_A_REACH = 8
_LIMITS = np.array(
    [[(1 << _COLUMN_BITS - 1) - 4 * _COLUMNS_A_REACH], [1 << _STRIP_BITS - 1]], float
)
_PAST_SEVEN, _ZERO = np.array(0xF8F8, np.uint16), np.array(0, np.uint16)

_ALL_PAIRS = 4096
"""Up to this many pairs, trying them all is quicker than sorting."""
_SIEVED = 120_000
"""Up to this many, it is quicker to put them all through a sieve of 16 bits each."""
NEAR = 1e9
"""Within this far of the origin, rounding changes a box's size by less than the margin."""
_OUTSIZE = 3
"""A box this many times the mean size is set aside, so that it doesn't widen every search."""


class Sizes(NamedTuple):
    """The greatest and the mean sides of some boxes."""

    widest: float
    tallest: float
    width: float
    height: float

    @classmethod
    def of(cls, boxes: Floats) -> "Sizes":
        sides = boxes[2:] - boxes[:2]
        return cls(*sides.max(axis=1).tolist(), *(sides.sum(axis=1) / boxes.shape[1]).tolist())


def overlapping(a: Floats, b: Floats, sizes: tuple[Sizes, Sizes] | None = None) -> Found:
    """The columns of `a` and of `b` whose boxes overlap, in no particular order.

    Each has four finite rows: left, top, right and bottom. If all lie within `NEAR`, passing their
    `sizes` saves measuring them.
    """
    count_a, count_b = a.shape[1], b.shape[1]
    if count_a * count_b <= _ALL_PAIRS or min(count_a, count_b) <= 4:
        if count_a > count_b:
            return overlapping(b, a)[::-1]
        i, j = np.divmod(np.flatnonzero(_meet(a[:, :, None], b[:, None, :])), max(count_b, 1))
        return i, j
    mine, theirs = sizes or (Sizes.of(a), Sizes.of(b))
    across, down = mine.widest + theirs.widest, mine.tallest + theirs.tallest
    width, height = _OUTSIZE * (mine.width + theirs.width), _OUTSIZE * (mine.height + theirs.height)
    if across > 2 * width or down > 2 * height:
        outsize = (a[2] - a[0] > width) | (a[3] - a[1] > height)
        if not outsize.any():
            return overlapping(b, a)[::-1]
        parts = np.flatnonzero(outsize), np.flatnonzero(~outsize)
        found = [(part, *overlapping(a.take(part, axis=1), b)) for part in parts]
        return (
            np.concatenate([part[i] for part, i, _ in found]),
            np.concatenate([j for _, _, j in found]),
        )
    # A box of b that meets one of a has its far corner within `reach` past a's near corner.
    # The margin covers rounding.
    reach = across * 1.001 + 1e-3, down * 1.001 + 1e-3
    search = _sieve if sizes and count_a * count_b <= _SIEVED else _search_strips
    i, j = search(a[:2], b[2:], reach)
    hit = _meet(a.take(i, axis=1), b.take(j, axis=1)).nonzero()[0]
    return i.take(hit), j.take(hit)


def _search_strips(near: Floats, far: Floats, reach: tuple[float, float]) -> Found:
    """Pairs that include all whose `far` point is within `reach` past the `near` one."""
    keys_a, keys_b = _sorted_keys(near, reach), _sorted_keys(far, reach)
    first = keys_a & ~_INDEX
    first = np.concatenate((first, first + _STRIP))
    starts = keys_b.searchsorted(first)
    ends = keys_b.searchsorted(first + (_COLUMNS_A_REACH + 1) * _COLUMN)
    runs, places = _spread(starts, ends - starts)
    return keys_a.take(runs, mode="wrap") & _INDEX, keys_b.take(places) & _INDEX


def _sieve(near: Floats, far: Floats, reach: tuple[float, float]) -> Found:
    """As `_search_strips`. A point's cell takes a byte an axis, and seven cells make a reach."""
    x, y = np.concatenate((near, far), axis=1)
    cells = np.floor(x * (7 / reach[0])) + np.floor(y * (7 / reach[1])) * 256
    keys, count = cells.astype(np.int64).astype(np.uint16), near.shape[1]
    apart = keys[count:] - keys[:count, None]
    apart &= _PAST_SEVEN
    places = (apart.ravel() == _ZERO).nonzero()[0]
    i = places // far.shape[1]
    return i, places - i * far.shape[1]


def neighbours(xy: Floats, reach: float, limit: int) -> Found:
    """Pairs of finite points, each once, that include all those within `reach` of each other.

    Where a point has more than about `limit` neighbours on one side, an even sample stands in.
    """
    keys = _sorted_keys(xy, (reach, reach))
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


def _sorted_keys(xy: Floats, reach: tuple[float, float]) -> Slots:
    """Each point's strip, column and index in one number. Far places share the last cells."""
    cells = np.floor(xy * np.array([[_COLUMNS_A_REACH / reach[0]], [1 / reach[1]]]))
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
