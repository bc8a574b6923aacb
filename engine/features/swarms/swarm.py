"""Swarms: one entity that holds many sprites as numpy columns."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.assets.colour import Colour, rgba
from engine.assets.images.image import Image
from engine.core.errors import BadType, BadValue, NotFound, choices
from engine.core.rect import Rect
from engine.core.schedule import drives
from engine.core.world import World
from engine.features.drawing.drawers import DRAWERS
from engine.features.motion.wrap import ScreenWrap

Column = NDArray[Any]

MOST_SPRITES = 1 << 24

_BLANKS: dict[str, Column] = {
    "frame": np.array(0, np.uint32),
    "degrees": np.array(0, np.float32),
    "scale": np.array(1, np.float32),
    "alpha": np.array(1, np.float32),
    "tint": np.full(4, 255, np.uint8),
}
_ZERO = np.array(0, np.float32)
# Moving this many at a time keeps each pass over them in the processor's cache.
_CHUNK = 1 << 16
# For this few, a call to numpy costs more than its work.
_FEW = 512
# Nearer the origin than this, float32 rounds a speed by less than 0.01 units a second.
_FAR = 4096
_EXPONENT = np.uint32(0x7F800000)


class _NoColumn(NotFound, AttributeError):
    """An AttributeError too, so that `hasattr` and `copy` work."""


class _Roomy:
    """The longer arrays that the columns are views of. Spare room is not state."""

    __slots__ = ("_buffers",)
    _buffers: dict[str, Column]


@dataclass(slots=True, init=False, eq=False, repr=False)
class Swarm(_Roomy):
    """Many sprites, one to a row, whose columns a system edits directly: `swarm.vy += 5`.

    `x`, `y`, `vx` and `vy` are always there. `frame`, `degrees`, `scale`, `alpha` and `tint`
    appear when first used, and your own when `extra` or `add` names them. Positions are in the
    world, whatever the entity's Position. Fetch a column again after `add` or `remove`.
    """

    images: tuple[Image, ...]
    """A sprite shows `images[frame % len(images)]`, centred."""
    layer: float
    additive: bool
    screen: bool
    visible: bool
    wrap: Rect | None
    """`move_swarms` keeps the sprites in this area, and they are cut off at its border."""
    columns: dict[str, Column]
    multiply: bool = False

    def __init__(
        self,
        images: Image | Iterable[Image],
        layer: float = 0,
        *,
        additive: bool = False,
        multiply: bool = False,
        screen: bool = False,
        visible: bool = True,
        wrap: Rect | None = None,
        extra: Iterable[str] = (),
    ) -> None:
        self.images = images  # type: ignore[assignment]
        self.layer, self.additive, self.screen = layer, additive, screen
        self.visible, self.wrap, self.multiply = visible, wrap, multiply
        own = [extra] if isinstance(extra, str) else extra
        self.columns = {}
        for name in ("x", "y", "vx", "vy", *map(_checked_name, own)):
            self._column(name)

    def __len__(self) -> int:
        return len(self.columns.get("x", ()))

    def __repr__(self) -> str:
        return f"<Swarm of {len(self)}: {', '.join(self.columns)}>"

    def __getattr__(self, name: str) -> Column:
        if name in _FIELDS or name.startswith("_"):
            raise AttributeError(name)
        if name not in self.columns and name not in _BLANKS:
            cure = choices(name, {*self.columns, *_BLANKS})
            raise _NoColumn(f"The swarm has no column {name!r}; `extra` names your own. {cure}")
        return self._column(name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in _FIELDS or name.startswith("_"):
            object.__setattr__(self, name, _CHECKS[name](value) if name in _CHECKS else value)
        elif value is None or value is not self.columns.get(name):
            values = _as_column(name, value)
            _row_count({name: values}, len(self))
            getattr(self, name)[:] = values

    def add(
        self,
        x: ArrayLike,
        y: ArrayLike,
        vx: ArrayLike = 0,
        vy: ArrayLike = 0,
        *,
        count: int | None = None,
        **columns: ArrayLike | Colour,
    ) -> None:
        """Append sprites. Each value is one for all or one for each; `count` says how many.

        A column that isn't given gets 1 for scale and alpha, white for tint, and otherwise 0.
        """
        given = {"x": x, "y": y, "vx": vx, "vy": vy, **columns}
        values = {_checked_name(name): _as_column(name, value) for name, value in given.items()}
        count = _row_count(values, count)
        for name, value in values.items():
            if not np.isfinite(value).all():
                raise BadValue(f"A swarm's {name} can't be NaN or infinite. Give finite numbers.")
        self._append(values, count)

    def _append(self, values: dict[str, Any], count: int) -> None:
        """Do what `add` does, with values that are known to be right."""
        columns = self.columns
        start = len(columns["x"])
        stop = start + count
        if stop > MOST_SPRITES:
            raise BadValue(f"A swarm holds {MOST_SPRITES:,} sprites at most. Remove some first.")
        buffers: dict[str, Column] = getattr(self, "_buffers", {})
        if not columns.keys() >= values.keys():
            for name in values:
                self._column(name)
        for name, column in columns.items():
            buffer = buffers.get(name, _ZERO)
            if column.base is not buffer or len(buffer) < stop:
                buffer = self._new_buffer(name, stop)
                buffer[:start] = column
            buffer[start:stop] = values[name] if name in values else _BLANKS.get(name, _ZERO)
            columns[name] = buffer[:stop]

    def remove(self, which: ArrayLike) -> int:
        """Drop the sprites where a boolean array is true, and return how many. Order is kept."""
        mask = np.asarray(which)
        if mask.dtype != bool or mask.shape != (len(self),):
            raise BadValue(
                f"remove takes {len(self)} booleans, one for each sprite, not {mask.size} of "
                f"{mask.dtype}. Pass a fresh comparison, such as swarm.y > 180."
            )
        gone = int(np.count_nonzero(mask))
        if gone:
            self._keep(np.flatnonzero(~mask))
        return gone

    def clear(self) -> None:
        """Drop every sprite."""
        self._keep(np.zeros(0, np.intp))

    def _keep(self, rows: Column) -> None:
        columns = self.columns
        if len(rows) <= _FEW:
            self._buffers = {}
            for name, column in columns.items():
                columns[name] = column.take(rows, 0)
            return
        for name, column in columns.items():
            kept = self._new_buffer(name, len(rows))[: len(rows)]
            # "clip" spares take a bounds check and a second copy.
            columns[name] = column.take(rows, axis=0, out=kept, mode="clip")

    def _column(self, name: str) -> Column:
        if name not in self.columns:
            blank = _BLANKS.get(name, _ZERO)
            self.columns[name] = np.full((len(self), *blank.shape), blank)
        return self.columns[name]

    def _new_buffer(self, name: str, rows: int) -> Column:
        if not hasattr(self, "_buffers"):
            self._buffers = {}
        blank = _BLANKS.get(name, _ZERO)
        self._buffers[name] = np.empty((rows * 5 // 4 + 64, *blank.shape), blank.dtype)
        return self._buffers[name]


def as_images(images: Image | Iterable[Image]) -> tuple[Image, ...]:
    """One image or several, as a tuple."""
    several = tuple(images) if isinstance(images, Iterable) else (images,)
    if not several or not all(isinstance(image, Image) for image in several):
        raise BadType("Expected an Image or a list of them. Use Image.load or Image.solid.")
    return several


def _checked_layer(layer: float) -> float:
    if not np.isfinite(layer):
        raise BadValue(f"A swarm's layer is {layer!r}. Give a finite number.")
    return layer


_FIELDS = frozenset(field.name for field in fields(Swarm))
_CHECKS: dict[str, Any] = {
    "images": as_images,
    "layer": _checked_layer,
    "wrap": lambda area: None if area is None else ScreenWrap(area).area,
}


def _checked_name(name: str) -> str:
    if name.startswith("_") or name in vars(Swarm):
        raise BadValue(f"{name!r} can't name a swarm's column. Choose another name.")
    return name


def _as_column(name: str, value: Any) -> Column:
    """The value in the column's type: one row's worth, or several rows."""
    if name == "tint" and (isinstance(value, str) or np.ndim(value) < 2):
        if isinstance(value, str | tuple) or not any(isinstance(v, str) for v in value):
            return np.array(rgba(value if isinstance(value, str) else tuple(value)), np.uint8)
        value = np.array([rgba(colour) for colour in value])
    array, blank = np.asarray(value), _BLANKS.get(name, _ZERO)
    if array.dtype.kind not in "biuf":
        raise BadType(f"A swarm's {name} holds numbers, not {array.dtype}. Give numbers.")
    if name == "tint" and array.shape[-1] == 3:
        array = np.insert(array.astype(np.uint8), 3, 255, axis=-1)
    if array.shape != blank.shape and array.shape[1:] != blank.shape:
        raise BadValue(f"The shape of {name} is {array.shape}. Give one value, or one a sprite.")
    return array.astype(blank.dtype, copy=False)


def _row_count(values: dict[str, Column], count: int | None) -> int:
    """How many rows the values describe: 1 if each is a single value."""
    if count is not None and not (isinstance(count, int | np.integer) and count >= 0):
        raise BadValue(f"The count is {count!r}. Give a whole number from 0 up.")
    for name, value in values.items():
        if value.ndim > _BLANKS.get(name, _ZERO).ndim:
            if count not in (None, len(value)):
                raise BadValue(
                    f"{name} has {len(value)} values for {count} sprites. Give one, or one each."
                )
            count = len(value)
    return 1 if count is None else int(count)


@drives(Swarm, phase="late", order=60, moves=False)
def move_swarms(world: World) -> None:
    """Move every swarm's sprites by their velocities, and keep them in its wrap area."""
    _move_all(world.query(Swarm), as_float32(world.dt), world.tick)


@lru_cache(maxsize=256)
def as_float32(number: float) -> Column:
    """A number in the form that numpy takes soonest. It must not be written to."""
    return np.array(number, np.float32)


@np.errstate(invalid="ignore", over="ignore")
def _move_all(rows: Iterable[tuple[int, Swarm]], dt: Column, tick: int) -> None:
    for _, swarm in rows:
        columns, area = swarm.columns, swarm.wrap
        if columns["x"].size:
            _move(columns["x"], columns["vx"], dt, tick, (area.x, area.right) if area else None)
            _move(columns["y"], columns["vy"], dt, tick, (area.y, area.bottom) if area else None)


def _move(
    places: Column, speeds: Column, dt: Column, tick: int, ends: tuple[float, float] | None
) -> None:
    if len(places) > _CHUNK:
        for start in range(0, len(places), _CHUNK):
            _move(places[start : start + _CHUNK], speeds[start : start + _CHUNK], dt, tick, ends)
        return
    steps = speeds * dt
    least, most = ends or _extremes(places)
    if not -_FAR <= least <= most <= _FAR:
        _dither(steps, places, tick)
    places += steps
    if ends:
        low, high = np.float32(ends[0]), np.float32(ends[1])
        beyond = places < low
        beyond |= places >= high
        strays = beyond.nonzero()[0]
        if len(strays):
            # Few cross an edge on one tick, so only they pay for a remainder.
            inside = (places[strays] - low) % (high - low) + low
            inside[inside >= high] = low
            places[strays] = inside


def _extremes(values: Column) -> tuple[float, float]:
    if len(values) <= _FEW:
        return values.item(values.argmin()), values.item(values.argmax())
    return np.minimum.reduce(values), np.maximum.reduce(values)


def _dither(steps: Column, places: Column, tick: int) -> None:
    """Nudge far sprites' steps by under half of float32's spacing there, differently each tick.

    Rounding would lose or stretch a small step in the same way on every tick. Nudged, a step rounds
    up just often enough to keep its speed, with no remainder to store.
    """
    # Multiples of the golden ratio cover an interval evenly, over any run of ticks.
    share = (tick * 40503 % 65536 + 0.5) / 65536 - 0.5
    powers = (places.view(np.uint32) & _EXPONENT).view(np.float32)
    nudged = (powers >= _FAR) & (powers < np.inf) & (steps != 0)
    moved = steps + powers * np.float32(share / (1 << 23))
    # The spacing halves below a power of two, where a step turned backwards would not round away.
    moved[moved * steps < 0] = 0
    np.copyto(steps, moved, where=nudged)


DRAWERS[Swarm] = "engine.render.swarms:Swarms"
