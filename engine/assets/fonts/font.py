"""Fonts, and the measuring and wrapping of text."""

from __future__ import annotations

import os
import re
import struct
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate
from pathlib import Path
from unicodedata import normalize

from engine.assets.asset import Asset
from engine.assets.caches import bytes_held
from engine.assets.fonts.bitmap_face import BitmapFace, grid_face, join_parts, split_parts
from engine.assets.fonts.face import CharacterFace, Face, IconFace, is_invisible
from engine.assets.fonts.glyph import Glyph
from engine.assets.fonts.markup import StyledText
from engine.assets.fonts.pixel_font import PixelFace
from engine.assets.fonts.shaping import NEEDS_SHAPING, Line, Paragraph
from engine.assets.fonts.ttf import OutlineFace
from engine.assets.fonts.wrapping import wrap
from engine.assets.images.image import Image
from engine.assets.origins import recipe
from engine.assets.paths import load_once
from engine.assets.sizes import checked_size, whole
from engine.core.errors import BadFile, BadType, BadValue

__all__ = ["Font", "Glyph"]

MAX_SIZE = 1024
MAX_FILE_BYTES = 64 * 2**20
MAX_FACES = 32
ASCII = "".join(map(chr, range(32, 127)))

# A font's bytes start with its size and smoothing, or with one of two marks, which have no size.
_HEADER = struct.Struct("<H?")
_BITMAP, _FALLBACKS = b"\0\0B", b"\0\0F"
_BMFONT = re.compile(rb"BMF|(\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]{0,99}(<|i\0?n\0?f\0?o|common )")
_PARAGRAPH_END = re.compile("[\n\v\f\x85\u2028\u2029]")
_TAB_STOP = 4
_MOST_GLYPH_BYTES = 16 << 20
_MOST_SET_CHARACTERS = 1 << 14


class Font(Asset):
    """A typeface at one size, with a `line_height`. Get one from `Font.default` or `Font.load`."""

    __slots__ = (
        *("_ascent", "_by_character", "_faces", "_glyph_bytes", "_glyphs", "_has_ascii"),
        *("_by_trigram", "_parts", "_set", "_set_characters", "line_height"),
    )

    def __init__(self, faces: Sequence[Face], parts: Sequence[bytes]) -> None:
        self._faces, self._parts = tuple(faces), tuple(parts)
        self._glyphs: dict[str, Glyph] = {}
        self._set: dict[tuple[str, float | None], list[Line]] = {}
        self._glyph_bytes = self._set_characters = 0
        rooms = [Face.least_room(faces[0]), *(face.least_room() for face in faces[1:])]
        self._ascent = max(above for above, _ in rooms)
        self.line_height: int = self._ascent + max(below for _, below in rooms)
        only = faces[0] if len(faces) == 1 else None
        self._has_ascii = only is not None or all(map(faces[0].index, ASCII))
        self._by_character = isinstance(only, CharacterFace) and not only.kerning
        self._by_trigram = self._has_ascii and isinstance(faces[0], OutlineFace)

    @staticmethod
    @cache
    def default() -> Font:
        """The built-in proportional pixel font: capitals 7 pixels high on lines of 11."""
        return Font([PixelFace()], [b""])

    @staticmethod
    def load(path: str | os.PathLike[str], size: int | None = None, smooth: bool = True) -> Font:
        """A TTF or OTF file at `size` pixels to the em, or a BMFont file, which has its own size.

        `smooth=False` gives a TTF or OTF hard pixels.
        """
        return _load(path, None if size is None else _checked_size(size), bool(smooth))

    @staticmethod
    @recipe("Font.from_grid")
    def from_grid(
        image: Image,
        w: int,
        h: int,
        characters: str = ASCII,
        *,
        proportional: bool = False,
        baseline: int | None = None,
    ) -> Font:
        """The font in a picture whose cells, `w` by `h`, show those characters row by row.

        A newline among them skips the rest of a row. With `proportional`, each letter is as wide
        as its ink. `baseline` counts from a cell's top, and is otherwise under the H.
        """
        if not isinstance(image, Image) or not isinstance(characters, str):
            raise BadType("Font.from_grid takes an Image, a cell's width and height, and a str.")
        baseline = None if baseline is None else whole(baseline, "baseline")
        size, characters = checked_size(w, h), normalize("NFC", characters)
        return _bitmap_font(grid_face(image, *size, characters, proportional, baseline))

    @recipe("Font.with_fallback")
    def with_fallback(self, *others: Font) -> Font:
        """A font that takes the letters that this one lacks from the first of those with them."""
        if not all(isinstance(font, Font) for font in others):
            raise BadType(f"Fallbacks are Fonts, not {others!r}. Use Font.load.")
        faces = [face for font in (self, *others) for face in font._faces]
        if len(faces) > MAX_FACES:
            raise BadValue(f"That makes {len(faces)} fonts in one. Keep it to {MAX_FACES}.")
        return Font(faces, [part for font in (self, *others) for part in font._parts])

    def glyph(self, char: str) -> Glyph:
        """How one character is drawn on its own. Invisible ones, such as joiners, take no room."""
        try:
            return self._glyphs[char]
        except KeyError:
            pass
        if len(single := normalize("NFC", char) if len(char) > 1 else char) != 1:
            raise BadValue(f"{char!r} is not one character. Ask for each glyph on its own.")
        face = next((face for face in self._faces if face.index(single)), self._faces[0])
        glyph = Glyph(None, 0, 0, 0) if is_invisible(single) else face.draw(face.index(single) or 0)
        if glyph.image is not None:
            glyph = glyph._replace(top=glyph.top + self._ascent - face.ascent)
        if self._glyph_bytes > _MOST_GLYPH_BYTES:
            self._glyphs.clear()
            self._glyph_bytes = 0
        self._glyphs[char] = glyph
        self._glyph_bytes += bytes_held(char, glyph)
        return glyph

    def width(self, line: str) -> int:
        """The width of one line in pixels, with its kerning, ligatures and joined letters."""
        if not self._is_plain(line := str(line)):
            return max(each.width for each in self._shaped(line, None))
        glyphs = self._glyphs
        return sum([(glyphs.get(c) or self.glyph(c)).advance for c in normalize("NFC", line)])

    def lines(self, text: str, width: float | None = None) -> list[str]:
        """The text as the lines to draw (one at least), in NFC and with tabs made spaces.

        With a `width`, lines wrap by Unicode's rules, and a word too long for a line is broken.
        """
        if self._is_plain(text := str(text)):
            return [line for _, line in self._plain_lines(text, width)]
        return [line.text for line in self._shaped(text, width)]

    def measure(self, text: str, width: float | None = None) -> tuple[int, int]:
        """The width and height of the text in pixels, when wrapped as `lines` wraps it."""
        if self._is_plain(text := str(text)):
            plain = self.lines(text, width)
            return max(map(self.width, plain)), len(plain) * self.line_height
        lines = self._shaped(text, width)
        return max(line.width for line in lines), sum(map(self._height_of, lines))

    def carets(self, line: str) -> list[int]:
        """The x of a caret before each character of one line, and then after the last.

        The numbers fall through right-to-left text. A mark has the x of its letter.
        """
        edges = Paragraph(self._faces, line).line(0, len(line)).edges()
        return [*(first for first, _ in edges), edges[-1][1] if edges else 0]

    def selection(self, line: str, start: int, stop: int) -> list[tuple[int, int]]:
        """The left and right x of each stretch that `line[start:stop]` covers, left to right."""
        spans: list[tuple[int, int]] = []
        edges = Paragraph(self._faces, line).line(0, len(line)).edges()[start:stop]
        for left, right in sorted(map(sorted, edges)):
            if spans and left <= spans[-1][1]:
                left, right = spans[-1][0], max(right, spans.pop()[1])
            spans.append((left, right))
        return spans

    def to_bytes(self) -> bytes:
        """Nothing for the built-in font; otherwise all that it was made from."""
        return self._parts[0] if len(self._parts) == 1 else _FALLBACKS + join_parts(self._parts)

    @classmethod
    def from_bytes(cls, data: bytes) -> Font:
        """The font that `to_bytes` described. Raises `BadValue` for anything else."""
        try:
            if not (data := bytes(data)).startswith(_FALLBACKS):
                return Font([_face_in(data)], [data]) if data else Font.default()
            parts = [part for _, part in zip(range(MAX_FACES), split_parts(data[3:]), strict=False)]
            return Font(list(map(_face_in, parts)), parts)
        except BadValue:
            raise
        except (struct.error, OSError, ValueError) as error:
            raise BadValue(
                f"This is not a usable font ({error}). Give a TTF, an OTF or a BMFont file."
            ) from None

    def __sizeof__(self) -> int:
        # HarfBuzz has a copy of the file too, and a bitmap font has its pages.
        return object.__sizeof__(self) + 2 * sum(map(len, self._parts)) + self._glyph_bytes

    def __repr__(self) -> str:
        if self._parts == (b"",):
            return "Font.default()"
        return f"<Font with lines of {self.line_height} {self.key[:8]}>"

    def _is_plain(self, text: str) -> bool:
        """Whether its characters' own glyphs, one after another, are all there is to it."""
        unstyled = self._by_character and type(text) is not StyledText
        return unstyled and (text.isascii() or not NEEDS_SHAPING.search(text))

    def _plain_lines(self, text: str, width: float | None) -> Iterator[tuple[int, str]]:
        """Each line, after the number of characters before it."""
        for start, paragraph in _paragraphs(text, width):
            if width is None or self.width(paragraph) <= width:
                yield start, paragraph
                continue
            pen = [0, *accumulate([self.glyph(char).advance for char in paragraph])]
            for first, stop in wrap(paragraph, pen, width):
                yield start + first, paragraph[first:stop]

    def _shaped(self, text: str, width: float | None) -> list[Line]:
        """The lines, each of whose `start` counts from the start of the whole text."""
        if (lines := self._set.get((text, width))) is not None:
            return lines
        icons = text.icons if isinstance(text, StyledText) else {}
        lines = []
        for start, paragraph in _paragraphs(text, width):
            own = {
                i - start: self._icon(icons[i]) for i in icons if 0 <= i - start < len(paragraph)
            }
            for line in Paragraph(self._faces, paragraph, own).lines(width):
                lines.append(line._replace(start=start + line.start) if start else line)
        if self._set_characters > _MOST_SET_CHARACTERS:
            self._set.clear()
            self._set_characters = 0
        self._set[text, width] = lines
        self._set_characters += len(text) + 4
        return lines

    def _icon(self, image: Image) -> IconFace:
        return IconFace(image, self._ascent - (self.line_height - image.height) // 2)

    def _height_of(self, line: Line) -> int:
        """A line grows to hold its icons."""
        icons = [run.face.image.height for run in line.runs if type(run.face) is IconFace]
        return max([self.line_height, *icons])


def _paragraphs(text: str, width: float | None) -> Iterator[tuple[int, str]]:
    if width is not None and not width > 0:
        raise BadValue(f"The width to wrap at is {width!r}. Give one above 0, or None.")
    if type(text) is not StyledText:
        text = (
            normalize("NFC", text).expandtabs(_TAB_STOP).replace("\r\n", "\n").replace("\r", "\n")
        )
    start = 0
    for paragraph in _PARAGRAPH_END.split(text):
        yield start, paragraph
        start += len(paragraph) + 1


def _face_in(data: bytes) -> Face:
    if not data:
        return Font.default()._faces[0]
    if data.startswith(_BITMAP):
        return BitmapFace.from_bytes(data[len(_BITMAP) :])
    if len(data) > _HEADER.size + MAX_FILE_BYTES:
        raise BadValue(f"The font is over {MAX_FILE_BYTES >> 20} MB. Use a smaller one.")
    size, smooth = _HEADER.unpack_from(data)
    return OutlineFace(data[_HEADER.size :], _checked_size(size), smooth)


def _bitmap_font(face: BitmapFace) -> Font:
    return Font([face], [_BITMAP + face.to_bytes()])


def _checked_size(size: int) -> int:
    if not 1 <= (size := whole(size, "font size")) <= MAX_SIZE:
        raise BadValue(f"The font size is {size}. Keep it from 1 to {MAX_SIZE} pixels.")
    return size


def is_bmfont(file: Path) -> bool:
    """Whether the file starts as one of BMFont's forms does."""
    with file.open("rb") as stream:
        return bool(_BMFONT.match(stream.read(128)))


@load_once
def _load(file: Path, size: int | None, smooth: bool) -> Font:
    try:
        with file.open("rb") as stream:
            data = stream.read(MAX_FILE_BYTES + 1)
        if not _BMFONT.match(data):
            font = Font.from_bytes(_HEADER.pack(size or 1, smooth) + data)
            if size is None:
                raise BadValue("This font needs a size in pixels, as in Font.load(path, 16).")
            return font
        from engine.assets.fonts.bmfont import read_bmfont

        font = _bitmap_font(read_bmfont(file, data))
        if size is not None:
            raise BadValue("A bitmap font has its own size. Give none, and use a Text's scale.")
        return font
    except BadValue as error:
        raise BadFile(f"{file}: {error}") from None
    except OSError as error:
        raise BadFile(f"{file}: can't read it ({error.strerror}). Check its permissions.") from None
