"""The atlas of a smooth game: premultiplied images, each with its own mipmaps beside it.

GL's mipmaps would mix neighbours in the atlas. These are laid along the image's longer side, where
the shader finds them from the region alone, and it clamps every sample to one of them.
"""

from collections.abc import Iterator

import numpy as np

from engine.assets.images.image import Image
from engine.render.atlas import Atlas, Region, Upload
from engine.render.frame import MOST_MIPMAPS, Column


class SmoothAtlas(Atlas):
    """An atlas whose images can be filtered at any scale."""

    smooth = True

    def _footprint(self, w: int, h: int) -> tuple[int, int]:
        if not (levels := _levels(w, h)):
            return w, h
        return (w + levels, h + _halved(h)) if w >= h else (w + _halved(w), h + levels)

    def _uploads_for(
        self, image: Image, region: Region, changed: tuple[int, int, int, int]
    ) -> Iterator[Upload]:
        w, h = image.size
        levels = _levels(w, h)
        # Whole blocks, so that each texel of the smallest level is made from all of its own.
        left, top = (start >> levels << levels for start in changed[:2])
        right = min(w, _halved(changed[0] + changed[2], levels) << levels)
        bottom = min(h, _halved(changed[1] + changed[3], levels) << levels)
        straight = image.region(left, top, right - left, bottom - top)
        pixels: Column = straight.astype(np.uint16)
        pixels[..., :3] = (pixels[..., :3] * straight[..., 3:] + 127) // 255
        yield Upload(region.x + left, region.y + top, region.page, pixels.astype(np.uint8))
        for level in range(1, levels + 1):
            rows, columns = pixels.shape[:2]
            if rows % 2 or columns % 2:
                pixels = np.pad(pixels, ((0, rows % 2), (0, columns % 2), (0, 0)), "edge")
            pixels = pixels[::2] + pixels[1::2]
            # Halves round up and down in turn, or each level would be brighter than the last.
            pixels = (pixels[:, ::2] + pixels[:, 1::2] + (1 + level % 2)) >> 2
            along = max(w, h) - (max(w, h) >> level - 1) + level - 1
            x, y = (along, h) if w >= h else (w, along)
            x, y = region.x + x + (left >> level), region.y + y + (top >> level)
            yield Upload(x, y, region.page, pixels.astype(np.uint8))


def _levels(w: int, h: int) -> int:
    return min((max(w, h) - 1).bit_length(), MOST_MIPMAPS)


def _halved(side: int, times: int = 1) -> int:
    return -(-side >> times)
