"""Tile maps, paths and sight. n counts cells."""

from math import isqrt

import numpy as np

from engine import (
    Box,
    Image,
    Tile,
    TileCollider,
    TileLayer,
    TileMap,
    Tileset,
    field_of_view,
    find_path,
    path_distances,
    raycast,
)

from ..scenes import DOT, frames_of, game_of
from ..timing import flat, linear

TILESET = Tileset([Tile(Image.solid(8, 8), solid=True), Tile(Image.solid(8, 8, "red"))])


def _walls(n):
    """A square with pillars."""
    blocked = np.zeros((isqrt(n),) * 2, bool)
    blocked[1::3, 1::3] = True
    return blocked


def _maze(n):
    """A square with one way through it, which winds along every other row."""
    blocked = np.zeros((isqrt(n) | 1,) * 2, bool)
    blocked[1::2] = True
    blocked[1::4, -1] = blocked[3::4, 0] = False
    return blocked


def _map(n):
    return TileMap(TILESET, [TileLayer(np.where(_walls(n), 1, 2))])


@flat(10_000)
def short_path(n):
    blocked = _walls(n)
    return lambda: find_path(blocked, (30, 30), (39, 30))


@flat(10_000)
def short_path_on_a_tile_map(n):
    tilemap = _map(n)
    return lambda: find_path(tilemap, (30, 30), (39, 30))


def _add_path(name, grid, **options):
    @linear(1000, name=name)
    def across(n):
        blocked = grid(n)
        corner = (len(blocked) - 1) // 6 * 6
        return lambda: find_path(blocked, (0, 0), (corner, corner), **options)


_add_path("long_path", _walls)
_add_path("long_diagonal_path", _walls, diagonal=True)
_add_path("winding_path", _maze)


@linear(1000)
def distances(n):
    blocked = _walls(n)
    return lambda: path_distances(blocked, (0, 0), cost=1 + np.roll(blocked, 1).astype(int))


@flat(10_000)
def sight_within_a_radius(n):
    opaque = _walls(n)
    return lambda: field_of_view(opaque, (30, 30), 8)


@linear(400)
def sight_without_end(n):
    opaque = np.zeros_like(_walls(n))
    return lambda: field_of_view(opaque, (9, 9))


@linear(1000)
def making_a_map(n):
    rows = ["#." * (isqrt(n) // 2)] * isqrt(n)

    def run():
        tilemap = TileMap.from_text(TILESET, rows, {"#": 1, ".": 2})
        return tilemap.solid(), tilemap.opaque(), tilemap.fill_light()

    return run


@linear(30)
def making_a_tileset(n):
    return lambda: Tileset([Tile(DOT, solid=i % 2 == 0) for i in range(n)])


@flat(10_000)
def changing_a_cell_and_drawing(n):
    sim = game_of(1).simulate()
    sim.world.spawn(tilemap := _map(n))
    sim.world.add(1, Box(4, 4), TileCollider())
    frame = frames_of(sim)

    def run():
        tilemap.set((5, 5), 3 - tilemap.get((5, 5)))
        tilemap.neighbours(tilemap.cell_at(tilemap.center_of((5, 5))))
        return frame(), raycast(sim.world, (0, 12), (1e4, 12))

    return run
