"""What an Aseprite file holds, with its pixels still packed."""

from dataclasses import dataclass, field
from typing import NamedTuple

Box = tuple[int, int, int, int]

DIRECTIONS = "forward", "reverse", "pingpong", "pingpong_reverse"
CURE = "Save it again from Aseprite."


@dataclass(slots=True, eq=False)
class Layer:
    """A layer or a group. `groups` are those that it is in, outermost first."""

    name: str
    index: int
    groups: tuple["Layer", ...]
    is_group: bool
    visible: bool
    background: bool
    mode: str
    opacity: int
    tileset: int | None

    @property
    def path(self) -> str:
        """Its name after those of its groups, as in "body/arm"."""
        return "/".join(layer.name for layer in (*self.groups, self))


class TileBits(NamedTuple):
    """How many bytes a cell of a tile map takes, and which of its bits mean what."""

    size: int
    number: int
    flip_x: int
    flip_y: int
    flip_diagonal: int


@dataclass(slots=True, eq=False)
class Content:
    """Pixels, or with `tile_bits` the cells of a tile map. Linked cels share one."""

    width: int
    height: int
    data: memoryview
    compressed: bool = True
    tile_bits: TileBits | None = None


class Cel(NamedTuple):
    """What one layer shows in one frame."""

    layer: Layer
    x: int
    y: int
    opacity: int
    z_index: int
    content: Content


class Tiles(NamedTuple):
    """A tileset: its tiles one under another, or None if they are in another file."""

    width: int
    height: int
    content: Content | None


@dataclass(slots=True)
class SpriteFrame:
    """Cels by the index of their layer, and 256 RGBA colours."""

    milliseconds: int
    palette: bytes
    cels: dict[int, Cel] = field(default_factory=dict)


class FrameTag(NamedTuple):
    """A run of frames. It plays `repeat` times, or for ever if that is 0."""

    name: str
    first: int
    last: int
    direction: str = "forward"
    repeat: int = 0


class SliceKey(NamedTuple):
    """Where a slice is from one frame on. Its centre and pivot count from its own corner."""

    frame: int
    bounds: Box
    center: Box | None
    pivot: tuple[int, int] | None


@dataclass(slots=True)
class SliceTrack:
    """A slice through all the frames."""

    name: str
    keys: list[SliceKey]
    text: str = ""


@dataclass(slots=True)
class SpriteFile:
    """A sprite. `pixel_bytes` is 4 for RGBA, 2 for grey and 1 for indexed colour."""

    width: int
    height: int
    pixel_bytes: int
    clear_index: int
    layers: list[Layer] = field(default_factory=list)
    frames: list[SpriteFrame] = field(default_factory=list)
    tilesets: dict[int, Tiles] = field(default_factory=dict)
    tags: list[FrameTag] = field(default_factory=list)
    slices: list[SliceTrack] = field(default_factory=list)
    composes_groups: bool = False
    """Whether a group is flattened first, and then drawn with its own opacity and mode."""
