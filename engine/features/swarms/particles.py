"""Particles: sparks, smoke and debris, kept in swarms that look after themselves."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import numpy as np

from engine.assets.colour import RGBA, rgba
from engine.core.errors import BadValue
from engine.core.rect import Point
from engine.core.schedule import drives
from engine.core.store.groups import Groups
from engine.core.systems import COMPANIONS
from engine.core.ticks import TICK_RATE
from engine.core.world import World
from engine.features.animation.parent import turned
from engine.features.motion.position import Position, Rotation
from engine.features.swarms.particle_kinds import (
    STAGES,
    Particles,
    after_launch,
    checked_numbers,
    with_options,
)
from engine.features.swarms.swarm import Column, Swarm, as_float32
from engine.maths import direction, exp

_MOST_AT_ONCE = 1_000_000
_ONE, _ALL_STAGES = as_float32(1), as_float32(STAGES)
_AIMS_IN_A_DEGREE = 64
_AIMS = 360 * _AIMS_IN_A_DEGREE
_FARTHEST = 1e30
_WHITE = (rgba("white"),)
# Added to 16 random bits, these centre each on its step, and a place in its area on 0.
_CENTRING = np.array([[0.5], [0.5], [0.5], [0.5 - (1 << 15)], [0.5 - (1 << 15)]])

_Launch = tuple[Any, int, float, float, float, bytes]
"""Particles, how many, where, turned by what angle, and ten random bytes for each."""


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
        self.particles = with_options(particles, options)
        self.rate = _checked_amount(rate)
        dx, dy = checked_numbers("offset", offset, (2,), signed=True)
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
    x, y = checked_numbers("position", (x, y), (2,), signed=True)
    kind = with_options(particles, options)
    if count := int(_checked_amount(count)):
        launch = kind, count, x, y, 0, world.random.randbytes(10 * count)
        _launch(_swarm_for(world, kind, after_launch(kind)), [launch])


@drives(Emitter, Cloud, phase="late", order=50, moves=False)
def update_particles(world: World) -> None:
    """Age all particles and let emitters give off new ones. `move_swarms` moves them."""
    for entity, cloud, swarm in world.query(Cloud, Swarm):
        _age(swarm, cloud.particles, world.dt)
        if not len(swarm):
            world.despawn(entity)
    if Emitter not in world._members:
        return
    launches: dict[Hashable, list[_Launch]] = {}
    for entity, emitter, position in world.query(Emitter, Position):
        if emitter.on:
            emitter.owed += _checked_amount(emitter.rate)
        due, emitter.owed = divmod(emitter.owed, TICK_RATE)
        count, emitter.pending = int(due) + emitter.pending, 0
        if count:
            turn = world.find(entity, Rotation) or Rotation()
            dx, dy = turned(emitter.offset, turn)
            x, y = position.x + dx, position.y + dy
            if abs(x) + abs(y) < _FARTHEST:
                kind, bits = emitter.particles, world.random.randbytes(10 * count)
                launch = kind, count, x, y, turn.degrees, bits
                launches.setdefault(after_launch(kind), []).append(launch)
    for key, alike in launches.items():
        _launch(_swarm_for(world, alike[0][0], key), alike)


def _launch(swarm: Swarm, launches: list[_Launch]) -> None:
    """Add the particles of them all at once, since a call to numpy costs more than its work."""
    ranges: list[float] = []
    for kind, _, x, y, degrees, _ in launches:
        speed, life = kind.speed, kind.life
        first = (kind.angle + degrees - kind.spread / 2) % 360 * _AIMS_IN_A_DEGREE + 0.5
        ranges += first, speed[0], life[0], x, y, kind.spread * _AIMS_IN_A_DEGREE
        ranges += speed[-1] - speed[0], life[-1] - life[0], *kind.area
    # Raw bits from world.random are the same on every version of Python and numpy.
    bits = [np.ndarray((5, launch[1]), "<u2", launch[5]) for launch in launches]
    columns: dict[str, Any] = {}
    if len(launches) == 1:
        drawn, bounds = bits[0] + _CENTRING, np.array(ranges)[:, None]
        tint, scale = kind.colour[0], kind.size[0]
        is_tinted, is_scaled = kind.colour != _WHITE, kind.size != (1,)
    else:
        kinds, counts = zip(*[launch[:2] for launch in launches], strict=True)
        drawn = np.concatenate(bits, axis=1) + _CENTRING
        bounds = np.array(ranges).reshape(-1, 10).T.repeat(counts, axis=1)
        tint = np.array([each.colour[0] for each in kinds]).repeat(counts, axis=0)
        scale = np.array([each.size[0] for each in kinds]).repeat(counts)
        is_tinted = any(each.colour != _WHITE for each in kinds)
        is_scaled = any(each.size != (1,) for each in kinds)
    drawn *= 1 / (1 << 16)
    drawn *= bounds[5:]
    drawn += bounds[:5]
    ways = _directions().take(drawn[0].astype(np.int64) % _AIMS, axis=1)
    ways *= drawn[1]
    columns["x"], columns["y"], columns["vx"], columns["vy"] = drawn[3], drawn[4], ways[0], ways[1]
    columns["life"] = np.maximum(np.rint(drawn[2] * float(TICK_RATE)), 1.0)
    if is_tinted:
        columns["tint"] = tint
    if is_scaled:
        columns["scale"] = scale
    if kind.fade:
        columns["alpha"] = 1.0
    if len(kind.image) > 1:
        columns["frame"] = 0
    swarm._append(columns, drawn.shape[1])


@cache
def _directions() -> Column:
    """The x and y of every aim. Looking them up is portable, and quicker than a sine."""
    return np.array(direction(np.arange(_AIMS) / _AIMS_IN_A_DEGREE))


@lru_cache(maxsize=256)
def _speed_left(drag: float) -> Column:
    return as_float32(exp(-drag))


class _Clouds(Groups):
    def keys_of(self, component: Cloud) -> tuple[Hashable]:
        return (after_launch(component.particles),)


def _swarm_for(world: World, kind: Any, key: Hashable) -> Swarm:
    """Particles that behave alike share a swarm, so many bursts cost one update and one draw."""
    if clouds := world._groups(_Clouds, Cloud, Swarm).by_key.get(key):
        return world.get(min(clouds), Swarm)
    swarm = Swarm(kind.image, kind.layer, additive=kind.additive, screen=kind.screen, extra=["age"])
    swarm.multiply = kind.multiply
    world.spawn(Cloud(kind), swarm)
    return swarm


def _age(swarm: Swarm, kind: Any, dt: float) -> None:
    columns = swarm.columns
    columns["age"] += _ONE
    living = (columns["age"] < columns["life"]).nonzero()[0]
    if len(living) < len(columns["age"]):
        swarm._keep(living)
    across, down = kind.gravity
    if across:
        columns["vx"] += as_float32(across * dt)
    if down:
        columns["vy"] += as_float32(down * dt)
    if kind.drag:
        left = _speed_left(kind.drag * dt)
        columns["vx"] *= left
        columns["vy"] *= left
    if changing := _tables(kind.colour, kind.size, kind.fade, len(kind.image)):
        stage = (columns["age"] * _ALL_STAGES / columns["life"]).astype(np.intp)
        for name, table in changing.items():
            table.take(stage, 0, columns[name], "clip")


@lru_cache(maxsize=256)
def _tables(
    colours: tuple[RGBA, ...], sizes: tuple[float, ...], fade: bool, frames: int
) -> dict[str, Column]:
    """For each column that changes, its value at each stage of life."""
    tables = {}
    if len(colours) > 1:
        channels = [_through(channel) for channel in zip(*colours, strict=True)]
        tables["tint"] = np.rint(np.stack(channels, axis=1)).astype(np.uint8)
    if len(sizes) > 1:
        tables["scale"] = _through(sizes).astype(np.float32)
    if fade:
        tables["alpha"] = _through((1, 0)).astype(np.float32)
    if frames > 1:
        tables["frame"] = (np.arange(STAGES) * frames // STAGES).astype(np.uint32)
    return tables


def _through(stops: Sequence[float]) -> Column:
    values = np.array(stops, np.float64)
    # np.interp may fuse its arithmetic on some processors, which would change the digest.
    before, part = np.divmod(np.arange(STAGES) * (len(values) - 1), STAGES)
    between: Column = values[before] + (values[before + 1] - values[before]) * (part / STAGES)
    return between


def _checked_amount(amount: float) -> float:
    if not 0 <= amount <= _MOST_AT_ONCE:
        raise BadValue(f"{amount!r} is no count or rate of particles. Give 0 to {_MOST_AT_ONCE:,}.")
    return amount


COMPANIONS[Emitter] = Position
