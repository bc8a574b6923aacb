"""Turns drawings made of text into outlined sprites."""

import numpy as np

from engine import Colour, Image
from games.dungeon.cells import CELL

INK = (22, 16, 32, 255)
COLOURS: dict[str, Colour] = {
    "k": INK,
    "w": "#f6f2e8",
    "l": "#bcc3d4",
    "g": "#838aa3",
    "d": "#4b4e68",
    "r": "#e8484f",
    "R": "#992a40",
    "o": "#f88f34",
    "y": "#ffda60",
    "Y": "#c48d2c",
    "b": "#ae7442",
    "B": "#6b452e",
    "s": "#f9c9a0",
    "e": "#78cc52",
    "E": "#3b8250",
    "u": "#52aaf5",
    "U": "#2f59b0",
    "p": "#bd6ee8",
    "P": "#693d9c",
    "c": "#a6f4f2",
}


def flat(drawings: str, **swaps: str) -> list[Image]:
    """The pictures drawn side by side in the text. `r="u"` paints what is red blue instead."""
    palette = COLOURS | {old: COLOURS[new] for old, new in swaps.items()}
    rows = [line.split() for line in drawings.strip().splitlines()]
    return [Image.from_pattern(drawing, palette) for drawing in zip(*rows, strict=True)]


def figures(drawings: str, **swaps: str) -> list[Image]:
    """Like `flat`, but each is outlined and stands on its shadow in the middle of a cell."""
    return [_standing(image) for image in flat(drawings, **swaps)]


def _standing(image: Image) -> Image:
    w, h = image.size
    lift = 2 if h > 9 else 3
    height = max(CELL, 2 * (h + lift + 1) - CELL)
    width = max(CELL, w + 2 + w % 2)
    left, bottom = (width - w) // 2, (height + CELL) // 2 - lift
    body = np.zeros((height, width, 4), np.uint8)
    body[bottom - h : bottom, left : left + w] = image.pixels
    solid = body[..., 3] > 0
    y, x = np.indices(solid.shape)
    pixels = np.zeros_like(body)
    pixels[((x + 0.5 - left - w / 2) / (w / 2 + 1)) ** 2 + ((y - bottom) / 2) ** 2 < 1, 3] = 80
    for axis in 0, 1:
        pixels[np.roll(solid, 1, axis) | np.roll(solid, -1, axis)] = INK
    pixels[solid] = body[solid]
    return Image.from_array(pixels)


def halo(radius: int) -> Image:
    """A white glow that fades outward in bands, to tint and add to the picture."""
    y, x = np.indices((2 * radius, 2 * radius)) + 0.5 - radius
    nearness = np.clip(1 - np.sqrt(x * x + y * y) / radius, 0, 1)
    pixels = np.full((2 * radius, 2 * radius, 4), 255, np.uint8)
    pixels[..., 3] = np.rint(nearness * nearness * 15) * 17
    return Image.from_array(pixels)
