"""A mask as its picture is drawn: anchored, flipped, scaled and turned."""

from math import ceil, floor
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.assets.caches import bounded_cache
from engine.assets.images.mask import Mask
from engine.assets.sizes import checked_size
from engine.core.rect import Point
from engine.core.vec import unit_at

Ints = NDArray[np.int64]
Posed = tuple[Mask, int, int]
"""A mask, and where its top left corner lies from the pixel that holds the position."""

_LARGE = 256 * 256


class MaskPose(NamedTuple):
    """How a picture is laid on its position."""

    anchor: Point = (0.5, 0.5)
    flip_x: bool = False
    flip_y: bool = False
    scale: Point = (1, 1)
    degrees: int = 0

    @property
    def keeps_pixels(self) -> bool:
        """Whether the picture is only moved."""
        return self[1:] == (False, False, (1, 1), 0)

    def frame(self, size: tuple[int, int]) -> tuple[int, int, int, int]:
        """The (x, y, w, h) of a picture of that size, from the position, before it is turned."""
        x, y = self._anchored(size)
        return -floor(x), -floor(y), round(size[0] * self.scale[0]), round(size[1] * self.scale[1])

    def turned(self, size: tuple[int, int], x: Any, y: Any, way: int = 1) -> tuple[Any, Any]:
        """Offsets turned about the anchor, which may lie within a pixel; back if `way` is -1."""
        if not self.degrees:
            return x, y
        c, s = unit_at(self.degrees * way)
        # Rounded, as the masks in existing replays were.
        c, s = round(c, 9), round(s, 9)
        pivot_x, pivot_y = (value % 1 for value in self._anchored(size))
        x, y = x - pivot_x, y - pivot_y
        return pivot_x + x * c - y * s, pivot_y + x * s + y * c

    def sources(self, size: tuple[int, int], xs: Ints, ys: Ints) -> tuple[Ints, Ints]:
        """The picture's own pixels that show at these offsets. Some may lie outside it."""
        left, top, w, h = self.frame(size)
        x, y = self.turned(size, xs + 0.5, ys + 0.5, -1)
        columns = np.floor((x - left) * size[0] / w).astype(np.int64)
        rows = np.floor((y - top) * size[1] / h).astype(np.int64)
        return (
            size[0] - 1 - columns if self.flip_x else columns,
            size[1] - 1 - rows if self.flip_y else rows,
        )

    def _anchored(self, size: tuple[int, int]) -> Point:
        """How far the anchor is from the top left corner of the picture as it shows."""
        x, y = self.anchor
        x, y = 1 - x if self.flip_x else x, 1 - y if self.flip_y else y
        # The margin, which drawing has too, keeps a whole number from rounding down.
        return x * size[0] * self.scale[0] + 1e-9, y * size[1] * self.scale[1] + 1e-9


PLAIN = MaskPose()


def posed(mask: Mask, pose: MaskPose) -> Posed:
    """The mask in that pose."""
    if pose.keeps_pixels:
        left, top, _, _ = pose.frame(mask.size)
        return mask, left, top
    _, _, w, h = pose.frame(mask.size)
    is_large = max(w * h, mask.width * mask.height) > _LARGE
    return (_resampled_large if is_large else _resampled_small)(mask, pose)


def _resampled(mask: Mask, pose: MaskPose) -> Posed:
    left, top, w, h = pose.frame(mask.size)
    if not (w and h):
        return Mask(0, ()), 0, 0
    corners = [pose.turned(mask.size, x, y) for x in (left, left + w) for y in (top, top + h)]
    xs, ys = [round(x, 6) for x, _ in corners], [round(y, 6) for _, y in corners]
    left, top = floor(min(xs)), floor(min(ys))
    w, h = checked_size(ceil(max(xs)) - left, ceil(max(ys)) - top)
    columns, rows = pose.sources(mask.size, np.arange(w) + left, np.arange(h)[:, None] + top)
    bordered = np.zeros((mask.height + 1, mask.width + 1), np.bool_)
    bordered[:-1, :-1] = mask.to_array()
    cells = bordered[rows.clip(-1, mask.height), columns.clip(-1, mask.width)]
    return Mask.from_array(cells), left, top


# Apart, so that one large turning mask doesn't push out all the small ones.
_resampled_small = bounded_cache(_resampled)
_resampled_large = bounded_cache(_resampled)
