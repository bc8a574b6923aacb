"""Draws tile maps: one instance for each cell near the view, made again when those change."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate
from math import ceil, floor
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.assets.colour import rgba
from engine.assets.images.clip import Clip
from engine.assets.images.image import Image
from engine.assets.maps.tileset import ID_BITS, Tile, Tileset
from engine.core.jumps import has_jumped
from engine.core.pace import drawn_between
from engine.core.rect import Point, Rect
from engine.core.ticks import TICK_RATE
from engine.core.world import World
from engine.features.motion.position import Position
from engine.features.tiles.tilemap import TileLayer, TileMap, corner
from engine.render.atlas import Atlas
from engine.render.batcher import Batcher, Run
from engine.render.frame import Batch, Column, Kind, Lens, Looks, pack_look

_FLIP_BITS = np.uint32(Tile.FLIP_X | Tile.FLIP_Y | Tile.FLIP_DIAGONAL)
_UNSEEN = 0xFFFFFFFF
# Positions are given from the nearest multiple of this, so that float32 holds them exactly.
_REBASE = 8192
_SPARE = 2
"""How many cells are taken beyond those in view, so that they serve while the view scrolls."""


class _Animation(NamedTuple):
    """A tile's rows of looks in the order they show, and the tick at which each ends."""

    tile: int
    rows: list[int]
    ends: list[float]
    repeats: bool


class _Palette:
    """One tileset's looks. A tile goes into the atlas when it first comes into view."""

    def __init__(self, tileset: Tileset, atlas: Atlas) -> None:
        self.tileset, self.atlas, self.looks = tileset, atlas, Looks()
        self.rows = np.zeros(max(tileset.tiles, default=0) + 2, np.uint32)
        """The row of `looks` that each id shows now; 0 for none."""
        drawn = {number: tile for number, tile in tileset.tiles.items() if tile.frames}
        self.rows[list(drawn)] = _UNSEEN
        sides = [max(tile.size or f.size) for tile in drawn.values() for f in tile.frames]
        shifts = [abs(shift) for tile in drawn.values() for shift in tile.offset]
        self.reach = max(sides, default=0) + max(shifts, default=0)
        """How far a picture may stand from its cell's bottom left corner, however flipped."""
        self._used = 1
        self._animations: list[_Animation] = []
        self._tick = 0
        self.version = 0
        """Goes up whenever an id that has been seen shows another row."""

    def show_tick(self, tick: int) -> None:
        self._tick = tick
        for tile, rows, ends, repeats in self._animations:
            frame = bisect_right(ends, (tick + 1e-6) % ends[-1] if repeats else tick + 1e-6)
            if self.rows.item(tile) != (row := rows[min(frame, len(rows) - 1)]):
                self.rows[tile], self.version = row, self.version + 1

    def rows_of(self, cells: NDArray[np.uint32]) -> NDArray[np.uint32]:
        ids = cells & ID_BITS
        rows = self.rows.take(ids, mode="clip")
        if rows.max(initial=0) == _UNSEEN:
            self._take_in(set(ids[rows == _UNSEEN].tolist()))
            self.show_tick(self._tick)
            rows = self.rows.take(ids, mode="clip")
        return rows

    def _take_in(self, numbers: set[int]) -> None:
        tiles = [self.tileset.tiles[number] for number in numbers]
        packed = [self._pack(tile, image) for tile in tiles for image in tile.frames]
        self.looks.write(np.arange(self._used, self._used + len(packed)), b"".join(packed))
        for number, tile in zip(numbers, tiles, strict=True):
            self._add(number, tile)

    def _add(self, number: int, tile: Tile) -> None:
        rows = list(range(self._used, self._used + len(tile.frames)))
        self._used += len(rows)
        self.rows[number] = rows[0]
        if isinstance(clip := tile.look, Clip):
            steps = list(zip(rows, clip.durations, strict=True))
            steps += steps[-2:0:-1] if clip.mode == "pingpong" else []
            ends = list(accumulate(seconds * TICK_RATE for _, seconds in steps))
            order = [row for row, _ in steps]
            self._animations.append(_Animation(number, order, ends, clip.mode != "once"))

    def _pack(self, tile: Tile, image: Image) -> bytes:
        (w, h), (dx, dy) = tile.size or image.size, tile.offset
        *region, page = self.atlas.region(image)
        return pack_look(dx, dy - h, w, h, *region, 255, 255, 255, 255, page, 0, 0, 0, 0, 0, 0)


class _Item(NamedTuple):
    layer: TileLayer
    tilemap: TileMap
    corner: Point
    palette: _Palette


class _Block(NamedTuple):
    """The instances for some cells of a layer, and all that they were made from."""

    rows: slice
    columns: slice
    sources: tuple[object, ...]
    instances: dict[str, Any]


class Tiles(Batcher):
    """Every visible layer of every TileMap. The cost depends on the view, not on the maps."""

    kind = Kind.TILES

    def __init__(self, atlas: Atlas) -> None:
        super().__init__(atlas)
        self._palettes: dict[int, _Palette] = {}
        self._items: list[_Item] = []
        self._tick = 0
        self._before: dict[int, Point] = {}
        self._latest: dict[int, Point] = {}
        self._blocks: list[_Block] = []
        self._earlier: Iterator[_Block] = iter(())
        """The last frame's blocks, which the next is likely to ask for in the same order."""

    def prepare(self, world: World, alpha: float) -> Iterable[Run]:
        alpha, ticks = drawn_between(world, alpha)
        if world.tick != self._tick:
            self._before = self._latest if world.tick == self._tick + ticks else {}
        self._tick, self._latest, self._items = world.tick, {}, []
        known, self._palettes = self._palettes, {}
        self._earlier, self._blocks = iter(self._blocks), []
        for entity, tilemap in world.query(TileMap):
            key = id(tilemap.tileset)
            palette = known.get(key) or _Palette(tilemap.tileset, self.atlas)
            known[key] = self._palettes[key] = palette
            palette.show_tick(world.tick)
            at = self._place(world, entity, alpha)
            self._items += [
                _Item(layer, tilemap, at, palette)
                for layer in tilemap.layers
                if layer.visible and layer.alpha > 0
            ]
        self._items.sort(key=lambda item: item.layer.layer)
        return [Run(False, item.layer.layer, at, at + 1) for at, item in enumerate(self._items)]

    def batches(self, start: int, stop: int, lens: Lens) -> Iterator[Batch]:
        for item in self._items[start:stop]:
            if batch := self._batch(item, lens.scrolled(item.layer.parallax)):
                yield batch

    def _batch(self, item: _Item, lens: Lens) -> Batch | None:
        layer, tilemap, (left, top), palette = item
        left, top, zoom = left + layer.offset[0], top + layer.offset[1], lens.zoom
        x, y, w, h = lens.view
        x, y, reach = x - left, y - top, palette.reach + 1 / zoom
        near = _cells_near(tilemap, Rect(x - reach, y - reach, w + 2 * reach, h + 2 * reach))
        base = max(0, x // _REBASE * _REBASE), max(0, y // _REBASE * _REBASE)
        block = _block(item, *near, base, next(self._earlier, None))
        self._blocks.append(block)
        if not block.instances:
            return None
        snap = float if lens.density else floor
        origin = (
            lens.origin[0] - snap((left + base[0]) * zoom),
            lens.origin[1] - snap((top + base[1]) * zoom),
        )
        if origin != lens.origin:
            lens = lens._replace(origin=origin)
        return Batch(palette.looks, lens, seamless=True, **block.instances)

    def _place(self, world: World, entity: int, alpha: float) -> Point:
        position = world.find(entity, Position)
        x, y = self._latest[entity] = corner(position)
        before = self._before.get(entity, (x, y))
        if before == (x, y) or has_jumped(position, world._jumps.drawn_since):
            return x, y
        return x + (before[0] - x) * (1 - alpha), y + (before[1] - y) * (1 - alpha)


def _block(item: _Item, rows: slice, columns: slice, base: Point, old: _Block | None) -> _Block:
    """A block with those cells at least. It is the old one if that is still right."""
    if old and _covers(old.rows, rows) and _covers(old.columns, columns):
        rows, columns = old.rows, old.columns
        if old.sources == _sources(item, rows, columns, base):
            return old
    elif rows.stop and columns.stop:
        rows = _span(rows.start - _SPARE, rows.stop - 1 + _SPARE)
        columns = _span(columns.start - _SPARE, columns.stop - 1 + _SPARE)
    instances = _instances(item, rows, columns, base)
    return _Block(rows, columns, _sources(item, rows, columns, base), instances)


def _covers(outer: slice, inner: slice) -> bool:
    """Whether it holds the other, with no more to spare than scrolling would leave."""
    before, after = inner.start - outer.start, outer.stop - inner.stop
    return bool(before >= 0 and after >= 0 and before + after <= 4 * _SPARE)


def _sources(item: _Item, rows: slice, columns: slice, base: Point) -> tuple[object, ...]:
    """All that `_instances` reads. A game writes to the arrays unseen, so they are copied."""
    layer, tilemap, _, palette = item
    cells, light = layer.tiles[rows, columns], tilemap.light
    return (
        palette, palette.version, base, layer.alpha, rgba(layer.tint), layer.tiles.shape,
        *tilemap.cell_size, tilemap.orientation, tilemap.render_order, tilemap.stagger,
        tilemap.hex_side, len(tilemap.tiles), cells.tobytes(),
        light is not None and light[rows, columns].tobytes(),
    )  # fmt: skip


def _instances(item: _Item, rows: slice, columns: slice, base: Point) -> dict[str, Any]:
    """The columns of a batch by name, or none if no cell shows."""
    layer, tilemap, _, palette = item
    cells = layer.tiles[rows, columns]
    looks = palette.rows_of(cells)
    light = None if tilemap.light is None else tilemap.light[rows, columns]
    row, column = np.nonzero(looks if light is None else (looks != 0) & (light[..., 3] != 0))
    if not len(row):
        return {}
    row, column = _in_drawing_order(tilemap, row, column, columns.start)
    at = row * cells.shape[1] + column
    flips, degrees = _flips_and_turns(tilemap, cells.take(at))
    xs, ys = _bottom_lefts(tilemap, row + rows.start, column + columns.start)
    if light is not None:
        light = light.reshape(-1, 4).take(at, axis=0)
    return {
        "x": (xs - base[0]).astype(np.float32),
        "y": (ys - base[1]).astype(np.float32),
        "look": looks.take(at) | flips,
        "degrees": degrees,
        "alpha": None if layer.alpha >= 1 else np.full(len(row), layer.alpha, np.float32),
        "tint": _tints(layer, light, len(row)),
    }


def _flips_and_turns(tilemap: TileMap, cells: Column) -> tuple[Column, Column | None]:
    if tilemap.orientation != "hexagonal":
        return cells & _FLIP_BITS, None
    degrees = 60 * (cells & Tile.TURN_60 != 0) + 120 * (cells & Tile.TURN_120 != 0)
    flips = cells & np.uint32(Tile.FLIP_X | Tile.FLIP_Y)
    return flips, degrees.astype(np.float32) if degrees.any() else None


def _cells_near(tilemap: TileMap, area: Rect) -> tuple[slice, slice]:
    """A block that holds every cell whose bottom left corner is in that area of the map."""
    w, h = tilemap.cell_size
    if grid := tilemap._staggered_grid():
        left, top = grid.cell_at(area.left, area.top - h)
        right, bottom = grid.cell_at(area.right, area.bottom)
        return _span(top - 1, bottom + 1), _span(left - 1, right + 1)
    if tilemap.orientation == "isometric":
        x, y = area.x + w / 2, area.y - h / 2
        cells = [tilemap.cell_at((x + dx, y + dy)) for dx in (0, area.w) for dy in (0, area.h)]
        columns, rows = zip(*cells, strict=True)
        return _span(min(rows), max(rows)), _span(min(columns), max(columns))
    return _span(area.top / h - 1, area.bottom / h - 1), _span(area.left / w, area.right / w)


def _span(first: float, last: float) -> slice:
    return slice(max(0, ceil(first)), max(0, floor(last) + 1))


def _in_drawing_order(
    tilemap: TileMap, row: Column, column: Column, first_column: int
) -> tuple[Column, Column]:
    if grid := tilemap._staggered_grid():
        order = np.argsort(grid.corner_of(column + first_column, row)[1], kind="stable")
    elif tilemap.orientation == "isometric":
        order = np.lexsort((column, row + column))
    elif tilemap.render_order == "right-down":
        return row, column
    else:
        across, down = tilemap.render_order.split("-")
        order = np.lexsort(
            (column if across == "right" else -column, row if down == "down" else -row)
        )
    return row[order], column[order]


def _bottom_lefts(tilemap: TileMap, row: Column, column: Column) -> tuple[Column, Column]:
    w, h = tilemap.cell_size
    if grid := tilemap._staggered_grid():
        xs, ys = grid.corner_of(column, row)
        return xs, ys + h
    if tilemap.orientation == "isometric":
        return (column - row + tilemap.size[1] - 1) * (w / 2), (column + row + 2) * (h / 2)
    return column * w, (row + 1) * h


def _tints(layer: TileLayer, light: Column | None, count: int) -> Column | None:
    tint = rgba(layer.tint)
    if tint == (255, 255, 255, 255):
        return light
    if light is None:
        return np.full((count, 4), tint, np.uint8)
    return np.asarray((light * np.array(tint, np.uint16) + 127) // 255, np.uint8)
