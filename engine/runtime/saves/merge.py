"""Joins the changes that two open copies of a game made to one stored value."""

from copy import copy
from dataclasses import fields, is_dataclass
from typing import Any

from engine.runtime.codec.encoder import Hasher, pack

_ABSENT = object()


class Merge:
    """A three-way merge. A part that only one copy changed takes that change."""

    def __init__(self, base: object, ours: object, theirs: object) -> None:
        self.clashed = False
        """Whether both changed one part, so that `value` may lack something of theirs."""
        self.value = self._join(base, ours, theirs)

    def _join(self, base: Any, ours: Any, theirs: Any) -> Any:
        if _same(ours, theirs) or _same(base, theirs):
            return ours
        if _same(base, ours):
            return theirs
        if _is_number(ours) and _is_number(theirs):
            return self._further(base if _is_number(base) else 0, ours, theirs)
        if type(ours) is type(theirs):
            known = type(base) is type(ours)
            if is_dataclass(type(ours)):
                return self._fields(base, ours, theirs)
            if isinstance(ours, dict):
                return self._entries(base if known else {}, ours, theirs)
            if isinstance(ours, set | frozenset):
                before = base if known else set()
                return (ours - (before - theirs)) | (theirs - before)
            if isinstance(ours, list):
                return self._items(base if known else [], ours, theirs)
        self.clashed = True
        return theirs if ours is _ABSENT else ours

    def _further(self, base: float, ours: float, theirs: float) -> float:
        """Records move one way, so of two that moved the same way the further is the better."""
        if base < ours < theirs or base > ours > theirs:
            return theirs
        self.clashed = True
        return ours

    def _fields(self, base: Any, ours: Any, theirs: Any) -> Any:
        joined = copy(ours)
        for field in fields(ours):
            three = (getattr(value, field.name, _ABSENT) for value in (base, ours, theirs))
            if (part := self._join(*three)) is not _ABSENT:
                object.__setattr__(joined, field.name, part)
        return joined

    def _entries(self, base: Any, ours: Any, theirs: Any) -> Any:
        joined = copy(ours)
        for key in {**ours, **theirs}:
            joined[key] = self._join(*(value.get(key, _ABSENT) for value in (base, ours, theirs)))
            if joined[key] is _ABSENT:
                del joined[key]
        return joined

    def _items(self, base: list[Any], ours: list[Any], theirs: list[Any]) -> list[Any]:
        # A list of a fixed length, such as stars by level, goes by place; a table or a log grows.
        by_place = all(isinstance(item, int | float | list) for item in base)
        if by_place and len(base) == len(ours) == len(theirs):
            return list(map(self._join, base, ours, theirs))
        self.clashed = True
        known = set(map(_content, [*base, *ours]))
        return ours + [item for item in theirs if _content(item) not in known]


def _is_number(value: object) -> bool:
    return type(value) in (int, float)


def _content(value: object) -> bytes:
    return b"" if value is _ABSENT else pack(Hasher().value(value))


def _same(one: object, other: object) -> bool:
    # `==` won't do for numpy arrays, or for a dataclass without `eq`.
    return _content(one) == _content(other)
