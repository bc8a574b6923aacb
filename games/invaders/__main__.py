"""Plays Invaders: python -m games.invaders."""

from engine import main
from games.invaders import game

if __name__ == "__main__":
    main(game)
