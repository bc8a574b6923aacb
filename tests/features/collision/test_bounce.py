from dataclasses import dataclass

import pytest

from engine import Box, Circle, Position, Rect, Velocity, World, bounce, move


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
        assert tuple(world.get(ball, Position)) == pytest.approx((x, 7))
        assert world.get(ball, Velocity) == Velocity(0, 1800)


def test_a_position_can_be_kept_inside_an_area():
    position = Position(-5, 50)
    position.keep_inside(Rect(1, 2, 10, 20))
    assert tuple(position) == (1, 22)
