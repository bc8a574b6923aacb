"""Shapes of a game's own. Those that outline a Box must act as one."""

import random
from dataclasses import dataclass

import pytest

from engine import (
    BadType,
    BadValue,
    Box,
    Circle,
    Damaging,
    Destructible,
    Image,
    Mask,
    Position,
    Rect,
    Rotation,
    ScreenWrap,
    Swarm,
    Velocity,
    World,
    collides,
    collisions,
    contact,
    entities_at,
    entities_in_circle,
    entities_in_rect,
    mask_damage,
    raycast,
    swarm_hits,
)  # fmt: skip

pytestmark = pytest.mark.filterwarnings("ignore:.*does nothing")


@dataclass(frozen=True)
class Given:
    geometry: object


@collides(Given)
def geometry_of(given):
    return given.geometry


def outline(w, h):
    return [(-w / 2, -h / 2), (w / 2, -h / 2), (w / 2, h / 2), (-w / 2, h / 2)]


DIAMOND = Given([(0, -10), (-10, 0), (0, 10), (10, 0)])


def twins(chance, count):
    """Two worlds. Where the first has boxes, the second has some polygons in their place."""
    plain, own = World(), World()
    for index in range(count):
        w, h = chance.uniform(2, 20), chance.uniform(2, 20)
        box, other = Box(w, h), chance.choice([Circle(w / 2), Mask.circle(int(w)), Box(w, h)])
        turned = [Given(outline(h, w)), Rotation(90)]
        given = chance.choice([[Given(outline(w, h))], turned, [Given(box)]])
        x, y, vx, vy = (chance.uniform(0, count * 2 + 20) for _ in range(4))
        for world, shape in ((plain, [box]), (own, given)):
            shape = shape if index % 3 else [other]
            world.spawn(Position(x, y), Velocity(vx * 30 - 600, vy * 30 - 600), *shape)
    return plain, own


@pytest.mark.parametrize("swept", [False, True])
@pytest.mark.parametrize(("seed", "count"), [(0, 8), (1, 8), (2, 12), (3, 12), (4, 48)])
def test_pairs_and_contacts_are_those_of_the_same_box(seed, count, swept):
    plain, own = twins(random.Random(seed), count)
    pairs = sorted(collisions(plain, Position, Position, swept))
    assert pairs
    assert sorted(collisions(own, Position, Position, swept)) == pairs
    for a, b in pairs:
        ours, right = contact(own, a, b, swept), contact(plain, a, b, swept)
        assert (*ours.point, *ours.normal, ours.depth, ours.time) == pytest.approx(
            (*right.point, *right.normal, right.depth, right.time), abs=1e-4
        )


@pytest.mark.parametrize("seed", range(5))
def test_queries_find_what_they_would_of_the_same_box(seed):
    chance = random.Random(seed)
    plain, own = twins(chance, 12)
    swarm = Swarm(Image.solid(1, 1))
    for _ in range(30):
        x, y, w, h = (chance.uniform(1, 45) for _ in range(4))
        swarm.add(x, y)
        assert entities_at(own, (x, y)) == entities_at(plain, (x, y))
        assert entities_in_rect(own, Rect(x, y, w, h)) == entities_in_rect(plain, Rect(x, y, w, h))
        assert entities_in_circle(own, (x, y), w / 4) == entities_in_circle(plain, (x, y), w / 4)
        ours, right = (raycast(world, (x - 50, y), (w, h)) for world in (own, plain))
        assert ours is right or (ours.entity, *ours.point, *ours.normal) == pytest.approx(
            (right.entity, *right.point, *right.normal)
        )
    for (entity,) in plain.query():
        for radius in (0, 3):
            ours, right = (swarm_hits(w, swarm, entity, radius).tolist() for w in (own, plain))
            assert ours == right


@pytest.mark.parametrize("other", [Box(2, 2), Circle(1.4), Mask.solid(2, 2), Given(outline(2, 2))])
@pytest.mark.parametrize(("at", "meets"), [(5.5, True), (7, False)])
def test_a_slanted_side_is_not_its_bounds(other, at, meets):
    world = World()
    world.spawn(Position(), DIAMOND)
    world.spawn(Position(at, at), other)
    assert bool(collisions(world, Position, Position)) == meets


def test_a_fast_ball_and_a_ray_meet_a_slanted_side():
    world, slant = World(), 0.5**0.5
    diamond = world.spawn(Position(), DIAMOND)
    ball = world.spawn(Position(-50, 5), Velocity(-6000, 0), Circle(slant))
    touch, hit = contact(world, ball, diamond), raycast(world, (50, 5), (0, 5))
    assert (touch.time, *touch.point) == pytest.approx((0.44, 5.5, 4.5))
    assert touch.normal == pytest.approx((slant, slant))
    assert (*hit.point, *hit.normal) == pytest.approx((5, 5, slant, slant))


def test_several_polygons_make_a_shape_with_a_dent_and_no_seam():
    world = World()
    arrow = Given([[(0, 0), (8, 8), (-8, 4)], [(0, 0), (4, -8), (8, 8)]])
    entity = world.spawn(Position(), arrow)
    assert [entities_at(world, point) for point in [(4, 4), (-2, -2)]] == [[entity], []]


def test_a_shape_follows_its_rotation_its_wrap_and_its_replacement():
    world, turn = World(), Rotation()
    entity = world.spawn(Position(50, 2), Given(outline(20, 2)), turn, Box(99, 99))
    world.add(entity, ScreenWrap(Rect(0, 0, 100, 100)))
    assert not entities_at(world, (50, 95))
    turn.degrees = 90
    assert entities_at(world, (50, 95))
    world.add(entity, Given(Circle(1)))
    assert not entities_at(world, (50, 95))


def test_a_kind_of_shape_may_be_registered_late():
    world, kind = World(), dataclass(frozen=True)(type("Late", (), {}))
    entity = world.spawn(Position(), kind())
    assert not entities_at(world, (0, 0))
    collides(kind)(lambda _: Circle(1))
    assert entities_at(world, (0, 0)) == [entity]


@pytest.mark.parametrize(
    "bad",
    [None, [], "abc", [(0, 0), (1, 1)], [(0, 0), (1, 1), (2, 2)], [(0, 0), (4, 0), (1, 1), (0, 4)]],
)
def test_bad_geometry_is_refused_by_the_name_of_its_shape(bad):
    world = World()
    world.spawn(Position(), Given(bad))
    with pytest.raises((BadType, BadValue), match="A Given's"):
        entities_at(world, (0, 0))


def test_a_shape_that_could_change_unseen_is_refused():
    with pytest.raises(BadType, match="frozen"):
        collides(Position)


def test_a_shot_erases_the_pixels_that_its_polygon_touches():
    world = World()
    wall = world.spawn(Position(2, 2), Mask.solid(4, 4), Destructible())
    world.spawn(Position(), Given([(0, 0), (3, 0), (0, 3)]), Damaging())
    world.run(mask_damage)
    assert world.get(wall, Mask) == Mask.from_rows(["...#", "..##", ".###", "####"])
