"""Parking must be invisible: each test compares with a game in which nothing is parked."""

import copy
import gc
import pickle
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, astuple, dataclass, replace
from fractions import Fraction
from math import inf, nan
from random import Random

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


@dataclass(slots=True)
class Player: ...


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
        entity = chance.choice(world.query())[0]
        if (position := world.find(entity, Position)) is None:
            continue
        assert type(position) is Position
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


def test_a_position_that_was_parked_can_be_given_to_another_world():
    stray = parked_world().get(1, Position)
    sim = Game("Stray", lambda world: esper.create_entity(stray)).simulate()
    sim.restore(sim.snapshot())
    assert sim.world.get(1, Position) == Position(2, 0)


def first_in_table(world, kind):
    return world.table(kind).column(kind)[0]


DOORS = {
    "query": lambda world, kind: world.query(kind)[0][1],
    "single": lambda world, kind: world.single(kind, Player)[1],
    "get": lambda world, kind: world.get(1, kind),
    "find": lambda world, kind: world.find(1, kind),
    "components": lambda world, kind: world.components(1)[1 if kind is Position else 2],
    "remove": lambda world, kind: world.remove(1, kind),
    "table": first_in_table,
    "an optional column": lambda world, kind: world.table(Player).column(kind)[0],
    "the engine's own kinds of table": lambda world, kind: (
        world.table(Position, without=(Still,)).having(kind).components[0]
    ),
    "esper.get_component": lambda world, kind: dict(esper.get_component(kind))[1],
    "esper.get_components": lambda world, kind: esper.get_components(kind, Player)[0][1][0],
    "esper.component_for_entity": lambda world, kind: esper.component_for_entity(1, kind),
    "esper.components_for_entity": lambda world, kind: esper.components_for_entity(1)[
        kind is Velocity
    ],
    "esper.try_component": lambda world, kind: esper.try_component(1, kind),
    "esper.try_components": lambda world, kind: esper.try_components(1, kind, Player)[0],
    "esper.remove_component": lambda world, kind: esper.remove_component(1, kind),
    "esper.try_remove_component": lambda world, kind: esper.try_remove_component(1, kind),
}


@pytest.mark.parametrize("kind", [Position, Velocity])
@pytest.mark.parametrize("door", DOORS)
def test_a_component_has_its_own_class_however_it_is_got_and_for_as_long_as_it_is_held(door, kind):
    world, held = World(), []
    for _ in range(300):
        world.spawn(Position(0, 0), Velocity(60, 0))
    world.add(1, Player())

    def look(world):
        if world.tick == 1:
            assert parked_movers(world).count == 300
            held.append(DOORS[door](world, kind))
        assert type(held[0]) is kind

    world.add_systems(move, look)
    world.step(10)
    moves = 1 if "remove" in door else 10
    assert held == [Position(moves, 0) if kind is Position else Velocity(60, 0)]


def test_what_a_game_keeps_from_the_spawn_is_never_parked():
    world, position, velocity = World(), Position(), Velocity(60, 0)
    world.spawn(position, Velocity(60, 0))
    world.spawn(Position(), velocity)
    world.spawn(world.add_resource(Holder(Position())).place, Velocity(60, 0))
    for _ in range(300):
        world.spawn(Position(), Velocity(60, 0))
    world.add_systems(move)
    for _ in range(5):
        world.step()
        assert parked_movers(world).count == 300
        kept = position, velocity, world.resource(Holder).place
        assert tuple(map(type, kept)) == (Position, Velocity, Position)


def test_rows_and_columns_that_a_game_keeps_stay_plain():
    for keep in (lambda w: w.query(Position), lambda w: [w.table(Position).column(Position)]):
        world = parked_world()
        kept = keep(world)
        world.step(10)
        assert {type(row[-1]) for row in kept} == {Position}


def test_a_look_at_a_few_leaves_the_rest_parked():
    world = parked_world(1000)
    world.add(1, Player())
    world.add_systems(
        lambda world: world.query(Position, Player),
        lambda world: world.get(2, Position),
        lambda world: esper.component_for_entity(3, Velocity),
    )
    world.step(5)
    assert parked_movers(world).count == 997


def test_colliders_wake_nothing_and_keep_nothing_from_being_parked():
    world = World()
    for number in range(300):
        world.spawn(Position(9 * number, 0), Velocity(60, 0), Box(3, 3))
    world.add_systems(lambda world: list(collisions(world, Box, Box)), move)
    for _ in range(4):
        world.step()
        assert parked_movers(world).count == 300


def test_settling_leaves_plain_objects_and_does_not_count_against_parking():
    world = parked_world()
    for tick in range(2, 8):
        world._settle()
        assert [(type(c), c.x) for c in world._entities[1].values()] == [
            (Position, tick),
            (Velocity, 60),
        ]
        world.step()
        assert parked_movers(world).count == 300


def read_by_query(world, chance):
    return [position for _, position in world.query(Position)]


def read_by_get(world, chance):
    return [world.get(chance.randint(1, 20_000), Position) for _ in range(200)]


@pytest.mark.parametrize("read", [read_by_query, read_by_get])
def test_threads_that_only_read_20_000_movers_cost_none_of_them_a_tick(read):
    world, done = parked_world(20_000), threading.Event()

    def keep_reading(seed):
        chance = Random(seed)
        while True:
            for position in read(world, chance):
                assert type(position) is Position
                assert position.x % 1 == position.y == 0
            if done.is_set():
                return

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-4)
    with ThreadPoolExecutor() as pool:
        try:
            readers = [pool.submit(keep_reading, seed) for seed in range(2)]
            world.step(30)
        finally:
            done.set()
            sys.setswitchinterval(interval)
    for reader in readers:
        reader.result()
    assert [p.x for _, p in world.query(Position)] == list(range(32, 20_032))
