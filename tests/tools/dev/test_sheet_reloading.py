import time

from engine import Animated, Sprite
from tests import sheet_files
from tests.sheet_files import aseprite, cel, drawn, layer
from tests.tools.dev.test_dev_driver import develop  # noqa: F401

GAME = """
from engine import *

def scene(world):
    world.spawn(Position(), Sprite(Image.load("hero.aseprite")), Animated(Sheet.load(ART).clips))
    world.add_systems(standard_systems)

game = Game("Art", scene)
"""


def save_sprite(file, colours):
    frames = [[cel(drawn(char))] for char in colours]
    new = file.with_suffix(".tmp")
    new.write_bytes(aseprite((1, 1), [layer(), *frames[0]], *frames[1:]))
    new.replace(file)


def seen_after(driver, change, wanted):
    """Whether the game comes to show a picture. The watcher may miss a change while it starts."""
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline:
        change()
        for _ in range(60):
            time.sleep(0.005)
            driver.advance(1 / 30)
            if driver.sim.world.single(Animated, Sprite)[2].image == wanted:
                return True
    return False


def test_saving_in_aseprite_repaints_the_running_game(develop, tmp_path):  # noqa: F811
    save_sprite(file := tmp_path / "hero.aseprite", "rg")
    (tmp_path / "art.py").write_text(GAME.replace("ART", '"hero.aseprite"'))
    driver = develop(tmp_path / "art.py")
    driver.sim.step(1000)
    assert seen_after(driver, lambda: save_sprite(file, "rgb"), drawn("b"))
    assert seen_after(driver, lambda: save_sprite(file, "w"), drawn("w"))
    assert driver.sim.world.tick > 1000 and not driver.error


def test_a_folders_clip_gains_and_loses_frames(develop, tmp_path):  # noqa: F811
    sheet_files.write_pack(tmp_path)
    save_sprite(tmp_path / "hero.aseprite", "r")
    (tmp_path / "art.py").write_text(GAME.replace("ART", '"art/run"'))
    driver, new = develop(tmp_path / "art.py"), drawn("www")
    assert seen_after(driver, lambda: new.to_pillow().save(tmp_path / "art/run/1.png"), new)
    assert seen_after(driver, lambda: (tmp_path / "art/run/1.png").unlink(True), drawn(".b", ".."))
    assert not driver.error
