from dataclasses import dataclass
from random import Random

import numpy as np
import pytest

from engine import (
    Box,
    Image,
    Position,
    Rect,
    Solid,
    Tile,
    TileMap,
    Tileset,
    World,
    entities_at,
    entities_in_circle,
    entities_in_rect,
    raycast,
)

LOOK = Image.solid(16, 16)
SLOPE = Tile(LOOK, solid=True, shape=[(0, 16), (16, 0), (16, 16)])
TILES = Tileset([Tile(LOOK, solid=True), SLOPE, Tile(LOOK, one_way=True), Tile(LOOK)])


@dataclass
class Enemy: ...


def level(rows, *more):
    world = World()
    legend = {"#": 1, "/": 2, "-": 3, "*": 4}
    return world, world.spawn(TileMap.from_text(TILES, rows, legend), *more)


def test_a_ray_toward_a_solid_tile_gives_its_face_cell_and_normal():
    world, tiles = level([".....", ".*.##"], Position(100, 0))
    hit = raycast(world, (-5000, 20), (5000, 20))
    assert (hit.entity, hit.cell, hit.normal) == (tiles, (3, 1), (-1, 0))
    assert (*hit.point, hit.distance) == pytest.approx((148, 20, 5148))
    assert raycast(world, (0, 20), (147, 20)) is None
    assert raycast(world, (0, 20), (500, 20), ignore=[tiles]) is None
    assert raycast(world, (150, 20), (150, 20)).distance == 0


def test_a_ray_meets_a_slope_where_its_shape_is():
    hit = raycast(level(["/"])[0], (4, -10), (4, 30))
    assert (*hit.point, *hit.normal) == pytest.approx((4, 12, -(0.5**0.5), -(0.5**0.5)))


def test_a_plank_stops_only_a_ray_from_above():
    world, _ = level(["-"])
    assert raycast(world, (8, -9), (8, 30)).normal == (0, -1)
    assert not (raycast(world, (8, 30), (8, -9)) or raycast(world, (-9, 8), (30, 8)))
    assert entities_at(world, (8, 8)) == []


def test_the_kind_says_whether_tiles_are_seen():
    world, tiles = level(["..#"], Position())
    enemy = world.spawn(Enemy(), Position(100, 8), Box(4, 4))
    seen = [raycast(world, (0, 8), (200, 8), kind).entity for kind in (Enemy, Solid, TileMap)]
    assert seen == [enemy, tiles, tiles]


def test_queries_see_solid_tiles_as_they_are_now():
    world, tiles = level(["/*#"])
    points = [(2, 2), (14, 14), (20, 8), (32, 0), (48, 8), (-1, -1)]
    assert [bool(entities_at(world, point)) for point in points] == [0, 1, 0, 1, 0, 0]
    assert entities_in_rect(world, Rect(16, 0, 16, 16)) == []
    assert entities_in_rect(world, Rect(-9, -9, float("inf"), float("inf"))) == [tiles]
    assert entities_in_circle(world, (24, 8), 9) == [tiles]
    world.get(tiles, TileMap).set((2, 0), 0)
    assert entities_at(world, (40, 8)) == []


def test_an_isometric_tile_is_its_diamond():
    world = World()
    tilemap = TileMap(TILES, [[0, 0], [0, 1]], (32, 16), orientation="isometric")
    world.spawn(tilemap)
    assert entities_at(world, (32, 24)) and not entities_at(world, (18, 17))
    assert raycast(world, (0, 24), (64, 24)).point == pytest.approx((16, 24))


def test_a_ray_meets_tiles_as_it_would_boxes():
    random = Random(4)
    cells = (np.random.default_rng(4).random((40, 40)) < 0.02).astype(int)
    world, boxes = World(), World()
    world.spawn(TileMap(TILES, cells))
    for row, column in np.argwhere(cells).tolist():
        boxes.spawn(Position(column * 16 + 8, row * 16 + 8), Box(16, 16))
    hits = 0
    for _ in range(100):
        ends = [(random.uniform(-200, 840), random.uniform(-200, 840)) for _ in range(2)]
        ours, theirs = raycast(world, *ends), raycast(boxes, *ends)
        assert (ours and (ours.point, ours.normal)) == (theirs and (theirs.point, theirs.normal))
        hits += bool(ours)
    assert hits > 20
