"""What an agent sees: the picture, or what a function makes of the world."""

import os
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from engine.core.errors import BadType, BadValue
from engine.core.world import World
from engine.runtime import platforms
from engine.runtime.platforms import MESA_WITHOUT_THREADS
from engine.runtime.simulation import Simulation


@cache
def _open_renderer() -> None:
    """Ask Mesa to draw on this thread: workers then don't fight for cores, and may be forked."""
    unset = {name: value for name, value in MESA_WITHOUT_THREADS.items() if name not in os.environ}
    os.environ.update(unset)
    try:
        platforms.current().offscreen()
    finally:
        for name in unset:
            del os.environ[name]


def pixels(sim: Simulation, size: tuple[int, int], grey: bool = False) -> NDArray[np.uint8]:
    """The picture without the game's effect, averaged to that size: rows, columns and colours."""
    from PIL.Image import Resampling

    _open_renderer()
    picture = sim.screenshot()
    if picture.mode != (mode := "L" if grey else "RGB"):
        picture = picture.convert(mode)
    if picture.size != size:
        picture = picture.resize(size, Resampling.BOX)
    return np.array(picture)


def as_arrays(
    observe: Callable[[World], Any], sample: World
) -> tuple[Callable[[World], Any], spaces.Space[Any]]:
    """The function with its results as new arrays, and their space, going by one world's."""
    space = _space_of(observe(sample))
    return lambda world: _conform(observe(world), space), space


def _space_of(value: Any) -> spaces.Space[Any]:
    if isinstance(value, Mapping):
        return spaces.Dict({key: _space_of(part) for key, part in value.items()})
    try:
        array = np.asarray(value)
    except ValueError:
        array = np.array(None)
    if array.dtype.kind not in "biuf":
        raise BadType(
            f"An observation is numbers of one shape, or a dict of such, not {value!r:.60}. "
            "For anything else, give observation_space too."
        )
    # A list's whole numbers may be fractions on the next step, so only an array keeps its type.
    kind: Any = array.dtype if isinstance(value, np.ndarray) else np.dtype(np.float32)
    if kind.kind == "b":
        return spaces.Box(0, 1, array.shape, np.uint8)
    limits: Any = np.finfo(np.float32) if kind.kind == "f" else np.iinfo(kind)
    return spaces.Box(limits.min, limits.max, array.shape, kind)


def _conform(value: Any, space: Any) -> Any:
    if type(space) is spaces.Dict:
        return {key: _conform(value[key], part) for key, part in space.items()}
    array = np.array(value, space.dtype)
    if array.shape != space.shape:
        raise BadValue(
            f"An observation has the shape {array.shape}, but the first had {space.shape}. "
            "Pad it to one shape, or give observation_space."
        )
    return array
