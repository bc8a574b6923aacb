"""The parts of LDtk's JSON that a game needs. The editor's own settings are passed over unread."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from msgspec import DecodeError, Meta, Struct, ValidationError, convert, field
from msgspec.json import decode

from engine.assets.maps.tiled.documents import checked_json, read_map_file
from engine.assets.maps.tiled.records import Count, Number, Side, Whole
from engine.core.errors import BadFile, BadValue

T = TypeVar("T")
Share = Annotated[float, Meta(ge=0, le=1)]
Extent = Annotated[float, Meta(ge=0, le=1e9)]
GridValue = Annotated[int, Meta(ge=0, le=9999)]
GridSize = Annotated[int, Meta(ge=1, le=4096)]
Hex = Annotated[str, Meta(pattern="^#[0-9a-fA-F]{6}$")]

CURE = "Correct it, or save the project again from LDtk 1.0 or later."


class Camel(Struct, rename="camel"):
    """A record whose keys are in camel case."""


class TileInstance(Struct, gc=False):
    """A placed tile: its pixels in the layer, its id, flips and alpha."""

    px: tuple[Whole, Whole]
    t: Count
    f: Annotated[int, Meta(ge=0, le=3)] = 0
    a: Share = 1


class TilesetRect(Struct, rename="camel", frozen=True):
    """A rectangle of a tileset's image."""

    tileset_uid: int
    x: Count
    y: Count
    w: Side
    h: Side


class FieldInstance(Struct):
    """A field of an entity or a level."""

    identifier: str = field(name="__identifier")
    type: str = field(name="__type")
    value: Any = field(default=None, name="__value")


class EntityInstance(Camel, kw_only=True):
    """A placed entity. `px` is where its pivot is."""

    identifier: str = field(name="__identifier")
    iid: str
    px: tuple[Whole, Whole]
    width: Count
    height: Count
    pivot: tuple[Number, Number] = field(default=(0, 0), name="__pivot")
    tags: tuple[str, ...] = field(default=(), name="__tags")
    tile: TilesetRect | None = field(default=None, name="__tile")
    def_uid: int = -1
    field_instances: list[FieldInstance] = []


class LayerInstance(Camel, kw_only=True):
    """One layer of one level."""

    identifier: str = field(name="__identifier")
    type: Literal["IntGrid", "Entities", "Tiles", "AutoLayer"] = field(name="__type")
    columns: Side = field(name="__cWid")
    rows: Side = field(name="__cHei")
    grid_size: GridSize = field(name="__gridSize")
    opacity: Share = field(default=1, name="__opacity")
    x: Whole = field(default=0, name="__pxTotalOffsetX")
    y: Whole = field(default=0, name="__pxTotalOffsetY")
    tileset_uid: int | None = field(default=None, name="__tilesetDefUid")
    layer_def_uid: int
    visible: bool = True
    int_grid_csv: list[GridValue] = []
    auto_layer_tiles: list[TileInstance] = []
    grid_tiles: list[TileInstance] = []
    entity_instances: list[EntityInstance] = []


class BackgroundPlace(Camel):
    """Which part of a level's background image shows, and where."""

    top_left_px: tuple[Number, Number]
    scale: tuple[Extent, Extent]
    crop_rect: tuple[Number, Number, Extent, Extent]


class LevelRecord(Camel, kw_only=True):
    """A level. If it has a file of its own, its layers are only there."""

    identifier: str
    iid: str
    px_wid: Side
    px_hei: Side
    world_x: Whole = 0
    world_y: Whole = 0
    world_depth: Whole = 0
    colour: Hex = field(default="#000000", name="__bgColor")
    place: BackgroundPlace | None = field(default=None, name="__bgPos")
    bg_rel_path: str | None = None
    bg_pos: str | None = None
    bg_pivot_x: Share = 0.5
    bg_pivot_y: Share = 0.5
    external_rel_path: str | None = None
    field_instances: list[FieldInstance] = []
    layer_instances: list[LayerInstance] | None = None


class GridValueDefinition(Camel):
    """What one value of an IntGrid is called."""

    value: GridValue
    identifier: str | None = None
    color: Hex = "#000000"
    group_uid: int = 0


class GridGroup(Camel):
    """A group of IntGrid values."""

    uid: int
    identifier: str | None = None


class LayerDefinition(Camel):
    """What a layer is like in every level."""

    uid: int
    identifier: str
    type: str = field(default="", name="__type")
    grid_size: GridSize = 16
    int_grid_values: list[GridValueDefinition] = []
    int_grid_values_groups: list[GridGroup] = []
    parallax_factor_x: Number = 0
    parallax_factor_y: Number = 0
    tile_pivot_x: Share = 0
    tile_pivot_y: Share = 0


class EntityDefinition(Camel):
    """How a kind of entity shows its tile."""

    uid: int
    tile_render_mode: str = "FitInside"
    nine_slice_borders: list[Count] = []


class TileTag(Camel):
    """The tiles that are tagged with one value of an enum."""

    enum_value_id: str
    tile_ids: list[int]


class TileData(Camel):
    """One tile's custom text."""

    tile_id: int
    data: str


class TilesetDefinition(Camel):
    """A tileset. LDtk's own icons have no `rel_path`."""

    uid: int
    identifier: str
    tile_grid_size: GridSize
    px_wid: Count
    px_hei: Count
    rel_path: str | None = None
    spacing: Count = 0
    padding: Count = 0
    enum_tags: list[TileTag] = []
    custom_data: list[TileData] = []


class Definitions(Camel):
    """What the levels share."""

    layers: list[LayerDefinition] = []
    entities: list[EntityDefinition] = []
    tilesets: list[TilesetDefinition] = []


class WorldRecord(Camel):
    """Levels, and how they are laid out."""

    identifier: str = ""
    world_layout: str | None = None
    levels: list[LevelRecord] = []


class ProjectRecord(WorldRecord, kw_only=True):
    """A project. It is its own only world, unless it lists `worlds`."""

    json_version: str
    defs: Definitions
    worlds: list[WorldRecord] = []


def read_record(file: Path, kind: type[T]) -> T:
    """The project or level in the file. Raises `BadFile`."""
    try:
        return decode(checked_json(file, read_map_file(file)), type=kind)
    except ValidationError as error:
        raise BadFile(f"{file}: {_explained(error)}") from None
    except (DecodeError, ValueError) as error:
        raise BadFile(f"{file}: this is not JSON in UTF-8 ({error}). {CURE}") from None


def typed(value: Any, kind: type[T]) -> T:
    """A field's value as that type. Raises `BadValue`."""
    try:
        return convert(value, kind)
    except ValidationError as error:
        raise BadValue(_explained(error)) from None


def _explained(error: ValidationError) -> str:
    problem, _, path = str(error).partition(" - at `$")
    where = path.strip(".`")
    if missing := re.search("missing required field `(.*)`", problem):
        return f"{where or 'It'} has no {missing[1]}. {CURE}"
    problem = " ".join(problem.replace("`", "").split())[:120]
    return f"{where or 'It'} is wrong ({problem[0].lower()}{problem[1:]}). {CURE}"
