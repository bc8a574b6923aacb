import sys

import pytest

from engine.runtime.recorder import Recorder
from engine.runtime.saves.disk import Disk
from engine.tools.dev.driver import DevDriver
from engine.tools.loading.discovery import load_game

SOURCE = """
from dataclasses import dataclass, field
from engine import *

@dataclass(slots=True)
class Ends:
    ticks: list[int] = field(default_factory=list)

def leave(world, event):
    world.store(Ends([*world.stored(Ends).ticks, world.tick // 1]))
    world.save()

def cave(world):
    world.on(Leaving, leave)

def title(world):
    world.on(Leaving, leave)
    world.add_systems(lambda world: world.switch(cave))

game = Game("Restarter", title)
"""


@pytest.fixture
def source(tmp_path):
    return tmp_path / "restarter.py"


@pytest.fixture
def driver(source, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    source.write_text(SOURCE)
    driver = DevDriver(load_game(str(source)), lambda game: Recorder(game, disk=Disk(game)))
    driver.run_ticks(8)
    yield driver
    driver.close()
    sys.modules.pop("restarter", None)


def ends(driver):
    return driver.sim.world.stored(sys.modules["restarter"].Ends).ticks


def test_a_restart_tells_the_scene_that_was_played_and_a_reload_or_rewind_does_not(driver):
    driver.rewinder.back(2)
    driver.reload(set())
    assert ends(driver) == [1]
    driver.control("f9", 1)
    assert (driver.error, driver.sim.world.scene, ends(driver)) == ("", "cave", [1, 5])
    driver.sim.world.load()
    driver.run_ticks(1)
    assert driver.sim.world.tick == 6


def test_a_restart_that_fails_ends_nothing(driver, source):
    source.write_text(SOURCE.replace("def cave(world):", "def cave(world):\n    1 / 0"))
    driver.reload({source}, restart=True)
    assert "ZeroDivisionError" in driver.error
    source.write_text(SOURCE)
    driver.reload({source}, restart=True)
    assert ends(driver) == [1, 7]


def test_a_broken_handler_does_not_stop_a_restart(driver, source, capsys):
    source.write_text(SOURCE.replace("// 1", "// (world.tick < 7)"))
    driver.reload({source})
    driver.control("f9", 1)
    assert (driver.error, driver.sim.world.tick) == ("", 0)
    assert "ZeroDivisionError" in capsys.readouterr().err
