import random
from dataclasses import dataclass

import pytest

from engine import Box, Circle, Mask, Position, Rect, Vec, Velocity, World, bounce, move


@dataclass(slots=True)
class Brick: ...


def test_each_ball_bounces_once_even_on_the_join_between_bricks():
    world = World()
    for x in (0, 20, 100):
        world.spawn(Brick(), Position(x, 0), Box(20, 10))
    balls = [world.spawn(Position(x, 20), Velocity(0, -1800), Circle(2)) for x in (10, 100)]
    world.run(move)
    assert sorted(ball for ball, _, _ in bounce(world, Circle, Brick)) == balls
    for ball, x in zip(balls, (10, 100), strict=True):
        assert tuple(world.get(ball, Position)) == pytest.approx((x, 24))
        assert world.get(ball, Velocity) == Velocity(0, 1800)


@dataclass(slots=True)
class Ball: ...


def room(shape=Box):
    """Its inside is from 0 to 100 each way, and its walls only just meet."""
    world = World()
    for x, y, w, h in (50, -2, 108, 4), (50, 102, 108, 4), (-2, 50, 4, 100), (102, 50, 4, 100):
        world.spawn(Brick(), Position(x, y), shape(w, h))
    return world


def test_a_ball_goes_the_rest_of_its_way_through_a_corner():
    world, at, velocity = room(), Position(90, 80), Velocity(1800, 1800)
    world.spawn(Ball(), at, velocity, Circle(2))
    world.run(move)
    touches = [touch for _, _, touch in bounce(world, Ball, Brick)]
    assert [touch.normal for touch in touches] == [(-1, 0), (0, -1)]
    assert [touch.time for touch in touches] == pytest.approx([8 / 30, 18 / 30])
    assert (*at, *velocity) == pytest.approx((76, 86, -1800, -1800))


@pytest.mark.parametrize("walls", [Box, Mask.solid])
@pytest.mark.parametrize("shape", [Circle(3), Box(6, 4), Mask.circle(3)], ids=type)
@pytest.mark.parametrize("speed", [450, 3000, 40_000])
def test_a_ball_never_escapes_a_closed_room(speed, shape, walls):
    world, chance = room(walls), random.Random(speed)
    for degrees in 45, chance.uniform(0, 360), chance.uniform(0, 360):
        world.spawn(Ball(), Position(50, 50), Velocity(*Vec(speed, 0).rotated(degrees)), shape)
    for _ in range(max(30_000 // speed, 5)):
        world.run(move)
        bounce(world, Ball, Brick)
        for _, at, velocity in world.query(Position, Velocity):
            assert 1 < at.x < 99 and 1 < at.y < 99
            assert Vec(*velocity).length == pytest.approx(speed)


def test_a_wall_that_outruns_a_ball_takes_it_along():
    world, at = World(), Position(10, 0)
    world.spawn(Brick(), Position(0, 0), Velocity(1200, 0), Box(4, 40))
    world.spawn(Ball(), at, Velocity(60, 0), Circle(2))
    world.run(move)
    assert len(bounce(world, Ball, Brick)) == 1 and tuple(at) == pytest.approx((24, 0))


def test_a_position_can_be_kept_inside_an_area():
    position = Position(-5, 50)
    position.keep_inside(Rect(1, 2, 10, 20))
    assert tuple(position) == (1, 22)
