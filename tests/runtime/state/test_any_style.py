import os
from random import Random

import pytest

from tests.random_games import TICKS, finish, loaded, write_game
from tests.time_travel import ROOT, python

SEEDS = range(int(os.environ.get("HESPER_STYLES", "30")))


def saved(sim):
    sim.world.save()
    sim.stage.settle()
    return sim.stage.host.saves["save"]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_game_in_any_style_ends_as_if_it_was_never_interrupted(seed, tmp_path):
    module, dice = write_game(tmp_path, seed), Random(seed)
    unbroken = finish(module, module.game.simulate(seed))
    sim, snapshots = module.game.simulate(seed), []
    for _ in range(8):
        sim.step(dice.randint(0, min(12, TICKS - sim.world.tick)))
        snapshots.append(sim.snapshot())
        match dice.randrange(4):
            case 0:
                sim.step(dice.randrange(20))
                sim.restore(snapshots[-1])
            case 1:
                sim.restore(dice.choice(snapshots))
            case 2:
                sim = module.game.simulate(seed + 1)
                sim.restore(dice.choice(snapshots))
            case 3:
                sim = loaded(module, saved(sim))
    assert finish(module, sim) == unbroken


def test_a_game_in_any_style_ends_the_same_in_a_new_process(tmp_path):
    unbroken = {}
    for seed in SEEDS:
        module = write_game(tmp_path, 100_000 + seed)
        sim = module.game.simulate(seed)
        sim.step(Random(seed).randrange(TICKS))
        (tmp_path / f"{module.__name__}.save").write_bytes(saved(sim))
        unbroken[module.__name__] = finish(module, sim)
    done = python(ROOT / "tests" / "random_games.py", tmp_path, PYTHONHASHSEED="7")
    assert done.returncode == 0, done.stderr
    assert {file.stem: file.read_text() for file in tmp_path.glob("*.end")} == unbroken
