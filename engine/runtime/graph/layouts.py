"""What each kind of object holds, and how to put that back into the same object."""

import io
import sys
from array import array
from collections import ChainMap, Counter, OrderedDict, UserDict, UserList, defaultdict, deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import copy
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cached_property, partial
from types import BuiltinMethodType, CellType, FunctionType, MethodType
from typing import Any, NamedTuple
from weakref import ref

import esper
import numpy as np

from engine.assets.asset import Asset
from engine.core.message import Message
from engine.core.storable import (
    attributes,
    holds_only_attributes,
    per_class,
    put_attributes,
    slots_of,
)
from engine.runtime.codec.library_types import state_access
from engine.runtime.codec.names import is_library, is_named_tuple

Contents = dict[Any, Any] | tuple[Any, ...]
"""A shallow copy of what an object holds: by name or key, or else in order."""

ATOMS = frozenset((type(None), bool, int, float, str, bytes, complex, range, Message))
_CONTAINERS = (list, set, deque, dict, defaultdict, Counter, OrderedDict)
_WRAPPERS = (UserList, UserDict, ChainMap)
# Even a game's own subclass of one of these is no part of its state.
_SERVICES = "logging.Filterer", "threading.Thread", "socket.socket", "unittest.mock.NonCallableMock"


class Anatomy(NamedTuple):
    """How the instances of one class are taken apart."""

    read: Callable[[Any], Contents]
    write: Callable[[Any, Any], object] | None = None
    """None if they never change."""
    blank: Callable[[Any], Any] = copy
    """Gives another object like one of them, to write to."""
    is_data: bool = True
    """Whether a component or a resource may hold one. A system may hold any."""
    by_name: bool = False
    """Whether the contents are attributes, of which each stands by itself."""


def _nothing(thing: object) -> Contents:
    return ()


VALUE = Anatomy(_nothing)
"""Plain data with nothing in it that can change, such as an image or an enum's member."""
OUTSIDE = Anatomy(_nothing, is_data=False)
"""No part of the game, such as a logger, a file or the World."""
UNRESTORABLE = Anatomy(_nothing, is_data=False, by_name=True)
"""Changes, and can't be put back, such as a generator."""


def children(contents: Contents) -> tuple[Any, ...]:
    """All that the contents refer to."""
    return (*contents, *contents.values()) if isinstance(contents, dict) else contents


@per_class
def layout_of(kind: type) -> Anatomy:
    """The layout of a class's instances."""
    if kind in ATOMS or issubclass(kind, Asset | Enum | np.generic | type):
        return VALUE
    if access := state_access(kind):
        if access.get is attributes:
            return Anatomy(attributes, put_attributes, lambda _: access.make(), by_name=True)
        return Anatomy(
            lambda thing: (access.get(thing),),
            lambda thing, contents: access.put(thing, contents[0]),
            lambda _: access.make(),
        )
    if is_dataclass(kind):
        return _dataclass_layout(kind)
    if issubclass(kind, tuple | frozenset):
        return Anatomy(tuple, is_data=kind in (tuple, frozenset) or is_named_tuple(kind))
    if issubclass(kind, np.ndarray):
        return Anatomy(_read_array, _write_array, np.empty_like, kind is np.ndarray)
    if issubclass(kind, _CONTAINERS) or kind is array:
        return _container_layout(kind)
    for base, read in _CALLABLES:
        if issubclass(kind, base):
            return Anatomy(read, is_data=False)
    if kind is CellType:
        return Anatomy(_read_cell, _write_cell, lambda _: CellType(), False, True)
    if hasattr(kind, "cache_info"):
        return Anatomy(_read_cached, is_data=False)
    if issubclass(kind, (io.IOBase, int, float, str, bytes, BaseException, *_loaded(*_SERVICES))):
        return OUTSIDE
    is_own = issubclass(kind, (esper.Processor, *_WRAPPERS)) or not is_library(kind)
    if is_own and holds_only_attributes(kind):
        return Anatomy(attributes, put_attributes, _new, False, True)
    changes = is_own or issubclass(kind, (Iterator, *_loaded("queue.Queue")))
    return UNRESTORABLE if changes else OUTSIDE


def _loaded(*names: str) -> list[type]:
    """Those of these classes whose modules have been imported. No other has instances."""
    paths = (name.rpartition(".") for name in names)
    return [
        getattr(sys.modules[module], name) for module, _, name in paths if module in sys.modules
    ]


def field_slots(kind: type) -> tuple[str, ...] | None:
    """The fields of a dataclass that keeps them all in slots, and has room for nothing else."""
    names = tuple(field.name for field in fields(kind)) if is_dataclass(kind) else None
    is_compact = not kind.__dictoffset__ and slots_of(kind).keys() >= set(names or ())
    return names if is_compact else None


def _new(thing: object) -> object:
    return object.__new__(type(thing))


def _dataclass_layout(kind: Any) -> Anatomy:
    if not holds_only_attributes(kind):
        return UNRESTORABLE
    names, frozen = field_slots(kind), kind.__dataclass_params__.frozen
    if names is None and not frozen:
        return Anatomy(attributes, put_attributes, _new, by_name=True)
    names = names or tuple(field.name for field in fields(kind))

    def read(record: object) -> Contents:
        return {name: getattr(record, name) for name in names if hasattr(record, name)}

    def write(record: object, contents: dict[str, Any]) -> None:
        for name in contents.keys() & names:
            object.__setattr__(record, name, contents[name])

    return Anatomy(read, write if names and not frozen else None, _new, by_name=True)


def has_cached_properties(kind: type) -> bool:
    """Whether its instances may hold values that are derived, and so needn't be plain data."""
    return any(isinstance(v, cached_property) for base in kind.__mro__ for v in vars(base).values())


def _container_layout(kind: type) -> Anatomy:
    if issubclass(kind, dict):
        base: Any = OrderedDict if issubclass(kind, OrderedDict) else dict
        read: Callable[[Any], Contents] = dict
    else:
        base, read = next(b for b in (list, set, deque, array) if issubclass(kind, b)), tuple
    fill = getattr(base, "update", None) or base.extend

    def write(container: Any, contents: Contents) -> None:
        if base is array:
            del container[:]
        else:
            base.clear(container)
        fill(container, contents)

    if kind in _CONTAINERS or not kind.__dictoffset__:
        return Anatomy(read, write, is_data=kind in _CONTAINERS)

    def write_both(container: Any, contents: tuple[Contents, dict[str, Any]]) -> None:
        write(container, contents[0])
        put_attributes(container, contents[1])

    return Anatomy(lambda thing: (read(thing), attributes(thing)), write_both, is_data=False)


def _read_array(values: Any) -> Contents:
    return values.tobytes(), values.shape


def _write_array(values: Any, contents: tuple[bytes, tuple[int, ...]]) -> None:
    if values.flags.writeable:
        values[...] = np.frombuffer(contents[0], values.dtype).reshape(values.shape)


def _read_cell(cell: CellType) -> Contents:
    # A cell is empty until its variable is first assigned.
    with suppress(ValueError):
        return {"": cell.cell_contents}
    return {}


def _write_cell(cell: CellType, contents: dict[str, Any]) -> None:
    if contents:
        cell.cell_contents = contents[""]
    else:
        del cell.cell_contents


def _read_cached(cached: Any) -> Contents:
    # Not all that has a `cache_info` wraps a function.
    return {"function": getattr(cached, "__wrapped__", None)}


def _read_function(function: FunctionType) -> Contents:
    code = function.__code__
    if is_library(function) and hasattr(function, "drives"):
        return {}
    parameters = reversed(code.co_varnames[: code.co_argcount])
    return {
        **dict(zip(code.co_freevars, function.__closure__ or (), strict=True)),
        **dict(zip(parameters, reversed(function.__defaults__ or ()), strict=False)),
        **(function.__kwdefaults__ or {}),
        "__dict__": vars(function),
    }


_CALLABLES: tuple[tuple[type, Callable[[Any], Contents]], ...] = (
    (FunctionType, _read_function),
    (MethodType, lambda method: {"self": method.__self__, "function": method.__func__}),
    (BuiltinMethodType, lambda method: {"self": method.__self__}),
    (type(().__len__), lambda method: {"self": method.__self__}),
    (partial, lambda call: {"function": call.func, **dict(enumerate(call.args)), **call.keywords}),
    (ref, lambda reference: {"": reference()}),
)
