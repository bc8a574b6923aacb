"""Where entities are on the screen: their colliders' outlines, and which one is under a point."""

from collections.abc import Iterator
from itertools import islice
from math import inf

import numpy as np

from engine.assets.caches import bounded_cache
from engine.assets.images.image import Image
from engine.assets.images.mask import Mask
from engine.core.rect import Point, Rect
from engine.core.world import World
from engine.features.collision.bodies import Circle
from engine.features.collision.collider import Collider, collider_of
from engine.features.collision.convex import Convex
from engine.features.collision.shape_kinds import SHAPES
from engine.features.collision.spatial import entities_at, entities_in_rect, nearest
from engine.features.drawing.camera import Camera
from engine.features.drawing.shapes import draw_circle, draw_polygon, draw_rect
from engine.features.drawing.sprite import Sprite
from engine.features.motion.position import Position, Rotation
from engine.runtime.live.driver import Surface
from engine.tools.overlay import ACCENT, GOOD, Overlay

MOST_OUTLINES = 1000

_REACH = 8
"""How many game pixels from the mouse an entity with no extent may be."""


def entity_under(world: World, mouse: Point) -> int | None:
    """The smallest sprite or collider under a game pixel, or else a Position close to it."""
    camera = next((c for c in reversed(_cameras(world)) if c.pane.contains(mouse)), None)
    if camera is None:
        return None
    point, areas = camera.to_world(mouse), dict[int, float]()
    low, high = camera.layers or (-inf, inf)
    for entity, position, sprite in world.query(Position, Sprite):
        box = _extent(position, sprite)
        shows = sprite.visible and (sprite.screen or low <= sprite.layer <= high)
        if shows and box.contains(mouse if sprite.screen else point):
            areas[entity] = box.w * box.h
    for entity in entities_at(world, point):
        if _has_shape(world, entity):
            areas.setdefault(entity, 0)
    smallest = min(reversed(areas), key=areas.__getitem__, default=None)
    close = nearest(world, point, within=_REACH / camera.zoom)
    # A backdrop is under every point, so it counts only near its Position.
    is_backdrop = areas.get(smallest or 0, inf) > camera.view.w * camera.view.h / 4
    return close if is_backdrop else smallest


def draw_outlines(overlay: Overlay, surface: Surface, world: World, chosen: int | None) -> None:
    """Outline the colliders that each camera sees, and mark the chosen entity."""
    area = surface.game
    scale = area.w / world.size[0]
    for camera in _cameras(world):
        zoom = camera.zoom * scale

        def shown(x: float, y: float, camera: Camera = camera) -> Point:
            x, y = camera.to_screen((x, y))
            return area.x + x * scale, area.y + y * scale

        for collider in islice(_seen(world, camera), MOST_OUTLINES):
            colour = ACCENT if collider.entity == chosen else GOOD
            for left, top, right, bottom, shape in collider.bodies():
                w, h = (right - left) * zoom, (bottom - top) * zoom
                if isinstance(shape, Mask):
                    edge = Sprite(_edge(shape), anchor=(0, 0), scale=zoom, tint=colour, alpha=0.85)
                    overlay.world.spawn(
                        Position(*shown(left, top)), Rotation(-camera.degrees), edge
                    )
                elif isinstance(shape, Circle):
                    center = shown((left + right) / 2, (top + bottom) / 2)
                    draw_circle(overlay.world, center, w / 2, colour, outline=1)
                elif isinstance(shape, Convex):
                    corners = [shown(left + cx, top + cy) for cx, cy in shape.corners]
                    draw_polygon(overlay.world, corners, colour, outline=1)
                elif camera.degrees:
                    box = (left, top), (right, top), (right, bottom), (left, bottom)
                    draw_polygon(overlay.world, [shown(*at) for at in box], colour, outline=1)
                else:
                    draw_rect(overlay.world, (*shown(left, top), w, h), colour, outline=1)
        position, sprite = world.find(chosen, Position), world.find(chosen, Sprite)
        if position and not (sprite and sprite.screen):
            spot = shown(position.x, position.y)
            if area.contains(spot):
                draw_circle(overlay.world, spot, 3, ACCENT, outline=1)


def _cameras(world: World) -> list[Camera]:
    return [camera for _, camera in world.query(Camera)] or [Camera(world.size)]


def _seen(world: World, camera: Camera) -> Iterator[Collider]:
    seen = entities_in_rect(world, camera.view)
    return (collider_of(world, entity) for entity in seen if _has_shape(world, entity))


def _has_shape(world: World, entity: int) -> bool:
    """A query also finds maps, by their tiles."""
    return world.has(entity, Position) and any(world.has(entity, kind) for kind in SHAPES)


def _extent(position: Position, sprite: Sprite) -> Rect:
    (sx, sy), (ax, ay) = sprite.scale_xy, sprite.anchor
    w, h = sprite.image.width * sx, sprite.image.height * sy
    return Rect(position.x - ax * w, position.y - ay * h, w, h)


@bounded_cache
def _edge(mask: Mask) -> Image:
    """White on the mask's outermost pixels."""
    solid = mask.to_array()
    around = np.pad(solid, 1)
    inner = around[:-2, 1:-1] & around[2:, 1:-1] & around[1:-1, :-2] & around[1:-1, 2:]
    return Image(np.repeat((solid & ~inner)[:, :, None] * np.uint8(255), 4, axis=2))
