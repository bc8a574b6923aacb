"""A font whose glyphs are rectangles of pictures."""

from __future__ import annotations

import struct
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple
from unicodedata import category

import numpy as np

from engine.assets.fonts.face import SUBPIXELS, CharacterFace
from engine.assets.fonts.glyph import Glyph
from engine.assets.images.image import Image
from engine.core.errors import BadValue

MAX_GLYPH_SIDE = 2048
ALL_CHANNELS = 4

_HEADER = struct.Struct("<2h?")
_CELL, _PAIR, _LENGTH = struct.Struct("<I9h"), struct.Struct("<2Ih"), struct.Struct("<I")


class Cell(NamedTuple):
    """Where a glyph is in its page, and where it goes. `channel` counts from red."""

    x: int
    y: int
    w: int
    h: int
    left: int
    top: int
    advance: int
    page: int = 0
    channel: int = ALL_CHANNELS


class BitmapFace(CharacterFace):
    """`cells` go by code point, with the stand-in at 0. Raises `BadValue` for one that can't be.

    With `encoded`, a single channel holds an outline in its lower half and the glyph in its upper.
    """

    def __init__(
        self,
        pages: Sequence[Image],
        cells: Mapping[int, Cell],
        kerning: Mapping[tuple[int, int], int],
        line_height: int,
        ascent: int,
        encoded: bool = False,
    ) -> None:
        super().__init__()
        self.pages, self.kerning, self.line_height, self.ascent = (
            pages,
            kerning,
            line_height,
            ascent,
        )
        self._encoded = encoded
        lengths = [ascent, *kerning.values(), *(n for cell in cells.values() for n in cell[2:7])]
        if not 0 < line_height <= MAX_GLYPH_SIDE or max(map(abs, lengths)) > MAX_GLYPH_SIDE:
            raise BadValue(f"Its lines and glyphs must be 1 to {MAX_GLYPH_SIDE} pixels in size.")
        for code, (x, y, w, h, _, _, _, page, channel) in cells.items():
            if not (0 <= page < len(pages) and 0 <= channel <= ALL_CHANNELS and code < 0x110000):
                raise BadValue(f"Character {code} is on a page that isn't listed. Export it again.")
            if min(x, y, w, h) < 0 or x > pages[page].width or y > pages[page].height:
                raise BadValue(f"Character {code} is outside its page. Export the font again.")
        space = cells.get(32) or Cell(0, 0, 0, 0, 0, 0, (line_height + 3) // 4)
        self._cells = {0: cells.get(0xFFFD) or cells.get(ord("?")) or space, 32: space, **cells}
        self._advances = {code: cell.advance * SUBPIXELS for code, cell in self._cells.items()}

    def index(self, char: str) -> int | None:
        # Many of these fonts have only capitals.
        for own in char, char.upper(), " " * (category(char) == "Zs"):
            if len(own) == 1 and ord(own) in self._cells:
                return ord(own)
        return None

    def characters(self) -> str:
        """All that it has a picture for."""
        return "".join(chr(code) for code in sorted(self._cells) if code > 32)

    def draw(self, index: int, shift: float = 0, density: float = 1) -> Glyph:
        x, y, w, h, left, top, advance, page, channel = self._cells[index]
        pixels = self.pages[page].pixels[y : y + h, x : x + w]
        if channel != ALL_CHANNELS:
            value, pixels = pixels[:, :, channel].astype(np.int16), np.full_like(pixels, 255)
            pixels[:, :, 3] = np.minimum(2 * value, 255) if self._encoded else value
            if self._encoded:
                pixels[:, :, :3] = np.maximum(2 * value - 255, 0)[:, :, None]
        if not pixels[:, :, 3].any():
            return Glyph(None, 0, 0, advance)
        return Glyph(Image(pixels), left, top, advance)

    def to_bytes(self) -> bytes:
        """Everything that `from_bytes` needs."""
        cells = b"".join(_CELL.pack(code, *cell) for code, cell in sorted(self._cells.items()))
        pairs = b"".join(_PAIR.pack(*pair, n) for pair, n in sorted(self.kerning.items()))
        header = _HEADER.pack(self.line_height, self.ascent, self._encoded)
        return join_parts([header, cells, pairs, *(page.to_bytes() for page in self.pages)])

    @staticmethod
    def from_bytes(data: bytes) -> BitmapFace:
        """Raises `ValueError` or `struct.error` for bytes that `to_bytes` didn't give."""
        header, cells, pairs, first_page, *pages = split_parts(data)
        return BitmapFace(
            [Image.from_bytes(page) for page in (first_page, *pages)],
            {code: Cell(*cell) for code, *cell in _CELL.iter_unpack(cells)},
            {(first, second): n for first, second, n in _PAIR.iter_unpack(pairs)},
            *_HEADER.unpack(header),
        )


def grid_face(
    image: Image, w: int, h: int, characters: str, proportional: bool, baseline: int | None
) -> BitmapFace:
    """The face that `Font.from_grid` describes."""
    page, columns, rows = without_background(image), image.width // w, image.height // h
    places: dict[int, tuple[int, int]] = {}
    row = 0
    for line in characters.splitlines() if columns else ():
        for n, char in enumerate(line):
            places.setdefault(ord(char), (n % columns, row + n // columns))
        row += max(1, -(-len(line) // columns))
    if not places or row > rows:
        raise BadValue(
            f"The {image.width}×{image.height} image has {columns}×{rows} cells of {w}×{h}, which "
            f"don't hold the {len(characters)} characters. Check the size, and list what it shows."
        )
    cells, ink = {}, page.pixels[:, :, 3]
    for code, (column, row) in places.items():
        x, y = column * w, row * h
        cells[code] = Cell(x, y, w, h, 0, 0, w)
        if proportional:
            xs = np.flatnonzero(ink[y : y + h, x : x + w].any(axis=0)).tolist()
            width = xs[-1] - xs[0] + 1 if xs else 0
            cells[code] = Cell(x + min(xs, default=0), y, width, h, 0, 0, (width or w // 2) + 1)
    cells.setdefault(32, Cell(0, 0, 0, 0, 0, 0, w // 2 + 1 if proportional else w))
    if baseline is None:
        x, y, width, *_ = next((cells[c] for c in b"HEA0" if c in cells), cells[32])
        ys = np.flatnonzero(ink[y : y + h, x : x + width].any(axis=1))
        baseline = int(ys[-1]) + 1 if len(ys) else h
    return BitmapFace([page], cells, {}, h, baseline)


def without_background(image: Image) -> Image:
    """An opaque picture of glyphs, with its commonest colour made clear."""
    if image.pixels[:, :, 3].min() < 255:
        return image
    pixels = image.pixels.copy()
    packed = pixels.view("<u4")[:, :, 0]
    colours, counts = np.unique(packed, return_counts=True)
    background = colours[counts.argmax()]
    if background in (0xFF000000, 0xFFFFFFFF) and (pixels[:, :, 1:3] == pixels[:, :, :1]).all():
        # Greys on black or white are soft edges, of ink that any colour can tint.
        cover = pixels[:, :, 0] ^ np.uint8(background & 255)
        pixels[:, :, 3], pixels[:, :, :3] = cover, 255
    else:
        pixels[packed == background] = 0
    return Image(pixels)


def join_parts(parts: Sequence[bytes]) -> bytes:
    """Each part after its length."""
    return b"".join(_LENGTH.pack(len(part)) + part for part in parts)


def split_parts(data: bytes) -> Iterator[bytes]:
    """What `join_parts` was given."""
    start = 0
    while start < len(data):
        stop = start + _LENGTH.size + _LENGTH.unpack_from(data, start)[0]
        yield data[start + _LENGTH.size : stop]
        start = stop
