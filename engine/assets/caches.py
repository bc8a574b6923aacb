"""Caches that are bounded in bytes, since one image can outweigh a thousand others."""

import gc
import sys
from collections import defaultdict
from collections.abc import Callable, Hashable
from functools import cache, wraps
from types import FunctionType, ModuleType
from typing import Any, Generic, ParamSpec, TypeVar, cast
from weakref import WeakValueDictionary

import numpy as np

from engine.assets.asset import Asset

P = ParamSpec("P")
T = TypeVar("T")

MADE_BYTES = 16 << 20
"""What each function under `bounded_cache` keeps."""

_ENTRY_BYTES = 256
_NUMBERS, _NUMBER_BYTES = frozenset((float, bool, type(None))), 12


def bytes_held(*values: object) -> int:
    """About how much memory the values keep alive. An asset answers for itself, by `__sizeof__`."""
    total, seen, reached = 0, set[int](), list(values)
    while reached:
        # A map is mostly numbers, which are quicker to count than to measure.
        fresh = {id(value): value for value in reached if type(value) not in _NUMBERS}
        total += _NUMBER_BYTES * (len(reached) - len(fresh))
        by_kind = defaultdict[type, list[Any]](list)
        for value in map(fresh.get, fresh.keys() - seen):
            by_kind[type(value)].append(value)
        seen.update(fresh)
        reached = []
        for kind, alike in by_kind.items():
            if issubclass(kind, np.ndarray):
                total += sum(array.nbytes for array in alike)
            elif not issubclass(kind, (type, FunctionType, ModuleType)):
                total += sum(map(sys.getsizeof, alike))
                reached += () if issubclass(kind, Asset) else gc.get_referents(*alike)
    return total


def bounded_cache(make: Callable[P, T]) -> Callable[P, T]:
    """Like `functools.cache`, but it starts afresh when it holds over `MADE_BYTES`.

    An asset that something else still holds is given again even then.
    """
    alive: WeakValueDictionary[Hashable, Asset] = WeakValueDictionary()
    held = 0

    # Only a miss runs Python code. Evicting by age would put some into every hit.
    @cache
    @wraps(make)
    def cached(*args: P.args, **kwargs: P.kwargs) -> object:
        nonlocal held
        key = args, *kwargs.items()
        value: object = alive.get(key)
        if value is None:
            value = make(*args, **kwargs)
            if isinstance(value, Asset):
                alive[key] = value
        size = _ENTRY_BYTES + bytes_held(value, *[arg for arg in args if isinstance(arg, Asset)])
        held += size
        if held > MADE_BYTES:
            cached.cache_clear()
            held = size
        return value

    return cast(Callable[P, T], cached)


class RecentlyUsed(Generic[T]):
    """The most recently used values that fit in `most_bytes`, and always the very latest.

    An asset that something else still holds is found however long ago it was used.
    """

    def __init__(self, most_bytes: int) -> None:
        self._most_bytes, self._bytes = most_bytes, 0
        self._kept: dict[Hashable, tuple[T, int]] = {}
        self._alive: WeakValueDictionary[Hashable, Asset] = WeakValueDictionary()

    def get(self, key: Hashable) -> T | None:
        """The value, which now counts as just used, or None."""
        if entry := self._kept.pop(key, None):
            self._kept[key] = entry
            return entry[0]
        value = cast("T | None", self._alive.get(key))
        if value is not None:
            self.put(key, value)
        return value

    def put(self, key: Hashable, value: T) -> None:
        """Keep the value in place of any other with that key."""
        if key in self._kept:
            self._bytes -= self._kept.pop(key)[1]
        size = _ENTRY_BYTES + bytes_held(value)
        self._bytes += size
        while self._kept and self._bytes > self._most_bytes:
            self._bytes -= self._kept.pop(next(iter(self._kept)))[1]
        self._kept[key] = value, size
        if isinstance(value, Asset):
            self._alive[key] = value
