"""Levels drawn as text, on 16 px tiles."""

from engine import (
    Box,
    Input,
    Position,
    Tile,
    TileCollider,
    TileMap,
    Tileset,
    Velocity,
    World,
    standard_systems,
)  # fmt: skip

TILES = Tileset(
    [
        Tile(None, solid=True),
        Tile(None, one_way=True),
        Tile(None, solid=True, shape=[(0, 16), (16, 0), (16, 16)]),
        Tile(None, solid=True, shape=[(0, 16), (16, 8), (16, 16)]),
        Tile(None, solid=True, shape=[(0, 8), (16, 0), (16, 16), (0, 16)]),
        Tile(None, solid=True, shape=[(0, 8), (16, 8), (16, 16), (0, 16)]),
        Tile(None, solid=True, shape=[(10, 16), (16, 0), (16, 16)]),
        Tile(None, ladder=True),
        Tile(None, ladder=True, one_way=True),
    ]
)
X, Y = Tile.FLIP_X, Tile.FLIP_Y
LEGEND = {
    "#": 1, "-": 2, "/": 3, "`": 3 | X, "a": 4, "b": 5, "B": 5 | X, "A": 4 | X,
    "_": 6, "!": 7, "H": 8, "T": 9, "7": 3 | Y, "F": 3 | X | Y,
}  # fmt: skip


def tiles(rows):
    return TileMap.from_text(TILES, rows, LEGEND, 16)


def fall(world):
    for _, _, velocity in world.query(TileCollider, Velocity):
        velocity.y += 600 * world.dt


def level(rows, *systems):
    world = World()
    if rows:
        world.spawn(tiles(rows))
    world.add_systems(*systems, standard_systems)
    return world


def box(world, x, y, *more, size=(10, 12), **options):
    parts = Position(x, y), Velocity(), TileCollider(**options)
    return world.spawn(Box(*size), *parts, *more), *parts


def hold(world, ticks, *actions):
    for _ in range(ticks):
        presses = tuple(action for action in actions if action not in world.input.down)
        world.input = Input(down=actions, presses=presses)
        world.step()
