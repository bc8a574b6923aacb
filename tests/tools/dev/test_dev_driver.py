import shutil
import sys
import time

import numpy as np
import pytest
from PIL import Image as Picture

from engine import Box, Position, Rect, Sprite, Text, TileMap
from engine.assets.paths import loaded_files
from engine.runtime.live.driver import Surface
from engine.runtime.recorder import Recorder
from engine.testing import check_replay
from engine.tools.dev.driver import DevDriver
from engine.tools.loading.discovery import load_game
from tests.ldtk_files import write_full_project
from tests.tiled_files import layer, objects, write_map
from tests.time_travel import ROOT

WALKER = """
from dataclasses import dataclass
from engine import *

SPEED = 1
SHEET = Image.load("cells.png").grid(8, 8)

@dataclass(slots=True)
class Walker:
    steps: int = 0
    spare: int = 0

def walk(world):
    _, walker, position = world.single(Walker, Position)
    walker.steps += 1
    position.x += SPEED
    if world.tick == 2:
        world.spawn(Position(60, 60), Sprite(Image.load("late.png")))

def park(world):
    world.spawn(Walker(), Position(0, 90), Box(8, 8), Sprite(SHEET[1]))
    world.spawn(Position(160, 90), Sprite(Image.load("cells.png").crop(0, 0, 4, 4).scaled(20)))
    world.add_systems(walk)

game = Game("Walker", park, background="navy")
if __name__ == "__main__":
    main(game)
"""
MAPPED = """
from dataclasses import dataclass
from engine import *

@dataclass(slots=True)
class Hero: ...

@dataclass(slots=True)
class Coin: ...

def level(world):
    makers = {"Hero": lambda _: Hero(), "Coin": lambda _: [Coin(), Box(2, 2)]}
    spawn_map(world, TiledMap.load("MAP"), makers)

game = Game("Mapped", level)
"""
SURFACE = Surface((640, 360), Rect(0, 0, 640, 360))
RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)


def paint(file, *colours):
    pixels = np.array([colours], np.uint8).repeat(8, 0).repeat(8, 1)
    Picture.fromarray(pixels).save(file)
    return file


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))
    return file


@pytest.fixture
def source(tmp_path):
    paint(tmp_path / "cells.png", RED, GREEN)
    paint(tmp_path / "late.png", RED)
    (tmp_path / "walker.py").write_text(WALKER)
    return tmp_path / "walker.py"


@pytest.fixture
def develop(monkeypatch, tmp_path):
    """Opens a game under --dev with no window, and forgets its modules afterwards."""
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr("engine.assets.paths._found", {})
    drivers = []

    def start(target):
        drivers.append(DevDriver(load_game(str(target)), Recorder))
        return drivers[-1]

    yield start
    for driver in drivers:
        driver.close()
    for name, module in list(sys.modules.items()):
        if str(getattr(module, "__dict__", {}).get("__file__")).startswith(str(tmp_path)):
            del sys.modules[name]


def press(driver, *keys):
    for key in keys:
        driver.control(key, 1)
        driver.control(key, 0)


def x_of(driver):
    return driver.sim.world.single(Box, Position)[2].x


def shown(driver):
    return "\n".join(text.text for _, text in driver.overlay(SURFACE).query(Text))


def colours(driver):
    return [tuple(s.image.pixels[0, 0, :3]) for _, s in driver.sim.world.query(Sprite)]


def test_pause_step_and_rewind(develop, source):
    driver = develop(source)
    driver.run_ticks(60)
    press(driver, "f6")
    driver.advance(0.1)
    press(driver, "f7", "f7")
    assert x_of(driver) == 62
    assert "Paused after tick 62" in shown(driver)
    press(driver, "f6")
    driver.control("f5", 1)
    driver.advance(0.2)
    assert x_of(driver) == 38
    driver.control("f5", 0)
    driver.advance(0.1)
    assert x_of(driver) == 44
    assert not any(driver.recorder.tape[tick].controls for tick in range(44))


def test_new_code_carries_on_from_the_same_state_and_the_recording_checks(develop, source):
    driver = develop(source)
    driver.control("right", 1)
    driver.run_ticks(10)
    driver.reload({edit(source, "SPEED = 1", "SPEED = 5")})
    driver.run_ticks(2)
    assert x_of(driver) == 20
    assert driver.sim.world.input.held("right")
    driver.control("right", 0)
    driver.run_ticks(1)
    assert not driver.sim.world.input.held("right")
    driver.recorder.save(source.with_name("run.replay"))
    assert check_replay(driver.sim.game, source.with_name("run.replay")).ticks == 13


def test_fields_may_come_and_go_and_the_scene_may_gain_a_resource(develop, source):
    driver = develop(source)
    driver.run_ticks(10)
    edit(source, "spare: int = 0", "stride: int = 7")
    edit(source, "position.x += SPEED", "position.x += walker.stride + world.resource(Box).w")
    driver.reload(
        {edit(source, "world.add_systems", "world.add_resource(Box(2, 2)); world.add_systems")}
    )
    driver.run_ticks(1)
    assert (driver.error, x_of(driver)) == ("", 19)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("SPEED = 1", "SPEED = = 1", "SyntaxError"),
        ("SPEED = 1", "raise SystemExit('half done')", "half done"),
        ("world.add_systems(walk)", "world.add_systems(run)", "name 'run' is not defined"),
        ("position.x += SPEED", "position.x += 100; 1 / 0", "ZeroDivisionError"),
        ("steps: int = 0", "age: int; steps: int = 0", "argument: 'age'"),
        ('load("cells.png").grid', 'load("gone.png").grid', "Can't find 'gone.png'"),
    ],
)
def test_an_error_shows_and_the_next_good_save_carries_on(develop, source, old, new, message):
    driver = develop(source)
    driver.run_ticks(10)
    driver.reload({edit(source, old, new)})
    driver.advance(0.1)
    assert message in shown(driver).replace("\n", " ")
    assert x_of(driver) == 10
    driver.reload({edit(source, new, old)})
    driver.advance(0.1)
    assert (driver.error, x_of(driver)) == ("", 16)


def test_a_renamed_component_needs_a_restart(develop, source):
    driver = develop(source)
    driver.run_ticks(10)
    driver.reload({edit(source, "Walker", "Rambler")})
    assert "no type walker:Walker" in driver.error
    press(driver, "f9")
    driver.run_ticks(3)
    assert (driver.error, x_of(driver)) == ("", 3)


def test_a_migration_added_with_a_rename_keeps_the_state(develop, source):
    driver = develop(source)
    driver.run_ticks(10)
    edit(source, "Walker", "Rambler")
    migration = 'migrations=[Migration({"walker:Walker": Rambler})]'
    driver.reload({edit(source, 'background="navy"', migration)})
    driver.run_ticks(3)
    assert (driver.error, x_of(driver)) == ("", 13)


@pytest.mark.gl
def test_a_reloaded_sheet_and_tileset_look_as_in_a_new_run(develop, tmp_path):
    shutil.copytree(ROOT / "examples" / "assets", tmp_path / "assets")
    shutil.copy(ROOT / "examples" / "platformer.py", tmp_path / "hopper.py")
    driver = develop(tmp_path / "hopper.py")
    driver.run_ticks(40)
    before, pictures = driver.sim.screenshot(), set(tmp_path.glob("assets/*.png"))
    for file in pictures:
        pixels = np.array(Picture.open(file).convert("RGBA"))
        Picture.fromarray(pixels[..., [1, 2, 0, 3]]).save(file)
    driver.reload(pictures)
    fresh = driver.sim.game.simulate()
    fresh.step(40)
    assert driver.sim.screenshot() == fresh.screenshot() != before
    assert driver.sim.digest() == fresh.digest()


def test_a_saved_image_replaces_the_pieces_that_entities_hold(develop, source):
    driver = develop(source)
    driver.advance(0.1)
    assert colours(driver) == [GREEN, RED, RED]
    driver.reload({paint(source.with_name("cells.png"), BLUE, RED)})
    assert colours(driver) == [RED, BLUE, RED]
    driver.reload({paint(source.with_name("late.png"), GREEN)})
    assert colours(driver) == [RED, BLUE, GREEN]
    assert x_of(driver) == 6


def test_a_saved_map_changes_what_was_edited_and_keeps_what_play_did(develop, tmp_path):
    def save(cells, hero, *coins):
        things = [("Hero", hero), *(("Coin", x) for x in coins)]
        items = (f'<object id="{x}" type="{kind}" x="{x}" y="1"/>' for kind, x in things)
        return write_map(tmp_path, layer(cells), objects(*items), width=3, height=1)

    (tmp_path / "mapped.py").write_text(MAPPED.replace("MAP", save("1 1 1", 1, 2, 3, 4).name))
    driver = develop(tmp_path / "mapped.py")
    world = driver.sim.world
    world.single(TileMap)[1].set((0, 0), 0)
    world.single(sys.modules["mapped"].Hero, Position)[2].x = 20
    world.despawn(world.query(Box)[0][0])
    driver.reload({save("1 1 5", 9, 2, 4, 15, 16)})
    world = driver.sim.world
    assert world.single(TileMap)[1].tiles.tolist() == [[0, 1, 5]]
    assert world.single(sys.modules["mapped"].Hero, Position)[2].x == 20
    assert sorted(position.x for _, _, position in world.query(Box, Position)) == [4, 15, 16]


def test_saving_an_ldtk_levels_own_file_reloads_it(develop, tmp_path):
    write_full_project(tmp_path)
    source = MAPPED.replace('TiledMap.load("MAP")', 'Levels.load("game.ldtk")["Cave"]')
    (tmp_path / "roomy.py").write_text(source)
    driver = develop(tmp_path / "roomy.py")
    driver.sim.world.single(TileMap)[1].set((0, 0), 0)
    cave = tmp_path / "art/Cave.ldtkl"
    assert cave in loaded_files()
    driver.reload({edit(edit(cave, '"Door"', '"Coin"'), "    2,\n", "    4,\n")})
    assert driver.sim.world.single(TileMap)[1].tiles.tolist() == [[0, 4], [0, 0]]
    assert driver.sim.world.count(Box) == 1


def test_saving_a_module_of_a_package_is_noticed(develop, source, tmp_path):
    (package := tmp_path / "rambles").mkdir()
    for file in list(tmp_path.glob("*.p*")):
        file.rename(package / file.name)
    (package / "__init__.py").write_text("from rambles.walker import game")
    edit(package / "walker.py", "SPEED = 1", "from .tuning import SPEED")
    (package / "tuning.py").write_text("SPEED = 1")
    driver = develop(package)
    driver.run_ticks(10)
    first, deadline = driver.sim, time.monotonic() + 30
    while driver.sim is first and time.monotonic() < deadline:
        # As editors do: write another file, and rename it.
        (package / ".draft").write_text("SPEED = 3")
        (package / ".draft").replace(package / "tuning.py")
        time.sleep(0.2)
        driver.advance(0)
    driver.run_ticks(1)
    assert x_of(driver) == 13


def test_a_game_that_cannot_be_snapshotted_plays_and_is_told_why(develop, source, capsys):
    driver = develop(edit(source, "Walker(), ", "Walker(spare=print), "))
    driver.run_ticks(10)
    driver.control("f5", 1)
    driver.advance(0.1)
    assert x_of(driver) == 16
    assert "Walker.spare" in shown(driver)
    assert "Walker.spare" in capsys.readouterr().err
    driver.reload({edit(source, "SPEED = 1", "SPEED = 2")})
    driver.run_ticks(1)
    assert x_of(driver) == 2


def test_the_inspector_reports_without_changing_the_game(develop, source):
    driver = develop(source)
    press(driver, "f1")
    driver.advance(0.25)
    driver.advance(0.25)
    driver.sim.world.emit(Rect(1, 2, 3, 4))
    driver.point(31, 91)
    digest, text = driver.sim.digest(), shown(driver)
    for expected in ("fps", "walk", "Entities in park", "Rect(x=1", "Entity 1", "steps=30", "w=8"):
        assert expected in text
    assert driver.sim.digest() == digest


@pytest.mark.display
def test_a_script_in_a_window_reloads_shows_errors_and_inspects(window, source):
    edit(source, "SPEED = 1", "SPEED = 0")
    real = window(source, "--dev", size=(320, 180))

    def middle():
        return tuple(real.pixels()[90, 160])

    real.until(lambda: middle() == RED, "the first picture")
    paint(source.with_name("cells.png"), BLUE, GREEN)
    real.until(lambda: middle() == BLUE, "the new picture")
    edit(source, "position.x += SPEED", "position.x = 'left'")
    real.until(lambda: "must hold two numbers" in real.output and middle() != BLUE, "the error")
    edit(source, "position.x = 'left'", "position.x = 250")
    real.until(lambda: tuple(real.pixels()[90, 250]) == GREEN, "the mended game")
    real.key("F1")

    def outlined():
        return (np.asarray(real.screenshot(whole=True)) == (125, 255, 168)).all(2).any()

    real.until(outlined, "a collider's outline")
    assert real.close() == 0
