import random
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

from engine import Position
from tests.examples.players import play

ROOT = Path(__file__).parents[2]
NAMES = sorted(path.stem for path in (ROOT / "examples").glob("*.py"))

pytestmark = [pytest.mark.parametrize("name", NAMES), pytest.mark.filterwarnings("error")]


def start(name, seed):
    return import_module(f"examples.{name}").game.simulate(seed)


def mash(sim, seed, turns):
    chance = random.Random(seed)
    for _ in range(turns):
        play(sim, 10, *(action for action in sim.game.actions if chance.random() < 0.5))


def test_a_snapshot_carries_on_in_another_run_as_the_game_did(name):
    sim, other = start(name, 1), start(name, 2)
    mash(sim, 1, 4 if name == "horde" else 15)
    snapshot, before = sim.snapshot(), sim.digest()
    other.restore(snapshot)
    assert other.digest() == before
    for each in sim, other:
        mash(each, 2, 6)
    assert other.digest() == sim.digest() != before


def test_a_save_loads_back_to_the_same_scene(name):
    sim = start(name, 1)
    sim.world.save()
    sim.step()
    saved = sim.world.tick, [(e, replace(at)) for e, at in sim.world.query(Position)]
    mash(sim, 1, 2)
    sim.world.load()
    play(sim, 1)
    assert (sim.world.tick, list(sim.world.query(Position))) == saved


@pytest.mark.gl
def test_it_draws_and_drawing_changes_nothing(name):
    sim = start(name, 1)
    mash(sim, 3, 2)
    before = sim.digest()
    pixels = np.asarray(sim.screenshot())
    assert (pixels != pixels[0, 0]).any()
    assert sim.digest() == before


def test_the_index_links_it_and_shows_its_picture(name):
    index = (ROOT / "examples/README.md").read_text(encoding="utf-8")
    picture = f"docs/pictures/examples/{name}.png"
    assert f"({name}.py)" in index and f"(../{picture})" in index
    assert (ROOT / picture).is_file()
