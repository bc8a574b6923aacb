"""Entities and their components: the half of a World that stores and finds things."""

from collections.abc import Callable, Iterable, Sequence
from sys import getrefcount
from typing import Any, NamedTuple, TypeVar, overload

from engine.core.checks import can_be_shared, check_class, check_id, check_instance, refuse_lookup
from engine.core.errors import BadValue, NotFound
from engine.core.store.esper_context import Components, EsperContext
from engine.core.store.groups import Groups
from engine.core.store.owners import Owners
from engine.core.store.table import InnerTable, Table
from engine.core.store.views import EMPTY_ONES, EVERYTHING, Query, View

A = TypeVar("A")
B = TypeVar("B")
C = TypeVar("C")
D = TypeVar("D")
E = TypeVar("E")
V = TypeVar("V", bound=View)
G = TypeVar("G", bound=Groups)
Kinds = Iterable[type]

# The backlog of views that nobody reads is dealt with after this many spawns, to keep it small.
_TIDY_EVERY = 1 << 10


def _references(*components: object) -> int:
    return getrefcount(components[0])


# A component with no more references than this was made in the call, so no entity holds it.
# That spares many worlds an index of owners.
_FRESH = _references(object())


def _as_tuple(kinds: Kinds | type) -> tuple[type, ...]:
    return (kinds,) if isinstance(kinds, type) else tuple(kinds)


class _Archetype(NamedTuple):
    """What is the same for all entities with one list of component types."""

    kinds: tuple[type, ...]
    unshared: tuple[int, ...]
    marks: tuple[Callable[[int], None], ...]
    views: tuple[View, ...]
    """Those whose required types it has. `marks` makes an entity dirty in each."""


class Entities:
    """Entities, components and queries. See `World`."""

    def __init__(self) -> None:
        self.tick = 0
        """The number of the tick that is running, or that ran last. The first is 1."""
        self._context = EsperContext()
        self._entities = self._context.entities
        self._members = self._context.members
        self._kinds = self._members.keys()
        """The types of component that some entity has."""
        self._parking = self._context.parking
        self._parked_kinds = self._parking.values
        self._views: list[View] = []
        self._queries: dict[object, Query] = {}
        self._tables: dict[object, Table] = {}
        self._inner_tables: dict[object, InnerTable] = {}
        self._groupings: dict[type, dict[object, Any]] = {}
        self._esper_changes = 0
        self._arrivals = 0
        """Goes up whenever `spawn` or `add` brings a type of component that no entity had."""
        self._owners: Owners | None = None
        self._archetypes: dict[tuple[type, ...], _Archetype] = {}

    def spawn(self, *components: object) -> int:
        """Make an entity from component instances, and return its id. Ids are never reused."""
        held, component = {}, None
        for component in components:
            held[type(component)] = component
        del component
        archetype = self._archetypes.get(tuple(held))
        if archetype is None or len(held) < len(components):
            archetype = self._archetype_of(components)
        kinds, unshared, marks, _ = archetype
        for index in unshared:
            # One more reference is from `held`.
            if getrefcount(components[index]) > _FRESH + 1:
                self._check_unheld(components[index])
        context, members = self._context, self._members
        entity = next(context.ids)
        self._entities[entity] = held
        for kind in kinds:
            try:
                members[kind].add(entity)
            except KeyError:
                members[kind] = {entity}
                self._arrivals += 1
        for mark in marks:
            mark(entity)
        if self._owners:
            self._owners.note(entity, components)
        if context.caches[0] or context.caches[1]:
            context.drop_caches()
        if not entity % _TIDY_EVERY:
            self._tidy_views()
        return entity

    def despawn(self, entity: int) -> None:
        """Remove an entity at once. If it has already gone, nothing happens."""
        try:
            components = self._entities.pop(entity, None)
        except TypeError:
            refuse_lookup(entity)
        if components is None:
            check_id(entity)
            return
        entity, kinds = int(entity), tuple(components)
        self._leave(kinds, entity)
        for mark in (self._archetypes.get(kinds) or self._learn_archetype(kinds)).marks:
            mark(entity)
        context = self._context
        context.doomed.discard(entity)
        if context.caches[0] or context.caches[1]:
            context.drop_caches()

    def alive(self, entity: int | None) -> bool:
        """Whether the entity exists."""
        try:
            return entity in self._entities and entity not in self._context.doomed
        except TypeError:
            refuse_lookup(entity)

    def add(self, entity: int, *components: object) -> None:
        """Give an entity components. Each replaces any that it had of the same type."""
        held = self._components_of(entity)
        archetype = self._archetypes.get(tuple(map(type, components))) or self._archetype_of(
            components
        )
        entity, kinds = int(entity), archetype.kinds
        for index in archetype.unshared:
            if getrefcount(components[index]) > _FRESH:
                self._check_unheld(components[index], entity)
        for kind, component in zip(kinds, components):  # noqa: B905
            if kind not in held:
                self._arrivals += kind not in self._members
                self._members.setdefault(kind, set()).add(entity)
            held[kind] = component
            self._note_change(entity, kind, tuple(held))
        if self._owners:
            self._owners.note(entity, components)

    def remove(self, entity: int, kind: type[A]) -> A | None:
        """Take a component from an entity and return it, or None if it had none."""
        check_class(kind)
        component: A | None = self._components_of(entity).pop(kind, None)
        if component is not None:
            self._parking.hand_out_one(kind, component)
            self._leave((kind,), entity)
            self._note_change(int(entity), kind, (*self._entities[entity], kind))
        return component

    def get(self, entity: int, kind: type[A]) -> A:
        """The entity's component of that type. It is an error if there is none."""
        try:
            component: A = self._entities[entity][kind]
        except (KeyError, TypeError):
            pass
        else:
            if self._parked_kinds and kind in self._parked_kinds:
                self._parking.hand_out_one(kind, component)
            return component
        check_class(kind)
        held = ", ".join(k.__name__ for k in self._components_of(entity)) or "nothing"
        raise NotFound(
            f"Entity {entity} has no {kind.__name__}; it has {held}. "
            "Use world.find where it may be absent."
        )

    def find(self, entity: int | None, kind: type[A]) -> A | None:
        """The entity's component of that type, or None if it has none or has gone."""
        try:
            components = self._entities.get(entity)  # type: ignore[arg-type]
            if not components:
                return None
            component = components.get(kind)
        except TypeError:
            refuse_lookup(entity, kind)
        if self._parked_kinds and kind in self._parked_kinds:
            self._parking.hand_out_one(kind, component)
        return component

    def has(self, entity: int, kind: type) -> bool:
        """Whether the entity exists and has a component of that type."""
        try:
            if type(kind) is not type:
                check_class(kind)
            return kind in self._entities.get(entity, ())
        except TypeError:
            refuse_lookup(entity, kind)

    def components(self, entity: int) -> tuple[Any, ...]:
        """All of an entity's components, ordered by the name of their type."""
        held = tuple(self._components_of(entity).values())
        self._parking.hand_out_mixed(held)
        return tuple(sorted(held, key=lambda c: (c.__class__.__qualname__, type(c).__module__)))

    def count(self, kind: type | None = None) -> int:
        """How many entities have a component of that type, or how many there are in all."""
        return len(self._entities if kind is None else self._members.get(kind, ()))

    # fmt: off
    @overload
    def query(self, *, without: Kinds = ()) -> Sequence[tuple[int]]: ...
    @overload
    def query(self, a: type[A], /, *, without: Kinds = ()) -> Sequence[tuple[int, A]]: ...
    @overload
    def query(self, a: type[A], b: type[B], /, *, without: Kinds = ()
              ) -> Sequence[tuple[int, A, B]]: ...
    @overload
    def query(self, a: type[A], b: type[B], c: type[C], /, *, without: Kinds = ()
              ) -> Sequence[tuple[int, A, B, C]]: ...
    @overload
    def query(self, a: type[A], b: type[B], c: type[C], d: type[D], /, *, without: Kinds = ()
              ) -> Sequence[tuple[int, A, B, C, D]]: ...
    @overload
    def query(self, a: type[A], b: type[B], c: type[C], d: type[D], e: type[E], /, *,
              without: Kinds = ()) -> Sequence[tuple[int, A, B, C, D, E]]: ...
    @overload
    def query(self, *kinds: type, without: Kinds = ()) -> Sequence[tuple[Any, ...]]: ...
    # fmt: on
    def query(self, *kinds: type, without: Kinds = ()) -> Sequence[tuple[Any, ...]]:
        """Rows of (entity, components...) in spawn order, as they stand at this call.

        The rows don't change afterwards, so a loop over them may spawn and despawn.
        """
        if type(without) is not tuple:
            without = _as_tuple(without)
        # Systems ask many times a tick, and mostly nothing has changed, so that case is inline.
        try:
            query = self._queries[(kinds, *without) if without else kinds]
        except (KeyError, TypeError):
            query = self._view(self._queries, Query, kinds, without)
        else:
            if self._context.has_changes():
                query = self._view(self._queries, Query, kinds, without)
            elif query.dirty:
                query.catch_up()
        query.idle = 0
        return query.rows

    @overload
    def single(self, a: type[A], /) -> tuple[int, A]: ...
    @overload
    def single(self, a: type[A], b: type[B], /) -> tuple[int, A, B]: ...
    @overload
    def single(self, a: type[A], b: type[B], c: type[C], /) -> tuple[int, A, B, C]: ...
    @overload
    def single(
        self, a: type[A], b: type[B], c: type[C], d: type[D], /
    ) -> tuple[int, A, B, C, D]: ...
    @overload
    def single(
        self, a: type[A], b: type[B], c: type[C], d: type[D], e: type[E], /
    ) -> tuple[int, A, B, C, D, E]: ...
    @overload
    def single(self, *kinds: type) -> tuple[Any, ...]: ...
    def single(self, *kinds: type) -> tuple[Any, ...]:
        """The one row of a query. It is an error if there are none or several."""
        rows = self._view(self._queries, Query, kinds, ()).rows
        if len(rows) != 1:
            raise NotFound(
                f"Expected one entity with {' and '.join(k.__name__ for k in kinds)}, but found "
                f"{len(rows)}. Loop over world.query(...) where the number varies."
            )
        return rows[0]

    def table(self, *kinds: type, without: Kinds = ()) -> Table:
        """The same entities as `query`, as columns, for systems that use numpy."""
        return self._view(self._tables, Table, kinds, _as_tuple(without))

    def _table(self, *kinds: type, without: tuple[type, ...] = ()) -> InnerTable:
        """A table that wakes nothing that is parked. Its components must never reach a game."""
        return self._view(self._inner_tables, InnerTable, kinds, without)

    def _groups(self, grouping: type[G], *kinds: type) -> G:
        """The entities that have those types, filed by the first as `grouping` does it."""
        views = self._groupings.get(grouping) or self._groupings.setdefault(grouping, {})
        return self._view(views, grouping, kinds, ())  # type: ignore[no-any-return]

    def _replace_entities(self, entities: dict[int, Components]) -> None:
        """Swap in a whole population, given in spawn order. Loading a save does this."""
        self._entities.clear()
        self._entities.update(entities)
        members = self._members
        members.clear()
        for entity, components in entities.items():
            for kind in components:
                (members.get(kind) or members.setdefault(kind, set())).add(entity)
        self._context.drop_caches()
        self._mark_all_stale()

    def _view(
        self, views: dict[object, V], make: Callable[..., V], kinds: Kinds, without: Kinds
    ) -> V:
        try:
            view = views[(kinds, *without) if without else kinds]
        except (KeyError, TypeError):
            for kind in (*kinds, *without):
                check_class(kind)
            key = (kinds, *without) if without else kinds
            with self._parking.lock:
                if key not in views:
                    views[key] = make(self._context, kinds, without)
                    self._views.append(views[key])
                    self._archetypes.clear()
                view = views[key]
        # Otherwise what a system saw of its own esper calls would depend on who had asked before.
        if self._context.has_changes():
            self._rescan_after_esper()
        if view.dirty:
            view.catch_up()
        return view

    def _archetype_of(self, components: tuple[object, ...]) -> _Archetype:
        for component in components:
            check_instance(component, "a component")
        return self._learn_archetype(tuple(map(type, components)))

    def _learn_archetype(self, kinds: tuple[type, ...]) -> _Archetype:
        present = set(kinds)
        if len(present) < len(kinds):
            twice = next(kind for kind in kinds if kinds.count(kind) > 1).__name__
            raise BadValue(f"An entity holds one {twice} at most, but two were given. Drop one.")
        views = tuple(view for view in self._views if view.required <= present)
        archetype = self._archetypes[kinds] = _Archetype(
            kinds,
            tuple(index for index, kind in enumerate(kinds) if not can_be_shared(kind)),
            tuple(view.dirty.add for view in views),
            views,
        )
        return archetype

    def _check_unheld(self, component: object, allowed: int | None = None) -> None:
        if self._owners is None:
            self._owners = Owners(self._entities)
        owner = self._owners.of(component)
        if owner is not None and owner != allowed:
            kind = type(component)
            raise BadValue(
                f"Entity {owner} already holds this {kind.__name__}, so a change to one would "
                f"change both. Give each entity its own, or make the dataclass frozen."
            )

    def _components_of(self, entity: int) -> Components:
        try:
            return self._entities[entity]
        except (KeyError, TypeError):
            if entity is not None:
                check_id(entity)
            raise NotFound(
                f"There is no entity {entity!r}. If it may have gone, check world.alive first."
            ) from None

    def _leave(self, kinds: Kinds, entity: int) -> None:
        for kind in kinds:
            holders = self._members[kind]
            holders.discard(entity)
            if not holders:
                del self._members[kind]

    def _note_change(self, entity: int, kind: type, kinds: tuple[type, ...]) -> None:
        """The entity has gained, replaced or lost a `kind`. With that, it has these `kinds`."""
        for view in (self._archetypes.get(kinds) or self._learn_archetype(kinds)).views:
            if kind in view.watched or view.watches_all:
                view.dirty.add(entity)
        if self._context.caches[0] or self._context.caches[1]:
            self._context.drop_caches()

    def _tidy_views(self) -> None:
        kept: list[dict[object, Any]] = [self._tables, self._inner_tables]
        for views in (*kept, *self._groupings.values()):
            for view in tuple(views.values()):
                if view.dirty:
                    view.catch_up()
        # Catching a query up costs all its rows, so an idle one is dropped until it is asked for.
        for key, query in list(self._queries.items()):
            if len(query.dirty) < _TIDY_EVERY:
                continue
            if query.behind_since is None:
                query.behind_since = self.tick
            overgrown = len(query.dirty) > 2 * len(self._entities) + _TIDY_EVERY
            if overgrown or query.behind_since < self.tick - 1:
                self._drop_query(key)

    def _drop_query(self, key: object) -> None:
        with self._parking.lock:
            self._views.remove(self._queries.pop(key))
            self._archetypes.clear()

    def _rescan_after_esper(self) -> None:
        if not self._context.take_changes():
            return
        touched = self._context.take_touched()
        if touched is None:
            self._mark_all_stale()
            return
        for view in self._views:
            if not view.required:
                view.dirty.add(EMPTY_ONES)
            for kind, entities in touched.items():
                if kind in view.watched or view.watches_all:
                    view.dirty.update(entities)
        changed = set[int]().union(*touched.values())
        if self._owners:
            for entity in filter(self._entities.__contains__, changed):
                self._owners.note(entity, self._entities[entity].values())
        self._esper_changes += len(changed)
        if self._esper_changes >= _TIDY_EVERY:
            self._esper_changes = 0
            self._tidy_views()

    def _mark_all_stale(self) -> None:
        self._owners = None
        for view in self._views:
            view.dirty.add(EVERYTHING)

    def _take_in_esper(self) -> None:
        """Take in whatever plain esper calls did. The context must be the current one."""
        if self._context.is_untouched():
            return
        self._rescan_after_esper()
        doomed = self._context.doomed
        while doomed:
            self.despawn(doomed.pop())
