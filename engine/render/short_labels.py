"""Many one-line ASCII texts of one style, such as scores, placed all at once."""

from collections.abc import Callable, Sequence
from itertools import chain, pairwise

import numpy as np

from engine.assets.fonts.face import SUBPIXELS, Face
from engine.render.frame import Column
from engine.render.glyphs import SHIFTS

Layer = tuple[int, int, int]
"""A pass over the glyphs: the outline that they have, their offset, and their role."""


def label_rows(
    face: Face,
    labels: Sequence[str],
    align: float,
    top: int,
    density: float,
    layers: Sequence[Layer],
    look_of: Callable[[int, int, float, int], int],
) -> list[Column]:
    """For each label, the rows that `ShapedTexts` would make of it one glyph at a time.

    `look_of` takes a glyph's index, shift, density and outline.
    """
    runs = [face.shape(label, 0, len(label), False, "Latn") for label in labels]
    glyphs = np.fromiter(chain.from_iterable(chain.from_iterable(runs)), np.int64)
    index, character, advance, dx, dy = glyphs.reshape(-1, 5).T
    edges = np.cumsum([0, *map(len, runs)])
    pen = np.concatenate(([0], np.cumsum(advance)))
    widths = (np.diff(pen[edges]) + SUBPIXELS // 2) // SUBPIXELS
    origins = pen[edges[:-1]] + (widths * align).astype(np.int64) * SUBPIXELS
    x = pen[:-1] - np.repeat(origins, np.diff(edges)) + dx
    density, shifts = (density, SHIFTS) if face.scalable else (1, 1)
    whole, shift = np.divmod(np.floor(x * (density * shifts / SUBPIXELS) + 0.5), shifts)
    y = np.floor((top * SUBPIXELS + dy) * density / SUBPIXELS + 0.5)

    keys, which = np.unique(index * SHIFTS + shift.astype(np.int64), return_inverse=True)
    pictures = [divmod(key, SHIFTS) for key in keys.tolist()]
    table = np.full((len(layers), len(index), 10), 255.0)
    for rows, (outline, offset, role) in zip(table, layers, strict=True):
        rows[:, 0] = np.array([look_of(i, s, density, outline) for i, s in pictures])[which]
        rows[:, 1], rows[:, 2] = whole / density + offset, y / density + offset
        rows[:, 3], rows[:, 4], rows[:, 5] = density, character, role
    inked = table[-1, :, 0] > 0
    table, edges = table[:, inked], np.concatenate(([0], np.cumsum(inked)))[edges]
    return [table[:, start:stop] for start, stop in pairwise(edges.tolist())]
