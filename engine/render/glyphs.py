"""The looks of fonts' glyphs."""

from weakref import WeakKeyDictionary

import numpy as np

from engine.assets.fonts.font import Font
from engine.core.store.table import with_room
from engine.render.atlas import Atlas
from engine.render.frame import Column, Looks, pack_look


class Glyphs:
    """One look for each glyph in use, of any font. Row 0 stands for 'not yet known'."""

    def __init__(self) -> None:
        self.looks = Looks()
        self.advances: Column = np.zeros(1)
        self.inked: Column = np.zeros(1, bool)
        self._rows_by_code: dict[Font, Column] = {}
        self._images: list[object] = [None]

    def rows(self, font: Font, codes: Column, atlas: Atlas) -> Column:
        """The row of each code point's glyph."""
        table = with_room(
            self._rows_by_code.get(font, np.zeros(256, np.uint32)), int(codes.max(initial=0)) + 1
        )
        self._rows_by_code[font] = table
        rows: Column = table[codes]
        if rows.all():
            return rows
        for code in np.unique(codes[rows == 0]).tolist():
            table[code] = self._add(font, chr(code), atlas)
        return table[codes]

    def _add(self, font: Font, character: str, atlas: Atlas) -> int:
        row, (image, left, top, advance) = len(self._images), font.glyph(character)
        self._images.append(image)
        self.advances, self.inked = (with_room(a, row + 1) for a in (self.advances, self.inked))
        self.advances[row], self.inked[row] = advance, image is not None
        if image is not None:
            *region, page = atlas.region(image)
            white = (255,) * 4
            look = pack_look(left, top, *image.size, *region, *white, page, 0, 0, 0, 0, 0, 0)
            self.looks.write([row], look)
        return row


_by_atlas: WeakKeyDictionary[Atlas, Glyphs] = WeakKeyDictionary()


def glyphs_in(atlas: Atlas) -> Glyphs:
    """The one table that all text drawn from this atlas shares."""
    return _by_atlas.get(atlas) or _by_atlas.setdefault(atlas, Glyphs())
