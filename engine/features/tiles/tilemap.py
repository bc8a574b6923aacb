"""Tile maps: grids of tile ids in numpy arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from math import floor, inf
from operator import index
from typing import Any, Literal, Self, get_args

import numpy as np
from numpy.typing import NDArray

from engine.assets.colour import Colour, rgba
from engine.assets.images.text_rows import CLEAR, text_rows
from engine.assets.maps.staggering import Stagger, StaggeredGrid
from engine.assets.maps.tileset import ID_BITS, Tile, Tileset, Trait
from engine.core.errors import BadType, BadValue, NotFound, choices
from engine.core.rect import Cell, Point, Rect
from engine.features.collision.regions import REGIONS
from engine.features.drawing.drawers import DRAWERS
from engine.features.motion.position import Position

Orientation = Literal["orthogonal", "isometric", "hexagonal", "staggered"]
RenderOrder = Literal["right-down", "right-up", "left-down", "left-up"]


@dataclass(slots=True, eq=False)
class TileLayer:
    """One grid of a TileMap. Write to `tiles` at any time; the next frame shows it."""

    # A save finds a layer by its name, in case a patch adds another before it.
    _known_by_name = True

    tiles: NDArray[np.uint32]
    """Tile ids by [row, column]; 0 is empty. A uint32 array is used as it is, not copied."""
    name: str = ""
    layer: float = 0
    """Where it is drawn among sprites. Within one layer, tiles lie under everything else."""
    _: KW_ONLY
    offset: Point = (0, 0)
    """Moves the picture, not what it blocks."""
    tint: Colour = "white"
    alpha: float = 1
    visible: bool = True
    parallax: float | Point = 1
    """How fast it scrolls: 0 is fixed, 1 goes with the world."""
    blocks: bool = True
    """Whether its tiles stop boxes, sight and paths. A hidden layer still does."""

    def __post_init__(self) -> None:
        rgba(self.tint)
        try:
            tiles = np.asarray(self.tiles)
        except ValueError:
            raise BadValue("The layer's rows differ in length. Pad them with 0.") from None
        if tiles.ndim != 2 or not tiles.size:
            raise BadValue(f"The layer's shape is {tiles.shape}. Give (rows, columns), not empty.")
        if tiles.dtype != np.uint32 and (
            tiles.dtype.kind not in "iub" or tiles.min() < 0 or int(tiles.max()) >> 32
        ):
            raise BadValue("Tile ids are whole numbers from 0 up. Use 0 for an empty cell.")
        self.tiles = tiles.astype(np.uint32, copy=False)

    @classmethod
    def from_text(
        cls, rows: str | Sequence[str], legend: Mapping[str, int], **options: Any
    ) -> Self:
        """A layer drawn as text, with each character's id in `legend`. "." and " " are empty."""
        ids = dict.fromkeys(CLEAR, 0) | dict(legend)
        try:
            return cls(np.array([[ids[c] for c in line] for line in text_rows(rows)]), **options)
        except KeyError as error:
            raise BadValue(
                f"The map uses {error}, which isn't in its legend. Give it a tile id, or 0."
            ) from None


@dataclass(slots=True, eq=False, init=False)
class TileMap:
    """Layers of tiles, all of one shape. The top left corner is the entity's Position, or (0, 0).

    Methods that speak of the world take that Position as `at`.
    An id that the tileset lacks is refused here and by `set`; written to an array, it is empty.
    """

    tileset: Tileset
    layers: list[TileLayer]
    cell_size: Point
    """One cell's width and height. The default is the size of the first tile."""
    orientation: Orientation
    render_order: RenderOrder
    """Which of two overlapping tiles is on top, in an orthogonal map: the later one."""
    light: NDArray[np.uint8] | None
    """RGBA by [row, column], which multiplies that cell in every layer. See `fill_light`."""
    stagger: Stagger = "odd-rows"
    """Which rows or columns of a hexagonal or staggered map are shifted by half a cell."""
    hex_side: float | None = None
    """The length of a hexagon's upright or level edges. None is half of the cell."""

    def __init__(
        self,
        tileset: Tileset,
        layers: TileLayer | Sequence[TileLayer] | NDArray[Any] | Sequence[Sequence[int]],
        cell_size: float | Point | None = None,
        *,
        orientation: Orientation = "orthogonal",
        render_order: RenderOrder = "right-down",
        stagger: Stagger = "odd-rows",
        hex_side: float | None = None,
    ) -> None:
        if not isinstance(tileset, Tileset):
            raise BadType(f"A TileMap takes a Tileset, not {tileset!r}. Write Tileset(tiles).")
        for name, known in (
            (orientation, Orientation),
            (render_order, RenderOrder),
            (stagger, Stagger),
        ):
            if name not in get_args(known):
                raise BadValue(f"A TileMap can't be {name!r}. {choices(name, get_args(known))}")
        given: Any = [layers] if isinstance(layers, TileLayer) else layers
        is_list = len(given) and all(isinstance(layer, TileLayer) for layer in given)
        self.layers = list(given) if is_list else [TileLayer(given)]
        for layer in self.layers:
            if layer.tiles.shape != self.layers[0].tiles.shape:
                raise BadValue(
                    f"The layer {layer.name!r} has the shape {layer.tiles.shape}, but the first "
                    f"has {self.layers[0].tiles.shape}. Pad them to one shape with 0."
                )
            tileset.check(layer.tiles)
        self.tileset = tileset
        self.cell_size = _cell_size(tileset, cell_size)
        self.orientation, self.render_order = orientation, render_order
        self.light, self.stagger, self.hex_side = None, stagger, hex_side
        if grid := self._staggered_grid():
            most = grid.turned(*self.cell_size)[1]
            if not 0 <= grid.side <= most:
                raise BadValue(f"The hex_side is {hex_side!r}. Give one from 0 to {most}.")

    @classmethod
    def from_text(
        cls,
        tileset: Tileset,
        rows: str | Sequence[str],
        legend: Mapping[str, int],
        cell_size: float | Point | None = None,
    ) -> Self:
        """A map of one layer drawn as text. See `TileLayer.from_text`."""
        return cls(tileset, TileLayer.from_text(rows, legend), cell_size)

    @property
    def tiles(self) -> NDArray[np.uint32]:
        """The first layer's ids, by [row, column]."""
        return self.layers[0].tiles

    @property
    def size(self) -> tuple[int, int]:
        """How many columns and rows there are."""
        rows, columns = self.tiles.shape
        return columns, rows

    def layer(self, which: str | int) -> TileLayer:
        """The first layer of that name, or the one at that place in `layers`."""
        for place, layer in enumerate(self.layers):
            if which in (place, layer.name):
                return layer
        names = [layer.name or str(place) for place, layer in enumerate(self.layers)]
        raise NotFound(f"The map has no layer {which!r}. {choices(str(which), names)}")

    def contains(self, cell: Cell) -> bool:
        """Whether the (column, row) is on the map."""
        columns, rows = self.size
        try:
            column, row = map(index, cell)
        except (TypeError, ValueError):
            raise BadType(
                f"{cell!r} is not a cell. Give (column, row), as `cell_at` does for a point."
            ) from None
        return 0 <= column < columns and 0 <= row < rows

    def get(self, cell: Cell, layer: str | int = 0) -> int:
        """The id at a (column, row), without its flips. Off the map it is 0."""
        tiles = self.layer(layer).tiles
        return int(tiles[cell[1], cell[0]]) & ID_BITS if self.contains(cell) else 0

    def tile(self, cell: Cell, layer: str | int = 0) -> Tile | None:
        """The Tile at a (column, row), or None where there is none."""
        return self.tileset.tiles.get(self.get(cell, layer))

    def set(self, cell: Cell, tile: int, layer: str | int = 0) -> None:
        """Put an id, with any flips, at a (column, row)."""
        if not self.contains(cell):
            raise BadValue(f"The cell {cell} is off the map of {self.size}. Check `contains`.")
        if tile:
            self.tileset[tile]
        self.layer(layer).tiles[cell[1], cell[0]] = tile

    def fill_light(self, colour: Colour = "white") -> NDArray[np.uint8]:
        """Give every cell that light, and return the `light` array to write to."""
        self.light = np.full((*self.tiles.shape, 4), rgba(colour), np.uint8)
        return self.light

    def traits(self, rows: slice = slice(None), columns: slice = slice(None)) -> NDArray[np.uint8]:
        """The `Trait` bits of a block of cells, over all the layers that block."""
        found = np.zeros(self.tiles[rows, columns].shape, np.uint8)
        for layer in self.layers:
            if layer.blocks:
                found |= self.tileset.traits(layer.tiles[rows, columns])
        return found

    def solid(self) -> NDArray[np.bool_]:
        """A new array, by [row, column], of the cells that hold a solid tile."""
        return (self.traits() & Trait.SOLID.value).astype(bool)

    def opaque(self) -> NDArray[np.bool_]:
        """A new array, by [row, column], of the cells that stop sight."""
        return (self.traits() & Trait.OPAQUE.value).astype(bool)

    def bounds(self, at: Position | None = None) -> Rect:
        """The part of the world that the cells cover, as for a Camera's `bounds`."""
        (columns, rows), (w, h) = self.size, self.cell_size
        if grid := self._staggered_grid():
            return Rect(*corner(at), *grid.span(columns, rows))
        if self.orientation == "isometric":
            return Rect(*corner(at), (columns + rows) * w / 2, (columns + rows) * h / 2)
        return Rect(*corner(at), columns * w, rows * h)

    def center_of(self, cell: Cell, at: Position | None = None) -> Point:
        """The world point in the middle of a (column, row)."""
        (column, row), (w, h), (left, top) = cell, self.cell_size, corner(at)
        if grid := self._staggered_grid():
            x, y = grid.corner_of(column, row)
            return left + x + w / 2, top + y + h / 2
        if self.orientation == "isometric":
            return left + (column - row + self.size[1]) * w / 2, top + (column + row + 1) * h / 2
        return left + (column + 0.5) * w, top + (row + 0.5) * h

    def cell_at(self, point: Position | Point, at: Position | None = None) -> Cell:
        """The (column, row) under a world point. It may be off the map."""
        (x, y), (left, top) = corner(point), corner(at)
        if self.orientation != "orthogonal" and (grid := self._staggered_grid()):
            return grid.cell_at(x - left, y - top)
        across, down = (x - left) / self.cell_size[0], (y - top) / self.cell_size[1]
        if self.orientation == "isometric":
            across -= self.size[1] / 2
            return floor(down + across), floor(down - across)
        return floor(across), floor(down)

    def neighbours(self, cell: Cell, diagonal: bool = False) -> list[Cell]:
        """The map's cells that share an edge with that one, or with `diagonal` a corner too."""
        self.contains(cell)
        if grid := self._staggered_grid():
            around = grid.neighbours(cell, diagonal)
        else:
            steps = [(0, -1), (-1, 0), (1, 0), (0, 1)]
            steps += [(-1, -1), (1, -1), (-1, 1), (1, 1)] * diagonal
            around = [(cell[0] + x, cell[1] + y) for x, y in steps]
        return [near for near in around if self.contains(near)]

    def _staggered_grid(self) -> StaggeredGrid | None:
        if self.orientation == "hexagonal":
            across = self.cell_size[self.stagger.endswith("rows")]
            side = across / 2 if self.hex_side is None else self.hex_side
            return StaggeredGrid(self.cell_size, self.stagger, side)
        is_staggered = self.orientation == "staggered"
        return StaggeredGrid(self.cell_size, self.stagger, 0) if is_staggered else None


def corner(at: Position | Point | None) -> Point:
    """A position as a point; a map without one is at (0, 0)."""
    return (at.x, at.y) if isinstance(at, Position) else at or (0, 0)


def _cell_size(tileset: Tileset, size: float | Point | None) -> Point:
    if size is None:
        first = next((tile for tile in tileset.tiles.values() if tile.frames), None)
        if first is None:
            raise BadValue("The tileset has no picture to take a size from. Give a cell_size.")
        size = first.size or first.frames[0].size
    w, h = size if isinstance(size, tuple | list) else (size, size)
    if not (0 < w < inf and 0 < h < inf):
        raise BadValue(f"The cell size is {size!r}. Give a width and a height above 0.")
    return w, h


DRAWERS[TileMap] = "engine.render.tiles:Tiles"
REGIONS[TileMap] = "engine.features.tiles.tile_bodies:TileBodies"
