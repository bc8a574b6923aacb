"""Lets the platformer's bot play, and saves four views of the level as one picture.

Run it from the repository's root: python -m docs.pictures.make_platformer
"""

from pathlib import Path

from PIL import Image

from examples.platformer import game

PLACES = 270, 660, 850, 1064

if __name__ == "__main__":
    sim, (w, h) = game.simulate(seed=1), game.size
    picture = Image.new("RGB", (2 * w, 2 * h))
    for index, x in enumerate(PLACES):
        while sim.status()["x"] < x:
            sim.autoplay()
        sim.autoplay(30 * (x == PLACES[-1]))
        picture.paste(sim.screenshot(), (index % 2 * w, index // 2 * h))
    picture.save(Path(__file__).with_name("platformer.png"), optimize=True)
