import pytest

from engine.assets.images.image import Image
from engine.assets.images.mask import Mask
from engine.core.errors import BadType, BadValue
from engine.core.world import World
from engine.features.collision.bodies import Box, Circle
from engine.features.collision.damage import Damaged, Damaging, Destructible, mask_damage
from engine.features.collision.pairs import collisions
from engine.features.drawing.sprite import Sprite
from engine.features.motion.movement import move
from engine.features.motion.position import Position, Rotation, Velocity

SHOT = Mask.from_rows(["###", ".#.", ".#."])
IMAGE = Image.from_pattern(["rrrrgggg"] * 8, {"r": "red", "g": "green"})


def shield(world, x=100, **look):
    parts = Position(x, 200), Mask.from_image(IMAGE), Sprite(IMAGE, **look), Destructible()
    return world.spawn(*parts)


def holes(world, entity):
    mask = world.get(entity, Mask)
    return {(x, y) for x in range(8) for y in range(8) if not mask.get(x, y)}


def square(low, high):
    return {(x, y) for x in range(low, high + 1) for y in range(low, high + 1)}


@pytest.mark.parametrize(
    ("blast", "expected"),
    [
        (None, {(3, 3), (4, 3), (5, 3), (4, 4), (4, 5)}),
        (Mask.solid(3, 3), square(3, 5)),
        (Mask.solid(5, 5), square(2, 6)),
    ],
)
def test_a_target_loses_the_shot_and_its_blast_centred_on_it(blast, expected):
    world = World()
    target = shield(world)
    shot = world.spawn(Position(100, 200), SHOT, Damaging(blast))
    world.run(mask_damage)
    assert holes(world, target) == expected
    assert world.events(Damaged) == [Damaged(target, shot, (100, 200), len(expected), False)]
    assert world.alive(shot)


def test_a_shot_centred_on_the_shield_lies_at_3_3_in_it():
    world = World()
    target = shield(world)
    world.spawn(Position(100, 200), SHOT, Damaging())
    world.run(mask_damage)
    assert world.get(target, Mask).rows() == Mask.solid(8, 8).erase(SHOT, (3, 3)).rows()


def test_two_shots_in_one_tick_both_meet_the_undamaged_shield():
    world = World()
    target = shield(world)
    world.spawn(Position(99, 199), Mask.solid(1, 1), Damaging(Mask.solid(3, 3)))
    world.spawn(Position(100, 200), Mask.solid(1, 1), Damaging(Mask.solid(3, 3)))
    world.run(mask_damage)
    assert holes(world, target) == square(2, 4) | square(3, 5)
    assert [event.pixels for event in world.events(Damaged)] == [9, 5]


def test_only_the_shield_that_is_hit_changes_and_its_picture_follows():
    world = World()
    hit, *others = [shield(world, x) for x in (100, 120, 140, 160)]
    world.spawn(Position(100, 200), SHOT, Damaging())
    world.run(mask_damage)
    for other in others:
        assert not holes(world, other)
        assert world.get(other, Sprite).image is IMAGE
    pixels, solid = world.get(hit, Sprite).image.pixels, world.get(hit, Mask).to_array()
    assert ((pixels[:, :, 3] > 0) == solid).all()
    assert (pixels[solid] == IMAGE.pixels[solid]).all()


def test_a_shot_flies_down_an_existing_hole():
    world = World()
    target = shield(world)
    world.add(target, Mask.from_rows(["###...##"] * 8))
    world.spawn(Position(100, 185), Velocity(0, 60), SHOT, Damaging(Mask.solid(5, 5)))
    world.add_systems(move, mask_damage)
    world.step(30)
    assert not world.events(Damaged)


def test_the_last_pixel_to_go_is_reported():
    world = World()
    target = world.spawn(Position(0, 0), Mask.solid(1, 1), Destructible())
    world.spawn(Position(0, 0), Mask.solid(2, 1), Damaging())
    world.run(mask_damage)
    assert world.get(target, Mask).count() == 0
    assert world.events(Damaged)[0].destroyed


@pytest.mark.parametrize(
    ("look", "degrees", "hole"),
    [
        ({}, 0, (1, 2)),
        ({"flip_x": True}, 0, (6, 2)),
        ({"scale": 2}, 0, (2, 3)),
        ({"anchor": (1, 1)}, 0, (5, 6)),
        ({}, 90, (2, 6)),
    ],
)
def test_damage_lands_where_the_picture_was_hit(look, degrees, hole):
    world = World()
    target = shield(world, **look)
    world.add(target, Rotation(degrees))
    world.spawn(Position(97, 198), Mask.solid(1, 1), Damaging())
    world.run(mask_damage)
    assert holes(world, target) == {hole}
    assert not list(collisions(world, Damaging, Destructible))


@pytest.mark.parametrize("shape", [Box(2, 2), Circle(1)])
def test_boxes_and_circles_erase_the_pixels_that_they_touch(shape):
    world = World()
    target = shield(world)
    world.spawn(Position(100, 200), shape, Damaging())
    world.run(mask_damage)
    assert holes(world, target) == square(3, 4)


def test_a_swept_shot_bursts_on_the_first_surface_and_a_handler_spends_it():
    world = World()
    far, near = shield(world, 120), shield(world, 100)
    damaging = Damaging(Mask.solid(3, 3), swept=True)
    shot = world.spawn(Position(50, 200), Velocity(6000, 0), Mask.solid(1, 1), damaging)
    world.on(Damaged, lambda world, event: world.despawn(event.shot))
    world.add_systems(move, mask_damage)
    world.step()
    assert holes(world, near) == {(x, y) for x in (0, 1) for y in (3, 4, 5)}
    assert not holes(world, far)
    assert not world.alive(shot)


def test_a_blast_in_large_terrain_changes_only_its_own_rectangle():
    world, ground = World(), Mask.solid(2048, 1024)
    terrain = world.spawn(Position(1024, 512), ground, Destructible())
    world.spawn(Position(1500, 700), Circle(2), Damaging(Mask.circle(20)))
    world.run(mask_damage)
    assert world.get(terrain, Mask).changed_rect(ground) == (1480, 680, 40, 40)
    assert world.events(Damaged)[0].pixels == Mask.circle(20).count()


def test_mistakes_are_named():
    with pytest.raises(BadType, match="is a Mask"):
        Damaging(blast=8)
    world = World()
    target = world.spawn(Position(), Box(8, 8), Sprite(IMAGE), Destructible())
    world.spawn(Position(), SHOT, Damaging())
    with pytest.raises(BadValue, match="no Mask"):
        world.run(mask_damage)
    world.add(target, Mask.solid(4, 4))
    with pytest.raises(BadValue, match="differ in size"):
        world.run(mask_damage)
    assert world.get(target, Mask).count() == 16
