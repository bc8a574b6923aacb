"""Queries among many entities, where they go through arrays that are kept between calls."""

import gc
from math import inf, nan
from random import Random

import esper
import pytest

from engine import (
    BadType,
    Box,
    Circle,
    Game,
    Image,
    Mask,
    Polygon,
    Position,
    Rect,
    Rotation,
    ScreenWrap,
    Sprite,
    Still,
    Velocity,
    World,
    entities_at,
    entities_in_circle,
    entities_in_rect,
    nearest,
    raycast,
    standard_systems,
)
from engine.features.collision import spatial
from engine.features.collision.collider import collider_of
from engine.features.motion.parked_movers import parked_movers
from tests.work import growth

SIDE = 400
SHAPES = Box(9, 5), Circle(4), Mask.circle(5), Polygon([(0, -6), (6, 6), (-6, 6)])


def answers(world, a, b):
    return (
        entities_at(world, a),
        entities_in_rect(world, Rect.around(a, 50, 30)),
        entities_in_circle(world, a, 25),
        raycast(world, a, b),
        raycast(world, a, (a[0], b[1]), ignore=range(0, 999, 2)),
        nearest(world, a),
        nearest(world, a, ignore=range(0, 999, 2)),
    )


def by_trying_every_entity(monkeypatch, world, a, b):
    shaped = [e for e, _ in world.query(Position) if any(world.has(e, type(s)) for s in SHAPES)]
    everyone = [collider_of(world, entity) for entity in shaped]
    with monkeypatch.context() as patch:
        patch.setattr(spatial, "_MANY", inf)
        patch.setattr(spatial, "_near", lambda *_: everyone)
        patch.setattr(spatial, "_along", lambda *_: [(0, each) for each in everyone])
        return answers(world, a, b)


@pytest.mark.parametrize("seed", range(4))
def test_queries_are_exact_after_any_change_between_two_of_them(seed, monkeypatch):
    chance, wrap = Random(seed), ScreenWrap(Rect(0, 0, SIDE, SIDE))

    def point():
        return chance.uniform(-5, SIDE + 5), chance.uniform(-5, SIDE + 5)

    def spawn(world, at):
        extras = [Velocity(*point()), Sprite(Image.solid(9, 9)), chance.choice(SHAPES)]
        extras += chance.sample([Rotation(30), Still(), *[wrap] * (seed % 2)], chance.randrange(2))
        world.spawn(Position(*at), *extras[: chance.choice([2, 9, 9, 9])])

    def scene(world):
        for _ in range(260):
            spawn(world, point())
        world.add_systems(standard_systems)

    def change(kind, world, entity, x, y):
        position = world.get(entity, Position)
        match kind:
            case 0:
                position.x, position.y = x, y
            case 1:
                # The second number may well be made where the first one was.
                position.x = 0.0
                position.x, position.y = x + 0.5, int(y)
            case 2:
                world.add(entity, Position(x, y))
            case 3:
                world.despawn(nearest(world, (x, y)))
            case 4:
                spawn(world, (x, y))
            case 5:
                world.get(nearest(world, (x, y)), Sprite).scale = 6
            case 6:
                sim.step(2)
            case 7:
                sim.restore(start)
            case 8:
                world.run(lambda _: esper.add_component(entity, Position(x, y)))
            case 9:
                world.get(nearest(world, (x, y)), Position).y = chance.choice([nan, inf])

    sim = Game("Places", scene).simulate()
    start = sim.snapshot()
    for kind in chance.sample(range(10), 10) * 2:
        a, b = point(), point()
        answers(sim.world, a, b)
        change(kind, sim.world, chance.choice(sim.world.query())[0], *a)
        assert answers(sim.world, a, b) == by_trying_every_entity(monkeypatch, sim.world, a, b)


def row_of(n, *extras):
    world = World()
    for i in range(n):
        world.spawn(Position(i * 20.0, 0.0), Box(8, 8), *(extra() for extra in extras))
    return world


def test_parked_movers_are_found_where_they_are_and_stay_parked():
    world = row_of(400, lambda: Velocity(0, 6000))
    world.add_systems(standard_systems)
    for tick in range(1, 9):
        world.step()
        assert entities_at(world, (tick * 20, tick * 100)) == [tick + 1]
        assert nearest(world, (0, tick * 100), within=1) == 1
    assert parked_movers(world).count > 380
    world.get(300, Position).y = 0
    assert raycast(world, (0, 0), (9000, 0)).entity == 300


def test_a_world_may_empty_and_fill_again_between_queries():
    world = row_of(300)
    assert nearest(world, (21, 0)) == 2
    for (entity,) in world.query():
        world.despawn(entity)
    gc.collect()
    assert nearest(world, (21, 0)) is None and entities_at(world, (21, 0)) == []
    new = [world.spawn(Position(i * 20, 0), Box(8, 8)) for i in range(200)]
    assert entities_at(world, (21, 0)) == [new[1]]


def test_a_position_that_holds_no_number_is_named_until_it_is_mended():
    world = row_of(300)
    nearest(world, (0, 0))
    world.get(7, Position).x = "far"
    for _ in range(2):
        with pytest.raises(BadType, match="far"):
            nearest(world, (0, 0))
    world.get(7, Position).x = -50
    assert nearest(world, (-60, 0)) == 7


@pytest.mark.parametrize("wraps", [False, True])
def test_a_query_runs_no_python_for_the_entities_that_are_elsewhere(wraps):
    def make(n):
        world = row_of(n, *[lambda: ScreenWrap(Rect(-9, -9, 1e6, 99))] * wraps)
        position = world.get(3, Position)

        def ask():
            position.x += 1
            answers(world, (40, 0), (1e5, 0))

        ask()
        return ask

    assert growth(make, 1000) < 1.1
