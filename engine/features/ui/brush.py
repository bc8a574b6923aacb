"""What every widget is measured and drawn with. It makes a display list, in screen pixels."""

from functools import lru_cache
from itertools import accumulate
from typing import Any
from weakref import proxy

from engine.assets.colour import RGBA, Colour, rgba
from engine.assets.fonts.font import Font
from engine.assets.fonts.markup import ICON, Markup, StyledText
from engine.assets.images.image import Image
from engine.core.rect import Rect
from engine.core.world import World
from engine.features.language import room_for, translated
from engine.features.ui.theme import Skin, Theme

BOX, ROUNDED, IMAGE, NINE_SLICE, LABEL, CLIP = range(6)
Stroke = tuple[int, float, float, float, float, RGBA, Any]
"""A kind, a rectangle, a colour, and what else that kind needs."""

NOWHERE = Rect(0, 0, 0, 0)
_FAR = 4096
_WHITE = 255, 255, 255, 255
# The automatic scale leaves the screen at least this many line heights across and down.
_COLUMNS, _LINES = 23, 16


class Style:
    """A theme's measurements in one game, in screen pixels."""

    def __init__(self, world: World, theme: Theme) -> None:
        self.theme, self.font = theme, theme.font or Font.default()
        width, height = world.size
        fitting = min(width // _COLUMNS, height // _LINES) // self.font.line_height
        self.unit = theme.scale or max(1, fitting)
        """A font pixel, and the thickness of a border."""
        self.line = self.font.line_height * self.unit
        self.pad = max(2, round(self.font.line_height * 0.36)) * self.unit
        self.row = self.line + 2 * max(1, round(self.font.line_height * 0.27)) * self.unit
        """The height of a button."""
        rounding = self.line / 3 if world._host.smooth else 0
        self.radius = rounding if theme.radius is None else theme.radius
        self._world = proxy(world)

    def room(self, text: object) -> int:
        """The width to lay out for a line. It is the same in every language, as clicks must be."""
        return room_for(self._world, _as_text(text), self.font.width(str(text))) * self.unit

    def words(self, text: object) -> str:
        """The text in the player's language, only to be drawn."""
        return translated(self._world, _as_text(text))

    def count_lines(self, text: object, width: float) -> int:
        """How many lines to lay out for a text that wraps. It is the same in every language."""
        return len(
            self.lines(str(text), width * 1000 / room_for(self._world, _as_text(text), 1000))
        )

    def width(self, text: str) -> int:
        """The width of one line."""
        return self.font.width(text) * self.unit

    def lines(self, text: str, width: float | None = None) -> list[str]:
        """The text as lines that are no wider than that."""
        room = None if width is None else max(1, width / self.unit)
        if isinstance(text, StyledText):
            lines = self.font._shaped(text, room)
            return [_styled_part(text, line.start, line.text) for line in lines]
        return self.font.lines(text, room)

    def fitted(self, label: object, width: float) -> str:
        """The words to draw, cut short with an ellipsis if they are wider than that."""
        text = self.words(label)
        return text if self.width(text) <= width else self.cut_short(text, width)

    def cut_short(self, text: str, width: float) -> str:
        """As much of a line as fits in that width with an ellipsis after it."""
        room = width - self.width("…")
        count = sum(used <= room for used in accumulate(map(self.width, text)))
        short = text[:count].rstrip(" ,") + "…"
        return _styled_part(text, 0, short) if isinstance(text, StyledText) else short


def _as_text(text: object) -> str | Markup:
    return text if isinstance(text, Markup) else str(text)


def _styled_part(whole: StyledText, start: int, characters: str) -> StyledText:
    """Those characters, with the colours and icons that the whole has from `start` on."""
    part, stop = StyledText(characters), start + len(characters)
    part.colours = (*whole.colours[start:stop], None)[: len(part)]
    places = [at for at, char in enumerate(part) if char == ICON and start + at in whole.icons]
    part.icons = {at: whole.icons[start + at] for at in places}
    return part


@lru_cache(maxsize=1024)
def mixed(first: RGBA, second: RGBA, share: float) -> RGBA:
    """The colour that is that share of the way to the second, and as opaque as the first."""
    r, g, b = (round(a + (b - a) * share) for a, b in zip(first[:3], second[:3], strict=True))
    return r, g, b, first[3]


def shade(colour: Colour, amount: float) -> RGBA:
    """A colour moved toward white, or for an amount below 0 toward black."""
    return mixed(rgba(colour), _WHITE if amount > 0 else (0, 0, 0, 255), abs(amount))


def inset(rect: Rect, across: float, down: float | None = None) -> Rect:
    """The rectangle with its sides moved inward."""
    x, y, w, h = rect
    down = across if down is None else down
    return Rect(x + across, y + down, max(w - 2 * across, 0), max(h - 2 * down, 0))


def common(first: Rect, second: Rect | None) -> Rect:
    """The part of a rectangle that a clip lets through."""
    if second is None:
        return first
    x, y = max(first.x, second.x), max(first.y, second.y)
    right, bottom = min(first.right, second.right), min(first.bottom, second.bottom)
    return Rect(x, y, max(right - x, 0), max(bottom - y, 0))


class Brush:
    """Adds strokes to a display list, back to front."""

    def __init__(self, style: Style, clip: Rect | None = None) -> None:
        self.style, self.theme, self._outer = style, style.theme, clip
        self.strokes: list[Stroke] = []
        if clip:
            self.clip(None)

    def clip(self, rect: Rect | None) -> None:
        """Keep what follows within a rectangle too; or with None, only within the first clip."""
        area = common(rect, self._outer) if rect else self._outer
        self.strokes.append((CLIP, *(area or NOWHERE), _WHITE, area is not None))

    def box(self, rect: Rect, colour: Colour) -> None:
        """Fill a rectangle."""
        self.strokes.append((BOX, *rect, rgba(colour), None))

    def dim(self) -> None:
        """Darken all that is behind, with any margins that a wide window gives the picture."""
        self.box(Rect(-_FAR, -_FAR, 3 * _FAR, 3 * _FAR), self.theme.dim)

    def rounded(self, rect: Rect, colour: Colour, outline: float = 0, pill: bool = False) -> None:
        """Fill a rectangle that has the theme's corners, or draw only its outline."""
        x, y, w, h = rect
        style, paint = self.style, rgba(colour)
        if style.radius:
            radius = min(w / 2, h / 2, h if pill else style.radius)
            self.strokes.append((ROUNDED, x, y, w, h, paint, (radius, outline)))
            return
        cut = style.unit if min(w, h) > 2 * style.unit else 0
        edge = outline or cut
        self.strokes += (
            (BOX, x + cut, y, w - 2 * cut, edge, paint, None),
            (BOX, x + cut, y + h - edge, w - 2 * cut, edge, paint, None),
            (BOX, x, y + edge, outline or w, h - 2 * edge, paint, None),
            (BOX, x + w - outline, y + edge, outline, h - 2 * edge, paint, None),
        )

    def frame(
        self, rect: Rect, part: str, fill: Colour, border: Colour, skin: Skin | None = None
    ) -> None:
        """Draw a part's skin, or without one a filled and bordered rectangle."""
        if not self.skinned(rect, part, skin):
            if self.style.radius:
                self.rounded(rect, fill)
            else:
                self.box(inset(rect, self.style.unit), fill)
            self.rounded(rect, border, self.style.unit)

    def skinned(self, rect: Rect, part: str, skin: Skin | None = None) -> bool:
        """Draw a part's skin, and say whether it has one."""
        if skin := skin or self.theme.skin(part):
            cut = skin.image, skin.sides, skin.scale or self.style.unit
            self.strokes.append((NINE_SLICE, *rect, rgba(skin.tint), cut))
        return skin is not None

    def image(self, rect: Rect, image: Image, tint: Colour = "white") -> None:
        """Stretch an image over a rectangle."""
        self.strokes.append((IMAGE, *rect, rgba(tint), image))

    def label(
        self, text: str, x: float, top: float, colour: Colour, align: float = 0, size: float = 1
    ) -> None:
        """Draw one line. `align` is the share of its width that lies left of x."""
        if text:
            style = self.style
            if align:
                x -= align * (style.font.width(text) - 1) * style.unit * size
            scale = style.unit * size
            self.strokes.append((LABEL, x // 1, top, scale, 0, rgba(colour), (style.font, text)))

    def arrow(self, x: float, y: float, colour: Colour) -> None:
        """Point down at a place. It is made of boxes, because a game's font may have no arrows."""
        unit = self.style.unit
        steps = max(3, self.style.font.line_height // 4)
        for step in range(steps):
            width = (2 * (steps - step) - 1) * unit
            self.box(
                Rect((x - width / 2) // 1, y + (step - steps // 2) * unit, width, unit), colour
            )
