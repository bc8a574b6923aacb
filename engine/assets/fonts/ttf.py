"""TrueType and OpenType fonts, drawn by Pillow."""

from io import BytesIO

import numpy as np

from engine.assets.fonts.glyph import Glyph, inked_glyph
from engine.assets.sizes import checked_size
from engine.core.errors import BadValue


class OutlineFace:
    """A font file's content at one size. Raises `OSError` if it isn't a font."""

    def __init__(self, data: bytes, size: int, smooth: bool) -> None:
        from PIL import ImageFont

        # The basic layout is the one that every build of Pillow has.
        self._font = ImageFont.FreeTypeFont(
            BytesIO(data), size, layout_engine=ImageFont.Layout.BASIC
        )
        self._mode = "L" if smooth else "1"
        self.line_height: int = max(1, sum(self._font.getmetrics()))

    def draw(self, char: str) -> Glyph:
        """The glyph for a character; the font's own stand-in for one that it lacks."""
        from PIL import Image, ImageDraw

        try:
            left, top, right, bottom = map(int, self._font.getbbox(char, self._mode))
            canvas = Image.new("L", checked_size(right - left, bottom - top, least=0))
            pen = ImageDraw.Draw(canvas)
            pen.fontmode = self._mode
            pen.text((-left, -top), char, 255, self._font)
            advance = round(self._font.getlength(char, self._mode))
        except OSError as error:
            raise BadValue(
                f"The font {self._font.getname()[0]} can't draw {char!r} ({error}). "
                "Replace its file with an undamaged one."
            ) from None
        return inked_glyph(np.asarray(canvas), left, top, advance)
