"""Text that is more than one glyph after another: shaped, outlined, or with colours and icons."""

from array import array
from functools import partial
from typing import NamedTuple

import numpy as np

from engine.assets.fonts.face import SUBPIXELS, IconFace
from engine.assets.fonts.font import Font
from engine.assets.fonts.markup import StyledText
from engine.render.atlas import Atlas
from engine.render.frame import Column
from engine.render.glyphs import SHIFTS, Glyphs
from engine.render.short_labels import label_rows

SHADOW, OUTLINE, LETTER, OWN_COLOUR = range(4)
"""Which colour a glyph takes. They are drawn in this order, and the last two together."""

_WHITE = 255, 255, 255, 255
_FIELDS = 10
_FEWEST_AT_ONCE = 4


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
        self._kept: dict[Block, bytes] = {}

    def lay_out(self, blocks: list[Block]) -> ShapedGlyphs:
        """The glyphs of each block in turn, in drawing order."""
        if self._generation != self._glyphs.generation:
            self._kept, self._generation = {}, self._glyphs.generation
        found = list(map(self._kept.get, blocks))
        if found.count(None) >= _FEWEST_AT_ONCE:
            self._fill_labels(blocks, found)
        pairs = zip(blocks, found, strict=True)
        rows = [self._rows(block) if own is None else own for block, own in pairs]
        self._kept = dict(zip(blocks, rows, strict=True))
        table = np.frombuffer(b"".join(rows)).reshape(-1, _FIELDS)
        owners = np.repeat(np.arange(len(rows)), np.fromiter(map(len, rows), int) // (8 * _FIELDS))
        looks, roles = table[:, 0].astype(np.uint32), table[:, 5].astype(np.int64)
        return ShapedGlyphs(
            owners, looks, table[:, 1:3].T, table[:, 3], table[:, 4], roles, table[:, 6:]
        )

    def _fill_labels(self, blocks: list[Block], found: list[bytes | None]) -> None:
        """Lay out those missing blocks that are one run each, a style at a time."""
        styles: dict[tuple[object, ...], list[int]] = {}
        for place, block in enumerate(blocks):
            text = block.text
            plain = type(text) is not StyledText and text.isascii() and text.isprintable()
            if found[place] is None and plain and block.width is None and block.font._has_ascii:
                styles.setdefault((id(block.font), *block[3:]), []).append(place)
        for places in styles.values():
            if len(places) < _FEWEST_AT_ONCE:
                continue
            block = blocks[places[0]]
            font, face, outline = block.font, block.font._faces[0], block.outline
            top = font._ascent - face.ascent - int(font.line_height * block.valign)
            layers = [(outline, 1, SHADOW)] * block.shadow + [(outline, 0, OUTLINE)] * bool(outline)
            layers.append((0, 0, LETTER))
            look_of = partial(self._glyphs.shaped_row, self._atlas, font, face)
            labels = [blocks[place].text for place in places]
            rows = label_rows(face, labels, block.align, top, block.density, layers, look_of)
            for place, own in zip(places, rows, strict=True):
                found[place] = own.tobytes()

    def _rows(self, block: Block) -> bytes:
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
        return (shadows + outlines + letters).tobytes()
