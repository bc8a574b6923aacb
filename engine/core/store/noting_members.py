"""What esper is given in place of its sets of entities, so that its changes are known one by one.

Each of esper's changes to a component goes through those sets, and no look-up by entity does.
"""

from collections.abc import Iterator

Touched = dict[type, set[int]]
"""For each type, the entities that have gained, lost or replaced one."""


class NotingMembers:
    """The entities that have each type of component, as far as esper uses that dict."""

    def __init__(self, members: dict[type, set[int]]) -> None:
        self._members = members
        self.touched: Touched = {}
        self.was_cleared = False

    def __contains__(self, kind: type) -> bool:
        return kind in self._members

    def __getitem__(self, kind: type) -> "_NotingSet":
        return _NotingSet(self._members[kind], kind, self.touched)

    def __setitem__(self, kind: type, entities: set[int]) -> None:
        self._members[kind] = entities

    def __delitem__(self, kind: type) -> None:
        del self._members[kind]

    def get(self, kind: type) -> "_NotingSet | None":
        """The entities that have one, or None if none has."""
        return self[kind] if kind in self._members else None

    def clear(self) -> None:
        """Forget every entity."""
        self._members.clear()
        self.was_cleared = True


class _NotingSet:
    __slots__ = ("_entities", "_kind", "_touched")

    def __init__(self, entities: set[int], kind: type, touched: Touched) -> None:
        self._entities, self._kind, self._touched = entities, kind, touched

    def __len__(self) -> int:
        return len(self._entities)

    def __iter__(self) -> Iterator[int]:
        return iter(self._entities)

    def add(self, entity: int) -> None:
        self._touched.setdefault(self._kind, set()).add(entity := int(entity))
        self._entities.add(entity)

    def discard(self, entity: int) -> None:
        if entity in self._entities:
            self._touched.setdefault(self._kind, set()).add(int(entity))
            self._entities.remove(entity)
