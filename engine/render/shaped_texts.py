"""Text that is more than one glyph after another: shaped, outlined, or with colours and icons."""

from array import array
from typing import NamedTuple

import numpy as np

from engine.assets.fonts.face import SUBPIXELS, IconFace
from engine.assets.fonts.font import Font
from engine.assets.fonts.markup import StyledText
from engine.render.atlas import Atlas
from engine.render.frame import Column
from engine.render.glyphs import SHIFTS, Glyphs

SHADOW, OUTLINE, LETTER, OWN_COLOUR = range(4)
"""Which colour a glyph takes. They are drawn in this order, and the last two together."""

_WHITE = 255, 255, 255, 255
_FIELDS = 10


class Block(NamedTuple):
    """All that decides which glyphs a text has, and where."""

    text: str
    font: Font
    width: int | None
    align: float
    valign: float
    shadow: bool
    outline: int
    density: float = 1
    """Pixels of a scalable font's pictures to each pixel of the layout."""


class ShapedGlyphs(NamedTuple):
    """A column for each fact about the glyphs of some blocks."""

    block: Column
    look: Column
    xy: Column
    """In the layout's pixels, from the text's position."""
    density: Column
    character: Column
    role: Column
    colour: Column


class ShapedTexts:
    """Lays blocks out, and keeps those of the last time, since most will come again."""

    def __init__(self, glyphs: Glyphs, atlas: Atlas) -> None:
        self._glyphs, self._atlas = glyphs, atlas
        self._generation = glyphs.generation
        self._kept: dict[Block, array[float]] = {}

    def lay_out(self, blocks: list[Block]) -> ShapedGlyphs:
        """The glyphs of each block in turn, in drawing order."""
        if self._generation != self._glyphs.generation:
            self._kept, self._generation = {}, self._glyphs.generation
        rows = [self._kept.get(block) or self._rows(block) for block in blocks]
        self._kept = dict(zip(blocks, rows, strict=True))
        table = np.frombuffer(b"".join(rows)).reshape(-1, _FIELDS)
        owners = np.repeat(np.arange(len(rows)), [len(own) // _FIELDS for own in rows])
        looks, roles = table[:, 0].astype(np.uint32), table[:, 5].astype(np.int64)
        return ShapedGlyphs(
            owners, looks, table[:, 1:3].T, table[:, 3], table[:, 4], roles, table[:, 6:]
        )

    def _rows(self, block: Block) -> "array[float]":
        font, outline = block.font, block.outline
        row_of, atlas = self._glyphs.shaped_row, self._atlas
        colours = block.text.colours if isinstance(block.text, StyledText) else None
        lines = font._shaped(block.text, block.width)
        heights = list(map(font._height_of, lines))
        top = -int(sum(heights) * block.valign)
        shadows, outlines, letters = array("d"), array("d"), array("d")
        for line, height in zip(lines, heights, strict=True):
            pen = -int(line.width * block.align) * SUBPIXELS
            baseline = top + (height - font.line_height + 1) // 2 + font._ascent
            top += height
            for face, _, _, _, glyphs in line.runs:
                density, shifts = (block.density, SHIFTS) if face.scalable else (1, 1)
                icon = _WHITE if type(face) is IconFace else None
                across, down = density * shifts / SUBPIXELS, (baseline - face.ascent) * SUBPIXELS
                for index, cluster, advance, dx, dy in glyphs:
                    whole, shift = divmod(int(((pen + dx) * across + 0.5) // 1), shifts)
                    pen += advance
                    row = row_of(atlas, font, face, index, shift, density, 0)
                    if not row:
                        continue
                    x, y = whole / density, ((down + dy) * density / SUBPIXELS + 0.5) // 1 / density
                    character = line.start + cluster
                    own = icon or (colours and colours[character])
                    role = OWN_COLOUR if own else LETTER
                    letters.extend((row, x, y, density, character, role, *(own or _WHITE)))
                    if outline:
                        row = row_of(atlas, font, face, index, shift, density, outline)
                        outlines.extend((row, x, y, density, character, OUTLINE, *_WHITE))
                    if block.shadow:
                        shadows.extend((row, x + 1, y + 1, density, character, SHADOW, *_WHITE))
        return shadows + outlines + letters
