"""Likely slips get one of the engine's errors, which says what was wanted."""

import math

import pytest

from engine import (
    Box,
    Crowd,
    Game,
    Grid,
    GridMover,
    HesperError,
    Lifetime,
    Position,
    ScreenWrap,
    Text,
    Velocity,
    World,
    move,
)


def move_by_a_tuple(sim):
    sim.world.spawn(Position(), Velocity((1, 2)))
    sim.world.run(move)


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        (lambda sim: sim.world.despawn(sim.world.query(Position)[0]), "row has the id first"),
        (lambda sim: sim.world.alive(sim.world.query(Position)[0]), "row has the id first"),
        (lambda sim: sim.world.has(1, Position()), "Expected a class"),
        (lambda sim: sim.world.find(1, Position()), "Expected a class"),
        (lambda sim: sim.world.has_resource(Position()), "Expected a class"),
        (lambda sim: sim.world.after("1", Box(1, 1)), "not a duration"),
        (lambda sim: sim.world.step(0.5), "whole number"),
        (lambda sim: sim.step(-1), "whole number"),
        (lambda sim: sim.hold(["left"]), "no action"),
        (lambda sim: sim.type(3), "takes text"),
        (lambda sim: sim.point(math.nan, 0), "finite"),
        (move_by_a_tuple, r"Velocity\(x, y\)"),
        (lambda sim: World(seed=None), "whole number"),
        (lambda sim: Game("Slip", sim.scene, 320), "two whole numbers"),
        (lambda sim: ScreenWrap((320, 180)), r"\(x, y, w, h\)"),
        (lambda sim: Lifetime(None), "not a duration"),
        (lambda sim: Grid((16, 16)), "one number"),
        (lambda sim: GridMover(Grid(8), (1, 0)), "one number"),
        (lambda sim: Crowd(1, "heavy"), "one number"),
        (lambda sim: Text("a", offset=3), "offset"),
        (lambda sim: Text("a", layer=math.nan), "layer"),
        (lambda sim: Text("a", font="arial"), "Font.load"),
    ],
)
def test_a_slip_is_explained(slip, message):
    sim = Game("Slip", lambda world: world.spawn(Position())).simulate()
    with pytest.raises(HesperError, match=message):
        slip(sim)
