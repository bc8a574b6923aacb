"""Boxes that stop at solid tiles and Solids, and slide along them."""

from engine.core.errors import BadValue, HesperError
from engine.core.jumps import WATCHERS, has_jumped
from engine.core.schedule import drives
from engine.core.world import World
from engine.features.collision.bodies import Box
from engine.features.ground.box_moves import is_resting, move_box, note_sides, rules_of, start_of
from engine.features.ground.collider import Crushed, Row, TileCollider
from engine.features.ground.crates import equip_crates, move_crates
from engine.features.ground.mover import Mover
from engine.features.ground.rooms import move_in_rooms
from engine.features.ground.terrain import GroundPlaces, terrain_of
from engine.features.motion.movement import move
from engine.features.motion.position import Position, Velocity

# Games get the components from here, so that their system is loaded with them.
__all__ = ["Crushed", "TileCollider", "slide", "tile_collision"]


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
    terrain = terrain_of(world, world.count(TileCollider))
    if terrain.pushable:
        equip_crates(world, terrain)
    rows = _rows(world)
    crates = {row[0]: row for row in rows if row[0] in terrain.solids} if terrain.solids else {}
    terrain.take_in_moves(world, but=crates)
    if crates:
        rows = [row for row in rows if row[0] not in crates]
        move_crates(world, terrain, crates, rows)
    for row in move_in_rooms(terrain, rows, world.dt):
        move_box(world, terrain, row, start_of(row, terrain, world.dt), ())


def slide(world: World, entity: int, dx: float, dy: float) -> TileCollider:
    """Move an entity's Box by that much now, as far as the ground allows; say what stopped it."""
    position, box = world.get(entity, Position), world.get(entity, Box)
    collider = world.find(entity, TileCollider) or TileCollider()
    terrain = terrain_of(world, world.count(TileCollider))
    rules = rules_of(world, terrain, collider, box)
    mover = Mover(terrain.gatherer(entity.__ne__), (position.x, position.y), rules)
    mover.travel((position.x + dx, position.y + dy), is_resting(collider, rules.down, dy))
    note_sides(collider, mover)
    position.x, position.y = collider.last = mover.at[0], mover.at[1]
    return collider


def _rows(world: World) -> list[Row]:
    rows = list(world.query(TileCollider, Position, Box, Velocity))
    if len(rows) < world.count(TileCollider):
        for entity, _, _ in world.query(TileCollider, Position, without=[Box]):
            raise BadValue(f"Entity {entity} has a TileCollider but no size. Give it a Box.")
        still = Velocity()
        rows += [
            (*row, still) for row in world.query(TileCollider, Position, Box, without=[Velocity])
        ]
    return rows


def _forget_last_places(world: World, since: int) -> None:
    for _, collider, position in world.query(TileCollider, Position):
        if has_jumped(position, since):
            collider.last = None
    if known := world._resources.get(GroundPlaces):
        for entity in [e for e in known.places if has_jumped(world.find(e, Position), since)]:
            del known.places[entity]


WATCHERS.append(_forget_last_places)
