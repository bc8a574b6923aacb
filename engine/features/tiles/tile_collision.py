"""Boxes that stop at solid tiles and slide along them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import ceil, floor, inf, isfinite

from engine.assets.maps.tileset import Trait
from engine.core.errors import BadValue, HesperError
from engine.core.jumps import WATCHERS, has_jumped
from engine.core.rect import Point
from engine.core.schedule import drives
from engine.core.world import World
from engine.features.collision.bodies import Box
from engine.features.motion.movement import move
from engine.features.motion.position import Position, Velocity
from engine.features.tiles.tilemap import TileMap, corner

# In cells. An edge this near a cell's side is on it, so rounding never snags a box on a join.
_SLACK = 1e-6
_MOST_STEPS = 64
_SOLID, _ONE_WAY = Trait.SOLID.value, Trait.ONE_WAY.value

_Maps = Sequence[tuple[TileMap, Point]]


@dataclass(slots=True)
class TileCollider:
    """Makes solid tiles stop the entity's Box. The sides say what stopped its latest move."""

    left: bool = False
    right: bool = False
    top: bool = False
    bottom: bool = False
    drop: bool = False
    """While this is set, it falls through one-way tiles."""
    last: Point | None = field(default=None, compare=False, repr=False)
    """Where its latest move ended."""


@drives(TileCollider, phase="physics", order=40)
def tile_collision(world: World) -> None:
    """Cut short each move of this tick that entered a solid tile. List it after `move`.

    The box is put against the tile, and the part of its Velocity that points into it becomes 0.
    Pushes and small writes to a Position count as moves. A `teleport` doesn't, and nor does a
    write that is long enough to carry the box clean over a cell.
    """
    systems = world._schedule.listed
    if move in systems and tile_collision in systems[: systems.index(move)]:
        raise HesperError(
            "tile_collision is listed before move, so boxes would be drawn inside walls. "
            "List it after move."
        )
    maps, dt = _maps(world), world.dt
    cell = _least_cell(maps)
    for entity, collider, position in world.query(TileCollider, Position):
        box, velocity = world.find(entity, Box), world.find(entity, Velocity) or Velocity()
        if box is None:
            raise BadValue(f"Entity {entity} has a TileCollider but no size. Give it a Box.")
        x, y = start = position.x - velocity.x * dt, position.y - velocity.y * dt
        if last := collider.last:
            is_near = abs(x - last[0]) < box.w + cell and abs(y - last[1]) < box.h + cell
            start = last if is_near else start
        _travel(maps, collider, position, box, start, (position.x, position.y))
        if (collider.left and velocity.x < 0) or (collider.right and velocity.x > 0):
            velocity.x = 0.0
        if (collider.top and velocity.y < 0) or (collider.bottom and velocity.y > 0):
            velocity.y = 0.0


def slide(world: World, entity: int, dx: float, dy: float) -> TileCollider:
    """Move an entity's Box by that much now, as far as tiles allow, and say what stopped it."""
    position, box = world.get(entity, Position), world.get(entity, Box)
    collider = world.find(entity, TileCollider) or TileCollider()
    x, y = position.x, position.y
    _travel(_maps(world), collider, position, box, (x, y), (x + dx, y + dy))
    return collider


def _forget_last_places(world: World, since: int) -> None:
    for _, collider, position in world.query(TileCollider, Position):
        if has_jumped(position, since):
            collider.last = None


WATCHERS.append(_forget_last_places)


def _least_cell(maps: _Maps) -> float:
    return min([min(tilemap.cell_size) for tilemap, _ in maps], default=inf)


def _maps(world: World) -> _Maps:
    maps = [
        (tilemap, corner(world.find(entity, Position)))
        for entity, tilemap in world.query(TileMap)
        if any(layer.blocks for layer in tilemap.layers)
    ]
    if any(tilemap.orientation != "orthogonal" for tilemap, _ in maps):
        raise BadValue("Boxes can't slide on an isometric map. Set blocks=False on its layers.")
    return maps


def _travel(
    maps: _Maps, collider: TileCollider, position: Position, box: Box, begin: Point, end: Point
) -> None:
    """Put the box where a move stops. It goes a cell at a time, so a long one keeps to its line."""
    by, half = (end[0] - begin[0], end[1] - begin[1]), (box.w / 2, box.h / 2)
    if not isfinite(by[0] + by[1]):
        raise BadValue(f"A box can't move from {begin} to {end}. Keep its position finite.")
    steps = min(max(1, ceil(max(abs(by[0]), abs(by[1])) / _least_cell(maps))), _MOST_STEPS)
    at, stopped = list(begin), [False, False]
    for step in range(1, steps + 1):
        for axis in 0, 1:
            if by[axis] and not stopped[axis]:
                goal, forward = end[axis] - by[axis] * (1 - step / steps), by[axis] > 0
                lands = axis == 1 and forward and not collider.drop
                traits = _SOLID | _ONE_WAY if lands else _SOLID
                for tilemap, origin in maps:
                    stop = _sweep(tilemap, origin, at, half, axis, forward, goal, traits)
                    if stop is not None:
                        goal, stopped[axis] = stop, True
                at[axis] = goal
    collider.left, collider.right = stopped[0] and by[0] < 0, stopped[0] and by[0] > 0
    collider.top, collider.bottom = stopped[1] and by[1] < 0, stopped[1] and by[1] > 0
    position.x, position.y = collider.last = at[0], at[1]


def _sweep(
    tilemap: TileMap,
    origin: Point,
    at: list[float],
    half: Point,
    axis: int,
    forward: bool,
    goal: float,
    traits: int,
) -> float | None:
    """Where the centre stops on its way to `goal` along one axis, if a tile stops it.

    Only cells ahead of the leading edge count, so a box that starts in a wall can leave it.
    """
    size, other = tilemap.cell_size, 1 - axis
    lead = half[axis] if forward else -half[axis]
    edge, end = ((centre + lead - origin[axis]) / size[axis] for centre in (at[axis], goal))
    if forward:
        first, stop = ceil(edge - _SLACK), floor(end + _SLACK) + 1
    else:
        first, stop = ceil(end - _SLACK) - 1, floor(edge + _SLACK)
    first = max(first, 0)
    if first >= stop:
        return None
    middle, reach = (at[other] - origin[other]) / size[other], half[other] / size[other]
    low = floor(middle - reach + _SLACK)
    beside = slice(max(0, low), max(0, low + 1, ceil(middle + reach - _SLACK)))
    ahead = slice(first, stop)
    block = tilemap.traits(ahead, beside) if axis else tilemap.traits(beside, ahead).T
    hits = (block & traits).nonzero()[0]
    if not len(hits):
        return None
    line = first + int(hits[0] if forward else hits[-1] + 1)
    return origin[axis] + line * size[axis] - lead
