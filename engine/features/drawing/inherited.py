"""What a child takes from how its parent is drawn."""

from copy import copy
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from engine.core.rect import Point
from engine.features.drawing.sprite import Sprite

if TYPE_CHECKING:
    from engine.features.drawing.text import Text


@dataclass(frozen=True, slots=True)
class Inherited:
    """It multiplies the entity's own Sprite or Text. `follow_parents` adds it and takes it away."""

    scale: Point = (1, 1)
    flip_x: bool = False
    flip_y: bool = False
    alpha: float = 1
    visible: bool = True

    def sprite(self, own: Sprite) -> Sprite:
        """A copy of the sprite, as it is to be drawn."""
        shown, (x, y) = copy(own), own.scale_xy
        shown.scale = x * self.scale[0], y * self.scale[1]
        shown.flip_x, shown.flip_y = (
            bool(own.flip_x) != self.flip_x,
            bool(own.flip_y) != self.flip_y,
        )
        shown.alpha, shown.visible = own.alpha * self.alpha, own.visible and self.visible
        return shown

    def text(self, own: "Text") -> "Text":
        """A copy of the text, as it is to be drawn. Letters are never mirrored or squeezed."""
        if not (self.visible and (scale := min(self.scale))):
            return replace(own, visible=False)
        # The hair keeps rounding from wrapping the lines anew.
        width = None if own.width is None else own.width * scale * (1 + 1e-12)
        offset, alpha = self.placed(own.offset), own.alpha * self.alpha
        return replace(own, scale=own.scale * scale, width=width, offset=offset, alpha=alpha)

    def placed(self, offset: Point) -> Point:
        """An offset, scaled and mirrored."""
        x, y = offset[0] * self.scale[0], offset[1] * self.scale[1]
        return -x if self.flip_x else x, -y if self.flip_y else y
