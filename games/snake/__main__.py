"""Plays Snake: python -m games.snake."""

from engine import main
from games.snake import game

if __name__ == "__main__":
    main(game)
