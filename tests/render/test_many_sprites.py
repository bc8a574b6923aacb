"""What the renderer keeps between frames must never change the picture."""

from random import Random

import pytest

from engine import (
    Game,
    Image,
    Position,
    Rect,
    ScreenWrap,
    Sprite,
    Velocity,
    World,
    standard_systems,
)

IMAGES = [Image.solid(3 + n, 6 - n, colour) for n, colour in enumerate(["red", "lime", "blue"])]
WRAP = ScreenWrap(Rect(10, 10, 380, 280))
EDITS = {
    "image": IMAGES,
    "layer": [-2, -1, 0],
    "scale": [1, (2, 1)],
    "tint": ["white", "gray"],
    "visible": [True, False, [], [1]],
}


def spawn(world):
    chance = world.random
    place = Position(chance.uniform(0, 400), chance.uniform(0, 300))
    world.spawn(place, Sprite(chance.choice(IMAGES)), Velocity(chance.uniform(-99, 99), 30), WRAP)


def edit(world):
    chance = world.random
    for entity, sprite in chance.sample(world.query(Sprite), 60):
        for field in chance.sample(list(EDITS), chance.choice([1, 1, 2])):
            setattr(sprite, field, chance.choice(EDITS[field]))
        if chance.random() < 0.3:
            world.despawn(entity)
        elif chance.random() < 0.4:
            spawn(world)


@pytest.mark.gl
@pytest.mark.parametrize("count", [300, 4500])
def test_an_edited_scene_looks_like_a_fresh_copy_of_it(count):
    def scene(world):
        for _ in range(count):
            spawn(world)
        world.add_systems(edit, standard_systems)

    game = Game("Many", scene, (400, 300))
    sim, fresh = game.simulate(), game.simulate()
    for _ in range(8):
        sim.step()
        sim.draw()
    fresh.restore(sim.snapshot())
    assert sim.screenshot() == fresh.screenshot()


def test_a_large_table_keeps_spawn_order_through_small_changes():
    world, chance = World(), Random(1)
    for _ in range(4000):
        world.spawn(Position())
    for _ in range(40):
        table = world.table(Position)
        assert table.ids[table.order].tolist() == sorted(table.entities)
        for entity in chance.sample(table.entities, chance.randrange(30)):
            world.despawn(entity)
        for _ in range(chance.randrange(30)):
            world.spawn(Position())
