"""The pieces of a tile map near a box, remembered for as long as its cells stay the same."""

from math import floor, inf

from engine.features.ground.pieces import Bounds, Piece, moved, polygon_piece
from engine.features.tiles.geometry import overhang, solid_geometry
from engine.features.tiles.tilemap import TileMap

Block = tuple[float, float, float, float]
"""The first column and row of some cells, and the last."""
Room = tuple[float, float, float, float, bool]
"""Four unbroken walls, any of which may be infinitely far, and whether the floor is one-way."""

_CHUNK = 32
_MOST_CELLS = 256
_MOST_BLOCKS = 1 << 16


class TileGround:
    """One map as ground. A game may write to its arrays at any time, so call `refresh` first."""

    def __init__(self, entity: int, tilemap: TileMap) -> None:
        self.entity, self.tilemap, self._settings = entity, tilemap, _settings(tilemap)
        self.x = self.y = 0.0
        self.rooms: dict[Block, Room | None] = {}
        self._overhang = overhang(tilemap)
        self._blocks: dict[Block, list[Piece]] = {}
        self._cells: dict[tuple[int, int], list[Piece]] = {}
        self._chunks: dict[tuple[int, int], list[bytes]] = {}
        """The cells that what is remembered was made from."""

    def is_for(self, tilemap: TileMap) -> bool:
        """Whether it was made for this map, with the same tiles and sizes."""
        now = _settings(tilemap)
        return tilemap is self.tilemap and now[0] is self._settings[0] and now == self._settings

    def refresh(self, boxes: int) -> None:
        """Forget what the game has changed, and what is more than so many boxes need."""
        if len(self._chunks) > 16 + 4 * boxes or len(self._blocks) > _MOST_BLOCKS + 16 * boxes:
            for known in self._chunks, self._cells, self._blocks, self.rooms:
                known.clear()
        for chunk in [c for c, cells in self._chunks.items() if cells != self._read(c)]:
            old, new = self._chunks[chunk], self._read(chunk)
            self._chunks[chunk], width = new, self.tilemap.tiles[self._slices(chunk)].shape[1]
            for before, after in zip(old, new, strict=True):
                pairs = zip(memoryview(before).cast("I"), memoryview(after).cast("I"), strict=True)
                for at in [at for at, (was, now) in enumerate(pairs) if was != now]:
                    cell = chunk[0] * _CHUNK + at % width, chunk[1] * _CHUNK + at // width
                    if self._cells.pop(cell, None) is not None:
                        self._blocks.clear()
                        self.rooms.clear()

    def bounds(self) -> Bounds:
        """What its pieces lie within."""
        (columns, rows), (w, h), more = self.tilemap.size, self.tilemap.cell_size, self._overhang
        return self.x - more, self.y - more, self.x + columns * w + more, self.y + rows * h + more

    def pieces(self, area: Bounds) -> list[Piece]:
        """The pieces of the cells that can reach into an area of the world."""
        (w, h), x, y, more = self.tilemap.cell_size, self.x, self.y, self._overhang
        left, top, right, bottom = area[0] - more, area[1] - more, area[2] + more, area[3] + more
        found = self._block(((left - x) // w, (top - y) // h, (right - x) // w, (bottom - y) // h))
        return [moved(piece, x, y) for piece in found] if x or y else found

    def room(self, block: Block) -> Room | None:
        """The walls, from the map's corner, if a block is empty but for whole sides of cells."""
        (left, top, right, bottom), (w, h) = block, self.tilemap.cell_size
        if self._overhang or not (right - left + 1) * (bottom - top + 1) <= _MOST_CELLS:
            return None
        pieces, room = self._block(block), None
        cells = {(round(p.left / w), round(p.top / h)): p for p in pieces}
        if len(cells) == len(pieces) and all(
            not p.slants
            and (p.left, p.top, p.right, p.bottom) == (c * w, r * h, c * w + w, r * h + h)
            for (c, r), p in cells.items()
        ):
            room = _walls(cells, *map(int, block))
        self.rooms[block] = room
        return room

    def _block(self, block: Block) -> list[Piece]:
        found = self._blocks.get(block)
        if found is None:
            width, height = self.tilemap.size
            columns = range(max(floor(block[0]), 0), min(floor(block[2]) + 1, width))
            rows = range(max(floor(block[1]), 0), min(floor(block[3]) + 1, height))
            if len(columns) * len(rows) > _MOST_CELLS:
                return self._made(rows, columns)
            found = [p for row in rows for column in columns for p in self._cell(column, row)]
            self._blocks[block] = found
        return found

    def _cell(self, column: int, row: int) -> list[Piece]:
        if (column, row) not in self._cells:
            chunk = column // _CHUNK, row // _CHUNK
            if chunk not in self._chunks:
                self._chunks[chunk] = self._read(chunk)
            is_empty = not any(layer.tiles.item(row, column) for layer in self.tilemap.layers)
            one = range(row, row + 1), range(column, column + 1)
            self._cells[column, row] = [] if is_empty else self._made(*one)
        return self._cells[column, row]

    def _made(self, rows: range, columns: range) -> list[Piece]:
        block = slice(rows.start, rows.stop), slice(columns.start, columns.stop)
        found = solid_geometry(self.tilemap, *block)
        return [polygon_piece(each.corners, each.one_way, self.entity) for each in found]

    def _read(self, chunk: tuple[int, int]) -> list[bytes]:
        block = self._slices(chunk)
        return [
            layer.tiles[block].astype("u4", copy=False).tobytes()
            for layer in self.tilemap.layers
            if layer.blocks
        ]

    def _slices(self, chunk: tuple[int, int]) -> tuple[slice, slice]:
        column, row = chunk[0] * _CHUNK, chunk[1] * _CHUNK
        return slice(row, row + _CHUNK), slice(column, column + _CHUNK)


def _settings(tilemap: TileMap) -> tuple[object, ...]:
    return tilemap.tileset, tilemap.cell_size, tilemap.size, [la.blocks for la in tilemap.layers]


def _walls(
    cells: dict[tuple[int, int], Piece], left: int, top: int, right: int, bottom: int
) -> Room | None:
    columns, rows = range(left, right + 1), range(top, bottom + 1)
    sides = (
        [(left, row) for row in rows],
        [(column, top) for column in columns],
        [(right, row) for row in rows],
        [(column, bottom) for column in columns],
    )
    walls, rest, one_way = [-inf, -inf, inf, inf], set(cells), False
    for index, side in enumerate(sides):
        if all(cell in cells for cell in side):
            planks = {cells[cell].one_way for cell in side}
            if planks == {False} or (planks == {True} and index == 3):
                first = cells[side[0]]
                walls[index] = (first.right, first.bottom, first.left, first.top)[index]
                one_way = True in planks
                rest -= set(side)
    return None if rest else (walls[0], walls[1], walls[2], walls[3], one_way)
