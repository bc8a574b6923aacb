"""Loading a map whose files have just changed, up to where it could be drawn.

It has three layers of n cells from a sheet of 256 tiles, and an object for every hundred cells.
pytmx is given pygame's loader, since without one it reads no image.
"""

import os
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from PIL import Image

from benchmarks.work import Work, ball, toucher

SIDE, COLUMNS, LAYERS = 16, 100, 3


def _cells(n):
    """The lowest layer is full, and a third of each of the others."""
    chance = Random(1)
    return [
        [chance.randint(1, 256) * (not layer or chance.random() < 1 / 3) for _ in range(n)]
        for layer in range(LAYERS)
    ]


def _write_sheet(folder):
    sheet = Image.new("RGBA", (16 * SIDE, 16 * SIDE))
    for number in range(256):
        sheet.paste(ball(number), (number % 16 * SIDE, number // 16 * SIDE))
    sheet.save(folder / "sheet.png")


def _write_tmx(folder, n):
    size, tile = f'width="{COLUMNS}" height="{n // COLUMNS}"', 'tilewidth="16" tileheight="16"'
    layers = "".join(
        f'<layer id="{number}" name="layer{number}" {size}><data encoding="csv">\n'
        + ",\n".join(",".join(map(str, cells[i : i + COLUMNS])) for i in range(0, n, COLUMNS))
        + "\n</data></layer>\n"
        for number, cells in enumerate(_cells(n), 1)
    )
    things = "".join(
        f'<object id="{i + 1}" type="Coin" gid="{i % 256 + 1}" x="{i % 99 * 16}" y="{i * 16 + 16}" '
        'width="16" height="16"/>\n'
        for i in range(n // 100)
    )
    (folder / "map.tmx").write_text(
        f'<map version="1.10" tiledversion="1.10.2" orientation="orthogonal" {size} {tile} '
        'renderorder="right-down" infinite="0" nextlayerid="5" nextobjectid="99999">\n'
        f'<tileset firstgid="1" name="sheet" {tile} tilecount="256" columns="16">'
        '<image source="sheet.png" width="256" height="256"/></tileset>\n'
        f'{layers}<objectgroup id="4" name="things">\n{things}</objectgroup></map>'
    )
    return folder / "map.tmx"


def _write_ldtk(folder, n):
    from tests import ldtk_files as files

    size = COLUMNS, n // COLUMNS
    tiles = (
        files.tile(gid - 1, i % COLUMNS * SIDE, i // COLUMNS * SIDE, f=0, a=1, src=[0, 0], d=[i])
        for cells in _cells(n)
        for i, gid in enumerate(cells)
        if gid
    )
    coins = (
        files.entity("Coin", f"coin {i}", 0, i * SIDE, __tile=files.rect()) for i in range(n // 100)
    )
    layers = files.things(*coins), files.art(*tiles, size=size, grid=SIDE)
    level = files.level("A", *layers, size=(size[0] * SIDE, size[1] * SIDE))
    sheet = {"tileGridSize": SIDE, "pxWid": 256, "pxHei": 256}
    return files.write_project(folder, level, tileset=sheet)


def _work(write, n, load, counts):
    """`counts` gives how many tiles and objects a loaded map has."""
    scratch = TemporaryDirectory()
    _write_sheet(Path(scratch.name))
    path = write(Path(scratch.name), n)

    return Work(lambda: load(path), lambda: counts(load(path)), tidy=toucher(scratch))


def _hesper(write, n, read):
    from engine import Sprite, TileMap, World, spawn_map

    def load(path):
        spawn_map(world := World(), read(path))
        return world

    def counts(world):
        tiles = sum(int((layer.tiles > 0).sum()) for layer in world.single(TileMap)[1].layers)
        return [tiles, world.count(Sprite)]

    return _work(write, n, load, counts)


def tiled_hesper(n):
    from engine import TiledMap

    return _hesper(_write_tmx, n, TiledMap.load)


def ldtk_hesper(n):
    from engine import Levels

    return _hesper(_write_ldtk, n, lambda path: Levels.load(path)["A"])


def tiled_pytmx(n):
    os.environ |= {"SDL_VIDEODRIVER": "dummy", "PYGAME_HIDE_SUPPORT_PROMPT": "1"}
    import pygame
    from pytmx.util_pygame import load_pygame

    pygame.display.set_mode((SIDE, SIDE))

    def counts(loaded):
        tiles = sum(len(list(layer.tiles())) for layer in loaded.layers[:LAYERS])
        return [tiles, len(list(loaded.objects))]

    return _work(_write_tmx, n, lambda path: load_pygame(str(path)), counts)


def tiled_arcade(n):
    import arcade

    def counts(loaded):
        *layers, things = map(len, loaded.sprite_lists.values())
        return [sum(layers), things]

    return _work(_write_tmx, n, arcade.load_tilemap, counts)
