"""What writing and reading agree on: the tags, and the fields that a class is stored with."""

from collections import Counter, OrderedDict, defaultdict
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from enum import IntEnum
from functools import cached_property, lru_cache
from operator import attrgetter
from typing import Any

from engine.core.storable import holds_only_attributes

EXTRAS = "+"
"""The pseudo-field for attributes that a dataclass without slots holds beside its fields."""
MAPPINGS: tuple[type, ...] = (dict, defaultdict, Counter, OrderedDict)


class Tag(IntEnum):
    """What a list in the tree stands for. The numbers are part of the file format."""

    TUPLE = 0
    LIST = 1
    SET = 2
    FROZENSET = 3
    DICT = 4
    DEQUE = 5
    RECORD = 6
    NAMED_TUPLE = 7
    ENUM = 8
    THING = 9
    CUT_IMAGE = 10
    ARRAY = 11
    SCALAR = 12
    BIG_INT = 13
    COMPLEX = 14
    RANGE = 15
    BYTEARRAY = 16
    RANDOM = 17
    REFERENCE = 18
    COMPONENT = 19
    OBJECT = 20
    MADE = 21
    CONSTANT = 22
    COPY = 23
    PLACE = 24
    METHOD = 25
    MESSAGE = 26


def field_names(kind: type) -> tuple[str, ...]:
    """The names under which a dataclass or NamedTuple is stored."""
    return _field_names(kind)


@lru_cache(maxsize=4096)
def _field_names(kind: Any) -> tuple[str, ...]:
    if not is_dataclass(kind):
        return tuple(kind._fields)
    has_dict = any("__dict__" in vars(base) for base in kind.__mro__)  # type: ignore[union-attr]
    return (*(field.name for field in fields(kind)), *[EXTRAS] * has_dict)


@lru_cache(maxsize=4096)
def is_record(kind: type) -> bool:
    """Whether the class is a dataclass whose fields are all that it holds."""
    return is_dataclass(kind) and holds_only_attributes(kind)


def _extras(value: Any) -> dict[str, Any] | None:
    kind, known = type(value), field_names(type(value))
    return {
        name: held
        for name, held in vars(value).items()
        if name not in known and not isinstance(getattr(kind, name, None), cached_property)
    } or None


def reader(name: str) -> Callable[[Any], Any]:
    """The function that gives the value of a stored field."""
    return _extras if name == EXTRAS else attrgetter(name)
