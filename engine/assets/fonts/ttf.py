"""TrueType and OpenType fonts, shaped and drawn by HarfBuzz, alike on every machine."""

import struct
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from engine.assets.fonts.face import SUBPIXELS, Face, Shaped
from engine.assets.fonts.glyph import Glyph, inked_glyph
from engine.assets.sizes import checked_size

_NEEDED_TABLES = {"cmap", "head", "hhea", "hmtx", "maxp"}
_OUTLINE_TABLES = {"glyf", "CFF ", "CFF2"}
_TABLE_ENTRY = struct.Struct(">8xII")
_HALF_COVERED, _THINNEST_STROKE = 128, 72


class OutlineFace(Face):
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
        self._font, self.scalable = uharfbuzz.Font(face), smooth
        # Measured in the font's own units, so that each length is rounded once.
        extents, em = self._font.get_font_extents("ltr"), face.upem
        self.ascent = -(-extents.ascender * size // em)
        self.line_height = max(1, self.ascent - extents.descender * size // em)
        self._font.scale = size * SUBPIXELS, size * SUBPIXELS
        self._size = size

    def least_room(self) -> tuple[int, int]:
        # Some scripts' fonts ask for lines of twice their size, for the rarest stacks of marks.
        above, below = super().least_room()
        return min(above, self._size), min(below, -(-self._size * 3 // 10))

    def index(self, char: str) -> int | None:
        return self._font.get_nominal_glyph(ord(char)) or None

    def shape(self, line: str, start: int, stop: int, rtl: bool, script: str) -> list[Shaped]:
        import uharfbuzz

        buffer = uharfbuzz.Buffer()
        buffer.add_str(line, start, stop - start)
        # HarfBuzz would take a language from the machine's locale.
        buffer.direction, buffer.script, buffer.language = "rtl" if rtl else "ltr", script, "und"
        uharfbuzz.shape(self._font, buffer)
        glyphs = [
            (glyph.codepoint, glyph.cluster, at.x_advance, at.x_offset, -at.y_offset)
            for glyph, at in zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True)
        ]
        if self.scalable:
            return glyphs
        # Hard pixels look evenly spaced only if each advance is whole.
        half = SUBPIXELS // 2
        return [(i, c, (step + half) // SUBPIXELS * SUBPIXELS, x, y) for i, c, step, x, y in glyphs]

    def has_short_rules(self) -> bool:
        """Whether a letter of ASCII text can be changed only within a run of three."""
        from engine.assets.fonts.layout_rules import spans_three_at_most

        return spans_three_at_most(self._font.face)

    def draw(self, index: int, shift: float = 0, density: float = 1) -> Glyph:
        import uharfbuzz

        if not self.scalable:
            shift, density = 0, 1
        advance = (self._font.get_glyph_h_advance(index) + SUBPIXELS // 2) // SUBPIXELS
        if box := self._font.get_glyph_extents(index):
            sides = (abs(side) * density // SUBPIXELS for side in (box.width, box.height))
            checked_size(next(sides), next(sides), least=0)
        pen = uharfbuzz.RasterDraw()
        pen.scale_factor = SUBPIXELS, SUBPIXELS
        baseline = self.ascent * density
        pen.transform = density, 0, 0, density, shift * SUBPIXELS, -(baseline % 1) * SUBPIXELS
        pen.draw_glyph(self._font, index)
        if not (picture := pen.render()) or not picture.buffer:
            return Glyph(None, 0, 0, advance)
        area = picture.extents
        alpha = np.frombuffer(picture.buffer, np.uint8).reshape(area.height, -1)[::-1, : area.width]
        top = int(baseline) - area.y_origin - area.height
        return inked_glyph(
            alpha if self.scalable else _hardened(alpha), area.x_origin, top, advance
        )


@lru_cache(8192)
def script_of(char: str) -> str:
    """The ISO 15924 tag of the character's script, or "" for one that all scripts share."""
    import uharfbuzz

    buffer = uharfbuzz.Buffer()
    buffer.add_str(char)
    buffer.guess_segment_properties()
    return buffer.script or ""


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
