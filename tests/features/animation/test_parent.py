import math

import pytest

from engine.core.errors import BadType, BadValue
from engine.core.jumps import Jumps, has_jumped
from engine.core.rect import Rect
from engine.core.world import World
from engine.features.animation.parent import Parent, attach, follow_parents
from engine.features.motion.position import Position, Rotation
from engine.features.motion.wrap import ScreenWrap, screen_wrap


@pytest.fixture
def world():
    world = World()
    world.add_systems(follow_parents)
    return world


def test_a_long_chain_settles_and_goes_in_one_tick_whatever_its_order(world):
    chain = [world.spawn(Position(5, 5)) for _ in range(3000)]
    for child in chain[:-1]:
        world.add(child, Parent(child + 1, (1, 0)))
    world.step()
    assert world.get(chain[0], Position) == Position(3004, 5)
    world.despawn(chain[-1])
    world.step()
    assert world.count() == 0


def test_a_child_turns_with_its_parent_only_on_request(world):
    ship = world.spawn(Position(10, 10), Rotation(90))
    gun = world.spawn(Parent(ship, (4, 0), rotate=True, degrees=5))
    label = world.spawn(Parent(ship, (4, 0)))
    world.step()
    assert world.get(gun, Position).distance_to((10, 14)) < 1e-9
    assert world.get(gun, Rotation) == Rotation(95)
    assert world.get(label, Position) == Position(14, 10)
    assert not world.has(label, Rotation)


def test_attach_leaves_a_child_as_it_stands(world):
    ship = world.spawn(Position(10, 10), Rotation(30))
    arrow = world.spawn(Position(13, 18), Rotation(70))
    attach(world, arrow, ship, rotate=True)
    world.step()
    assert world.get(arrow, Position).distance_to((13, 18)) < 1e-9
    assert world.get(arrow, Rotation) == Rotation(70)


def test_a_child_jumps_when_first_placed_and_when_its_parent_teleports_or_wraps(world):
    place, follower, jumped = Position(99, 0), Position(), []
    world.spawn(follower, Parent(world.spawn(place, ScreenWrap(Rect(0, 0, 100, 100)))))
    world.add_systems(screen_wrap)

    def step():
        before = Jumps().drawn_since
        world.step()
        jumped.append(has_jumped(follower, before))

    for x in 99, 99.5, 0.5:
        place.x = x
        step()
    place.teleport(3, 3)
    step()
    step()
    assert jumped == [True, False, True, True, False]


def test_a_whole_chain_jumps_once_after_a_teleport_in_a_later_system(world):
    places, jumped = [Position(), Position(), Position()], []
    world.spawn(places[2], Parent(world.spawn(places[1], Parent(world.spawn(places[0])))))
    world.add_systems(lambda world: world.tick == 2 and places[0].teleport(9, 9))
    for _ in range(4):
        before = Jumps().drawn_since
        world.step()
        jumped.append([has_jumped(place, before) for place in places[1:]])
    assert jumped == [[True, True], [False, False], [True, True], [False, False]]


def test_a_parent_with_no_position_only_owns_its_children(world):
    group = world.spawn()
    child = world.spawn(Position(1, 2), Parent(group))
    world.step()
    assert world.get(child, Position) == Position(1, 2)
    world.despawn(group)
    world.step()
    assert not world.alive(child)


def test_a_cycle_is_named(world):
    a = world.spawn(Position())
    b = world.spawn(Position(), Parent(a))
    with pytest.raises(BadValue, match=f"{a} -> {b} -> {a} form a cycle"):
        attach(world, a, b)
    with pytest.raises(BadValue, match="cycle"):
        attach(world, a, a)
    assert not world.has(a, Parent)
    world.add(a, Parent(b))
    with pytest.raises(BadValue, match="cycle"):
        world.step()


def test_a_bad_parent_or_offset_is_refused():
    with pytest.raises(BadType, match="entity_id"):
        Parent(Position())
    with pytest.raises(BadType, match="entity_id"):
        Parent(1, 4, 5)
    with pytest.raises(BadValue, match="finite"):
        Parent(1, (math.nan, 0))
