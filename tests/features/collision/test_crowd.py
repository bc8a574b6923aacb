import math
from random import Random

import numpy as np
import pytest

from engine.core.errors import BadValue
from engine.core.world import World
from engine.features.collision.broad_phase import neighbours
from engine.features.collision.crowd import Crowd, crowd_separate
from engine.features.motion.position import Position, Still


def places(world):
    return [(p.x, p.y) for _, p, _ in world.query(Position, Crowd)]


def least_gap(world):
    xy = np.array(places(world)).T
    return (np.hypot(*(xy[:, :, None] - xy[:, None])) + np.eye(xy.shape[1]) * 1e9).min()


@pytest.mark.parametrize(
    ("masses", "xs"),
    [((1, 1), (-2, 8)), ((3, 1), (-1, 9)), ((math.inf, 1), (0, 10)), ((math.inf,) * 2, (0, 6))],
)
def test_a_pair_is_parted_according_to_mass(masses, xs):
    world = World()
    for x, mass in zip((0, 6), masses, strict=True):
        world.spawn(Position(x, 0), Crowd(5, mass))
    world.run(crowd_separate)
    assert [x for x, _ in places(world)] == pytest.approx(xs)


def test_those_apart_or_at_no_real_place_stay_put():
    world = World()
    for x in (0, 10, math.inf, math.inf):
        world.spawn(Position(x, 0), Crowd(5))
    world.run(crowd_separate)
    assert [x for x, _ in places(world)] == [0, 10, math.inf, math.inf]


def test_a_crowd_on_one_spot_spreads_out_around_it():
    world = World()
    for _ in range(200):
        world.spawn(Position(50, 50), Crowd(4))
    world.add_systems(crowd_separate)
    world.step(300)
    assert least_gap(world) > 7.5
    assert np.mean(places(world), axis=0) == pytest.approx((50, 50), abs=8)


def test_the_pairs_tried_grow_no_faster_than_the_crowd():
    assert len(neighbours(np.zeros((2, 5000)), 8, 10)[0]) <= 5000 * 20


def test_a_giant_clears_its_circle():
    world, rng = World(), Random(1)
    world.spawn(Position(0, 0), Crowd(60, math.inf))
    for _ in range(100):
        world.spawn(Position(rng.uniform(-60, 60), rng.uniform(-60, 60)), Crowd(2))
    world.add_systems(crowd_separate)
    world.step(80)
    giant, *rest = places(world)
    assert giant == (0, 0)
    assert min(math.hypot(*place) for place in rest) > 61


def test_the_result_does_not_depend_on_slot_order():
    results = []
    for churn in (False, True):
        world, rng = World(), Random(2)
        extras = [world.spawn(Position(), Crowd(4)) for _ in range(40 * churn)]
        for _ in range(150):
            world.spawn(Position(rng.randrange(9), rng.randrange(9)), Crowd(rng.choice([3, 4, 12])))
        world.add_systems(crowd_separate)
        for extra in extras:
            world.table(Position, Crowd, without=(Still,))
            world.despawn(extra)
        world.step(10)
        results.append(places(world))
    assert results[0] == results[1]


@pytest.mark.parametrize("arguments", [(0,), (math.nan,), (4, 0), (4, math.nan)])
def test_a_size_or_mass_that_makes_no_sense_is_refused(arguments):
    with pytest.raises(BadValue, match="above 0"):
        Crowd(*arguments)
