"""The Text component."""

from dataclasses import dataclass
from typing import Literal

from engine.assets.colour import Colour, rgba
from engine.assets.fonts.font import Font
from engine.assets.fonts.markup import Markup
from engine.core.checks import numbers
from engine.core.errors import BadType, BadValue, choices
from engine.core.rect import Point
from engine.core.systems import COMPANIONS
from engine.features.drawing.drawers import DRAWERS
from engine.features.motion.position import Position

ALIGN = {"left": 0.0, "center": 0.5, "right": 1.0}
VALIGN = {"top": 0.0, "center": 0.5, "bottom": 1.0}
MAX_OUTLINE = 32


@dataclass(slots=True)
class Text:
    """Draws text at the entity's Position, over the sprites of its layer."""

    text: str | Markup
    """A str is always shown as it is. A `Markup` has colours and icons."""
    colour: Colour = "white"
    align: Literal["left", "center", "right"] = "center"
    """Which part of each line sits on the position."""
    valign: Literal["top", "center", "bottom"] = "center"
    """Which part of the whole block sits on the position."""
    offset: Point = (0, 0)
    """Moves it from the position, as for a label above its entity's sprite."""
    width: float | None = None
    """Lines wrap so that none is wider than this, once scaled."""
    scale: float = 1
    font: Font | None = None
    """None is the built-in pixel font."""
    layer: float = 0
    alpha: float = 1
    shadow: Colour | None = None
    """The colour of a drop shadow, one font pixel down and right."""
    shown: int | None = None
    """Draw only this many characters. The lines still break as they do for the whole text."""
    screen: bool = False
    """The position is in screen pixels, and the text is drawn over all cameras' views."""
    visible: bool = True
    outline: Colour | None = None
    """The colour of a line round the letters, which adds nothing to `size`."""
    outline_width: int = 1
    """In the font's pixels."""

    def __post_init__(self) -> None:
        self.offset = numbers(self.offset, "(x, y)", "A Text's offset")
        numbers((self.layer, self.alpha, self.scale), "(layer, alpha, scale)", "A Text's style")
        self.check_style()

    def check_style(self) -> None:
        """Refuse a colour, font, alignment or scale that can't be drawn."""
        if self.font is not None and not isinstance(self.font, Font):
            raise BadType(f"A Text's font is a Font, not {self.font!r}. Use Font.load.")
        rgba(self.colour)
        if self.shadow is not None:
            rgba(self.shadow)
        if self.outline is not None:
            rgba(self.outline)
            if self.outline_width not in range(MAX_OUTLINE + 1):
                raise BadValue(
                    f"A Text's outline_width is {self.outline_width!r}. "
                    f"Give a whole number from 0 to {MAX_OUTLINE}."
                )
        for name, known in ((self.align, ALIGN), (self.valign, VALIGN)):
            if name not in known:
                raise BadValue(f"Text can't be aligned {name!r}. {choices(name, known)}")
        if not self.scale > 0:
            raise BadValue(f"A Text's scale must be above 0, but it is {self.scale!r}.")

    def lines(self) -> list[str]:
        """The lines as they are drawn."""
        return (self.font or Font.default()).lines(str(self.text), self._room())

    @property
    def size(self) -> tuple[float, float]:
        """The width and height of the drawn block."""
        width, height = (self.font or Font.default()).measure(str(self.text), self._room())
        return width * self.scale, height * self.scale

    def _room(self) -> int | None:
        return None if self.width is None else int(self.width / self.scale)


COMPANIONS[Text] = Position
DRAWERS[Text] = "engine.render.texts:Texts"
