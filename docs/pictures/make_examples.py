"""Plays each example for a moment, and saves its picture in docs/pictures/examples/.

Run it from the repository's root: python -m docs.pictures.make_examples
"""

from importlib import import_module
from pathlib import Path

FOLDER = Path(__file__).parent / "examples"

# Each step is the actions to hold, and for how many ticks.
PLAYS = {
    "first_game": [("right", 45), ("", 8)],
    "platformer": [("", 2), ("right", 76), ("right jump", 15)],
    "grotto": [("right", 56), ("right jump", 30), ("right", 122), ("right jump", 16)],
    "asteroids": [("left", 22), ("action", 150), ("left action", 12), ("up action", 28)],
    "terrain": [("down action", 55), ("down right action", 50), ("right action", 78)],
    "bullet_storm": [("right", 70), ("", 400)],
    "split_screen": [
        ("orange_up blue_down", 30),
        ("orange_left blue_right", 40),
        ("orange_down blue_up", 60),
        ("orange_right blue_left", 55),
        ("orange_up blue_down", 25),
    ],
    "from_esper": [("", 15), ("down", 20), ("", 72)],
    "breakout": [("", 1), ("action", 1), ("", 56)],
    "horde": [("", 59), ("action", 1)] * 15 + [("right", 25)],
    "lights": [("", 345)],
    "orbits": [("", 6), ("action", 1), ("", 85)],
    "towers": [("up", 20), ("action", 1), ("", 85)],
    "cutscene": [("", 200), ("action", 1), ("", 130)],
}


def make_picture(name: str) -> None:
    sim = import_module(f"examples.{name}").game.simulate(seed=1)
    for actions, ticks in PLAYS[name]:
        for action in sim.game.actions:
            (sim.hold if action in actions.split() else sim.release)(action)
        sim.step(ticks)
    sim.screenshot().convert("RGB").save(FOLDER / f"{name}.png", optimize=True)


if __name__ == "__main__":
    for name in PLAYS:
        make_picture(name)
