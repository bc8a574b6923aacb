"""Checkpoints of a graph of objects. The objects stay, and their contents go back.

A journal keeps each object's contents as it last saw them. A checkpoint costs one comparison by
identity for each field, and shares with the one before it whatever hasn't changed.
"""

from collections.abc import Callable, Iterable, Sequence
from operator import is_
from random import Random
from typing import Any, NamedTuple

import numpy as np

from engine.assets.origins import is_whole_map
from engine.core.storable import per_class, slots_of
from engine.runtime.graph.layouts import (
    ATOMS,
    OUTSIDE,
    UNRESTORABLE,
    VALUE,
    Contents,
    children,
    field_slots,
    has_cached_properties,
    layout_of,
)

_OBJECT_BYTES = 150
_SLACK = 200 * _OBJECT_BYTES


class Untrackable(Exception):
    """Something isn't plain data, or can't be put back. The caller finds out where it is."""


class Accessor(NamedTuple):
    """Reads, compares and writes the contents of objects of one class."""

    read: Callable[[Any], Any]
    changed: Callable[[Sequence[Any], Sequence[Any]], list[int]]
    """The indexes of the objects that no longer hold those contents."""
    write: Callable[[Any, Any], object]


class Checkpoint(NamedTuple):
    """The contents that all a graph's objects had at one moment."""

    groups: tuple[tuple[Accessor, list[Any], list[Any]], ...]
    """Objects and their contents. A list of objects may since have grown."""
    nbytes: int
    """About how much memory it holds that the checkpoint before it didn't."""

    def restore(self) -> None:
        """Put the contents back."""
        for (_, changed, write), objects, rows in self.groups:
            for index in changed(objects, rows):
                write(objects[index], rows[index])

    def viewer(self) -> Callable[[Any], Any]:
        """A function from an object to a shallow copy of it as it was. Nothing is restored."""
        pasts = {
            id(thing): (accessor, row)
            for accessor, objects, rows in self.groups
            for thing, row in zip(objects, rows, strict=False)
        }

        def as_it_was(thing: Any) -> Any:
            if id(thing) not in pasts:
                return thing
            accessor, row = pasts[id(thing)]
            stand_in = layout_of(type(thing)).blank(thing)
            accessor.write(stand_in, row)
            return stand_in

        return as_it_was


class _Group:
    """The objects of one class. `rows` is replaced, never changed, once a checkpoint has it."""

    __slots__ = ("accessor", "is_held", "is_opaque", "objects", "rows", "shared")

    def __init__(self, kind: type, is_held: bool) -> None:
        self.accessor = _accessor_of(kind)
        self.is_held = is_held or has_cached_properties(kind)
        self.is_opaque = issubclass(kind, Random | np.ndarray)
        self.objects: list[Any] = []
        self.rows: list[Any] = []
        self.shared = False

    def own_rows(self) -> list[Any]:
        if self.shared:
            self.rows, self.shared = self.rows.copy(), False
        return self.rows


class Journal:
    """Follows all that can be reached from the roots that it has been given.

    It never notices that an object has dropped out of the graph. Start a new one when it
    `is_overgrown`.
    """

    def __init__(self) -> None:
        self._groups: dict[tuple[type, bool], _Group] = {}
        self._known: dict[int, object] = {}
        self._leaves = set(ATOMS)
        self._weight = self._first_weight = self._fresh = 0

    @property
    def is_overgrown(self) -> bool:
        """Whether so much is new since the first checkpoint that much may be garbage."""
        return self._weight > self._first_weight * 3 // 2 + _SLACK

    def references(self, things: Iterable[object]) -> list[int]:
        """How often it refers to each of these mutable objects itself."""
        return [2 * (id(thing) in self._known) for thing in things]

    def checkpoint(self, data: Iterable[Any], held: Iterable[Any] = ()) -> Checkpoint:
        """Take in what has changed, and these further roots: the game's data, and its systems."""
        found: tuple[list[Any], list[Any]] = list(data), list(held)
        leaves, self._fresh = self._leaves, 0
        try:
            for group in self._groups.values():
                read, changed, _ = group.accessor
                if indexes := changed(group.objects, group.rows):
                    rows, objects = group.own_rows(), group.objects
                    fresh = [read(objects[index]) for index in indexes]
                    for index, row in zip(indexes, fresh, strict=True):
                        rows[index] = row
                    self._fresh += 8 * len(rows) + _size_of(fresh, group)
                    if not group.is_opaque:
                        parts = map(children, fresh) if type(fresh[0]) is dict else fresh
                        found[group.is_held].extend(
                            [part for row in parts for part in row if type(part) not in leaves]
                        )
            self._discover(*found)
        except AttributeError:
            raise Untrackable from None
        groups = []
        for group in self._groups.values():
            group.shared = True
            groups.append((group.accessor, group.objects, group.rows))
        self._first_weight = self._first_weight or self._weight
        return Checkpoint(tuple(groups), self._fresh)

    def _discover(self, data: list[Any], held: list[Any]) -> None:
        known, leaves, before = self._known, self._leaves, self._weight
        # Data goes first, so that a component is held to the rules even if a system holds it too.
        while data or held:
            waiting = data or held
            thing, is_held = waiting.pop(), waiting is held
            kind = type(thing)
            if kind in leaves or id(thing) in known:
                continue
            if kind is tuple and leaves.issuperset(map(type, thing)):
                continue
            layout = layout_of(kind)
            if layout is VALUE or (layout.write is None and is_whole_map(thing)):
                leaves.add(kind)
                continue
            is_array = isinstance(thing, np.ndarray)
            is_data = layout.is_data and not (is_array and thing.dtype.hasobject)
            if layout is UNRESTORABLE or not (is_data or is_held):
                raise Untrackable
            if layout is OUTSIDE or (is_array and thing.dtype.hasobject):
                continue
            known[id(thing)] = thing
            self._weight += _OBJECT_BYTES
            if is_array and not thing.flags.writeable:
                waiting += [thing.base] * isinstance(thing.base, np.ndarray)
            elif layout.write is None:
                waiting += children(layout.read(thing))
            else:
                group = self._groups.get((kind, is_held))
                if group is None:
                    group = self._groups[kind, is_held] = _Group(kind, is_held)
                row = group.accessor.read(thing)
                group.objects.append(thing)
                group.own_rows().append(row)
                if not group.is_opaque:
                    (held if group.is_held else data).extend(children(row))
                elif is_array:
                    self._weight += thing.nbytes
        self._fresh += self._weight - before


def _size_of(rows: list[Any], group: _Group) -> int:
    if group.is_opaque:
        return sum(len(row[0]) if type(row[0]) is bytes else 25_000 for row in rows)
    return 60 * len(rows) + 24 * sum(map(len, rows))


@per_class
def _accessor_of(kind: type) -> Accessor:
    layout = layout_of(kind)
    read, write = layout.read, layout.write
    assert write is not None
    if names := field_slots(kind):
        return _compiled(kind, names)
    if issubclass(kind, np.ndarray):
        return Accessor(read, _changed_arrays, write)
    if issubclass(kind, Random):
        return Accessor(read, _comparing(lambda thing, row: read(thing) == row), write)
    if kind in (list, set):
        return Accessor(read, _changed_sequences, write)
    if kind is dict:
        return Accessor(read, _changed_dicts, write)
    return Accessor(read, _comparing(lambda thing, row: _same(read(thing), row)), write)


def _comparing(same: Callable[[Any, Any], bool]) -> Callable[..., list[int]]:
    return lambda objects, rows: [i for i, ok in enumerate(map(same, objects, rows)) if not ok]


def _same(now: Contents, then: Contents) -> bool:
    return len(now) == len(then) and all(map(is_, children(now), children(then)))


def _changed_arrays(objects: Sequence[Any], rows: Sequence[Any]) -> list[int]:
    return [
        index
        for index, now, (data, _) in zip(range(len(rows)), objects, rows, strict=False)
        if now.tobytes() != data
    ]


def _changed_sequences(objects: Sequence[Any], rows: Sequence[Any]) -> list[int]:
    return [
        index
        for index, (now, then) in enumerate(zip(objects, rows, strict=False))
        if len(now) != len(then) or (now and not all(map(is_, now, then)))
    ]


def _changed_dicts(objects: Sequence[Any], rows: Sequence[Any]) -> list[int]:
    return [
        index
        for index, (now, then) in enumerate(zip(objects, rows, strict=False))
        if len(now) != len(then)
        or (now and not (all(map(is_, now.values(), then.values())) and all(map(is_, now, then))))
    ]


def _compiled(kind: type, names: tuple[str, ...]) -> Accessor:
    """Code that names each field, as dataclasses makes its own. It is five times quicker."""
    row = "".join(f"v{index}, " for index in range(len(names)))
    differs = " or ".join(f"o.{name} is not v{index}" for index, name in enumerate(names))
    is_plain = kind.__setattr__ is object.__setattr__  # type: ignore[comparison-overlap]
    writes = (
        f"o.{name} = v{index}" if is_plain else f"set_{name}(o, v{index})"
        for index, name in enumerate(names)
    )
    # A class that watches its own writes, as Sprite does, is told of those that go round it.
    notice = "o._restored()" if hasattr(kind, "_restored") else ""
    source = f"""
def read(o): return ({"".join(f"o.{name}, " for name in names)})
def changed(objects, rows):
    return [i for i, o, ({row}) in zip(range(len(rows)), objects, rows) if {differs}]
def write(o, row): ({row}) = row; {"; ".join(writes)}; {notice}
"""
    scope: dict[str, Any] = {f"set_{name}": slots_of(kind)[name].__set__ for name in names}
    exec(source, scope)
    return Accessor(scope["read"], scope["changed"], scope["write"])
