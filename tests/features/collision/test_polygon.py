from dataclasses import dataclass
from random import Random

import pytest

from engine import (
    BadType,
    BadValue,
    Box,
    Circle,
    Game,
    Mask,
    Position,
    Rotation,
    Velocity,
    World,
    collisions,
    contact,
    entities_at,
    raycast,
)
from engine.features.collision.polygon import Polygon

CUP = Polygon(
    [(-30, -20), (-20, -20), (-20, 10), (20, 10), (20, -20), (30, -20), (30, 20), (-30, 20)]
)
OTHERS = [Box(8, 8), Box(8, 8, turns=True), Circle(4), Mask.solid(8, 8)]
OTHERS += [Polygon([(-4, -4), (4, -4), (0, 0), (4, 4), (-4, 4)])]


@dataclass
class Thing: ...


def pair(shape, x, y, *more, degrees=0):
    world = World()
    thing = world.spawn(Thing(), Position(x, y), Rotation(), shape, *more)
    return world, thing, world.spawn(Position(), Rotation(degrees), CUP)


@pytest.mark.parametrize("shape", OTHERS)
def test_a_dent_is_empty_until_the_polygon_turns(shape):
    assert not collisions(pair(shape, 0, -14)[0], Thing, Polygon)
    assert collisions(pair(shape, 0, -14, degrees=180)[0], Thing, Polygon)


@pytest.mark.parametrize("shape", OTHERS)
def test_a_sweep_into_the_dent_meets_its_floor(shape):
    world, thing, cup = pair(shape, 0, 100, Velocity(0, 12000))
    touch = contact(world, thing, cup)
    assert touch.normal == (0, -1)
    assert (touch.point[1], touch.depth) == pytest.approx((10, 94), abs=0.01)


@pytest.mark.parametrize("shape", OTHERS)
def test_the_way_out_never_leads_into_another_piece(shape):
    random, met = Random(1), 0
    for _ in range(25):
        x, y = random.uniform(-30, 30), random.uniform(-20, 20)
        world, thing, cup = pair(shape, x, y, degrees=random.choice([0, 33]))
        if touch := contact(world, thing, cup, swept=False):
            met += 1
            (nx, ny), far = touch.normal, touch.depth + (1.5 if type(shape) is Mask else 1e-5)
            world.get(thing, Position).teleport(x + nx * far, y + ny * far)
            assert contact(world, thing, cup, swept=False) is None
            assert touch.depth < 20
    assert met > 10


def test_points_and_rays_see_the_outline():
    world, _, cup = pair(Circle(1), 500, 500)
    assert [entities_at(world, point) for point in [(0, 0), (25, 0), (0, 15)]] == [[], [cup], [cup]]
    hit = raycast(world, (0, 0), (100, 0))
    assert (hit.normal, hit.distance, hit.cell) == ((-1, 0), pytest.approx(20), None)


def test_a_box_turns_only_if_told_to():
    world = World()
    upright = world.spawn(Position(), Rotation(90), Box(40, 4))
    turned = world.spawn(Position(), Rotation(90), Box(40, 4, turns=True))
    assert (entities_at(world, (15, 0)), entities_at(world, (0, 15))) == ([upright], [turned])


@pytest.mark.parametrize(
    ("points", "error"),
    [
        ([(0, 0), (1, 1)], BadValue),
        ([(0, 0), (9, 9), (9, 0), (0, 5)], BadValue),
        ([(0, 0), (1, 0), (0, float("nan"))], BadValue),
        ([1, 2, 3], BadType),
    ],
)
def test_what_is_no_outline_is_refused(points, error):
    with pytest.raises(error, match="Polygon"):
        Polygon(points)


def cups(world):
    world.spawn(Position(), CUP)


def test_a_polygon_collides_after_a_load():
    sim = Game("Cups", cups).simulate()
    sim.world.save()
    sim.step()
    sim.world.load()
    sim.step()
    assert entities_at(sim.world, (25, 0)) and not entities_at(sim.world, (0, 0))
