"""Tiles and tilesets: what the ids in a tile map stand for."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntFlag
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.assets.images.clip import Clip
from engine.assets.images.image import Image
from engine.assets.sizes import whole
from engine.core.errors import BadType, BadValue
from engine.core.outlines import Outline, checked_outline, convex_pieces
from engine.core.rect import Point

MAX_TILE_ID = (1 << 22) - 1
ID_BITS = (1 << 28) - 1
"""What is left of a cell's value once its flips and turns are taken off."""


@dataclass(frozen=True, slots=True)
class Tile:
    """A picture or animation for a cell, with its bottom left corner on the cell's."""

    FLIP_X = 1 << 31
    FLIP_Y = 1 << 30
    FLIP_DIAGONAL = TURN_60 = 1 << 29
    TURN_120 = 1 << 28

    look: Image | Clip | None
    """None draws nothing, as for an invisible wall."""
    solid: bool = False
    """Stops boxes and paths."""
    one_way: bool = False
    """Stops only boxes that come down on it from above."""
    opaque: bool | None = None
    """Stops sight. None means as `solid`."""
    offset: Point = (0, 0)
    """Moves the picture, not what it blocks."""
    size: Point | None = None
    """The size to draw it at. None is the picture's own."""
    properties: dict[str, Any] = field(default_factory=dict, hash=False)
    """The game's own facts about it."""
    shape: Sequence[Point] | Sequence[Sequence[Point]] | None = None
    """The part that stops boxes: an outline, or several, in pixels from the cell's top left.

    None is the whole cell. It counts only if the tile is `solid` or `one_way`.
    """
    ladder: bool = False
    """Platformers climb it. Make a ladder's top tile `one_way` too, to be stood on."""

    def __post_init__(self) -> None:
        if not isinstance(self.look, Image | Clip | None):
            raise BadType(f"A Tile shows an Image or a Clip, not {self.look!r}. Use Image.load.")
        if self.size is not None and not min(self.size) > 0:
            raise BadValue(f"A Tile's size is {self.size!r}. Give two numbers above 0.")
        if self.shape is not None:
            object.__setattr__(self, "shape", _outlines(self.shape))
            pieces_of(self)

    @property
    def frames(self) -> tuple[Image, ...]:
        """Every picture that it shows."""
        if isinstance(self.look, Clip):
            return self.look.frames
        return () if self.look is None else (self.look,)


def pieces_of(tile: Tile) -> tuple[Outline, ...]:
    """The tile's shape as convex polygons. There are none if it has no shape."""
    outlines = _outlines(tile.shape) if tile.shape else ()
    return tuple(piece for each in outlines for piece in convex_pieces(each, "A Tile's shape"))


def _outlines(shape: Any) -> tuple[Outline, ...]:
    try:
        is_several = hasattr(shape[0][0], "__iter__")
    except (TypeError, LookupError):
        raise BadType(f"A Tile's shape is {shape!r:.60}. Give a list of (x, y) corners.") from None
    return tuple(checked_outline(o, "A Tile's shape") for o in (shape if is_several else [shape]))


class Trait(IntFlag):
    """What a tile does, as the bits of `Tileset.traits`."""

    KNOWN = 1
    SOLID = 2
    ONE_WAY = 4
    OPAQUE = 8
    LADDER = 16


class _Derived:
    """Holds what a tileset works out from its tiles, which is not state."""

    __slots__ = ("__weakref__", "_traits")
    _traits: NDArray[np.uint8]


@dataclass(frozen=True, slots=True, init=False)
class Tileset(_Derived):
    """Tiles by id. A list, such as `image.grid(16, 16)`, is numbered from 1; 0 is always empty.

    A dict gives its own ids, which may have gaps. Ids in `solid` and `one_way` gain that trait.
    """

    tiles: dict[int, Tile] = field(hash=False)

    def __init__(
        self,
        tiles: Iterable[Tile | Image | Clip] | Mapping[int, Tile | Image | Clip],
        *,
        solid: Iterable[int] = (),
        one_way: Iterable[int] = (),
    ) -> None:
        if not isinstance(tiles, Iterable):
            raise BadType(f"A Tileset takes a list of tiles, not {tiles!r}. Use image.grid(w, h).")
        numbered: dict[int, Tile] = {}
        for number, tile in tiles.items() if isinstance(tiles, Mapping) else enumerate(tiles, 1):
            if not 1 <= whole(number, "tile id") <= MAX_TILE_ID:
                raise BadValue(f"A tile's id is {number}. Use 1 to {MAX_TILE_ID}; 0 is empty.")
            numbered[int(number)] = tile if isinstance(tile, Tile) else Tile(tile)
        object.__setattr__(self, "tiles", dict(sorted(numbered.items())))
        for number in solid:
            self.tiles[int(number)] = replace(self[number], solid=True)
        for number in one_way:
            self.tiles[int(number)] = replace(self[number], one_way=True)

    def __getitem__(self, number: int) -> Tile:
        """The tile with that id, whatever its flips. It is an error if there is none."""
        try:
            return self.tiles[int(number) & ID_BITS]
        except KeyError:
            known = f"from {min(self.tiles)} to {max(self.tiles)}" if self.tiles else "none"
            raise BadValue(
                f"The tileset has no tile {int(number) & ID_BITS}. Use one of its ids ({known})."
            ) from None

    def __len__(self) -> int:
        return len(self.tiles)

    def __repr__(self) -> str:
        return f"<Tileset of {len(self)}>"

    def traits(self, cells: NDArray[np.uint32]) -> NDArray[np.uint8]:
        """The `Trait` bits of each value in an array of cells. An unknown id has none."""
        try:
            table = self._traits
        except AttributeError:
            table = np.zeros(max(self.tiles, default=0) + 2, np.uint8)
            table[0] = Trait.KNOWN
            table[list(self.tiles)] = [_traits_of(tile) for tile in self.tiles.values()]
            object.__setattr__(self, "_traits", table)
        return table.take(cells & ID_BITS, mode="clip")

    def check(self, cells: NDArray[np.uint32]) -> None:
        """Refuse an array of cells that holds an id that the tileset lacks."""
        gapless = len(self) == next(reversed(self.tiles), 0)
        if not (gapless and cells.max() <= len(self)):
            for row in np.atleast_2d(cells):
                for unknown in row[self.traits(row) == 0][:1]:
                    self[unknown]


def _traits_of(tile: Tile) -> int:
    opaque = tile.solid if tile.opaque is None else tile.opaque
    blocking = 2 * bool(tile.solid) | 4 * bool(tile.one_way)
    return 1 | blocking | 8 * bool(opaque) | 16 * bool(tile.ladder)
