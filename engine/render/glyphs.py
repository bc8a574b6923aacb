"""The looks of fonts' glyphs."""

from math import ceil, log2
from sys import getsizeof
from weakref import WeakKeyDictionary

import numpy as np

from engine.assets.fonts.face import Face
from engine.assets.fonts.font import Font, Glyph
from engine.core.store.table import with_room
from engine.render.atlas import Atlas
from engine.render.frame import CRISP, FINE, LOOK, Column, Looks, pack_look

SHIFTS = 4
"""How many pictures a smooth glyph may have, each a part of a pixel further right."""

_MOST_BYTES = 16 << 20
_TALLEST = 768
_NO_ROWS = np.zeros(0, np.uint32)


class Glyphs:
    """One look for each glyph in use, of any font. Row 0 stands for 'not yet known'."""

    def __init__(self) -> None:
        self.generation = 0
        """It goes up when the table is emptied, after which earlier rows mean nothing."""
        self.density = 0.0
        """Real pixels to a game pixel, if text is drawn at the window's resolution; else 0."""
        self._most_bytes = _MOST_BYTES
        self._bytes, self._emptied = 0, True
        self._empty()

    def start_frame(self, density: float = 0) -> None:
        """Let go of all glyphs and fonts if they have piled up. Those in use come back."""
        if self._emptied:
            # What one frame needs must fit with room to spare, or each frame would start again.
            self._most_bytes, self._emptied = max(_MOST_BYTES, 2 * self._bytes), False
        if self._bytes > self._most_bytes or density != self.density:
            self.generation, self.density = self.generation + 1, density
            self._empty()

    def density_for(self, font: Font, scale: float) -> float:
        """How finely to draw a font's pictures, for text that is enlarged so many times."""
        if not self.density:
            return 1
        if abs(scale * 20 - round(scale * 20)) > 1e-6 or scale < 0.05:
            # Text that is growing shares its pictures with the sizes near it.
            scale = 2 ** (ceil(log2(scale) * 4) / 4)
        return max(min(self.density * scale, max(1, _TALLEST / font.line_height)), 1 / 64)

    def _empty(self) -> None:
        self._bytes, self._emptied = 0, True
        self.looks = Looks()
        self.advances: Column = np.zeros(1)
        self.inked: Column = np.zeros(1, bool)
        self._rows_by_code: dict[Font, Column] = {}
        self._shaped_rows: dict[tuple[Face, int, int, float, int], int] = {}
        self._shaped_fonts: set[Font] = set()
        self._images: list[object] = [None]

    def rows(self, font: Font, codes: Column, atlas: Atlas) -> Column:
        """The row of each code point's glyph."""
        known = self._rows_by_code.get(font, _NO_ROWS)
        table = with_room(known, int(codes.max(initial=255)) + 1)
        if table is not known:
            self._rows_by_code[font] = table
            self._bytes += table.nbytes - known.nbytes + (known is _NO_ROWS) * getsizeof(font)
        rows: Column = table[codes]
        if rows.all():
            return rows
        for code in np.unique(codes[rows == 0]).tolist():
            table[code] = self._add(font.glyph(chr(code)), atlas)
        return table[codes]

    def shaped_row(
        self,
        atlas: Atlas,
        font: Font,
        face: Face,
        index: int,
        shift: int,
        density: float,
        grow: int,
    ) -> int:
        """The row of a glyph of one of the font's faces, grown by an outline; 0 for a blank."""
        key = face, index, shift, density, grow
        if (row := self._shaped_rows.get(key)) is None:
            self._bytes += LOOK.itemsize + (font not in self._shaped_fonts) * getsizeof(font)
            self._shaped_fonts.add(font)
            glyph = face.draw(index, shift / SHIFTS, density)
            glyph = glyph.outlined(max(1, round(grow * density))) if grow else glyph
            flags = FINE if self.density and face.scalable else CRISP
            row = self._shaped_rows[key] = self._add(glyph, atlas, flags) if glyph.image else 0
        return row

    def _add(self, glyph: Glyph, atlas: Atlas, flags: int = CRISP) -> int:
        row, (image, left, top, advance) = len(self._images), glyph
        self._images.append(image)
        self._bytes += getsizeof(image) + LOOK.itemsize
        self.advances, self.inked = (with_room(a, row + 1) for a in (self.advances, self.inked))
        self.advances[row], self.inked[row] = advance, image is not None
        if image is not None:
            *region, page = atlas.region(image)
            white = (255,) * 4
            look = pack_look(left, top, *image.size, *region, *white, page, flags, 0, 0, 0, 0, 0)
            self.looks.write([row], look)
            self.looks.shrunk |= flags == FINE
        return row


_by_atlas: WeakKeyDictionary[Atlas, Glyphs] = WeakKeyDictionary()


def glyphs_in(atlas: Atlas) -> Glyphs:
    """The one table that all text drawn from this atlas shares."""
    return _by_atlas.get(atlas) or _by_atlas.setdefault(atlas, Glyphs())
