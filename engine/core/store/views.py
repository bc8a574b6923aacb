"""Views of a world's entities, which catch up with just the entities that changed."""

from bisect import bisect_left
from collections.abc import Collection, Iterable
from operator import itemgetter
from typing import Any

from engine.core.store.esper_context import EsperContext

EVERYTHING = 0
"""Marks a view for a full rescan. No entity has this id."""
EMPTY_ONES = -1
"""Marks a view that requires nothing: entities without components may have come or gone."""

_FEW = 256
_entity_of = itemgetter(0)


class View:
    """The entities that have all of some component types and none of some others."""

    watches_all = False
    """Whether every type of component is as good as `watched`."""

    def __init__(
        self, context: EsperContext, kinds: tuple[type, ...], without: tuple[type, ...] = ()
    ) -> None:
        self.kinds = kinds
        self.required = frozenset(kinds)
        self.excluded = frozenset(without)
        self.watched = {*kinds, *without}
        """The types whose coming or going can change the view."""
        self.dirty = {EVERYTHING}
        self._entities = context.entities
        self._members = context.members
        self._parking = context.parking

    def catch_up(self) -> None:
        """Take in the entities in `dirty`."""
        # Two threads that only read may ask at once.
        with self._parking.lock:
            if self.dirty:
                self._take_in(self.dirty)

    def _take_in(self, dirty: set[int]) -> None:
        entities = self._entities
        if EVERYTHING in dirty:
            dirty.update(self._known())
            holders: list[Collection[int]] = [self._members.get(kind, ()) for kind in self.kinds]
            fewest = min([entities, *holders], key=len)
            dirty.update(fewest)
        elif EMPTY_ONES in dirty:
            dirty.update(entities.keys() ^ self._known())
            dirty.remove(EMPTY_ONES)
            if not dirty:
                return
        required, excluded = self.required, self.excluded
        matching = [e for e in sorted(dirty) if e in entities and entities[e].keys() >= required]
        if excluded and not self._members.keys().isdisjoint(excluded):
            matching = [e for e in matching if excluded.isdisjoint(entities[e])]
        self._update(dirty, matching)
        dirty.clear()

    def _known(self) -> Iterable[int]:
        raise NotImplementedError

    def _update(self, changed: Collection[int], matching: list[int]) -> None:
        """Of the changed entities, `matching` (in spawn order) belong here and the rest don't."""
        raise NotImplementedError


class Query(View):
    """Rows of (entity, components...) in spawn order."""

    rows: tuple[tuple[Any, ...], ...] = ()
    idle = 0
    """For how many ticks it has kept movers from being parked without being asked for."""
    behind_since: int | None = None
    """The tick on which it was first seen to have changes that nobody has asked for."""

    def _known(self) -> Iterable[int]:
        return map(_entity_of, self.rows)

    def _update(self, changed: Collection[int], matching: list[int]) -> None:
        self.behind_since = None
        fresh: tuple[tuple[Any, ...], ...] = ()
        if len(matching) == 1:
            fresh = ((*matching, *map(self._entities[matching[0]].__getitem__, self.kinds)),)
        elif matching:
            holders = [self._entities[entity] for entity in matching]
            columns = [map(itemgetter(kind), holders) for kind in self.kinds]
            fresh = tuple(zip(matching, *columns, strict=True))
        if self._parking.values:
            for at, kind in enumerate(self.kinds, 1):
                self._parking.hand_out(kind, map(itemgetter(at), fresh))
        if not self.rows or min(changed) > self.rows[-1][0]:
            self.rows += fresh
        elif not fresh and len(changed) <= _FEW and not self._has_any(changed):
            return
        elif len(changed) > _FEW or EVERYTHING in changed:
            kept = [row for row in self.rows if row[0] not in changed]
            self.rows = tuple(sorted((*kept, *fresh), key=_entity_of))
        else:
            rows = list(self.rows)
            for entity in changed:
                at = bisect_left(rows, entity, key=_entity_of)
                if at < len(rows) and rows[at][0] == entity:
                    del rows[at]
            for row in fresh:
                if rows and row[0] < rows[-1][0]:
                    rows.insert(bisect_left(rows, row[0], key=_entity_of), row)
                else:
                    rows.append(row)
            self.rows = tuple(rows)

    def _has_any(self, entities: Iterable[int]) -> bool:
        rows = self.rows
        for entity in entities:
            at = bisect_left(rows, entity, key=_entity_of)
            if at < len(rows) and rows[at][0] == entity:
                return True
        return False
