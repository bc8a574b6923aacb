"""Paints the tower defence's sprites and meadow: python -m docs.pictures.make_tower_art"""

import math
import random
from itertools import pairwise
from pathlib import Path

from PIL import Image, ImageColor, ImageDraw, ImageFilter

from examples.tower_defence import CELL, COLUMNS, PATH, ROCKS, ROWS

FOLDER, INK = Path(__file__).parents[2] / "examples/assets/tower_defence", "#26203a"


def lit(colour, amount):
    goal = 255 * (amount > 0)
    return tuple(round(c + (goal - c) * abs(amount)) for c in ImageColor.getrgb(colour))


class Easel:
    """Paints in game pixels from an origin, several times too large, to be shrunk smooth."""

    def __init__(self, w, h, zoom, origin=(0, 0), fill=(38, 32, 58, 0)):
        self.image = Image.new("RGBA", (w * zoom, h * zoom), fill)
        self.draw, self.zoom, self.origin = ImageDraw.Draw(self.image), zoom, origin

    def at(self, *points):
        return [
            ((x + self.origin[0]) * self.zoom, (y + self.origin[1]) * self.zoom) for x, y in points
        ]

    def oval(self, x, y, rx, colour, ry=None, edge=0):
        if edge:
            self.oval(x, y, rx + edge, INK, (ry or rx) + edge)
        self.draw.ellipse(self.at((x - rx, y - (ry or rx)), (x + rx, y + (ry or rx))), colour)

    def ball(self, x, y, rx, colour, ry=None, edge=1.3):
        ry = ry or rx
        self.oval(x, y, rx, lit(colour, -0.25), ry, edge)
        self.oval(x - rx * 0.06, y - ry * 0.1, rx * 0.88, colour, ry * 0.84)
        self.oval(x - rx * 0.3, y - ry * 0.45, rx * 0.3, lit(colour, 0.5), ry * 0.2)

    def line(self, points, width, colour, edge=0):
        if edge:
            self.line(points, width + 2 * edge, INK)
        for ends in pairwise(points):
            self.draw.line(self.at(*ends), colour, round(width * self.zoom))
        for x, y in points:
            self.oval(x, y, width / 2, colour)

    def shape(self, points, colour, edge=1.3):
        if edge:
            self.line([*points, points[0]], 2 * edge, INK)
        self.draw.polygon(self.at(*points), colour)

    def shadow(self, paint, blur, alpha=90):
        layer = Easel(*(side // self.zoom for side in self.image.size), self.zoom, self.origin)
        paint(layer, (38, 32, 58, alpha))
        self.image.alpha_composite(layer.image.filter(ImageFilter.GaussianBlur(blur * self.zoom)))


def star(points, outer, inner, x=0, y=0):
    turns = [math.pi * (n / points - 0.5) for n in range(2 * points)]
    radii = [outer, inner] * points
    return [(x + r * math.cos(a), y + r * math.sin(a)) for a, r in zip(turns, radii, strict=True)]


def base(easel, level):
    easel.shadow(lambda e, c: e.oval(1, 3, 19, c), 1.2, 120)
    easel.oval(0, 1, 18, ("#7d7891", "#8496c4", "#cf8f2a")[level], edge=1.3)
    easel.oval(0, -0.6, 17.2, ("#b9b4c8", "#d5e4ff", "#ffd257")[level], 16.4)
    easel.oval(0, -0.4, 13.5, "#5b5675")
    for n in range(4 * level):
        turn = math.tau * (n + 0.5) / (4 * level)
        easel.oval(15.3 * math.cos(turn), 15 * math.sin(turn) - 0.5, 1.3, INK)


def archer(easel):
    bow = [(13 * math.cos(a / 8) - 2, 15 * math.sin(a / 8)) for a in range(-10, 11)]
    easel.line([bow[0], (-9, 0), bow[-1]], 1, "#fff3d6")
    easel.line([(-11, 0), (10, 0)], 5.5, "#a9642f", 1.3)
    easel.line(bow, 3.2, "#ff9f45", 1.3)
    easel.line([(-8, 0), (15, 0)], 1.5, "#fff3d6")
    easel.shape([(13, -3.2), (20, 0), (13, 3.2)], "#f4f7ff", 1)


def cannon(easel):
    easel.line([(0, 0), (14, 0)], 10, "#4a4f68", 1.3)
    easel.shape([(15, -6.5), (19.5, -6.5), (19.5, 6.5), (15, 6.5)], "#79809f")
    easel.ball(-1, 0, 11, "#ee5566")


def frost(easel):
    easel.shape(star(6, 16, 8), "#62c8f5")
    easel.shape(star(6, 11.5, 4.5), "#c8f1ff", 0)
    easel.oval(0, 0, 3, "white")


def spark(easel):
    easel.ball(0, 0, 12.5, "#9a6cf5")
    easel.shape([(3, -10), (-6, 2), (-1, 2), (-3, 10), (6, -2), (1, -2)], "#ffe86b", 0.9)


def creep(easel, colour, size, legs=False, shell=False, crown=False):
    easel.shadow(lambda e, c: e.oval(0, size * 0.7, size * 1.05, c, size * 0.42), 0.8, 110)
    for x in (-0.6, 0, 0.6) * legs:
        easel.line([(x * size, 0), (x * size * 1.35, size)], 1.6, INK)
    easel.ball(0, 0, size, colour, size * 0.86)
    if shell:
        dome = [(size * 1.05 * math.cos(a / 9), -size * math.sin(a / 9) - 1) for a in range(29)]
        easel.shape(dome, "#aab6d3")
        easel.line([(-6, -7), (-2, -9.5)], 1.6, "white")
    if crown:
        easel.shape(
            [(-8, -12), (-10, -21), (-4, -17), (0, -22), (4, -17), (10, -21), (8, -12)], "#ffd257"
        )
    for x in 0.05, 0.55:
        easel.oval(x * size, 3.5 * shell, size * 0.25, "white", size * 0.3)
        easel.oval((x + 0.08) * size, 3.5 * shell + 0.3, size * 0.14, INK, size * 0.18)


def coin(easel):
    easel.ball(0, 0, 20, "#ffc93c", edge=2)
    easel.shape(star(5, 12, 5.5), "#d98a12", 0)


def heart(easel):
    turns = [n * math.tau / 80 for n in range(80)]
    drops = [
        13 * math.cos(t) - 5 * math.cos(2 * t) - 2 * math.cos(3 * t) - math.cos(4 * t)
        for t in turns
    ]
    easel.shape(
        [(21 * math.sin(t) ** 3, -1.3 * d - 3) for t, d in zip(turns, drops, strict=True)],
        "#ff5d73",
        2,
    )
    easel.oval(-10, -10, 4.5, "#ffc0c8", 3.2)


def arrow(easel):
    easel.line([(-8, 0), (5, 0)], 1.6, "#fff3d6", 0.8)
    easel.shape([(4, -2.6), (10, 0), (4, 2.6)], "white", 0.8)


def make_sprites():
    heads = archer, cannon, frost, spark
    painters = [
        *heads,
        *(lambda e, head=head: (base(e, 0), head(e)) for head in heads),
        *(lambda e, level=level: base(e, level) for level in range(3)),
        lambda e: creep(e, "#f77fd0", 11),
        lambda e: creep(e, "#ffa62e", 8.5, legs=True),
        lambda e: creep(e, "#4f74e3", 13, legs=True, shell=True),
        lambda e: creep(e, "#b04ae0", 18, crown=True),
        coin,
        heart,
        arrow,
        lambda e: e.ball(0, 0, 4.5, "#4a4f68", edge=1),
        lambda e: e.oval(0, 0, 22, "white"),
    ]
    sheet = Image.new("RGBA", (5 * 144, 4 * 144))
    for index, paint in enumerate(painters):
        easel = Easel(48, 48, 12, (24, 24))
        paint(easel)
        sheet.paste(easel.image.reduce(4), (index % 5 * 144, index // 5 * 144))
    sheet.quantize(256, Image.Quantize.FASTOCTREE).save(FOLDER / "sprites.png", optimize=True)


def make_meadow():
    chance, easel = random.Random(4), Easel(COLUMNS * CELL, ROWS * CELL, 6, fill="#6cbf62")
    for column in range(COLUMNS):
        for row in range(column % 2, ROWS, 2):
            corners = (column * CELL, row * CELL), ((column + 1) * CELL, (row + 1) * CELL)
            easel.draw.rectangle(easel.at(*corners), "#73c568")
    for _ in range(190):
        x, y = chance.uniform(0, COLUMNS * CELL), chance.uniform(0, ROWS * CELL)
        if chance.random() < 0.7:
            easel.line(
                [(x - 2.5, y - 3.5), (x, y), (x + 0.3, y - 5), (x, y), (x + 3, y - 3)],
                1.2,
                "#57a857",
            )
        else:
            petal = chance.choice(["#fffbe8", "#ffd0e4", "#ffe86b"])
            for dx, dy in star(5, 2, 2)[::2]:
                easel.oval(x + dx, y + dy, 1.5, petal)
            easel.oval(x, y, 1.2, "#f0a030")
    easel.line(PATH, 44, "#57a857")
    easel.line(PATH, 39, "#c9a062")
    easel.line([(x, y + 1.5) for x, y in PATH], 35, "#efd59b")
    for (x, y), (to_x, to_y) in pairwise(PATH):
        for _ in range(int(abs(to_x - x) + abs(to_y - y)) // 14):
            share, (dx, dy) = chance.random(), (chance.uniform(-12, 12) for _ in "xy")
            size = chance.uniform(1.2, 2.8)
            easel.oval(
                x + (to_x - x) * share + dx,
                y + (to_y - y) * share + dy,
                size,
                "#ddbd80",
                size * 0.7,
            )
    spots = [((column + 0.5) * CELL, (row + 0.5) * CELL) for column, row in sorted(ROCKS)]
    keep_x, keep_y = PATH[-1]
    easel.shadow(lambda e, c: [e.oval(x + 4, y + 9, 21, c, 15) for x, y in [*spots, PATH[-1]]], 2)
    for index, (x, y) in enumerate(spots):
        if index % 4 == 3:
            easel.ball(x - 3, y + 2, 14, "#a9a6bd", 11)
            easel.ball(x + 10, y + 9, 8, "#bdbace", 6)
            continue
        for dx, dy, size in (0, -9, 13), (-10, 3, 11), (10, 4, 11), (0, 7, 11):
            easel.ball(x + dx, y + dy, size, ("#2f9457", "#3aa35a")[index % 2], edge=1)
    easel.origin = keep_x, keep_y
    easel.shape([(-24, -14), (24, -14), (24, 22), (-24, 22)], "#cfcbe0")
    for x in -24, 24:
        easel.shape([(x - 8, -22), (x + 8, -22), (x + 8, 24), (x - 8, 24)], "#e6e3f2")
        easel.shape([(x - 11, -22), (x, -42), (x + 11, -22)], "#ee5566")
        easel.line([(x, -10), (x, -5)], 4, INK)
    easel.line([(0, 6), (0, 14)], 15, "#7a4a2b", 1.3)
    # Fewer colours halve what a page must download.
    meadow = easel.image.reduce(3).convert("RGB").quantize(200, Image.Quantize.FASTOCTREE)
    meadow.save(FOLDER / "meadow.png", optimize=True)


if __name__ == "__main__":
    make_sprites()
    make_meadow()
