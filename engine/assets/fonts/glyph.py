"""One character of a font."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.assets.images.image import Image


class Glyph(NamedTuple):
    """A white picture (None for a blank), where it goes, and how far it moves the pen.

    `left` is measured from the pen and `top` from the top of the line.
    """

    image: Image | None
    left: int
    top: int
    advance: int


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
