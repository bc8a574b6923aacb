"""One TileCollider's whole move in a tick, on any ground."""

from collections.abc import Container

from engine.core.rect import Point
from engine.core.world import World
from engine.features.collision.bodies import Box
from engine.features.ground.collider import Crushed, Row, TileCollider
from engine.features.ground.mover import Mover, Rules
from engine.features.ground.riding import ride
from engine.features.ground.terrain import Terrain
from engine.features.motion.gravity import gravity_of
from engine.features.motion.position import Velocity


def move_box(
    world: World, terrain: Terrain, row: Row, start: Point, waiting: Container[int]
) -> None:
    """Move any box from `start`: with the ground, by what was written, then by its Velocity.

    The crates that are `waiting` have yet to move, so they stop only what it does by itself.
    """
    entity, collider, position, box, velocity = row
    dt, rules = world.dt, rules_of(world, terrain, collider, box)
    by = velocity.x * dt, velocity.y * dt
    written = position.x - by[0] - start[0], position.y - by[1] - start[1]
    if not (dt or written[0] or written[1] or terrain.moves):
        return
    rests = is_resting(collider, rules.down, by[1] + written[1])
    everything, crusher = terrain.gatherer(entity.__ne__), None
    mover = Mover(everything, start, rules)
    if terrain.moves:
        lands = rests or (by[1] * rules.down > 0)
        crusher = ride(mover, terrain, lands, waiting or (entity,))
        mover.among(everything)
    at = mover.at
    if abs(written[0]) + abs(written[1]) > 1e-9:
        rests = rests and written[1] * rules.down >= 0
        mover.travel((at[0] + written[0], at[1] + written[1]), rests)
    settled = terrain.gatherer(lambda e: e not in waiting) if waiting else None
    if settled:
        mover.among(settled)
    was_clear = collider.last is start and not collider.crushed
    was_inside = crusher is None and mover.come_out(by, collider.bottom, was_clear, terrain.moves)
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
        note_sides(collider, mover)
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


def start_of(row: Row, terrain: Terrain, dt: float) -> Point:
    """Where the move of this tick began."""
    _, collider, position, box, velocity = row
    x, y, last = position.x - velocity.x * dt, position.y - velocity.y * dt, collider.last
    if last and abs(x - last[0]) < box.w + terrain.cell and abs(y - last[1]) < box.h + terrain.cell:
        return last
    return x, y


def rules_of(world: World, terrain: Terrain, collider: TileCollider, box: Box) -> Rules:
    """How that box moves in this world."""
    pull, half = gravity_of(world).y, (box.w / 2, box.h / 2)
    down = 1 if pull > 0 else -1 if pull < 0 else 0
    return Rules(half, down, terrain.cell, collider.max_slope, collider.nudge, collider.drop)


def is_resting(collider: TileCollider, down: int, dy: float) -> bool:
    """Whether it stood on a floor, and isn't leaving it."""
    return bool(down) and (collider.bottom if down > 0 else collider.top) and dy * down >= 0


def note_sides(collider: TileCollider, mover: Mover) -> None:
    """Tell the collider what stopped the move."""
    stops = mover.stops
    collider.left, collider.right = (0, False) in stops, (0, True) in stops
    collider.top, collider.bottom = (1, False) in stops, (1, True) in stops
