"""Particles: sparks, smoke and debris, kept in swarms that look after themselves."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from math import isfinite
from operator import attrgetter
from typing import Any

import numpy as np

from engine.assets.colour import RGBA, Colour, rgba
from engine.assets.images.image import Image
from engine.core.errors import BadType, BadValue, choices
from engine.core.rect import Point
from engine.core.schedule import drives
from engine.core.systems import COMPANIONS
from engine.core.ticks import TICK_RATE
from engine.core.world import World
from engine.features.animation.parent import turned
from engine.features.motion.position import Position, Rotation
from engine.features.swarms.swarm import Column, Swarm, as_images
from engine.maths import direction, exp

_MOST_AT_ONCE = 1_000_000
_STAGES = 256
_AIMS_IN_A_DEGREE = 64
_AIMS = 360 * _AIMS_IN_A_DEGREE


@dataclass(frozen=True, slots=True)
class Particles:
    """A kind of particle. For speed and life, a pair (least, most) gives each one its own."""

    image: Image | Sequence[Image] | None = None
    """None is a white 2×2 square. Several images are shown in turn over a particle's life."""
    speed: float | Point = (20, 60)
    angle: float = -90
    """The middle direction, in degrees: 0 is right and -90 is up."""
    spread: float = 360
    """The whole width of the fan of directions, in degrees."""
    life: float | Point = (0.3, 0.6)
    area: Point = (0, 0)
    """The size of the rectangle in which they start."""
    gravity: float | Point = 0
    """Acceleration downward, or (x, y)."""
    drag: float = 0
    """Speed falls by a factor of e to this power each second."""
    fade: bool = True
    colour: Colour | Sequence[Colour] = "white"
    """A tint, or several to pass through over a particle's life."""
    size: float | Sequence[float] = 1
    """A scale, or several to pass through over a particle's life."""
    layer: float = 0
    additive: bool = False
    screen: bool = False
    multiply: bool = False

    def __post_init__(self) -> None:
        colour: Any = self.colour
        several = isinstance(colour, tuple | list) and colour and not isinstance(colour[0], int)
        gravity = _numbers("gravity", self.gravity, (1, 2), signed=True)
        tidy: dict[str, object] = {
            "image": as_images(Image.solid(2, 2) if self.image is None else self.image),
            "colour": tuple(map(rgba, colour if several else [colour])),
            "gravity": (0.0, *gravity)[-2:],
            "speed": _numbers("speed", self.speed, (1, 2), signed=True),
            "life": _numbers("life", self.life, (1, 2)),
            "area": _numbers("area", self.area, (2,)),
            "size": _numbers("size", self.size, range(1, _STAGES)),
        }
        for name in "angle", "spread", "drag", "layer":
            (tidy[name],) = _numbers(name, getattr(self, name), (1,), name in ("angle", "layer"))
        for name, value in tidy.items():
            object.__setattr__(self, name, value)


_after_launch = attrgetter(
    "colour", "size", "gravity", "drag", "fade", "layer", "additive", "multiply", "screen", "image"
)


@dataclass(frozen=True, slots=True)
class Cloud:
    """Marks the swarm that holds all the particles that behave like these once launched."""

    particles: Particles


@dataclass(slots=True, init=False)
class Emitter:
    """Gives off `rate` particles a second at the entity's Position, turned by its Rotation.

    Pass a `Particles`, its options, or both. Particles outlive their emitter.
    """

    particles: Particles
    rate: float
    offset: Point
    on: bool
    owed: float
    pending: int

    def __init__(
        self,
        particles: Particles | None = None,
        rate: float = 30,
        *,
        offset: Point = (0, 0),
        on: bool = True,
        **options: Any,
    ) -> None:
        self.particles = _with_options(particles, options)
        self.rate = _checked_amount(rate)
        dx, dy = _numbers("offset", offset, (2,), signed=True)
        self.offset, self.on, self.owed, self.pending = (dx, dy), on, 0.0, 0

    def burst(self, count: int) -> None:
        """Give off that many more on the next tick, even while it is off."""
        self.pending = int(_checked_amount(self.pending + _checked_amount(count)))


def burst(
    world: World,
    x: float,
    y: float,
    particles: Particles | None = None,
    count: int = 20,
    **options: Any,
) -> None:
    """Throw out particles from a point, once. Pass a `Particles`, its options, or both."""
    _numbers("position", (x, y), (2,), signed=True)
    _launch(world, _with_options(particles, options), int(_checked_amount(count)), x, y, 0)


@drives(Emitter, Cloud, phase="late", order=50, moves=False)
def update_particles(world: World) -> None:
    """Age all particles and let emitters give off new ones. `move_swarms` moves them."""
    for entity, cloud, swarm in world.query(Cloud, Swarm):
        _age(swarm, cloud.particles, world.dt)
        if not len(swarm):
            world.despawn(entity)
    for entity, emitter, position in world.query(Emitter, Position):
        if emitter.on:
            emitter.owed += _checked_amount(emitter.rate)
        due, emitter.owed = divmod(emitter.owed, TICK_RATE)
        count, emitter.pending = int(due) + emitter.pending, 0
        if count:
            turn = world.find(entity, Rotation) or Rotation()
            dx, dy = turned(emitter.offset, turn)
            x, y = position.x + dx, position.y + dy
            if isfinite(x + y):
                _launch(world, emitter.particles, count, x, y, turn.degrees)


def _launch(world: World, kind: Any, count: int, x: float, y: float, degrees: float) -> None:
    if not count:
        return
    # Raw bits from world.random are the same on every version of Python and numpy.
    bits = np.frombuffer(world.random.randbytes(10 * count), "<u2").reshape(5, count)
    aim, pace, span, across, down = (bits + 0.5) / (1 << 16)
    first = (kind.angle + degrees - kind.spread / 2) % 360 * _AIMS_IN_A_DEGREE + 0.5
    aims = (first + aim * (kind.spread * _AIMS_IN_A_DEGREE)).astype(np.int64) % _AIMS
    ways = _directions().take(aims, axis=1)
    speed = kind.speed[0] + pace * (kind.speed[-1] - kind.speed[0])
    life = kind.life[0] + span * (kind.life[-1] - kind.life[0])
    _swarm_for(world, kind).add(
        x + (across - 0.5) * kind.area[0],
        y + (down - 0.5) * kind.area[1],
        ways[0] * speed,
        ways[1] * speed,
        life=np.maximum(np.rint(life * TICK_RATE), 1),
        **{name: table[0] for name, table in _tables_of(kind).items()},
    )


@cache
def _directions() -> Column:
    """The x and y of every aim. Looking them up is portable, and quicker than a sine."""
    return np.array(direction(np.arange(_AIMS) / _AIMS_IN_A_DEGREE))


@lru_cache(maxsize=256)
def _speed_left(drag: float) -> np.float32:
    return np.float32(exp(-drag))


def _swarm_for(world: World, kind: Any) -> Swarm:
    """Particles that behave alike share a swarm, so many bursts cost one update and one draw."""
    wanted = _after_launch(kind)
    for _, cloud, swarm in world.query(Cloud, Swarm):
        if cloud.particles is kind or _after_launch(cloud.particles) == wanted:
            return swarm
    swarm = Swarm(kind.image, kind.layer, additive=kind.additive, screen=kind.screen, extra=["age"])
    swarm.multiply = kind.multiply
    world.spawn(Cloud(kind), swarm)
    return swarm


def _age(swarm: Swarm, kind: Any, dt: float) -> None:
    columns = swarm.columns
    columns["age"] += 1
    swarm.remove(columns["age"] >= columns["life"])
    for name, pull in zip(("vx", "vy"), kind.gravity, strict=True):
        if pull:
            columns[name] += np.float32(pull * dt)
        if kind.drag:
            columns[name] *= _speed_left(kind.drag * dt)
    changing = [(name, table) for name, table in _tables_of(kind).items() if len(table) > 1]
    if changing:
        stage = (columns["age"] * _STAGES / columns["life"]).astype(np.intp)
        for name, table in changing:
            table.take(stage, axis=0, out=columns[name], mode="clip")


def _tables_of(kind: Any) -> dict[str, Column]:
    return _tables(kind.colour, kind.size, kind.fade, len(kind.image))


@lru_cache(maxsize=256)
def _tables(
    colours: tuple[RGBA, ...], sizes: tuple[float, ...], fade: bool, frames: int
) -> dict[str, Column]:
    """Each column's value at each stage of life, or its one value if it never changes."""
    tables = {}
    if colours != (rgba("white"),):
        channels = [_through(channel) for channel in zip(*colours, strict=True)]
        tables["tint"] = np.rint(np.stack(channels, axis=1)).astype(np.uint8)
    if sizes != (1,):
        tables["scale"] = _through(sizes).astype(np.float32)
    if fade:
        tables["alpha"] = _through((1, 0)).astype(np.float32)
    if frames > 1:
        tables["frame"] = (np.arange(_STAGES) * frames // _STAGES).astype(np.uint32)
    return tables


def _through(stops: Sequence[float]) -> Column:
    values = np.array(stops, np.float64)
    if len(values) == 1:
        return values
    # np.interp may fuse its arithmetic on some processors, which would change the digest.
    before, part = np.divmod(np.arange(_STAGES) * (len(values) - 1), _STAGES)
    between: Column = values[before] + (values[before + 1] - values[before]) * (part / _STAGES)
    return between


def _with_options(particles: Particles | None, options: dict[str, Any]) -> Particles:
    if not isinstance(particles, Particles | None):
        raise BadType(f"Expected Particles, not {particles!r}. Name it, as in count= or image=.")
    known = Particles.__dataclass_fields__
    for name in options:
        if name not in known:
            raise BadValue(f"Particles have no option {name!r}. {choices(name, known)}")
    if particles is None:
        return Particles(**options)
    return replace(particles, **options) if options else particles


def _checked_amount(amount: float) -> float:
    if not 0 <= amount <= _MOST_AT_ONCE:
        raise BadValue(f"{amount!r} is no count or rate of particles. Give 0 to {_MOST_AT_ONCE:,}.")
    return amount


def _numbers(
    name: str, value: Any, lengths: Sequence[int], signed: bool = False
) -> tuple[float, ...]:
    parts = value if isinstance(value, tuple | list) else (value,)
    least = -1e9 if signed else 0
    plain = int | float | np.number
    if len(parts) in lengths and all(isinstance(p, plain) and least <= p <= 1e9 for p in parts):
        return tuple(map(float, parts))
    amount = {(1,): "one number", (2,): "two numbers", (1, 2): "one or two numbers"}
    wanted = amount.get(tuple(lengths), "one or more numbers")
    raise BadValue(f"The particles' {name} is {value!r}. Give {wanted} from {least:g} to 1e+09.")


COMPANIONS[Emitter] = Position
