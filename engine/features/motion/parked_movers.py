"""Moves in numpy the entities whose Position and Velocity only the engine refers to.

The results are the same to the bit as in a plain loop, so none of this is state.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.core.store.parking import Holder, ParkedValues, Parking, other_references, parked_class
from engine.core.store.table import Floats, Slots, Table, floats, with_room
from engine.core.world import World
from engine.features.motion.position import Position, Velocity, coordinates, placed, which_jumped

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
        self.count = 0
        self._woken: list[int] = []
        self._places = ParkedValues(_PARKED_POSITION, float, self._woken, parking.lock)
        # As objects, so that a whole number comes back as one.
        self._speeds = ParkedValues(_PARKED_VELOCITY, object, self._woken, parking.lock)
        self._rates: Floats = np.zeros((2, 0))
        self._parked = np.zeros(0, bool)
        self._pairs = np.zeros((2, 0), object)
        self._slots = np.zeros(0, _SLOT)
        # It counts ticks itself, since a restore turns the world's back.
        self._version = self._tick = 0
        self._drops: dict[object, int] = {}
        """How often each query has been dropped for being idle."""
        self._awake: tuple[Slots, list[Position]] | None = None
        self._movers: tuple[Slots, list[Position], list[Velocity]] | None = None

    def catch_up(self, table: Table) -> None:
        """Take in the slots that have been woken or replaced."""
        self._table = table
        if table.version != self._version:
            self._awake = self._movers = None
            if len(self._parked):
                self._take_in_changes()
            self._version = table.version
        if self._woken:
            with self._places.lock:
                woken = np.array(self._woken, np.int64)
                self._give_up(woken[self._parked[woken]])
                self._woken.clear()

    def settle(self) -> None:
        """Wake everything, without keeping it from being parked again."""
        if self.count:
            with self._places.lock:
                self.catch_up(self._table)
                self._wake(np.flatnonzero(self._parked))

    def restored(self) -> None:
        """Nothing is parked after a restore, and the table says which slots have changed."""

    def movers(self) -> tuple[Slots, list[Position], list[Velocity]]:
        """The slots that have a Velocity and are awake, with their components."""
        table = self._table
        if not self.count:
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

    def advance(self, dt: float) -> None:
        """Move the parked entities by a tick."""
        self._tick += 1
        if self.count:
            with np.errstate(all="ignore"):
                self._places.xy += self._rates * dt

    def park(self, world: World) -> None:
        """Park the movers that are new, and some of those that have waited long enough."""
        slots = self._due(world)
        if slots is not None:
            if world._parked_kinds.get(Position) is not self._places:
                world._context.guard(self._places, self._speeds)
            self._awake = self._movers = None
            unheld = self._unheld(world, Position, slots) & self._unheld(world, Velocity, slots)
            if world._jumps.any_to_draw():
                since = world._jumps.drawn_since
                unheld &= ~which_jumped(self._table.pick(Position, slots), since)
            self._put_off(slots[~unheld])
            self._park(slots[unheld])
        if not self.count and world._parked_kinds:
            world._context.guard()

    def _due(self, world: World) -> Slots | None:
        slots, table = self.movers()[0], self._table
        if len(slots) < _BATCH or self.count + len(slots) < _WORTH_IT:
            return None
        if not len(self._parked):
            self._take_in_changes(np.arange(len(table)))
        self._drop_idle_queries(world)
        slots = slots[self._slots["due"][slots] <= self._tick]
        if len(slots) < _BATCH:
            return None
        retries = np.flatnonzero(self._slots["wakes"][slots])
        return np.delete(slots, retries[max(_WORTH_IT, len(table) // _RETRIED) :])

    def _drop_idle_queries(self, world: World) -> None:
        """A query's rows hold their components. One that comes back is kept for longer."""
        for key, query in list(world._queries.items()):
            if len(query.rows) >= _BATCH and not query.required.isdisjoint((Position, Velocity)):
                query.idle += 1
                drops = min(self._drops.get(key, 0) + 1, len(_WAITS) - 1)
                if query.idle >= _WAITS[drops]:
                    self._drops[key] = drops
                    world._drop_query(key)
                    slots = self._table.slots_of(np.array([row[0] for row in query.rows]))
                    self._slots["due"][slots[slots >= 0]] = 0

    def _unheld(self, world: World, kind: type, slots: Slots) -> NDArray[np.bool_]:
        """Whether the engine accounts for every reference to the component in each slot."""
        entities = self._table.ids[slots].tolist()
        components: list[Any] = self._table.pick(kind, slots)
        holders: list[Holder] = [*world._inner_tables.values()]
        holders += [each for each in tuple(world._caches.values()) if hasattr(each, "references")]
        # One reference is the entity's own.
        known = np.ones(len(slots), np.int64)
        for holder in holders:
            if counts := holder.references(kind, entities, components):
                known += counts
        return other_references(components) == known  # type: ignore[no-any-return]

    def _park(self, slots: Slots) -> None:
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
            self._put_off(slots[~np.array(plain)])
            slots = slots[plain]
            positions, velocities = table.pick(Position, slots), table.pick(Velocity, slots)
        self._places.xy[:, slots] = coordinates(positions)
        for axis, speeds in enumerate(([v.x for v in velocities], [v.y for v in velocities])):
            self._speeds.xy[axis, slots], self._rates[axis, slots] = speeds, floats(speeds)
        self._pairs[:, slots] = _objects(positions), _objects(velocities)
        self._parked[slots], self.count = True, self.count + len(slots)
        numbers = slots.tolist()
        self._places.park(positions, numbers)
        self._speeds.park(velocities, numbers)

    def coordinates(self) -> Floats:
        """The x and y of all slots, as a new array. Nothing wakes."""
        table = self._table
        if not self.count:
            return coordinates(table.column(Position))
        xy: Floats = self._places.xy[:, : len(table)].copy()
        slots, positions = self.awake()
        if positions:
            xy[0, slots], xy[1, slots] = coordinates(positions)
        return xy

    def coordinates_at(self, slots: Slots, table: Table) -> Floats:
        """The x and y in another table, whose slots are these here, or -1."""
        xy: Floats = self._places.xy.take(slots, axis=1)
        awake = np.flatnonzero((slots < 0) | ~self._parked[slots])
        if len(awake) == len(slots):
            return coordinates(table.column(Position))
        if len(awake):
            xy[0, awake], xy[1, awake] = coordinates(table.pick(Position, awake))
        return xy

    def borrow(self, slots: Slots) -> list[Position]:
        """The Position in each slot, or a copy if it is parked. End with `give_back`."""
        positions = self._table.pick(Position, slots)
        if self.count:
            for at in np.flatnonzero(self._parked[slots]).tolist():
                value, slot = self._places.xy.item, slots[at]
                positions[at] = Position(value(0, slot), value(1, slot))
        return positions

    def give_back(self, slots: Slots, xy: Floats) -> None:
        """Take in the coordinates that the borrowed positions have now."""
        if self.count:
            self._places.xy[0, slots], self._places.xy[1, slots] = xy

    def _take_in_changes(self, changed: Slots | None = None) -> None:
        table = self._table
        if changed is None:
            changed = table.changed_since(self._version)
        if len(table) > len(self._parked):
            self._parked = with_room(self._parked, len(table))
            self._slots = with_room(self._slots, len(table))
            self._places.xy, self._speeds.xy, self._rates, self._pairs = (
                with_room(rows, len(table), axis=1)
                for rows in (self._places.xy, self._speeds.xy, self._rates, self._pairs)
            )
        gone = len(table) + np.flatnonzero(self._parked[len(table) :])
        self._give_up(np.concatenate((changed[self._parked[changed]], gone)))
        ids, known = table.ids[changed], self._slots
        new = changed[known["entity"][changed] != ids]
        known["entity"][changed], known["due"][new], known["wakes"][new] = ids, 0, 0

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
        self._pairs[:, slots], self._rates[:, slots] = None, 0
        self._parked[slots], self.count = False, self.count - len(slots)
        self._awake = self._movers = None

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


class _Places(dict[Table, tuple[tuple[int, int], Slots]]):
    """For other tables, each slot's slot in `placed`, or -1."""

    def restored(self) -> None:
        """It goes by the tables' versions, which a restore keeps right."""


def coordinates_in(world: World, table: Table) -> Floats:
    """The x and y in each slot of a table of Positions. Nothing wakes."""
    if not (world._parked_kinds and (parked := parked_movers(world)).count):
        return coordinates(table.column(Position))
    everything, known = placed(world), world.cache(_Places)
    versions = table.version, everything.version
    if table not in known or known[table][0] != versions:
        known[table] = versions, everything.slots_of(table.ids)
    return parked.coordinates_at(known[table][1], table)
