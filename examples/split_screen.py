"""Split screen: two players race to paint a floor. Two cameras follow them; a third is the map.

Orange has WASD or the first gamepad, and Blue has the arrows or the second.
"""

from dataclasses import dataclass
from math import ceil

import numpy as np

from engine import (
    Box, Camera, Game, Image, Position, Sprite, Text, TileCollider, TileMap, Tileset,
    Velocity, World, draw_rect, main, standard_systems,
)  # fmt: skip

WIDTH, HEIGHT = 480, 270
SPEED, ROUND_SECONDS = 150, 45
WAYS = ("left", "right", "up", "down")
FLOOR, WALL, ORANGE, BLUE = 1, 2, 3, 4
QUARTER = """
    ################
    #...............
    #...............
    #...##.....#....
    #...#......#....
    #..........#....
    #......#........
    #......#.....###
    #..#............
    #..#......##....
    #.........#.....
    #...............
"""


def paint_tile(face: str, light: str, dark: str, depth: int = 1) -> Image:
    tile = Image.solid(16, 16, dark).pasted(Image.solid(15, 16 - depth, light), (0, 0))
    return tile.pasted(Image.solid(14, 15 - depth, face), (1, 1))


def paint_player(colour: str) -> Image:
    face = Image.from_pattern(["ww..ww", "wk..wk", "wk..wk", "......", "..kk.."], INK)
    return Image.circle(8, "white").pasted(Image.circle(7, colour), (1, 1)).pasted(face, (5, 5))


INK = {"w": "white", "k": "#112"}
TILES = Tileset(
    [
        paint_tile("#2f3148", "#353852", "#26283b"),
        paint_tile("#9298b8", "#c3c8e0", "#565b7d", depth=5),
        paint_tile("#f59a42", "#ffb566", "#dd8232"),
        paint_tile("#46a8ee", "#72c2fa", "#358fd4"),
    ],
    solid=[WALL],
)


@dataclass(slots=True)
class Player:
    name: str
    paint: int


@dataclass(slots=True)
class Clock: ...


def roll(world: World) -> None:
    for _, player, velocity, sprite in world.query(Player, Velocity, Sprite):
        dx, dy = world.input.direction(*(f"{player.name}_{way}" for way in WAYS))
        velocity.x += (dx * SPEED - velocity.x) * 0.12
        velocity.y += (dy * SPEED - velocity.y) * 0.12
        sprite.flip_x = velocity.x < 0


def paint(world: World) -> None:
    _, floor = world.single(TileMap)
    for _, player, at, text in world.query(Player, Position, Text):
        for corner in (-5, -5), (5, -5), (-5, 5), (5, 5):
            cell = floor.cell_at((at.x + corner[0], at.y + corner[1]))
            if floor.get(cell) != WALL:
                floor.set(cell, player.paint)
        text.text = str((floor.tiles == player.paint).sum())


def referee(world: World) -> None:
    _, floor = world.single(TileMap)
    orange, blue = (int((floor.tiles == colour).sum()) for colour in (ORANGE, BLUE))
    share = WIDTH * orange / max(orange + blue, 1)
    draw_rect(world, (0, 0, WIDTH, 4), "#46a8ee", screen=True)
    draw_rect(world, (0, 0, share, 4), "#f59a42", screen=True)
    for frame in (WIDTH / 2 - 2, 4, 4, HEIGHT), (WIDTH / 2 - 18, 4, 36, 28):
        draw_rect(world, frame, "#112", screen=True)
    left = ceil(ROUND_SECONDS - world.tick * world.dt)
    world.single(Clock, Text)[2].text = str(left)
    if left <= 0:
        winner = "Nobody" if orange == blue else "Orange" if orange > blue else "Blue"
        world.push(result, Text(f"{winner} wins\n{orange} : {blue}", scale=3, screen=True))


def result(world: World) -> None:
    world.spawn(Sprite(Image.solid(*world.size, "#000b"), anchor=(0, 0), screen=True), Position())
    world.spawn(Text("Space plays again", screen=True), Position(WIDTH / 2, 175))
    world.spawn(world.resource(Text), Position(WIDTH / 2, 115))
    world.add_systems(play_again)


def play_again(world: World) -> None:
    if world.input.pressed("action"):
        world.switch(arena, fade=0.5)


def arena(world: World) -> None:
    quarter = TileMap.from_text(TILES, QUARTER, {".": FLOOR, "#": WALL}).tiles
    half = np.hstack([quarter, quarter[:, ::-1]])
    floor = TileMap(TILES, np.vstack([half, half[::-1]]))
    world.spawn(floor)
    pane = (WIDTH // 2 - 1, HEIGHT - 4)
    for player, colour, x, left in (
        (Player("orange", ORANGE), "#d9541e", 200, 0),
        (Player("blue", BLUE), "#1f5fd0", 312, WIDTH // 2 + 1),
    ):
        body = Position(x, 192), Velocity(), Box(12, 12), TileCollider()
        tally = Text("", valign="bottom", offset=(0, -11), shadow="#112", layer=2)
        entity = world.spawn(player, Sprite(paint_player(colour), layer=1), tally, *body)
        world.spawn(Camera(pane, 1, floor.bounds(), entity, origin=(left, 4), smoothing=0.1))
    corner = (WIDTH - 68, HEIGHT - 52)
    world.spawn(Camera((64, 48), zoom=1 / 8, origin=corner, layers=(0, 1)))
    world.spawn(Clock(), Text("", scale=2, screen=True), Position(WIDTH / 2, 19))
    world.add_systems(roll, standard_systems, paint, referee)


ACTIONS = {
    f"{name}_{way}": [key, f"{pad}:{way}", f"{pad}:stick_{way}"]
    for name, keys, pad in (("orange", "adws", "pad1"), ("blue", WAYS, "pad2"))
    for way, key in zip(WAYS, keys, strict=True)
}
game = Game("Split screen", arena, size=(WIDTH, HEIGHT), actions=ACTIONS, background="#112")

if __name__ == "__main__":
    main(game)
