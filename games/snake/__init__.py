"""Snake. Start reading at rules.py."""

from engine import Game, TouchControls
from games.snake.art import NIGHT, apple
from games.snake.duel_bot import bot
from games.snake.mazes import SIZE
from games.snake.scenes import online, status, title

game = Game(
    "Snake",
    title,
    SIZE,
    players=2,
    online=online,
    background=NIGHT,
    bot=bot,
    status=status,
    icon=apple(),
    touch=TouchControls(steering="swipes", buttons={"pause": "Pause"}),
)
