"""Boxes that are ground themselves, and the shoves that they get."""

from collections.abc import Iterable

from engine.core.errors import BadValue
from engine.core.rect import Point
from engine.core.world import World
from engine.features.collision.bodies import Box
from engine.features.collision.shape_kinds import TURNERS
from engine.features.ground.box_moves import move_box, rules_of, start_of
from engine.features.ground.collider import Row, TileCollider
from engine.features.ground.mover import Mover
from engine.features.ground.terrain import Terrain
from engine.features.motion.gravity import gravity_of
from engine.features.motion.position import Velocity


def equip_crates(world: World, terrain: Terrain) -> None:
    """Give each pushable Solid the TileCollider that moves it."""
    for entity in sorted(e for e in terrain.pushable if not world.has(e, TileCollider)):
        if any(world.has(entity, kind) for kind in TURNERS):
            raise BadValue(
                f"Entity {entity} is both a pushable Solid and a RigidBody. Leave out one: "
                "a character with RigidBody(fixed=True) pushes bodies that aren't Solids."
            )
        if not world.has(entity, Box):
            raise BadValue(f"Entity {entity} is a pushable Solid. Give it a Box as its shape.")
        world.add(entity, TileCollider())


def move_crates(world: World, terrain: Terrain, crates: dict[int, Row], rest: list[Row]) -> None:
    """Move the boxes that are Solids too, lowest first. To the others they are moving ground."""
    dt, gravity = world.dt, gravity_of(world)
    starts = {entity: start_of(row, terrain, dt) for entity, row in crates.items()}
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
        move_box(world, terrain, crates[entity], starts[entity], waiting)
        waiting.remove(entity)
        x, y = starts[entity]
        if (position.x, position.y) != (x, y):
            terrain.place(terrain.solids[entity], position.x - x, position.y - y)


def _shoves(world: World, terrain: Terrain, rows: Iterable[Row]) -> dict[int, Point]:
    """How far the boxes that walk into each pushable crate would take it."""
    pushable = terrain.pushable
    pushes: dict[int, list[list[float]]] = {}
    gather = terrain.gatherer(lambda entity: entity not in terrain.moves)
    for row in rows if pushable else ():
        _, collider, position, box, _ = row
        x, y = start = start_of(row, terrain, world.dt)
        by = position.x - x, position.y - y
        w, h = box.w / 2 + abs(by[0]) + 1, box.h / 2 + abs(by[1]) + 1
        if not any(g.entity in pushable for g in terrain.near((x - w, y - h, x + w, y + h))):
            continue
        mover = Mover(gather, start, rules_of(world, terrain, collider, box))
        for axis in (0,) if mover.down else (0, 1):
            sign = 1 if by[axis] > 0 else -1
            hit = by[axis] and mover.cast((0, sign) if axis else (sign, 0), abs(by[axis]))
            if hit and hit.piece.entity in pushable:
                push = by[axis] - sign * hit.distance
                pushes.setdefault(hit.piece.entity, [[0], [0]])[axis].append(push)
    return {e: (max(xs) + min(xs), max(ys) + min(ys)) for e, (xs, ys) in pushes.items()}
