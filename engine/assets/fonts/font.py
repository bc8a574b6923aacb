"""Fonts, and the measuring and wrapping of text."""

from __future__ import annotations

import os
import re
import struct
from functools import cache
from pathlib import Path
from unicodedata import category, normalize

from engine.assets.asset import Asset
from engine.assets.caches import bytes_held
from engine.assets.fonts.glyph import Glyph
from engine.assets.fonts.pixel_font import PixelFace
from engine.assets.fonts.ttf import OutlineFace
from engine.assets.paths import load_once
from engine.assets.sizes import whole
from engine.core.errors import BadFile, BadValue

__all__ = ["Font", "Glyph"]

MAX_SIZE = 1024
MAX_FILE_BYTES = 64 * 2**20

_HEADER = struct.Struct("<H?")
_SPACED_WORD = re.compile(r"(?=.)( *)([^ ]*)")
_TAB_STOP = 4
_MOST_GLYPH_BYTES = 16 << 20


class Font(Asset):
    """A typeface at one size, with a `line_height`. Get one from `Font.default` or `Font.load`."""

    __slots__ = ("_data", "_face", "_glyph_bytes", "_glyphs", "line_height")

    def __init__(self, face: PixelFace | OutlineFace, data: bytes) -> None:
        self._face = face
        self._data = data
        self._glyphs: dict[str, Glyph] = {}
        self._glyph_bytes = 0
        self.line_height: int = face.line_height

    @staticmethod
    @cache
    def default() -> Font:
        """The built-in proportional pixel font: capitals 7 pixels high on lines of 11."""
        return Font(PixelFace(), b"")

    @staticmethod
    def load(path: str | os.PathLike[str], size: int, smooth: bool = True) -> Font:
        """A TTF or OTF file at `size` pixels to the em. `smooth=False` gives hard pixels."""
        return _load(path, _checked_size(size), bool(smooth))

    def glyph(self, char: str) -> Glyph:
        """How one character is drawn. Invisible ones, such as joiners, take no room."""
        try:
            return self._glyphs[char]
        except KeyError:
            pass
        if len(single := normalize("NFC", char) if len(char) > 1 else char) != 1:
            raise BadValue(f"{char!r} is not one character. Ask for each glyph on its own.")
        invisible = category(single) == "Cf" or "\ufe00" <= single <= "\ufe0f"
        glyph = Glyph(None, 0, 0, 0) if invisible else self._face.draw(single)
        if self._glyph_bytes > _MOST_GLYPH_BYTES:
            self._glyphs.clear()
            self._glyph_bytes = 0
        self._glyphs[char] = glyph
        self._glyph_bytes += bytes_held(char, glyph)
        return glyph

    def width(self, line: str) -> int:
        """The width of one line in pixels: the sum of its glyphs' advances."""
        glyphs = self._glyphs
        return sum([(glyphs.get(c) or self.glyph(c)).advance for c in normalize("NFC", line)])

    def lines(self, text: str, width: float | None = None) -> list[str]:
        """The text as the lines to draw (one at least), in NFC and with tabs made spaces.

        With a `width`, lines wrap at spaces, and a word that is too long for a line is broken.
        """
        if width is not None and not width > 0:
            raise BadValue(f"The width to wrap at is {width!r}. Give one above 0, or None.")
        lines = re.split(r"\r\n?|\n", normalize("NFC", text).expandtabs(_TAB_STOP))
        if width is None:
            return lines
        return [part for line in lines for part in self._wrapped(line, width)]

    def measure(self, text: str, width: float | None = None) -> tuple[int, int]:
        """The width and height of the text in pixels, when wrapped as `lines` wraps it."""
        lines = self.lines(text, width)
        return max(map(self.width, lines)), len(lines) * self.line_height

    def to_bytes(self) -> bytes:
        """Nothing for the built-in font; otherwise the size, the smoothing and the whole file."""
        return self._data

    @classmethod
    def from_bytes(cls, data: bytes) -> Font:
        """The font that `to_bytes` described. Raises `BadValue` for anything else."""
        if not data:
            return Font.default()
        if len(data) > _HEADER.size + MAX_FILE_BYTES:
            raise BadValue(f"The font is over {MAX_FILE_BYTES >> 20} MB. Use a smaller one.")
        try:
            size, smooth = _HEADER.unpack_from(data)
            return Font(OutlineFace(data[_HEADER.size :], _checked_size(size), smooth), bytes(data))
        except (struct.error, OSError) as error:
            raise BadValue(f"This is not a usable font ({error}). Give a TTF or OTF.") from None

    def __sizeof__(self) -> int:
        # HarfBuzz has a copy of the file too.
        return object.__sizeof__(self) + 2 * len(self._data) + self._glyph_bytes

    def __repr__(self) -> str:
        if not self._data:
            return "Font.default()"
        return f"<Font of size {_HEADER.unpack_from(self._data)[0]} {self.key[:8]}>"

    def _wrapped(self, line: str, width: float) -> list[str]:
        if self.width(line) <= width:
            return [line]
        lines, used = [""], 0
        for spaces, word in _SPACED_WORD.findall(line):
            needed = self.width(spaces + word)
            if used + needed <= width:
                lines[-1] += spaces + word
                used += needed
                continue
            for place, char in enumerate(word):
                advance = self.glyph(char).advance
                if lines[-1] and (place == 0 or used + advance > width):
                    lines.append("")
                    used = 0
                lines[-1] += char
                used += advance
        return lines


def _checked_size(size: int) -> int:
    if not 1 <= (size := whole(size, "font size")) <= MAX_SIZE:
        raise BadValue(f"The font size is {size}. Keep it from 1 to {MAX_SIZE} pixels.")
    return size


@load_once
def _load(file: Path, size: int, smooth: bool) -> Font:
    try:
        with file.open("rb") as stream:
            return Font.from_bytes(_HEADER.pack(size, smooth) + stream.read(MAX_FILE_BYTES + 1))
    except BadValue as error:
        raise BadFile(f"{file}: {error}") from None
    except OSError as error:
        raise BadFile(f"{file}: can't read it ({error.strerror}). Check its permissions.") from None
