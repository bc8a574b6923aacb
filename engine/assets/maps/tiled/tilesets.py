"""Reading tilesets: sheets and collections of images."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from types import MappingProxyType

from engine.assets.images.clip import Clip
from engine.assets.images.image import Image
from engine.assets.maps.tiled.classes import Classes
from engine.assets.maps.tiled.documents import read_document
from engine.assets.maps.tiled.limits import MAX_GID
from engine.assets.maps.tiled.model import TiledObject, TiledTile
from engine.assets.maps.tiled.objects import read_object
from engine.assets.maps.tiled.properties import NO_PROPERTIES, Properties
from engine.assets.maps.tiled.records import (
    CURE,
    Raw,
    TileRecord,
    TilesetRecord,
    blame,
    parse,
)
from engine.assets.maps.tiled.source import SourceFile
from engine.assets.maps.tiled.templates import Templates, Tiles
from engine.assets.paths import load_once
from engine.core.errors import BadFile, BadValue, choices
from engine.core.frozen import quick_maker
from engine.core.rect import Point

_ALIGNMENTS: dict[str, Point | None] = {
    "unspecified": None,
    **{
        vertical + horizontal or "center": (across, down)
        for vertical, down in (("top", 0), ("", 0.5), ("bottom", 1))
        for horizontal, across in (("left", 0), ("", 0.5), ("right", 1))
    },
}
_NO_TILES: Mapping[int, TiledTile] = MappingProxyType({})
_tile = quick_maker(TiledTile)


@dataclass(frozen=True, slots=True, eq=False)
class TiledTileset:
    """A tileset as Tiled saved it, with its `tiles` by their ids, which start from 0."""

    name: str
    class_name: str
    properties: Properties
    tiles: Mapping[int, TiledTile] = field(repr=False)
    _missing: tuple[tuple[range, str], ...] = field(default=(), repr=False)
    """The ids whose image wasn't found, each with the error to give if it is used."""

    @staticmethod
    def load(path: str | os.PathLike[str]) -> TiledTileset:
        """A TSX or JSON tileset, found beside the game's code and read only once."""
        return _load(path)


@load_once
def _load(file: Path) -> TiledTileset:
    tileset = read_tileset(read_document(file, "tileset"), SourceFile(file, Classes(file)))
    for _, message in tileset._missing:
        raise BadFile(message)
    return tileset


def read_tileset(raw: Raw, source: SourceFile) -> TiledTileset:
    """The tileset that is a file, or part of a map. Raises `BadFile`."""
    with blame(source.file, "tileset", raw):
        record = parse(raw, TilesetRecord)
        if record.objectalignment not in _ALIGNMENTS:
            cure = choices(record.objectalignment, _ALIGNMENTS)
            raise BadValue(f"Its objectalignment is {record.objectalignment!r:.40}. {cure}")
        properties = source.properties(record, record.class_name)
        if message := source.why_missing(record.image) if record.image else "":
            lost = ((range(MAX_GID), message),)
            return TiledTileset(record.name, record.class_name, properties, _NO_TILES, lost)
        images = dict(enumerate(_cut_sheet(record, source))) if record.image else {}
    described: dict[int, tuple[Raw, TileRecord]] = {}
    missing: dict[int, str] = {}
    for entry in _tile_entries(record):
        with blame(source.file, "tile", entry):
            tile = parse(entry, TileRecord)
            described[tile.id] = entry, tile
            if tile.image and (message := source.why_missing(tile.image)):
                source.allowance.spend(1, "missing images")
                missing[tile.id] = message
            elif tile.image:
                images[tile.id] = _own_image(tile, source)
    for number, (_, tile) in described.items():
        if absent := [frame.tileid for frame in tile.animation if frame.tileid in missing]:
            missing[number] = missing[absent[0]]
    rules = (
        (record.tileoffset.x, record.tileoffset.y),
        _ALIGNMENTS[record.objectalignment],
        record.tilerendersize == "grid",
        record.fillmode == "preserve-aspect-fit",
    )
    tiles, templates = {}, Templates()
    for number in sorted(images.keys() - missing.keys()):
        if number not in described:
            tiles[number] = _tile(number, images[number], "", NO_PROPERTIES, None, (), *rules, None)
            continue
        entry, tile = described[number]
        with blame(source.file, "tile", entry):
            tiles[number] = TiledTile(
                number,
                images[number],
                tile.class_name or tile.type,
                source.properties(tile, tile.class_name or tile.type),
                _animation(tile, images),
                _collision_shapes(tile, source, templates),
                *rules,
            )
    gaps = tuple((range(number, number + 1), why) for number, why in missing.items())
    return TiledTileset(record.name, record.class_name, properties, MappingProxyType(tiles), gaps)


def _cut_sheet(record: TilesetRecord, source: SourceFile) -> tuple[Image, ...]:
    w, h, margin, gap = record.tilewidth, record.tileheight, record.margin, record.spacing
    if not w or not h:
        raise BadValue(f"Its tiles are {w}×{h} pixels. {CURE}")
    # Tiled too goes by the image as it is now, not by the size that the file remembers.
    sheet = source.image(record.image, record.transparentcolor)
    columns = max(0, (sheet.width - margin + gap) // (w + gap))
    count = columns * max(0, (sheet.height - margin + gap) // (h + gap))
    source.allowance.spend(count, "tiles")
    source.allowance.spend(count * w * h, "pixels of images")
    return sheet.grid(w, h, margin, gap) if count else ()


def _tile_entries(record: TilesetRecord) -> list[Raw]:
    if isinstance(record.tiles, list) and not record.tileproperties:
        return record.tiles
    tiles = record.tiles if isinstance(record.tiles, dict) else {}
    return [
        {"id": key, "properties": record.tileproperties.get(key)}
        | {"propertytypes": record.tilepropertytypes.get(key, {})}
        | tiles.get(key, {})
        for key in tiles | record.tileproperties
    ]


def _own_image(tile: TileRecord, source: SourceFile) -> Image:
    image = source.image(tile.image, tile.transparentcolor)
    w, h = tile.width or image.width - tile.x, tile.height or image.height - tile.y
    source.allowance.spend(1, "tiles")
    if (tile.x, tile.y, w, h) == (0, 0, *image.size):
        return image
    part = image.crop(tile.x, tile.y, w, h)
    source.allowance.spend(w * h, "pixels of images")
    return part


def _animation(tile: TileRecord, images: dict[int, Image]) -> Clip | None:
    frames: list[Image] = []
    seconds: list[float] = []
    for frame in tile.animation:
        if frame.tileid not in images:
            raise BadValue(f"Its animation shows tile {frame.tileid}, which doesn't exist. {CURE}")
        frames.append(images[frame.tileid])
        if not frame.duration:
            # Tiled stays for good on a frame that has no duration.
            return Clip(frames, [*seconds, 1], "once")
        seconds.append(frame.duration / 1000)
    return Clip(frames, seconds) if frames else None


def _collision_shapes(
    tile: TileRecord, source: SourceFile, templates: Templates
) -> tuple[TiledObject, ...]:
    objects = tile.objectgroup.objects if tile.objectgroup else ()
    return tuple(read_object(*templates.resolve(raw, source, Tiles())) for raw in objects)
