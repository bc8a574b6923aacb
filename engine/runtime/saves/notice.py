"""The banner that tells the player of a failed write, in a game that doesn't do so itself."""

from engine.assets.images.image import Image
from engine.core.commands import Host
from engine.core.ticks import TICK_RATE
from engine.core.world import World
from engine.features.drawing.sprite import Sprite
from engine.features.drawing.text import Text
from engine.features.motion.position import Position

SHOWN_FOR = 5 * TICK_RATE


class Notice:
    """A world to draw over all scenes for a while. It is no part of the game's state."""

    def __init__(self, reason: str, size: tuple[int, int], tick: int) -> None:
        self.ticks = range(tick, tick + SHOWN_FOR)
        self.world = World(host=Host(size))
        width, scale = size[0], max(1, min(size) // 200)
        margin = 4 * scale
        text = Text(f"Not saved: {reason[:120]}.", valign="top", scale=scale, layer=1, screen=True)
        text.width = max(width - 2 * margin, margin)
        height = int(text.size[1]) + 2 * margin
        band = Sprite(Image.solid(width, height, "#a01c2c"), screen=True)
        self.world.spawn(Position(width / 2, height / 2), band)
        self.world.spawn(Position(width / 2, margin), text)
