"""Dungeon: take Dot down five generated floors and bring back the Evening Star."""

from engine import Game, TouchControls
from games.dungeon.art import STAR
from games.dungeon.bot import Bot
from games.dungeon.hud import BACKGROUND
from games.dungeon.scenes import status, title
from games.dungeon.view import SIZE

game = Game(
    "Dungeon",
    title,
    SIZE,
    actions={
        "potion": ["1", "q", "pad:x"],
        "bomb": ["2", "e", "pad:b"],
        "map": ["3", "pad:y"],
        "zoom_in": ["equal", "numpad_plus", "pad:right_shoulder"],
        "zoom_out": ["minus", "numpad_minus", "pad:left_shoulder"],
    },
    background=BACKGROUND,
    bot=Bot,
    status=status,
    icon=STAR.frames[0],
    touch=TouchControls(
        buttons={"action": "OK", "potion": "Potion", "bomb": "Bomb", "map": "Map", "pause": "Pause"}
    ),
)
