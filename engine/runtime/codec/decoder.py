"""The state codec, the other way: a tree becomes values again. No __init__ is ever run."""

import struct
from collections import defaultdict, deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import MISSING, dataclass, field, fields, is_dataclass
from enum import Enum, Flag
from itertools import repeat
from random import Random
from types import MemberDescriptorType
from typing import Any

import numpy as np

from engine.core.chance import PortableRandom
from engine.core.errors import BadValue
from engine.core.message import Message
from engine.core.storable import STORABLE
from engine.runtime.codec.array_views import as_view
from engine.runtime.codec.draws import MOST_COUNTED, MOST_DRAWS, words_after
from engine.runtime.codec.library_types import state_access
from engine.runtime.codec.names import is_named_tuple
from engine.runtime.codec.stored_forms import EXTRAS, MAPPINGS, Tag, field_names, is_record

_set = object.__setattr__
# A message repeats its values, so a small file could hold a great deal of text.
_MOST_MESSAGE_TEXT = 32 << 20


@dataclass(frozen=True, slots=True)
class Migration:
    """How to read what the previous version of a game stored. List them all in `Game`."""

    renamed: Mapping[str, Any] = field(default_factory=dict)
    """The class or scene that each old `module:Name` now is."""
    changed: Mapping[type, Callable[[dict[str, Any]], dict[str, Any]]] = field(default_factory=dict)
    """For each class, a function from its old fields, by name, to its new ones."""


class Decoder:
    """Decodes trees in the order that one Encoder made them."""

    def __init__(
        self,
        things: Sequence[Any],
        layouts: Sequence[Sequence[str] | None],
        migrations: Sequence[Migration] = (),
    ) -> None:
        self.things = things
        self.components: dict[int, list[Any]] = {}
        self._layouts = [None if names is None else tuple(names) for names in layouts]
        self.migrations = migrations
        self._shared: list[Any] = []
        self._buffers: dict[int, Any] = {}
        self._message_text = self._counted = 0

    def value(self, tree: Any) -> Any:
        """The value that a tree stands for."""
        if type(tree) is not list:
            return tree
        tag, *rest = tree
        match tag:
            case Tag.TUPLE:
                return tuple(self._items(rest))
            case Tag.THING:
                return self.things[rest[0]]
            case Tag.REFERENCE:
                return self._shared[rest[0]]
            case Tag.RECORD:
                record = self._share(self.blanks(rest[0], 1)[0])
                self._fill(rest[0], [record], [[item] for item in self._items(rest[1:])])
                return record
            case Tag.NAMED_TUPLE:
                kind = self._kind(rest[0], is_named_tuple)
                stored = dict(zip(self._layout(rest[0]), self._items(rest[1:]), strict=True))
                return tuple.__new__(kind, self._upgrade(kind, stored).values())
            case Tag.ENUM:
                kind = self._kind(rest[0], lambda kind: issubclass(kind, Enum))
                return kind(rest[1]) if issubclass(kind, Flag) else kind[rest[1]]
            case Tag.CUT_IMAGE:
                return self.things[rest[0]].cut(self.things[rest[1]])
            case Tag.OBJECT:
                access = STORABLE[self._kind(rest[0], lambda kind: bool(state_access(kind)))]
                thing = self._share(access.make())
                access.put(thing, self.value(rest[1]))
                return thing
            case Tag.COMPONENT:
                return self.components[rest[0]][rest[1]]
        return self._built_in(tag, rest)

    def blanks(self, index: int, count: int) -> list[Any]:
        """Instances of a dataclass with no fields set yet."""
        return list(map(object.__new__, repeat(self._kind(index, is_record), count)))

    def blank_components(self, index: int, holders: list[int]) -> list[Any]:
        """The components of one class to fill for those entities."""
        return self.blanks(index, len(holders))

    def resource(self, tree: Any) -> Any:
        """The resource that a tree stands for."""
        return self.value(tree)

    def column(self, tree: Any) -> list[Any]:
        """The values that `Encoder.column` took."""
        index, trees = tree
        if index is None:
            return trees  # type: ignore[no-any-return]
        distinct = self._items(trees)
        return list(map(distinct.__getitem__, np.frombuffer(index, "<u4").tolist()))

    def fill(self, index: int, records: list[Any], columns: list[Any]) -> None:
        """Set the fields of blank instances from what `Encoder.columns` gave."""
        self._fill(index, records, [self.column(column) for column in columns])

    def _fill(self, index: int, records: list[Any], columns: list[list[Any]]) -> None:
        kind, names = self.things[index], self._layout(index)
        if any(len(column) != len(records) for column in columns):
            raise BadValue(f"the fields of {kind.__name__} differ in number")
        if names != field_names(kind) or any(kind in m.changed for m in self.migrations):
            rows = zip(*columns, strict=True) if columns else repeat((), len(records))
            upgraded = [self._upgrade(kind, dict(zip(names, row, strict=True))) for row in rows]
            names = field_names(kind)
            columns = [[row[name] for row in upgraded] for name in names]
        for name, column in zip(names, columns, strict=True):
            slot = getattr(kind, name, None)
            if type(slot) is MemberDescriptorType:
                deque(map(slot.__set__, records, column), 0)
            elif name != EXTRAS:
                deque(map(_set, records, repeat(name), column), 0)
            else:
                for record, extras in zip(records, column, strict=True):
                    vars(record).update(extras or {})

    def _upgrade(self, kind: Any, stored: dict[str, Any]) -> dict[str, Any]:
        """Today's fields, in order, from those that were stored."""
        extras = stored.pop(EXTRAS, None)
        for migration in self.migrations:
            if kind in migration.changed:
                stored = migration.changed[kind](stored)
        names = field_names(kind)
        if gone := (stored | ({} if EXTRAS in names else extras or {})).keys() - set(names):
            raise BadValue(f"{kind.__name__} no longer has {min(gone)}; give Game a Migration")
        stored[EXTRAS] = extras
        return {name: stored[name] if name in stored else _default(kind, name) for name in names}

    def _kind(self, index: int, fits: Callable[[type], bool]) -> Any:
        kind = self.things[index]
        if not (isinstance(kind, type) and fits(kind)):
            raise BadValue(f"{getattr(kind, '__name__', 'a value')} was another kind of class")
        return kind

    def _layout(self, index: int) -> tuple[str, ...]:
        return self._layouts[index] or ()

    def _items(self, trees: list[Any]) -> list[Any]:
        return [self.value(tree) if type(tree) is list else tree for tree in trees]

    def _random_words(self, stored: bytes | list[int]) -> tuple[int, ...]:
        if isinstance(stored, bytes):
            return struct.unpack("<625I", stored)
        self._counted += 1
        if self._counted > MOST_COUNTED or not 0 <= stored[1] <= MOST_DRAWS:
            raise ValueError("it has too many draws")
        return words_after(int(stored[0]), stored[1])

    def _share(self, value: Any) -> Any:
        self._shared.append(value)
        return value

    def _built_in(self, tag: int, rest: list[Any]) -> Any:
        match tag:
            case Tag.LIST:
                result = self._share([])
                result += self._items(rest)
            case Tag.SET:
                result = self._share(set())
                result.update(self._items(rest))
            case Tag.DEQUE:
                result = self._share(deque(maxlen=rest[0]))
                result += self._items(rest[1:])
            case Tag.DICT:
                result = self._share(MAPPINGS[rest[0]]())
                factory, *parts = self._items(rest[1:])
                if isinstance(result, defaultdict):
                    result.default_factory = factory
                for key, value in zip(parts[::2], parts[1::2], strict=True):
                    result[key] = value
            case Tag.ARRAY:
                # Its place among shared values comes before any in its layout.
                place = len(self._shared)
                self._shared.append(None)
                result = self._shared[place] = self._shared_array(self._array(*rest[:3]), rest[3:])
            case Tag.SCALAR:
                result = self._array(*rest)[()]
            case Tag.RANDOM:
                result = self._share(Random(0) if rest[2:] else PortableRandom(0))
                result.setstate((3, self._random_words(rest[0]), rest[1]))
            case Tag.BYTEARRAY:
                result = self._share(bytearray(memoryview(rest[0])))
            case Tag.FROZENSET:
                result = frozenset(self._items(rest))
            case Tag.BIG_INT:
                result = int.from_bytes(rest[0], "little", signed=True)
            case Tag.COMPLEX:
                result = complex(*rest)
            case Tag.RANGE:
                result = range(*self._items(rest))
            case Tag.MESSAGE:
                result = Message.from_fields(*self._items(rest))
                self._message_text += len(result)
                if self._message_text > _MOST_MESSAGE_TEXT:
                    raise BadValue("it holds too much text")
            case _:
                raise BadValue(f"{tag!r:.40} is not a tag")
        return result

    def _shared_array(self, values: Any, view: list[Any]) -> Any:
        return as_view(values, view, self._buffers) if view else values

    def _array(self, layout: Any, shape: list[int], data: bytes) -> Any:
        dtype = np.lib.format.descr_to_dtype(self.value(layout))
        return np.frombuffer(data, dtype).reshape(shape).copy()


def _default(kind: Any, name: str) -> Any:
    if is_dataclass(kind):
        known = next(candidate for candidate in fields(kind) if candidate.name == name)
        if known.default_factory is not MISSING:
            return known.default_factory()
        default = known.default
    else:
        default = kind._field_defaults.get(name, MISSING)
    if default is MISSING:
        raise BadValue(f"{kind.__name__}.{name} is new; give it a default, or Game a Migration")
    return default
