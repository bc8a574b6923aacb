"""What every kind of font does: turn a run of text into glyphs, and draw them."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from unicodedata import category, normalize

from engine.assets.fonts.glyph import Glyph
from engine.assets.images.image import Image

SUBPIXELS = 64
"""Shaping counts in whole 64ths of a pixel, so it is exact."""

Shaped = tuple[int, int, int, int, int]
"""A glyph's index, the index of its first character, its advance, and its shift right and down."""

_MIRRORED = str.maketrans("()[]{}<>«»‹›", ")(][}{><»«›‹")


def is_invisible(char: str) -> bool:
    """Whether it only steers other characters, as a joiner does."""
    return (
        category(char) == "Cf"
        or "\ufe00" <= char <= "\ufe0f"
        or "\U000e0100" <= char <= "\U000e01ef"
    )


class Face(ABC):
    """One typeface at one size. `ascent` is the pixels from the top of a line to its baseline."""

    ascent: int
    line_height: int
    scalable = False
    """Whether it has soft outlines, which `draw` can magnify and shift by parts of a pixel."""

    def least_room(self) -> tuple[int, int]:
        """The pixels that it needs above and below the baseline, as another's fallback."""
        return self.ascent, self.line_height - self.ascent

    @abstractmethod
    def index(self, char: str) -> int | None:
        """The character's own glyph, or None if it has none."""

    @abstractmethod
    def shape(self, line: str, start: int, stop: int, rtl: bool, script: str) -> list[Shaped]:
        """The glyphs of that part of the line, from left to right."""

    @abstractmethod
    def draw(self, index: int, shift: float = 0, density: float = 1) -> Glyph:
        """A glyph. If scalable, it is `density` times as large, and then `shift` to the right."""


class CharacterFace(Face):
    """A face with one picture for each character, whose index is its code point."""

    kerning: Mapping[tuple[int, int], int] = {}

    def __init__(self) -> None:
        self._advances: dict[int, int] = {}

    def shape(self, line: str, start: int, stop: int, rtl: bool, script: str) -> list[Shaped]:
        firsts = [i for i in range(start, stop) if i == start or category(line[i])[0] != "M"]
        letters = list(pairwise([*firsts, stop]))
        glyphs: list[Shaped] = []
        for first, end in reversed(letters) if rtl else letters:
            letter = normalize("NFC", line[first:end])
            for char in letter.translate(_MIRRORED) if rtl else letter:
                if is_invisible(char):
                    continue
                index = self.index(char) or 0
                if index not in self._advances:
                    self._advances[index] = self.draw(index).advance * SUBPIXELS
                if glyphs and (kern := self.kerning.get((glyphs[-1][0], index))):
                    previous, cluster, advance, _, _ = glyphs[-1]
                    glyphs[-1] = previous, cluster, advance + kern * SUBPIXELS, 0, 0
                glyphs.append((index, first, self._advances[index], 0, 0))
        return glyphs


@dataclass(frozen=True)
class IconFace(Face):
    """A picture that stands in a line as one character, with a pixel of space after it."""

    image: Image
    ascent: int

    def index(self, char: str) -> int:
        return 0

    def shape(self, line: str, start: int, stop: int, rtl: bool, script: str) -> list[Shaped]:
        places = range(stop - 1, start - 1, -1) if rtl else range(start, stop)
        return [(0, place, (self.image.width + 1) * SUBPIXELS, 0, 0) for place in places]

    def draw(self, index: int, shift: float = 0, density: float = 1) -> Glyph:
        return Glyph(self.image, 0, 0, self.image.width + 1)
