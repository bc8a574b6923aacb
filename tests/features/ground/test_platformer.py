import pytest

from engine import BadValue, Box, Gravity, Jumped, Landed, Platformer, Position
from tests.features.ground.levels import hold, level

TALL = ["#..........#"] * 12 + ["#" * 12]


def character(rows=TALL, at=(40, 186), **options):
    world, body, position = level(rows), Platformer(**options), Position(*at)
    world.spawn(body, position, Box(10, 12))
    return world, body, position


def highest(world, at, ticks, *actions):
    heights = []
    for _ in range(ticks):
        hold(world, 1, *actions)
        heights.append(at.y)
    return min(heights), heights.index(min(heights)) + 1


@pytest.mark.parametrize("gravity", [300, 900, 2500])
@pytest.mark.parametrize("height", [20, 52, 130])
def test_it_jumps_to_the_stated_height_under_any_gravity(height, gravity):
    world, _, at = character(jump_height=height)
    world.add_resource(Gravity(0, gravity))
    hold(world, 2)
    assert 186 - highest(world, at, 150, "action")[0] == pytest.approx(height, abs=0.1)
    assert len(world.events(Jumped)) == 1 and len(world.events(Landed)) == 2


def test_it_reaches_the_top_in_the_stated_time_and_a_tap_jumps_lower():
    world, _, at = character(jump_height=60, jump_time=0.5)
    hold(world, 2)
    assert highest(world, at, 80, "action") == pytest.approx((126, 30))
    hold(world, 1)
    hold(world, 2, "action")
    assert 150 < highest(world, at, 60)[0] < 170


@pytest.mark.parametrize(("early", "jumps"), [(5, True), (9, False)])
def test_a_press_just_before_landing_counts(early, jumps):
    world, body, _ = character(at=(40, 100))
    while not body.on_ground:
        hold(world, 1)
    ticks = world.tick
    world, _, at = character(at=(40, 100))
    hold(world, ticks - early)
    hold(world, early, "action")
    assert 186 - highest(world, at, 60, "action")[0] == pytest.approx(52 * jumps, abs=0.5)


@pytest.mark.parametrize(("late", "jumps"), [(5, True), (9, False)])
def test_a_press_just_after_a_ledge_counts(late, jumps):
    world, body, at = character(["..", "#."], (8, 10))
    hold(world, 2)
    while body.on_ground:
        hold(world, 1, "right")
    hold(world, late, "right")
    start = at.y
    rise = start - highest(world, at, 40, "right", "action")[0]
    assert rise == pytest.approx(52, abs=0.5) if jumps else rise < 0


def test_it_comes_up_to_speed_in_the_stated_time():
    world, body, at = character(speed=120, run_up=0.1)
    hold(world, 2)
    hold(world, 6, "right")
    before = at.x
    hold(world, 1, "right")
    assert (before, at.x - before, body.facing) == pytest.approx((47, 2, 1))


@pytest.mark.parametrize(("x", "passes"), [(18, True), (16, False)])
def test_a_jump_that_just_catches_a_corner_goes_round_it(x, passes):
    world, _, at = character(["#..", "...", "...", "###"], (x, 42))
    hold(world, 2)
    assert (highest(world, at, 40, "action")[0] < 0) == passes
    assert at.x == (21 if passes else x)


def test_it_jumps_up_through_a_plank_and_drops_back():
    world, _, at = character(["...", "---", "...", "###"], (24, 42))
    hold(world, 60, "action")
    assert at.y == 10
    hold(world, 30, "down")
    assert at.y == 42


def test_it_climbs_a_ladder_stands_on_top_and_climbs_down():
    world, body, at = character(["...", "#T#", ".H.", ".H.", "###"], (19, 58))
    hold(world, 20, "up")
    stopped = at.y
    hold(world, 20)
    assert body.climbing and at.y == stopped < 45
    hold(world, 60, "up")
    hold(world, 5)
    assert (*at, body.on_ground, body.climbing) == pytest.approx((24, 10, True, False))
    hold(world, 20, "down")
    assert body.climbing and at.y == pytest.approx(30)
    hold(world, 60, "down")
    assert (at.y, body.climbing) == (58, False)


@pytest.mark.parametrize("air_jumps", [0, 1, 2])
def test_it_has_as_many_air_jumps_as_stated(air_jumps):
    world, _, _ = character(air_jumps=air_jumps)
    for _ in range(4):
        hold(world, 2)
        hold(world, 6, "action")
    assert [jump.kind for jump in world.events(Jumped)] == ["ground"] + ["air"] * air_jumps


def test_a_wall_jump_kicks_it_away_from_the_wall():
    world, _, at = character(at=(21, 100), wall_jump=True)
    hold(world, 30, "left")
    assert at.y < 137
    hold(world, 9, "left", "action")
    assert world.events(Jumped)[0].kind == "wall" and at.x > 35


def test_a_system_can_drive_it_and_it_can_walk_on_the_ceiling():
    world, body, at = character(["#" * 9] + ["." * 9] * 6, (20, 40), player=None)
    world.add_resource(Gravity(0, -900))
    body.run = 0.5
    hold(world, 30, "left", "action")
    assert at.x > 40 and at.y == 22 and body.on_ground
    body.jump = True
    hold(world, 20)
    assert at.y == pytest.approx(74, abs=0.5)


def test_mistakes_are_named():
    with pytest.raises(BadValue, match="jump_height is -1"):
        Platformer(jump_height=-1)
    world = level(None)
    world.spawn(Platformer(), Position())
    with pytest.raises(BadValue, match="a Position and a Box"):
        world.step()
