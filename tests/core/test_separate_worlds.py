"""What one world does never shows in another, in the same thread or not."""

import copy
import pickle
import time
from concurrent.futures import ThreadPoolExecutor

import esper
import pytest

from engine import (
    Box,
    Game,
    Image,
    Mask,
    Parent,
    Position,
    Sprite,
    TileCollider,
    TileMap,
    Tileset,
    Velocity,
    World,
    collisions,
    standard_systems,
)
from engine.core.jumps import has_jumped
from engine.render.painter import Painter


def family():
    """A world in which 1,100 children jump on every tick."""
    world = World()
    place = Position()
    parent = world.spawn(place)
    for _ in range(1100):
        world.spawn(Position(), Parent(parent))
    world.add_systems(lambda world: place.teleport(world.tick, 0), standard_systems)
    return world


@pytest.mark.parametrize("when", ["between ticks", "in its own tick", "in the other's tick"])
def test_a_box_teleports_into_a_wall_while_another_world_moves_1100_children(when):
    world, other, place = World(), family(), Position(13, 4)
    world.spawn(TileMap.from_text(Tileset([Image.solid(16, 16)], solid=[1]), ".#.", {"#": 1}))
    world.spawn(place, Box(6, 6), TileCollider())
    world.add_systems(standard_systems)
    world.step()

    def teleport(_):
        place.teleport(24, 4)
        other.step(2)

    if when == "between ticks":
        teleport(None)
    else:
        (world if when == "in its own tick" else other).run(teleport)
    world.step()
    assert place.x == 24


def test_another_worlds_ticks_do_not_make_a_jump_be_drawn_as_travel():
    world, place = World(), Position()
    world.spawn(place)
    world.add_systems(lambda world: world.tick == 1 and place.teleport(9, 9))
    world.step()
    World().step(5)
    assert has_jumped(place, world._jumps.drawn_since)
    world.step()
    assert not has_jumped(place, world._jumps.drawn_since)


def test_a_copy_of_a_position_has_not_jumped():
    place = Position()
    place.teleport(1, 2)
    for twin in copy.copy(place), pickle.loads(pickle.dumps(place)):
        assert twin == place
        assert not has_jumped(twin, 0)


def test_a_sprite_in_two_worlds_scales_its_mask_in_both():
    image = Image.solid(4, 4)
    sprite, worlds = Sprite(image), [World(), World()]
    for world in worlds:
        world.spawn(Position(0, 0), sprite, Mask.from_image(image))
        world.spawn(Position(6, 0), Box(2, 2))
        assert not list(collisions(world, Mask, Box))
    sprite.scale = 4
    assert [list(collisions(world, Mask, Box)) for world in worlds] == [[(1, 2)]] * 2


def test_a_mask_follows_its_sprite_before_and_after_it_is_first_drawn():
    image = Image.solid(4, 4)
    sprite = Sprite(image)

    def scene(world):
        world.spawn(Position(0, 0), sprite, Mask.from_image(image))
        world.spawn(Position(6, 0), Box(2, 2))

    sim, painter, hits = Game("Posed", scene).simulate(), Painter(), []
    for scale in 1, 4, 1, 4:
        sprite.scale = scale
        hits.append(len(list(collisions(sim.world, Mask, Box))))
        if scale == 4:
            sim.frame(painter)
            assert len(list(collisions(sim.world, Mask, Box))) == 1
    assert hits == [0, 1, 0, 1]


def esper_scene(world):
    def breed(world):
        esper.create_entity(Position(world.random.random(), 0), Velocity(1, 2))
        # Lets the other thread run in the middle of the tick.
        time.sleep(0.0001)
        for entity, position in sorted(esper.get_component(Position)):
            position.teleport(position.x + entity, position.y)

    world.add_systems(breed, standard_systems)


def test_simulations_in_two_threads_each_give_their_own_digest():
    def digest(seed):
        sim = Game("Threads", esper_scene).simulate(seed)
        for _ in range(60):
            sim.step()
        return sim.digest()

    alone = [digest(1), digest(2)]
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(digest, [1, 2])) == alone
    assert esper.list_worlds() == [esper.current_world]
