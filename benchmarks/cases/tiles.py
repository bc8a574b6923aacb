"""Square maps of n cells: scrolling one or, with `build`, building and first drawing one."""

import gc
from itertools import count
from math import isqrt

import numpy as np
from PIL import Image

from benchmarks import stages
from benchmarks.work import HEIGHT, SIZE, WIDTH, Work

TILE = 32
PICTURES = [Image.new("RGBA", (TILE, TILE), (k * 16, 255 - k * 9, k * 5, 255)) for k in range(16)]


def _ids(n):
    # Never smaller than the screen.
    side = max(isqrt(n), 48)
    return np.random.default_rng(6).integers(1, len(PICTURES) + 1, (side, side))


def _corner(tick, ids):
    """The view's top left corner, which runs to and fro across the map."""
    spans = len(ids) * TILE - WIDTH, len(ids) * TILE - HEIGHT
    return [span - abs(tick * 5 % (2 * span) - span) for span in spans]


def _digest(ids, made, first, corner):
    """Contenders may have maps of different sizes, but with the same first cells."""
    return [made / ids.size, *map(int, first[:200]), *corner]


def _hesper_map(ids, tileset):
    from engine import Camera, TileMap, standard_systems

    def pan(world):
        x, y = _corner(world.tick, ids)
        world.single(Camera)[1].center = x + WIDTH / 2, y + HEIGHT / 2

    def scene(world):
        world.spawn(TileMap(tileset, ids))
        world.spawn(Camera(SIZE))
        world.add_systems(pan, standard_systems)

    def check():
        tiles, view = sim.world.single(TileMap)[1].tiles, sim.world.single(Camera)[1].view
        return _digest(ids, tiles.size, tiles.ravel(), (view.x, view.y))

    sim = stages.hesper_sim(scene)
    return stages.hesper_work(sim, check)


def _arcade_map(ids, textures):
    from arcade import BasicSprite, Camera2D, SpriteList

    sprites, camera, ticks = SpriteList(capacity=ids.size), Camera2D(), count(1)
    sprites.extend(
        BasicSprite(textures[tile - 1], 1, (column + 0.5) * TILE, (row + 0.5) * TILE)
        for row, tiles in enumerate(ids.tolist())
        for column, tile in enumerate(tiles)
    )

    def frame():
        x, y = _corner(next(ticks), ids)
        camera.position = x + WIDTH / 2, y + HEIGHT / 2
        camera.use()
        stages.arcade_draw(sprites)

    def check():
        first = [textures.index(sprites[cell].texture) + 1 for cell in range(200)]
        return _digest(ids, len(sprites), first, camera.bottom_left)

    return Work(frame, check)


def _pygame_map(ids, surfaces):
    rows, ticks, corner = ids.tolist(), count(1), []

    def frame():
        corner[:] = x, y = _corner(next(ticks), ids)
        left, top = x // TILE, y // TILE
        xs, ys = range(-(x % TILE), WIDTH, TILE), range(-(y % TILE), HEIGHT, TILE)
        blits = [
            (surfaces[tile - 1], (screen_x, screen_y))
            for screen_y, tiles in zip(ys, rows[top : top + len(ys)], strict=True)
            for screen_x, tile in zip(xs, tiles[left : left + len(xs)], strict=True)
        ]
        stages.pygame_draw(blits, clear=False)

    def check():
        first = [tile for tiles in rows[:5] for tile in tiles]
        return _digest(ids, len(rows) * len(rows[0]), first, corner)

    return Work(frame, check)


def _pyxel_map(ids, sheet):
    """Pyxel's tiles are 8 pixels a side, so each of the map's takes 16."""
    pyxel, parts, side = stages.pyxel_screen(), TILE // 8, len(ids)
    tilemap, ticks, corner = pyxel.Tilemap(side * parts, side * parts, sheet), count(1), []
    cells = stages.pyxel_cells(tilemap).reshape(side, parts, side * parts, 2)
    steps = np.arange(parts, dtype=np.uint16)
    lefts = (ids.astype(np.uint16) - 1).repeat(parts, axis=1) * parts + np.tile(steps, side)
    cells[..., 0], cells[..., 1] = lefts[:, None], steps[:, None]

    def frame():
        corner[:] = x, y = _corner(next(ticks), ids)
        pyxel.bltm(0, 0, tilemap, x, y, WIDTH, HEIGHT)
        pyxel.flip()

    def check():
        made = cells[:, 0, ::parts, 0] // parts + 1
        return _digest(ids, made.size, made.ravel(), corner)

    return Work(frame, check)


def _case(n, make_map, tiles, build):
    ids = _ids(n)
    if not build:
        return make_map(ids, tiles)
    built = []

    def frame():
        built.append(make_map(ids, tiles))
        built[-1].frame()

    def tidy():
        built.clear()
        gc.collect()

    return Work(frame, lambda: built[-1].check(), tidy=tidy)


def map_hesper(n, build=False):
    from engine import Tileset

    return _case(n, _hesper_map, Tileset(list(map(stages.hesper_image, PICTURES))), build)


def map_arcade(n, build=False):
    stages.arcade_window()
    return _case(n, _arcade_map, list(map(stages.arcade_texture, PICTURES)), build)


def map_pygame(n, build=False):
    surfaces = [stages.pygame_surface(picture).convert() for picture in PICTURES]
    return _case(n, _pygame_map, surfaces, build)


def map_pyxel(n, build=False):
    sheet = Image.fromarray(np.concatenate(PICTURES, axis=1))
    return _case(n, _pyxel_map, stages.pyxel_image(sheet), build)
