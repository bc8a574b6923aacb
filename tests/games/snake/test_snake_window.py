import numpy as np
import pytest

from games.snake import game
from games.snake.mazes import GRID

pytestmark = pytest.mark.display

PANEL, BODY = (12, 26, 34), (111, 211, 79)


def has(pixels, colour, tile):
    x, y = map(int, GRID.center(tile))
    return (pixels[y - 12 : y + 12, x - 12 : x + 12] == colour).all(axis=2).any()


@pytest.mark.slow
def test_real_keys_choose_a_maze_steer_pause_crash_and_restart(window):
    real = window("-m", "games.snake", "--seed", "1", size=game.size)
    sim = game.simulate(1)
    menu_and_preview = np.s_[212:376, 44:460]

    def wait_for(what, seen):
        real.until(lambda: seen(real.pixels()), what)

    def waiting(pixels):
        return has(pixels, BODY, (5, 6)) and not has(pixels, BODY, (7, 8))

    def menu_is_up(pixels):
        return has(pixels, PANEL, (9, 7)) and has(pixels, PANEL, (10, 9))

    # A slow frame would take two presses of one key for one.
    for key in "Down", "Down", "Right", "Up", "Up":
        sim.tap(key.lower())
        sim.step(2)
        menu = np.asarray(sim.screenshot().convert("RGB"))[menu_and_preview]
        real.key(key)
        wait_for(key, lambda pixels, menu=menu: (pixels[menu_and_preview] == menu).all())
    real.key("Return")
    wait_for("the snake", waiting)
    real.key("Escape")
    wait_for("the pause menu", menu_is_up)
    real.key("Escape")
    wait_for("the game again", waiting)
    real.key("Down")
    wait_for("game over", menu_is_up)
    red, green, _ = real.pixels()[int(GRID.center((7, 13))[1]), int(GRID.center((7, 13))[0]) + 6]
    assert green > red > 25, "the snake lies where it met the bottom wall"
    real.key("Return")
    wait_for("a new game", waiting)
    assert real.close() == 0
    assert real.output == ""
