"""The banner that tells the player of a failed write, in a game that doesn't do so itself."""

from engine.assets.images.image import Image
from engine.core.commands import Host
from engine.core.message import tr
from engine.core.ticks import TICK_RATE
from engine.core.world import World
from engine.features.drawing.sprite import Sprite
from engine.features.drawing.text import Text
from engine.features.language import translated
from engine.features.motion.position import Position
from engine.features.ui.theme import Theme

SHOWN_FOR = 5 * TICK_RATE

_USUAL_REASONS = (
    tr("no space left on device"),
    tr("permission denied"),
    tr("the browser's storage is full"),
    tr("the browser blocks storage for this page"),
)


class Notice:
    """A world to draw over all scenes for a while. It is no part of the game's state."""

    def __init__(self, reason: str, over: World, tick: int) -> None:
        self.ticks, size = range(tick, tick + SHOWN_FOR), over.size
        self.world = World(host=Host(size))
        width, scale = size[0], max(1, min(size) // 200)
        margin = 4 * scale
        reason = next((usual for usual in _USUAL_REASONS if usual == reason), reason[:120])
        message = tr("Not saved: {reason}.", reason=reason)
        text = Text(translated(over, message), valign="top", scale=scale, layer=1, screen=True)
        # The game's language may need the font that its menus have.
        if text.text != message and (theme := over._resources.get(Theme)) and theme.font:
            text.font, text.scale = theme.font, theme.scale or 1
        text.width = max(width - 2 * margin, margin)
        height = int(text.size[1]) + 2 * margin
        band = Sprite(Image.solid(width, height, "#a01c2c"), screen=True)
        self.world.spawn(Position(width / 2, height / 2), band)
        self.world.spawn(Position(width / 2, margin), text)
