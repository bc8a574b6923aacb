"""Tiled maps: the whole model, and reading one."""

from __future__ import annotations

import os
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from math import ceil, floor
from pathlib import Path
from types import MappingProxyType
from typing import Any, Literal, cast, get_args

import numpy as np

from engine.assets.colour import RGBA
from engine.assets.maps.staggering import Stagger, StaggeredGrid
from engine.assets.maps.tiled.classes import Classes
from engine.assets.maps.tiled.documents import read_document
from engine.assets.maps.tiled.layers import LayerReader, Placed
from engine.assets.maps.tiled.library import Library
from engine.assets.maps.tiled.limits import Allowance, check_cells
from engine.assets.maps.tiled.model import TiledLayer, TiledObject, TiledTile
from engine.assets.maps.tiled.properties import Properties
from engine.assets.maps.tiled.records import MapRecord, blame, parse, parse_colour
from engine.assets.maps.tiled.source import SourceFile
from engine.assets.maps.tiled.tilesets import TiledTileset
from engine.assets.origins import Origin, note_copy, recipe
from engine.assets.paths import beside, load_once
from engine.core.errors import BadValue, NotFound, choices
from engine.core.rect import Point, Rect

Area = tuple[int, int, int, int]
"""The first column and row of a block of cells, and how many columns and rows it has."""

Orientation = Literal["orthogonal", "isometric", "hexagonal", "staggered"]

_CHUNK = 16
_LINES = {"x": "columns", "y": "rows"}


class Indexed:
    """Has room for an index. It is no field, so it is in no snapshot, digest or save."""

    __slots__ = ("_index",)
    _index: Any


@dataclass(frozen=True, slots=True, eq=False, weakref_slot=True)
class TiledMap(Indexed):
    """A map from Tiled, or a level from LDtk. It is immutable; `spawn_map` puts it in a world."""

    path: Path
    orientation: Orientation
    render_order: Literal["right-down", "right-up", "left-down", "left-up"]
    size: tuple[int, int]
    """Columns and rows, as the file states them. An infinite map's tiles may lie anywhere."""
    cell_size: tuple[int, int]
    area: Area
    """The cells that every tile layer's array covers: first column and row, columns and rows."""
    background: RGBA | None
    parallax_origin: Point
    class_name: str
    properties: Properties
    tilesets: tuple[TiledTileset, ...] = field(repr=False)
    tiles: Mapping[int, TiledTile] = field(repr=False)
    """Every tileset's tiles, by the gid that the map knows them by."""
    layers: tuple[TiledLayer, ...] = field(repr=False)
    """From the bottom up, with each group replaced by what it holds."""
    stagger: Stagger = "odd-rows"
    hex_side: int = 0
    name: str = ""
    """What `Levels` knows it by."""
    position: Point = (0, 0)
    """Where its (0, 0) lies among the other levels of its world."""
    world: str = ""
    """The name of its world, in an LDtk project that has several."""
    depth: int = 0
    """Its floor of an LDtk world. Higher is above."""
    pixel_size: tuple[int, int] | None = None
    """An LDtk level's width and height, which needn't be whole cells."""
    _address: tuple[Any, ...] = field(default=(), repr=False)
    """What a save needs, besides `path`, to find a level of an LDtk project again."""

    @staticmethod
    def load(path: str | os.PathLike[str]) -> TiledMap:
        """A TMX or JSON map, found beside the game's code. Raises `BadFile`.

        It is read again only after it, or a tileset, template or image of its, has changed.
        """
        return _map_in(path)

    def __deepcopy__(self, memo: object) -> TiledMap:
        return self

    def layer(self, name: str) -> TiledLayer:
        """The lowest layer of that name. It is an error if there is none."""
        for layer in self.layers:
            if layer.name == name:
                return layer
        cure = choices(name, (layer.name for layer in self.layers))
        raise NotFound(f"{self.path.name} has no layer {name!r}. {cure}")

    def objects(self, class_name: str | None = None) -> list[TiledObject]:
        """The objects of that class, or all of them, in drawing order."""
        every = (thing for layer in self.layers for thing in layer.objects)
        return [thing for thing in every if class_name in (None, thing.class_name)]

    def object(self, which: str | int) -> TiledObject:
        """The first object with that name or id. It is an error if there is none."""
        if not hasattr(self, "_index"):
            index = {key: thing for thing in self.objects()[::-1] for key in (thing.name, thing.id)}
            object.__setattr__(self, "_index", index)
        if isinstance(which, Hashable) and which in self._index:
            return cast(TiledObject, self._index[which])
        cure = choices(str(which), {thing.name or str(thing.id) for thing in self.objects()})
        raise NotFound(f"{self.path.name} has no object {which!r}. {cure}")

    def file(self, reference: str) -> Path:
        """The file that a file property names. Raises `BadFile` if there is none."""
        return beside(self.path, reference)

    @property
    def bounds(self) -> Rect:
        """The part of the world that the cells cover, as for a Camera's `bounds`."""
        (column, row, columns, rows), (w, h) = self.area, self.cell_size
        if self.pixel_size:
            return Rect(0, 0, *self.pixel_size)
        if grid := self._staggered_grid():
            span = map(floor, grid.span(columns, rows))
            # Tiled leaves out the odd pixel of the last line's tips.
            spare = grid.turned(0, self.hex_side % 2 if grid.side else 0)
            left, top = grid.corner_of(column, row)
            shift = grid.turned(grid.shifted(0) * grid.turned(*grid.cell_size)[0] / 2, 0)
            w, h = (side - less for side, less in zip(span, spare, strict=True))
            return Rect(int(left - shift[0]), int(top - shift[1]), w, h)
        if self.orientation == "orthogonal":
            return Rect(column * w, row * h, columns * w, rows * h)
        left = int((column - row - rows) * w / 2) + self.size[1] * w // 2
        side = columns + rows
        return Rect(left, int((column + row) * h / 2), side * w // 2, side * h // 2)

    @property
    def extent(self) -> Rect:
        """`bounds`, widened to whole pixels by every layer's offset."""
        x, y, w, h = self.bounds
        if self.pixel_size:
            return self.bounds
        xs, ys = zip((0, 0), *(layer.offset for layer in self.layers), strict=True)
        left, top = floor(min(xs)), floor(min(ys))
        return Rect(x + left, y + top, w + ceil(max(xs)) - left, h + ceil(max(ys)) - top)

    def _staggered_grid(self) -> StaggeredGrid | None:
        """The cells of a hexagonal or staggered map, which Tiled rounds down to even sizes."""
        if self.orientation not in ("hexagonal", "staggered"):
            return None
        w, h = (max(2, side & ~1) for side in self.cell_size)
        side = min(self.hex_side & ~1, h if self.stagger.endswith("rows") else w)
        return StaggeredGrid((w, h), self.stagger, side)


@recipe("TiledMap.whole")
def _map_in(path: str | os.PathLike[str]) -> TiledMap:
    tiled = _load(path)
    note_copy(tiled, Origin("TiledMap.whole", (tiled.path,)), is_whole=True)
    return tiled


@load_once
def _load(file: Path) -> TiledMap:
    raw = read_document(file, "map")
    source, library = SourceFile(file, Classes(file)), Library()
    with blame(file, "map", raw):
        record = parse(raw, MapRecord)
        if record.orientation not in get_args(Orientation):
            raise BadValue(
                f"It is {record.orientation:.40}, and only orthogonal, isometric, hexagonal and "
                "staggered maps can be drawn. Change its orientation in Tiled."
            )
        if not record.infinite:
            check_cells(record.width, record.height)
        tilesets, tiles = library.tilesets(record.tilesets, source)
        placed = list(LayerReader(record, source, library, tiles).read(record.layers))
        area = _painted_area(placed) if record.infinite else (0, 0, record.width, record.height)
        if not area[2] or not area[3]:
            raise BadValue(f"It is {area[2]}×{area[3]} cells. Resize it in Tiled.")
        check_cells(*area[2:])
        Allowance().spend(area[2] * area[3] * sum(p.layer.kind == "tiles" for p in placed), "cells")
        return TiledMap(
            file,
            cast(Orientation, record.orientation),
            record.renderorder,
            (record.width, record.height),
            (record.tilewidth, record.tileheight),
            area,
            parse_colour(record.backgroundcolor),
            (record.parallaxoriginx, record.parallaxoriginy),
            record.class_name,
            source.properties(record, record.class_name),
            tuple(tilesets),
            MappingProxyType(tiles),
            _with_object_ids([_fitted(layer, area) for layer in placed]),
            cast(Stagger, f"{record.staggerindex}-{_LINES[record.staggeraxis]}"),
            record.hexsidelength if record.orientation == "hexagonal" else 0,
            name=file.stem,
        )


def _painted_area(layers: Iterable[Placed]) -> Area:
    """As in Tiled, the block of whole 16×16 chunks that holds all of an infinite map's tiles."""
    columns: list[int] = []
    rows: list[int] = []
    for layer, (left, top) in layers:
        if layer.cells is not None and layer.cells.any():
            columns += (np.flatnonzero(layer.cells.any(axis=0))[[0, -1]] + left).tolist()
            rows += (np.flatnonzero(layer.cells.any(axis=1))[[0, -1]] + top).tolist()
    if not columns:
        return 0, 0, 1, 1
    left, top = (min(values) // _CHUNK * _CHUNK for values in (columns, rows))
    right, bottom = (max(values) // _CHUNK * _CHUNK + _CHUNK for values in (columns, rows))
    return left, top, right - left, bottom - top


def _fitted(placed: Placed, area: Area) -> TiledLayer:
    """The layer with its cells cropped and padded to the area."""
    layer, (left, top) = placed
    if layer.cells is None:
        return layer
    cells = np.zeros((area[3], area[2]), np.uint32)
    x, y = left - area[0], top - area[1]
    inside = layer.cells[max(0, -y) : max(0, area[3] - y), max(0, -x) : max(0, area[2] - x)]
    cells[max(0, y) :, max(0, x) :][: inside.shape[0], : inside.shape[1]] = inside
    cells.flags.writeable = False
    return replace(layer, cells=cells)


def _with_object_ids(layers: list[TiledLayer]) -> tuple[TiledLayer, ...]:
    """Objects had no ids before Tiled 0.11, so they are given the next ones."""
    last = max((thing.id for layer in layers for thing in layer.objects), default=0)
    for index, layer in enumerate(layers):
        objects = [o if o.id else replace(o, id=(last := last + 1)) for o in layer.objects]
        layers[index] = replace(layer, objects=tuple(objects))
    return tuple(layers)
