"""Boxes that stop at solid tiles and Solids, and slide along them."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, field

from engine.core.errors import BadValue, HesperError
from engine.core.jumps import WATCHERS, has_jumped
from engine.core.rect import Point
from engine.core.schedule import drives
from engine.core.world import World
from engine.features.collision.bodies import Box
from engine.features.collision.solid import Solid
from engine.features.ground.mover import Mover, Rules
from engine.features.ground.pieces import SLACK
from engine.features.ground.riding import ride
from engine.features.ground.terrain import GroundPlaces, Terrain, terrain_of
from engine.features.motion.gravity import Gravity
from engine.features.motion.movement import move
from engine.features.motion.position import Position, Velocity


@dataclass(slots=True)
class TileCollider:
    """Makes solid tiles and Solids stop the entity's Box. The sides say what stopped its move."""

    left: bool = False
    right: bool = False
    top: bool = False
    bottom: bool = False
    drop: bool = False
    """While this is set, it falls through one-way ground."""
    last: Point | None = field(default=None, compare=False, repr=False)
    """Where its latest move ended."""
    max_slope: float = field(default=50, kw_only=True)
    """The steepest floor that it walks up and stands on, in degrees. It slides off others."""
    nudge: float = field(default=0, kw_only=True)
    """How far it is moved up a step, or aside from a corner, rather than be stopped."""
    crushed: bool = field(default=False, kw_only=True)
    """Whether its latest move left it inside something solid."""


@dataclass(frozen=True, slots=True)
class Crushed:
    """Emitted on each tick that leaves a TileCollider inside the Solid or map `by`."""

    entity: int
    by: int


_Row = tuple[int, TileCollider, Position, Box, Velocity]


@drives(TileCollider, phase="physics", order=40)
def tile_collision(world: World) -> None:
    """Cut short each move of this tick that entered solid ground. List it after `move`.

    The box is put against the ground, and the part of its Velocity that points into it becomes 0.
    Pushes and small writes to a Position count as moves. A `teleport` doesn't, and nor does a
    write that is long enough to carry the box clean over a cell.
    """
    systems = world._schedule.listed
    if move in systems and tile_collision in systems[: systems.index(move)]:
        raise HesperError(
            "tile_collision is listed before move, so boxes would be drawn inside walls. "
            "List it after move."
        )
    rows = _rows(world)
    terrain = terrain_of(world, len(rows))
    crates = {row[0]: row for row in rows if row[0] in terrain.solids} if terrain.solids else {}
    terrain.take_in_moves(world, but=crates)
    if crates:
        rows = [row for row in rows if row[0] not in crates]
        _move_crates(world, terrain, crates, rows)
    for row in _move_in_rooms(terrain, rows, world.dt):
        _move(world, terrain, row, _start_of(row, terrain, world.dt), ())


def slide(world: World, entity: int, dx: float, dy: float) -> TileCollider:
    """Move an entity's Box by that much now, as far as the ground allows; say what stopped it."""
    position, box = world.get(entity, Position), world.get(entity, Box)
    collider = world.find(entity, TileCollider) or TileCollider()
    terrain = terrain_of(world, world.count(TileCollider))
    rules = _rules(world, terrain, collider, box)
    mover = Mover(terrain.gatherer(entity.__ne__), (position.x, position.y), rules)
    mover.travel((position.x + dx, position.y + dy), _rests(collider, rules.down, dy))
    _note_sides(collider, mover)
    position.x, position.y = collider.last = mover.at[0], mover.at[1]
    return collider


def gravity_of(world: World) -> Gravity:
    """The world's Gravity, without adding one to its state."""
    return world._resources.get(Gravity) or Gravity()


def _rows(world: World) -> list[_Row]:
    rows = list(world.query(TileCollider, Position, Box, Velocity))
    if len(rows) < world.count(TileCollider):
        for entity, _, _ in world.query(TileCollider, Position, without=[Box]):
            raise BadValue(f"Entity {entity} has a TileCollider but no size. Give it a Box.")
        still = Velocity()
        rows += [
            (*row, still) for row in world.query(TileCollider, Position, Box, without=[Velocity])
        ]
    return rows


def _move_in_rooms(terrain: Terrain, rows: list[_Row], dt: float) -> list[_Row]:
    """Move the boxes that have only flat, unbroken walls around them, and give back the others.

    Most boxes on most ticks are such, and this is all that they cost.
    """
    if not (terrain.maps and dt) or terrain.maps[0].entity in terrain.moves:
        return rows
    ground, others = terrain.maps[0], []
    (w, h), x0, y0, rooms = ground.tilemap.cell_size, ground.x, ground.y, ground.rooms
    near = terrain.near if terrain.solids or len(terrain.maps) > 1 else None
    for row in rows:
        _, collider, position, box, velocity = row
        x, y, vx, vy, last = position.x, position.y, velocity.x, velocity.y, collider.last
        if last is None or last[0] + vx * dt != x or last[1] + vy * dt != y:
            others.append(row)
            continue
        from_x, from_y = last
        half_w, half_h = box.w / 2, box.h / 2
        reach_x, reach_y = half_w + SLACK, half_h + SLACK
        left, right = (x - reach_x, from_x + reach_x) if vx < 0 else (from_x - reach_x, x + reach_x)
        top, bottom = (y - reach_y, from_y + reach_y) if vy < 0 else (from_y - reach_y, y + reach_y)
        block = (left - x0) // w, (top - y0) // h, (right - x0) // w, (bottom - y0) // h
        try:
            room = rooms[block]
        except KeyError:
            room = ground.room(block)
        if room is None or (near and near((left, top, right, bottom), ground)):
            others.append(row)
            continue
        left, top, right, bottom, one_way = room
        left, right = x0 + left + half_w, x0 + right - half_w
        top, bottom = y0 + top + half_h, y0 + bottom - half_h
        if not (left <= from_x <= right and top <= from_y <= bottom) or (one_way and collider.drop):
            others.append(row)
            continue
        collider.left = collider.right = collider.top = collider.bottom = collider.crushed = False
        if vx > 0:
            if x >= right - SLACK:
                position.x = x = right
                collider.right, velocity.x = True, 0.0
        elif vx < 0 and x <= left + SLACK:
            position.x = x = left
            collider.left, velocity.x = True, 0.0
        if vy > 0:
            if y >= bottom - SLACK:
                position.y = y = bottom
                collider.bottom, velocity.y = True, 0.0
        elif vy < 0 and y <= top + SLACK:
            position.y = y = top
            collider.top, velocity.y = True, 0.0
        collider.last = x, y
    return others


def _move(world: World, terrain: Terrain, row: _Row, start: Point, waiting: Container[int]) -> None:
    """Move any box from `start`: with the ground, by what was written, then by its Velocity.

    The crates that are `waiting` have yet to move, so they stop only what it does by itself.
    """
    entity, collider, position, box, velocity = row
    dt, rules = world.dt, _rules(world, terrain, collider, box)
    by = velocity.x * dt, velocity.y * dt
    written = position.x - by[0] - start[0], position.y - by[1] - start[1]
    if not (dt or written[0] or written[1] or terrain.moves):
        collider.last = start
        return
    rests = _rests(collider, rules.down, by[1] + written[1])
    everything, crusher = terrain.gatherer(entity.__ne__), None
    mover = Mover(everything, start, rules)
    if terrain.moves:
        lands = rests or (by[1] * rules.down > 0)
        crusher = ride(mover, terrain, lands, waiting or (entity,))
        mover.among(everything)
    at = mover.at
    was_moved = abs(written[0]) + abs(written[1]) > 1e-9
    if was_moved:
        mover.travel(
            (at[0] + written[0], at[1] + written[1]), rests and written[1] * rules.down >= 0
        )
        rests = rests and written[1] * rules.down >= 0
    settled = terrain.gatherer(lambda e: e not in waiting) if waiting else None
    if settled:
        mover.among(settled)
    was_inside = crusher is None and mover.come_out(by, collider.bottom, collider.crushed)
    if settled:
        mover.among(everything)
    # Where nothing has interfered, it ends on the very number that `move` gave it.
    off = at[0] - start[0] - written[0], at[1] - start[1] - written[1]
    x, y = (p + o if abs(o) > 1e-9 else p for p, o in zip(position, off, strict=True))
    mover.travel((x if by[0] else at[0], y if by[1] else at[1]), rests)
    if settled:
        mover.among(settled)
    if was_inside and (walls := mover.inside()):
        crusher = walls[0].entity
    position.x, position.y = collider.last = at[0], at[1]
    collider.crushed = crusher is not None
    if crusher is not None:
        world.emit(Crushed(entity, crusher))
    if dt:
        _note_sides(collider, mover)
        _brake(velocity, mover, terrain)


def _brake(velocity: Velocity, mover: Mover, terrain: Terrain) -> None:
    for (axis, forward), piece in mover.stops.items():
        sign = 1 if forward else -1
        gave_way = terrain.moves.get(piece.entity, (0, 0))[axis] * sign > 0
        if gave_way and not (axis and mover.down):
            continue
        if axis == 0 and velocity.x * sign > 0:
            velocity.x = 0.0
        elif axis == 1 and velocity.y * sign > 0:
            velocity.y = 0.0


def _move_crates(world: World, terrain: Terrain, crates: dict[int, _Row], rest: list[_Row]) -> None:
    """Move the boxes that are Solids too, lowest first. To the others they are moving ground."""
    dt, gravity = world.dt, gravity_of(world)
    starts = {entity: _start_of(row, terrain, dt) for entity, row in crates.items()}
    ends: dict[int, Point] = {}
    for entity, (_, _, position, _, velocity) in crates.items():
        ground = terrain.solids[entity]
        x, y = position
        if ground.solid.pushable and world.has(entity, Velocity):
            velocity.x, velocity.y = velocity.x + gravity.x * dt, velocity.y + gravity.y * dt
            x, y = x + gravity.x * dt * dt, y + gravity.y * dt * dt
        ends[entity] = x, y
        position.x, position.y = starts[entity]
        terrain.place(ground, 0, 0)
    shoves, waiting = _shoves(world, terrain, rest), set(crates)
    for entity in sorted(crates, key=lambda e: (-starts[e][1] * gravity.y, e)):
        position, (x, y), (dx, dy) = crates[entity][2], ends[entity], shoves.get(entity, (0, 0))
        position.x, position.y = x + dx, y + dy
        _move(world, terrain, crates[entity], starts[entity], waiting)
        waiting.remove(entity)
        x, y = starts[entity]
        if (position.x, position.y) != (x, y):
            terrain.place(terrain.solids[entity], position.x - x, position.y - y)


def _shoves(world: World, terrain: Terrain, rows: Iterable[_Row]) -> dict[int, Point]:
    """How far the boxes that walk into each pushable crate would take it."""
    pushable = {e for e, solid, _ in world.query(Solid, TileCollider) if solid.pushable}
    pushes: dict[int, list[list[float]]] = {}
    gather = terrain.gatherer(lambda entity: entity not in terrain.moves)
    for row in rows if pushable else ():
        _, collider, position, box, _ = row
        x, y = start = _start_of(row, terrain, world.dt)
        by = position.x - x, position.y - y
        w, h = box.w / 2 + abs(by[0]) + 1, box.h / 2 + abs(by[1]) + 1
        if not any(g.entity in pushable for g in terrain.near((x - w, y - h, x + w, y + h))):
            continue
        mover = Mover(gather, start, _rules(world, terrain, collider, box))
        for axis in (0,) if mover.down else (0, 1):
            sign = 1 if by[axis] > 0 else -1
            hit = by[axis] and mover.cast((0, sign) if axis else (sign, 0), abs(by[axis]))
            if hit and hit.piece.entity in pushable:
                push = by[axis] - sign * hit.distance
                pushes.setdefault(hit.piece.entity, [[0], [0]])[axis].append(push)
    return {e: (max(xs) + min(xs), max(ys) + min(ys)) for e, (xs, ys) in pushes.items()}


def _start_of(row: _Row, terrain: Terrain, dt: float) -> Point:
    _, collider, position, box, velocity = row
    x, y, last = position.x - velocity.x * dt, position.y - velocity.y * dt, collider.last
    if last and abs(x - last[0]) < box.w + terrain.cell and abs(y - last[1]) < box.h + terrain.cell:
        return last
    return x, y


def _rules(world: World, terrain: Terrain, collider: TileCollider, box: Box) -> Rules:
    pull, half = gravity_of(world).y, (box.w / 2, box.h / 2)
    down = 1 if pull > 0 else -1 if pull < 0 else 0
    return Rules(half, down, terrain.cell, collider.max_slope, collider.nudge, collider.drop)


def _rests(collider: TileCollider, down: int, dy: float) -> bool:
    """Whether it stood on a floor, and isn't leaving it."""
    return bool(down) and (collider.bottom if down > 0 else collider.top) and dy * down >= 0


def _note_sides(collider: TileCollider, mover: Mover) -> None:
    stops = mover.stops
    collider.left, collider.right = (0, False) in stops, (0, True) in stops
    collider.top, collider.bottom = (1, False) in stops, (1, True) in stops


def _forget_last_places(world: World, since: int) -> None:
    for _, collider, position in world.query(TileCollider, Position):
        if has_jumped(position, since):
            collider.last = None
    if known := world._resources.get(GroundPlaces):
        for entity in [e for e in known.places if has_jumped(world.find(e, Position), since)]:
            del known.places[entity]


WATCHERS.append(_forget_last_places)
