"""The example on the page about extending the engine, with the engine's other features."""

import re
import sys
import types
from pathlib import Path

import pytest

from engine import Box, Rotation
from engine.testing import check_determinism

PAGE = Path(__file__).parents[1] / "docs/extending.md"


@pytest.fixture
def game(monkeypatch):
    module = types.ModuleType("saws")
    monkeypatch.setitem(sys.modules, "saws", module)
    feature, level, *_ = re.findall(r"^```python\n(.*?)^```", PAGE.read_text("utf-8"), re.M | re.S)
    assert "from engine." not in feature + level
    exec(feature + level, vars(module))
    return module.game


@pytest.mark.gl
def test_it_is_drawn_and_looks_the_same_after_a_restore(game, assert_screenshot):
    sim = game.simulate()
    sim.step(10)
    before = sim.snapshot()
    assert_screenshot(sim, "saw")
    sim.step(30)
    sim.restore(before)
    assert_screenshot(sim, "saw")


def test_it_goes_on_from_a_save(game):
    sim = game.simulate()
    sim.step(9)
    sim.world.save()
    sim.step(21)
    assert not sim.world.count(Box)
    sim.world.load()
    sim.step()
    assert sim.world.single(Rotation)[1].degrees == 15
    assert sim.world.count(Box)
    sim.step(20)
    assert not sim.world.count(Box)


def test_it_is_deterministic(game):
    check_determinism(game, ticks=40)
