"""Digests: what of a value is hashed. A field that is at its default is left out."""

from collections.abc import Sequence
from dataclasses import MISSING, fields, is_dataclass
from functools import lru_cache
from typing import Any

from engine.runtime.codec.encoder import Hasher, pack
from engine.runtime.codec.format_1 import FIELDS
from engine.runtime.codec.names import stable_name
from engine.runtime.codec.stored_forms import EXTRAS, Tag, field_names, reader


@lru_cache(maxsize=4096)
def defaults_of(kind: Any) -> dict[str, tuple[Any, bytes]]:
    """The default of each field that has one, and its hashed form."""
    if is_dataclass(kind):
        found = {
            field.name: field.default
            if field.default_factory is MISSING
            else field.default_factory()
            for field in fields(kind)
        }
    else:
        found = kind._field_defaults
    found = {name: value for name, value in found.items() if value is not MISSING} | {EXTRAS: None}
    return {name: (value, pack(Hasher().value(value))) for name, value in found.items()}


@lru_cache(maxsize=4096)
def _never_hashed(kind: type) -> frozenset[str]:
    """The fields that only change how a game is shown, such as the player's language."""
    own = fields(kind) if is_dataclass(kind) else ()
    return frozenset(field.name for field in own if field.metadata.get("digest") is False)


class Digester(Hasher):
    """Hashes fields by name, so that adding one with a default, or moving one, changes nothing."""

    def columns(self, kind: type, records: Sequence[Any]) -> list[Any]:
        names = self._hashed_fields(kind, records)
        return self._named(names, [self._field(kind, n, records, self.column) for n in names])

    def _record(self, value: Any) -> Any:
        kind, names = type(value), self._hashed_fields(type(value), (value,))
        trees = [self._field(kind, n, (value,), lambda held: self.value(held[0])) for n in names]
        tag = Tag.RECORD if is_dataclass(kind) else Tag.NAMED_TUPLE
        return [tag, self.thing(kind), *self._named(names, trees)]

    def _hashed_fields(self, kind: type, records: Sequence[Any]) -> Sequence[str]:
        return [n for n in sorted(field_names(kind)) if not self._at_default(kind, n, records)]

    def _named(self, names: Sequence[str], trees: list[Any]) -> list[Any]:
        return [names, *trees]

    def _at_default(self, kind: type, name: str, records: Sequence[Any]) -> bool:
        if name in _never_hashed(kind):
            return True
        if (known := defaults_of(kind).get(name)) is None:
            return False
        default, hashed = known
        try:
            for value in map(reader(name), records):
                if value is not default and (
                    type(value) is not type(default) or pack(self.value(value)) != hashed
                ):
                    return False
        except AttributeError:
            return False
        return True


class Format1Digester(Digester):
    """The digests in replays of format 1, which hashed every field of that time, in order."""

    def _hashed_fields(self, kind: type, records: Sequence[Any]) -> Sequence[str]:
        names, then = field_names(kind), FIELDS.get(stable_name(kind))
        if then is None:
            return names
        old = then.split()
        return old + [n for n in names if n not in old and not self._at_default(kind, n, records)]

    def _named(self, names: Sequence[str], trees: list[Any]) -> list[Any]:
        return trees
