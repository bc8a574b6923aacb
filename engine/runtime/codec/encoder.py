"""The state codec, one way: plain data becomes a tree that msgpack can write.

None, booleans, floats, strings, bytes and 64-bit integers stand for themselves. Anything else is
a list that starts with a `Tag`. docs/formats.md describes the whole format.
"""

import struct
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import is_dataclass
from enum import Enum, Flag
from hashlib import sha256
from random import Random
from typing import Any

import msgspec
import numpy as np

from engine.assets.asset import Asset
from engine.assets.images.image import Image
from engine.core.chance import PortableRandom
from engine.core.checks import can_be_shared
from engine.core.errors import HesperError
from engine.core.message import Message
from engine.core.storable import STORABLE
from engine.runtime.codec.array_views import mark_views
from engine.runtime.codec.library_types import state_access
from engine.runtime.codec.names import is_data_type, is_named_tuple, stable_name
from engine.runtime.codec.stored_forms import (
    MAPPINGS,
    Tag,
    field_names,
    is_record,
    reader,
)

pack = msgspec.msgpack.Encoder().encode
_PLAIN = frozenset((type(None), bool, float, str, bytes))
_INT64 = range(-(2**63), 2**63)
_IDENTITY: object = object.__eq__


class Unstorable(HesperError):
    """A value that the codec can't hold. The message names the field that it is in."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause)
        self.path: list[str] = []

    def __str__(self) -> str:
        return (
            f"{' → '.join(self.path) or 'A value'} can't be stored: {self.args[0]}. Keep plain "
            "data in it: dataclasses, numbers, text, enums, collections, arrays and assets. "
            "For a class of your own, see storable."
        )


class Encoder:
    """Encodes values. What was shared between them is shared again afterwards.

    `view` gives what to read in place of an object, such as a copy of it as it once was.
    """

    def __init__(self, view: Callable[[Any], Any] | None = None) -> None:
        self.view = view
        self._arrays: list[tuple[Any, list[Any]]] = []
        self.things: list[Any] = []
        """The classes, scenes and assets that the tree refers to by index."""
        self._indexes: dict[int, int] = {}
        self._seen: dict[int, tuple[Any, object]] = {}
        self._components: dict[type, Sequence[Any]] = {}
        self._rows: dict[type, dict[int, int]] = {}

    def thing(self, thing: Any) -> Any:
        """How the tree refers to a class, scene or asset."""
        if id(thing) not in self._indexes:
            self._indexes[id(thing)] = len(self.things)
            self.things.append(thing)
        return self._indexes[id(thing)]

    def begin_world(self, components: dict[type, Sequence[Any]]) -> None:
        """From here on, a field that holds one of these components refers to it."""
        self._components, self._rows = components, {}

    def value(self, value: Any) -> Any:
        """The tree for any value."""
        kind = value.__class__
        if kind in _PLAIN or (kind is int and value in _INT64):
            return value
        if kind is tuple:
            return [Tag.TUPLE, *self._items(value)]
        if seen := self._seen.get(id(value)):
            return seen[0]
        if kind in (list, set, deque, bytearray, np.ndarray, Random, PortableRandom, *MAPPINGS):
            return self._shared(value, self._container)
        if isinstance(value, Enum):
            member = value.value if isinstance(value, Flag) else value.name
            return [Tag.ENUM, self.thing(kind), member]
        if kind is Image and value.base is not None:
            return [Tag.CUT_IMAGE, self.thing(value.base), self.thing(value.mask)]
        if isinstance(value, Asset) or is_data_type(value):
            return [Tag.THING, self.thing(value)]
        if kind in STORABLE:
            return self._shared(value, self._object)
        if is_record(kind):
            return self._component(value) or self._shared(value, self._record)
        return self._simple(value)

    def finish(self) -> None:
        """Complete the trees that have been made, once there will be no more."""
        mark_views(self._arrays)

    def columns(self, kind: type, records: Sequence[Any]) -> list[Any]:
        """One column for each field of many instances of a dataclass."""
        records = list(map(self.view, records)) if self.view else records
        return [self._field(kind, name, records, self.column) for name in field_names(kind)]

    def column(self, values: list[Any]) -> Any:
        """Many values at once: as they are if all are plain, else each distinct one once."""
        kinds = set(map(type, values))
        if Message in kinds and isinstance(self, Hasher):
            return self.column([v.plain if type(v) is Message else v for v in values])
        if int in kinds and kinds <= {int, *_PLAIN}:
            ints = values if len(kinds) == 1 else [v for v in values if type(v) is int]
            kinds -= {int} if min(ints) in _INT64 and max(ints) in _INT64 else set()
        if kinds <= _PLAIN:
            return [None, values]
        places: dict[int, int] = {}
        firsts = list(map(places.setdefault, map(id, values), range(len(values))))
        return self._spread(firsts, {first: self.value(values[first]) for first in places.values()})

    def _spread(self, firsts: list[int], trees: dict[int, Any]) -> Any:
        index = np.searchsorted(list(trees), firsts).astype("<u4")
        return [index.tobytes(), list(trees.values())]

    def _field(
        self, kind: type, name: str, records: Sequence[Any], encode: Callable[[Any], Any]
    ) -> Any:
        try:
            try:
                values = list(map(reader(name), records))
            except AttributeError:
                return self._refuse(None, "it has no value")
            return encode(values)
        except Unstorable as error:
            error.path.insert(0, f"{kind.__name__}.{name}")
            raise

    def _items(self, values: Any) -> list[Any]:
        return [
            v if (kind := type(v)) in _PLAIN or (kind is int and v in _INT64) else self.value(v)
            for v in values
        ]

    def _shared(self, value: Any, encode: Callable[[Any], Any]) -> Any:
        # Holding the value keeps its id from being used again.
        self._seen[id(value)] = [Tag.REFERENCE, len(self._seen)], value
        return encode(value)

    def _component(self, value: Any) -> Any:
        kind = type(value)
        # Which entities share a constant is history, and one used as a key must be whole at once.
        if kind not in self._components or (can_be_shared(kind) and kind.__eq__ is not _IDENTITY):
            return None
        if kind not in self._rows:
            self._rows[kind] = {id(c): row for row, c in enumerate(self._components[kind])}
        row = self._rows[kind].get(id(value))
        return None if row is None else [Tag.COMPONENT, self.thing(kind), row]

    def _record(self, value: Any) -> Any:
        kind, value = type(value), self.view(value) if self.view else value
        tree = [Tag.RECORD if is_dataclass(kind) else Tag.NAMED_TUPLE, self.thing(kind)]
        for name in field_names(kind):
            tree.append(self._field(kind, name, (value,), lambda held: self.value(held[0])))
        return tree

    def _object(self, value: Any) -> Any:
        kind = type(value)
        state = STORABLE[kind].get(self.view(value) if self.view else value)
        try:
            return [Tag.OBJECT, self.thing(kind), self.value(state)]
        except Unstorable as error:
            error.path.insert(0, kind.__name__)
            raise

    def _container(self, original: Any) -> Any:
        value = self.view(original) if self.view else original
        if isinstance(value, list):
            return [Tag.LIST, *self._items(value)]
        if isinstance(value, dict):
            factory = self.value(getattr(value, "default_factory", None))
            pairs = self._items([part for pair in value.items() for part in pair])
            return [Tag.DICT, MAPPINGS.index(type(value)), factory, *pairs]
        if isinstance(value, set):
            return [Tag.SET, *self._members(value)]
        if isinstance(value, deque):
            return [Tag.DEQUE, value.maxlen, *self._items(value)]
        if isinstance(value, bytearray):
            return [Tag.BYTEARRAY, bytes(value)]
        if isinstance(value, Random):
            _, words, spare = value.getstate()
            # A mark tells a game's own Random from a world's. Digests never had one.
            own = type(value) is Random and not isinstance(self, Hasher)
            return [Tag.RANDOM, self._random_words(original, words), spare, *[True] * own]
        tree = self._array(Tag.ARRAY, value)
        self._arrays.append((original, tree))
        return tree

    def _random_words(self, chance: Random, words: tuple[int, ...]) -> Any:
        return struct.pack("<625I", *words)

    def _members(self, members: Any) -> list[Any]:
        # A set's own order depends on hashing and history.
        return self._items(sorted(members, key=lambda member: pack(Hasher().value(member))))

    def _array(self, tag: Tag, value: Any) -> Any:
        if value.dtype.hasobject:
            return self._refuse(value, "it is a numpy array of objects")
        layout = (
            self.value(np.lib.format.dtype_to_descr(value.dtype)) if value.dtype.names else None
        )
        return [tag, layout or value.dtype.str, value.shape, value.tobytes()]

    def _simple(self, value: Any) -> Any:
        kind = type(value)
        if is_named_tuple(kind):
            return self._record(value)
        if kind is Message:
            # Marking text for translation changes no digest.
            is_hashed = isinstance(self, Hasher)
            return value.plain if is_hashed else [Tag.MESSAGE, *self._items(value.wording)]
        if kind is frozenset:
            return [Tag.FROZENSET, *self._members(value)]
        if isinstance(value, np.generic):
            return self._array(Tag.SCALAR, value)
        if kind is int:
            return [Tag.BIG_INT, value.to_bytes(value.bit_length() // 8 + 1, "little", signed=True)]
        if kind is complex:
            return [Tag.COMPLEX, value.real, value.imag]
        if kind is range:
            return [Tag.RANGE, *self._items((value.start, value.stop, value.step))]
        if state_access(kind):
            return self._shared(value, self._object)
        if is_dataclass(kind):
            return self._refuse(value, f"{kind.__name__} is a dataclass and a built-in at once")
        return self._refuse(value, f"it holds a {kind.__name__}")

    def _refuse(self, value: Any, cause: str) -> Any:
        raise Unstorable(cause)


class Hasher(Encoder):
    """Encodes values for hashing: by content alone, and as far as it can rather than failing."""

    def thing(self, thing: Any) -> Any:
        return thing.key if isinstance(thing, Asset) else stable_name(thing)

    def _spread(self, firsts: list[int], trees: dict[int, Any]) -> Any:
        return [trees[first] for first in firsts]

    def _shared(self, value: Any, encode: Callable[[Any], Any]) -> Any:
        self._seen[id(value)] = [Tag.REFERENCE], value
        hashed = [sha256(pack(encode(value))).digest()[:16]]
        self._seen[id(value)] = hashed, value
        return hashed

    def _refuse(self, value: Any, cause: str) -> Any:
        home = type(value).__module__.partition(".")[0]
        # The attributes of a plain class still tell two games apart.
        if hasattr(value, "__dict__") and not callable(value) and home not in _OPAQUE:
            return self._shared(value, lambda plain: self.value(dict(vars(plain))))
        return type(value).__name__


_OPAQUE = ("builtins", "engine", "pyglet")
