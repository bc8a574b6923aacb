import numpy as np
import pytest

from engine import (
    BadValue,
    Box,
    Circle,
    Crushed,
    Game,
    Gravity,
    Mask,
    PathFollower,
    Platformer,
    PointReached,
    Position,
    RigidBody,
    Solid,
    TileCollider,
    Velocity,
    standard_systems,
)  # fmt: skip
from tests.features.ground.levels import box, fall, hold, level, tiles

ROOM = ["#........#"] * 4 + ["#" * 10]


@pytest.mark.parametrize("one_way", [False, True])
@pytest.mark.parametrize("heading", [(50, 0), (0, -50), (0, 400), (-3000, 0), (700, -5000)])
def test_a_rider_keeps_its_place_on_a_platform(heading, one_way):
    world = level(None, fall)
    lift, pace = Position(0, 10), Velocity()
    world.spawn(Solid(one_way), Box(40, 8), lift, pace)
    _, at, _, touching = box(world, 7, 0)
    world.step(2)
    pace.x, pace.y = heading
    for _ in range(60):
        world.step()
        assert (at.x - lift.x, at.y - lift.y) == pytest.approx((7, -10)) and touching.bottom
    assert not world.events(Crushed)


def test_a_map_that_rises_carries_a_box():
    world, corner = level(None, fall), Position(0, 6)
    world.spawn(tiles(["##"]), corner)
    _, at, _, _ = box(world, 16, 0)
    for _ in range(30):
        world.step()
        corner.x, corner.y = corner.x + 1, corner.y - 3
    world.step()
    assert tuple(at) == pytest.approx((46, -90))


def test_a_solid_that_teleports_leaves_its_rider():
    world, lift = level(None, fall), Position(0, 10)
    world.spawn(Solid(), Box(40, 8), lift)
    _, at, _, touching = box(world, 7, 0)
    world.step(2)
    lift.teleport(100, 10)
    world.step()
    assert at.x == 7 and not touching.bottom


@pytest.mark.parametrize("speed", [60, 900, 20_000])
def test_a_box_that_is_pushed_into_a_wall_is_crushed_and_stays_out_of_it(speed):
    world = level(ROOM, fall)
    entity, at, _, _ = box(world, 100, 58)
    pusher = world.spawn(Solid(), Box(16, 40), Position(60, 44), Velocity(speed, 0))
    while not world.events(Crushed):
        world.step()
        assert world.tick < 80
    assert world.events(Crushed) == [Crushed(entity, pusher)]
    assert tuple(at) == (139, 58) and world.get(pusher, Position).x > 126


def test_a_box_lands_on_a_circle_and_slides_off_its_side():
    world = level(None, fall)
    world.spawn(Solid(), Circle(20), Position(0, 50))
    (_, top, _, _), (_, side, _, _) = box(world, 0, 0), box(world, 23, 0)
    world.step(60)
    assert tuple(top) == pytest.approx((0, 24)) and side.x == pytest.approx(25) and side.y > 70


def test_a_character_climbs_a_mask_and_falls_into_a_crater():
    world = level(None)
    heights = 40 - np.arange(200) // 10 * 2 * (np.arange(200) < 100) - 20 * (np.arange(200) >= 100)
    earth = Mask.from_array(np.arange(80)[:, None] >= heights)
    ground = world.spawn(Solid(), earth, Position(100, 40))
    _, at, _, touching = box(world, 5, 30, Platformer(60))
    hold(world, 20)
    for _ in range(140):
        hold(world, 1, "right")
        assert touching.bottom
    hold(world, 20)
    assert at.x > 130 and at.y == 14
    world.add(ground, earth.erase(Mask.circle(16), (int(at.x) - 16, 4)))
    hold(world, 30)
    assert touching.bottom and 26 < at.y <= 30


def test_a_crate_is_pushed_to_the_wall_with_what_is_on_it():
    world = level(ROOM)
    _, hero, _, _ = box(world, 30, 58, Platformer())
    _, crate, _, _ = box(world, 60, 56, Solid(pushable=True), size=(16, 16))
    _, upper, _, _ = box(world, 62, 20, Solid(pushable=True), size=(8, 8))
    hold(world, 30)
    hold(world, 20, "right")
    before = crate.x
    hold(world, 10, "right")
    assert crate.x - before == pytest.approx(110 / 6) and crate.x - hero.x == pytest.approx(13)
    hold(world, 60, "right")
    assert (*hero, *crate, *upper) == pytest.approx((123, 58, 136, 56, 138, 44))
    assert not world.events(Crushed)


def test_a_crate_is_given_its_collider_even_if_it_becomes_pushable_later():
    world = level(ROOM)
    box(world, 30, 58, Platformer())
    first, second = Position(60, 56), Position(20, 20)
    world.spawn(first, Box(16, 16), Solid(pushable=True))
    late = world.spawn(second, Box(8, 8), Solid(), Velocity())
    hold(world, 90, "right")
    assert (*first, *second) == pytest.approx((136, 56, 20, 20))
    world.add(late, Solid(pushable=True))
    hold(world, 60)
    assert second.y == 60


@pytest.mark.parametrize("cause", ["Give it a Box", "RigidBody"])
def test_a_crate_that_cant_be_pushed_is_refused(cause):
    if cause == "RigidBody":
        pytest.importorskip("rapier3d")
    world = level(ROOM)
    box(world, 30, 58, Platformer())
    parts = (Box(8, 8), RigidBody()) if cause == "RigidBody" else (Circle(8),)
    world.spawn(Position(60, 56), Solid(pushable=True), *parts)
    with pytest.raises(BadValue, match=cause):
        world.step()


def test_from_above_a_crate_is_pushed_down_and_nothing_is_carried():
    world = level(ROOM)
    world.add_resource(Gravity(0, 0))
    _, at, velocity, _ = box(world, 40, 6)
    crate = Position(40, 30)
    world.spawn(crate, Box(16, 16), Solid(pushable=True), TileCollider())
    velocity.y = 90
    world.step(60)
    assert (*at, *crate) == (40, 42, 40, 56)
    crate.x += 2
    world.step()
    assert (at.x, crate.x) == (40, 42)


@pytest.mark.parametrize(
    ("mode", "end", "reached"),
    [
        ("pingpong", (15, 0), [0, 1, 2, 1]),
        ("loop", (21, 28), [0, 1, 2]),
        ("once", (30, 40), [0, 1, 2]),
    ],
)
def test_a_path_is_followed_at_a_steady_speed(mode, end, reached):
    world, at = level(None), Position(0, 0)
    world.spawn(at, PathFollower([(0, 0), (30, 0), (30, 40)], 100, mode))
    world.step(75 if mode == "pingpong" else 51)
    assert tuple(at) == pytest.approx(end)
    assert [event.index for event in world.events(PointReached)] == reached


def test_a_platformer_walks_its_path_and_rests_at_the_ends():
    world = level(ROOM)
    _, at, _, _ = box(world, 40, 58, Platformer(30), PathFollower([(40, 0), (70, 0)], wait=0.5))
    xs = []
    for _ in range(400):
        hold(world, 1, "right")
        xs.append(at.x)
    assert (min(xs), max(xs)) == pytest.approx((39, 71), abs=1.5) and xs.count(max(xs)) > 20


WALL_X = 40


def yard(world):
    world.spawn(tiles(ROOM))
    world.spawn(Solid(), Box(8, 40), Position(WALL_X, 44))
    world.spawn(Platformer(), Box(10, 12), Position(80, 40))
    world.add_systems(standard_systems)


def test_a_wall_that_a_patch_has_moved_sweeps_nobody_along_after_a_load(monkeypatch):
    sim = Game("Yard", yard).simulate()
    sim.step(30)
    sim.world.save()
    sim.step()
    monkeypatch.setitem(globals(), "WALL_X", 136)
    sim.world.load()
    sim.step(3)
    assert sim.world.single(Solid, Position)[2].x == 136
    assert tuple(sim.world.single(Platformer, Position)[2]) == (80, 58) and not sim.events(Crushed)
