"""Blending one picture over another in whole numbers, which are the same on every machine."""

import numpy as np
from numpy.typing import NDArray

_FRACTION_BITS = 7
_WHOLE = 255 << _FRACTION_BITS


def blend_over(under: NDArray[np.uint8], over: NDArray[np.uint8]) -> None:
    """Change `under` to show `over` on top of it. Both are RGBA of one size, in straight alpha."""
    alpha = over[:, :, 3]
    solid = alpha == 255
    np.copyto(under.view(np.uint32), over.view(np.uint32), where=solid[:, :, None])
    if np.count_nonzero(alpha) == np.count_nonzero(solid):
        return
    partial = (alpha != 0) & ~solid
    top, bottom = over[partial].astype(np.uint32), under[partial].astype(np.uint32)
    cover = top[:, 3:] * 255 + bottom[:, 3:] * (255 - top[:, 3:])
    share = top[:, 3:] * (255 * _WHOLE) // cover
    mixed = top * share + bottom * (_WHOLE - share) + (128 << _FRACTION_BITS)
    mixed = _over_255(mixed) >> _FRACTION_BITS
    mixed[:, 3:] = _over_255(cover + 128)
    under[partial] = mixed


def _over_255(values: NDArray[np.uint32]) -> NDArray[np.uint32]:
    return np.asarray((values + (values >> 8)) >> 8, np.uint32)
