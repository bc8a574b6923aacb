"""One esper context. This is the only module that touches esper's private names."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, count
from operator import itemgetter
from threading import RLock, get_ident
from typing import Any

import esper

from engine.core.store.noting_members import NotingMembers, Touched
from engine.core.store.parking import ParkedValues, Parking, WakingEntities

Components = dict[type, Any]

_names = count(1)
# esper has one current context for the whole process, so threads take turns at it.
_turn = RLock()


class _Cache(dict[Any, Any]):
    """A query cache that notices esper emptying it, which follows every structural change."""

    emptied = False

    def __setitem__(self, kinds: Any, rows: list[Any]) -> None:
        # esper gives rows in a set's order, which depends on history, so a restore would change it.
        rows.sort(key=itemgetter(0))
        super().__setitem__(kinds, rows)

    def clear(self) -> None:
        self.emptied = True
        super().clear()


class EsperContext:
    """A world's entities in esper's own layout, and the current context inside `with`.

    esper knows of it only while it is current, so a dropped world leaves nothing behind.
    """

    def __init__(self) -> None:
        self.entities: dict[int, Components] = {}
        self.members: dict[type, set[int]] = {}
        self._noting = NotingMembers(self.members)
        self.doomed: set[int] = set()
        self.processors: list[esper.Processor] = []
        self.processor_by_type: dict[type, esper.Processor] = {}
        self.ids: Iterator[int] = count(1)
        self.caches = (_Cache(), _Cache())
        self._first_cache = self.caches[0]
        self.parking = Parking()
        self._shown: Any = self.entities
        """The entities as esper is given them."""
        self._thread = 0
        self._name = f"hesper-{next(_names)}"
        self._outer: list[str] = []
        self._times: dict[str, int] = {}
        self._handlers: dict[str, Any] = {}

    @property
    def next_id(self) -> int:
        """The id that the next entity will get."""
        # A count shows its place only in its repr.
        return int(repr(self.ids).removeprefix("count(")[:-1])

    @next_id.setter
    def next_id(self, value: int) -> None:
        self.ids = count(value)

    def __enter__(self) -> None:
        _turn.acquire()
        if not self._outer:
            self._thread = get_ident()
            esper._context_map[self._name] = (  # type: ignore[assignment]
                self.ids, self._noting, self._shown, self.doomed, *self.caches,
                self.processors, self.processor_by_type, False, self._times, self._handlers,
            )  # fmt: skip
        self._outer.append(esper.current_world)
        if esper.current_world is not self._name:
            esper.switch_world(self._name)

    def __exit__(self, *error: object) -> None:
        try:
            if (outer := self._outer.pop()) is not esper.current_world:
                esper.switch_world(outer)
            if not self._outer:
                del esper._context_map[self._name]
        finally:
            _turn.release()

    def guard(self, *parked: ParkedValues) -> None:
        """Wake the objects that have these values, and no others, as they are handed out."""
        values = self.parking.values
        values.clear()
        values.update({each.kind: each for each in parked})
        self._shown = WakingEntities(self.entities, self.parking) if parked else self.entities
        if esper.current_world == self._name:
            esper._entities = self._shown
        elif saved := esper._context_map.get(self._name):
            esper._context_map[self._name] = (*saved[:2], self._shown, *saved[3:])

    def wiring(self) -> tuple[object, ...]:
        """Where esper keeps its Processors and handlers, which may come and go in play."""
        return self.processors, self.processor_by_type, self._handlers

    def listeners(self) -> list[object]:
        """The handlers of esper's own events."""
        return [handler() for handlers in self._handlers.values() for handler in handlers]

    def plan_ids(self, ids: Sequence[int]) -> Callable[[], Sequence[int]]:
        """Give the next spawns these ids. Calling the result ends that, and lists the ids."""
        if list(ids) == list(range(1, len(ids) + 1)):
            return lambda: range(1, self.next_id)
        given: list[int] = []

        def planned() -> Iterator[int]:
            for entity in chain(ids, count(max(ids) + 1)):
                given.append(entity)
                yield entity

        def end() -> Sequence[int]:
            self.next_id = max(given, default=0) + 1
            return given

        self.ids = planned()
        return end

    def drop_caches(self) -> None:
        """Make esper's own queries see a change that the world made."""
        for cache in self.caches:
            if cache:
                dict.clear(cache)

    def has_changes(self) -> bool:
        """Whether it is this thread's current context, and `take_changes` would find some."""
        return (
            (esper._cache_dirty or self._first_cache.emptied)
            and esper.current_world == self._name
            and self._thread == get_ident()
        )

    def is_untouched(self) -> bool:
        """Whether it is current, and no plain esper call has changed or doomed anything."""
        return esper.current_world is self._name and not (
            esper._cache_dirty or self._first_cache.emptied or self.doomed
        )

    def take_changes(self) -> bool:
        """Whether plain esper calls changed anything since this was last asked."""
        if esper.current_world != self._name:
            esper.switch_world(self._name)
        if not (esper._cache_dirty or self.caches[0].emptied):
            return False
        esper._clear_cache_now()
        self.caches[0].emptied = False
        if esper._entity_count is not self.ids:
            # clear_database starts the ids again, but the world never uses one twice.
            self.next_id = max(self.next_id, next(esper._entity_count))
            esper._entity_count = self.ids  # type: ignore[assignment]
        return True

    def take_touched(self) -> Touched | None:
        """What those changes were, or None if esper cleared everything."""
        noting = self._noting
        touched, was_cleared = noting.touched.copy(), noting.was_cleared
        noting.touched.clear()
        noting.was_cleared = False
        for kind, ids in touched.items():
            if holders := self.members.get(kind):
                # A failed add_component leaves its id behind.
                holders.difference_update([e for e in ids if e not in self.entities])
                if not holders:
                    del self.members[kind]
        return None if was_cleared else touched
