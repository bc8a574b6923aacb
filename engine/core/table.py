"""Entities as parallel columns, for systems that work on all of them at once."""

import struct
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import compress
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from engine.core.esper_context import EsperContext
from engine.core.views import View

T = TypeVar("T")
Floats = NDArray[np.float64]
Slots = NDArray[np.int64]

_SLOT_BITS = 24


def floats(values: Sequence[float]) -> Floats:
    """A read-only array of the values. struct does this in two thirds of numpy's time."""
    return np.frombuffer(struct.Struct(f"{len(values)}d").pack(*values))


def with_room(array: NDArray[Any], length: int) -> NDArray[Any]:
    """The array, or a longer copy of it if it has fewer rows than `length`."""
    if len(array) >= length:
        return array
    longer = np.zeros((max(length, len(array) * 5 // 4 + 16), *array.shape[1:]), array.dtype)
    longer[: len(array)] = array
    return longer


def _present(component: object) -> tuple[float]:
    return (1.0,)


class Subset(NamedTuple):
    """The slots of a table that hold one more component."""

    slots: Slots
    firsts: list[Any]
    """The components of the table's first type in those slots."""
    components: list[Any]


class Table(View):
    """Entities in slots. A new entity takes over a freed slot, so a change costs only itself.

    Slot order depends on history. Use it where order can't matter; otherwise go by `order`.
    Whatever a table returns is valid until the world's next structural change.
    """

    def __init__(
        self, context: EsperContext, kinds: tuple[type, ...], without: tuple[type, ...]
    ) -> None:
        super().__init__(context, kinds, without)
        self.entities: list[int] = []
        self.slot_of: dict[int, int] = {}
        self.version = 0
        """Goes up whenever a slot gets another entity or component."""
        self._ids: Slots = np.zeros(0, np.int64)
        self._stamps: Slots = np.zeros(0, np.int64)
        self._columns: dict[type, list[Any]] = {kind: [] for kind in kinds}
        self._order: Slots | None = None
        self._subsets: dict[type, Subset] = {}
        self._packed: dict[tuple[type, object], tuple[int, Floats]] = {}

    def __len__(self) -> int:
        return len(self.entities)

    @property
    def ids(self) -> Slots:
        """The entity in each slot."""
        return self._ids[: len(self.entities)]

    @property
    def order(self) -> Slots:
        """The slots in spawn order."""
        if self._order is None:
            # Sorting packed keys is several times quicker than argsort.
            keys = self.ids << _SLOT_BITS | np.arange(len(self.entities))
            keys.sort()
            self._order = keys & ((1 << _SLOT_BITS) - 1)
        return self._order

    def changed_since(self, version: int) -> Slots:
        """The slots that were written after the table had that version."""
        return np.flatnonzero(self._stamps[: len(self.entities)] > version)

    def column(self, kind: type[T]) -> list[T]:
        """Each slot's component of that type. A type the table doesn't require may give None."""
        if kind not in self._columns:
            self._columns[kind] = [self._entities[e].get(kind) for e in self.entities]
        return self._columns[kind]

    def having(self, kind: type) -> Subset:
        """The slots that hold a component of that type."""
        if kind not in self._subsets:
            firsts = self._columns[self.kinds[0]]
            column: list[Any] = self.column(kind)
            present = ~np.isnan(self.packed(kind, _present, 1)[:, 0])
            if not present.all():
                flags = present.tobytes()
                firsts, column = list(compress(firsts, flags)), list(compress(column, flags))
            self._subsets[kind] = Subset(np.flatnonzero(present), firsts, column)
        return self._subsets[kind]

    def packed(self, kind: type[T], read: Callable[[T], Sequence[float]], width: int) -> Floats:
        """`read(component)` for each slot, or NaNs where there is none, as one array.

        Each component is read once, so this suits frozen ones. Pass the same `read` each time.
        """
        version, array = self._packed.get((kind, read)) or (-1, np.zeros((0, width)))
        if version != self.version:
            column, slots = self.column(kind), self.changed_since(version)
            absent = (np.nan,) * width
            values: list[float] = []
            for slot in slots.tolist():
                component = column[slot]
                values += absent if component is None else read(component)
            array = with_room(array, len(column))
            array[slots] = floats(values).reshape(-1, width)
            self._packed[kind, read] = self.version, array
        return array[: len(self.entities)]

    def watches(self, kind: type) -> bool:
        return kind in self._columns or kind in self.excluded

    def _known(self) -> Iterable[int]:
        return self.entities

    def _update(self, changed: Collection[int], matching: list[int]) -> None:
        entities, slot_of = self.entities, self.slot_of
        staying = set(matching)
        free = [slot_of.pop(e) for e in changed if e in slot_of and e not in staying]
        if not (free or matching):
            return
        free.sort(reverse=True)
        for entity in matching:
            if entity in slot_of:
                continue
            if free:
                slot = slot_of[entity] = free.pop()
                entities[slot] = entity
            else:
                slot_of[entity] = len(entities)
                entities.append(entity)
        for slot in free:
            last = entities.pop()
            if slot < len(entities):
                entities[slot], slot_of[last] = last, slot
                matching.append(last)
        self._write(matching)

    def _write(self, written: list[int]) -> None:
        length = len(self.entities)
        slots = [self.slot_of[entity] for entity in written]
        holders = [self._entities[entity] for entity in written]
        for kind, column in self._columns.items():
            column[length:] = ()
            column += [None] * (length - len(column))
            for slot, components in zip(slots, holders, strict=True):
                column[slot] = components.get(kind)
        self.version += 1
        self._ids, self._stamps = with_room(self._ids, length), with_room(self._stamps, length)
        index = np.array(slots, np.int64)
        self._ids[index], self._stamps[index] = written, self.version
        self._order = None
        self._subsets.clear()
