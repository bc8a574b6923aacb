"""Reading an object: from the point that Tiled places it by to its centre and outline."""

from collections.abc import Callable

from engine.assets.maps.tiled.model import Shape, TiledObject, TiledText, TiledTile
from engine.assets.maps.tiled.properties import Properties
from engine.assets.maps.tiled.records import ObjectRecord, TextRecord, parse_colour
from engine.assets.maps.tileset import Tile
from engine.core.rect import Point, Rect
from engine.core.vec import unit_at

Projection = Callable[[Point], Point]
"""Where a step along the map's own axes leads on the screen."""


def read_object(
    record: ObjectRecord,
    properties: Properties,
    tile: TiledTile | None = None,
    origin: Point = (0, 0),
    isometric: Projection | None = None,
) -> TiledObject:
    """The object, on a layer whose own (0, 0) lies at the world point `origin`."""
    shape = _shape(record, tile)
    project = isometric or (lambda point: point)
    if tile:
        outline = _corners(_tile_box(record, tile, (0.5, 1) if isometric else (0, 1)))
    elif shape == "text":
        outline = _corners(Rect(0, 0, record.width, record.height))
    else:
        outline = [project(point) for point in _outline(record, shape)]
    xs, ys = zip(*outline, strict=True)
    left, top, right, bottom = min(xs), min(ys), max(xs), max(ys)
    x, y = project((record.x, record.y))
    # Rounded, as the maps in existing replays were.
    c, s = (round(part, 12) for part in unit_at(record.rotation)) if record.rotation else (1.0, 0.0)

    def placed(dx: float, dy: float) -> Point:
        return origin[0] + x + dx * c - dy * s, origin[1] + y + dx * s + dy * c

    return TiledObject(
        id=record.id,
        name=record.name,
        class_name=record.class_name or record.type or (tile.class_name if tile else ""),
        shape=shape,
        center=placed((left + right) / 2, (top + bottom) / 2),
        size=(right - left, bottom - top),
        rotation=record.rotation,
        points=tuple(placed(*point) for point in outline),
        properties=properties,
        visible=record.visible,
        alpha=record.opacity,
        tile=tile,
        flip_x=bool(record.gid & Tile.FLIP_X),
        flip_y=bool(record.gid & Tile.FLIP_Y),
        flip_diagonal=bool(record.gid & Tile.FLIP_DIAGONAL),
        text=_text(record.text) if record.text else None,
    )


def _shape(record: ObjectRecord, tile: TiledTile | None) -> Shape:
    marked: tuple[Shape, ...] = "text", "polygon", "polyline", "point", "ellipse", "capsule"
    return "tile" if tile else next((s for s in marked if getattr(record, s)), "rectangle")


def _outline(record: ObjectRecord, shape: Shape) -> list[Point]:
    if vertices := record.polygon or record.polyline:
        return [(vertex.x, vertex.y) for vertex in vertices]
    return [(0, 0)] if shape == "point" else _corners(Rect(0, 0, record.width, record.height))


def _tile_box(record: ObjectRecord, tile: TiledTile, usual_alignment: Point) -> Rect:
    w, h = abs(record.width) or tile.image.width, abs(record.height) or tile.image.height
    (across, down), (sx, sy) = tile.alignment or usual_alignment, tile.scale_to((w, h))
    return Rect(tile.offset[0] * sx - across * w, tile.offset[1] * sy - down * h, w, h)


def _corners(box: Rect) -> list[Point]:
    x, y, w, h = box
    return [(x, y), (x + w, y), (x + w, y + h), (x, y + h)]


def _text(record: TextRecord) -> TiledText:
    align = "left" if record.halign == "justify" else record.halign
    colour = parse_colour(record.color) or (0, 0, 0, 255)
    return TiledText(record.text, colour, record.pixelsize, record.wrap, align, record.valign)
