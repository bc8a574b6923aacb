"""A frame: plain arrays that say what to draw, ready for any backend.

A frame is a list of panes, and a pane is a list of batches. A batch draws one quad for each of
its instances. An instance is a position and the index of a look; a look is a region of the atlas
and how to show it. Looks seldom change, so little is uploaded on each frame.
"""

import struct
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.core.rect import Point, Rect
from engine.core.store.table import with_room

Rgba = tuple[int, int, int, int]
Column = NDArray[Any]

LOOK = np.dtype(
    [
        ("box", "f4", 4),  # the quad's left, top, width and height, from the instance's position
        ("region", "u2", 4),  # x, y, width and height in the atlas
        ("tint", "u1", 4),
        ("page", "u1"),
        ("flags", "u1"),
        ("flash", "u1"),
        ("spare", "u1"),
        ("clip", "f4", 4),  # left, top, right and bottom in the world; read only with CLIPPED
    ]
)
pack_look = struct.Struct("4f4H7Bx4f").pack
"""One look's bytes from its fields in order, without `spare`."""

FLIP_DIAGONAL, FLIP_Y, FLIP_X, ADDITIVE, CLIPPED = 1, 2, 4, 8, 16
CRISP = 32
"""In a smooth game, the look's pixels stay square when it is enlarged."""
MULTIPLY = 64
"""The look multiplies what is behind it, for which its batch must have a `Shading`."""
FINE = 128
"""The look was made for the window's own pixels, so it is never snapped to the game's."""
MOST_MIPMAPS = 6
FLIP_SHIFT = 29
"""An instance's look index carries its own three flips in its top bits, as Tiled's ids do."""


class Looks:
    """A table of looks. The backend uploads it again only after it has been written to."""

    def __init__(self) -> None:
        self.rows: NDArray[Any] = np.zeros(1, LOOK)
        self.version = 0
        self.clipped = False
        """Set this if any look has the CLIPPED flag."""
        self.multiplies = False
        """Set this if any look has the MULTIPLY flag."""
        self.shrunk = False
        """Set this if any look's box is half of its region or less."""

    def write(self, slots: NDArray[np.int64] | list[int], packed: bytes) -> None:
        """Put looks, as `pack_look` made them and joined, into those rows. The table grows."""
        if packed:
            self.rows = with_room(self.rows, int(np.max(slots)) + 1)
            self.rows.view("V48")[slots] = np.frombuffer(packed, "V48")
            self.version += 1


def to_pixels(world: Column, zoom: float) -> Column:
    """Snap world coordinates down to whole screen pixels."""
    # The nudge undoes rounding in the product. At zoom 1 there is none, and masks must agree.
    pixels: Column = np.floor(world if zoom == 1 else world * zoom + 1e-6)
    return pixels


class Lens(NamedTuple):
    """How a pane sees the world: a point p lands on the lens's pixel floor(p × zoom) − origin.

    A smooth lens doesn't round. Its pixels are still the game's, however large the window is.
    """

    zoom: float
    origin: tuple[float, float]
    size: tuple[int, int]
    density: float = 0
    """Real pixels to one of its own, if it is smooth; otherwise 0."""
    middle: Point = (0, 0)
    """Half the size of its camera."""
    inset: Point = (0, 0)
    """Where its camera's own corner is, if it was widened to fill a window or to turn."""
    turn: tuple[float, float, float, float] = (1, 0, 0, 0)
    """A cosine, a sine and a shift that take its pixels to the pane's. See `in_pane`."""

    @property
    def view(self) -> Rect:
        """The part of the world that shows."""
        zoom = self.zoom
        (x, y), (w, h) = self.origin, self.size
        return Rect(x / zoom, y / zoom, w / zoom, h / zoom)

    def scaled(self, world: Column) -> Column:
        """World coordinates or lengths in pixels, which are whole unless the lens is smooth."""
        return world * self.zoom if self.density else to_pixels(world, self.zoom)

    def in_pane(self, points: Column) -> Column:
        """Pairs of its own pixels as the pane's, which differ if the camera is turned."""
        c, s, x, y = self.turn
        return points @ np.array(((c, s), (-s, c))) + (x, y) if (c, s) != (1, 0) else points

    def project(self, xy: Column) -> Column:
        """Rows of world x and y as float32 pixels of the pane, snapped at full precision."""
        pixels = self.scaled(xy)
        if self.origin != (0, 0):
            pixels -= np.array(self.origin)[:, None]
        return pixels.astype(np.float32, order="C")

    def scrolled(self, factor: float | Point) -> "Lens":
        """The lens for a layer that scrolls at that rate."""
        if factor == 1:
            return self
        fx, fy = factor if isinstance(factor, tuple) else (factor, factor)
        # Only the camera's travel from where it starts is slowed, so zooming moves no layer.
        x, y = (
            start + (origin - start) * rate
            for origin, start, rate in zip(self.origin, self._start(), (fx, fy), strict=True)
        )
        return self._replace(origin=(x, y) if self.density else (round(x), round(y)))

    def _start(self) -> Point:
        """The origin that it has when it is centred on the world point `middle`."""
        (x, y), (dx, dy) = self.middle, self.inset
        return x * (self.zoom - 1) - dx, y * (self.zoom - 1) - dy


class Shading(NamedTuple):
    """How a batch is drawn, if not in the usual way."""

    multiplies: bool = False
    source: str | None = None
    """That of its material."""
    values: Looks | None = None
    """Uniforms, four floats each, in place of looks."""
    starts: Column | None = None
    """float32: the index of each instance's first uniform."""


class Shader(NamedTuple):
    """The source of a material or an effect, with its values of this moment."""

    source: str
    uniforms: bytes = b""
    """Four float32s for each, in the order in which they are declared."""
    reach: float = 0
    """What its `#pragma margin` or `#pragma blur` comes to, in pixels."""


@dataclass(slots=True)
class Batch:
    """One instanced draw. Columns are contiguous and of one length; None means the default.

    A column that is read-only is uploaded once and kept for as long as the array lives.
    """

    looks: Looks
    lens: Lens
    x: Column
    """float32, in the world; or whole pixels of the pane, with `projected`."""
    y: Column
    look: Column | None = None
    """uint32 rows of `looks`, with flips from FLIP_SHIFT up. The default is row 0."""
    degrees: Column | None = None
    scale: Column | None = None
    alpha: Column | None = None
    tint: Column | None = None
    """uint8, four to an instance. It multiplies the look's tint."""
    velocity: tuple[Column, Column] | None = None
    """float32 columns; each position is moved by these times `lead`."""
    lead: float = 0
    projected: bool = False
    seamless: bool = False
    """For tiles: no quad is snapped to pixels by itself, so neighbours share their edges."""
    gapless: bool = False
    """For sprites: at a zoom that isn't whole, sizes round up, so neighbours leave no gap."""
    wraps: bool = False
    """A quad that crosses an edge of its look's `clip` comes in again at the opposite one."""
    shading: Shading | None = None
    lit: bool = False
    """Whether the light of its pane falls on it."""


@dataclass(slots=True)
class Triangles:
    """Flat triangles: three vertices each, as float32 pane pixels and uint8 colours."""

    xy: Column
    colour: Column
    lit: bool = False


@dataclass(slots=True)
class Figures:
    """Antialiased boxes, in real pixels of the pane, with a uint8 colour for each."""

    boxes: Column
    """float32 rows: centre, half size, direction, radius of the corners, and border or 0."""
    colour: Column
    lit: bool = False


class Kind(IntEnum):
    """The order of drawing within one layer."""

    TILES = 0
    STILL = 1
    SPRITES = 2
    SWARMS = 3
    SHAPES = 4
    TEXT = 5


@dataclass(slots=True)
class Lighting:
    """What lights one pane. Its rows are measured from the top left of its map of occluders."""

    ambient: tuple[float, float, float]
    lights: Column
    occluders: Column
    axes: tuple[float, float, float, float]
    """Where a world unit along x, and one along y, go in the pane's pixels."""
    place: Point
    """The pane's pixel at which the rows' (0, 0) lies."""
    map_scale: float
    """The map's texels to a world unit."""
    map_size: tuple[int, int]
    normals: dict[Any, Column]
    """The pixels of the normal map for each region of the atlas that has one."""


@dataclass(slots=True)
class Pane:
    """A rectangle of the screen and what is drawn in it, back to front."""

    area: Rect
    background: Rgba | None
    batches: list[Batch | Triangles | Figures]
    lighting: Lighting | None = None


@dataclass(slots=True)
class Frame:
    """Everything that one picture needs, apart from the atlas."""

    size: tuple[int, int]
    background: Rgba
    panes: list[Pane] = field(default_factory=list)
    effects: Sequence[Shader] = ()
    """What to run over the finished picture, in order."""
    seconds: float = 0
    density: float = 1
    """Real pixels to a game pixel."""
    coarse: int = 0
    """How many of the first panes are drawn in game pixels all the same, and then enlarged."""

    @property
    def resolution(self) -> tuple[int, int]:
        """The size of the picture in real pixels."""
        w, h = self.size
        return max(1, round(w * self.density)), max(1, round(h * self.density))
