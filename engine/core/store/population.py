"""Which entities there are and which components each has, as a value that can be put back."""

from collections.abc import Collection, Iterable

from engine.core.store.entities import Entities
from engine.core.store.esper_context import Components
from engine.core.store.views import View

Census = dict[int, Components]
"""Each entity's components, in spawn order. Neither it nor they are ever changed."""


class Population(View):
    """Takes censuses of a world, which share the entries of the entities that haven't changed."""

    watches_all = True

    def __init__(self, world: Entities) -> None:
        super().__init__(world._context, ())
        self.census: Census = {}
        self.arrivals: Census = {}
        """The entries that have changed. Its reader empties it."""
        world._views.append(self)
        world._archetypes.clear()

    def close(self, world: Entities) -> None:
        """Stop following the world."""
        world._views.remove(self)
        world._archetypes.clear()

    def restore(self, world: Entities, census: Census) -> None:
        """Give the world these entities and components. Its views see only those that differ."""
        self.catch_up()
        now, entities = self.census, world._entities
        if census is now:
            return
        for entity in now.keys() - census.keys():
            world.despawn(entity)
            self.arrivals.pop(entity, None)
        last, in_order = next(reversed(entities), 0), True
        for entity, components in census.items():
            if now.get(entity) is components:
                continue
            if (old := entities.get(entity)) is None:
                in_order = in_order and entity > last
            else:
                world._leave(old, entity)
                _mark(world, old, entity)
            entities[entity] = components.copy()
            for kind in components:
                world._members.setdefault(kind, set()).add(entity)
            _mark(world, components, entity)
            self.arrivals[entity] = components
            if world._owners:
                world._owners.note(entity, components.values())
        if not in_order:
            ordered = sorted(entities.items())
            entities.clear()
            entities.update(ordered)
        world._context.drop_caches()
        self.census = census
        self.dirty.clear()

    def _known(self) -> Iterable[int]:
        return self.census

    def _update(self, changed: Collection[int], matching: list[int]) -> None:
        census, entities = self.census.copy(), self._entities
        for entity in changed:
            if entity not in entities:
                census.pop(entity, None)
                self.arrivals.pop(entity, None)
        for entity in matching:
            census[entity] = self.arrivals[entity] = entities[entity].copy()
        self.census = census


def _mark(world: Entities, components: Components, entity: int) -> None:
    kinds = tuple(components)
    for mark in (world._archetypes.get(kinds) or world._learn_archetype(kinds)).marks:
        mark(entity)
