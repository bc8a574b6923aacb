"""What stands is parked as it is drawn. Neither the game nor its pictures may show that."""

from dataclasses import dataclass
from math import inf

import esper
import numpy as np
import pytest

from engine import (
    Box,
    Camera,
    Game,
    Image,
    Parent,
    Position,
    Rect,
    ScreenWrap,
    Sprite,
    Still,
    Velocity,
    YSorted,
    collisions,
    standard_systems,
    tween,
)
from engine.features.motion import standing
from engine.features.motion.parked_movers import parked_movers
from engine.render.painter import Painter

DOT = Image.solid(4, 4, "red")
WRAP = ScreenWrap(Rect(0, 0, 200, 100))


@dataclass(slots=True)
class Holder:
    place: Position


@pytest.fixture(autouse=True)
def small_and_soon(monkeypatch):
    monkeypatch.setattr(standing, "_WORTH_IT", 200)
    monkeypatch.setattr(standing, "_LOOK_EVERY", 4)


def spawn_one(world):
    chance = world.random
    x, y = (chance.choice([7, 0, -0.0, np.float32(3), *[chance.uniform(0, 99)] * 20]) for _ in "xy")
    world.spawn(Position(x, y), Sprite(DOT), *[Box(1, 1)] * (chance.random() < 0.1))


def meddle(world):
    chance = world.random
    for _ in range(chance.choice([0, 0, 0, 1, 5])):
        entity = chance.choice(world.query(Sprite))[0]
        match chance.randrange(11):
            case 0 if entity > 1:
                world.despawn(entity)
            case 1:
                spawn_one(world)
            case 2:
                world.get(entity, Position).x += 9
            case 3:
                esper.component_for_entity(entity, Position).y = 50
            case 4:
                world.add(entity, Position(300, 5), WRAP)
            case 5:
                world.add(entity, Still()) if chance.random() < 0.5 else world.remove(entity, Still)
            case 6:
                world.spawn(Holder(world.get(entity, Position)))
            case 7:
                world.get(entity, Position).teleport(5, 5)
            case 8 if world.tick > 60:
                world.add(entity, Velocity(40, 0))
            case 9 if world.tick > 60 and entity > 1:
                world.add(entity, Parent(1))
            case 10 if world.tick > 60:
                tween(world, entity, Position, 0.1, x=9)
    if world.tick % 9 == 0:
        for _, holder in world.query(Holder):
            assert type(holder.place) is Position
            holder.place.y += 1
    if world.tick % 25 == 0:
        world.single(Camera)[1].center = world.tick, 90
    if world.tick == 47:
        world.add_resource(YSorted())


def picture(sim, painter):
    batches = [batch for pane in sim.frame(painter, 0.5).panes for batch in pane.batches]
    return [(batch.x.tolist(), batch.y.tolist()) for batch in batches]


def history(seed, movers):
    def scene(world):
        for _ in range(400):
            spawn_one(world)
        for number in range(movers):
            world.spawn(Position(number / 2, 9.0), Velocity(60, 30), WRAP)
        world.spawn(Camera(world.size))
        world.add_systems(meddle, standard_systems)

    sim, painter, seen, most = Game("Standing", scene).simulate(seed), Painter(), [], 0
    for tick in range(100):
        sim.step()
        seen.append(picture(sim, painter))
        parked = parked_movers(sim.world)
        most = max(most, parked.count - parked.moving)
        if tick % 7 == 0:
            seen.append(list(collisions(sim.world, Box, Box)))
        if tick == 40:
            sim.restore(sim.snapshot())
    return [*seen, repr(sim.world.query(Position)), sim.digest()], most


@pytest.mark.parametrize("movers", [0, 250])
@pytest.mark.parametrize("seed", range(3))
def test_a_game_runs_and_looks_the_same_as_one_read_anew_in_each_frame(seed, movers, monkeypatch):
    parked, most = history(seed, movers)
    assert most > 200
    monkeypatch.setattr(standing, "_WORTH_IT", inf)
    monkeypatch.setattr(standing, "_differ", lambda a, b: True)
    assert history(seed, movers) == (parked, 0)


def drawn_for_a_while(*systems):
    def scene(world):
        for number in range(300):
            world.spawn(Position(number, 5), Sprite(DOT))
        world.add_systems(systems)

    sim, painter = Game("Standing", scene).simulate(), Painter()
    for _ in range(20):
        sim.step()
        sim.frame(painter)
    return sim, painter


def test_a_write_to_what_has_stood_shows_in_the_next_frame():
    sim, painter = drawn_for_a_while()
    assert parked_movers(sim.world).count == 300
    position = sim.world.get(1, Position)
    assert (type(position), repr(position)) == (Position, "Position(x=0, y=5)")
    for y in 40, 60:
        position.y = y
        assert sim.frame(painter).panes[0].batches[0].y[0] == y


def test_what_a_game_reads_on_each_tick_is_left_alone():
    sim, _ = drawn_for_a_while(lambda world: world.query(Position))
    assert parked_movers(sim.world).count == 0
    assert not sim.world._parked_kinds
