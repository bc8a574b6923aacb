"""The built-in font: its drawings become glyphs, with accents put on as they are needed."""

from unicodedata import category, normalize

import numpy as np

from engine.assets.fonts.face import CharacterFace
from engine.assets.fonts.glyph import Glyph, inked_glyph
from engine.assets.fonts.glyph_drawings import GLYPHS, LOOK_ALIKES, MARKS_ABOVE, MARKS_BELOW

_HEADROOM = 2
_BASELINE = _HEADROOM + 7
_SPACE = 4
# A Greek capital has its accent before it.
_TONOS_BESIDE, _TONOS_ROWS = "ΆΈΉΊΌΎΏ", (_HEADROOM - 1, _HEADROOM)


class PixelFace(CharacterFace):
    """Capitals 7 pixels high, with 2 rows above for accents and 2 below for descenders."""

    ascent, line_height = _BASELINE, _BASELINE + 2

    def __init__(self) -> None:
        super().__init__()
        self._drawings: dict[str, tuple[str, ...]] = {}
        for block in GLYPHS.strip().split("\n\n"):
            for char, *rows in zip(*map(str.split, block.splitlines()), strict=True):
                self._drawings[char] = tuple(rows)

    def index(self, char: str) -> int | None:
        drawn = LOOK_ALIKES.get(char, char) in self._drawings or category(char) == "Zs"
        return ord(char) if drawn or self._accented(char) else None

    def draw(self, index: int, shift: float = 0, density: float = 1) -> Glyph:
        if category(char := chr(index)) == "Zs":
            return Glyph(None, 0, 0, _SPACE)
        rows = self._line(LOOK_ALIKES.get(char, char)) or self._accented(char) or self._line("�")
        alpha = np.array([[255 * (cell == "#") for cell in row] for row in rows], np.uint8)
        return inked_glyph(alpha, 0, 0, len(rows[0]) + 1)

    def _line(self, char: str) -> list[str]:
        """The character's drawing padded to the line's height, or no rows if it has none."""
        if not (rows := self._drawings.get(char)):
            return []
        blank = ["." * len(rows[0])]
        return [*blank * _HEADROOM, *rows, *blank * (self.line_height - _HEADROOM - len(rows))]

    def _accented(self, char: str) -> list[str]:
        parts = normalize("NFD", char)
        letter, mark = LOOK_ALIKES.get(parts[0], parts[0]), parts[1:]
        drawings = MARKS_ABOVE.get(mark) or MARKS_BELOW.get(mark)
        rows = self._line("ı" if letter == "i" else letter)
        if not drawings or not rows:
            return []
        if char in _TONOS_BESIDE:
            return [("#." if y in _TONOS_ROWS else "..") + row for y, row in enumerate(rows)]
        accent = drawings[len(rows[0]) % 2 == 0].split()
        if mark in MARKS_BELOW:
            rows[_BASELINE : _BASELINE + len(accent)] = accent
        else:
            if "#" in rows[_HEADROOM]:
                rows = _shortened(rows)
            top = next(y for y, row in enumerate(rows) if "#" in row)
            start = max(0, top - 1 - len(accent))
            rows[start : start + len(accent)] = accent
        width = max(map(len, rows))
        return [row.center(width, ".") for row in rows]


def _shortened(rows: list[str]) -> list[str]:
    """A tall letter less one row, a repeated one if it has any, to make room for an accent."""
    repeated = (y for y in range(_BASELINE - 1, _HEADROOM, -1) if rows[y] == rows[y - 1])
    drop = next(repeated, _HEADROOM + 1)
    return [rows[0], *rows[:drop], *rows[drop + 1 :]]
