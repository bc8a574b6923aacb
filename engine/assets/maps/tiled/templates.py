"""Templates: objects in files of their own, which other objects start from."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from engine.assets.maps.tiled.cells import MEANINGFUL_BITS
from engine.assets.maps.tiled.documents import read_document
from engine.assets.maps.tiled.limits import MAX_TEMPLATE_DEPTH
from engine.assets.maps.tiled.model import TiledTile
from engine.assets.maps.tiled.properties import NO_PROPERTIES, Properties, read_properties
from engine.assets.maps.tiled.records import (
    ObjectRecord,
    Raw,
    TemplateRecord,
    blame,
    parse,
)
from engine.assets.maps.tiled.source import SourceFile
from engine.assets.maps.tileset import ID_BITS
from engine.core.errors import BadValue

Tiles = dict[int, TiledTile]

# Tiled takes these from the template when an object's own are empty.
_INHERITED_IF_EMPTY = {"name", "type", "class", "width", "height", "gid"}
_EITHER_OR = ({"type", "class"}, {"point", "ellipse", "capsule", "polygon", "polyline", "text"})


class Resolved(NamedTuple):
    """An object's fields, properties and tile, with its template's filling the gaps."""

    fields: Raw
    properties: Properties
    tile: TiledTile | None


class Templates:
    """Follows objects' references to templates, and reads each once.

    `tiles_of` gives the tiles of a template's tileset. Without it, objects show no tiles.
    """

    def __init__(self, tiles_of: Callable[[Raw, SourceFile], Tiles] | None = None) -> None:
        self._tiles_of = tiles_of
        self._templates: dict[Path, Resolved] = {}
        self._references: dict[tuple[Path, str], SourceFile] = {}

    def resolve(self, raw: Raw, source: SourceFile, tiles: Tiles, depth: int = 0) -> Resolved:
        """The object with its template applied. Its own gid is one of `tiles`."""
        record = parse(raw, ObjectRecord)
        base = Resolved({}, NO_PROPERTIES, None)
        if record.template:
            base = self._template(self.follow(source, record.template), depth + 1)
        own = {
            k: v for k, v in raw.items() if k not in _INHERITED_IF_EMPTY or v not in ("", "0", 0)
        }
        replaced = {"id", "x", "y"}.union(*(keys for keys in _EITHER_OR if keys & own.keys()))
        inherited = {key: value for key, value in base.fields.items() if key not in replaced}
        tile = base.tile
        if self._tiles_of and (gid := record.gid & MEANINGFUL_BITS & ID_BITS):
            if gid not in tiles:
                raise unknown_tile("It", gid)
            tile = tiles[gid]
        properties = read_properties(record, source.folder).over(base.properties)
        return Resolved(inherited | own, properties, tile)

    def follow(self, source: SourceFile, reference: str) -> SourceFile:
        """The file that `source` refers to, looked for only once."""
        key = source.file, reference
        if key not in self._references:
            self._references[key] = source.follow(reference)
        return self._references[key]

    def _template(self, source: SourceFile, depth: int) -> Resolved:
        if depth > MAX_TEMPLATE_DEPTH:
            raise BadValue(
                f"Templates are nested over {MAX_TEMPLATE_DEPTH} deep, or one leads back to "
                "itself. Detach one."
            )
        if source.file not in self._templates:
            raw = read_document(source.file, "template")
            with blame(source.file, "template", raw):
                template = parse(raw, TemplateRecord)
            link = template.tileset
            tiles = self._tiles_of(link, source) if link and self._tiles_of else {}
            with blame(source.file, "object", template.object):
                self._templates[source.file] = self.resolve(template.object, source, tiles, depth)
        return self._templates[source.file]


def unknown_tile(user: str, gid: int) -> BadValue:
    """The error for a gid that no tileset has."""
    return BadValue(
        f"{user} shows tile {gid}, which is in none of the tilesets. "
        "Erase it in Tiled, or restore the tileset's image."
    )
