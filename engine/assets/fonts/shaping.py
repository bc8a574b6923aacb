"""Setting a paragraph: each of its runs, of one face, script and direction, is shaped."""

import re
from collections.abc import Mapping, Sequence
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple
from unicodedata import category, normalize

from engine.assets.fonts.bidi import line_levels, resolve_levels, visual_order
from engine.assets.fonts.face import SUBPIXELS, Face, Shaped, is_invisible
from engine.assets.fonts.ttf import OutlineFace, script_of
from engine.assets.fonts.wrapping import SOFT_HYPHEN, letter_edges, wrap

NEEDS_SHAPING = re.compile(
    "[\u00ad\u0590-\u08ff\u200f\u202a-\u202e\u2066-\u2069\ufb1d-\ufdff\ufe70-\ufefc"
    "\U00010800-\U00010fff\U0001e800-\U0001efff]"
)
"""Characters that no font can set just one after another: right-to-left ones, and soft hyphens."""


class ShapedRun(NamedTuple):
    """The glyphs of `line[start:stop]`, from left to right."""

    face: Face
    start: int
    stop: int
    rtl: bool
    glyphs: list[Shaped]


class Line(NamedTuple):
    """One line as it is drawn: its place in its paragraph, and its runs from left to right."""

    text: str
    start: int
    width: int
    runs: list[ShapedRun]

    def edges(self) -> list[tuple[int, int]]:
        """For each character, the x at which its letter starts and the x at which that ends."""
        letters, pen = set(letter_edges(self.text)), 0
        firsts = [0] * len(self.text)
        lasts = firsts.copy()
        for _, start, stop, rtl, glyphs in self.runs:
            widths = {start: 0}
            for _, cluster, advance, _, _ in glyphs:
                widths[cluster] = widths.get(cluster, 0) + advance
            total, step = sum(widths.values()), -1 if rtl else 1
            x, pen = pen + total * rtl, pen + total
            for cluster, end in pairwise([*sorted(widths), stop]):
                # The letters of a ligature share its width.
                inner = [cluster, *(i for i in range(cluster + 1, end) if i in letters), end]
                for n, (a, b) in enumerate(pairwise(inner)):
                    near, far = (widths[cluster] * k // (len(inner) - 1) for k in (n, n + 1))
                    firsts[a:b], lasts[a:b] = (
                        [x + step * near] * (b - a),
                        [x + step * far] * (b - a),
                    )
                x += step * widths[cluster]
        return [
            (pixels(firsts[a]), pixels(lasts[b - 1]))
            for a, b in pairwise(sorted(letters))
            for _ in range(a, b)
        ]


class Paragraph:
    """Text without line breaks, in the first of `faces` that has each letter.

    `icons` gives a face of their own to the characters at some indices.
    """

    def __init__(self, faces: Sequence[Face], text: str, icons: Mapping[int, Face] = {}) -> None:
        self._text, self._slack = text, 2 * faces[0].line_height * SUBPIXELS
        self._base, self._levels = 0, [0] * len(text)
        self._faces, self._scripts = [faces[0]] * len(text), ["Latn"] * len(text)
        self._one_run = text.isascii() and len(faces) == 1
        if self._one_run:
            return
        if NEEDS_SHAPING.search(text):
            self._base, self._levels = resolve_levels(text)
        if len(faces) > 1:
            self._faces = _choose_faces(faces, text)
        for place, icon in icons.items():
            self._faces[place] = icon
        if not text.isascii() and any(isinstance(face, OutlineFace) for face in faces):
            self._scripts = _scripts(text)

    def line(self, start: int, stop: int) -> Line:
        """That part of the paragraph, set as a line."""
        text = self._text[start:stop]
        if stop < len(self._text) and text.endswith(SOFT_HYPHEN):
            text = text[:-1] + "-"
        if self._one_run and text:
            parts = [(0, len(text), self._faces[0], 0, "Latn")]
        else:
            parts = self._parts(text, slice(start, stop))
        runs, width = [], 0
        for first, end, face, level, script in parts:
            glyphs = face.shape(text, first, end, rtl := level % 2 == 1, script)
            runs.append(ShapedRun(face, first, end, rtl, glyphs))
            width += sum([glyph[2] for glyph in glyphs])
        return Line(text, start, pixels(width), runs)

    def lines(self, width: float | None) -> list[Line]:
        """The paragraph, wrapped to that width."""
        whole = self.line(0, len(self._text))
        if width is None or whole.width <= width:
            return [whole]
        advances = [0] * len(self._text)
        for run in whole.runs:
            for _, cluster, advance, _, _ in run.glyphs:
                advances[cluster] += max(0, advance)
        tried: dict[tuple[int, int], Line] = {}

        def fits(start: int, stop: int) -> bool:
            tried[start, stop] = self.line(start, stop)
            return tried[start, stop].width <= width

        pen = [0, *accumulate(advances)]
        spans = wrap(self._text, pen, width * SUBPIXELS, self._slack, fits)
        return [tried.get(span) or self.line(*span) for span in spans]

    def _parts(self, text: str, span: slice) -> list[tuple[int, int, Face, int, str]]:
        levels = line_levels(text, self._levels[span], self._base)
        parts, first = [], 0
        for style, same in groupby(
            zip(self._faces[span], levels, self._scripts[span], strict=True)
        ):
            end = first + len(list(same))
            parts.append((first, end, *style))
            first = end
        return [parts[n] for n in visual_order([part[3] for part in parts])]


def pixels(subpixels: int) -> int:
    """The nearest whole number of pixels."""
    return (subpixels + SUBPIXELS // 2) // SUBPIXELS


def _choose_faces(faces: Sequence[Face], text: str) -> list[Face]:
    """A letter stays in one face with its marks and joiners."""
    joined = [category(char)[0] == "M" or is_invisible(char) for char in text]
    firsts = [i for i in range(len(text)) if not (i and joined[i])]
    chosen: list[Face] = []
    for first, end in pairwise([*firsts, len(text)]):
        needed = [char for char in normalize("NFC", text[first:end]) if not is_invisible(char)]
        able = (f for part in (needed, needed[:1]) for f in faces if all(map(f.index, part)))
        chosen += [next(able, faces[0])] * (end - first)
    return chosen


def _scripts(text: str) -> list[str]:
    """Spaces, digits and punctuation count as the script before them."""
    own = list(map(script_of, text))
    opening = next(filter(None, own), "Latn")
    return list(accumulate(own, lambda before, script: script or before, initial=opening))[1:]
