"""What a tile map's solid tiles come down to: convex polygons, with their flips applied."""

from collections.abc import Iterator
from typing import NamedTuple

from engine.assets.maps.tileset import ID_BITS, Tile, Trait, pieces_of
from engine.core.outlines import Outline, doubled_area
from engine.core.rect import Cell, Point
from engine.features.tiles.tilemap import TileMap

BLOCKING = (Trait.SOLID | Trait.ONE_WAY).value


class TilePiece(NamedTuple):
    """A convex part of a tile that stops things."""

    cell: Cell
    corners: Outline
    """Clockwise on the screen, from the map's top left corner."""
    one_way: bool
    whole: bool
    """Whether it is just its cell's rectangle."""


def solid_geometry(
    tilemap: TileMap, rows: slice = slice(None), columns: slice = slice(None)
) -> Iterator[TilePiece]:
    """The pieces of an orthogonal map's tiles in a block of cells: by layer, row and column.

    A shape may reach out of its cell, by `overhang(tilemap)` at most.
    """
    (w, h), (width, height) = tilemap.cell_size, tilemap.size
    top, left = rows.indices(height)[0], columns.indices(width)[0]
    known: dict[int, tuple[Outline, ...]] = {}
    for layer in tilemap.layers:
        if not layer.blocks:
            continue
        block = layer.tiles[rows, columns]
        down, across = (tilemap.tileset.traits(block) & BLOCKING).nonzero()
        found = (across + left).tolist(), (down + top).tolist(), block[down, across].tolist()
        for column, row, value in zip(*found, strict=True):
            tile = tilemap.tileset.tiles[value & ID_BITS]
            if value not in known:
                known[value] = cell_pieces(tile, value, tilemap.cell_size)
            for piece in known[value]:
                corners = tuple((column * w + x, row * h + y) for x, y in piece)
                yield TilePiece((column, row), corners, not tile.solid, tile.shape is None)


def cell_pieces(tile: Tile, flips: int, cell_size: Point) -> tuple[Outline, ...]:
    """A tile's clockwise convex polygons, from its cell's top left. They flip with its picture."""
    w, h = cell_size
    if tile.shape is None:
        return (((0, 0), (w, 0), (w, h), (0, h)),)
    across, down = tile.size or (tile.frames[0].size if tile.frames else cell_size)
    left, bottom = tile.offset[0], h + tile.offset[1]

    def flipped(x: float, y: float) -> Point:
        x, y, width, height = x - left, y - (bottom - down), across, down
        if flips & Tile.FLIP_DIAGONAL:
            x, y, width, height = y, x, height, width
        x = width - x if flips & Tile.FLIP_X else x
        y = height - y if flips & Tile.FLIP_Y else y
        return left + x, bottom - height + y

    pieces = (tuple(flipped(x, y) for x, y in piece) for piece in pieces_of(tile))
    return tuple(piece if doubled_area(piece) > 0 else piece[::-1] for piece in pieces)


def overhang(tilemap: TileMap) -> float:
    """How far any tile's shape can reach out of its cell, however it is flipped."""
    w, h = tilemap.cell_size
    return max(
        (
            max(0, -x, -y, x - w, y - h)
            for tile in tilemap.tileset.tiles.values()
            if tile.shape is not None
            for flips in range(8)
            for piece in cell_pieces(tile, flips << 29, tilemap.cell_size)
            for x, y in piece
        ),
        default=0,
    )
