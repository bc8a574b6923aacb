"""Invaders. Start reading at rules.py."""

from engine import CRT, Game, TouchControls
from games.invaders.art import ALIENS, SPACE
from games.invaders.bot import autopilot
from games.invaders.parts import SIZE
from games.invaders.scenes import status, title

game = Game(
    "Invaders",
    title,
    SIZE,
    background=SPACE,
    bot=autopilot,
    status=status,
    effect=CRT,
    icon=ALIENS[2][0].image,
    touch=TouchControls(buttons={"action": "Fire", "pause": "Pause"}),
)
