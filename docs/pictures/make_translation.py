"""Draws translation.png: the options screen in three languages."""

import tempfile
from pathlib import Path

from PIL import Image

from engine import Game, Settings, options_screen

LANGUAGES = "de", "ru", "el"
WIDTH, HEIGHT = 260, 180

with tempfile.TemporaryDirectory() as folder:
    for code in LANGUAGES:
        Path(folder, f"{code}.po").touch()
    game = Game("Languages", options_screen, (WIDTH, HEIGHT), translations=folder)
    picture = Image.new("RGB", (WIDTH * len(LANGUAGES), HEIGHT))
    for place, code in enumerate(LANGUAGES):
        sim = game.simulate(stored=[Settings(language=code)])
        picture.paste(sim.screenshot(), (place * WIDTH, 0))
picture.save(Path(__file__).with_name("translation.png"))
