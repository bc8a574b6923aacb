"""Snake as the Gymnasium environment `Hesper/Snake-v0`. A step is one tile."""

import numpy as np
from numpy.typing import NDArray

from engine import World
from games.snake import game
from games.snake.mazes import COLUMNS, ROWS
from games.snake.rules import Apple, Phase, Round, Snake, Star
from games.snake.scenes import play

EMPTY, WALL, BODY, NECK, HEAD, APPLE, STAR = range(7)


def state(world: World) -> NDArray[np.uint8]:
    """What is on each tile, by [row, column]. The neck shows which way the head is going."""
    board = bytearray(ROWS * COLUMNS)
    head, neck, *body = world.single(Snake)[1].tiles
    for kind, tiles in (
        (WALL, world.resource(Round).walls),
        (APPLE, [apple.tile for _, apple in world.query(Apple)]),
        (STAR, [star.tile for _, star in world.query(Star)]),
        (BODY, body),
        (NECK, [neck]),
        (HEAD, [head]),
    ):
        for column, row in tiles:
            board[row * COLUMNS + column] = kind
    return np.frombuffer(board, np.uint8).reshape(ROWS, COLUMNS)


def is_over(world: World) -> bool:
    return world.resource(Round).phase in (Phase.CRASHED, Phase.WON)


ENVIRONMENT = {
    "game": game,
    "scene": play,
    "state": state,
    "done": is_over,
    "actions": ["right", "down", "left", "up"],
    "frame_skip": 8,
}
