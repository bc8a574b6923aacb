"""Which components only the engine refers to, so that they may be parked."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.core.store.parking import Holder, other_references
from engine.core.store.table import Slots, Table
from engine.core.world import World
from engine.features.motion.position import Position, Velocity, which_jumped

_FEW_ROWS = 16


def unheld(world: World, table: Table, slots: Slots, *kinds: type) -> NDArray[np.bool_]:
    """Whether each slot's components of those types are out of the game's sight and reach."""
    free, entities = np.ones(len(slots), bool), table.ids[slots].tolist()
    holders: list[Holder] = [*world._inner_tables.values()]
    holders += [each for each in tuple(world._caches.values()) if hasattr(each, "references")]
    for kind in kinds:
        components: list[Any] = table.pick(kind, slots)
        # One reference is the entity's own.
        known = np.ones(len(slots), np.int64)
        for holder in holders:
            if counts := holder.references(kind, entities, components):
                known += counts
        free &= other_references(components) == known
    if world._jumps.any_to_draw():
        free &= ~which_jumped(table.pick(Position, slots), world._jumps.drawn_since)
    return free


class IdleQueries:
    """A query's rows hold their components, so one that lies idle is dropped.

    `waits` says for how many looks it may lie idle, by how often it has come back.
    """

    def __init__(self, waits: Sequence[int]) -> None:
        self._waits = waits
        self._drops: dict[object, int] = {}
        self._looked_at = -1

    def drop(self, world: World, tick: int) -> Iterator[Slots]:
        """Look, if this tick hasn't yet, and give the entities of each query that is dropped."""
        if tick == self._looked_at:
            return
        self._looked_at = tick
        for key, query in list(world._queries.items()):
            if len(query.rows) >= _FEW_ROWS and not query.required.isdisjoint((Position, Velocity)):
                query.idle += 1
                drops = min(self._drops.get(key, -1) + 1, len(self._waits) - 1)
                if query.idle >= self._waits[drops]:
                    self._drops[key] = drops
                    world._drop_query(key)
                    yield np.array([row[0] for row in query.rows])
