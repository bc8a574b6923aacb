"""What stops light, as pieces that one instanced draw can paint.

A piece is a row of 16 floats: a corner (x, y), its depth and its owner's number; the two sides
from that corner (ux, uy, vx, vy); a region of the atlas; and that region's page, the piece's
form, whether it turns with its entity, and one that is spare.
"""

from itertools import pairwise, repeat
from math import floor
from typing import Any

import numpy as np

from engine.assets.images.image import Image
from engine.assets.images.mask import Mask
from engine.assets.maps.staggering import StaggeredGrid
from engine.assets.maps.tileset import Trait
from engine.core.rect import Rect
from engine.core.store.table import Floats, Slots, Table, floats
from engine.core.world import World
from engine.features.collision.bodies import Box, Circle
from engine.features.collision.shape_kinds import SHAPES, TURNERS
from engine.features.drawing.inherited import Inherited
from engine.features.drawing.sprite import Sprite
from engine.features.lighting.light import Occluder
from engine.features.motion.position import Position, Rotation, coordinates, placed
from engine.features.tiles.tilemap import TileMap, corner
from engine.render.atlas import Atlas
from engine.render.tracker import Tracker, angles

PARALLELOGRAM, DISC, TRIANGLE, PICTURE = range(4)
TILES = 1
"""The owner of all tiles. Entities' numbers follow it."""

_WIDTH = 16
_DEEPEST = 60_000
# Light soaks this many cells into opaque tiles, so that the face of a wall shows.
_TILE_DEPTH = 1.5
# Half floats count exactly up to 2048.
_OWNERS = 2000


class Places:
    """Where one table's entities show, whether they move or are Still."""

    def __init__(self) -> None:
        self._made_for: object = None
        self._slots: Slots = np.zeros(0, np.int64)
        self._still = self._slots
        self._still_xy: Floats = np.zeros((2, 0))

    def now(self, world: World, table: Table) -> tuple[Floats, Floats | None]:
        """Their places in this frame, and their angles if any has one."""
        tracker, movers = world.cache(Tracker), placed(world)
        turned = table.having(Rotation).slots
        if (versions := (table, table.version, movers, movers.version)) != self._made_for:
            found = map(movers.slot_of.get, table.entities, repeat(-1))
            self._slots, self._made_for = np.fromiter(found, np.int64, len(table)), versions
            self._still = np.flatnonzero(self._slots < 0)
            self._still_xy = coordinates(table.pick(Position, self._still))
        slots, still = self._slots, self._still
        if len(still) == len(slots):
            return self._still_xy, angles(table)
        xy = tracker.xy.take(slots, axis=1)
        degrees = (
            tracker.degrees.take(slots) if len(turned) and tracker.degrees is not None else None
        )
        if len(still):
            xy[:, still] = self._still_xy
            if (own := angles(table)) is not None:
                degrees = own if degrees is None else np.where(slots < 0, own, degrees)
        return xy, degrees


def owner_numbers(world: World, entities: list[int]) -> list[int]:
    """The number that each entity's own pieces carry, or 0 if it is no Occluder."""
    slots = map(world._table(Position, Occluder).slot_of.get, entities)
    return [0 if slot is None else slot % _OWNERS + TILES + 1 for slot in slots]


class Occluders:
    """The pieces of one world's Occluders."""

    def __init__(self, atlas: Atlas) -> None:
        self.atlas, self._places = atlas, Places()
        self._made_for: tuple[Table | None, int, int] = None, 0, 0
        self._slots: Slots = np.zeros(0, np.int64)
        self._shaped: Floats = np.zeros((0, _WIDTH))
        self._pictured: list[tuple[int, Sprite | None, Image | None]] = []
        self._mask_images: dict[int, Image] = {}

    def pieces(self, world: World) -> Floats:
        """Where they all are in this frame."""
        if not world.count(Occluder):
            return np.zeros((0, _WIDTH))
        table = world._table(Position, Occluder)
        if self._made_for != (table, table.version, len(SHAPES) + len(TURNERS)):
            self._read_shapes(table)
        slots, pieces = self._slots, self._shaped
        if self._pictured:
            slots = np.concatenate((slots, [slot for slot, _, _ in self._pictured]))
            pieces = np.concatenate((pieces, self._pictures(table.column(Inherited))))
        pieces = pieces.copy()
        xy, degrees = self._places.now(world, table)
        if degrees is not None:
            turn = np.radians(degrees[slots]) * pieces[:, 14]
            cos, sin = np.cos(turn)[:, None], np.sin(turn)[:, None]
            x, y = pieces[:, (0, 4, 6)], pieces[:, (1, 5, 7)]
            pieces[:, (0, 4, 6)], pieces[:, (1, 5, 7)] = x * cos - y * sin, x * sin + y * cos
        pieces[:, :2] += xy.T[slots]
        pieces[:, 2] = table.packed(Occluder, _depth, 1)[0, slots]
        pieces[:, 3] = slots % _OWNERS + TILES + 1
        return pieces

    def _read_shapes(self, table: Table) -> None:
        shapes: dict[int, Any] = {}
        for kind, geometry in SHAPES.items():
            column: list[Any] = table.column(kind)
            for slot, shape in enumerate(column):
                if shape is not None and slot not in shapes:
                    shapes[slot] = geometry(shape)
        turners: list[list[Any]] = [table.column(kind) for kind in TURNERS]
        slots: list[int] = []
        values: list[float] = []
        earlier, self._mask_images, self._pictured = self._mask_images, {}, []
        for slot, sprite in enumerate(table.column(Sprite)):
            shape = shapes.get(slot)
            if isinstance(shape, Mask):
                if shape.width and shape.height:
                    image = earlier.get(id(shape)) or Image.solid(*shape.size).cut(shape)
                    self._mask_images[id(shape)] = image
                    self._pictured.append((slot, sprite, image))
            elif shape is not None:
                # A box turns only if it does so when it collides.
                turns = getattr(shape, "turns", True) or any(held[slot] for held in turners)
                for x, y, *sides, form in _pieces_of(shape):
                    slots.append(slot)
                    values += x, y, 0, 0, *sides, 0, 0, 0, 0, 0, form, turns, 0
            elif sprite is not None:
                self._pictured.append((slot, sprite, None))
        self._slots, self._shaped = np.array(slots, np.int64), floats(values).reshape(-1, _WIDTH)
        self._made_for = table, table.version, len(SHAPES) + len(TURNERS)

    def _pictures(self, inherited: list[Inherited]) -> Floats:
        """Sprites can change at any time, but many are alike."""
        numbers: dict[object, int] = {}
        values: list[float] = []
        which = []
        for slot, sprite, mask in self._pictured:
            if sprite and (passed := inherited[slot]):
                sprite = passed.sprite(sprite)
            key: object = id(mask)
            if sprite is not None:
                shown = id(mask or sprite.image), sprite.visible
                key = shown, sprite.anchor, sprite.scale, sprite.flip_x, sprite.flip_y
            if key not in numbers:
                numbers[key] = len(numbers)
                values += self._picture(sprite, mask)
            which.append(numbers[key])
        return floats(values).reshape(-1, _WIDTH)[which]

    def _picture(self, sprite: Any, mask: Image | None) -> tuple[float, ...]:
        if mask is None and not sprite.visible:
            return (0,) * _WIDTH
        region = self.atlas.region(mask or sprite.image)
        w, h, (anchor_x, anchor_y) = region.w, region.h, (0.5, 0.5)
        if sprite is not None:
            (scale_x, scale_y), (anchor_x, anchor_y) = sprite.scale_xy, sprite.anchor
            w, h = w * scale_x * (-1) ** sprite.flip_x, h * scale_y * (-1) ** sprite.flip_y
        return -anchor_x * w, -anchor_y * h, 0, 0, w, 0, 0, h, *region[:5], PICTURE, 1, 0


def _depth(occluder: Occluder) -> tuple[float]:
    return (min(occluder.depth, _DEEPEST),)


def _pieces_of(shape: Any) -> list[tuple[float, ...]]:
    """Each piece's corner, sides and form."""
    if isinstance(shape, Box):
        return [(-shape.w / 2, -shape.h / 2, shape.w, 0, 0, shape.h, PARALLELOGRAM)]
    if isinstance(shape, Circle):
        return [(-shape.radius, -shape.radius, 2 * shape.radius, 0, 0, 2 * shape.radius, DISC)]
    return [
        (x, y, ax - x, ay - y, bx - x, by - y, TRIANGLE)
        for (x, y), *rest in shape
        for (ax, ay), (bx, by) in pairwise(rest)
    ]


def _staggered_pieces(grid: StaggeredGrid, lefts: Floats, tops: Floats) -> list[Floats]:
    """A diamond is one parallelogram, and a hexagon three."""
    corners = np.array(grid.outline()) + np.array(grid.cell_size) / 2
    a, b, c = np.diff(corners[:4], axis=0)
    parts = [(corners[0], a, b)]
    parts += [(corners[0] + b, a, c), (corners[0], b, c)] if grid.side else []
    depth, places = _TILE_DEPTH * min(grid.cell_size), np.zeros((len(lefts), _WIDTH))
    places[:, 0], places[:, 1] = lefts, tops
    return [places + np.pad([*at, depth, TILES, *u, *v], (0, _WIDTH - 8)) for at, u, v in parts]


def tile_pieces(world: World, area: Rect) -> list[Floats]:
    """A piece for each run of opaque cells in an area, for each map."""
    found = []
    for entity, tilemap in world.query(TileMap):
        at = world.cache(Tracker).point(world, entity) if world.has(entity, Position) else None
        left, top = corner(at)
        xs, ys = (area.left - left, area.right - left), (area.top - top, area.bottom - top)
        if not np.isfinite(left + top):
            continue
        columns, rows = zip(*[tilemap.cell_at((x, y)) for x in xs for y in ys], strict=True)
        if grid := tilemap._staggered_grid():
            columns, rows = ((min(c) - 1, max(c) + 1) for c in (columns, rows))
        down, across = (slice(max(min(c), 0), max(floor(max(c)) + 1, 0)) for c in (rows, columns))
        opaque = tilemap.traits(down, across) & Trait.OPAQUE.value != 0
        if grid:
            row, column = np.nonzero(opaque)
            x, y = grid.corner_of(column + across.start, row + down.start)
            found += _staggered_pieces(grid, x + left, y + top) if len(row) else []
            continue
        row, column = np.nonzero(np.diff(opaque, axis=1, prepend=False, append=False))
        if not len(row):
            continue
        (w, h), length = tilemap.cell_size, column[1::2] - column[::2]
        u, v = np.array([(w, 0), (0, h)], float)
        if tilemap.orientation == "isometric":
            u, v, left = (u + v) / 2, (v - u) / 2, left + tilemap.size[1] * w / 2
        pieces = np.zeros((len(length), _WIDTH))
        pieces[:, :2] = np.outer(column[::2] + across.start, u) + np.outer(row[::2] + down.start, v)
        pieces[:, :4] += left, top, _TILE_DEPTH * min(w, h), TILES
        pieces[:, 4:6], pieces[:, 6:8] = np.outer(length, u), v
        found.append(pieces)
    return found
