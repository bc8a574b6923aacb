"""Pixel masks: which pixels of a picture are solid."""

from __future__ import annotations

import struct
from collections.abc import Iterator, Sequence
from functools import reduce
from operator import or_
from typing import Protocol, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.assets.asset import Asset
from engine.assets.caches import bounded_cache
from engine.assets.images.text_rows import CLEAR, text_rows
from engine.assets.origins import RECIPES, note_origin, recipe
from engine.assets.sizes import MAX_SIDE, checked_rect, checked_size, nearest_samples, whole
from engine.core.errors import BadType, BadValue

Offset = tuple[int, int]

_HEADER = struct.Struct("<HH")
# Two small masks are compared as one integer each, with their rows this many bits apart.
_STRIDE = 128
_BAND = 32
_DRAWN = str.maketrans("01", ".#")


class _Maskable(Protocol):
    """What `Mask.from_image` reads of an Image, which is built on masks."""

    _masks: dict[int, Mask]

    @property
    def pixels(self) -> NDArray[np.uint8]: ...
    @property
    def base(self) -> _Maskable | None: ...
    @property
    def mask(self) -> Mask | None: ...


class Mask(Asset):
    """An immutable grid of set and unset pixels. Add one to an entity to collide by its shape.

    `bits` holds one int a row, in which bit x is column x. An offset `(dx, dy)` is where the other
    mask's top left corner lies in this one. A mask with no set pixels overlaps nothing.
    """

    __slots__ = ("_packed", "bits", "height", "size", "width")

    def __init__(self, width: int, bits: tuple[int, ...]) -> None:
        """Wrap rows that are known to fit `width`. Games use the class methods instead."""
        self.bits = bits
        self.width = width
        self.height = len(bits)
        self.size = width, len(bits)
        self._packed = 0

    @classmethod
    def from_rows(cls, rows: str | Sequence[str]) -> Self:
        """A mask drawn as text: "." and " " are unset, and any other character is set."""
        lines = text_rows(rows)
        width, _ = checked_size(len(lines[0]) if lines else 0, len(lines), least=0)
        bits = (sum(1 << x for x, char in enumerate(line) if char not in CLEAR) for line in lines)
        return cls(width, tuple(bits))

    @classmethod
    def from_array(cls, array: ArrayLike) -> Self:
        """A mask that is set where a 2D array, rows first, is true."""
        cells = np.asarray(array, dtype=bool)
        if cells.ndim != 2:
            raise BadValue(f"The array's shape is {cells.shape}. A mask needs (height, width).")
        width, _ = checked_size(cells.shape[1], cells.shape[0], least=0)
        rows = np.packbits(cells, axis=1, bitorder="little")
        return cls(width, tuple([int.from_bytes(row.tobytes(), "little") for row in rows]))

    @staticmethod
    def from_image(image: _Maskable, threshold: int = 128) -> Mask:
        """The pixels whose alpha is at least `threshold`. Worked out once for each image."""
        try:
            known = image._masks
        except AttributeError:
            raise BadType(f"{image!r} is not an Image. Use Image.load(path) first.") from None
        if threshold not in known:
            if not 1 <= threshold <= 255:
                raise BadValue(f"The threshold is {threshold!r}. Give an alpha from 1 to 255.")
            if image.base is not None and image.mask is not None:
                known[threshold] = image.mask.overlap(Mask.from_image(image.base, threshold))
            else:
                known[threshold] = Mask.from_array(image.pixels[:, :, 3] >= threshold)
                note_origin(known[threshold], "Mask.from_image", image, threshold)
        return known[threshold]

    @staticmethod
    @bounded_cache
    def solid(w: int, h: int) -> Mask:
        """A full rectangle."""
        w, h = checked_size(w, h, least=0)
        return Mask(w, ((1 << w) - 1,) * h)

    @staticmethod
    @bounded_cache
    def circle(r: float) -> Mask:
        """A disc, `2 * r` pixels across (rounded): the pixels whose centres it covers."""
        if not 0 <= r <= MAX_SIDE / 2:
            raise BadValue(f"The radius is {r!r}. Keep it from 0 to {MAX_SIDE // 2} pixels.")
        across = round(2 * r)
        squares = (2 * np.arange(across) + 1 - across) ** 2
        return Mask.from_array(squares[:, None] <= across**2 - squares)

    def rows(self) -> list[str]:
        """The picture as text: "#" is set and "." is unset."""
        guard = 1 << self.width
        return [bin(row | guard)[:2:-1].translate(_DRAWN) for row in self.bits]

    def count(self) -> int:
        """How many pixels are set."""
        return sum(map(int.bit_count, self.bits))

    def get(self, x: int, y: int) -> bool:
        """Whether that pixel is set. Those outside the mask are not."""
        x, y = whole(x, "x"), whole(y, "y")
        return x >= 0 and 0 <= y < self.height and self.bits[y] >> x & 1 == 1

    def to_array(self, rect: tuple[int, int, int, int] | None = None) -> NDArray[np.bool_]:
        """A new array, rows first, of the whole mask or of `(x, y, w, h)` within it."""
        x, y, w, h = (0, 0, *self.size) if rect is None else checked_rect(rect, self.size)
        rows = np.frombuffer(self._row_bytes(x, y, w, h), np.uint8).reshape(h, (w + 7) // 8)
        return np.unpackbits(rows, axis=1, count=w, bitorder="little").view(np.bool_)

    def overlaps(self, other: Mask, offset: Offset = (0, 0)) -> bool:
        """Whether any pixel is set in both."""
        dx, dy = offset
        if type(dx) is not int or type(dy) is not int:
            dx, dy = whole(dx, "offset"), whole(dy, "offset")
        if not (-other.width < dx < self.width and -other.height < dy < self.height):
            return False
        if self.width + other.width <= _STRIDE and self.height + other.height <= 2 * _STRIDE:
            mine, theirs = self._packed or self._pack(), other._packed or other._pack()
            shift = dy * _STRIDE + dx
            return (mine >> shift & theirs if shift >= 0 else theirs >> -shift & mine) != 0
        if dy >= 0:
            left, right = self.bits[dy : dy + other.height], other.bits
        else:
            left, right = self.bits, other.bits[-dy : self.height - dy]
        if dx < 0:
            left, right, dx = right, left, -dx
        for a, b in zip(left, right, strict=False):  # noqa: SIM110 - any() would be slower.
            if a and a >> dx & b:
                return True
        return False

    def overlap_point(self, other: Mask, offset: Offset = (0, 0)) -> tuple[int, int] | None:
        """The first shared pixel in reading order, as (x, y) in this mask, or None."""
        for y, row in self._placed(other, offset):
            if shared := self.bits[y] & row:
                return (shared & -shared).bit_length() - 1, y
        return None

    def overlap_area(self, other: Mask, offset: Offset = (0, 0)) -> int:
        """How many pixels are set in both."""
        return sum([(self.bits[y] & row).bit_count() for y, row in self._placed(other, offset)])

    def overlap(self, other: Mask, offset: Offset = (0, 0)) -> Mask:
        """The pixels that are set in both, as a mask of this one's size."""
        bits = [0] * self.height
        for y, row in self._placed(other, offset):
            mine = self.bits[y]
            # An unchanged row stays the same object, which `changed_rect` skips cheaply.
            bits[y] = mine if (shared := mine & row) == mine else shared
        return Mask(self.width, tuple(bits))

    def erase(self, other: Mask, offset: Offset = (0, 0)) -> Mask:
        """This mask without the other's pixels; this very mask if none goes."""
        bits = self.bits
        return self._toggled([(y, bits[y] & row) for y, row in self._placed(other, offset)])

    def union(self, other: Mask, offset: Offset = (0, 0)) -> Mask:
        """This mask with those of the other's pixels that fit; this very mask if none is new."""
        bits, full = self.bits, (1 << self.width) - 1
        return self._toggled(
            [(y, row & (full ^ bits[y])) for y, row in self._placed(other, offset)]
        )

    @recipe("Mask.flipped")
    def flipped(self, x: bool = False, y: bool = False) -> Mask:
        """The mask mirrored left to right (`x`), top to bottom (`y`), or both."""
        mask = Mask.from_array(self.to_array()[:, ::-1]) if x else self
        return Mask(self.width, mask.bits[::-1]) if y else mask

    @recipe("Mask.scaled")
    def scaled(self, w: int, h: int) -> Mask:
        """The mask stretched to that size. Each new pixel copies the one under its centre."""
        w, h = checked_size(w, h, least=0)
        if (w, h) == self.size:
            return self
        if 0 in self.size:
            return Mask(w, (0,) * h)
        wide = Mask.from_array(self.to_array()[:, nearest_samples(self.width, w)]).bits
        return Mask(w, tuple([wide[y] for y in nearest_samples(self.height, h)]))

    def changed_rect(self, other: Mask) -> tuple[int, int, int, int] | None:
        """The least `(x, y, w, h)` that holds all differences from a mask of the same size."""
        if self.size != other.size:
            raise BadValue(f"The masks' sizes are {self.size} and {other.size}. Make them equal.")
        mine, theirs = self.bits, other.bits
        # Most rows are the very same objects, which tuples compare at once.
        rows = [
            y
            for top in range(0, len(mine), _BAND)
            if mine[top : top + _BAND] != theirs[top : top + _BAND]
            for y in range(top, min(top + _BAND, len(mine)))
            if mine[y] != theirs[y]
        ]
        if not rows:
            return None
        columns = reduce(or_, [mine[y] ^ theirs[y] for y in rows])
        x = (columns & -columns).bit_length() - 1
        return x, rows[0], columns.bit_length() - x, rows[-1] + 1 - rows[0]

    def to_bytes(self) -> bytes:
        """The size, then each row as whole bytes, lowest bit first."""
        return _HEADER.pack(*self.size) + self._row_bytes(0, 0, *self.size)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        """The mask that `to_bytes` described. Raises `BadValue` for anything else."""
        if len(data) >= _HEADER.size:
            w, h = _HEADER.unpack_from(data)
            checked_size(w, h, least=0)
            step, body = (w + 7) // 8, data[_HEADER.size :]
            bits = [int.from_bytes(body[y * step : (y + 1) * step], "little") for y in range(h)]
            if len(body) == step * h and not any(row >> w for row in bits):
                return cls(w, tuple(bits))
        raise BadValue("These bytes are not a mask. Give what Mask.to_bytes returned.")

    def __str__(self) -> str:
        return "\n".join(self.rows())

    def __sizeof__(self) -> int:
        # Python keeps 30 bits in four bytes, and each row is an object.
        return object.__sizeof__(self) + self.height * (48 + self.width * 4 // 30)

    def __repr__(self) -> str:
        if 0 in self.size or max(self.size) > _STRIDE:
            return f"<Mask {self.width}x{self.height}, {self.count()} set>"
        return "Mask.from_rows([\n" + "".join(f'    "{row}",\n' for row in self.rows()) + "])"

    def _pack(self) -> int:
        rows = b"".join([row.to_bytes(_STRIDE // 8, "little") for row in self.bits])
        self._packed = int.from_bytes(rows, "little")
        return self._packed

    def _row_bytes(self, x: int, y: int, w: int, h: int) -> bytes:
        keep, step = (1 << w) - 1, (w + 7) // 8
        rows = self.bits[y : y + h]
        if w < self.width:
            rows = tuple([row >> x & keep for row in rows])
        return b"".join([row.to_bytes(step, "little") for row in rows])

    def _placed(self, other: Mask, offset: Offset) -> Iterator[tuple[int, int]]:
        """The other's rows that cross this mask, shifted into place, each with its y here."""
        dx, dy = whole(offset[0], "offset"), whole(offset[1], "offset")
        if not (-other.width < dx < self.width and -other.height < dy < self.height):
            return iter(())
        rows = other.bits[max(-dy, 0) : self.height - dy]
        shifted = [row << dx for row in rows] if dx >= 0 else [row >> -dx for row in rows]
        return enumerate(shifted, max(dy, 0))

    def _toggled(self, changes: list[tuple[int, int]]) -> Mask:
        changes = [change for change in changes if change[1]]
        if not changes:
            return self
        bits = list(self.bits)
        for y, change in changes:
            bits[y] ^= change
        return Mask(self.width, tuple(bits))


RECIPES["Mask.from_image"] = Mask.from_image
