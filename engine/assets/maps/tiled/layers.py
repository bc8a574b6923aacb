"""Reading a map's layers into one flat list."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from engine.assets.colour import rgba
from engine.assets.maps.tiled.cells import Cells, read_cells
from engine.assets.maps.tiled.library import Library
from engine.assets.maps.tiled.model import TiledLayer, TiledObject
from engine.assets.maps.tiled.objects import read_object
from engine.assets.maps.tiled.records import (
    CURE,
    LayerRecord,
    MapRecord,
    Raw,
    blame,
    parse,
    parse_colour,
)
from engine.assets.maps.tiled.source import SourceFile
from engine.assets.maps.tiled.templates import Tiles
from engine.assets.maps.tileset import ID_BITS, Tile
from engine.core.errors import BadValue
from engine.core.rect import Point


class Placed(NamedTuple):
    """A layer, and the column and row of the first of its cells."""

    layer: TiledLayer
    first: tuple[int, int] = (0, 0)


class LayerReader:
    """Reads the layers of one map, whose tiles are `tiles`."""

    def __init__(
        self, record: MapRecord, source: SourceFile, library: Library, tiles: Tiles
    ) -> None:
        self._map, self._source, self._library, self._tiles = record, source, library, tiles
        self._known = np.zeros(max(tiles, default=0) + 2, bool)
        self._known[[0, *tiles]] = True

    def read(self, layers: list[Raw], groups: tuple[TiledLayer, ...] = ()) -> Iterator[Placed]:
        """The layers, and those of their groups, from the bottom up. Raises `BadFile`."""
        for raw in layers:
            with blame(self._source.file, "layer", raw):
                record = parse(raw, LayerRecord)
                layer = self._settings(record, groups)
                if record.type == "group":
                    yield from self.read(record.layers, (*groups, layer))
                else:
                    yield self._filled(layer, record)

    def _settings(self, record: LayerRecord, groups: tuple[TiledLayer, ...]) -> TiledLayer:
        group = groups[-1] if groups else TiledLayer()
        x, y = record.offsetx, record.offsety
        if record.type == "imagelayer" and not (x or y):
            # Before Tiled 0.15, this is how an image layer was moved.
            x, y = record.x, record.y
        tint = parse_colour(record.tintcolor) or rgba("white")
        return TiledLayer(
            name=record.name,
            groups=groups,
            class_name=record.class_name,
            properties=self._source.properties(record, record.class_name).over(group.properties),
            visible=record.visible and group.visible,
            alpha=min(max(record.opacity, 0), 1) * group.alpha,
            tint=rgba([round(a * b / 255) for a, b in zip(tint, group.tint, strict=True)]),
            offset=(x + group.offset[0], y + group.offset[1]),
            parallax=(record.parallaxx * group.parallax[0], record.parallaxy * group.parallax[1]),
            blend=record.mode,
        )

    def _filled(self, layer: TiledLayer, record: LayerRecord) -> Placed:
        if record.type == "tilelayer":
            cells, first = read_cells(record, self._map.infinite, self._source.allowance)
            if self._map.orientation != "hexagonal":
                # The bit may be left over from when the map was.
                cells &= ~np.uint32(Tile.TURN_120)
            self._check_tiles(cells, first)
            return Placed(replace(layer, kind="tiles", cells=cells), first)
        if record.type == "objectgroup":
            objects = [self._object(raw, layer.offset) for raw in record.objects]
            if record.draworder == "topdown":
                objects.sort(key=lambda pair: pair[0])
            return Placed(replace(layer, kind="objects", objects=tuple(o for _, o in objects)))
        if record.type == "imagelayer":
            key = record.transparentcolor
            image = self._source.image(record.image, key) if record.image else None
            repeat = record.repeatx, record.repeaty
            return Placed(replace(layer, kind="image", image=image, repeat=repeat))
        raise BadValue(f"Its type is {record.type!r:.40}, which is no kind of layer. {CURE}")

    def _check_tiles(self, cells: Cells, first: tuple[int, int]) -> None:
        known = self._known.take(cells & ID_BITS, mode="clip")
        if not known.all():
            row, column = divmod(int(known.argmin()), cells.shape[1])
            cell = f"The cell ({first[0] + column}, {first[1] + row})"
            raise self._tiles.lacks(cell, int(cells[row, column]) & ID_BITS)

    def _object(self, raw: Raw, offset: Point) -> tuple[float, TiledObject]:
        """The object, after the y that Tiled sorts it by."""
        with blame(self._source.file, "object", raw):
            record, properties, tile = self._library.templates.resolve(
                raw, self._source, self._tiles
            )
            if self._map.orientation != "isometric":
                return record.y, read_object(record, properties, tile, offset)
            top = offset[0] + self._map.height * self._map.tilewidth // 2, offset[1]
            return record.y, read_object(record, properties, tile, top, self._isometric)

    def _isometric(self, point: Point) -> Point:
        # Both of an isometric map's axes are measured in pixels of a tile's height.
        x, y = point
        return (x - y) * self._map.tilewidth / self._map.tileheight / 2, (x + y) / 2
