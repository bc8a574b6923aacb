"""The standard schedule, and how a feature joins it."""

import subprocess
import sys
from dataclasses import dataclass
from functools import partial

import esper
import pytest

import engine
from engine import (
    BadType,
    BadValue,
    Camera,
    Game,
    HesperError,
    Lifetime,
    Position,
    Velocity,
    World,
    drives,
    move,
    standard_systems,
)  # fmt: skip
from engine.core.schedule import wiring_of

BUILT_IN = """run_menus run_text_fields run_dialogues run_scripts typewrite run_tweens grid_move
move crowd_separate tile_collision tail_follow screen_wrap expire animate follow_parents mask_damage
update_particles move_swarms camera_follow"""


def mover(world):
    return world.get(world.spawn(Position(), Velocity(60, 0)), Position)


def new_kind():
    return dataclass(type("Mark", (), {}))


def test_the_first_systems_keep_the_order_that_replays_depend_on():
    first = [getattr(engine, name) for name in BUILT_IN.split()]
    assert [system for system in standard_systems if system in first] == first


@pytest.mark.parametrize("way", [1, -1])
def test_order_is_by_phase_then_number_then_name_however_they_were_imported(way):
    kind, ran, world = new_kind(), [], World()
    places = [
        ("z", "input", 100),
        ("y", "physics", 15),
        ("a", "physics", 100),
        ("b", "physics", 100),
    ]
    for name, phase, order in places[::way]:

        def system(world, name=name):
            ran.append((name, position.x))

        system.__name__ = name
        drives(kind, phase=phase, order=order)(system)
    world.spawn(kind())
    position = mover(world)
    world.add_systems(standard_systems)
    world.step()
    assert ran == [("z", 0), ("y", 0), ("a", 1), ("b", 1)]


@pytest.mark.parametrize(
    "given",
    [
        lambda: [standard_systems],
        lambda: [*standard_systems],
        lambda: [list(standard_systems)],
        lambda: [[id, standard_systems]],
        lambda: [(id,) + standard_systems + (id,)],  # noqa: RUF005
    ],
)
def test_a_system_that_is_defined_after_the_wiring_is_run(given):
    world, kind, ticks = World(), new_kind(), []
    world.add_systems(*given())
    position = mover(world)
    world.spawn(kind())
    world.step()

    @drives(kind)
    def count(world):
        ticks.append(world.tick)

    world.step()
    assert (ticks, position.x) == ([2], 2)


@pytest.mark.filterwarnings("ignore:Velocity does nothing")
def test_one_system_can_be_left_out():
    world = World()
    world.add_systems([system for system in standard_systems if system is not move])
    position, brief = mover(world), world.spawn(Lifetime(0))
    world.step(2)
    assert position.x == 0
    assert not world.alive(brief)


@pytest.mark.parametrize(("phase", "x"), [("update", 1), ("late", 0)])
def test_what_a_system_spawns_is_driven_by_the_later_ones_of_that_tick(phase, x):
    world, kind = World(), new_kind()

    @drives(kind, phase=phase)
    def hatch(world):
        esper.create_entity(Position(), Velocity(60, 0))

    world.spawn(kind())
    world.add_systems(standard_systems)
    world.step()
    assert world.single(Position)[1].x == x


def test_they_can_be_run_once():
    world = World()
    position = mover(world)
    world.run(standard_systems)
    world.run([move, move])
    standard_systems(world)
    assert (position.x, world.tick) == (4, 0)


@pytest.mark.parametrize("twice", [(move, standard_systems), (standard_systems,) * 2, (move, move)])
def test_listing_one_twice_is_refused(twice):
    with pytest.raises(BadValue, match="listed twice"):
        World().add_systems(*twice)


def test_only_the_features_in_use_are_loaded():
    program = """
import sys
from engine import World, standard_systems
world = World()
world.add_systems(standard_systems)
world.step()
assert not [name for name in sys.modules if name.startswith("engine.features")]
from engine.features.motion.position import Position, Velocity
world.spawn(Position(), Velocity(60, 0))
world.step()
assert world.single(Position)[1].x == 1 and "engine.features.ui.menu" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_slips_in_registering_are_named():
    with pytest.raises(BadValue, match="Did you mean 'physics'"):
        drives(new_kind(), phase="physic")
    with pytest.raises(BadType, match=r"write @drives\(Spin\)"):
        drives(mover)
    with pytest.raises(BadValue, match="with def"):
        drives(new_kind())(lambda world: None)
    with pytest.raises(BadValue, match="Velocity is built in"):
        drives(Velocity)(mover)


class Mover(esper.Processor):
    def process(self):
        self.on_even_ticks(self.world)

    def on_even_ticks(self, world):
        now_and_then(world)


def now_and_then(world):
    if world.tick % 2 == 0:
        move(world)


def every(ticks, system, world):
    if world.tick % ticks == 0:
        system(world)


@pytest.mark.parametrize(
    "system",
    [
        now_and_then,
        lambda world: world.tick % 2 or engine.move(world),
        lambda world: world.tick % 2 or world.run(standard_systems),
        partial(every, 2, move),
        Mover(),
    ],
)
def test_a_system_that_is_called_only_on_some_ticks_is_not_called_forgotten(system, recwarn):
    world = Mover.world = World()
    position = mover(world)
    world.add_systems(system)
    world.step(4)
    assert (position.x, recwarn.list) == (2, [])


def test_a_system_that_the_wiring_never_mentions_is_forgotten():
    world = World()
    mover(world)
    world.add_systems(lambda world: mover(world))
    with pytest.warns(UserWarning, match="Velocity does nothing"):
        world.step()


def test_a_camera_needs_its_system_only_to_follow(recwarn):
    Game("Still", lambda world: world.spawn(Camera(world.size))).simulate().step(2)
    assert not recwarn.list
    world = World()
    world.spawn(Camera((8, 8), target=world.spawn(Position())))
    with pytest.warns(UserWarning, match="camera_follow"):
        world.step()


def test_wiring_is_the_objects_that_were_given():
    world, processor, handler = World(), Mover(), lambda world, event: None
    world.add_systems(now_and_then, processor, *standard_systems)
    world.on(Position, handler)
    assert wiring_of(world) == [now_and_then, processor, standard_systems, handler]


@pytest.mark.parametrize(
    ("name", "cure"), [("dt", "1/60"), ("size", "Game"), ("score", "add_res"), ("count", "add_res")]
)
def test_keeping_something_on_the_world_is_refused_with_the_cure(name, cure):
    with pytest.raises(HesperError, match=f"world.{name} can't be set.*{cure}"):
        setattr(World(), name, 0.5)


def test_the_world_shows_only_what_the_cheat_sheet_names(request):
    sheet = (request.config.rootpath / "docs/cheatsheet.md").read_text("utf-8")
    shown = [name for name in dir(World()) if not name.startswith("_")]
    assert [name for name in shown if f"`{name}(" not in sheet and f"`{name}`" not in sheet] == []


def test_a_feature_that_only_a_save_brings_in_is_driven(tmp_path):
    program = """
import pathlib, sys
from engine import Game, standard_systems

def level(world):
    world.add_systems(standard_systems)

sim, file = Game("Late", level).simulate(), pathlib.Path(sys.argv[1])
if not file.exists():
    from engine import Lifetime
    sim.world.spawn(Lifetime(0.1))
    sim.world.save()
    sim.step()
    file.write_bytes(sim.stage.host.saves["save"])
else:
    sim.stage.host.saves["save"] = file.read_bytes()
    assert "engine.features.animation.lifetime" not in sys.modules
    sim.world.load()
    sim.step()
    assert sim.world.count() == 1
    sim.step(6)
    assert sim.world.count() == 0
"""
    for _ in ("save", "load"):
        subprocess.run([sys.executable, "-c", program, tmp_path / "save"], check=True)
