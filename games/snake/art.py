"""Snake's pictures. Each is painted when it is first needed."""

from functools import cache
from random import Random

import numpy as np

from engine import Image, Point, Vec
from games.snake.mazes import BOARD, COLUMNS, MAZES, ROWS, SIZE, TILE, TILES, Direction
from games.snake.paint import SHADOW, Disc, blob, ramp, stroke

NIGHT, CREAM, GOLD, MIST = "#0c1a22", "#f4f1de", "#ffd257", "#7fa6a3"
GRASS = ((27, 66, 68, 255), (31, 74, 74, 255))

SCALES = ramp(0x0D3320, 0x3A9E45, 0x6FD34F, 0xB9F27A)
COATS = SCALES, ramp(0x24123F, 0x7146C4, 0xA678F2, 0xDCC4FF)
"""Each player's snake."""
RED = ramp(0x4A0F24, 0xB81F3D, 0xF0454A, 0xFF9B85)
YELLOW = ramp(0x6B3A0E, 0xF0A12E, 0xFFD257, 0xFFF5BD)
WHITE = ramp(0x0D3320, 0xFFFFFF, 0xFFFFFF, 0xFFFFFF)
BLACK = ramp(0x10202A, 0x10202A, 0x10202A, 0x10202A)
MOUTH = ramp(0x0D3320, 0xE0506A, 0x5C1230, 0x5C1230)
PINK = ramp(0xFF5D7A, 0xFF5D7A, 0xFF5D7A, 0xFF5D7A)

GIRTH = 10
TAPER = 56
"""How many pixels of the tail narrow toward its tip."""

SPOT = Image.from_pattern(
    """
    ....dd....
    ...dddd...
    ..ddyydd..
    .ddyyyydd.
    ddyyyyyydd
    ddyyyyyydd
    .ddyyyydd.
    ..ddyydd..
    ...dddd...
    ....dd....
    """,
    {"d": "#3a9e45", "y": "#ffe98a"},
)
SPOTS = SPOT, SPOT.recoloured({"#3a9e45": "#7146c4", "#ffe98a": "#8ff0e8"})
LEAF = Image.from_pattern(
    """
    ....gGGg
    bb.gGGGg
    .bbgGgg.
    ..b.....
    ..b.....
    """,
    {"b": "#8a5a33", "g": "#3a9e45", "G": "#8fe063"},
)
PLANTS = [
    Image.from_pattern(rows, {"g": "#2b6159", "p": "#5d8f9c", "y": "#8fae8a"})
    for rows in (["g...g", ".g.g.", ".g.g."], ["..g..", "g.g.g", ".ggg."], [".p.", "pyp", ".p."])
]
CROSS = Image.from_pattern(["k..k", ".kk.", ".kk.", "k..k"], {"k": "#10202a"})


def girth(from_tip: float) -> float:
    """The body's radius at a distance from the tip of the tail."""
    rest = 1 - min(from_tip, TAPER) / TAPER
    return GIRTH - (GIRTH - 2) * rest * rest


@cache
def body(
    entry: Direction, way_out: Direction, from_tip: int, to_head: int, full: bool, coat: int = 0
) -> Image:
    """The part of the snake that lies on one tile. The distances are from the tile's centre."""
    discs: list[Disc] = [(0, 0, girth(from_tip) * 1.22)] if full and from_tip > 8 else []
    for along in range(max(-TILE, -from_tip), min(TILE, to_head) + 1, 2):
        dx, dy = entry if along < 0 else way_out
        discs.append((dx * along, dy * along, girth(from_tip + along)))
    return blob((TILE, TILE), discs or [(0, 0, -1)], COATS[coat], drop=2)


@cache
def head(degrees: int, mood: str, coat: int = 0) -> Image:
    """The head at an angle. Its mood is "calm", "tasting", "blinking", "hungry" or "dead"."""
    size = 52, 52

    def turned(discs: list[Disc]) -> list[Disc]:
        return [(*Vec(x, y).rotated(degrees), radius) for x, y, radius in discs]

    def pair(x: float, y: float, radius: float) -> list[Disc]:
        return turned([(x, -y, radius), (x, y, radius)])

    skull = stroke([(-2, 0), (5, 0)], 12) if mood == "hungry" else [(-2, 0, 12.5), (1, 0, 11.5)]
    picture = blob(size, turned([*skull, (3, 0, 10.5), (5, 0, 9)]), COATS[coat])
    if mood == "tasting":
        tongue = stroke([(12, 0), (19, 0), (22, -2), (19, 0), (22, 2)], 1)
        picture = blob(size, turned(tongue), PINK).pasted(picture)
    if mood == "hungry":
        picture = picture.pasted(blob(size, turned(stroke([(9, -3), (9, 3)], 5.5)), MOUTH))
    else:
        picture = picture.pasted(blob(size, pair(10, 3, 1), BLACK))
    picture = picture.pasted(
        blob(size, pair(-2, 6.5, 5.5), COATS[coat] if mood == "blinking" else WHITE)
    )
    if mood == "dead":
        for x, y, _ in pair(-2, 6.5, 0):
            picture = picture.pasted(CROSS, (24 + round(x), 24 + round(y)))
    elif mood != "blinking":
        picture = picture.pasted(blob(size, pair(-0.5, 6.5, 2.7), BLACK))
    return picture


@cache
def apple() -> Image:
    fruit = blob((28, 28), [(-2, 0, 7.5), (2, 0, 7.5), (0, 2, 7.5)], RED, drop=3)
    return fruit.pasted(LEAF, (12, 3))


@cache
def star() -> Image:
    points = [Vec.from_angle(72 * n - 90) for n in range(5)]
    discs = [(x * out, y * out, 6 - out * 0.45) for x, y in points for out in range(11)]
    return blob((32, 32), discs, YELLOW, drop=3)


@cache
def logo() -> Image:
    """The game's name, bent out of snakes."""
    letters: list[list[Point]] = [
        [(2, 0), (0, 0), (0, 2), (2, 2), (2, 4), (0, 4)],
        [(0, 4), (0, 0), (1, 2), (2, 4), (2, 0)],
        [(0, 4), (0, 0), (2, 0), (2, 4), (2, 2.3), (0, 2.3)],
        [(0, 0), (0, 4), (0, 2), (0.5, 2), (2, 0), (0.5, 2), (2, 4)],
        [(2, 0), (0, 0), (0, 2), (1.5, 2), (0, 2), (0, 4), (2, 4)],
    ]
    picture = Image.solid(310, 96, "transparent")
    for place, points in enumerate(letters):
        discs = stroke([((x - 1) * 17, (y - 2) * 15) for x, y in points], GIRTH)
        picture = picture.pasted(blob((62, 96), discs, SCALES, drop=3), (place * 62, 0))
        for x, y in sorted(set(points) & {(0, 0), (2, 0), (0, 2), (2, 2), (0, 4), (2, 4)}):
            picture = picture.pasted(SPOT, (place * 62 + 9 + int(x * 17), 13 + int(y * 15)))
    return picture.pasted(head(0, "calm"), (20, -8))


@cache
def board(maze: str, tile: int = TILE) -> Image:
    """The lawn and a maze's walls, at any size of tile."""
    walls, chance = MAZES[maze], Random(1)
    squares = np.array(GRASS, np.uint8)[np.indices((ROWS, COLUMNS)).sum(axis=0) % 2]
    layer = np.zeros((ROWS * tile + tile, COLUMNS * tile, 4), np.uint8)
    for column, row in chance.sample(TILES, 46) if tile == TILE else ():
        x, y = column * tile + chance.randrange(2, 17), row * tile + chance.randrange(5, 19)
        plant = chance.choice(PLANTS)
        layer[y : y + plant.height, x : x + plant.width] = plant.pixels
    for column, row in sorted(walls):
        x, y = column * tile, row * tile
        layer[y + tile : y + tile + tile // 6, x : x + tile] = SHADOW
        layer[y : y + tile, x : x + tile] = stone(tile, chance)
    return Image(squares).scaled(tile).pasted(Image(layer))


def stone(size: int, chance: Random) -> np.ndarray:
    """One block of a wall, with a lit top and a dark face."""
    light = np.zeros((size, size, 1), int) + chance.randrange(-6, 7)
    for _ in range(size // 6):
        x, y = chance.randrange(2, size - 4), chance.randrange(2, size - 2)
        light[y, x : x + 3] -= 14
    light[1], light[:, 1] = 34, 20
    light[-size // 4 :] -= 36
    light[[0, -1]] = light[:, [0, -1]] = -68
    return np.array((112, 122, 156, 255) + light * (1, 1, 1, 0), np.uint8)


@cache
def frame() -> Image:
    """The rim of the board, and the bar above it."""
    picture = Image.solid(*SIZE, NIGHT)
    for margin, colour in ((5, "#050d12"), (4, "#3d6f6b"), (2, "#10282e")):
        rim = Image.solid(int(BOARD.w) + 2 * margin, int(BOARD.h) + 2 * margin, colour)
        picture = picture.pasted(rim, (int(BOARD.x) - margin, int(BOARD.y) - margin))
    return picture
