"""One character of a font."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.assets.images.image import Image


class Glyph(NamedTuple):
    """A picture (None for a blank), where it goes, and how far it moves the pen.

    `left` is measured from the pen and `top` from the top of the line.
    """

    image: Image | None
    left: int
    top: int
    advance: int

    def outlined(self, thickness: int) -> "Glyph":
        """A white glyph of this one's shape, grown by that many pixels all round."""
        if self.image is None:
            return self
        alpha, (w, h) = self.image.pixels[:, :, 3], self.image.size
        grown = np.zeros((h + 2 * thickness, w + 2 * thickness), np.uint8)
        row, reach = np.pad(alpha, ((0, 0), (thickness, thickness))), 0
        # A disc is rows that widen towards its middle.
        for dy in range(thickness, -1, -1):
            while (reach + 1) ** 2 + dy**2 <= thickness * (thickness + 1):
                row = np.maximum(row, np.maximum(np.roll(row, 1, 1), np.roll(row, -1, 1)))
                reach += 1
            for top in thickness - dy, thickness + dy:
                np.maximum(grown[top : top + h], row, out=grown[top : top + h])
        return inked_glyph(grown, self.left - thickness, self.top - thickness, self.advance)


def inked_glyph(alpha: NDArray[np.uint8], left: int, top: int, advance: int) -> Glyph:
    """The glyph with that coverage, cropped to its ink."""
    ys, xs = np.nonzero(alpha)
    if not len(ys):
        return Glyph(None, 0, 0, advance)
    x, y = int(xs.min()), int(ys.min())
    ink = alpha[y : ys.max() + 1, x : xs.max() + 1]
    pixels = np.full((*ink.shape, 4), 255, np.uint8)
    pixels[:, :, 3] = ink
    return Glyph(Image(pixels), left + x, top + y, advance)
