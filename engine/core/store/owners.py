"""Which entity holds a component, so that one is never given to two."""

from array import array
from collections import defaultdict
from collections.abc import Iterable

from engine.core.store.esper_context import Components

# No two objects that hold anything start within 32 bytes of each other.
_GRAIN_BITS, _PAGE_BITS = 5, 14
_PLACES = 1 << _PAGE_BITS - _GRAIN_BITS
_IDS = 1 << 32
"""An entity with a higher id is never found, so its components go unchecked."""


class Owners:
    """The entity that last held each address. Pages of numbers take an eighth of a dict's room."""

    def __init__(self, entities: dict[int, Components]) -> None:
        self._entities = entities
        self._pages: dict[int, array[int]] = defaultdict(lambda: array("I", bytes(4 * _PLACES)))
        for entity, components in entities.items():
            self.note(entity, components.values())

    def note(self, entity: int, components: Iterable[object]) -> None:
        """The entity holds these now."""
        pages, entity = self._pages, entity % _IDS
        for component in components:
            address = id(component)
            pages[address >> _PAGE_BITS][(address >> _GRAIN_BITS) % _PLACES] = entity

    def of(self, component: object) -> int | None:
        """The entity that holds the component, if any does."""
        address = id(component)
        entity = self._pages[address >> _PAGE_BITS][(address >> _GRAIN_BITS) % _PLACES]
        held = self._entities.get(entity)
        return entity if held and held.get(type(component)) is component else None
