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
