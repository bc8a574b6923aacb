"""The sprites, drawn as text. Each is lit by a halo that is no part of its shape."""

from typing import NamedTuple

import numpy as np

from engine import Clip, Image, Mask
from games.invaders.paint import RGB, WHITE, disc, glowing, grid, mixed, painted, ramp

SPACE: RGB = (5, 4, 18)
MINT: RGB = (70, 240, 190)
ICE: RGB = (130, 215, 255)
GOLD: RGB = (255, 210, 80)
FLAME: RGB = (255, 120, 60)
ROSE: RGB = (255, 80, 120)
MIST: RGB = (140, 140, 200)
ROW_COLOURS: tuple[RGB, ...] = (
    (110, 230, 90),
    (50, 205, 235),
    (120, 135, 255),
    (215, 105, 255),
    (255, 165, 55),
)


class Figure(NamedTuple):
    image: Image
    shape: Mask


def figures(drawing: str, colour: RGB, cell: int = 0, glow: float = 0.45) -> tuple[Figure, ...]:
    """A figure for each of the frames that are drawn side by side, centred in `cell` columns."""
    palette = {
        "+": mixed(colour, WHITE, 0.55),
        "#": colour,
        "-": mixed(colour, (30, 10, 70), 0.4),
        "o": WHITE,
        "x": (25, 10, 45),
        "y": GOLD,
    }
    frames = []
    for rows in zip(*map(str.split, drawing.strip().splitlines()), strict=True):
        margin = "." * ((cell - len(rows[0]) + 1) // 2)
        image = Image.from_pattern([(margin + row).ljust(cell, ".") for row in rows], palette)
        frames.append(Figure(glowing(image, colour, strength=glow), Mask.from_image(image)))
    return tuple(frames)


_MOTH = """
    +..........+  ...+....+...
    #+..+..+..+#  ....+..+....
    ##+..++..+##  ...++++++...
    ###+####+###  ..+#o##o#+..
    .###o##o###.  .+##x##x##+.
    ..-#x##x#-..  +##-####-##+
    ...-####-...  ##-.-##-.-##
    ....-..-....  #-...--...-#
"""
_WATCHER = """
    ...+++++...  +..+++++..+
    ..+#ooo#+..  #.+#ooo#+.#
    .+#ooxoo#+.  #+#ooxoo#+#
    +##ooxoo##+  .-#ooxoo#-.
    #.-#ooo#-.#  ..-#ooo#-..
    #..-###-..#  ...-###-...
    -..#.-.#..-  ...#.-.#...
    ..-.....-..  ....-.-....
"""
_IMP = """
    +......+  .+....+.
    #+.++.+#  +#.++.#+
    .######.  .######.
    #oo##oo#  #oo##oo#
    #ox##xo#  #xo##ox#
    .######.  .##xx##.
    .-#--#-.  ..-##-..
    -..--..-  ..-..-..
"""
ALIENS = tuple(
    figures(drawing, colour, cell=16)
    for drawing, colour in zip((_MOTH, _MOTH, _WATCHER, _WATCHER, _IMP), ROW_COLOURS, strict=True)
)
"""The two frames of each row's alien, from the bottom row up."""

(PLAYER,) = figures(
    """
    ......o......
    ......+......
    .+...+++...+.
    .#..+#y#+..#.
    +#++##y##++#+
    #############
    -#-#######-#-
    .-.--...--.-.
    """,
    ICE,
    cell=16,
)

_SAUCERS = figures(
    """
    ......+oo+......  ......+oo+......  ......+oo+......
    .....+o++++.....  .....+o++++.....  .....+o++++.....
    ..+++######+++..  ..+++######+++..  ..+++######+++..
    +##############+  +##############+  +##############+
    y--y--y--y--y--y  -y--y--y--y--y--  --y--y--y--y--y-
    .--############.  .############--.  .######--######.
    ....--.yy.--....  ....--.++.--....  ....--.oo.--....
    """,
    ROSE,
    glow=0.7,
)
SAUCER_SHAPE = _SAUCERS[0].shape
SAUCER = Clip([image for image, _ in _SAUCERS], 0.08, masks=[shape for _, shape in _SAUCERS])

_ROLLING = """
    .#.  .#.  .#.  .#.
    ##.  .#.  .##  .#.
    .##  .#.  ##.  .#.
    .+.  ++.  .+.  .++
    .+.  .++  .+.  ++.
    +o+  .o.  +o+  .o.
    .o.  .o.  .o.  .o.
"""
_PLUNGER = """
    #.#  .#.  .#.  .#.
    .#.  #.#  .#.  .#.
    .#.  .#.  #.#  .#.
    .+.  .+.  .+.  +.+
    .+.  .+.  .+.  .+.
    +o+  +o+  +o+  +o+
    .o.  .o.  .o.  .o.
"""
_SQUIGGLY = """
    #..  .#.  ..#  .#.
    #..  #..  ..#  ..#
    .#.  #..  .#.  ..#
    ..+  .+.  +..  .+.
    ..+  ..+  +..  +..
    .oo  .oo  oo.  oo.
    .o.  .o.  .o.  .o.
"""
BOMBS = tuple(
    figures(drawing, colour, glow=0.5)
    for drawing, colour in ((_ROLLING, ROSE), (_PLUNGER, FLAME), (_SQUIGGLY, GOLD))
)


def _bolt() -> Figure:
    """The picture has a fading tail, and as much room above so that it stays centred."""
    alpha = np.array([0] * 8 + [1] * 4 + [0.7 - 0.08 * step for step in range(8)])[:, None]
    colours = ramp(1 - alpha, [WHITE, ICE, (60, 110, 255)])
    return Figure(glowing(painted(colours, alpha), ICE, 2, 0.5), Mask.solid(1, 4))


BOLT = _bolt()
BOLT_BLAST = Mask.from_rows(
    ["..#..#..", "#..##..#", ".#####..", "..#####.", ".######.", "#.####.#", "..###.#.", ".#..#..."]
)
BOMB_BLAST = Mask.from_rows(
    [".#..#.", "..##..", "#.###.", ".####.", ".#####", "#####.", "..##.#", ".#.#.."]
)


def _shield() -> Figure:
    half = [
        *(".......####", ".....######", "...########", "..#########", ".##########"),
        *(".##########", *["###########"] * 5, "#########..", "#######...."),
        *("######.....", "######.....", ".#####....."),
    ]
    shape = Mask.from_rows([row + row[::-1] for row in half])
    solid = shape.to_array()
    y, x = grid(*shape.size)
    colours = ramp(y / 15, [MINT, (30, 170, 165), (25, 100, 145)])
    colours[(y % 4 == 3) | ((x + y // 4 * 3) % 6 == 1)] *= 0.72
    colours[solid & ~np.pad(solid, ((1, 0), (0, 0)))[:-1]] = mixed(MINT, WHITE, 0.6)
    return Figure(painted(colours, solid * 1.0), shape)


SHIELD = _shield()


def _explosion(radius: int, frames: int) -> Clip:
    """A white flash that opens into a thin ring. Tint it."""
    near, images = disc(radius), []
    for frame in range(frames):
        age = frame / frames
        ring = np.maximum(1 - abs(near - 0.65 * (1 - age) * (1 - age) - 0.1) * radius / 1.5, 0)
        core = near * near * 3 * max(1 - 1.8 * age, 0)
        images.append(painted(WHITE, np.minimum(ring * (1 - age) + core, 1)))
    return Clip(images, 1 / 30, "once")


POP, BANG, BOOM = _explosion(6, 4), _explosion(13, 8), _explosion(30, 16)


def _twinkle(reach: int, alpha: float) -> Image:
    arm = np.maximum(1 - abs(np.arange(-2, 3)) / (reach + 1), 0)
    light = np.zeros((5, 5))
    light[2], light[:, 2] = arm * arm, arm * arm
    return painted(WHITE, light * alpha)


TWINKLE = Clip(
    [_twinkle(0, 0.35), _twinkle(0, 0.6), _twinkle(1, 0.75), _twinkle(2, 0.9)],
    (1.6, 0.3, 0.15, 0.2),
    "pingpong",
)
