"""Far from the origin, float32 is too coarse to hold one tick of a slow sprite's travel."""

import numpy as np
import pytest

from engine import Game, Image, Rect, Swarm, move_swarms


def started(x, speeds, wrap=None):
    def scene(world):
        swarm = Swarm(Image.solid(1, 1), wrap=wrap)
        swarm.add(x, x, speeds, speeds)
        world.spawn(swarm)
        world.add_systems(move_swarms)

    return Game("Far", scene).simulate()


def swarm_of(sim):
    return sim.world.single(Swarm)[1]


@pytest.mark.parametrize("wrap", [None, Rect(-2e6, -2e6, 4e6, 4e6)])
@pytest.mark.parametrize("x", [5000, 65536, -100_000, 1_000_000])
def test_a_far_sprite_keeps_its_speed_and_a_still_one_its_place(x, wrap):
    speeds = np.array([0, 0.01, 0.1, -0.1, 1, -3, 40])
    sim = started(x, speeds, wrap)
    sim.step(600)
    for column in swarm_of(sim).x, swarm_of(sim).y:
        assert column[0] == x
        assert np.abs(column - (x + 10 * speeds)).max() <= 4 * np.spacing(np.float32(abs(x)))


def test_a_far_sprite_does_not_change_how_a_near_one_moves():
    alone, together = started([100], 0.3), started([100, 1e6], 0.3)
    alone.step(100)
    together.step(100)
    assert swarm_of(alone).x[0] == swarm_of(together).x[0]


def test_a_restored_swarm_moves_on_alike():
    sim = started(1e6, [0.5, 1])
    sim.step(7)
    snapshot = sim.snapshot()
    sim.step(50)
    ended = sim.digest()
    sim.restore(snapshot)
    sim.step(50)
    assert sim.digest() == ended
