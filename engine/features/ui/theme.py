"""How widgets look and sound."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache

from engine.assets.audio.sound import Sound
from engine.assets.colour import Colour, rgba
from engine.assets.fonts.font import Font
from engine.assets.images.image import Image
from engine.core.errors import BadType, BadValue, choices
from engine.core.world import World

FALLBACKS = {
    **dict.fromkeys(("panel", "button", "field", "track", "fill", "knob", "focus"), ""),
    **dict.fromkeys(("hovered", "pressed", "selected", "disabled"), "button"),
    "tooltip": "panel",
}
"""Each part that can have a skin, and the part whose skin it takes if it has none."""


@dataclass(frozen=True, slots=True)
class Skin:
    """A nine-slice picture: its corners keep their size, and its edges and middle stretch."""

    image: Image
    border: int | tuple[int, int, int, int]
    """How many of its pixels don't stretch: on all sides, or left, top, right and bottom."""
    scale: float | None = None
    """Screen pixels to one of its pixels. None is the theme's scale."""
    tint: Colour = "white"

    def __post_init__(self) -> None:
        if not isinstance(self.image, Image):
            raise BadType(f"A Skin is cut from an Image, not {self.image!r:.60}. Use Image.load.")
        sides, (w, h) = self.sides, self.image.size
        whole = len(sides) == 4 and all(isinstance(side, int) and side >= 0 for side in sides)
        if not (whole and sides[0] + sides[2] < w and sides[1] + sides[3] < h):
            raise BadValue(
                f"A border of {self.border!r} doesn't fit a {w}×{h} skin. Give one whole number, "
                "or (left, top, right, bottom), that leaves some of the middle."
            )
        if self.scale is not None and not self.scale > 0:
            raise BadValue(f"A Skin's scale must be above 0, not {self.scale!r}.")
        rgba(self.tint)

    @property
    def sides(self) -> tuple[int, ...]:
        """The border at the left, top, right and bottom."""
        return tuple(self.border) if isinstance(self.border, tuple | list) else (self.border,) * 4


@dataclass(frozen=True, slots=True)
class Theme:
    """How widgets look and sound. Give one to a widget, or add one as a resource for them all."""

    text: Colour = "#dfe3f0"
    accent: Colour = "#ffd257"
    """Titles, the selected item, the focus and the caret."""
    faint: Colour = "#7b819c"
    """Disabled items and hints."""
    panel: Colour = "#151828"
    border: Colour = "#454c70"
    highlight: Colour = "#2c3254"
    """Buttons, and the bar behind a menu's selected item."""
    dim: Colour = "#05060cb4"
    """What covers the screen behind a modal panel, or a widget that has `dim=True`."""
    font: Font | None = None
    scale: int | None = None
    """Screen pixels to a font pixel. None suits the built-in font to the game's size."""
    move_sound: Sound | None = None
    choose_sound: Sound | None = None
    type_sound: Sound | None = None
    radius: float | None = None
    """Of corners, in screen pixels. By default they are cut, or in a smooth game round."""
    skins: Mapping[str, Skin] | None = field(default=None, hash=False)
    """Pictures in place of the flat colours, by part: "panel", "button", "pressed" and so on."""

    def __post_init__(self) -> None:
        for name in ("text", "accent", "faint", "panel", "border", "highlight", "dim"):
            rgba(getattr(self, name))
        if self.scale is not None and not (isinstance(self.scale, int) and self.scale >= 1):
            raise BadValue(f"A Theme's scale is {self.scale!r}. Give a whole number from 1 up.")
        if self.radius is not None and not 0 <= self.radius <= 256:
            raise BadValue(f"A Theme's radius is {self.radius!r}. Give one from 0 to 256.")
        for part, skin in (self.skins or {}).items():
            if part not in FALLBACKS:
                raise BadValue(f"Widgets have no part {part!r}. {choices(part, FALLBACKS)}")
            if not isinstance(skin, Skin):
                raise BadType(f"The skin of {part!r} is {skin!r:.60}. Write Skin(image, border).")

    def skin(self, part: str) -> Skin | None:
        """The picture for a part, if there is one."""
        return (self.skins.get(part) or self.skins.get(FALLBACKS[part])) if self.skins else None


@cache
def _default_theme() -> Theme:
    return Theme()


def world_theme(world: World) -> Theme:
    """The world's Theme resource, or else the default."""
    return world._resources.get(Theme) or _default_theme()


def play(world: World, sound: Sound | None) -> None:
    """Play one of a theme's sounds, if it has it."""
    if sound is not None:
        world.play(sound)
