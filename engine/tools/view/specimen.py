"""What `hesper view` shows of a font: some sentences, and then its characters."""

import re
from itertools import islice
from pathlib import Path
from unicodedata import category

from engine.assets.fonts.font import ASCII, Font, is_bmfont
from engine.assets.images.image import Image
from engine.core.errors import BadValue
from engine.core.rect import Rect
from engine.core.world import World
from engine.features.drawing.text import Text
from engine.features.motion.position import Position

OUTLINE_SIZE = 24
MOST_SHOWN = 1024
PAPER = 90, 96, 112
"""Both black and white glyphs show on it."""

_SENTENCES = "Five wavy jackdaws quiz the bright ox, Pam.\nAVATAR To 0123456789"
_WIDTH_IN_LINES, _MARGIN = 32, 8


class Specimen:
    """A font's sample, within `extent`. With a `cell` such as "8x12", the file is a grid."""

    def __init__(self, file: Path, cell: str | None = None) -> None:
        if cell is None:
            self._font = font = Font.load(file, None if is_bmfont(file) else OUTLINE_SIZE)
        else:
            self._font = font = _grid_font(file, cell)
        visible = (char for char in map(chr, range(33, 0x20000)) if category(char)[0] not in "CMZ")
        # The mark keeps each character in its place among right-to-left ones.
        own = " \u200e".join(islice(filter(font._faces[0].index, visible), MOST_SHOWN))
        self._words, self._room = f"{_SENTENCES}\n\n{own}", _WIDTH_IN_LINES * font.line_height
        width, height = font.measure(self._words, self._room)
        self.extent = Rect(-_MARGIN, -_MARGIN, width + 2 * _MARGIN, height + 2 * _MARGIN)

    def spawn(self, world: World) -> None:
        """Put the sample in a world."""
        text = Text(self._words, align="left", valign="top", width=self._room, font=self._font)
        world.spawn(Position(0, 0), text)


def _grid_font(file: Path, cell: str) -> Font:
    if not (sides := re.fullmatch(r"([1-9]\d{0,3})[x×]([1-9]\d{0,3})", cell)):
        raise BadValue(f"{cell!r} is not a cell's size. Write it as 8x12.")
    image, (w, h) = Image.load(file), map(int, sides.groups())
    cells = (image.width // w) * (image.height // h)
    # A sheet of 256 is a whole code page, which starts with 32 control characters.
    characters = "\0" * 32 + ASCII if cells == 256 else ASCII[: max(cells, 1)]
    return Font.from_grid(image, w, h, characters)
