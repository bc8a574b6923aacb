"""LDtk's entities as objects, with their fields as properties and their tiles as pictures."""

from collections.abc import Iterable
from dataclasses import replace
from hashlib import sha256
from typing import Any

import numpy as np
from msgspec import Struct

from engine.assets.colour import rgba
from engine.assets.images.image import Image
from engine.assets.maps.ldtk.records import (
    Camel,
    EntityDefinition,
    EntityInstance,
    FieldInstance,
    Hex,
    TilesetRect,
    typed,
)
from engine.assets.maps.ldtk.tiles import ProjectTiles, plain_tile
from engine.assets.maps.tiled.limits import Allowance
from engine.assets.maps.tiled.model import TiledObject, TiledTile
from engine.assets.maps.tiled.properties import NO_PROPERTIES, Properties, file_property
from engine.assets.maps.tiled.records import Whole
from engine.assets.origins import recipe
from engine.assets.sizes import checked_size
from engine.core.errors import BadValue
from engine.core.rect import Point, Rect
from engine.core.vec import Vec

_PLAIN: dict[str, Any] = {"Int": int, "Float": float, "Bool": bool}


class _GridPoint(Struct):
    cx: Whole
    cy: Whole


class _Reference(Camel):
    entity_iid: str


def object_id(iid: str) -> int:
    """An entity's number. It comes from its iid alone, so no edit to the project changes it."""
    return int.from_bytes(sha256(iid.encode()).digest()[:6]) + 1


class EntityReader:
    """Reads the entities and fields of one project."""

    def __init__(
        self, definitions: Iterable[EntityDefinition], tiles: ProjectTiles, allowance: Allowance
    ) -> None:
        self._definitions = {each.uid: each for each in definitions}
        self._tiles, self._allowance = tiles, allowance
        self._pictures: dict[object, TiledTile | None] = {}

    def read(self, entity: EntityInstance, grid: int, offset: Point) -> TiledObject:
        """The entity, on a layer with that size of cell and that offset."""
        w, h = entity.width, entity.height
        left = offset[0] + entity.px[0] - entity.pivot[0] * w
        top = offset[1] + entity.px[1] - entity.pivot[1] * h
        key = entity.tile, entity.def_uid, entity.pivot, w, h
        try:
            if key not in self._pictures:
                self._pictures[key] = self._picture(entity)
            properties = self.fields(entity.field_instances, grid, offset)
        except BadValue as error:
            raise BadValue(f"In the entity {entity.identifier!r:.60}: {error}") from None
        return TiledObject(
            id=object_id(entity.iid),
            name=entity.iid,
            class_name=entity.identifier,
            shape="tile" if self._pictures[key] else "rectangle",
            center=(left + w / 2, top + h / 2),
            size=(w, h),
            rotation=0,
            points=((left, top), (left + w, top), (left + w, top + h), (left, top + h)),
            properties=properties,
            visible=True,
            alpha=1,
            tile=self._pictures[key],
            flip_x=False,
            flip_y=False,
            flip_diagonal=False,
            text=None,
            tags=entity.tags,
        )

    def fields(self, fields: list[FieldInstance], grid: int, offset: Point) -> Properties:
        """The fields as Python values. A point is the middle of its cell."""
        values = {}
        for each in fields:
            try:
                if each.type.startswith("Array<"):
                    kind, items = each.type[6:-1], typed(each.value or [], list)
                    values[each.identifier] = tuple(
                        self._value(kind, v, grid, offset) for v in items
                    )
                else:
                    values[each.identifier] = self._value(each.type, each.value, grid, offset)
            except BadValue as error:
                raise BadValue(f"In the field {each.identifier!r:.60}: {error}") from None
        return Properties(values) if values else NO_PROPERTIES

    def _value(self, kind: str, value: Any, grid: int, offset: Point) -> Any:
        if value is None:
            return None
        match kind:
            case "Color":
                return rgba(typed(value, Hex))
            case "Point":
                point = typed(value, _GridPoint)
                return Vec(point.cx + 0.5, point.cy + 0.5) * grid + offset
            case "EntityRef":
                return object_id(typed(value, _Reference).entity_iid)
            case "Tile":
                return self._tiles.part(typed(value, TilesetRect))
            case "FilePath":
                return file_property(typed(value, str))
        return typed(value, _PLAIN.get(kind, str))

    def _picture(self, entity: EntityInstance) -> TiledTile | None:
        (px, py), w, h = entity.pivot, entity.width, entity.height
        image = self._tiles.part(entity.tile) if entity.tile and w and h else None
        if image is None:
            return None
        definition = self._definitions.get(entity.def_uid) or EntityDefinition(-1)
        mode, (across, down) = definition.tile_render_mode, (w / image.width, h / image.height)
        scale = {"FitInside": min(across, down), "Cover": max(across, down)}.get(mode, 1)
        if mode in ("Repeat", "NineSlice"):
            self._allowance.spend(w * h, "pixels of images")
            borders = (
                [*definition.nine_slice_borders, 0, 0, 0, 0] if mode == "NineSlice" else [0] * 4
            )
            image = repeated(image, w, h, *borders[:4])
        elif mode in ("Cover", "FullSizeCropped"):
            cw, ch = (
                max(1, min(whole, round(side / scale)))
                for whole, side in zip(image.size, (w, h), strict=True)
            )
            self._allowance.spend(cw * ch, "pixels of images")
            x, y = (image.width - cw) * min(max(px, 0), 1), (image.height - ch) * min(max(py, 0), 1)
            image = image.crop(int(x), int(y), cw, ch)
        tile = plain_tile(0, image, "", NO_PROPERTIES)
        size = image.width * scale, image.height * scale
        if mode in ("Stretch", "Cover") or size == (w, h):
            return tile
        return replace(tile, box=Rect((w - size[0]) * px, (h - size[1]) * py, *size))


@recipe("LDtk.repeated")
def repeated(image: Image, w: int, h: int, top: int, right: int, bottom: int, left: int) -> Image:
    """The image at that size. What lies within its borders repeats."""
    checked_size(w, h)
    rows, columns = _repeats(image.height, h, top, bottom), _repeats(image.width, w, left, right)
    return Image(image.pixels[rows][:, columns])


def _repeats(old: int, new: int, before: int, after: int) -> Any:
    at = np.arange(new)
    middle = before + (at - before) % max(1, old - before - after)
    picked = np.where(at < before, at, np.where(at >= new - after, at + old - new, middle))
    return picked.clip(0, old - 1)
