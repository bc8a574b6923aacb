"""Slips that newcomers make. None may pass in silence or end in a raw error."""

import operator
from dataclasses import dataclass

import numpy as np
import pytest

from engine import (
    Ambient,
    Box,
    Camera,
    Game,
    Gravity,
    Grid,
    HesperError,
    Image,
    Position,
    Solid,
    Sprite,
    Text,
    TileCollider,
    TileMap,
    Tileset,
    Vec,
    Velocity,
    World,
    YSorted,
    collisions,
    draw_circle,
    move,
    nearest,
    standard_systems,
)
from engine.runtime.recorder import Recorder
from engine.testing import check_replay, run_monkey

DOT = Image.solid(8, 8, "red")


@dataclass(slots=True)
class Foe: ...


@pytest.mark.parametrize(
    ("slip", "words"),
    [
        (lambda world: world.add_systems(move, standard_systems), "move is listed twice"),
        (lambda world: world.has(Foe, world.spawn()), "order of the arguments"),
        (lambda world: world.query([Foe, Position]), "argument of its own"),
        (lambda world: world.after(1, lambda: None), "A function can't be an event"),
        (lambda world: Sprite(DOT, alpha=128), "from 0 to 1"),
        (lambda world: nearest(world, Foe, (0, 0)), r"\(x, y\)"),
        (lambda world: Grid(8).neighbour((0, 0), "left"), "DIRECTIONS"),
        (lambda world: TileMap(Tileset([DOT]), [[1]]).get(Position(0.5, 0)), "cell_at"),
        (lambda world: TileMap(Tileset([DOT]), [[1]]).get(0, 0), "cell_at"),
        (lambda world: world.switch(move, 0.5), "fade=seconds"),
        (lambda world: Game("", move, bot=True), "bot is a function"),
        (lambda world: Game("", move, status={"score": 1}), "status is a function"),
        (lambda world: world.get(Foe, Position), r"world.single\(Foe\)"),
        (lambda world: world.get((world.spawn(), Foe()), Position), "row has the id first"),
        (lambda world: draw_circle(world, 5, 6, "red"), r"got \(5, 6\).* and a radius"),
        (lambda world: Position((1, 2)), r"Position\(\*pair\)"),
        (lambda world: Position(Position(1, 2)), "takes two numbers"),
        (lambda world: Position(np.array([1.0, 2.0])), "takes two numbers"),
        (lambda world: Velocity(Vec(1, 2)), r"Velocity\(\*pair\)"),
        (lambda world: operator.iadd(Position(), 5), "pair of numbers"),
        (lambda world: Game("", move).simulate(1.5), "whole number"),
        (lambda world: Game("", move).simulate().hold("space"), "its action, 'action'"),
    ],
)
def test_a_slip_fails_at_the_call_with_its_cure(slip, words):
    with pytest.raises(HesperError, match=words):
        slip(World())


@pytest.mark.parametrize(
    ("components", "lack"),
    [
        ((Sprite(DOT),), "also has a Position"),
        ((Text("Hi"),), "also has a Position"),
        ((Position(), DOT), r"Write Sprite\(image\)"),
    ],
)
def test_a_forgotten_companion_gets_one_warning(components, lack):
    sim = Game("Slip", lambda world: world.spawn(*components)).simulate()
    with pytest.warns(UserWarning, match=lack) as caught:
        sim.step(3)
    assert len(caught) == 1


def test_a_forgotten_shape_gets_a_warning_and_no_pairs_is_false():
    world = World()
    foes = [world.spawn(Foe(), Position()) for _ in range(2)]
    with pytest.warns(UserWarning, match="No Foe has a shape"):
        assert not collisions(world, Foe, Foe)
    for foe in foes:
        world.add(foe, Box(2, 2))
    assert collisions(world, Foe, Foe)
    assert next(collisions(world, Foe, Foe)) == tuple(foes)


@pytest.mark.parametrize("resource", [Gravity(), Ambient(), YSorted()])
def test_a_resource_that_is_spawned_gets_a_warning(resource):
    with pytest.warns(UserWarning, match="world.add_resource"):
        Game("", lambda world: world.spawn(resource)).simulate().step()


def test_a_camera_that_is_only_a_resource_gets_one_warning():
    def scene(world):
        world.add_resource(Camera((80, 40)))
        world.spawn(Position())

    sim = Game("", scene).simulate()
    with pytest.warns(UserWarning, match="Camera does nothing.*world.spawn") as caught:
        sim.step()
        sim.world.spawn(Foe())
        sim.step(2)
    assert len(caught) == 1


@pytest.mark.filterwarnings("error")
def test_a_spawned_camera_may_be_a_resource_too():
    sim = Game("", lambda world: world.spawn(world.add_resource(Camera((80, 40))))).simulate()
    sim.step()
    assert sim.world.single(Camera)[1] is sim.world.resource(Camera)


def test_one_shapeless_solid_among_others_is_named(world):
    world.spawn(Solid(), Position(0, 90), Box(9, 9))
    shapeless = world.spawn(Solid(), Position(0, 50), Sprite(DOT))
    world.spawn(TileCollider(), Position(), Velocity(0, 9), Box(4, 4))
    world.add_systems(standard_systems)
    with pytest.warns(UserWarning, match=f"Entity {shapeless} is a Solid with no shape") as caught:
        world.step(3)
    assert len(caught) == 1


def test_one_number_is_still_enough_for_a_position_or_a_velocity():
    assert (Position(3), Velocity(np.float32(2))) == (Position(3, 0), Velocity(2, 0))
    assert (Position(), Velocity(y=4)) == (Position(0, 0), Velocity(0, 4))


@pytest.mark.parametrize("movers", [1, 300])
def test_adding_to_a_component_changes_the_entity(world, movers):
    entity, *_ = [world.spawn(Position(0, 0), Velocity(0, 0)) for _ in range(movers)]
    world.add_systems(move)
    world.step(5)
    position, velocity = world.get(entity, Position), world.get(entity, Velocity)
    position += Vec(5, 7)
    position -= (1, 1)
    velocity += (60, 0)
    world.step()
    assert world.get(entity, Position) == Position(5, 6)


@pytest.mark.parametrize("kind", [Position, Velocity])
def test_a_stray_comma_is_blamed_on_the_component_that_has_it(world, kind):
    world.get(world.spawn(Position(), Velocity()), kind).x = (5,)
    with pytest.raises(HesperError, match=rf"^{kind.__name__}\(x=\(5,\), y=0.0\) must hold"):
        world.run(move)


def test_the_standard_systems_can_be_run_as_one(world):
    entity = world.spawn(Position(0, 0), Velocity(60, 0))
    world.run(standard_systems)
    assert world.get(entity, Position) == Position(1, 0)


def scatter(world):
    world.spawn(Position(world.random.random(), 0))


def test_a_numpy_seed_plays_and_records_as_the_same_int_does(tmp_path):
    game, seed = Game("Seeds", scatter), np.int64(7)
    assert game.simulate(seed).digest() == game.simulate(7).digest() != game.simulate(8).digest()
    assert World(seed).random.random() == World(7).random.random()
    run_monkey(game, seeds=np.arange(2), ticks=3)
    recorder = Recorder(game, seed)
    recorder.step()
    recorder.save(tmp_path / "run.replay")
    assert check_replay(game, tmp_path / "run.replay").digest() == recorder.sim.digest()


@pytest.mark.parametrize(
    ("asked", "cure"),
    [
        ("assets/shp.png", "Did you mean 'assets/ship.png'"),
        ("assets/ship", "Did you mean 'assets/ship.png'"),
        ("assets/ship.jpg", "Did you mean 'assets/ship.png'"),
        ("ship.png", "Did you mean 'assets/ship.png'"),
        ("art/ship.png", "Did you mean 'assets/ship.png'"),
        ("assets/whale.png", "put the file there"),
    ],
)
def test_a_missing_file_suggests_the_one_that_is_there(tmp_path, monkeypatch, asked, cure):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "assets").mkdir()
    (tmp_path / "assets/ship.png").touch()
    with pytest.raises(HesperError, match=cure):
        Image.load(asked)
