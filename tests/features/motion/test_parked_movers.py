"""Parking must be invisible: each test compares with a game in which nothing is parked."""

import copy
import gc
import pickle
import weakref
from dataclasses import asdict, astuple, dataclass, replace
from fractions import Fraction
from math import inf, nan

import esper
import numpy as np
import pytest

from engine import (
    Box,
    Game,
    Position,
    Rect,
    ScreenWrap,
    Still,
    Velocity,
    World,
    collisions,
    move,
    nearest,
    standard_systems,
)
from engine.features.motion import parked_movers as module
from engine.features.motion.parked_movers import parked_movers

WRAP = ScreenWrap(Rect(0, 0, 400, 300))


@dataclass(slots=True)
class Holder:
    place: Position


def parked_world(count=300):
    world = World()
    for number in range(count):
        world.spawn(Position(number, 0), Velocity(60, 0))
    world.add_systems(move)
    world.step(2)
    assert parked_movers(world).count == count
    return world


def spawn_mover(world):
    chance = world.random
    speed = chance.choice([0, 60, -0.0, inf, nan, *(chance.uniform(-900, 900) for _ in range(20))])
    extras = chance.sample([WRAP, Box(3, 3), Velocity(speed, chance.randrange(-99, 99))], k=3)
    world.spawn(Position(chance.uniform(0, 400), 7), *extras[: chance.choice([2, 3, 3, 3])])


def meddle(world):
    chance = world.random
    for _ in range(chance.choice([0, 0, 1, 5, 40])):
        entity, position = chance.choice(world.query(Position))
        velocity = world.find(entity, Velocity) or Velocity()
        match chance.randrange(11):
            case 0:
                world.despawn(entity)
            case 1:
                spawn_mover(world)
            case 2:
                position.x = chance.randrange(500)
            case 3:
                velocity.y = position.y
            case 4:
                world.add(entity, Velocity(1, 2.5))
            case 5:
                world.remove(entity, Velocity)
            case 6:
                world.add(entity, Still()) if chance.random() < 0.5 else world.remove(entity, Still)
            case 7:
                world.spawn(Holder(position))
            case 8:
                world.spawn(world.remove(entity, Position), Velocity(3, 3))
            case 9:
                position.teleport(5, 5)
            case 10 if chance.random() < 0.2:
                esper.create_entity(esper.remove_component(entity, Position), Velocity(4, 4))


def crowded(world):
    for _ in range(400):
        spawn_mover(world)
    world.add_systems(meddle, standard_systems)


def history(seed):
    sim, seen, most = Game("Parked", crowded).simulate(seed), [], 0
    for tick in range(150):
        sim.step()
        most = max(most, parked_movers(sim.world).count)
        if tick % 7 == 0:
            with np.errstate(all="ignore"):
                seen += [list(collisions(sim.world, Box, Box)), nearest(sim.world, (200, 100))]
        if tick % 40 == 29:
            seen.append(sim.digest())
        if tick == 100:
            sim.restore(sim.snapshot())
    return [*seen, sim.digest()], most


@pytest.mark.parametrize("seed", range(8))
def test_a_game_runs_the_same_with_and_without_parking(seed, monkeypatch):
    parked, most = history(seed)
    assert most > 200
    monkeypatch.setattr(module, "_WORTH_IT", inf)
    assert history(seed) == (parked, 0)


@pytest.mark.parametrize(
    "read",
    [
        repr,
        tuple,
        astuple,
        asdict,
        replace,
        copy.copy,
        copy.deepcopy,
        lambda position: pickle.loads(pickle.dumps(position)),
        lambda position: position == Position(2.0, 0.0),
        lambda position: Position(2.0, 0.0) == position,
        lambda position: Position().distance_to(position),
    ],
)
def test_a_parked_position_reads_as_a_plain_one(read):
    found, expected = read(parked_world().get(1, Position)), read(Position(2.0, 0.0))
    assert (type(found), found) == (type(expected), expected)


def test_whole_numbers_come_back_whole_and_components_have_their_own_classes():
    position, velocity = parked_world().components(1)
    assert (type(position), type(velocity), repr(velocity.x)) == (Position, Velocity, "60")


def test_other_kinds_of_number_keep_their_own_arithmetic():
    world = parked_world()
    speeds = [np.float32(0.1), Fraction(1, 3)] * 10
    entities = [world.spawn(Position(), Velocity(speed, 0)) for speed in speeds]
    world.step(2)
    for entity, speed in zip(entities, speeds, strict=True):
        assert repr(world.get(entity, Position).x) == repr(speed * world.dt + speed * world.dt)


def test_one_velocity_that_esper_gave_to_many_steers_them_all():
    world, wind = World(), Velocity(60, 0)
    with world.esper():
        for _ in range(300):
            esper.create_entity(Position(), wind)
    world.add_systems(move)
    world.step(5)
    wind.x = -60
    world.step(2)
    assert {position.x for _, position in world.query(Position)} == {3}


def test_a_position_outlives_its_entity_and_its_world():
    world = parked_world()
    despawned, kept, gone = world.get(1, Position), world.get(2, Position), weakref.ref(world)
    world.despawn(1)
    world.spawn(Position(999, 0), Velocity(60, 0))
    world.step(3)
    gc.disable()
    try:
        del world
        assert gone() is None
    finally:
        gc.enable()
    assert (despawned.x, kept.x) == (2, 6)


def test_entities_are_parked_again_after_one_look_but_not_under_a_loop_of_the_games_own():
    world = parked_world()

    def look(world):
        return [position.x for _, position in world.query(Position)]

    look(world)
    world.step(5)
    assert parked_movers(world).count == 300
    world.add_systems(look)
    world.step(10)
    world.run(move)
    assert parked_movers(world).count == 0


def test_plain_esper_calls_file_a_parked_component_under_its_own_class():
    world = parked_world()
    with world.esper():
        esper.add_component(1, esper.remove_component(1, Velocity))
        assert esper.has_component(1, Velocity)
        world.add(1, Velocity(1, 2))
        heir = esper.create_entity(esper.remove_component(2, Position))
        assert world.has(heir, Position)
        for component in esper.components_for_entity(3):
            esper.remove_component(3, type(component))
    assert world.get(1, Velocity) == Velocity(1, 2)
    assert world.components(3) == ()
    assert type(world.get(4, Position))(1, 2) == Position(1, 2)


def test_a_snapshot_holds_the_real_class_when_esper_has_filed_only_parked_ones():
    stray = parked_world().get(1, Position)
    sim = Game("Stray", lambda world: esper.create_entity(stray)).simulate()
    sim.restore(sim.snapshot())
    assert sim.world.get(1, Position) == Position(2, 0)


def test_parked_and_plain_movers_follow_the_same_dt():
    world = parked_world()
    world.dt, plain = 0.5, world.spawn(Position(2, 0), Velocity(60, 0))
    world.step()
    assert world.get(1, Position) == world.get(plain, Position) == Position(32, 0)
