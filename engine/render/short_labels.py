"""Many one-line ASCII texts of one style, such as scores, placed all at once."""

from collections.abc import Callable, Sequence
from itertools import chain, pairwise
from typing import Any

import numpy as np

from engine.assets.fonts.face import SUBPIXELS, Face
from engine.assets.fonts.font import Font
from engine.assets.fonts.trigrams import trigrams_of
from engine.render.frame import Column
from engine.render.glyphs import SHIFTS

Layer = tuple[int, int, int]
"""A pass over the glyphs: the outline that they have, their offset, and their role."""
LookOf = Callable[[int, int, float, int], int]
"""It takes a glyph's index, shift, density and outline, and gives its row."""

_LEAST_EFFORT = 16


def label_glyphs(
    font: Font, labels: list[str], align: Column, valign: Column, density: float, look_of: LookOf
) -> tuple[Column, ...]:
    """Each character's label, place in it, look and (x, y); and which labels are left out.

    Those are the ones that the font's trigrams can't answer for. Their looks are 0, as blanks' are.
    """
    face: Any = font._faces[0]
    lengths = np.fromiter(map(len, labels), np.int64, len(labels))
    edges = np.concatenate(([0], lengths.cumsum()))
    codes = np.frombuffer("".join(labels).encode(), np.uint8).astype(np.int64)
    effort = _LEAST_EFFORT + len(labels) // 4
    (index, advance, dx, dy), sure = trigrams_of(face).shape(codes, edges[1:], effort)
    label, left = np.arange(len(labels)).repeat(lengths), ~np.minimum.reduceat(sure, edges[:-1])
    top = font._ascent - face.ascent - (font.line_height * valign).astype(np.int64)
    density = density if face.scalable else 1
    keys, xy = _placed(
        face, edges, index, advance, (dx, top[label] * SUBPIXELS + dy), align, density
    )
    if left.any():
        keys[left[label]] = -1
    return label, np.arange(len(codes)) - edges[label], _looks(keys, density, 0, look_of), xy, left


def label_rows(
    face: Face,
    labels: Sequence[str],
    align: float,
    top: int,
    density: float,
    layers: Sequence[Layer],
    look_of: LookOf,
) -> list[Column]:
    """For each label, the rows that `ShapedTexts` would make of it one glyph at a time."""
    runs = [face.shape(label, 0, len(label), False, "Latn") for label in labels]
    glyphs = np.fromiter(chain.from_iterable(chain.from_iterable(runs)), np.int64)
    index, character, advance, dx, dy = glyphs.reshape(-1, 5).T
    edges = np.cumsum([0, *map(len, runs)])
    density = density if face.scalable else 1
    keys, xy = _placed(face, edges, index, advance, (dx, top * SUBPIXELS + dy), align, density)
    table = np.full((len(layers), len(index), 10), 255.0)
    for rows, (outline, offset, role) in zip(table, layers, strict=True):
        rows[:, 0], rows[:, 1:3] = _looks(keys, density, outline, look_of), xy.T + offset
        rows[:, 3], rows[:, 4], rows[:, 5] = density, character, role
    inked = table[-1, :, 0] > 0
    table, edges = table[:, inked], np.concatenate(([0], np.cumsum(inked)))[edges]
    return [table[:, start:stop] for start, stop in pairwise(edges.tolist())]


def _placed(
    face: Face,
    edges: Column,
    index: Column,
    advance: Column,
    shifts: tuple[Column, Column],
    align: Column | float,
    density: float,
) -> tuple[Column, Column]:
    """Each glyph's picture, as its index and shift in one number, and where that goes."""
    pen = np.concatenate(([0], advance.cumsum()))
    starts = pen[edges]
    widths = (starts[1:] - starts[:-1] + SUBPIXELS // 2) // SUBPIXELS
    origins = starts[:-1] + (widths * align).astype(np.int64) * SUBPIXELS
    x = pen[:-1] - origins.repeat(edges[1:] - edges[:-1]) + shifts[0]
    parts = SHIFTS if face.scalable else 1
    fine = np.floor(x * (density * parts / SUBPIXELS) + 0.5).astype(np.int64)
    whole, y = fine // parts, np.floor(shifts[1] * density / SUBPIXELS + 0.5)
    return index * SHIFTS + (fine - whole * parts), np.array((whole, y)) / density


def _looks(keys: Column, density: float, outline: int, look_of: LookOf) -> Column:
    """The row of each picture, or 0 for a key of -1."""
    rows = np.zeros(keys.max(initial=0) + 2, np.uint32)
    rows[keys], rows[-1] = 1, 0
    used = rows.nonzero()[0]
    rows[used] = [look_of(key // SHIFTS, key % SHIFTS, density, outline) for key in used.tolist()]
    return rows.take(keys)
