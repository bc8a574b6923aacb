import numpy as np
import pytest

from games.invaders.parts import SIZE

pytestmark = pytest.mark.display


def lit(real, x, y, w, h):
    """Which pixels of a rectangle are far brighter than the sky."""
    return real.pixels()[y : y + h, x : x + w].max(axis=2) > 150


def player_x(real):
    columns = np.flatnonzero(lit(real, 0, 220, 224, 3).sum(axis=0) >= 2)
    return np.median(columns) if len(columns) >= 8 else 0


@pytest.mark.slow
def test_real_keys_start_steer_fire_and_pause(window):
    real = window("-m", "games.invaders", "--seed", "1", size=SIZE)
    real.until(lambda: lit(real, 26, 34, 170, 20).mean() > 0.3, "the logo")
    real.key("Return")
    real.until(lambda: 20 < player_x(real) < 28, "the player at its start")
    score = lit(real, 10, 17, 32, 9)

    real.hold("Right")
    real.until(lambda: player_x(real) > 56, "the player to move right")
    real.release("Right")

    def scored():
        real.key("space")
        return (lit(real, 10, 17, 32, 9) != score).sum() > 6

    real.until(scored, "the score to change")
    real.key("Escape")
    real.until(lambda: not lit(real, 0, 240, 224, 1).any(), "the pause menu to dim the ground")
    assert lit(real, 72, 84, 80, 24).mean() > 0.05, "The pause menu has no title."
    real.key("Escape")
    real.until(lambda: lit(real, 0, 240, 224, 1).any(), "the game to go on")
    assert real.close() == 0
    assert "Traceback" not in real.output
