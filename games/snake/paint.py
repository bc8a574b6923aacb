"""Shaded pixel art from discs. Overlapping discs merge into one rounded shape, lit from above."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from engine import Image, Point, Vec

Disc = tuple[float, float, float]
"""x and y from the middle of the image, and a radius."""

SHADOW = (4, 14, 20, 90)
_PAD = 3


def ramp(outline: int, shade: int, base: int, light: int) -> Image:
    """The colours that `blob` paints with, each given as 0xRRGGBB."""
    solid = [(*colour.to_bytes(3), 255) for colour in (outline, shade, base, light)]
    return Image.from_array([[(0, 0, 0, 0), SHADOW, *solid]])


def blob(size: tuple[int, int], discs: Iterable[Disc], colours: Image, drop: int = 0) -> Image:
    """The discs as one outlined solid, with a shadow `drop` pixels below it (3 at most)."""
    w, h = size
    x, y, radius = np.array(list(discs)).round(2).astype(np.float32).T[:, :, None, None]
    across = np.arange(-_PAD, w + _PAD, dtype=np.float32) - (w - 1) / 2
    down = np.arange(-_PAD, h + _PAD, dtype=np.float32)[:, None] - (h - 1) / 2
    depth = (radius - np.sqrt((across - x) ** 2 + (down - y) ** 2)).max(axis=0)

    def depth_at(dx: int, dy: int) -> np.ndarray:
        return np.asarray(depth[_PAD + dy : _PAD + dy + h, _PAD + dx : _PAD + dx + w])

    here = depth_at(0, 0)
    shade = (depth_at(0, -drop) > 0).astype(np.uint8)
    shade[here > 0] = 2
    shade[here > 1.1] = 3
    shade[(here > 1.1) & (depth_at(2, 3) > 1.1)] = 4
    shade[(here > 2) & (depth_at(3, 3) > here + 1.2) & (here < 5.6)] = 5
    return Image(colours.pixels[0][shade])


def stroke(points: Iterable[Point], radius: float) -> list[Disc]:
    """Discs along the lines between points, a pixel or two apart."""
    discs: list[Disc] = []
    for start, end in pairwise(points):
        along = np.linspace(start, end, 2 + round((Vec(*end) - start).length / 1.5))
        discs += [(x, y, radius) for x, y in along.tolist()]
    return discs
