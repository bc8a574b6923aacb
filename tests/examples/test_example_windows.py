from pathlib import Path

import numpy as np
import pytest

from examples import towers
from tests.examples.players import play

pytestmark = pytest.mark.display

EXAMPLES = Path(__file__).parents[2] / "examples"


def where(real, colour):
    """The rows and columns of the pixels of that colour."""
    return (real.pixels() == colour).all(axis=2).nonzero()


@pytest.mark.slow
def test_real_keys_run_the_platformers_fox_to_the_right(window):
    real = window(EXAMPLES / "platformer.py", size=(320, 180))
    fur = (240, 138, 60)
    real.until(lambda: (where(real, fur)[1] < 60).any(), "the fox at the start")
    real.hold("Right")
    real.until(lambda: (where(real, fur)[1] > 140).any(), "the fox to run")
    real.release("Right")
    assert real.close() == 0
    assert real.output == ""


@pytest.mark.slow
def test_a_real_serve_breaks_a_brick(window):
    real = window(EXAMPLES / "breakout.py", "--seed", 1, size=(320, 240))
    lowest_row = (165, 131, 255)
    whole = real.until(lambda: len(where(real, lowest_row)[0]), "the bricks")
    real.key("space")
    real.until(lambda: len(where(real, lowest_row)[0]) < whole - 50, "a brick to break")
    assert real.close() == 0
    assert real.output == ""


@pytest.mark.slow
def test_two_players_share_a_real_keyboard(window):
    real = window(EXAMPLES / "split_screen.py", size=(480, 270))
    for key, paint in ("w", (245, 154, 66)), ("Down", (70, 168, 238)):
        real.hold(key)
        real.until(lambda paint=paint: len(where(real, paint)[0]) > 2800, "a trail of paint")
        real.release(key)
    assert real.close() == 0
    assert real.output == ""


@pytest.mark.slow
@pytest.mark.gl
def test_a_real_shot_shatters_glass_and_a_real_rewind_mends_it(window):
    real = window(EXAMPLES / "towers.py", size=(480, 270))
    glass = (159, 224, 238)
    whole = real.until(lambda: len(where(real, glass)[0]), "the towers")

    # Weak shots fall short, so the first waits for the dots of a shot at full power.
    sim, dots = towers.game.simulate(), np.s_[130:200, 40:140]
    play(sim, 90, "right")
    full_power = np.asarray(sim.screenshot().convert("RGB"))[dots].astype(int)
    real.hold("Right")
    real.until(lambda: abs(real.pixels()[dots] - full_power).max() < 3, "full power")
    real.release("Right")

    def fire_until_glass_breaks():
        real.key("space")
        return len(where(real, glass)[0]) < whole - 50

    def no_ball_is_fired():
        return (real.pixels()[254, 16:60:14] > 150).all()

    real.until(fire_until_glass_breaks, "glass to break")
    real.hold("r")
    # A ball left in the air would break the glass again, so this goes back before the first shot.
    real.until(no_ball_is_fired, "every ball to be back")
    real.release("r")
    real.until(lambda: len(where(real, glass)[0]) > whole - 20, "the glass to be whole again")
    assert real.close() == 0
    assert real.output == ""
