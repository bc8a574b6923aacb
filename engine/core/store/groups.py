"""A view that files entities under keys, so that finding some costs nothing for the others."""

from collections.abc import Collection, Hashable, Iterable
from typing import Any

from engine.core.store.esper_context import EsperContext
from engine.core.store.views import View


class Groups(View):
    """Entities by the keys of their first component, which is read only as it arrives.

    A subclass says what the keys are. It holds no component, so it keeps none from being parked.
    """

    def __init__(
        self, context: EsperContext, kinds: tuple[type, ...], without: tuple[type, ...]
    ) -> None:
        super().__init__(context, kinds, without)
        self.by_key: dict[Hashable, set[int]] = {}
        self.arrivals = 0
        """How many entities have been filed."""
        self._keys: dict[int, Collection[Hashable]] = {}

    def keys_of(self, component: Any) -> Collection[Hashable]:
        """The distinct keys to file an entity under."""
        raise NotImplementedError

    def under(self, key: Hashable) -> list[int]:
        """The entities with that key, in spawn order."""
        return sorted(self.by_key.get(key, ()))

    def _known(self) -> Iterable[int]:
        return self._keys

    def _update(self, changed: Collection[int], matching: list[int]) -> None:
        by_key, kind = self.by_key, self.kinds[0]
        for entity in changed:
            for key in self._keys.pop(entity, ()):
                by_key[key].remove(entity)
                if not by_key[key]:
                    del by_key[key]
        for entity in matching:
            keys = self._keys[entity] = self.keys_of(self._entities[entity][kind])
            for key in keys:
                by_key.setdefault(key, set()).add(entity)
        self.arrivals += len(matching)
