"""Snake. Start reading at rules.py."""

from engine import Game, TouchControls
from games.snake.art import NIGHT, apple
from games.snake.bot import autopilot
from games.snake.mazes import SIZE
from games.snake.scenes import status, title

game = Game(
    "Snake",
    title,
    SIZE,
    background=NIGHT,
    bot=autopilot,
    status=status,
    icon=apple(),
    touch=TouchControls(steering="swipes", buttons={"pause": "Pause"}),
)
