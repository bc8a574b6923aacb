from pathlib import Path

import pytest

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
def test_a_real_shot_shatters_glass_and_a_real_rewind_mends_it(window):
    real = window(EXAMPLES / "towers.py", size=(480, 270))
    glass, spare_ball = (159, 224, 238), (216, 220, 240)
    whole = real.until(lambda: len(where(real, glass)[0]), "the towers")
    balls = len(where(real, spare_ball)[0])
    real.hold("Right")
    real.key("space")
    real.until(lambda: len(where(real, spare_ball)[0]) < balls, "a shot")

    def fire_until_glass_breaks():
        real.key("space")
        return len(where(real, glass)[0]) < whole - 100

    real.until(fire_until_glass_breaks, "glass to break")
    real.release("Right")
    real.hold("r")

    # The rewind tints the picture, so the glass is known by its being bright, and bluer than red.
    def mended():
        red, _, blue = real.pixels().astype(int).transpose(2, 0, 1)
        return ((blue > 235) & (abs(red - 138) < 4)).sum() > whole - 20

    real.until(mended, "the glass to be whole again")
    real.release("r")
    real.until(lambda: len(where(real, glass)[0]) > whole - 20, "the usual colours")
    assert real.close() == 0
    assert real.output == ""
