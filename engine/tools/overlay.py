"""Text and panels that tools draw over a game, anew on each frame."""

from collections.abc import Sequence

from engine.assets.colour import Colour
from engine.assets.fonts.font import Font
from engine.core.rect import Rect
from engine.core.ticks import TICK_RATE
from engine.core.world import World
from engine.features.drawing.shapes import draw_rect
from engine.features.drawing.text import Text
from engine.features.motion.position import Position

PLAIN, DIM, ACCENT, GOOD, BAD = "#f2f2f7", "#a4abc8", "#ffd98a", "#7dffa8", "#ff8f85"
SHADE = (12, 12, 24, 215)
LINE = 10
PADDING = 3
PANELS = 1
"""The layer of panels and their text. Marks on the game go under it."""

Line = tuple[str, Colour] | tuple[str, Colour, str]
"""Text and its colour, and perhaps more text for the right-hand edge."""


class Overlay:
    """A world that is only drawn. Call `begin`, draw, and give `world` to the window."""

    def __init__(self) -> None:
        self.world = World()

    def begin(self) -> None:
        """Wipe the last frame."""
        self.world.tick += 1
        for (entity,) in self.world.query():
            self.world.despawn(entity)

    def box(self, rect: Rect, colour: Colour = SHADE, layer: float = PANELS) -> None:
        """A filled rectangle."""
        draw_rect(self.world, rect, colour, layer=layer)

    def panel(
        self, x: float, y: float, w: float, lines: Sequence[Line], layer: float = PANELS
    ) -> None:
        """Lines on a dark ground, from a top left corner. Those too long for `w` are cut."""
        self.box(Rect(x, y, w, height_of(lines)), layer=layer)
        for row, (text, colour, *more) in enumerate(lines):
            room, top = w - 2 * PADDING, y + PADDING - 1 + row * LINE
            for right in more:
                label = Text(right, colour, "right", "top", layer=layer)
                self.world.spawn(Position(x + w - PADDING, top), label)
                room -= Font.default().width(right) + PADDING
            label = Text(_fitted(text, room), colour, "left", "top", layer=layer)
            self.world.spawn(Position(x + PADDING, top), label)


def height_of(lines: Sequence[Line]) -> int:
    """The height of a panel of those lines."""
    return len(lines) * LINE + 2 * PADDING


def width_of(text: str) -> int:
    """The width of a panel that just holds the text."""
    return Font.default().width(text) + 2 * PADDING


def wrapped(text: str, colour: Colour, w: float) -> list[Line]:
    """The text as the lines of a panel of that width."""
    return [(line, colour) for line in Font.default().lines(text, max(1, w - 2 * PADDING))]


def clock(ticks: int) -> str:
    """Ticks as minutes and seconds."""
    minutes, seconds = divmod(ticks // TICK_RATE, 60)
    return f"{minutes}:{seconds:02}"


def _fitted(text: str, room: float) -> str:
    font = Font.default()
    if font.width(text) <= room:
        return text
    room -= font.width("...")
    for length, char in enumerate(text):
        room -= font.glyph(char).advance
        if room < 0:
            return text[:length] + "..."
    return text
