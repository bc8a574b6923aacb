import os
import shutil
import subprocess

import pytest

GAME = """
from engine import *

def scene(world):
    dot = world.spawn(Position(), Sprite(Image.solid(3, 3, "red")))
    world.add_systems(lambda world: world.add(dot, Position(*world.input.mouse)))

Game("Dot", scene, (80, 40), background="navy").run()
"""


@pytest.fixture
def fractional_dpi(display):
    if not shutil.which("xprop"):
        pytest.skip("needs xprop: on Debian, apt install x11-utils")
    xprop, name = ["xprop", "-root"], "RESOURCE_MANAGER"
    env = os.environ | {"DISPLAY": display}
    subprocess.run([*xprop, "-f", name, "8s", "-set", name, "Xft.dpi: 144.5"], env=env, check=True)
    yield
    subprocess.run([*xprop, "-remove", name], env=env, check=True)


@pytest.mark.display
@pytest.mark.slow
def test_the_mouse_is_true_in_a_letterboxed_window_at_a_fractional_dpi(fractional_dpi, window):
    real = window("-c", GAME, size=(80, 40))
    real.resize(500, 700)
    real.point(70, 5)
    real.until(lambda: (real.pixels()[4:7, 69:72] == (255, 0, 0)).all(), "the dot to follow")
    assert real.screenshot(whole=True).getpixel((250, 100)) == (0, 0, 0)


@pytest.mark.display
def test_f12_saves_a_screenshot(window, data_folder):
    real = window("-c", GAME)
    real.key("F12")
    real.until(lambda: "Saved" in real.output, "a screenshot")
    assert len(list(data_folder.glob("dot/screenshots/*.png"))) == 1
