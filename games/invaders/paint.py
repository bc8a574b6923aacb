"""The few painting tools that the art is made with."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine import Image

RGB = tuple[int, int, int]
Field = NDArray[Any]

WHITE: RGB = (255, 255, 255)


def mixed(a: RGB, b: RGB, share: float) -> RGB:
    """The colour that is a share of the way from a to b."""
    red, green, blue = (round(p + (q - p) * share) for p, q in zip(a, b, strict=True))
    return red, green, blue


def ramp(shares: Field, colours: list[RGB]) -> Field:
    """For each share from 0 to 1, the colour that far along the list."""
    stops = np.array(colours, np.float64)
    along = shares.clip(0, 1) * (len(stops) - 1)
    before = np.minimum(along.astype(np.int64), len(stops) - 2)
    between: Field = (
        stops[before] + (stops[before + 1] - stops[before]) * (along - before)[..., None]
    )
    return between


def painted(colours: Field | RGB, alpha: Field) -> Image:
    """An image from one colour or a field of them, and a field of alpha from 0 to 1."""
    rgb = np.broadcast_to(colours, (*alpha.shape, 3))
    return Image.from_array(np.dstack((rgb, alpha * 255)).clip(0, 255).round().astype(np.uint8))


def glowing(image: Image, colour: RGB, reach: int = 3, strength: float = 0.6) -> Image:
    """The image in the middle of a halo that is `reach` pixels wide."""
    light = np.pad(image.pixels[:, :, 3] / 255, reach)
    for axis in (0, 1) * reach:
        light = (np.roll(light, 1, axis) + light + np.roll(light, -1, axis)) / 3
    return painted(colour, light / light.max() * strength).pasted(image, (reach, reach))


def disc(radius: int) -> Field:
    """A square field that is 1 in the middle and falls to 0 at that radius."""
    steps = np.arange(-radius, radius + 1)
    near: Field = np.maximum(1 - np.sqrt(steps * steps + (steps * steps)[:, None]) / radius, 0)
    return near


def grid(width: int, height: int) -> tuple[Field, Field]:
    """Each pixel's y, and each pixel's x."""
    y, x = np.indices((height, width))
    return y, x
