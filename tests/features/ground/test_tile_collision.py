from random import Random

import pytest

from engine.assets.images.image import Image
from engine.assets.maps.tileset import Tileset
from engine.core.errors import HesperError
from engine.core.rect import Rect
from engine.core.world import World
from engine.features.collision.bodies import Box
from engine.features.ground.tile_collision import TileCollider, slide, tile_collision
from engine.features.motion.movement import move
from engine.features.motion.position import Position, Velocity
from engine.features.tiles.tilemap import TileMap

TILES = Tileset([Image.solid(16, 16)] * 2, solid=[1], one_way=[2])
ROOM = """
    ##########
    #........#
    #..#.....#
    #.....--.#
    #........#
    ##########
"""


def room(x, y, size=10, corner=(0, 0), rows=ROOM):
    world = World()
    world.spawn(TileMap.from_text(TILES, rows, {"#": 1, "-": 2}), Position(*corner))
    parts = Position(x + corner[0], y + corner[1]), Velocity(), TileCollider()
    world.spawn(Box(size, size), *parts)
    world.add_systems(move, tile_collision)
    return world, *parts


def push(world, velocity, x, y, ticks):
    for _ in range(ticks):
        velocity.x, velocity.y = x, y
        world.step()


@pytest.mark.parametrize("corner", [(0, 0), (0.1, -1000.3)])
@pytest.mark.parametrize("size", [10, 16, 7.3])
def test_pushing_diagonally_slides_along_a_wall_without_snagging(size, corner):
    world, position, velocity, touching = room(24, 80 - size / 2, size, corner)
    push(world, velocity, 61, 200, 100)
    assert position.x - corner[0] == pytest.approx(24 + 61 * 100 / 60)
    assert position.y - corner[1] == pytest.approx(80 - size / 2)
    assert touching == TileCollider(bottom=True)
    assert (velocity.x, velocity.y) == (61, 0)


@pytest.mark.parametrize(
    ("heading", "side", "end"),
    [
        ((1, 0), "right", (43, 40)),
        ((-1, 0), "left", (21, 40)),
        ((0, -1), "top", (30, 21)),
        ((0, 1), "bottom", (30, 75)),
    ],
)
def test_no_speed_tunnels(heading, side, end):
    world, position, velocity, touching = room(30, 40)
    push(world, velocity, heading[0] * 1e9, heading[1] * 1e9, 1)
    assert (position.x, position.y) == end
    assert touching == TileCollider(**{side: True})


def test_a_one_way_tile_holds_only_from_above_and_can_be_dropped_through():
    world, position, velocity, touching = room(110, 72)
    push(world, velocity, 0, -120, 20)
    assert position.y == pytest.approx(32)
    push(world, velocity, 0, 120, 20)
    assert (position.y, touching.bottom) == (43, True)
    touching.drop = True
    push(world, velocity, 0, 120, 30)
    assert position.y == 75


def test_a_box_never_ends_in_a_wall():
    chance = Random(1)
    world, position, velocity, _ = room(24, 24, 11.7)
    _, tilemap = world.single(TileMap)
    walls = [Rect(c * 16, r * 16, 16, 16) for r, c in zip(*tilemap.solid().nonzero(), strict=True)]
    for _ in range(600):
        speed = chance.choice([50, 500, 20_000])
        push(world, velocity, chance.uniform(-speed, speed), chance.uniform(-speed, speed), 2)
        body = Rect.around((position.x, position.y), 11.699, 11.699)
        assert tilemap.bounds().contains(body.center)
        assert not any(body.overlaps(wall) for wall in walls)


def test_a_box_walks_out_of_a_wall_and_off_the_map():
    world, position, velocity, _ = room(8, 8, rows=["#."])
    push(world, velocity, -60, -60, 60)
    assert (position.x, position.y) == pytest.approx((-52, -52))


def test_small_pushes_are_stopped_but_jumps_are_not():
    world, position, _, touching = room(30, 40)
    for _ in range(10):
        world.step()
        position.x += 3
    world.step()
    assert (position.x, touching.right) == (43, True)
    position.x = 80
    world.step()
    assert position.x == 80
    position.teleport(60, 40)
    world.step()
    assert position.x == 60


def test_slide_moves_at_once():
    world, position, _, _ = room(30, 40)
    assert slide(world, world.single(Box)[0], 100, 3) == TileCollider(right=True)
    assert (position.x, position.y) == (43, 43)


def test_listing_it_before_move_is_an_error():
    world, *_ = room(30, 40)
    world._schedule.listed.reverse()
    with pytest.raises(HesperError, match="after move"):
        world.step()
