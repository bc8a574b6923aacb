"""The tilesets and templates that a map refers to, each read once."""

from pathlib import Path

from engine.assets.maps.tiled.documents import read_document
from engine.assets.maps.tiled.limits import MAX_GID
from engine.assets.maps.tiled.records import (
    Raw,
    TilesetLink,
    blame,
    parse,
)
from engine.assets.maps.tiled.source import SourceFile
from engine.assets.maps.tiled.templates import Templates, Tiles
from engine.assets.maps.tiled.tilesets import TiledTileset, read_tileset
from engine.core.errors import BadValue


class Library:
    """Follows a map's references to tilesets and templates."""

    def __init__(self) -> None:
        self._tilesets: dict[Path, TiledTileset] = {}
        self.templates = Templates(lambda link, source: self.tilesets([link], source)[1])

    def tilesets(self, links: list[Raw], source: SourceFile) -> tuple[list[TiledTileset], Tiles]:
        """The tilesets that a file lists, and all their tiles by gid."""
        found = []
        for raw in links:
            with blame(source.file, "tileset", raw):
                link = parse(raw, TilesetLink)
                tileset = self._external(link, source) if link.source else read_tileset(raw, source)
                if not 1 <= link.firstgid <= MAX_GID - max(tileset.tiles, default=0):
                    raise BadValue(
                        f"Its firstgid is {link.firstgid}. Keep tile ids from 1 to {MAX_GID:,}."
                    )
                source.allowance.spend(len(tileset.tiles), "tile ids")
            found.append((link.firstgid, tileset))
        tiles = Tiles()
        # A sheet that has grown since the map was saved runs into the next tileset, which wins.
        for first, tileset in sorted(found, key=lambda pair: pair[0]):
            if tiles.missing:
                gids, message = tiles.missing[-1]
                tiles.missing[-1] = range(gids.start, min(gids.stop, first)), message
            for numbers, message in tileset._missing:
                gids = range(first + numbers.start, first + numbers.stop)
                tiles.missing.append((gids, message))
                for gid in [gid for gid in min(gids, tiles, key=len) if gid in gids]:
                    tiles.pop(gid, None)
            tiles.update((first + number, tile) for number, tile in tileset.tiles.items())
        return [tileset for _, tileset in found], tiles

    def _external(self, link: TilesetLink, owner: SourceFile) -> TiledTileset:
        source = self.templates.follow(owner, link.source)
        if source.file not in self._tilesets:
            raw = read_document(source.file, "tileset")
            self._tilesets[source.file] = read_tileset(raw, source)
        return self._tilesets[source.file]
