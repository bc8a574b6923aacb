"""Paints ground, pools and walls in a floor's colours."""

from functools import cache
from random import Random

import numpy as np
from numpy.typing import NDArray

from engine import Clip, Image
from games.dungeon.cells import AROUND, CELL
from games.dungeon.floors import Palette, Rgb
from games.dungeon.painting import flat

Shades = NDArray[np.int64]
"""Each pixel's brightness, in hundredths of its colour."""

VARIANTS = 8

_RIM = 5
_Y, _X = np.indices((CELL, CELL))

_LITTER = """
.......... .......... .......... ....ee.... .......... ..........
.......... ..e....... .......... ...ewee... .www...... ..........
....lg.... ..e..e.... w......... ...EEEE... wwwwl..... .e......e.
...lggd... e.E..e.e.. wl...ww... ....l..ee. kwkwl..... eEe....eEe
....dd..g. E.E.eE.E.. ..l...l... ....l.eeEE wwwl...w.. .E..e...E.
.lg.....d. .EE.E.EE.. ...lw..lw. .ee....l.. .l.l..l... ...eEe....
.dd....... .......... ...w...... ..l....... .....w.... ....E.....
"""


def _painted(colour: Rgb, shades: Shades) -> NDArray[np.int64]:
    """Shadows lean toward blue and highlights toward yellow, as a painter's do."""
    lean = (shades[..., None] - 100) * np.array([1, 0, -2]) // 12
    return np.asarray(np.clip(np.array(colour) * shades[..., None] // 100 + lean, 0, 255))


def _speckled(chance: Random, base: int, count: int, change: int) -> Shades:
    shades = np.full((CELL, CELL), base)
    for _ in range(count):
        x, y = chance.randrange(CELL), chance.randrange(CELL)
        shades[y, x : x + chance.randint(1, 3)] += chance.choice((-change, change))
    return shades


@cache
def paving(palette: Palette, variant: int) -> Image:
    """Flagstones. Later variants are more worn."""
    chance = Random(variant)
    shades = _speckled(chance, 100, 10, 5)
    whole, wide, quarters = [(0, 0, 16, 16)], [(0, 0, 16, 8)], [(0, 8, 8, 8), (8, 8, 8, 8)]
    tall = [(0, 0, 8, 16), (8, 0, 8, 8), (8, 8, 8, 8)]
    for x, y, w, h in (whole, wide + quarters, whole, tall)[variant % 4]:
        stone = shades[y : y + h, x : x + w]
        stone += chance.randint(-7, 5)
        stone[0, :] += 10
        stone[-1, :] = stone[:, -1] = 72
        stone[0, 0] = stone[-2, -2] = 82
    if variant >= VARIANTS - 2:
        x = chance.randint(4, 10)
        for y in range(chance.randint(7, 11)):
            x += chance.choice((-1, 0, 1))
            shades[y, x] = 74
    pixels = _painted(palette.paving, shades)
    if variant == VARIANTS - 3:
        moss = (_speckled(chance, 0, 60, 1) != 0) & (_X + _Y > 17)
        pixels[moss] = _painted(palette.growth, shades - 22)[moss]
    return Image.from_array(pixels)


@cache
def earth(palette: Palette, variant: int) -> Image:
    """A cave's ground."""
    chance = Random(variant)
    shades = _speckled(chance, 100, 26, 7)
    for _ in range(variant // 2):
        x, y = chance.randrange(CELL - 2), chance.randrange(CELL - 2)
        shades[y, x : x + 2], shades[y + 1, x : x + 2] = 124, 76
    return Image.from_array(_painted(palette.earth, shades))


@cache
def litter(palette: Palette) -> list[Image]:
    """Pebbles, grass, bones and toadstools, to lie on the ground."""
    dark = tuple(part * 6 // 10 for part in palette.growth)
    bright, shaded = (tuple(image.pixels[0, 0].tolist()) for image in flat("e E"))
    greens: dict[tuple[int, ...], tuple[int, ...]] = {bright: palette.growth, shaded: dark}
    clear = Image.solid(CELL, CELL, "transparent")
    return [clear.pasted(image.recoloured(greens), (3, 5)) for image in flat(_LITTER)]


@cache
def shadow(above: bool, left: bool) -> Image:
    """What the walls above and to the left of a cell cast on it."""
    pixels = np.full((CELL, CELL, 4), (10, 6, 26, 0))
    pixels[((_Y < 5) & above) | ((_X < 3) & left), 3] = 56
    pixels[((_Y < 3) & above) | ((_X < 1) & left), 3] = 104
    return Image.from_array(pixels)


@cache
def pool(palette: Palette, banks: int) -> Clip:
    """Rippling liquid, with a bank on each side whose bit of `AROUND` is set."""
    up, right, down, left = (bool(banks >> bit & 1) for bit in (0, 2, 4, 6))
    across = np.minimum(_X if left else CELL, CELL - 1 - _X if right else CELL)
    along = np.minimum(_Y if up else CELL, CELL - 1 - _Y if down else CELL)
    inland = np.minimum(np.minimum(across, along), across + along - 3)
    frames = []
    for frame in range(4):
        shades = np.full((CELL, CELL), 92)
        for index, (x, y) in enumerate(((2, 3), (10, 6), (4, 10), (11, 13))):
            length = (1, 3, 4, 2)[(frame + index) % 4]
            shades[y, x : x + length], shades[y + 1, x + 1 : x + length + 1] = 145, 78
        shades[inland == 1] = 128 + 10 * (frame // 2)
        pixels = _painted(palette.liquid, shades)
        if up:
            pixels[:4] = _painted(palette.earth, 56 - _Y * 5 + (_X % 4 == 0) * -8)[:4]
        pixels[inland < 1] = _painted(palette.earth, shades * 0 + 62)[inland < 1]
        frames.append(Image.from_array(pixels))
    return Clip(frames, 0.22)


@cache
def wall(palette: Palette, open_sides: int, rough: bool, variant: int) -> Image:
    """Rock with a rim toward each open neighbour, and a face if the cell below is open."""
    chance = Random(variant)
    is_open = {way: bool(open_sides >> bit & 1) for bit, way in enumerate(AROUND)}
    # How far each pixel of the top is from an edge.
    depth = np.full((CELL, CELL), CELL)
    for (dx, dy), opened in is_open.items():
        if opened:
            # An open cell below takes in the face that stands over it.
            across = (_X, 0 * _X, CELL - 1 - _X)[dx + 1]
            along = (_Y, 0 * _Y, _RIM - 1 - _Y)[dy + 1]
            depth = np.minimum(depth, np.maximum(across, along))
    top = _speckled(chance, 0, 30 if rough else 8, 9)
    if rough:
        depth = depth + (depth > 1) * ((_X // 3 + _Y // 3 + variant) % 2)
    else:
        top[(_X % 8 == 7) | (_Y % 8 == 7)] -= 18
    shades = np.choose(np.clip(depth, 0, _RIM + 1), (138, 116, 112, 108, 78, 34, 26))
    shades += top * (depth < _RIM) + top // 4
    if is_open[0, 1]:
        shades[_RIM:] = (_rock_face if rough else _brick_face)(chance)[_RIM:]
        shades[_RIM] -= 22
        shades[_RIM:, 0] -= 22 * is_open[-1, 0]
        shades[_RIM:, -1] -= 22 * is_open[1, 0]
    mixed = (a + b for a, b in zip(palette.brick, palette.earth, strict=True))
    red, green, blue = (part // 2 for part in mixed)
    return Image.from_array(_painted((red, green, blue) if rough else palette.brick, shades))


def _brick_face(chance: Random) -> Shades:
    shades = _speckled(chance, 84, 12, 6)
    for course, y in enumerate(range(_RIM - 1, CELL, 4)):
        for x in range(-4 * (course % 2), CELL, 8):
            brick = shades[y : y + 4, max(x, 0) : x + 8]
            brick += chance.randint(-9, 9) - 5 * course
            brick[0] += 12
            shades[y : y + 4, (x + 7) % CELL] = 46
        shades[y + 3] = 46
    return shades


def _rock_face(chance: Random) -> Shades:
    """Boulders: each pixel belongs to the nearest of a few points, and is lit from above."""
    rows = (_RIM + 2, 0), (CELL - 3, 3)
    points = [
        (x + shift + chance.randint(-1, 1), y + chance.randint(-2, 2))
        for y, shift in rows
        for x in (2, 7, 13)
    ]
    # Distances wrap, so that one tile's boulders meet the next tile's.
    gaps = [((_X - x + 8) % CELL - 8) ** 2 + (_Y - y) ** 2 for x, y in points]
    boulder = np.argmin(gaps, axis=0)
    shades = _speckled(chance, 104, 8, 5) - _Y * 2
    shades += np.array([chance.randint(-8, 8) for _ in points])[boulder]
    shades[boulder != np.roll(boulder, 1, 0)] += 16
    shades[(boulder != np.roll(boulder, -1, 0)) | (boulder != np.roll(boulder, -1, 1))] = 50
    return shades
