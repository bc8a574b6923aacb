"""TrueType and OpenType fonts, drawn by HarfBuzz, which measures alike on every machine."""

import struct

import numpy as np
from numpy.typing import NDArray

from engine.assets.fonts.glyph import Glyph, inked_glyph
from engine.assets.sizes import checked_size

_SUBPIXELS = 64
_NEEDED_TABLES = {"cmap", "head", "hhea", "hmtx", "maxp"}
_OUTLINE_TABLES = {"glyf", "CFF ", "CFF2"}
_TABLE_ENTRY = struct.Struct(">8xII")
_HALF_COVERED, _THINNEST_STROKE = 128, 72


class OutlineFace:
    """A font file's content at one size. Raises `OSError` if it isn't a font."""

    def __init__(self, data: bytes, size: int, smooth: bool) -> None:
        import uharfbuzz

        face = uharfbuzz.Face(bytes(data))
        tables = set(face.table_tags)
        if not tables >= _NEEDED_TABLES or not face.glyph_count:
            raise OSError("unknown file format")
        if tables.isdisjoint(_OUTLINE_TABLES):
            raise OSError("it has no outlines")
        if _is_cut_short(data):
            raise OSError("it is cut short")
        self._font, self._smooth = uharfbuzz.Font(face), smooth
        # Measured in the font's own units, so that each length is rounded once.
        extents, em = self._font.get_font_extents("ltr"), face.upem
        self._ascent: int = -(-extents.ascender * size // em)
        self.line_height: int = max(1, self._ascent - extents.descender * size // em)
        self._font.scale = size * _SUBPIXELS, size * _SUBPIXELS

    def draw(self, char: str) -> Glyph:
        """The glyph for a character; the font's own stand-in for one that it lacks."""
        import uharfbuzz

        index = self._font.get_nominal_glyph(ord(char)) or 0
        advance = (self._font.get_glyph_h_advance(index) + _SUBPIXELS // 2) // _SUBPIXELS
        if box := self._font.get_glyph_extents(index):
            checked_size(abs(box.width) // _SUBPIXELS, abs(box.height) // _SUBPIXELS, least=0)
        pen = uharfbuzz.RasterDraw()
        pen.scale_factor = _SUBPIXELS, _SUBPIXELS
        pen.draw_glyph(self._font, index)
        if not (picture := pen.render()) or not picture.buffer:
            return Glyph(None, 0, 0, advance)
        area = picture.extents
        alpha = np.frombuffer(picture.buffer, np.uint8).reshape(area.height, -1)[::-1, : area.width]
        top = self._ascent - area.y_origin - area.height
        return inked_glyph(alpha if self._smooth else _hardened(alpha), area.x_origin, top, advance)


def _hardened(alpha: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Ink where half of a pixel is covered, and along any stroke that is too thin for that."""
    ink = alpha >= _HALF_COVERED
    for cover, inked in (alpha, ink), (alpha.T, ink.T):
        around = np.pad(cover.astype(np.int32), 1)
        before, after = around[1:-1, :-2], around[1:-1, 2:]
        across = around[:, :-2] + around[:, 1:-1] + around[:, 2:]
        here, ends = across[1:-1], np.minimum(across[:-2], across[2:])
        # A stroke goes on evenly at both ends, unlike a curve's faint edge or the gap under a dot.
        stroke = (np.minimum(here, ends) >= _THINNEST_STROKE) & (4 * here >= 3 * ends)
        inked |= (cover > before) & (cover >= after) & stroke
    return ink * np.uint8(255)


def _is_cut_short(data: bytes) -> bool:
    """HarfBuzz draws the missing glyphs of half a file as blanks, and says nothing."""
    start = int.from_bytes(data[12:16]) if data.startswith(b"ttcf") else 0
    count = int.from_bytes(data[start + 4 : start + 6])
    entries = _TABLE_ENTRY.iter_unpack(data[start + 12 :][: count * _TABLE_ENTRY.size])
    # Some tools count padding that they leave off the end of the file.
    return any(offset + length > len(data) + 3 for offset, length in entries)
