import random

import numpy as np
import pytest

from engine import (
    Button,
    Camera,
    Game,
    Image,
    Parent,
    Position,
    Rotation,
    Sprite,
    Still,
    Swarm,
    Text,
    Tile,
    TileMap,
    Tileset,
    World,
    YSorted,
    follow_parents,
    pick,
)

ELL = Image.from_pattern(["#..", "#..", "###"], {"#": "white"}).scaled(8)
SQUARE = Image.solid(20, 20)


def test_only_opaque_pixels_of_what_shows_are_picked():
    world = World()
    under = world.spawn(Position(50, 50), Sprite(SQUARE))
    over = world.spawn(Position(50, 50), Sprite(ELL))
    world.spawn(Position(50, 50), Sprite(SQUARE, visible=False))
    assert [pick(world, at) for at in ((41, 45), (55, 45), (90, 90))] == [over, under, None]


def test_a_child_is_picked_as_its_parent_has_it_drawn():
    world = World()
    parent = world.spawn(Position(0, 0), Sprite(ELL, scale=3))
    child = world.spawn(Position(), Sprite(SQUARE), Parent(parent, (30, 30), inherit=True))
    world.run(follow_parents)
    assert pick(world, (115, 115)) == child
    world.get(parent, Sprite).visible = False
    world.run(follow_parents)
    assert pick(world, (90, 90)) is None


def test_kinds_go_in_the_order_that_they_are_drawn_and_a_kind_looks_past_the_rest():
    world, swarm = World(), Swarm(SQUARE)
    swarm.add(160, 90)
    tiles = TileMap(Tileset([Tile(SQUARE)]), np.ones((9, 16), int))
    stack = [
        world.spawn(Position(160, 90), Button("Go")),
        world.spawn(Position(160, 90), Sprite(SQUARE, -5, screen=True)),
        world.spawn(Position(160, 90), Text("Words")),
        world.spawn(swarm),
        world.spawn(Position(160, 90), Sprite(SQUARE)),
        world.spawn(Position(160, 90), Sprite(SQUARE), Still()),
        world.spawn(tiles),
    ]
    assert pick(world, (160, 90), Still) == stack[5]
    for entity in stack:
        assert pick(world, (160, 90)) == entity
        world.despawn(entity)


@pytest.mark.gl
@pytest.mark.parametrize("seed", range(6))
def test_it_names_the_sprite_whose_colour_is_on_the_screen(seed):
    chance = random.Random(seed)

    def scene(world):
        world.add_resource(YSorted((1,)))
        world.spawn(
            Camera((200, 180), zoom=2, center=(60, 50), parallax={2: 0.5}, degrees=20 * (seed % 3))
        )
        world.spawn(Camera((150, 100), origin=(170, 20), layers=(0, 1), background="black"))
        for entity in range(3, 40):
            sprite = Sprite(
                ELL,
                chance.randrange(3),
                chance.choice([(0.5, 0.5), (0, 1)]),
                *(chance.random() < 0.5 for _ in "xy"),
                scale=chance.choice([1, (2, 0.5)]),
                tint=(entity, 0, 0),
                screen=chance.random() < 0.1,
            )
            turn = Rotation(chance.choice([0, 90, 30]))
            world.spawn(Position(chance.randrange(160), chance.randrange(110)), sprite, turn)

    sim = Game("Pick", scene).simulate()
    red, checked = np.asarray(sim.screenshot())[..., 0], 0
    for _ in range(250):
        x, y = chance.randrange(2, 318), chance.randrange(2, 178)
        # Pixels are snapped, so an edge may be one or two out.
        if np.ptp(red[y - 2 : y + 3, x - 2 : x + 3]) == 0:
            assert (pick(sim.world, (x, y)) or 0) == red[y, x]
            checked += bool(red[y, x])
    assert checked > 20


def test_a_child_is_picked_as_it_is_drawn():
    world = World()
    parent = world.spawn(Position(20, 20), Sprite(SQUARE, scale=2))
    child = world.spawn(Sprite(SQUARE), Parent(parent, (50, 0), inherit=True))
    world.run(follow_parents)
    assert pick(world, (138, 20)) == child
    assert pick(world, (143, 20)) is None
    world.get(parent, Sprite).visible = False
    world.run(follow_parents)
    assert pick(world, (120, 20)) is None


def test_a_camera_at_the_edge_is_picked_through_in_the_margins():
    world = World()
    world.spawn(Camera(world.size))
    outside = world.spawn(Position(-30, 50), Sprite(SQUARE))
    assert pick(world, (-30, 50)) == outside


def test_a_childs_text_takes_its_parents_scale_once():
    world, words = World(), Text("Words")
    parent = world.spawn(Position(20, 20), Sprite(SQUARE, scale=2))
    child = world.spawn(words, Parent(parent, (70, 0), inherit=True))
    world.run(follow_parents)
    assert pick(world, (160 + words.size[0] - 1, 20)) == child
    assert pick(world, (160 + words.size[0] + 1, 20)) is None
