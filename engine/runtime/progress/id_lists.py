"""A save's lists of entity ids. It holds the steps between them, which compress far better."""

from collections.abc import Callable, Sequence
from itertools import accumulate
from operator import sub
from typing import Any


def to_steps(world: dict[str, Any], progress: dict[str, Any]) -> None:
    """Replace the lists of ids in a scene's trees by their steps."""
    _convert(world, progress, lambda ids: list(map(sub, ids, [0, *ids])))


def from_steps(world: dict[str, Any], progress: dict[str, Any]) -> None:
    """Undo `to_steps`."""
    _convert(world, progress, lambda steps: list(accumulate(map(int, steps))))


def _convert(world: Any, progress: Any, convert: Callable[[Sequence[int]], list[int]]) -> None:
    world["entities"][1] = convert(world["entities"][1])
    progress["idle"] = convert(progress["idle"])
    for column in world["components"]:
        column[2] = convert(column[2])
    for column in (*progress["components"], *progress["kept"]):
        column[1] = convert(column[1])
