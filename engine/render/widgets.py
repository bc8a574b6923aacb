"""Turns widgets' display lists into quads. All the widgets of a layer take one draw call."""

from collections.abc import Iterable, Iterator
from math import ceil
from typing import Any, NamedTuple

import numpy as np

from engine.assets.caches import bounded_cache
from engine.assets.colour import RGBA
from engine.assets.fonts.font import Font
from engine.assets.images.image import Image
from engine.core.world import World
from engine.features.ui.brush import BOX, CLIP, IMAGE, LABEL, NINE_SLICE, ROUNDED, Stroke
from engine.features.ui.display import DisplayLists, Layered
from engine.render.atlas import Atlas
from engine.render.batcher import Batcher, Run
from engine.render.frame import (
    CLIPPED,
    CRISP,
    FLIP_X,
    FLIP_Y,
    LOOK,
    Batch,
    Kind,
    Lens,
    Looks,
    pack_look,
)
from engine.render.glyphs import glyphs_in
from engine.render.shaped_texts import OWN_COLOUR, Block, ShapedTexts

Quad = tuple[float, float, float, float, Image, int]
"""A rectangle, the image that is stretched over it, and its flips."""


class _Packed(NamedTuple):
    """A display list's looks. It holds the list for its id, and the images for their regions."""

    strokes: list[Stroke]
    looks: bytes
    images: list[Image]


class Widgets(Batcher):
    """Each quad has a look of its own, which holds its place and its clip."""

    kind = Kind.SHAPES

    def __init__(self, atlas: Atlas) -> None:
        super().__init__(atlas)
        self._glyphs = glyphs_in(atlas)
        self._shaped = ShapedTexts(self._glyphs, atlas)
        self._display = DisplayLists()
        self._lists: list[Layered] = []
        self._runs: list[Run] = []
        self._made_for: object = None
        self._packed: dict[int, _Packed] = {}
        self._batches: dict[tuple[int, int], tuple[Looks, int]] = {}
        self._stale: set[tuple[int, int]] = set()

    def prepare(self, world: World, alpha: float) -> Iterable[Run]:
        lists = self._display.lists(world)
        if lists is not self._lists and lists != self._lists:
            self._lists, packed = lists, self._packed
            self._packed = {key: packed[key] for _, s in lists if (key := id(s)) in packed}
            starts = [i for i, (layer, _) in enumerate(lists) if not i or layer != lists[i - 1][0]]
            stops = [*starts[1:], len(lists)]
            runs = [Run(True, lists[a][0], a, b) for a, b in zip(starts, stops, strict=False)]
            if runs != self._runs:
                self._runs, self._batches = runs, {}
            self._stale = set(self._batches)
        return self._runs

    def batches(self, start: int, stop: int, lens: Lens) -> Iterable[Batch]:
        density, span = lens.density or 1, (start, stop)
        if self._made_for != (density, self._glyphs.generation):
            self._made_for, self._packed = (density, self._glyphs.generation), {}
            self._batches = {}
        if span in self._stale or span not in self._batches:
            self._stale.discard(span)
            data = b"".join(
                [self._looks(strokes, density) for _, strokes in self._lists[start:stop]]
            )
            looks = self._batches[span][0] if span in self._batches else Looks()
            looks.clipped, count = True, len(data) // LOOK.itemsize
            looks.write(np.arange(count), data)
            self._batches[span] = looks, count
        looks, count = self._batches[span]
        zeros, rows = (column[:count] for column in _columns(count.bit_length()))
        return [Batch(looks, lens, zeros, zeros, rows, seamless=True)]

    def _looks(self, strokes: list[Stroke], density: float) -> bytes:
        if known := self._packed.get(id(strokes)):
            return known.looks
        looks, images, region = list[bytes](), list[Image](), self.atlas.region
        clip, clipped = (0.0, 0.0, 0.0, 0.0), 0
        for kind, x, y, w, h, colour, extra in strokes:
            if kind == CLIP:
                clip, clipped = (x, y, x + w, y + h), CLIPPED * extra
            elif kind == LABEL and not extra[0]._is_plain(extra[1]):
                looks.append(self._shaped_label(x, y, w, colour, extra[0], extra[1], clip, clipped))
            else:
                for left, top, across, down, image, flips in _QUADS[kind](
                    x, y, w, h, extra, density
                ):
                    if across > 0 and down > 0:
                        u, v, wide, high, page = region(image)
                        images.append(image)
                        looks.append(
                            pack_look(left, top, across, down, u, v, wide, high, *colour,
                                      page, flips | clipped, 0, *clip)
                        )  # fmt: skip
        self._packed[id(strokes)] = known = _Packed(strokes, b"".join(looks), images)
        return known.looks

    def _shaped_label(
        self, x: float, y: float, scale: float, colour: RGBA, font: Font, text: str,
        clip: tuple[float, ...], clipped: int,
    ) -> bytes:  # fmt: skip
        density, fineness = self._glyphs.density or 1, self._glyphs.density_for(font, scale)
        glyphs = self._shaped.lay_out([Block(text, font, None, 0, 0, False, 0, fineness)])
        rows = self._glyphs.looks.rows[glyphs.look]
        boxes = rows["box"]
        boxes /= glyphs.density[:, None]
        boxes[:, :2] += glyphs.xy.T
        boxes *= scale
        # From a whole pixel of the window, or the letters would be blurred.
        boxes[:, :2] += round(x * density) / density, round(y * density) / density
        rows["tint"] = np.where(glyphs.role[:, None] == OWN_COLOUR, glyphs.colour, colour)
        rows["clip"] = clip
        rows["flags"] |= clipped
        return rows.tobytes()


@bounded_cache
def _columns(bits: int) -> tuple[np.ndarray, np.ndarray]:
    return np.zeros(1 << bits, np.float32), np.arange(1 << bits, dtype=np.uint32)


def _box(x: float, y: float, w: float, h: float, extra: None, density: float) -> Iterable[Quad]:
    return ((x, y, w, h, Image.solid(1, 1), 0),)


def _image(x: float, y: float, w: float, h: float, image: Image, density: float) -> Iterable[Quad]:
    return ((x, y, w, h, image, 0),)


def _plain_label(
    x: float, y: float, scale: float, _: float, label: tuple[Font, str], density: float
) -> Iterator[Quad]:
    font, text = label
    for char in text if text.isascii() else font.lines(text)[0]:
        image, left, top, advance = font.glyph(char)
        if image is not None:
            w, h = image.size
            yield x + left * scale, y + top * scale, w * scale, h * scale, image, CRISP
        x += advance * scale


def _rounded(
    x: float, y: float, w: float, h: float, shape: tuple[float, float], density: float
) -> Iterator[Quad]:
    """In whole pixels of the window, so that the corners meet the sides exactly."""
    left, top, right, bottom = (round(edge * density) for edge in (x, y, x + w, y + h))
    w, h, white = right - left, bottom - top, Image.solid(1, 1)
    r = int(min(round(shape[0] * density), w // 2, h // 2))
    line = max(1, round(shape[1] * density)) if shape[1] else 0
    r = max(r, line)
    parts: list[Quad] = []
    if r:
        corner = _corner(r, line)
        parts += (
            (0, 0, r, r, corner, 0), (w - r, 0, r, r, corner, FLIP_X),
            (0, h - r, r, r, corner, FLIP_Y), (w - r, h - r, r, r, corner, FLIP_X | FLIP_Y),
        )  # fmt: skip
    edge = line or r
    parts += (
        (r, 0, w - 2 * r, edge, white, 0), (r, h - edge, w - 2 * r, edge, white, 0),
        (0, r, line or w, h - 2 * r, white, 0), (w - line, r, line, h - 2 * r, white, 0),
    )  # fmt: skip
    for dx, dy, across, down, image, flips in parts:
        yield (
            (left + dx) / density,
            (top + dy) / density,
            across / density,
            down / density,
            image,
            flips,
        )


@bounded_cache
def _corner(radius: int, line: int) -> Image:
    """The top left quarter of a white disc, or of a ring that thick."""
    y, x = np.ogrid[:radius, :radius]
    depth = radius - np.hypot(radius - x - 0.5, radius - y - 0.5)
    cover = np.clip(depth + 0.5, 0, 1) - (np.clip(depth - line + 0.5, 0, 1) if line else 0)
    pixels = np.full((radius, radius, 4), 255, np.uint8)
    pixels[..., 3] = cover * 255 + 0.5
    return Image(pixels)


def _nine_slice(
    x: float,
    y: float,
    w: float,
    h: float,
    skin: tuple[Image, tuple[int, ...], float],
    density: float,
) -> Iterator[Quad]:
    image, sides, scale = skin
    xs, ys = (
        _edges(x, w, sides[0] * scale, sides[2] * scale),
        _edges(y, h, sides[1] * scale, sides[3] * scale),
    )
    for column, row, piece in _slices(image, sides):
        yield xs[column], ys[row], xs[column + 1] - xs[column], ys[row + 1] - ys[row], piece, 0


def _edges(start: float, length: float, before: float, after: float) -> tuple[float, ...]:
    """Borders that don't fit shrink alike."""
    fit = min(1, length / (before + after or 1))
    return start, start + ceil(before * fit), start + length - after * fit // 1, start + length


@bounded_cache
def _slices(image: Image, sides: tuple[int, ...]) -> list[tuple[int, int, Image]]:
    (w, h), (left, top, right, bottom) = image.size, sides
    xs, ys = (0, left, w - right, w), (0, top, h - bottom, h)
    return [
        (column, row, image.crop(xs[column], ys[row], across, down))
        for row in range(3)
        for column in range(3)
        if (across := xs[column + 1] - xs[column]) and (down := ys[row + 1] - ys[row])
    ]


_QUADS: dict[int, Any] = {
    BOX: _box, IMAGE: _image, LABEL: _plain_label, ROUNDED: _rounded, NINE_SLICE: _nine_slice,
}  # fmt: skip
