"""The tiles of a project, under gids that are the same in every level and outlast most edits."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np

from engine.assets.images.image import Image
from engine.assets.maps.ldtk.records import (
    CURE,
    Definitions,
    GridValueDefinition,
    LayerDefinition,
    TilesetDefinition,
    TilesetRect,
)
from engine.assets.maps.tiled.limits import MAX_GID, Allowance
from engine.assets.maps.tiled.model import TiledTile
from engine.assets.maps.tiled.properties import NO_PROPERTIES, Properties
from engine.assets.maps.tiled.tilesets import TiledTileset
from engine.assets.paths import beside
from engine.core.errors import BadValue, NotFound, choices

Marks = tuple[tuple[str | int, ...], ...]
"""The IntGrid values that the game calls solid, one-way and ladders, by name or number."""

_TRAITS = "solid", "one_way", "ladder"
_TRAIT_OF_WORD = {
    **dict.fromkeys(("solid", "wall", "collision"), "solid"),
    **dict.fromkeys(("oneway", "onewayplatform", "plank", "platform"), "one_way"),
    "ladder": "ladder",
}
# Gids are dealt out in blocks, so that a new value or a longer image moves no others.
_VALUE_BLOCK, _TILE_BLOCK = 256, 4096


class Numbered(NamedTuple):
    """Tiles by gid. One's gid is its id or IntGrid value, plus `first`."""

    first: int
    tiles: dict[int, TiledTile]
    tileset: TiledTileset


class ProjectTiles:
    """Cuts each tileset when a level first uses it, so an unused one's image may be missing."""

    def __init__(self, file: Path, defs: Definitions, marks: Marks, allowance: Allowance) -> None:
        self._file, self._allowance = file, allowance
        self._marks = dict(zip(_TRAITS, marks, strict=True))
        self._tilesets = {each.uid: each for each in defs.tilesets}
        self._images: dict[str, Image] = {}
        self._parts: dict[TilesetRect, Image | None] = {}
        self._sheets: dict[int, Numbered] = {}
        self._firsts: dict[int, int] = {}
        self.grids: dict[int, Numbered] = {}
        """Each IntGrid's values, by the uid of its layer. A ladder's top has a second tile."""
        self.tops: dict[int, int] = {}
        """What is added to a ladder's gid for its top, by the uid of its layer."""
        gid = 0
        for layer in sorted(defs.layers, key=lambda layer: layer.uid):
            if layer.type == "IntGrid":
                most = max((each.value for each in layer.int_grid_values), default=0)
                self.tops[layer.uid] = block = _rounded_up(most + 1, _VALUE_BLOCK)
                self.grids[layer.uid] = self._values(layer, gid, block)
                gid += 2 * block
        for uid, tileset in sorted(self._tilesets.items()):
            self._firsts[uid] = gid = _rounded_up(gid + 1, _TILE_BLOCK)
            gid += _across(tileset, tileset.px_wid) * _across(tileset, tileset.px_hei)
        self.spare = _rounded_up(gid + 1, _TILE_BLOCK)
        """The first gid for a level's shifted and faded tiles."""
        if self.spare > MAX_GID:
            raise BadValue(f"Its tiles need ids over {MAX_GID:,}. Use fewer or smaller tilesets.")
        _check_marks(defs.layers, marks)

    def image(self, reference: str) -> Image:
        """An image or Aseprite file that the project names. Raises `BadFile`."""
        if reference not in self._images:
            image = self._images[reference] = Image.load(beside(self._file, reference))
            self._allowance.spend(image.width * image.height, "pixels of images")
        return self._images[reference]

    def part(self, rect: TilesetRect) -> Image | None:
        """That part of a tileset's image. LDtk's own icons, which stay in the editor, give None."""
        if rect not in self._parts:
            tileset = self._tilesets.get(rect.tileset_uid)
            path = tileset.rel_path if tileset else None
            self._parts[rect] = (path and self._cut(path, rect.x, rect.y, rect.w, rect.h)) or None
        return self._parts[rect]

    def sheet(self, uid: int) -> Numbered:
        """A tileset's tiles. One without an image has none."""
        if uid not in self._tilesets:
            raise BadValue(f"Its tileset, number {uid}, isn't in the project. {CURE}")
        if uid not in self._sheets:
            tileset = self._tilesets[uid]
            self._sheets[uid] = _numbered(
                self._firsts[uid], tileset.identifier, self._tiles(tileset)
            )
        return self._sheets[uid]

    def faded(self, tile: TiledTile, alpha: float) -> TiledTile:
        """The tile with its picture made translucent."""
        self._allowance.spend(tile.image.width * tile.image.height, "pixels of images")
        pixels = tile.image.pixels.copy()
        pixels[..., 3] = np.rint(pixels[..., 3] * alpha)
        return replace(tile, image=Image(pixels))

    def _tiles(self, tileset: TilesetDefinition) -> dict[int, TiledTile]:
        if not tileset.rel_path:
            return {}
        # Ids count by the size that the project remembers, even if the image has since changed.
        columns, rows = _across(tileset, tileset.px_wid), _across(tileset, tileset.px_hei)
        self._allowance.spend(columns * rows, "tiles")
        facts: dict[int, dict[str, Any]] = {}
        for tag in tileset.enum_tags:
            for number in tag.tile_ids:
                facts.setdefault(number, {})[tag.enum_value_id] = True
        for custom in tileset.custom_data:
            facts.setdefault(custom.tile_id, {})["data"] = custom.data
        side, tiles = tileset.tile_grid_size, {}
        for number in range(columns * rows):
            y, x = (tileset.padding + n * (side + tileset.spacing) for n in divmod(number, columns))
            properties = Properties(facts[number]) if number in facts else NO_PROPERTIES
            image = self._cut(tileset.rel_path, x, y, side, side)
            tiles[number] = plain_tile(number, image, "", properties)
        return tiles

    def _cut(self, reference: str, x: int, y: int, w: int, h: int) -> Image:
        sheet = self.image(reference)
        self._allowance.spend(w * h, "pixels of images")
        if x + w <= sheet.width and y + h <= sheet.height:
            return sheet.crop(x, y, w, h)
        return Image.solid(w, h, (0, 0, 0, 0)).pasted(sheet, (-x, -y))

    def _values(self, layer: LayerDefinition, first: int, block: int) -> Numbered:
        self._allowance.spend(len(layer.int_grid_values) + 1, "tiles")
        groups = {group.uid: group.identifier for group in layer.int_grid_values_groups}
        side, tiles = layer.grid_size, {}
        for each in layer.int_grid_values:
            self._allowance.spend(side * side, "pixels of images")
            trait = self._trait(each, groups.get(each.group_uid), layer.identifier)
            facts = {"value": each.value} | {name: name == trait for name in _TRAITS}
            image, name = Image.solid(side, side, each.color), each.identifier or ""
            tiles[each.value] = plain_tile(each.value, image, name, Properties(facts))
            if trait == "ladder":
                top = Properties(facts | {"one_way": True})
                tiles[each.value + block] = plain_tile(each.value, image, name, top)
        tiles.pop(0, None)
        return _numbered(first, layer.identifier, tiles)

    def _trait(self, value: GridValueDefinition, group: str | None, layer: str) -> str | None:
        for name in value.identifier, value.value, group, layer:
            for trait, marked in self._marks.items():
                if name in marked:
                    return trait
            # A layer's name speaks only for the values that have none of their own.
            if isinstance(name, str) and not (name is layer and value.identifier):
                word = "".join(filter(str.isalpha, name)).lower().removesuffix("s")
                if word in _TRAIT_OF_WORD:
                    return _TRAIT_OF_WORD[word]
        return None


def plain_tile(number: int, image: Image, name: str, properties: Properties) -> TiledTile:
    """A tile that is drawn as it is."""
    return TiledTile(number, image, name, properties, None, (), (0, 0), None, False, False)


def _numbered(first: int, name: str, tiles: Mapping[int, TiledTile]) -> Numbered:
    tileset = TiledTileset(name, "", NO_PROPERTIES, MappingProxyType(tiles))
    return Numbered(first, {first + number: tile for number, tile in tiles.items()}, tileset)


def _across(tileset: TilesetDefinition, pixels: int) -> int:
    """How many tiles LDtk counts along a side. The last may be cut short."""
    return max(0, -((2 * tileset.padding - pixels) // (tileset.tile_grid_size + tileset.spacing)))


def _rounded_up(number: int, block: int) -> int:
    return -(-number // block) * block


def _check_marks(layers: Iterable[LayerDefinition], marks: Marks) -> None:
    known: set[str | int | None] = set()
    for layer in (layer for layer in layers if layer.type == "IntGrid"):
        known |= {layer.identifier, *(group.identifier for group in layer.int_grid_values_groups)}
        known |= {name for each in layer.int_grid_values for name in (each.identifier, each.value)}
    for name in (name for marked in marks for name in marked if name not in known):
        cure = choices(str(name), sorted(each for each in known if isinstance(each, str)))
        raise NotFound(f"The project has no IntGrid value, group or layer {name!r}. {cure}")
