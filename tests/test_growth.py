"""No call's work grows faster than its job. benchmarks/sweep times the same for every name."""

import math
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from random import Random
from tempfile import mkdtemp
from unittest.mock import patch

import esper
import numpy as np
import pytest

from engine import (
    BadValue,
    Box,
    Emit,
    Game,
    Grid,
    GridMover,
    Label,
    Levels,
    Listens,
    Position,
    Rotation,
    Script,
    ScriptEnded,
    Solid,
    Tile,
    TileLayer,
    TileMap,
    Tileset,
    Velocity,
    Wait,
    WaitFor,
    World,
    attach,
    eased,
    find_path,
    grow_tail,
    path_distances,
    run_scripts,
    run_tweens,
    slide,
    standard_systems,
    tail_of,
    tween,
)
from tests import ldtk_files
from tests.work import growth

FLAT, LINEAR = 1.5, 12


@dataclass(frozen=True)
class Ping:
    value: object = 0


@dataclass
class Mark:
    pass


def chain_of(n):
    world = World()
    entities = [world.spawn(Position(i, 0)) for i in range(n)]

    def link():
        for parent, child in pairwise(entities):
            attach(world, child, parent)

    return world, entities, link


def test_attaching_a_chain_is_linear():
    assert growth(lambda n: chain_of(n)[2]) < LINEAR


def test_a_cycle_is_refused_however_long_it_is():
    world, entities, link = chain_of(60)
    link()
    for child in entities:
        with pytest.raises(BadValue, match="cycle"):
            attach(world, child, entities[-1])


@pytest.mark.parametrize("change", ["create", "delete", "add", "remove"])
def test_a_plain_esper_change_costs_nothing_for_the_other_entities(change):
    def make(n):
        world = World()
        for i in range(n):
            world.spawn(Position(i, 0), Mark())

        def look():
            return world.query(Position, Mark), world.table(Position, without=(Velocity,))

        def system(world):
            {
                "create": lambda: esper.create_entity(Position(), Mark()),
                "delete": lambda: esper.delete_entity(5, immediate=True),
                "add": lambda: esper.add_component(5, Velocity()),
                "remove": lambda: esper.remove_component(5, Mark),
            }[change]()
            look()

        look()
        return lambda: world.run(system)

    assert growth(make) < FLAT


@pytest.mark.parametrize("seed", range(8))
def test_queries_and_restores_see_every_mix_of_esper_and_world_changes(seed):
    chance, kinds = Random(seed), (Position, Mark, Ping)
    sim = Game("Mixed", lambda world: None).simulate()

    def meddle(world):
        for _ in range(chance.randrange(1, 5)):
            entity = chance.choice([*esper.get_entities()] or [esper.create_entity()])
            kind, some = chance.choice(kinds), chance.sample(kinds, chance.randrange(4))
            call, *arguments = chance.choice([
                (esper.create_entity, *(each() for each in some)),
                (world.spawn, *(each() for each in some)),
                (esper.add_component, entity, kind()),
                (world.add, entity, kind()),
                (esper.try_remove_component, entity, kind),
                (world.remove, entity, kind),
                (esper.delete_entity, entity, chance.random() < 0.5),
                (world.despawn, entity),
            ])  # fmt: skip
            call(*arguments)

    def check(world):
        for wanted, unwanted in ((), ()), ((Position, Mark), ()), ((Mark,), (Ping,)):
            expected = [
                (entity, *(id(world.get(entity, kind)) for kind in wanted))
                for entity in sorted(esper.get_entities())
                if esper.has_components(entity, *wanted)
                and not any(esper.has_component(entity, kind) for kind in unwanted)
            ]
            rows = world.query(*wanted, without=unwanted)
            assert [(entity, *map(id, parts)) for entity, *parts in rows] == expected

    moments = []
    for _ in range(60):
        sim.world.run([meddle, check])
        moments.append((sim.snapshot(), sim.digest()))
    for snapshot, digest in moments[::-7]:
        sim.restore(snapshot)
        sim.world.run(check)
        assert sim.digest() == digest


def test_cancelling_timers_is_linear():
    def make(n):
        world = World()
        timers = [world.after(1 + i % 7, Ping(i)) for i in range(n)]
        return lambda: [world.cancel(timer) for timer in timers]

    assert growth(make) < LINEAR


def test_a_cancelled_timer_is_no_part_of_the_state_and_a_restore_brings_it_back():
    sim = Game("Timers", lambda world: [world.after(0.1, Ping(i)) for i in range(5)]).simulate()
    before = sim.snapshot()
    sim.world.cancel(2)
    after = sim.snapshot()
    for snapshot, heard in (after, [0, 2, 3, 4]), (before, [0, 1, 2, 3, 4]):
        sim.restore(snapshot)
        earlier = len(sim.events(Ping))
        sim.step(10)
        assert [ping.value for ping in sim.events(Ping)[earlier:]] == heard


@pytest.mark.parametrize(
    "steps",
    [
        lambda i: [WaitFor(Ping)],
        lambda i: [WaitFor(Ping, value=i)],
        lambda i: [WaitFor(Ping, f"door {i}")],
        lambda i: [WaitFor(ScriptEnded, entity=2 * i + 2)],
        lambda i: [Wait(9), WaitFor(ScriptEnded)],
    ],
)
def test_scripts_that_wait_and_end_together_are_linear(steps):
    def make(n):
        world = World()
        world.on(ScriptEnded, lambda world, ended: world.despawn(ended.entity))
        for i in range(n):
            world.spawn(Script(steps(i)))
            world.spawn(Script(Emit(Ping(i), f"door {i}")))
        return lambda: world.run([run_scripts, run_scripts])

    assert growth(make, 30) < LINEAR


@pytest.mark.parametrize(
    ("wanted", "sent"),
    [(1, 1.0), (3, np.int64(3)), ([1], [1]), (Mark(), Mark()), ("a", np.str_("a")), ((1,), (1,))],
)
def test_a_script_is_let_by_any_value_that_equals_what_it_waits_for(wanted, sent):
    world = World()
    script = Script(WaitFor(Ping, value=wanted), WaitFor(Ping), Wait(1))
    world.spawn(script)
    for value, at in (("other", 0), (sent, 1)):
        world.run(lambda world, value=value: world.emit(Ping(value)))
        assert script.at == at


def test_a_script_sent_to_a_label_between_two_events_hears_the_second():
    world, script = World(), Script(Wait(9), Label("ears"), WaitFor(Ping), Wait(1))
    world.spawn(script)
    world.on(Ping, lambda world, ping: ping.value == 1 and script.go_to("ears"))
    world.run(run_scripts)
    world.run(lambda world: [world.emit(Ping(1)), world.emit(Ping(2))])
    assert script.at == 3


def snake():
    world = World()
    return world, world.spawn(Position(4, 4), GridMover(Grid(8), 60, direction=(1, 0)))


def test_growing_a_long_tail_is_linear():
    def make(n):
        world, head = snake()
        return lambda: [grow_tail(world, head) for _ in range(n)]

    assert growth(make, 50) < LINEAR


def test_a_tail_grows_from_where_it_was_cut():
    world, head = snake()
    tail = [grow_tail(world, head) for _ in range(6)]
    assert tail_of(world, tail[1]) == tuple(tail[2:])
    tail.append(grow_tail(world, head))
    assert tail_of(world, tail[1]) == tuple(tail[2:])
    world.despawn(tail[3])
    new = grow_tail(world, head)
    assert tail_of(world, head) == (*tail[:3], new)
    assert world.get(new, Position) == Position(4 - 4 * 8, 4)


def test_listeners_cost_nothing_for_other_channels():
    def make(n):
        world = World()
        for i in range(n):
            world.spawn(Position(), Listens(f"door {i}"))
        world.on(Ping, lambda world, _: world.listeners(Position))

        def ping():
            world.run(lambda world: world.emit(Ping(), "door 7"))

        ping()
        return ping

    assert growth(make) < FLAT


def test_listeners_follow_changes_and_are_handed_out_awake():
    world, heard = World(), []
    for i in range(300):
        world.spawn(Position(0.0, 0.0), Velocity(60, 0), Listens("ab"[i > 2]))
    world.on(Ping, lambda world, _: heard.append(world.listeners(Position)))
    world.add_systems(standard_systems)
    world.step(3)
    world.despawn(1)
    world.add(2, Listens("b"))
    world.add(9, Listens("a"))
    world.run(lambda world: world.emit(Ping(), "a"))
    assert [(entity, type(at), round(at.x)) for entity, at in heard[0]] == [
        (3, Position, 3),
        (9, Position, 3),
    ]


def test_adding_systems_one_by_one_is_linear():
    def make(n):
        world = World()
        return lambda: [world.add_systems(lambda world: None) for _ in range(n)]

    assert growth(make, 20) < LINEAR


def test_an_event_costs_nothing_for_the_handlers_of_other_channels():
    def make(n):
        world, heard = World(), []
        for i in range(n):
            channel = None if i in (3, 9) else f"door {i}"
            world.on(Ping, lambda world, _, i=i: heard.append(i), channel)

        def ping():
            world.run(lambda world: [world.emit(Ping(), "door 7"), world.emit(Ping())])

        ping()
        assert heard == [3, 7, 9, 3, 9]
        return ping

    assert growth(make) < FLAT


def test_a_short_path_on_a_tile_map_reads_only_the_cells_near_it():
    walls = np.random.default_rng(1).random((300, 200)) < 0.2
    walls[50, 50] = walls[52, 59] = False
    tileset = Tileset([Tile(None, solid=True)])
    for orientation in "orthogonal", "hexagonal":
        level = TileMap(tileset, [TileLayer(walls.astype(int))], 16, orientation=orientation)
        expected = find_path(level.solid(), (50, 50), (59, 52), on=level)
        assert (path_distances(level, (50, 50)) == path_distances(walls, (50, 50), on=level)).all()
        with patch.object(Tileset, "traits", autospec=True, side_effect=Tileset.traits) as read:
            assert find_path(level, (50, 50), (59, 52)) == expected is not None
        assert 0 < sum(call.args[1].size for call in read.call_args_list) < walls.size / 20


@pytest.mark.parametrize(
    ("name", "formula"),
    [
        ("sine_in", lambda t: 1 - math.cos(t * math.pi / 2)),
        ("expo_in", lambda t: (1024**t - 1) / 1023),
        ("elastic_in", lambda t: 1024 ** (t - 1) * math.cos(math.radians(1200 * (t - 1)))),
    ],
)
def test_an_easing_that_is_looked_up_follows_its_formula(name, formula):
    assert all(abs(eased(name, i / 4999) - formula(i / 4999)) < 1e-13 for i in range(1, 4999))


def test_many_tweens_of_one_entity_are_linear():
    def make(n):
        world = World()
        entity = world.spawn(Position())
        for i in range(n):
            tween(world, entity, Position, 1, x=i)
        return lambda: world.run(run_tweens)

    assert growth(make, 20) < LINEAR


def test_looking_up_levels_and_objects_runs_no_python_for_the_others(tmp_path):
    def make(n):
        def level(i):
            coin = ldtk_files.things(ldtk_files.entity("Coin", f"coin {i}"))
            return ldtk_files.level(f"L{i}", coin, at=(16 * i, 0))

        folder = Path(mkdtemp(dir=tmp_path))
        levels = Levels.load(ldtk_files.write_project(folder, *map(level, range(n))))

        def look():
            last, coin = levels.object(f"coin {n - 1}")
            assert last.object(coin.id) is coin and levels.at((16 * n - 1, 0)) is last
            assert levels.neighbours(last) == {f"L{n - 2}": "w"}

        look()
        return look

    assert growth(make, 5) < FLAT


def test_what_levels_remember_of_look_ups_is_no_part_of_the_state(tmp_path):
    level = ldtk_files.level("A", ldtk_files.things(ldtk_files.entity("Coin", "coin")))
    levels = Levels.load(ldtk_files.write_project(tmp_path, level))
    sim = Game("Levels", lambda world: world.add_resource(Ping((levels, levels["A"])))).simulate()
    before = sim.digest()
    assert levels["A"].object(levels.object("coin")[1].id)
    assert sim.digest() == before
    sim.restore(sim.snapshot())
    assert sim.digest() == before and levels.at((1, 1)) is levels["A"]


def walls_and_a_box(n):
    world = World()
    for i in range(n):
        world.spawn(Position(100, 20 * i), Box(8, 8), Solid())
    return world, world.spawn(Position(0, 0), Box(8, 8))


def test_a_slide_costs_nothing_for_the_solids_that_are_elsewhere():
    def make(n):
        world, box = walls_and_a_box(n)
        slide(world, box, 1, 0)
        return lambda: slide(world, box, 200, 0)

    assert growth(make) < FLAT


def test_a_slide_among_many_solids_meets_each_as_it_is_now():
    world, box = walls_and_a_box(100)
    world.add(2, Box(40, 2, turns=True), turn := Rotation())

    def reach():
        world.get(box, Position).x = 0
        slide(world, box, 200, 0)
        return round(world.get(box, Position).x)

    assert [reach(), reach()] == [92, 92]
    world.get(1, Position).x = 150
    assert reach() == 142
    turn.degrees = 90
    assert reach() == 95
    world.despawn(2)
    assert reach() == 142
