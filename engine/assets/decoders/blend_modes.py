"""The blend modes of painting programs, rounded as Aseprite rounds them.

They use only exactly defined arithmetic, so a picture is the same on every machine.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
# One row for each channel, and one column for each pixel.
_Planes = NDArray[Any]

_BAND_PIXELS = 1 << 16


def blend(under: Pixels, over: Pixels, opacity: int = 255, mode: str = "normal") -> None:
    """Change `under` to show `over` on top of it. Both are RGBA of one size, in straight alpha."""
    rows = max(1, _BAND_PIXELS // max(1, under.shape[1]))
    for top in range(0, under.shape[0] if opacity else 0, rows):
        band = np.ascontiguousarray(over[top : top + rows])
        _blend_band(under[top : top + rows], band, opacity, mode)


def times(a: Any, b: Any) -> Any:
    """The product of two fractions of 255, as a fraction of 255."""
    product = a * b + 128
    return (product + (product >> 8)) >> 8


def _blend_band(under: Pixels, over: Pixels, opacity: int, mode: str) -> None:
    below, above = under.view(np.uint32)[:, :, 0], over.view(np.uint32)[:, :, 0]
    mixed = over[:, :, 3] != 0
    if opacity == 255:
        copied = mixed & (under[:, :, 3] == 0)
        if mode == "normal":
            copied |= over[:, :, 3] == 255
        np.copyto(below, above, where=copied)
        mixed ^= copied
    if not mixed.any():
        return
    back, source = _planes(below[mixed]), _planes(above[mixed])
    share = times(source[3], opacity)
    alpha = share + back[3] - times(back[3], share)
    colour = _mix(back[:3], source[:3], share, alpha)
    if mode != "normal":
        # The mode acts only as far as there is something underneath.
        blended = _mix(back[:3], MODES[mode](back[:3], source[:3]), share, alpha)
        colour += times(blended - colour, back[3])
        colour += times(blended - colour, times(back[3], share))
    result = np.empty((len(alpha), 4), np.uint8)
    result[:, :3], result[:, 3] = (colour * (alpha != 0)).T, alpha
    below[mixed] = result.view(np.uint32)[:, 0]


def _planes(words: NDArray[np.uint32]) -> _Planes:
    return words.view(np.uint8).reshape(-1, 4).T.astype(np.int32, order="C")


def _mix(back: _Planes, source: _Planes, share: _Planes, alpha: _Planes) -> Any:
    step = ((source - back) * share).astype(np.float32) / np.maximum(alpha, 1).astype(np.float32)
    return back + step.astype(np.int32)


def _screen(back: _Planes, source: _Planes) -> Any:
    return back + source - times(back, source)


def _hard_light(back: _Planes, source: _Planes) -> Any:
    return np.where(source < 128, times(back, 2 * source), _screen(back, 2 * source - 255))


def _divide(back: _Planes, source: _Planes) -> Any:
    return np.minimum((back * 255 + source // 2) // np.maximum(source, 1), 255)


def _soft_light(back: _Planes, source: _Planes) -> Any:
    b, s = back / 255, source / 255
    lifted = np.where(b <= 0.25, ((16 * b - 12) * b + 4) * b, np.sqrt(b))
    lit = np.where(s <= 0.5, b - (1 - 2 * s) * b * (1 - b), b + (2 * s - 1) * (lifted - b))
    return (lit * 255 + 0.5).astype(np.int32)


def _luminosity(colour: _Planes) -> Any:
    return 0.3 * colour[0] + 0.59 * colour[1] + 0.11 * colour[2]


def _combined(hue: _Planes, saturation: _Planes, luminosity: _Planes) -> Any:
    """The colour that takes each of those qualities from another."""
    colour = hue / 255
    if saturation is not hue:
        spread = np.ptp(colour, axis=0)
        colour = (colour - colour.min(axis=0)) * np.ptp(saturation / 255, axis=0)
        colour /= np.where(spread > 0, spread, 1)
        # Where the two lowest channels are neighbours and equal, Aseprite leaves the first alone.
        red, green, blue = hue
        ties = (red == green) & (red <= blue), (green == blue) & (blue < red)
        for channel, tied in enumerate(ties):
            colour[channel, tied] = hue[channel, tied] / 255
    colour += _luminosity(luminosity / 255) - _luminosity(colour)
    light, low, high = _luminosity(colour), colour.min(axis=0), colour.max(axis=0)
    with np.errstate(all="ignore"):
        colour = np.where(low < 0, light + (colour - light) * light / (light - low), colour)
        colour = np.where(high > 1, light + (colour - light) * (1 - light) / (high - light), colour)
    return np.clip(np.nan_to_num(255 * colour), 0, 255).astype(np.int32)


MODES: dict[str, Callable[[_Planes, _Planes], Any]] = {
    "normal": lambda back, source: source,
    "multiply": times,
    "screen": _screen,
    "overlay": lambda back, source: _hard_light(source, back),
    "darken": np.minimum,
    "lighten": np.maximum,
    "color dodge": lambda back, source: _divide(back, 255 - source),
    "color burn": lambda back, source: 255 - _divide(255 - back, source),
    "hard light": _hard_light,
    "soft light": _soft_light,
    "difference": lambda back, source: abs(back - source),
    "exclusion": lambda back, source: back + source - 2 * times(back, source),
    "hue": lambda back, source: _combined(source, back, back),
    "saturation": lambda back, source: _combined(back, source, back),
    "color": lambda back, source: _combined(source, source, back),
    "luminosity": lambda back, source: _combined(back, back, source),
    "addition": lambda back, source: np.minimum(back + source, 255),
    "subtract": lambda back, source: np.maximum(back - source, 0),
    "divide": _divide,
}
"""The colour that each mode makes of the one below and the one above, in Aseprite's order."""
