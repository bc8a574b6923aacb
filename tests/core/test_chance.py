from dataclasses import dataclass
from random import Random

import numpy as np
import pytest

from engine import Game, World


@pytest.mark.parametrize(
    "call",
    ["gauss 3 2", "normalvariate 3 2", "lognormvariate 0 1", "expovariate 4", "paretovariate 3",
     "weibullvariate 2 3", "vonmisesvariate 3 4"],
)  # fmt: skip
def test_a_seed_draws_what_python_draws_but_for_the_last_bits(call):
    name, *arguments = call.split()
    ours, pythons = (
        [getattr(chance, name)(*map(float, arguments)) for _ in range(300)]
        for chance in (World(5).random, Random(5))
    )
    assert ours == pytest.approx(pythons, abs=1e-9)


@pytest.mark.parametrize(
    ("name", "arguments", "mean", "variance"),
    [
        ("gammavariate", (3, 2), 6, 12),
        ("gammavariate", (0.5, 2), 1, 2),
        ("betavariate", (2, 3), 0.4, 0.04),
        ("binomialvariate", (10, 0.3), 3, 2.1),
        ("binomialvariate", (700, 0.3), 210, 147),
    ],
)
def test_the_other_distributions_have_their_mean_and_variance(name, arguments, mean, variance):
    draw = getattr(World(1).random, name)
    drawn = np.array([draw(*arguments) for _ in range(2000)])
    assert drawn.mean() == pytest.approx(mean, abs=4 * (variance / 2000) ** 0.5)
    assert drawn.var() == pytest.approx(variance, rel=0.2)


@dataclass(slots=True)
class Dice:
    own: Random
    shared: Random


def table(world):
    world.add_resource(Dice(Random(1), world.random))


def test_each_random_keeps_its_kind_through_a_load():
    sim = Game("Dice", table).simulate()
    sim.world.save()
    sim.step()
    sim.world.load()
    sim.step()
    dice = sim.world.resource(Dice)
    assert dice.shared is sim.world.random
    assert (type(dice.own), type(dice.shared)) == (Random, type(World().random))
