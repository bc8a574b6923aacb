"""Random maps with slopes and moving solids, judged by geometry that the mover doesn't use."""

from dataclasses import dataclass

import pytest

from engine import (
    Box,
    Circle,
    Crushed,
    Game,
    Gravity,
    PathFollower,
    Platformer,
    Position,
    Solid,
    TileCollider,
    TileMap,
    Velocity,
    standard_systems,
)  # fmt: skip
from engine.features.collision.convex import gap_to, ways_out
from engine.features.tiles.geometry import solid_geometry
from tests.features.ground.levels import box, tiles

SIDE = 12


@dataclass(slots=True)
class Wild: ...


@dataclass(slots=True)
class Blade: ...


def steer(world):
    chance = world.random
    for _, _, velocity in world.query(Wild, Velocity):
        if chance.random() < 0.2:
            speed = chance.choice([60, 400, 6000])
            velocity.x, velocity.y = chance.uniform(-speed, speed), chance.uniform(-speed, speed)
    for _, body in world.query(Platformer):
        if chance.random() < 0.1:
            body.run, body.climb = chance.choice([-1, 0, 1]), chance.choice([-1, 0, 0, 1])
            body.jump = not body.jump


def cave(world):
    chance = world.random
    inner = [chance.choices("." * 30 + "##/`abAB_!7F-H", k=SIDE - 2) for _ in range(SIDE - 2)]
    rows = ["#" * SIDE, *("#" + "".join(row) + "#" for row in inner), "#" * SIDE]
    world.spawn(tiles(rows))
    world.add_resource(Gravity(0, chance.choice([900, 900, 0])))
    free = [(x * 16 + 8, y * 16 + 8) for y in range(SIDE) for x in range(SIDE) if rows[y][x] == "."]
    chance.shuffle(free)
    for shape in Box(30, 6), Box(8, 24), Circle(9):
        path = PathFollower([free.pop(), free.pop()], chance.choice([30, 120, 900]))
        world.spawn(Solid(one_way=chance.random() < 0.2), shape, Position(*path.points[0]), path)
    for _ in range(2):
        size = chance.uniform(4, 16), chance.uniform(4, 16)
        box(world, *free.pop(), Wild(), size=size)
        box(world, *free.pop(), Platformer(chance.choice([110, 600]), player=None), size=size)
        box(world, *free.pop(), Solid(pushable=True), size=(12, 12))
    world.add_systems(steer, standard_systems)


def corners(at, shape):
    w, h = shape.w / 2, shape.h / 2
    return [(at.x - w, at.y - h), (at.x + w, at.y - h), (at.x + w, at.y + h), (at.x - w, at.y + h)]


def is_inside(a, b):
    return min(depth for depth, _ in ways_out(a, b)) > 1e-3


@pytest.mark.parametrize("seed", [*range(11), 87])
def test_a_box_is_never_inside_a_solid_in_silence_and_never_gets_out(seed):
    sim = Game("Cave", cave).simulate(seed)
    world = sim.world
    walls = {p.cell: p.corners for p in solid_geometry(world.single(TileMap)[1]) if not p.one_way}
    for _ in range(150):
        told = len(world.events(Crushed))
        sim.step()
        crushed = {event.entity for event in world.events(Crushed)[told:]}
        for entity, _, at, shape in world.query(TileCollider, Position, Box):
            own, (column, row) = corners(at, shape), (int(at.x // 16), int(at.y // 16))
            assert 16 < at.x < 16 * SIDE - 16 and 16 < at.y < 16 * SIDE - 16
            if entity in crushed:
                continue
            for cell in [(column + dx, row + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1)]:
                assert cell not in walls or not is_inside(own, walls[cell]), (world.tick, entity)
            for other, solid, place in world.query(Solid, Position):
                if other == entity or solid.one_way or place.distance_to(at) > 30:
                    continue
                if circle := world.find(other, Circle):
                    assert gap_to(tuple(place), own)[0] > circle.radius - 1e-3, (world.tick, entity)
                elif not (world.has(entity, Solid) and other in crushed):
                    theirs = corners(place, world.get(other, Box))
                    assert not is_inside(own, theirs), (world.tick, entity, other)


@pytest.mark.parametrize("seed", range(10))
def test_a_box_never_tunnels_through_a_thin_wall_still_or_moving(seed):
    def divided_cave(world):
        cave(world)
        chance, middle = world.random, 8 * SIDE
        ends = [(chance.uniform(50, 140), middle) for _ in range(2)]
        path = PathFollower(ends, chance.choice([0, 40, 2000]))
        world.spawn(Blade(), Solid(), Box(0.5, 16 * SIDE), Position(*ends[0]), path)

    sim = Game("Cave", divided_cave).simulate(seed)
    world, sides = sim.world, {}
    _, _, blade = world.single(Blade, Position)
    for _ in range(120):
        sim.step()
        for entity, collider, at in world.query(TileCollider, Position):
            side = at.x < blade.x
            if collider.crushed:
                sides.pop(entity, None)
            else:
                assert sides.setdefault(entity, side) == side, (world.tick, entity)


@pytest.mark.parametrize("seed", range(8))
def test_it_comes_out_the_same_after_a_restore(seed):
    game = Game("Cave", cave)
    sim, twin = game.simulate(seed), game.simulate(seed)
    sim.step(10 + seed * 7 % 60)
    snapshot = sim.snapshot()
    sim.step(60)
    expected = sim.digest()
    for each in sim, twin:
        each.restore(snapshot)
        each.step(60)
        assert each.digest() == expected
