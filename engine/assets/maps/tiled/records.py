"""The records of Tiled's JSON format, with their defaults, and errors that say which is wrong.

A record's children stay raw until they are read, so that a fault is blamed on the nearest one.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from msgspec import Meta, Struct, ValidationError, convert, field

from engine.assets.colour import RGBA
from engine.core.errors import BadFile, BadValue

T = TypeVar("T")
Raw = dict[str, Any]
Number = Annotated[float, Meta(ge=-1e9, le=1e9)]
Whole = Annotated[int, Meta(ge=-(2**30), le=2**30)]
Count = Annotated[int, Meta(ge=0, le=2**30)]
Side = Annotated[int, Meta(ge=1, le=2**30)]
Gid = Annotated[int, Meta(ge=0, le=2**32 - 1)]

CURE = "Correct it, or save the file again from Tiled."


class Record(Struct):
    """What most records have. Tiled 1.9 alone wrote an object's or tile's `type` as `class`."""

    name: str = ""
    type: str = ""
    class_name: str = field(default="", name="class")
    properties: list[Raw] | Raw | None = None
    propertytypes: dict[str, str] = {}


class Pair(Struct):
    """A point or an offset."""

    x: Number = 0
    y: Number = 0


class MapRecord(Record, kw_only=True):
    """A map."""

    width: Count
    height: Count
    tilewidth: Side
    tileheight: Side
    orientation: str = "orthogonal"
    renderorder: Literal["right-down", "right-up", "left-down", "left-up"] = "right-down"
    staggeraxis: Literal["x", "y"] = "y"
    staggerindex: Literal["odd", "even"] = "odd"
    hexsidelength: Count = 0
    infinite: bool = False
    backgroundcolor: str = ""
    parallaxoriginx: Number = 0
    parallaxoriginy: Number = 0
    tilesets: list[Raw] = []
    layers: list[Raw] = []


class Chunk(Struct, kw_only=True):
    """A rectangle of a tile layer's cells."""

    x: Whole = 0
    y: Whole = 0
    width: Count
    height: Count
    data: str | list[Any] = ""


class LayerRecord(Record):
    """A layer of any kind."""

    visible: bool = True
    opacity: Number = 1
    tintcolor: str = ""
    mode: str = "normal"
    x: Number = 0
    y: Number = 0
    offsetx: Number = 0
    offsety: Number = 0
    parallaxx: Number = 1
    parallaxy: Number = 1
    layers: list[Raw] = []
    objects: list[Raw] = []
    draworder: Literal["topdown", "index"] = "topdown"
    image: str = ""
    transparentcolor: str = ""
    repeatx: bool = False
    repeaty: bool = False
    width: Count = 0
    height: Count = 0
    encoding: Literal["", "csv", "base64"] = ""
    compression: Literal["", "gzip", "zlib", "zstd"] = ""
    data: str | list[Any] | None = None
    chunks: list[Chunk] = []


class TextRecord(Struct):
    """What a text object says, and how."""

    text: str = ""
    pixelsize: Side = 16
    wrap: bool = False
    color: str = "#000000"
    halign: Literal["left", "center", "right", "justify"] = "left"
    valign: Literal["top", "center", "bottom"] = "top"


class ObjectRecord(Record):
    """An object, on a layer, in a template or among a tile's collision shapes."""

    id: Count = 0
    x: Number = 0
    y: Number = 0
    width: Number = 0
    height: Number = 0
    rotation: Number = 0
    opacity: Number = 1
    visible: bool = True
    gid: Gid = 0
    template: str = ""
    point: bool = False
    ellipse: bool = False
    capsule: bool = False
    polygon: list[Pair] | None = None
    polyline: list[Pair] | None = None
    text: TextRecord | None = None


class TemplateRecord(Struct):
    """An object template."""

    object: Raw
    tileset: Raw | None = None


class TilesetLink(Struct):
    """How a map or template refers to a tileset. Without a `source`, the tileset is in place."""

    firstgid: Count = 1
    source: str = ""


class TilesetRecord(Record):
    """A tileset. Before Tiled 1.2, tiles and their properties were tables keyed by id."""

    tilewidth: Count = 0
    tileheight: Count = 0
    margin: Count = 0
    spacing: Count = 0
    image: str = ""
    transparentcolor: str = ""
    tileoffset: Pair = field(default_factory=Pair)
    objectalignment: str = "unspecified"
    tilerendersize: Literal["tile", "grid"] = "tile"
    fillmode: Literal["stretch", "preserve-aspect-fit"] = "stretch"
    tiles: list[Raw] | dict[str, Raw] = []
    tileproperties: dict[str, Raw] = {}
    tilepropertytypes: dict[str, Raw] = {}


class FrameRecord(Struct):
    """A step of a tile's animation, in milliseconds."""

    tileid: Count
    duration: Count


class TileRecord(Record, kw_only=True):
    """What a tileset says about one tile."""

    id: Count
    image: str = ""
    transparentcolor: str = ""
    x: Count = 0
    y: Count = 0
    width: Count = 0
    height: Count = 0
    animation: list[FrameRecord] = []
    objectgroup: LayerRecord | None = None


def parse(raw: Any, kind: type[T], name: str = "value") -> T:
    """`raw` as that type, with XML's strings as numbers and flags. Raises `BadValue`."""
    try:
        return convert(raw, kind, strict=False)
    except ValidationError as error:
        problem, _, path = str(error).partition(" - at `$")
    if missing := re.search("missing required field `(.*)`", problem):
        where = f"Its {path.strip('.`')}" if path else "It"
        raise BadValue(f"{where} has no {missing[1]}. {CURE}")
    for key, index in re.findall(r"\.(\w+)|\[(\d+)\]", path):
        raw = raw[key or int(index)]
    name = path.strip(".`") if path.startswith(".") else name + path.strip("`")
    wanted = problem.partition(", got")[0].replace("`", "").replace("1000000000.0", "1e9")
    reason = "which Tiled doesn't write" if wanted.startswith("Invalid") else wanted.lower()
    raise BadValue(f"Its {name} is {raw!r:.40} ({reason}). {CURE}")


def parse_colour(text: str) -> RGBA | None:
    """A colour as Tiled writes it, with any alpha first. An unset one is None."""
    if not text:
        return None
    if not re.fullmatch("#?([0-9a-fA-F]{2}){3,4}", text):
        raise BadValue(f"{text!r:.40} is not a colour. Write #rrggbb or #aarrggbb.")
    a, r, g, b = bytes.fromhex(text.removeprefix("#").rjust(8, "f"))
    return r, g, b, a


@contextmanager
def blame(file: Path, what: str, raw: Raw) -> Iterator[None]:
    """Turn a `BadValue` into a `BadFile` that names the file and the record being read."""
    try:
        yield
    except BadValue as error:
        line = f"line {raw['line']}, " if isinstance(raw.get("line"), int) else ""
        label = f" {raw['id']!s:.20}" if "id" in raw and what in ("object", "tile") else ""
        label += f" {raw['name']!r:.80}" if raw.get("name") else ""
        raise BadFile(f"{file}, {line}{what}{label}: {error}") from None
