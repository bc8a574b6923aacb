"""Moves in numpy the entities whose Position and Velocity only the engine refers to.

The results are the same to the bit as in a plain loop, so none of this is state. Positions
without a Velocity may be parked here too; `standing.py` chooses those.
"""

from collections.abc import Sequence
from itertools import repeat
from operator import is_not
from typing import Any

import numpy as np

from engine.core.store.parking import ParkedValues, Parking, parked_class
from engine.core.store.table import Floats, Slots, Table, floats, with_room
from engine.core.world import World
from engine.features.motion.position import Position, Velocity, coordinates, placed
from engine.features.motion.unheld import IdleQueries, unheld

_WORTH_IT = 200
"""With fewer movers than this, a plain loop is quicker than numpy."""
_BATCH = 16
_WAITS = np.array([0, 2, 128, 8192])
"""The ticks until an entity is parked again, by how often it has been woken or found held."""
_RETRIED = 16
"""One in this many entities is parked again in a tick at most, so that no tick stands out."""

_PARKED_POSITION, _PARKED_VELOCITY = parked_class(Position), parked_class(Velocity)
_SLOT = np.dtype([("entity", "i8"), ("due", "i8"), ("wakes", "i1")])


class ParkedMovers:
    """Which slots of `placed(world)` are parked. Get a world's with `parked_movers`.

    Another thread may wake an object at any time, so whatever changes the parked values holds
    the world's parking lock from `parked_movers` on.
    """

    def __init__(self, parking: Parking) -> None:
        self.count = self.moving = 0
        """How many are parked, and how many of those have a Velocity."""
        self.changes = 0
        """Goes up whenever a slot is parked, woken or replaced."""
        self._woken: list[int] = []
        self._places = ParkedValues(_PARKED_POSITION, float, self._woken, parking.lock)
        # As objects, so that a whole number comes back as one.
        self._speeds = ParkedValues(_PARKED_VELOCITY, object, self._woken, parking.lock)
        self._rates: Floats = np.zeros((2, 0))
        self._parked = np.zeros(0, bool)
        self._pairs = np.zeros((2, 0), object)
        self._slots = np.zeros(0, _SLOT)
        # It counts ticks itself, since a restore turns the world's back.
        self._version = self._tick = self._passed = 0
        self._idle_queries = IdleQueries(_WAITS[1:].tolist())
        self._awake: tuple[Slots, list[Position]] | None = None
        self._movers: tuple[Slots, list[Position], list[Velocity]] | None = None

    def catch_up(self, table: Table) -> None:
        """Take in the slots that have been woken or replaced."""
        self._table = table
        if table.version != self._version:
            self._note_change()
            if len(self._parked):
                self._take_in_changes()
            self._version = table.version
        if self._woken:
            with self._places.lock:
                woken = np.array(self._woken, np.int64)
                self._give_up(woken[self._parked[woken]])
                self._woken.clear()

    def settle(self) -> None:
        """Wake everything, without keeping movers from being parked again."""
        if self.count:
            with self._places.lock:
                self.catch_up(self._table)
                slots = np.flatnonzero(self._parked)
                # What stands gains too little to be parked again after each of many snapshots.
                self._put_off(slots[~self._table.holds(Velocity)[slots]])
                self._wake(slots)

    def restored(self) -> None:
        """Nothing is parked after a restore, and the table says which slots have changed."""

    def movers(self) -> tuple[Slots, list[Position], list[Velocity]]:
        """The slots that have a Velocity and are awake, with their components."""
        table = self._table
        if not self.moving:
            return table.having(Velocity)
        if self._movers is None:
            slots = np.flatnonzero(table.holds(Velocity) & ~self._parked[: len(table)])
            self._movers = slots, table.pick(Position, slots), table.pick(Velocity, slots)
        return self._movers

    def awake(self) -> tuple[Slots, list[Position]]:
        """The slots that aren't parked, with their Positions."""
        table = self._table
        if not self.count:
            return np.arange(len(table)), table.column(Position)
        if self._awake is None:
            slots = np.flatnonzero(~self._parked[: len(table)])
            self._awake = slots, table.pick(Position, slots)
        return self._awake

    def awake_positions(self) -> list[Position]:
        """The Positions that aren't parked."""
        return self.awake()[1] if self.count else self._table.column(Position)

    def pass_time(self) -> None:
        """Count a tick, unless `advance` has counted one since the last call."""
        self._passed = self._tick = max(self._tick, self._passed + 1)

    def advance(self, dt: float) -> None:
        """Move the parked entities by a tick."""
        self._tick += 1
        if self.moving:
            with np.errstate(all="ignore"):
                self._places.xy += self._rates * dt

    def park(self, world: World) -> None:
        """Park the movers that are new, and some of those that have waited long enough."""
        slots = self.movers()[0]
        if len(slots) >= _BATCH and self.moving + len(slots) >= _WORTH_IT:
            slots = self.due(world, slots)
            if len(slots) >= _BATCH:
                retries = np.flatnonzero(self._slots["wakes"][slots])
                slots = np.delete(slots, retries[max(_WORTH_IT, len(self._table) // _RETRIED) :])
                self._park_movers(self._out_of_reach(world, slots, Position, Velocity))
        self._guard_no_longer(world)

    def park_standing(self, world: World, slots: Slots) -> None:
        """Park the Positions in those slots, which have no Velocity."""
        slots = self._out_of_reach(world, slots[~self._parked[slots]], Position)
        positions = self._table.pick(Position, slots)
        plain = [
            type(p) is Position and type(p.x) in (float, int) and type(p.y) in (float, int)
            for p in positions
        ]
        slots = self._only(slots, np.array(plain, bool))
        positions = self._table.pick(Position, slots)
        # The array would make 1 into 1.0, and moving its other slots would make -0.0 into 0.0.
        self._places.kept |= {
            slot: (p.x, p.y)
            for slot, p in zip(slots.tolist(), positions, strict=True)
            if not (type(p.x) is type(p.y) is float and p.x and p.y)
        }
        self._park(slots, positions)
        self._guard_no_longer(world)

    def due(self, world: World, slots: Slots) -> Slots:
        """Those of the slots that are awake, and have waited long enough to be tried."""
        table = self._table
        if not len(self._parked):
            self._make_room()
            self._slots["entity"][: len(table)] = table.ids
        for entities in self._idle_queries.drop(world, self._tick):
            freed = table.slots_of(entities)
            self._slots["due"][freed[freed >= 0]] = 0
        return slots[(self._slots["due"][slots] <= self._tick) & ~self._parked[slots]]

    def _out_of_reach(self, world: World, slots: Slots, *kinds: type) -> Slots:
        if world._parked_kinds.get(Position) is not self._places:
            world._context.guard(self._places, self._speeds)
        self._note_change()
        return self._only(slots, unheld(world, self._table, slots, *kinds))

    def _only(self, slots: Slots, fit: Any) -> Slots:
        self._put_off(slots[~fit])
        return slots[fit]  # type: ignore[no-any-return]

    def _guard_no_longer(self, world: World) -> None:
        if not self.count and world._parked_kinds:
            world._context.guard()

    def _park_movers(self, slots: Slots) -> None:
        table = self._table
        positions, velocities = table.pick(Position, slots), table.pick(Velocity, slots)
        plain = [
            type(p.x) is type(p.y) is float
            and type(v.x) in (float, int)
            and type(v.y) in (float, int)
            and type(p) is Position
            and type(v) is Velocity
            for p, v in zip(positions, velocities, strict=True)
        ]
        if not all(plain):
            slots = self._only(slots, np.array(plain))
            positions, velocities = table.pick(Position, slots), table.pick(Velocity, slots)
        self._make_room_for_speeds()
        for axis, speeds in enumerate(([v.x for v in velocities], [v.y for v in velocities])):
            self._speeds.xy[axis, slots], self._rates[axis, slots] = speeds, floats(speeds)
        self._pairs[1, slots], self.moving = _objects(velocities), self.moving + len(slots)
        self._speeds.park(velocities, self._park(slots, positions))

    def _park(self, slots: Slots, positions: list[Position]) -> list[int]:
        self._places.xy[:, slots] = coordinates(positions)
        self._pairs[0, slots] = _objects(positions)
        self._parked[slots], self.count = True, self.count + len(slots)
        # The table's own ints, since a new one would take 32 bytes.
        numbers = list(map(self._table.slot_of.__getitem__, self._table.ids[slots].tolist()))
        self._places.park(positions, numbers)
        return numbers

    def coordinates(self) -> Floats:
        """The x and y of all slots, as a new array. Nothing wakes."""
        positions = self.awake_positions()
        if self.count and not positions:
            return self._places.xy[:, : len(self._table)].copy()
        return self.with_parked(coordinates(positions))

    def with_parked(self, awake: Floats) -> Floats:
        """The x and y of all slots, given those of `awake_positions`."""
        if not self.count:
            return awake
        xy: Floats = self._places.xy[:, : len(self._table)].copy()
        slots = self.awake()[0]
        xy[0, slots], xy[1, slots] = awake
        return xy

    def coordinates_at(self, slots: Slots, is_within: bool, table: Table) -> Floats:
        """The x and y in another table, whose slots are these here, or -1 unless `is_within`."""
        xy: Floats = self._places.xy.take(slots, axis=1)
        if is_within and self.count == len(self._table):
            return xy
        awake = np.flatnonzero((slots < 0) | ~self._parked[slots])
        if len(awake) == len(slots):
            return coordinates(table.column(Position))
        if len(awake):
            xy[0, awake], xy[1, awake] = coordinates(table.pick(Position, awake))
        return xy

    def borrow(self, slots: Slots) -> list[Position]:
        """The Position in each slot, or a copy if it is a parked mover. End with `give_back`."""
        positions = self._table.pick(Position, slots)
        if not self.moving:
            return positions
        xs, ys = self._places.xy.take(slots, axis=1).tolist()
        return [
            position if velocity is None else Position(x, y)
            for position, velocity, x, y in zip(
                positions, self._pairs[1].take(slots).tolist(), xs, ys, strict=True
            )
        ]

    def give_back(self, slots: Slots, xy: Floats) -> None:
        """Take in the coordinates that the borrowed positions have now."""
        if self.moving:
            self._places.xy[0, slots], self._places.xy[1, slots] = xy

    def _take_in_changes(self) -> None:
        table = self._table
        changed = table.changed_since(self._version)
        if len(table) > len(self._parked):
            self._make_room()
        gone = len(table) + np.flatnonzero(self._parked[len(table) :])
        self._give_up(np.concatenate((changed[self._parked[changed]], gone)))
        ids, known = table.ids[changed], self._slots
        new = changed[known["entity"][changed] != ids]
        known["entity"][changed], known["due"][new], known["wakes"][new] = ids, 0, 0

    def _make_room(self) -> None:
        length, earlier = len(self._table), len(self._parked)
        self._parked, self._slots = with_room(self._parked, length), with_room(self._slots, length)
        self._places.xy = with_room(self._places.xy, length, axis=1)
        self._pairs = with_room(self._pairs, length, axis=1)
        self._pairs[:, earlier:] = None
        if self._rates.size:
            self._make_room_for_speeds()

    def _make_room_for_speeds(self) -> None:
        self._speeds.xy = with_room(self._speeds.xy, len(self._parked), axis=1)
        self._rates = with_room(self._rates, len(self._parked), axis=1)

    def _note_change(self) -> None:
        self._awake = self._movers = None
        self.changes += 1

    def _give_up(self, slots: Slots) -> None:
        if len(slots):
            slots = np.unique(slots)
            self._wake(slots)
            self._put_off(slots)

    def _wake(self, slots: Slots) -> None:
        positions, velocities = self._pairs[:, slots].tolist()
        with self._places.lock:
            noted = len(self._woken)
            self._places.wake_all(positions)
            self._speeds.wake_all(velocities)
            del self._woken[noted:]
        if self.moving:
            self._rates[:, slots] = 0
            self.moving -= sum(map(is_not, velocities, repeat(None)))
        self._pairs[:, slots] = None
        self._parked[slots], self.count = False, self.count - len(slots)
        self._note_change()

    def _put_off(self, slots: Slots) -> None:
        wakes = np.minimum(self._slots["wakes"][slots] + 1, len(_WAITS) - 1)
        self._slots["wakes"][slots], self._slots["due"][slots] = wakes, self._tick + _WAITS[wakes]


def _objects(things: Sequence[Any]) -> Any:
    return np.fromiter(things, object, len(things))


def parked_movers(world: World) -> ParkedMovers:
    """The world's parked entities, as of now."""
    found: ParkedMovers | None = world._caches.get(ParkedMovers)
    if found is None:
        found = world._caches[ParkedMovers] = ParkedMovers(world._parking)
    found.catch_up(placed(world))
    return found


class _Places(dict[Table, tuple[tuple[int, int], Slots, bool]]):
    """For other tables, each slot's slot in `placed`, or -1; and whether none is -1."""

    def restored(self) -> None:
        """It goes by the tables' versions, which a restore keeps right."""


def coordinates_in(world: World, table: Table) -> Floats:
    """The x and y in each slot of a table of Positions. Nothing wakes."""
    if not (world._parked_kinds and (parked := parked_movers(world)).count):
        return coordinates(table.column(Position))
    everything, known = parked._table, world.cache(_Places)
    versions = table.version, everything.version
    if table not in known or known[table][0] != versions:
        slots = everything.slots_of(table.ids)
        known[table] = versions, slots, slots.min(initial=0) == 0
    _, slots, is_within = known[table]
    return parked.coordinates_at(slots, is_within, table)
