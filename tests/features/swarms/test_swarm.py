import copy
import math
import random

import numpy as np
import pytest

from engine.assets.images.image import Image
from engine.core.errors import BadType, BadValue, NotFound
from engine.core.rect import Rect
from engine.core.world import World
from engine.features.swarms.swarm import Swarm, move_swarms

DOT = Image.solid(1, 1)


def moved(swarm, ticks):
    world = World()
    world.add_systems(move_swarms)
    world.spawn(swarm)
    world.step(ticks)
    return swarm


def test_single_values_are_spread_over_the_new_sprites():
    swarm = Swarm(DOT)
    swarm.add([1, 2, 3], 7, vy=9)
    swarm.add(4, 8, count=2)
    swarm.add([], [])
    assert len(swarm) == 5
    assert swarm.y.tolist() == [7, 7, 7, 8, 8]
    assert swarm.vy.tolist() == [9, 9, 9, 0, 0]
    assert swarm.x.dtype == np.float32


def test_columns_appear_when_used_with_neutral_values():
    swarm = Swarm(DOT, extra=["heat"])
    swarm.add(0, 0)
    assert list(swarm.columns) == ["x", "y", "vx", "vy", "heat"]
    swarm.add(0, 0, alpha=0.5, tint="red", charge=3)
    swarm.scale[0] = 2
    assert swarm.alpha.tolist() == [1, 0.5]
    assert swarm.tint.tolist() == [[255, 255, 255, 255], [255, 0, 0, 255]]
    assert swarm.charge.tolist() == [0, 3]
    assert swarm.scale.tolist() == [2, 1]


@pytest.mark.parametrize(
    "tint", [(0, 0, 255), "blue", ["blue", "blue"], [(0, 0, 255)] * 2, np.array([0, 0, 255])]
)
def test_a_tint_is_one_colour_or_one_each(tint):
    swarm = Swarm(DOT)
    swarm.add([0, 1], 0, tint=tint)
    assert swarm.tint.tolist() == [[0, 0, 255, 255]] * 2


def test_assignment_writes_into_the_column():
    swarm = Swarm(DOT)
    swarm.add([1, 2], 0)
    swarm.y = swarm.x
    swarm.x += 10
    swarm.vx = 3
    assert [column.tolist() for column in swarm.columns.values()][:3] == [[11, 12], [1, 2], [3, 3]]


def test_adding_removing_and_copying_agree_with_a_list():
    chance, swarm, model = random.Random(3), Swarm(DOT), []
    for turn in range(300):
        fresh = [turn * 100 + n for n in range(chance.randrange(60))]
        swarm.add(fresh, 0, own=fresh)
        model += fresh
        if chance.random() < 0.3:
            mask = [chance.random() < 0.4 for _ in model]
            assert swarm.remove(np.array(mask, bool)) == sum(mask)
            model = [value for value, gone in zip(model, mask, strict=True) if not gone]
        if chance.random() < 0.1:
            swarm = copy.deepcopy(swarm)
        assert swarm.x.tolist() == swarm.own.tolist() == model
    swarm.clear()
    assert not len(swarm)


def test_sprites_move_by_their_velocity():
    swarm = Swarm(DOT)
    swarm.add(0, 10, [60, -30], 6)
    moved(swarm, 60)
    assert swarm.x == pytest.approx([60, -30], abs=1e-3)
    assert swarm.y == pytest.approx([16, 16], abs=1e-3)


def test_wrapping_keeps_every_sprite_inside_at_any_speed():
    chance, swarm = np.random.default_rng(1), Swarm(DOT, wrap=(-10, 5, 30, 20))
    x, vx = chance.uniform(-10, 20, 70_000), chance.uniform(-1e4, 1e4, 70_000)
    swarm.add(x, 5, vx, -3e-5)
    moved(swarm, 1)
    assert ((swarm.x >= -10) & (swarm.x < 20) & (swarm.y >= 5) & (swarm.y < 25)).all()
    assert np.abs((swarm.x - (x + vx / 60) + 15) % 30 - 15).max() < 1e-3


@pytest.mark.filterwarnings("error")
def test_a_sprite_written_to_nowhere_harms_no_other():
    swarm = Swarm(DOT, wrap=Rect(0, 0, 10, 10))
    swarm.add([1, 2, 3], 0)
    swarm.x[:2] = math.nan, math.inf
    assert np.array_equal(moved(swarm, 2).x, [math.nan, math.nan, 3], equal_nan=True)


@pytest.mark.parametrize(
    ("mistake", "error", "message"),
    [
        (lambda s: s.add([1, 2], [1, 2, 3], new=1), BadValue, "3 values for 2"),
        (lambda s: s.add(math.nan, 0, new=1), BadValue, "NaN"),
        (lambda s: s.add([[1]], 0), BadValue, "shape"),
        (lambda s: s.add("a", 0), BadType, "numbers"),
        (lambda s: s.add(0, 0, count=-1), BadValue, "count"),
        (lambda s: s.add(0, 0, count=10**10), BadValue, "at most"),
        (lambda s: s.add(0, 0, layer=1), BadValue, "another name"),
        (lambda s: s.remove([0, 1]), BadValue, "booleans"),
        (lambda s: s.remove([True]), BadValue, "2 booleans"),
        (lambda s: setattr(s, "alpha", [1, 2, 3]), BadValue, "3 values for 2"),
        (lambda s: setattr(s, "alhpa", 1), NotFound, "Did you mean 'alpha'"),
        (lambda s: setattr(s, "wrap", (0, 0, 0, 5)), BadValue, "wrap"),
        (lambda s: setattr(s, "images", "dot.png"), BadType, "Image"),
    ],
)
def test_mistakes_fail_at_the_call_and_change_nothing(mistake, error, message):
    swarm = Swarm(DOT)
    swarm.add([1, 2], 0)
    with pytest.raises(error, match=message):
        mistake(swarm)
    assert repr(swarm) == "<Swarm of 2: x, y, vx, vy>"
