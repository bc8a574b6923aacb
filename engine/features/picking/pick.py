"""The top thing that is drawn at a point on the screen."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from engine.assets.images.image import Image
from engine.core.checks import check_class, numbers
from engine.core.rect import Point, Rect
from engine.core.vec import Vec
from engine.core.world import World
from engine.features.drawing.camera import Camera
from engine.features.drawing.inherited import Inherited
from engine.features.drawing.sprite import Sprite, YSorted
from engine.features.drawing.text import ALIGN, VALIGN, Text
from engine.features.motion.position import Position, Rotation, Still
from engine.features.motion.wrap import ScreenWrap
from engine.features.swarms.particles import Cloud
from engine.features.swarms.swarm import Swarm
from engine.features.tiles.tilemap import TileMap
from engine.features.ui.tree import dialogs, tree_of, widget_at

Hit = tuple[float, int, float, int]
"""A layer, the order of kinds within it, a place among those of that kind, and an entity."""
Lookup = Callable[[bool, float, Any], Point | None]
"""Where the point is for a thing, from its `screen`, layer and parallax; None if it isn't seen."""

_TILES, _STILL, _SPRITES, _SWARMS, _WIDGETS, _TEXT = range(6)


def pick(world: World, point: Position | Point, kind: type | None = None) -> int | None:
    """The entity that is drawn on top at a point on the screen, such as `world.input.mouse`.

    It finds widgets, text, the opaque pixels of sprites and swarms, and maps' tiles, through any
    camera. With a `kind`, only entities with that component count. Gives None for nothing.
    """
    x, y = at = numbers(point, "(x, y)", "The point to pick at")
    if kind is not None:
        check_class(kind)

    def top(lookup: Lookup, *others: Hit) -> int | None:
        hits = [*others, *(hit for find in _FINDERS for hit in find(world, lookup))]
        wanted = [hit for hit in hits if kind is None or world.has(hit[3], kind)]
        return max(wanted)[3] if wanted else None

    cameras = [camera for _, camera in world.query(Camera)]
    found = top(lambda screen, *_: (x, y) if screen else None, *_widgets(world, (x, y)))
    if found is None and not cameras:
        return top(lambda screen, *_: None if screen else (x, y))
    # In a game that expands, the panes at its edges go on into the margins.
    w, h = world.size
    within = min(max(x, 0), w - 1), min(max(y, 0), h - 1)
    for camera in reversed(cameras):
        if found is None and (camera.pane.contains(at) or camera.pane.contains(within)):
            found = top(_through(camera, (x, y)))
            if camera.background is not None:
                break
    return found


def _through(camera: Camera, point: Point) -> Lookup:
    (x, y), view = camera.to_world(point), camera.view
    low, high = camera.layers or (-np.inf, np.inf)

    def lookup(screen: bool, layer: float, parallax: Any) -> Point | None:
        if screen or not low <= layer <= high:
            return None
        rate = camera.parallax.get(layer, 1)
        if rate == 1 == parallax:
            return x, y
        (a, b), (c, d) = (f if isinstance(f, tuple) else (f, f) for f in (rate, parallax))
        # The view's corner as it would be at zoom 1, since zooming doesn't scroll a layer.
        left, top = view.center[0] - camera.size[0] / 2, view.center[1] - camera.size[1] / 2
        return x - left * (1 - a * c), y - top * (1 - b * d)

    return lookup


def _widgets(world: World, point: Point) -> Iterator[Hit]:
    tree = tree_of(world)
    if (entity := widget_at(world, point, tree)) is not None:
        layers = {each: widget.layer for each, widget, _ in dialogs(world)}
        yield layers[entity] if entity in layers else tree.nodes[entity].layer, _WIDGETS, 0, entity


def _local(world: World, entity: int, position: Position, point: Point) -> Point:
    """The point from the entity's position, before it was turned."""
    dx, dy = point[0] - position.x, point[1] - position.y
    if wrap := world.find(entity, ScreenWrap):
        if not wrap.area.contains(point):
            return np.inf, np.inf
        _, _, w, h = wrap.area
        dx, dy = (dx + w / 2) % w - w / 2, (dy + h / 2) % h - h / 2
    turn = world.find(entity, Rotation)
    return Vec(dx, dy).rotated(-turn.degrees) if turn and turn.degrees else (dx, dy)


def _is_opaque(image: Image, u: float, v: float) -> bool:
    inside = 0 <= u < image.width and 0 <= v < image.height
    return inside and bool(image.region(int(u), int(v), 1, 1)[0, 0, 3])


def _sprites(world: World, lookup: Lookup) -> Iterator[Hit]:
    by_y = world._resources.get(YSorted, YSorted(())).layers
    wrapping, heirs = world._members.get(ScreenWrap, ()), world._members.get(Inherited, ())
    for entity, position, own in world.query(Position, Sprite):
        sprite = world.get(entity, Inherited).sprite(own) if entity in heirs else own
        if (point := lookup(sprite.screen, sprite.layer, 1)) is None:
            continue
        (sx, sy), (ax, ay), (w, h) = sprite.scale_xy, sprite.anchor, sprite.image.size
        reach = w * sx * (abs(ax) + 1) + h * sy * (abs(ay) + 1)
        near = abs(point[0] - position.x) <= reach >= abs(point[1] - position.y)
        if (near or entity in wrapping) and sprite.visible and sprite.alpha > 0 and sx and sy:
            dx, dy = _local(world, entity, position, point)
            # A hair inward, so that a flipped pixel keeps its left and top edges.
            u = ax * w + (dx + 1e-9) / (-sx if sprite.flip_x else sx)
            v = ay * h + (dy + 1e-9) / (-sy if sprite.flip_y else sy)
            if _is_opaque(sprite.image, u, v):
                rank = _STILL if world.has(entity, Still) else _SPRITES
                yield sprite.layer, rank, position.y if sprite.layer in by_y else 0, entity


def _texts(world: World, lookup: Lookup) -> Iterator[Hit]:
    for entity, position, own in world.query(Position, Text):
        text = world.get(entity, Inherited).text(own) if world.has(entity, Inherited) else own
        point = lookup(text.screen, text.layer, 1)
        if point is not None and text.visible and text.alpha > 0:
            (w, h), (dx, dy) = text.size, text.offset
            area = Rect(dx - w * ALIGN[text.align], dy - h * VALIGN[text.valign], w, h)
            if area.contains(_local(world, entity, position, point)):
                yield text.layer, _TEXT, 0, entity


def _tiles(world: World, lookup: Lookup) -> Iterator[Hit]:
    for entity, tilemap in world.query(TileMap):
        for layer in tilemap.layers:
            point = lookup(False, layer.layer, layer.parallax)
            if point is not None and layer.visible and layer.alpha > 0:
                moved = point[0] - layer.offset[0], point[1] - layer.offset[1]
                column, row = cell = tilemap.cell_at(moved, world.find(entity, Position))
                if tilemap.contains(cell) and layer.tiles[row, column]:
                    yield layer.layer, _TILES, 0, entity


def _swarms(world: World, lookup: Lookup) -> Iterator[Hit]:
    """Particles are only decoration, so they hide nothing."""
    for entity, swarm in world.query(Swarm, without=(Cloud,)):
        point = lookup(swarm.screen, swarm.layer, 1)
        if point is None or not swarm.visible or not len(swarm):
            continue
        columns, dx, dy = swarm.columns, point[0] - swarm.x, point[1] - swarm.y
        reach = max(sum(image.size) for image in swarm.images) * np.abs(columns.get("scale", 1))
        for index in np.flatnonzero((np.abs(dx) <= reach) & (np.abs(dy) <= reach)).tolist():
            frame, degrees, scale, alpha = (
                columns[name][index].item() if name in columns else blank
                for name, blank in (("frame", 0), ("degrees", 0), ("scale", 1), ("alpha", 1))
            )
            image = swarm.images[frame % len(swarm.images)]
            u, v = Vec(float(dx[index]), float(dy[index])).rotated(-degrees) / (scale or 1)
            if scale and alpha > 0 and _is_opaque(image, u + image.width / 2, v + image.height / 2):
                yield swarm.layer, _SWARMS, 0, entity
                break


_FINDERS = _sprites, _texts, _tiles, _swarms
