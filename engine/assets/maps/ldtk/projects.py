"""Reading an LDtk project: each level becomes a map."""

from collections.abc import Iterator
from dataclasses import replace
from math import ceil, floor
from pathlib import Path
from types import MappingProxyType

import numpy as np

from engine.assets.colour import rgba
from engine.assets.images.image import Image
from engine.assets.maps.ldtk.entities import EntityReader, repeated
from engine.assets.maps.ldtk.records import (
    CURE,
    LayerInstance,
    LevelRecord,
    ProjectRecord,
    WorldRecord,
    read_record,
)
from engine.assets.maps.ldtk.stacks import LevelTiles
from engine.assets.maps.ldtk.tiles import Marks, ProjectTiles
from engine.assets.maps.tiled.limits import MAX_LEVELS, Allowance, check_cells
from engine.assets.maps.tiled.maps import TiledMap
from engine.assets.maps.tiled.model import TiledLayer
from engine.assets.maps.tiled.records import blame
from engine.assets.paths import beside
from engine.core.errors import BadValue

_USUAL_GRID = 16


def read_project(file: Path, marks: Marks) -> list[TiledMap]:
    """The levels of every world, in the project's order. Raises `BadFile`."""
    record = read_record(file, ProjectRecord)
    with blame(file, "project", {}):
        worlds = [record, *record.worlds]
        if sum(len(world.levels) for world in worlds) > MAX_LEVELS:
            raise BadValue(f"It has over {MAX_LEVELS:,} levels. Split it.")
        reader = _LevelReader(file, record, marks)
        return [level for world in worlds for level in reader.levels(world)]


class _LevelReader:
    def __init__(self, file: Path, project: ProjectRecord, marks: Marks) -> None:
        self._file, self._marks, self._allowance = file, marks, Allowance()
        self._definitions = {layer.uid: layer for layer in project.defs.layers}
        self._tiles = ProjectTiles(file, project.defs, marks, self._allowance)
        self._entities = EntityReader(project.defs.entities, self._tiles, self._allowance)

    def levels(self, world: WorldRecord) -> Iterator[TiledMap]:
        x = y = 0
        for level in world.levels:
            file = self._file
            if level.layer_instances is None and level.external_rel_path:
                file = beside(self._file, level.external_rel_path)
                with blame(self._file, "project", {}):
                    self._allowance.spend(file.stat().st_size, "bytes of level files")
                level = read_record(file, LevelRecord)
            # Levels in a row or a column have no places of their own, so they lie edge to edge.
            is_linear = world.world_layout in ("LinearHorizontal", "LinearVertical")
            position = (x, y) if is_linear else (level.world_x, level.world_y)
            x += level.px_wid * (world.world_layout == "LinearHorizontal")
            y += level.px_hei * (world.world_layout == "LinearVertical")
            with blame(file, "level", {"name": level.identifier}):
                yield self._level(level, file, world.identifier, position)

    def _level(
        self, level: LevelRecord, file: Path, world: str, position: tuple[int, int]
    ) -> TiledMap:
        own, tilesets = LevelTiles(self._tiles, self._allowance), {}
        layers, instances = list(self._background(level)), (level.layer_instances or [])[::-1]
        for layer in instances:
            with blame(file, f"level {level.identifier!r:.80}, layer", {"name": layer.identifier}):
                used = [self._tiles.grids.get(layer.layer_def_uid)]
                if layer.tileset_uid is not None and (layer.auto_layer_tiles or layer.grid_tiles):
                    used.append(self._tiles.sheet(layer.tileset_uid))
                for numbered in (each for each in used if each and each.first not in tilesets):
                    self._allowance.spend(len(numbered.tiles), "tile ids")
                    own.tiles |= numbered.tiles
                    tilesets[numbered.first] = numbered.tileset
                layers += self._layers(layer, own)
        grids = (layer.cell_size[0] for layer in layers if layer.cell_size)
        grid, w, h = next(grids, _USUAL_GRID), level.px_wid, level.px_hei
        size = ceil(w / grid), ceil(h / grid)
        return TiledMap(
            self._file,
            "orthogonal",
            "right-down",
            size,
            (grid, grid),
            (0, 0, *size),
            rgba(level.colour),
            (w / 2, h / 2),
            "",
            self._entities.fields(level.field_instances, grid, (0, 0)),
            tuple(tilesets.values()),
            MappingProxyType(own.tiles),
            tuple(layers),
            name=level.identifier,
            position=position,
            world=world,
            depth=level.world_depth,
            pixel_size=(w, h),
            _address=(level.iid, self._marks),
        )

    def _background(self, level: LevelRecord) -> Iterator[TiledLayer]:
        size, colour = (level.px_wid, level.px_hei), Image.solid(1, 1, level.colour)
        yield TiledLayer("background colour", "image", image=colour, scale=size)
        if not (level.bg_rel_path and level.place):
            return
        image, place = self._tiles.image(level.bg_rel_path), level.place
        offset, scale = place.top_left_px, place.scale
        if level.bg_pos == "Repeat":
            # One copy of the image lies at the pivot.
            x = floor((image.width - size[0]) * level.bg_pivot_x) % image.width
            y = floor((image.height - size[1]) * level.bg_pivot_y) % image.height
            self._allowance.spend((size[0] + x) * (size[1] + y), "pixels of images")
            image = repeated(image, size[0] + x, size[1] + y, 0, 0, 0, 0).crop(x, y, *size)
            offset, scale = (0, 0), (1, 1)
        else:
            x, y, w, h = (round(number) for number in place.crop_rect)
            x, y = min(max(x, 0), image.width - 1), min(max(y, 0), image.height - 1)
            w, h = min(max(w, 1), image.width - x), min(max(h, 1), image.height - y)
            if (w, h) != image.size:
                self._allowance.spend(w * h, "pixels of images")
                image = image.crop(x, y, w, h)
            # The crop is whole pixels, but covers just what LDtk's does.
            scale = scale[0] * place.crop_rect[2] / w, scale[1] * place.crop_rect[3] / h
        yield TiledLayer(
            "background image", "image", image=image, offset=offset, scale=scale, stacked=True
        )

    def _layers(self, layer: LayerInstance, own: LevelTiles) -> Iterator[TiledLayer]:
        if not (definition := self._definitions.get(layer.layer_def_uid)):
            raise BadValue(f"The project doesn't define it. {CURE}")
        name, grid = layer.identifier, layer.grid_size
        base = TiledLayer(
            name,
            "tiles",
            visible=layer.visible,
            alpha=layer.opacity,
            offset=(layer.x, layer.y),
            parallax=(1 - definition.parallax_factor_x, 1 - definition.parallax_factor_y),
        )
        self._allowance.spend(1, "layers")
        if layer.type == "Entities":
            objects = (self._entities.read(e, grid, base.offset) for e in layer.entity_instances)
            yield replace(base, kind="objects", objects=tuple(objects))
            return
        check_cells(layer.columns, layer.rows)
        base, first = replace(base, cell_size=(grid, grid)), 0
        if layer.type == "IntGrid":
            yield self._int_grid(layer, base)
            first = 1
            if not layer.auto_layer_tiles:
                return
        for height, cells in enumerate(own.stack(layer, definition), first):
            cells.flags.writeable = False
            self._allowance.spend(1, "layers")
            label = f"{name}/{height}" if height else name
            yield replace(base, name=label, cells=cells, stacked=height > 0)

    def _int_grid(self, layer: LayerInstance, base: TiledLayer) -> TiledLayer:
        count, uid = layer.columns * layer.rows, layer.layer_def_uid
        if len(layer.int_grid_csv) != count or uid not in self._tiles.grids:
            raise BadValue(f"It is no IntGrid of {layer.columns}×{layer.rows} cells. {CURE}")
        self._allowance.spend(2 * count, "cells")
        values = np.fromiter(layer.int_grid_csv, np.uint32, count).reshape(layer.rows, -1)
        first, tiles, _ = self._tiles.grids[uid]
        # A value that the project no longer defines is empty.
        gids, ladders, walls = np.zeros((3, int(values.max()) + 1), np.uint32)
        for value in np.unique(values).tolist():
            if value < self._tiles.tops[uid] and (tile := tiles.get(first + value)):
                gids[value] = first + value
                ladders[value], walls[value] = tile.properties["ladder"], tile.properties["solid"]
        cells = gids[values]
        cells[1:] += (
            ladders[values[1:]] * ((ladders | walls)[values[:-1]] ^ 1) * self._tiles.tops[uid]
        )
        cells.flags.writeable = values.flags.writeable = False
        # As in LDtk, the values' colours show only where no tileset stands in for them.
        visible = layer.visible and layer.tileset_uid is None
        return replace(base, cells=cells, values=values, visible=visible)
