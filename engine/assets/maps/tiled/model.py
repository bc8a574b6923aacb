"""The layers, objects and tiles of a Tiled map or an LDtk level: immutable, in world pixels."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from engine.assets.colour import RGBA
from engine.assets.images.clip import Clip
from engine.assets.images.image import Image
from engine.assets.maps.tiled.properties import Properties
from engine.core.rect import Point, Rect

Shape = Literal["rectangle", "ellipse", "capsule", "point", "polygon", "polyline", "tile", "text"]


@dataclass(frozen=True, slots=True)
class TiledTile:
    """A tile of a tileset, with its tileset's rules for drawing it."""

    id: int
    """Its number within its tileset, from 0."""
    image: Image
    class_name: str
    properties: Properties
    clip: Clip | None
    """Its animation, if it has one."""
    shapes: tuple[TiledObject, ...]
    """What was drawn in Tiled's collision editor, from the image's top left corner."""
    offset: Point
    alignment: Point | None
    """The point of a tile object that its position names, from (0, 0) to (1, 1), if stated."""
    fills_cell: bool
    """On a tile layer it is drawn at the size of the map's cells, not at its own."""
    keeps_aspect: bool
    """At another size it is fitted, not stretched."""
    box: Rect | None = None
    """Where an LDtk entity's picture lies, from the top left of the entity. None fills it."""

    def scale_to(self, size: Point) -> Point:
        """The factors by which its image is drawn in a box of that size."""
        x, y = size[0] / self.image.width, size[1] / self.image.height
        return (min(x, y), min(x, y)) if self.keeps_aspect else (x, y)


@dataclass(frozen=True, slots=True)
class TiledText:
    """What a text object says, and how. `height` is the font's, in pixels."""

    text: str
    colour: RGBA
    height: int
    wrap: bool
    align: Literal["left", "center", "right"]
    valign: Literal["top", "center", "bottom"]


@dataclass(frozen=True, slots=True, kw_only=True)
class TiledObject:
    """An object, with what it inherits from its template and its tile filled in."""

    id: int
    name: str
    class_name: str
    shape: Shape
    center: Point
    """The middle of its box, where Tiled shows it, whatever point Tiled places it by."""
    size: Point
    """The width and height of its box, before rotation."""
    rotation: float
    """Degrees clockwise about `center`."""
    points: tuple[Point, ...]
    """The vertices of a polygon, polyline or point, or else the four corners; rotation included."""
    properties: Properties
    visible: bool
    alpha: float
    tile: TiledTile | None
    flip_x: bool
    flip_y: bool
    flip_diagonal: bool
    text: TiledText | None
    tags: tuple[str, ...] = ()
    """An LDtk entity's tags."""


@dataclass(frozen=True, slots=True, eq=False)
class TiledLayer:
    """A tile, object or image layer, with the settings of the groups around it worked in."""

    name: str = ""
    kind: Literal["tiles", "objects", "image", "group"] = "group"
    groups: tuple[TiledLayer, ...] = field(default=(), repr=False)
    """The groups that it lies in, outermost first."""
    class_name: str = ""
    properties: Properties = field(default_factory=Properties)
    """Its own, and those of its groups."""
    visible: bool = True
    alpha: float = 1
    tint: RGBA = (255, 255, 255, 255)
    offset: Point = (0, 0)
    parallax: Point = (1, 1)
    blend: str = "normal"
    cells: NDArray[np.uint32] | None = field(default=None, repr=False)
    """A tile layer's read-only gids, with their flips, by [row, column] of the map's `area`."""
    objects: tuple[TiledObject, ...] = field(default=(), repr=False)
    """An object layer's objects, in drawing order. Its offset is already in their positions."""
    image: Image | None = None
    """An image layer's picture, whose top left corner is at `offset`."""
    repeat: tuple[bool, bool] = (False, False)
    """Whether the picture repeats across and down."""
    scale: Point = (1, 1)
    """How much the picture is stretched."""
    cell_size: tuple[int, int] | None = None
    """The size of its cells, if the layer has a grid of its own, as in LDtk."""
    values: NDArray[np.uint32] | None = field(default=None, repr=False)
    """An IntGrid's read-only values by [row, column]; 0 is empty."""
    stacked: bool = False
    """It holds more tiles of the editor's layer below it, and shares its place in the order."""
