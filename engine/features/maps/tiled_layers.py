"""Turns a Tiled map's tile layers into TileMaps, and its image layers into sprites."""

from collections.abc import Iterable, Iterator
from math import ceil, floor
from typing import NamedTuple

import numpy as np

from engine.assets.images.image import Image
from engine.assets.maps.tiled.maps import TiledMap
from engine.assets.maps.tiled.model import TiledLayer
from engine.assets.maps.tileset import Trait
from engine.core.errors import BadFile
from engine.core.rect import Point, Rect
from engine.features.drawing.sprite import Sprite
from engine.features.maps.tiled_grids import tile_grids
from engine.features.motion.position import Position, Still
from engine.features.tiles.tilemap import TileLayer, TileMap

MAX_REPEATS = 2**16

Components = list[object]

_PHYSICAL = (Trait.SOLID | Trait.ONE_WAY | Trait.LADDER).value
# A small repeating picture is first repeated to about this size, so that few sprites are needed.
_PATCH_SIDE = 256


class Staged(NamedTuple):
    """A Tiled layer, and where it goes in the world."""

    source: TiledLayer
    layer: float
    """The engine's layer that it is drawn on."""
    shift: Point
    """What is added to all its positions: the map's place, and what parallax needs."""
    seen: Rect
    """The part of the layer, in the map's own pixels, that a camera can come to show."""


def tile_maps(tiled: TiledMap, stages: Iterable[Staged], at: Point) -> Iterator[Components]:
    """The components of the entities that show the tile layers.

    There is one for each size of cell, and one more for each offset at which a layer blocks, so
    that walls stand where they are drawn.
    """
    tileset, grids = tile_grids(tiled)
    layers = zip((s for s in stages if s.source.cells is not None), grids.values(), strict=True)
    by_grid: dict[tuple[int, int, Point, tuple[int, ...]], list[TileLayer]] = {}
    grid = tiled._staggered_grid()
    usual_size = grid.cell_size if grid else tiled.cell_size
    for (source, number, shift, _), cells in layers:
        blocks = source.parallax == (1, 1)
        is_wall = blocks and (tileset.traits(cells) & _PHYSICAL).any()
        dx, dy = (nearest(source.offset[axis] + shift[axis] - at[axis]) for axis in (0, 1))
        (x, y), offset = ((dx, dy), (0, 0)) if is_wall else ((0, 0), (dx, dy))
        by_grid.setdefault((x, y, source.cell_size or usual_size, cells.shape), []).append(
            TileLayer(
                cells,
                source.name,
                number,
                offset=offset,
                tint=source.tint,
                alpha=source.alpha,
                visible=source.visible,
                blocks=blocks,
            )
        )
    left, top = at[0] + tiled.bounds.x, at[1] + tiled.bounds.y
    for (x, y, cell_size, _), group in by_grid.items():
        tilemap = TileMap(
            tileset,
            group,
            cell_size,
            orientation=tiled.orientation,
            render_order=tiled.render_order,
            stagger=tiled.stagger if grid else "odd-rows",
            hex_side=grid.side if grid else None,
        )
        yield [tilemap, Position(left + x, top + y)]


def image_sprites(tiled: TiledMap, stage: Staged) -> Iterator[Components]:
    """The components of the sprite that shows an image layer, or of its many if it repeats."""
    source = stage.source
    if source.image is None:
        return
    image = _patch(source.image, source.repeat)
    across, down = (
        _copies(stage.seen[axis] - source.offset[axis], stage.seen[axis + 2], image.size[axis])
        if source.repeat[axis]
        else range(1)
        for axis in (0, 1)
    )
    if len(across) * len(down) > MAX_REPEATS:
        raise BadFile(
            f"{tiled.path}, layer {source.name!r}: Its image repeats over {MAX_REPEATS:,} times. "
            "Use a larger image, or a smaller map."
        )
    left, top = (nearest(source.offset[axis] + stage.shift[axis]) for axis in (0, 1))
    for row in down:
        for column in across:
            corner = Position(left + column * image.width, top + row * image.height)
            sprite = layer_sprite(stage, image)
            sprite.anchor = 0, 0
            if source.scale != (1, 1):
                sprite.scale = source.scale
            yield [corner, sprite, Still()]


def layer_sprite(stage: Staged, image: Image) -> Sprite:
    """A sprite with the settings of that layer."""
    source = stage.source
    return Sprite(
        image,
        stage.layer,
        tint=source.tint,
        alpha=source.alpha,
        additive=source.blend == "add",
        visible=source.visible,
    )


def nearest(edge: float) -> int:
    """The whole pixel that Tiled draws an edge on. Left alone, the engine would round it down."""
    return floor(edge + 0.5)


def _patch(image: Image, repeat: tuple[bool, bool]) -> Image:
    across, down = (
        max(1, _PATCH_SIDE // side * wanted)
        for side, wanted in zip(image.size, repeat, strict=True)
    )
    return image if across == down == 1 else Image(np.tile(image.pixels, (down, across, 1)))


def _copies(start: float, length: float, side: int) -> range:
    return range(floor(start / side), ceil((start + length) / side))
