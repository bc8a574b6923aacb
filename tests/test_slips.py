"""Slips that newcomers make. None may pass in silence or end in a raw error."""

from dataclasses import dataclass

import pytest

from engine import (
    Box,
    Game,
    Grid,
    HesperError,
    Image,
    Position,
    Sprite,
    Text,
    TileMap,
    Tileset,
    World,
    collisions,
    move,
    nearest,
    standard_systems,
)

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
        (lambda world: Game("", move).simulate().hold("space"), "its action, 'action'"),
    ],
)
def test_a_slip_fails_at_the_call_with_its_cure(slip, words):
    with pytest.raises(HesperError, match=words):
        slip(World())


@pytest.mark.parametrize(
    ("components", "lack"),
    [((Sprite(DOT),), "Position"), ((Text("Hi"),), "Position"), ((Position(), DOT), "Sprite")],
)
def test_a_forgotten_companion_gets_one_warning(components, lack):
    sim = Game("Slip", lambda world: world.spawn(*components)).simulate()
    with pytest.warns(UserWarning, match=f"also has a {lack}") as caught:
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
