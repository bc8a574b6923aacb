"""The two large pictures, painted when first needed: the night sky and the logo."""

from functools import cache
from random import Random

import numpy as np

from engine import Image, Mask
from games.invaders.aliens import GROUND
from games.invaders.art import FLAME, GOLD, ICE, MINT, ROSE, SPACE
from games.invaders.paint import WHITE, Field, glowing, grid, painted, ramp
from games.invaders.parts import HEIGHT, WIDTH

HORIZON = HEIGHT - GROUND

_DITHER = np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]]) / 16
_LOGO = """
    ##.##...##.##...##..#####..######..######.######...######
    ##.###..##.##...##.#######.#######.######.#######.#######
    ##.####.##.##...##.##...##.##...##.##.....##...##.##.....
    ##.#######.##...##.##...##.##...##.#####..##..###.######.
    ##.##.####.###.###.#######.##...##.#####..######...######
    ##.##..###..#####..#######.##...##.##.....#####........##
    ##.##...##...###...##...##.#######.######.##.###..#######
    ##.##...##....#....##...##.######..######.##..###.######.
"""


def _clouds(chance: Random, *cells: int) -> Field:
    """Smooth noise from 0 to 1: layers of finer and fainter cells."""
    total = np.zeros((HEIGHT, WIDTH))
    for cell in cells:
        side = HEIGHT // cell + 2
        layer = np.array([[chance.random() for _ in range(side)] for _ in range(side)])
        for length in (WIDTH, HEIGHT):
            index, part = np.divmod(np.arange(length), cell)
            ease = (part / cell * part / cell * (3 - 2 * part / cell))[:, None]
            layer = (layer[index] * (1 - ease) + layer[index + 1] * ease).T
        total += layer.T * cell
    return total / sum(cells)


@cache
def sky() -> Image:
    """Nebulae, stars, a planet, and two ridges behind the ground. All dim, so shots stand out."""
    chance = Random(11)
    y, x = grid(WIDTH, HEIGHT)
    dither = _DITHER[y % 4, x % 4]

    def banded(shares: Field, levels: int) -> Field:
        bands: Field = np.floor(shares.clip(0, 1) * levels + dither)
        return bands / levels

    down = y / HORIZON
    picture = ramp(banded(down * down * down, 14), [SPACE, (16, 10, 44), (62, 22, 78)])
    for tint in (46, 10, 58), (0, 26, 48):
        picture += banded((_clouds(chance, 64, 32, 16, 8) - 0.48) * 2.4, 7)[..., None] * tint
    for _ in range(170):
        star = np.array(chance.choice([WHITE, ICE, ICE, GOLD]))
        picture[chance.randrange(HORIZON), chance.randrange(WIDTH)] += star * chance.uniform(
            0.1, 0.4
        )

    across, below = (x - 190) / 24, (y - 170) / 24
    inside = across * across + below * below < 1
    shade = ((across + 0.55) * (across + 0.55) + (below + 0.6) * (below + 0.6)) / 2.2
    stripes = _clouds(chance, 16, 4)[:, :1] * 0.5 - 0.2
    planet = ramp(banded(shade + stripes, 7), [(66, 52, 118), (34, 24, 76), (14, 10, 38)])
    picture[inside] = planet[inside]

    for top, rise, colour in (230, 34, (30, 14, 56)), (242, 26, (14, 9, 34)):
        ridge = (top - rise * _clouds(chance, 32, 16, 8, 4)[0]).round()
        picture[y >= ridge] = colour
        picture[y == ridge] *= 1.7
    picture += (np.maximum(1 - (HORIZON - y) / 7, 0) * 0.16)[..., None] * MINT
    picture[HORIZON:] = SPACE
    picture[HORIZON], picture[HORIZON + 1] = MINT, (20, 80, 90)
    return painted(picture, np.ones((HEIGHT, WIDTH)))


@cache
def logo() -> Image:
    """The title's lettering: a sunset face on a deep edge."""
    letters = Mask.from_rows(_LOGO)
    face = np.pad(
        letters.scaled(letters.width * 3, letters.height * 4).to_array(), ((0, 4), (0, 0))
    )
    y, _ = grid(*face.shape[::-1])
    colours = ramp(y / 31, [(255, 250, 210), GOLD, FLAME, ROSE, (190, 50, 190)])
    colours[(y > 16) & (y % 3 == 0)] *= 0.7
    colours[face & ~np.roll(face, 1, axis=0)] += 60
    colours[~face] = (70, 20, 105)
    solid = np.any([np.roll(face, depth, axis=0) for depth in range(4)], axis=0)
    return glowing(painted(colours, solid * 1.0), (220, 50, 170), reach=10, strength=0.55)
