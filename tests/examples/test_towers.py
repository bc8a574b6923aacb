import pytest

from engine import Position, Rotation, Text
from examples import towers
from tests.examples.players import play


def blocks(sim):
    rows = sim.world.query(towers.Block, Position, Rotation)
    return [(e, at.x, at.y, rotation.degrees) for e, _, at, rotation in rows]


def shoot(sim):
    play(sim, 20, "up")
    play(sim, 1, "action")
    play(sim, 259)


def test_the_towers_stand_until_they_are_hit():
    sim = towers.game.simulate(1)
    sim.step()
    # The last block is the windmill's sail.
    start = [number for block in blocks(sim)[:-1] for number in block]
    play(sim, 300)
    assert [number for block in blocks(sim)[:-1] for number in block] == pytest.approx(start, abs=1)


def test_a_shot_topples_crowns_and_a_rewind_takes_it_back():
    sim = towers.game.simulate(1)
    play(sim, 2)
    start, banner = blocks(sim), sim.world.single(Text)[1].text
    shoot(sim)
    fallen = blocks(sim)
    assert sim.status()["score"] > 0
    play(sim, 150, "rewind")
    play(sim, 2)
    assert (blocks(sim), sim.world.single(Text)[1].text) == (start, banner)
    assert sim.world.single(towers.Cannon)[1].shots == towers.SHOTS
    shoot(sim)
    assert blocks(sim) == fallen
