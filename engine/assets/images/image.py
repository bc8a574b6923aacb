"""Images: immutable RGBA pictures."""

from __future__ import annotations

import os
import struct
from collections.abc import Iterable, Mapping, Sequence
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.assets import sources
from engine.assets.asset import Asset
from engine.assets.caches import bounded_cache
from engine.assets.colour import RGBA, Colour, rgba
from engine.assets.images.compositing import blend_over
from engine.assets.images.mask import Mask
from engine.assets.images.text_rows import CLEAR, text_rows
from engine.assets.origins import note_parts, recipe
from engine.assets.paths import load_once
from engine.assets.sizes import MAX_SIDE, checked_rect, checked_size, nearest_samples, whole
from engine.core.errors import BadType, BadValue

if TYPE_CHECKING:
    import PIL.Image

Pixels = NDArray[np.uint8]

_HEADER = struct.Struct("<HH")


class Image(Asset):
    """An immutable picture with a `width`, `height` and `size`. Its methods give new images.

    `base` and `mask` are None, except on the result of `cut`.
    """

    __slots__ = ("_masks", "_pixels", "base", "height", "mask", "size", "width")

    def __init__(self, pixels: Pixels) -> None:
        """Take over an RGBA array that nothing else writes. Games use `load` and the like."""
        if not isinstance(pixels, np.ndarray) or pixels.shape[2:] != (4,) or pixels.dtype != "u1":
            raise BadType("Image() needs an RGBA array. Use Image.load(path) or Image.from_array.")
        self.width, self.height = self.size = checked_size(pixels.shape[1], pixels.shape[0])
        self._pixels = np.ascontiguousarray(pixels)
        self._pixels.flags.writeable = False
        self.base: Image | None = None
        self.mask: Mask | None = None
        # Mask.from_image keeps its results here, so that they go when the image does.
        self._masks: dict[int, Mask] = {}

    @staticmethod
    def load(
        path: str | os.PathLike[str],
        colour_key: Colour | None = None,
        layers: str | Iterable[str] | None = None,
    ) -> Image:
        """A PNG, JPEG, GIF, BMP, WebP or Aseprite file, found beside the game's code and read once.

        An animation gives its first frame. Pixels of the colour `colour_key` become clear. `layers`
        names the only layers or groups of an Aseprite file to show.
        """
        key = None if colour_key is None else rgba(colour_key)
        return _load(path, key) if layers is None else _load(path, key, layer_names(layers))

    @staticmethod
    def solid(w: int, h: int, colour: Colour = "white") -> Image:
        """A filled rectangle. Repeated calls give the same object."""
        return _solid(w, h, rgba(colour))

    @staticmethod
    def circle(r: float, colour: Colour = "white") -> Image:
        """A disc with the shape of `Mask.circle(r)`. Repeated calls give the same object."""
        return _circle(r, rgba(colour))

    @classmethod
    def from_pattern(cls, rows: str | Sequence[str], palette: Mapping[str, Colour]) -> Self:
        """An image drawn as text, with the colour of each character in `palette`.

        "." and " " are clear, unless the palette names them. One string is dedented and split.
        """
        lines = text_rows(rows)
        w, h = checked_size(len(lines[0]) if lines else 0, len(lines))
        colours = dict.fromkeys(CLEAR, bytes(4))
        colours.update((char, bytes(rgba(colour))) for char, colour in palette.items())
        try:
            data = b"".join([colours[char] for line in lines for char in line])
        except KeyError as error:
            raise BadValue(
                f"The pattern uses {error}, which isn't in its palette. Give it a colour."
            ) from None
        return cls(np.frombuffer(data, np.uint8).reshape(h, w, 4))

    @classmethod
    def from_array(cls, array: ArrayLike) -> Self:
        """A copy of an array, rows first, of grey, RGB or RGBA whole numbers from 0 to 255."""
        values = np.asarray(array)
        if values.ndim < 2 or values.shape[2:] not in ((), (3,), (4,)):
            raise BadValue(f"The array's shape is {values.shape}. Give (height, width, 3 or 4).")
        w, h = checked_size(values.shape[1], values.shape[0])
        if values.dtype.kind not in "iu" or values.min() < 0 or values.max() > 255:
            raise BadValue("The array must hold whole numbers from 0 to 255. Convert it to uint8.")
        pixels = np.full((h, w, 4), 255, np.uint8)
        pixels[:, :, : 4 if values.shape[2:] == (4,) else 3] = np.atleast_3d(values)
        return cls(pixels)

    @property
    def pixels(self) -> Pixels:
        """The read-only array of shape (height, width, 4): red, green, blue and straight alpha."""
        try:
            return self._pixels
        except AttributeError:
            self._pixels = self.region(0, 0, *self.size)
            return self._pixels

    def region(self, x: int, y: int, w: int, h: int) -> Pixels:
        """The read-only pixels of one rectangle. A cut image works out only those."""
        x, y, w, h = rect = checked_rect((x, y, w, h), self.size)
        if self.base is None or self.mask is None:
            return self._pixels[y : y + h, x : x + w]
        words = self.base.region(*rect).view(np.uint32) * self.mask.to_array(rect)[:, :, None]
        pixels: Pixels = words.view(np.uint8)
        pixels.flags.writeable = False
        return pixels

    def cut(self, mask: Mask) -> Image:
        """The same colours, clear wherever a mask of the same size is unset. No pixel is copied.

        Cutting a cut image starts again from its `base`, so a mask that grows back regains colour.
        """
        if mask.size != self.size:
            raise BadValue(
                f"The mask is {mask.width}×{mask.height} but the image is "
                f"{self.width}×{self.height}. Use a mask of the image's size."
            )
        image = Image.__new__(Image)
        image.width, image.height = image.size = self.size
        image.base, image.mask, image._masks = self.base or self, mask, {}
        return image

    @recipe("Image.crop")
    def crop(self, x: int, y: int, w: int, h: int) -> Image:
        """The rectangle with that top left corner and size, which must lie within the image."""
        return Image(self.region(x, y, w, h))

    @recipe("Image.flipped")
    def flipped(self, x: bool = False, y: bool = False) -> Image:
        """The image mirrored left to right (`x`), top to bottom (`y`), or both."""
        return Image(self.pixels[:: -1 if y else 1, :: -1 if x else 1])

    @recipe("Image.rotated")
    def rotated(self, quarter_turns: int) -> Image:
        """The image turned clockwise by that many right angles."""
        return Image(np.rot90(self.pixels, -whole(quarter_turns, "number of quarter turns")))

    @recipe("Image.scaled")
    def scaled(self, factor: float) -> Image:
        """The image enlarged or shrunk, with hard pixels. Each side is rounded, to 1 at least."""
        if not 0 < factor <= MAX_SIDE:
            raise BadValue(f"The scale factor is {factor!r}. Give one above 0, up to {MAX_SIDE}.")
        w, h = checked_size(*(max(1, round(side * factor)) for side in self.size))
        rows = self.pixels[nearest_samples(self.height, h)]
        return Image(rows[:, nearest_samples(self.width, w)])

    @recipe("Image.recoloured")
    def recoloured(
        self,
        mapping: Mapping[Colour, Colour] | Mapping[str, Colour] | Mapping[tuple[int, ...], Colour],
    ) -> Image:
        """The image with each colour (matched exactly, alpha too) replaced, all at once."""
        pixels = self.pixels.copy()
        for old, new in mapping.items():
            pixels[(self.pixels == rgba(old)).all(axis=2)] = rgba(new)
        return Image(pixels)

    @recipe("Image.pasted")
    def pasted(self, other: Image, at: tuple[int, int] = (0, 0)) -> Image:
        """The image with another blended over it, top left corner `at`. The size stays."""
        x, y = whole(at[0], "x"), whole(at[1], "y")
        pixels = self.pixels.copy()
        if -other.width < x < self.width and -other.height < y < self.height:
            under = pixels[max(y, 0) : y + other.height, max(x, 0) : x + other.width]
            blend_over(under, other.region(max(-x, 0), max(-y, 0), *under.shape[1::-1]))
        return Image(pixels)

    def grid(self, w: int, h: int, margin: int = 0, spacing: int = 0) -> tuple[Image, ...]:
        """The sheet's whole `w`×`h` cells, in reading order.

        The first cell starts `margin` pixels from the top and left, and cells are `spacing` apart.
        """
        w, h = checked_size(w, h)
        margin, spacing = whole(margin, "margin"), whole(spacing, "spacing")
        if margin < 0 or spacing < 0:
            raise BadValue(f"The margin is {margin} and the spacing {spacing}. Give 0 or more.")
        checked_rect((margin, margin, w, h), self.size)
        pixels = self.pixels
        cells = {
            (x, y, w, h): Image(pixels[y : y + h, x : x + w])
            for y in range(margin, self.height - h + 1, h + spacing)
            for x in range(margin, self.width - w + 1, w + spacing)
        }
        note_parts(cells, "Image.crop", self)
        return tuple(cells.values())

    def to_pillow(self) -> PIL.Image.Image:
        """A copy as a Pillow image in RGBA mode."""
        import PIL.Image

        return PIL.Image.frombytes("RGBA", self.size, self.pixels.tobytes())

    @property
    def key(self) -> str:
        """A hash of the content. A cut image's comes from its parts, so it reads no pixels."""
        if self.base is None or self.mask is None:
            return super().key
        return sha256((self.base.key + self.mask.key).encode()).hexdigest()[:32]

    def to_bytes(self) -> bytes:
        """The size and the pixels; for a cut image, its base and then its mask."""
        if self.base is None or self.mask is None:
            return _HEADER.pack(*self.size) + self._pixels.tobytes()
        return self.base.to_bytes() + self.mask.to_bytes()

    @classmethod
    def from_bytes(cls, data: bytes) -> Image:
        """The image that `to_bytes` described. Raises `BadValue` for anything else."""
        if len(data) >= _HEADER.size:
            w, h = checked_size(*_HEADER.unpack_from(data))
            end = _HEADER.size + w * h * 4
            if len(data) >= end:
                pixels = np.frombuffer(bytes(data), np.uint8, w * h * 4, _HEADER.size)
                image = Image(pixels.reshape(h, w, 4))
                return image.cut(Mask.from_bytes(data[end:])) if len(data) > end else image
        raise BadValue("These bytes are not an image. Give what Image.to_bytes returned.")

    def __sizeof__(self) -> int:
        return object.__sizeof__(self) + 4 * self.width * self.height

    def __repr__(self) -> str:
        return f"<Image {self.width}x{self.height} {self.key[:8]}>"


def layer_names(layers: str | Iterable[str]) -> tuple[str, ...]:
    """The `layers` that a loader was given, in one form for every way of naming the same ones."""
    several = isinstance(layers, Iterable) and not isinstance(layers, str)
    names: list[Any] = list(layers) if several else [layers]
    if not all(isinstance(name, str) for name in names):
        raise BadType(f"The layers are {layers!r}. Give a layer's name, or a list of names.")
    return tuple(sorted(set(map(str, names))))


@load_once
def _load(file: Path, colour_key: RGBA | None, layers: tuple[str, ...] | None = None) -> Image:
    if layers is not None or file.suffix.lower() in (".aseprite", ".ase"):
        from engine.assets.decoders.aseprite.picture import first_frame

        pixels = first_frame(file, layers)
    else:
        pixels = sources.current().pixels(file)
    if colour_key is not None:
        pixels[(pixels[:, :, :3] == colour_key[:3]).all(axis=2)] = 0
    return Image(pixels)


@bounded_cache
@recipe("Image.solid")
def _solid(w: int, h: int, colour: RGBA) -> Image:
    w, h = checked_size(w, h)
    return Image(np.full((h, w, 4), colour, np.uint8))


@bounded_cache
@recipe("Image.circle")
def _circle(r: float, colour: RGBA) -> Image:
    return Image(np.where(Mask.circle(r).to_array()[:, :, None], colour, 0).astype(np.uint8))
