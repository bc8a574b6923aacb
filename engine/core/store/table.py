"""Entities as parallel columns, for systems that work on all of them at once."""

import struct
from collections import deque
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import compress, repeat
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from engine.core.store.esper_context import EsperContext
from engine.core.store.views import View

T = TypeVar("T")
Floats = NDArray[np.float64]
Slots = NDArray[np.int64]

_SLOT_BITS = 24
_FEW = 2000
_HANDFUL = 12
"""Up to this many slots are quicker to write one by one than through numpy."""


def floats(values: Sequence[float]) -> Floats:
    """A read-only array of the values. struct does this in two thirds of numpy's time."""
    return np.frombuffer(struct.Struct(f"{len(values)}d").pack(*values))


def with_room(array: NDArray[Any], length: int, axis: int = 0) -> NDArray[Any]:
    """The array, or a longer copy of it if it is shorter than `length` on that axis."""
    shape = list(array.shape)
    if shape[axis] >= length:
        return array
    shape[axis] = max(length, shape[axis] * 5 // 4 + 16)
    longer = np.zeros(shape, array.dtype)
    longer[tuple(map(slice, array.shape))] = array
    return longer


def one_if_alike(columns: Floats) -> Floats:
    """The first column alone if the rest equal it, so that it broadcasts; otherwise all."""
    first = columns[..., :1]
    return first if (columns == first).all() else columns


def _by_id(ids: Slots, slots: Slots) -> Slots:
    # Sorting packed keys is several times quicker than argsort.
    keys = ids << _SLOT_BITS | slots
    keys.sort()
    return keys & ((1 << _SLOT_BITS) - 1)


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
        self._length = 0
        self._ids: Slots = np.zeros(0, np.int64)
        self._stamps: Slots = np.zeros(0, np.int64)
        self._columns: dict[type, list[Any]] = {kind: [] for kind in kinds}
        self._order = 0, self._ids
        self._latest: list[int] | None = None
        """The slots of the latest write, if they were a handful."""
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
        version, order = self._order
        if version != self.version:
            ids, changed = self.ids, self.changed_since(version)
            if len(changed) * 8 + _FEW > len(ids):
                order = _by_id(ids, np.arange(len(ids)))
            else:
                unchanged = np.zeros(max(len(ids), len(order)), bool)
                unchanged[: len(ids)], unchanged[changed] = True, False
                order, changed = order[unchanged.take(order)], _by_id(ids[changed], changed)
                order = np.insert(order, ids.take(order).searchsorted(ids[changed]), changed)
            self._order = self.version, order
        return order

    def changed_since(self, version: int) -> Slots:
        """The slots that were written after the table had that version."""
        return np.flatnonzero(self._stamps[: len(self.entities)] > version)

    def unchanged_since(self, version: int) -> NDArray[np.bool_]:
        """Whether each slot is as it was when the table had that version."""
        return self._stamps[: len(self.entities)] <= version

    def _slots_changed_since(self, version: int) -> list[int]:
        """`changed_since` as a list, which needs no search if there has been one small write."""
        if version == self.version - 1 and self._latest is not None:
            return self._latest
        return self.changed_since(version).tolist()  # type: ignore[no-any-return]

    def column(self, kind: type[T]) -> list[T]:
        """Each slot's component of that type. A type the table doesn't require may give None."""
        if kind not in self._columns:
            column = [self._entities[e].get(kind) for e in self.entities]
            self._hand_out(kind, column)
            self._columns[kind] = column
            self.watched.add(kind)
        return self._columns[kind]

    def pick(self, kind: type[T], slots: Slots) -> list[T]:
        """The components of that type in some slots."""
        column = self.column(kind)
        return [column[slot] for slot in slots.data]

    def slots_of(self, entities: Slots) -> Slots:
        """Each entity's slot, or -1 if it isn't here."""
        if not self.entities:
            return np.full(len(entities), -1)
        slots = self.order.take(self.ids[self.order].searchsorted(entities), mode="clip")
        return np.where(self.ids[slots] == entities, slots, -1)

    def holds(self, kind: type) -> NDArray[np.bool_]:
        """Whether each slot has a component of that type."""
        if kind not in self._members and kind not in self._columns:
            # A column of Nones would cost memory, and time at each spawn.
            self.watched.add(kind)
            return np.zeros(len(self.entities), bool)
        return self.packed(kind, _present, 1)[0] == 1  # type: ignore[no-any-return]

    def having(self, kind: type) -> Subset:
        """The slots that hold a component of that type."""
        if kind not in self._subsets:
            firsts = self._columns[self.kinds[0]]
            column: list[Any] = self.column(kind)
            present = self.holds(kind)
            if not present.all():
                flags = present.tobytes()
                firsts, column = list(compress(firsts, flags)), list(compress(column, flags))
            self._subsets[kind] = Subset(np.flatnonzero(present), firsts, column)
        return self._subsets[kind]

    def packed(self, kind: type[T], read: Callable[[T], Sequence[float]], width: int) -> Floats:
        """`read(component)` for each slot, or NaNs where there is none, as `width` rows.

        Each component is read once, so this suits frozen ones. Pass the same `read` each time.
        """
        version, array = self._packed.get((kind, read)) or (-1, np.zeros((width, 0)))
        if version != self.version:
            # From now on, the table notices when an entity gains or loses one.
            self.column(kind)
            array, slots = with_room(array, len(self), axis=1), self.changed_since(version)
            if kind in self._members:
                absent = (np.nan,) * width
                values: list[float] = []
                for component in self.pick(kind, slots):
                    values += absent if component is None else read(component)
                array[:, slots] = floats(values).reshape(-1, width).T
            else:
                array[:, slots] = np.nan
            self._packed[kind, read] = self.version, array
        return array[:, : len(self.entities)]

    def _hand_out(self, kind: type, components: list[Any]) -> None:
        self._parking.hand_out(kind, components)

    def _known(self) -> Iterable[int]:
        return self.entities

    def _take_in(self, dirty: set[int]) -> None:
        # In a small game, mostly one entity has swapped a component and keeps its slot.
        if len(dirty) == 1 and not (self.excluded or self._parking.values):
            [entity] = dirty
            slot, held = self.slot_of.get(entity), self._entities.get(entity)
            if slot is not None and held and held.keys() >= self.required:
                for kind, column in self._columns.items():
                    column[slot] = held.get(kind)
                self._stamps[slot] = self.version = self.version + 1
                self._latest = [slot]
                self._subsets.clear()
                dirty.clear()
                return
        super()._take_in(dirty)

    def _update(self, changed: Collection[int], matching: list[int]) -> None:
        entities, slot_of = self.entities, self.slot_of
        if len(matching) == len(changed) and all(map(slot_of.__contains__, matching)):
            self._write(matching)
            return
        free = list(map(slot_of.pop, (slot_of.keys() & changed).difference(matching)))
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
        length, columns = len(self.entities), self._columns
        if length != self._length:
            for column in columns.values():
                column[length:] = [None] * (length - self._length)
            self._length = length
            if length > len(self._ids):
                self._ids, self._stamps = (with_room(a, length) for a in (self._ids, self._stamps))
        self.version += 1
        self._subsets.clear()
        slots = list(map(self.slot_of.__getitem__, written))
        if len(written) <= _HANDFUL and not self._parking.values:
            for entity, slot in zip(written, slots):  # noqa: B905
                held = self._entities[entity]
                for kind, column in columns.items():
                    column[slot] = held.get(kind)
                self._ids[slot], self._stamps[slot] = entity, self.version
            self._latest = sorted({*slots})
            return
        holders = list(map(self._entities.__getitem__, written))
        for kind, column in columns.items():
            components = list(map(dict.get, holders, repeat(kind)))
            self._hand_out(kind, components)
            deque(map(column.__setitem__, slots, components), 0)
        index, self._latest = np.array(slots, np.int64), None
        self._ids[index], self._stamps[index] = written, self.version


class InnerTable(Table):
    """A table that only the engine sees, so that its components may be parked."""

    def references(self, kind: type, entities: list[int], components: list[Any]) -> list[int]:
        """How often it refers to each of these components, which those entities hold."""
        self._subsets.clear()
        column = self._columns.get(kind)
        if column is None:
            return []
        slots = map(self.slot_of.get, entities)
        return [s is not None and column[s] is c for s, c in zip(slots, components, strict=True)]

    def _hand_out(self, kind: type, components: list[Any]) -> None:
        pass
