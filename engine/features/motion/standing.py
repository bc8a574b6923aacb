"""Spares drawing the reading of Positions that stand where they were, though they aren't `Still`.

A parked Position can't change unseen, so one that has stood for a while is parked as movers are.
"""

import numpy as np

from engine.core.store.table import Floats, Slots, Table
from engine.core.world import World
from engine.features.motion.parked_movers import ParkedMovers, parked_movers
from engine.features.motion.position import Velocity, coordinates

_WORTH_IT = 2000
"""While anything is parked, a game's own look-ups are slower. Fewer than this don't repay that."""
_LOOK_EVERY = 32
"""Parking a Position and waking it cost about as much as reading it in this many frames."""
_SHARE = 16
"""One in this many is parked in a frame, so that no frame stands out."""
_NONE: Slots = np.zeros(0, np.int64)


class Standing:
    """Reads one world's coordinates for drawing. Get a world's with `world.cache(Standing)`."""

    def __init__(self) -> None:
        self._frames = 0
        self._old_version = -1
        """What the table held at this version has stood since the last look."""
        self._waiting = _NONE
        self._changes = self._version = -1
        self._xy: Floats = np.zeros((2, 0))
        self._awake = self._xy

    def coordinates(self, world: World, table: Table) -> Floats:
        """The x and y in `placed`. While none changes it is the same array, so don't write."""
        with world._parking.lock:
            parked = parked_movers(world)
            if parked.moving:
                return parked.coordinates()
            if parked.changes != self._changes or parked.count < len(table.entities):
                awake = coordinates(parked.awake_positions())
                if parked.changes != self._changes or _differ(awake, self._awake):
                    xy = parked.with_parked(awake)
                    # Parking or waking something doesn't move it.
                    if table.version != self._version or xy is awake or _differ(xy, self._xy):
                        self._xy = xy
                    self._awake, self._changes, self._version = awake, parked.changes, table.version
            return self._xy

    def park(self, world: World, table: Table) -> None:
        """Once a frame: park some of what has stood for long enough in `placed`."""
        if len(table.entities) < _WORTH_IT:
            return
        with world._parking.lock:
            parked = parked_movers(world)
            parked.pass_time()
            if not self._frames % _LOOK_EVERY:
                self._waiting = self._look(world, table, parked)
                self._old_version = table.version
            self._frames += 1
            if len(self._waiting):
                share = max(len(table) // _SHARE, _WORTH_IT // 4)
                slots, self._waiting = self._waiting[:share], self._waiting[share:]
                self._waiting = self._waiting if len(self._waiting) else _NONE
                slots = slots[slots < len(table)]
                parked.park_standing(world, slots[table.unchanged_since(self._old_version)[slots]])

    def _look(self, world: World, table: Table, parked: ParkedMovers) -> Slots:
        stood = table.unchanged_since(self._old_version) & ~table.holds(Velocity)
        if np.count_nonzero(stood) < _WORTH_IT:
            return _NONE
        return parked.due(world, np.flatnonzero(stood))


def _differ(a: Floats, b: Floats) -> bool:
    # For a few numbers, bytes are five times quicker to compare.
    return a.tobytes() != b.tobytes() if a.size < _WORTH_IT else bool((a != b).any())
