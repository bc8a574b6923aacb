"""Run with `python -m games.dungeon`."""

import engine
from games.dungeon import game

engine.main(game)
