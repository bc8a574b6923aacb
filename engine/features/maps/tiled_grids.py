"""A Tiled map's tileset and cells, which a save refers to by the map's file."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import repeat
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.assets.maps.levels import map_at
from engine.assets.maps.tiled.maps import TiledMap
from engine.assets.maps.tiled.model import TiledLayer, TiledObject, TiledTile
from engine.assets.maps.tileset import ID_BITS, Tile, Tileset
from engine.assets.origins import Origin, note_copy, recipe
from engine.core.errors import BadFile
from engine.core.frozen import quick_maker
from engine.core.rect import Point
from engine.features.maps.tiled_solids import tile_outlines

Cells = NDArray[np.uint32]
LayerKey = tuple[str, int]
"""A tile layer's name, and how many below it have that name."""

_NO = "", "0", "false", "no"
_plain_tile = quick_maker(Tile)


def tile_grids(tiled: TiledMap) -> tuple[Tileset, dict[LayerKey, Cells]]:
    """A new tileset, and new cells for each tile layer from the bottom up."""
    tiles = {gid: _tile(tile, tiled.cell_size) for gid, tile in tiled.tiles.items()}
    grids = {
        key: _copied(tiled, key, _with_traits(tiled, layer, cells, tiles))
        for key, (layer, cells) in _tile_layers(tiled).items()
    }
    tileset = Tileset(tiles)
    note_copy(tileset, Origin("TiledMap.tileset", (tiled.path, *tiled._address)))
    return tileset, grids


@recipe("TiledMap.tileset")
def _tileset_of(file: Path, *address: Any) -> Tileset:
    return tile_grids(map_at(file, *address))[0]


@recipe("TiledMap.cells")
def _cells_of(file: Path, name: str, count: int, *address: Any) -> Cells:
    tiled, key = map_at(file, *address), (name, count)
    if key not in (layers := _tile_layers(tiled)):
        # An LDtk layer's tiles may no longer be stacked so high.
        if address and (lowest := layers.get((name.rpartition("/")[0], 0))):
            return _copied(tiled, key, np.zeros_like(lowest[1]))
        raise BadFile(f"{file.name} no longer has the tile layer {name!r:.60}")
    layer, cells = layers[key]
    return tile_grids(tiled)[1][key] if _has_traits(layer) else _copied(tiled, key, cells)


def _tile_layers(tiled: TiledMap) -> dict[LayerKey, tuple[TiledLayer, Cells]]:
    found, counts = {}, Counter[str]()
    for layer in tiled.layers:
        if layer.cells is not None:
            found[layer.name, counts[layer.name]] = layer, layer.cells
            counts[layer.name] += 1
    return found


def _copied(tiled: TiledMap, key: LayerKey, original: Cells) -> Cells:
    cells = original.copy()
    origin = Origin("TiledMap.cells", (tiled.path, *key, *tiled._address))
    note_copy(cells, origin, original)
    return cells


def _has_traits(layer: TiledLayer) -> bool:
    return any(says(layer, trait) for trait in ("solid", "one_way", "ladder"))


def says(thing: TiledTile | TiledLayer | TiledObject, trait: str) -> bool:
    """Whether a property or a class gives the trait. Old maps have only string properties."""
    for name, value in thing.properties._values.items():
        if _means(name, trait):
            return value.strip().lower() not in _NO if isinstance(value, str) else bool(value)
    if thing.class_name and _means(thing.class_name, trait):
        return True
    if type(thing) is TiledLayer and thing.groups:
        return any(_means(group.class_name, trait) for group in thing.groups)
    return type(thing) is TiledObject and any(map(_means, thing.tags, repeat(trait)))


@lru_cache(1024)
def _means(name: str, trait: str) -> bool:
    return "".join(filter(str.isalpha, name)).lower() == trait.replace("_", "")


def _tile(tile: TiledTile, cell_size: Point, layer: TiledLayer | None = None) -> Tile:
    """The tile with its own traits, or else those of a layer that it is on."""
    box = cell_size if tile.fills_cell else tile.image.size
    sx, sy = tile.scale_to(box)
    w, h = tile.image.width * sx, tile.image.height * sy
    offset = tile.offset[0] * sx + (box[0] - w) / 2, tile.offset[1] * sy - (box[1] - h) / 2
    if not (layer or tile.class_name or tile.properties or tile.shapes):
        look = tile.clip or tile.image
        return _plain_tile(look, False, False, None, offset, (w, h), {}, None, False)
    owners: Iterable[TiledLayer | TiledTile | TiledObject]
    owners = (layer,) if layer else (tile, *tile.shapes)
    solid, one_way = (any(says(each, trait) for each in owners) for trait in ("solid", "one_way"))
    corner = offset[0], offset[1] + cell_size[1] - h
    return Tile(
        tile.clip or tile.image,
        solid=solid,
        one_way=one_way,
        offset=offset,
        size=(w, h),
        properties=({"class": tile.class_name} if tile.class_name else {}) | dict(tile.properties),
        shape=((solid or one_way) and tile_outlines(tile, (sx, sy), corner)) or None,
        ladder=says(layer or tile, "ladder"),
    )


def _with_traits(
    tiled: TiledMap, layer: TiledLayer, cells: NDArray[np.uint32], tiles: dict[int, Tile]
) -> NDArray[np.uint32]:
    """The cells. A layer's trait goes to copies of its tiles, which join `tiles`."""
    if not _has_traits(layer):
        return cells
    ids = cells & ID_BITS
    last = max(tiles, default=0)
    renumbered = np.arange(last + 1, dtype=np.uint32)
    for gid in np.unique(ids[ids > 0]).tolist():
        # A tile's own word comes first, so that a platform can lie on a solid layer.
        if not (tiles[gid].solid or tiles[gid].one_way or tiles[gid].ladder):
            renumbered[gid] = last = last + 1
            tiles[last] = _tile(tiled.tiles[gid], tiled.cell_size, layer)
    return np.asarray(cells ^ ids | renumbered[ids], np.uint32)
