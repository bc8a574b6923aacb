"""The state of a game that offers no array of its own, as a fixed count of numbers."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from enum import Enum
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from engine.core.storable import per_class
from engine.core.systems import is_built_in
from engine.core.world import World
from engine.features.motion.position import Position, Rotation, Still, Velocity

COLUMNS = 10
"""An entity's kind, x, y, velocity, angle, and four numbers of its own."""
_FEWEST_ROWS, _MOST_ROWS, _MOST_A_RESOURCE = 32, 1024, 1024
_LARGEST = float(np.finfo(np.float32).max)


class StateArray:
    """The numbers in the game's own resources, and then a row for each entity.

    How much room each has is settled by the world that it is made from.
    """

    def __init__(self, world: World) -> None:
        self._resources = [
            (kind, min(len([*_numbers(world._resources[kind])]), _MOST_A_RESOURCE))
            for kind in _own(tuple(world._resources))[0]
        ]
        self._rows = min(max(2 * len(_entities(world)), _FEWEST_ROWS), _MOST_ROWS)

    def __call__(self, world: World) -> NDArray[np.float32]:
        world._settle()
        values: list[float] = []
        for kind, room in self._resources:
            values += _fitted([*_numbers(world._resources.get(kind))], room)
        rows: list[float] = []
        for held in _entities(world)[: self._rows]:
            own, code = _own(tuple(held))
            turn = held.get(Rotation)
            row = [code, *held.get(Position, (0, 0)), *held.get(Velocity, (0, 0))]
            row.append(turn.degrees if turn else 0)
            for kind in own:
                row += _numbers(held[kind])
            rows += _fitted(row, COLUMNS)
        array = np.array(values + _fitted(rows, self._rows * COLUMNS), np.float64)
        finite: NDArray[np.float32] = np.nan_to_num(array).clip(-_LARGEST, _LARGEST).astype("f4")
        return finite


def _entities(world: World) -> list[dict[type, Any]]:
    """Those with a component of the game's own, and then the others that may move."""
    own, others = [], []
    for held in world._entities.values():
        if _own(tuple(held))[0]:
            own.append(held)
        elif Position in held and Still not in held:
            others.append(held)
    return own + others


@per_class
def _name(kind: type) -> str:
    """A class's name if it is the game's own. It is the same whether or not that is `__main__`."""
    return "" if is_built_in(kind) else kind.__qualname__


def _own(kinds: tuple[type, ...]) -> tuple[list[type], float]:
    """The game's own classes among these, by name, and a number up to 1 that stands for them."""
    own = sorted(filter(_name, kinds), key=_name)
    return own, (crc32(" ".join(map(_name, own)).encode()) % 4096 + 1) / 4096


def _fitted(values: list[float], room: int) -> list[float]:
    return values[:room] + [0.0] * (room - len(values))


def _numbers(value: Any, depth: int = 4) -> Iterator[float]:
    """The numbers in a value, in the order of its fields. An enum's member gives its place."""
    if isinstance(value, Enum):
        yield next((place for place, member in enumerate(type(value)) if member is value), -1)
    elif isinstance(value, int | float | np.integer | np.floating | np.bool_):
        yield min(max(value, -_LARGEST), _LARGEST)  # type: ignore[misc]
    elif isinstance(value, np.ndarray):
        yield from value.flat[:_MOST_A_RESOURCE].tolist() if value.dtype.kind in "biuf" else ()
    elif depth:
        for part in _parts(value):
            yield from _numbers(part, depth - 1)


def _parts(value: Any) -> Any:
    if isinstance(value, tuple | list):
        return value[:_MOST_A_RESOURCE]
    if isinstance(value, dict):
        return value.values()
    if is_dataclass(value):
        return [getattr(value, field.name, None) for field in fields(value)]
    return getattr(value, "__dict__", {}).values() if _name(type(value)) else ()
