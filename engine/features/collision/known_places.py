"""Positions and bounds as arrays that stay exact from one query to the next."""

from collections.abc import Iterable
from struct import error as PackError
from typing import Any

import numpy as np

from engine.core.store.table import Floats, Slots, Table, floats, with_room
from engine.core.store.write_watch import WriteWatch
from engine.core.world import World
from engine.features.collision.collider import Collider
from engine.features.collision.colliders import Colliders
from engine.features.motion.position import Position, coordinates
from engine.features.motion.wrap import wrap_edges

# These read a parked Position without waking it.
_raw_x, _raw_y = (vars(Position)[name].__get__ for name in "xy")
_FEW = 60
_MIRROR = np.array([[1.0], [1.0], [-1.0], [-1.0]])


class KnownPlaces:
    """Where the entities of one table are. Only those that have changed are read again."""

    def __init__(self, table: Table) -> None:
        self._table, self._version = table, -1
        self._watch = WriteWatch(Position)
        self._xy: Floats = np.zeros((2, 0))
        self._parked_at: Slots = np.zeros(0, np.int64)
        """For each slot, where its numbers are among the parked values, or -1."""
        self._parked: tuple[Slots, Slots] | None = None
        self._parked_xy = b""
        self._bounds: tuple[object, Floats] | None = None

    def xy(self, world: World) -> Floats:
        """The x and y in each slot, as of now. Nothing wakes."""
        table = self._table
        with world._parking.lock:
            if self._version != table.version:
                slots = table.changed_since(self._version)
                self._watch.watch(slots, table.pick(Position, slots), len(table))
                self._xy = with_room(self._xy, len(table), axis=1)
                self._parked_at = with_room(self._parked_at, len(table))
                self._read(world, slots)
                self._version = table.version
            if len(slots := self._watch.written()):
                self._read(world, slots)
            if self._parked:
                slots, at = self._parked
                xy = world._parked_kinds[Position].xy.take(at, axis=1)
                if (now := xy.tobytes()) != self._parked_xy:
                    self._xy[0, slots], self._xy[1, slots] = xy
                    self._parked_xy, self._bounds = now, None
            return self._xy[:, : len(table)]

    def bounds(self, world: World, group: Colliders) -> Floats:
        """Rows of left, top, minus right and minus bottom, which surely hold each collider.

        One that straddles a wrapping edge is endless that way. A slot with no shape has NaNs.
        """
        with world._parking.lock:
            xy, key = self.xy(world), (group, group.reads)
            if self._bounds is None or self._bounds[0] != key:
                with np.errstate(all="ignore"):
                    # A mask lies up to a pixel above and to the left of its position's own bounds.
                    bounds = (np.concatenate((xy, xy)) + group.extents()) * _MIRROR - 1
                    if group.wrapping:
                        beyond = bounds < wrap_edges(self._table) * _MIRROR
                        bounds[np.tile(beyond[:2] | beyond[2:], (2, 1))] = -np.inf
                self._bounds = key, np.ascontiguousarray(bounds)
            return self._bounds[1]

    def _read(self, world: World, slots: Slots) -> None:
        table = self._table
        column = table.column(Position)
        positions = column if len(slots) == len(column) else table.pick(Position, slots)
        xs: list[Any]
        if parked := world._parked_kinds.get(Position):
            xs, ys = list(map(_raw_x, positions)), list(map(_raw_y, positions))
            at = [y if x is parked else -1 for x, y in zip(xs, ys, strict=True)]
            numbers = [0 if x is parked else x for x in xs]
        else:
            xs, ys = [p.x for p in positions], [p.y for p in positions]
            at, numbers = [-1], xs
        try:
            self._xy[0, slots], self._xy[1, slots] = floats(numbers), floats(ys)
        except PackError:
            coordinates(positions)  # It names the Position that holds no number.
            raise
        self._watch.note(slots, xs, ys)
        self._parked_at[slots], self._bounds = at, None
        if parked or self._parked:
            slots = np.flatnonzero(self._parked_at[: len(table)] >= 0)
            self._parked = (slots, self._parked_at[slots]) if len(slots) else None
            self._parked_xy = b""


class Stirred:
    """Tells which of a group's colliders may have changed since it was last asked."""

    def __init__(self) -> None:
        self._seen: tuple[object, Floats, list[int]] | None = None

    def forget(self) -> None:
        """Give them all the next time."""
        self._seen = None

    def among(self, world: World, group: Colliders) -> Iterable[Collider]:
        """Those that have moved, and all that can turn. After any other change, all."""
        found, seen = group.by_slot, self._seen
        if len(found) <= _FEW:
            self._seen = None
            return found.values()
        key = group, group.reads, group.table.version
        xy = known_places(world, group.table).xy(world)
        if seen is None or seen[0] != key:
            self._seen = key, xy.copy(), [slot for slot, each in found.items() if each.rotation]
            return found.values()
        _, before, turning = seen
        differs = xy != before
        before[:] = xy
        moved = (differs[0] | differs[1]).nonzero()[0].tolist()
        return [found[slot] for slot in (*moved, *turning) if slot in found]


class _ByTable(dict[Table, KnownPlaces]):
    def restored(self) -> None:
        """A restore writes to Positions as any game does."""


def known_places(world: World, table: Table) -> KnownPlaces:
    """What is known of a table of Positions, which must have just been asked for."""
    known = world.cache(_ByTable)
    return known.get(table) or known.setdefault(table, KnownPlaces(table))
