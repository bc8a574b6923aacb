"""Templates: objects in files of their own, which other objects start from."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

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
from engine.core.errors import BadFile, BadValue, HesperError


class Tiles(dict[int, TiledTile]):
    """Tiles by gid, and why some are absent."""

    def __init__(self) -> None:
        self.missing: list[tuple[range, str]] = []
        """The gids whose image wasn't found, each with the error to give if it is used."""

    def lacks(self, user: str, gid: int) -> HesperError:
        """The error for a gid that is used but isn't here."""
        for gids, message in self.missing:
            if gid in gids:
                return BadFile(message)
        return BadValue(
            f"{user} shows tile {gid}, which is in none of the tilesets. "
            "Erase it in Tiled, or restore the tileset's image."
        )


# Tiled takes these from the template when an object's own are empty.
_INHERITED_IF_EMPTY = {"name", "type", "class", "width", "height", "gid"}
_EITHER_OR = ({"type", "class"}, {"point", "ellipse", "capsule", "polygon", "polyline", "text"})


class Resolved(NamedTuple):
    """An object's fields, properties and tile, with its template's filling the gaps."""

    fields: Raw
    properties: Properties
    tile: TiledTile | None


_NO_TEMPLATE = Resolved({}, NO_PROPERTIES, None)


class Templates:
    """Follows objects' references to templates, and reads each once.

    `tiles_of` gives the tiles of a template's tileset. Without it, objects show no tiles.
    """

    def __init__(self, tiles_of: Callable[[Raw, SourceFile], Tiles] | None = None) -> None:
        self._tiles_of = tiles_of
        self._templates: dict[Path, Resolved] = {}
        self._references: dict[tuple[Path, str], SourceFile] = {}

    def resolve(
        self, raw: Raw, source: SourceFile, tiles: Tiles
    ) -> tuple[ObjectRecord, Properties, TiledTile | None]:
        """The object, with all that it inherits from its template, tile and class, in that order.

        Its own gid is one of `tiles`.
        """
        record = parse(raw, ObjectRecord)
        fields, properties, tile = self._resolve(raw, record, source, tiles, 0)
        record = parse(fields, ObjectRecord) if record.template else record
        properties = properties.over(tile.properties) if tile else properties
        return record, properties.over(source.classes.of(record.class_name or record.type)), tile

    def _resolve(
        self, raw: Raw, record: ObjectRecord, source: SourceFile, tiles: Tiles, depth: int
    ) -> Resolved:
        base, fields = _NO_TEMPLATE, raw
        if record.template:
            base = self._template(self.follow(source, record.template), depth + 1)
            empty = {key for key in _INHERITED_IF_EMPTY if raw.get(key) in ("", "0", 0)}
            own = {key: value for key, value in raw.items() if key not in empty}
            replaced = {"id", "x", "y"}.union(*(keys for keys in _EITHER_OR if keys & own.keys()))
            fields = {key: value for key, value in base.fields.items() if key not in replaced} | own
        tile = base.tile
        if self._tiles_of and (gid := record.gid & ID_BITS):
            if gid not in tiles:
                raise tiles.lacks("It", gid)
            tile = tiles[gid]
        if not record.properties:
            return Resolved(fields, base.properties, tile)
        defaults = source.classes.of(record.class_name or record.type)
        inherited = {*base.properties, *(tile.properties if tile else ()), *defaults}
        properties = read_properties(record, source.folder, source.classes, inherited)
        return Resolved(fields, properties.over(base.properties), tile)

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
            tiles = self._tiles_of(link, source) if link and self._tiles_of else Tiles()
            with blame(source.file, "object", template.object):
                record = parse(template.object, ObjectRecord)
                resolved = self._resolve(template.object, record, source, tiles, depth)
            self._templates[source.file] = resolved
        return self._templates[source.file]
