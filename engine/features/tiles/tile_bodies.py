"""A map's solid tiles as rays and queries see them."""

from collections.abc import Iterator

import numpy as np

from engine.assets.maps.tileset import Tileset
from engine.core.rect import Cell, Point
from engine.core.world import World
from engine.features.collision.bodies import Body, polygon_body
from engine.features.collision.collider import FAR
from engine.features.collision.regions import Span
from engine.features.motion.position import Position
from engine.features.tiles.geometry import overhang, solid_geometry
from engine.features.tiles.tilemap import TileMap, corner

_BAND = 8


class _Overhangs(dict[int, tuple[Tileset, Point, float]]):
    """Each map's overhang, with what it was worked out from."""


class TileBodies:
    """One map, where it is now."""

    def __init__(self, world: World, entity: int, tilemap: TileMap) -> None:
        self.tilemap, self.at = tilemap, world.find(entity, Position)
        known = world.cache(_Overhangs)
        found = known.get(entity)
        if not (found and found[0] is tilemap.tileset and found[1] == tilemap.cell_size):
            for gone in [other for other in known if not world.alive(other)]:
                del known[gone]
            found = known[entity] = tilemap.tileset, tilemap.cell_size, overhang(tilemap)
        self._more = more = found[2]
        x, y, w, h = tilemap.bounds(self.at)
        self.bounds = x - more, y - more, x + w + more, y + h + more
        self.stride = _BAND * min(tilemap.cell_size)

    def within(self, span: Span) -> Iterator[tuple[Body, Cell, bool]]:
        """The bodies that may touch a span, each with its cell and whether it is one-way."""
        tilemap, (x, y), more = self.tilemap, corner(self.at), self._more + 1e-6
        left, top = max(span[0], self.bounds[0]) - more, max(span[1], self.bounds[1]) - more
        right, bottom = min(span[2], self.bounds[2]) + more, min(span[3], self.bounds[3]) + more
        if not (left <= right and top <= bottom and abs(x) + abs(y) < FAR):
            return
        cells = [tilemap.cell_at((a, b), self.at) for a in (left, right) for b in (top, bottom)]
        # Where lines are shifted, the cells along a span's edge zigzag.
        spare = int((grid := tilemap._staggered_grid()) is not None)
        low, high = (np.min(cells, axis=0) - spare).clip(0), np.max(cells, axis=0) + 1 + spare
        columns, last = slice(int(low[0]), max(int(high[0]), 0)), int(high[1])
        (w, h), is_flat = tilemap.cell_size, tilemap.orientation == "orthogonal"
        # In bands, so that a query of a large area can stop at the first tile that it meets.
        for first in range(int(low[1]), min(last, tilemap.size[1]), _BAND):
            for piece in solid_geometry(tilemap, slice(first, min(first + _BAND, last)), columns):
                body: Body
                if not is_flat:
                    diamond = (0, -h / 2), (w / 2, 0), (0, h / 2), (-w / 2, 0)
                    outline = grid.outline() if grid else diamond
                    body = polygon_body(outline, *tilemap.center_of(piece.cell, self.at))
                elif piece.whole:
                    (x0, y0), _, (x1, y1), _ = piece.corners
                    body = x + x0, y + y0, x + x1, y + y1, None
                else:
                    body = polygon_body(piece.corners, x, y)
                yield body, piece.cell, piece.one_way
