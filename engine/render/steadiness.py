"""Keeps hard pixels from shivering.

Two things that move together cross from one pixel to the next at different moments, so rounding
each by itself makes the gap between them flicker. Here one is rounded, and then the gap.
"""

from math import floor

import numpy as np

from engine.core.world import World
from engine.features.animation.parent import Parent
from engine.features.drawing.camera import Camera
from engine.features.drawing.sprite import Sprite
from engine.features.drawing.text import Text
from engine.features.motion.position import Position, placed
from engine.render.frame import to_pixels
from engine.render.tracker import Pose, Tracker

_NUDGE = 1e-6


class _LastFrame:
    """Where each trailing camera was, and the pixel that it was drawn at."""

    def __init__(self) -> None:
        self.tick = -1
        self.cameras: dict[int, tuple[Pose, list[int]]] = {}


def steady(world: World, tracker: Tracker, is_live: bool) -> None:
    """Move this frame's children and trailing cameras to the pixels that they are to show at."""
    trailing = [
        (entity, camera, camera.target, tracker.point(world, camera.target))
        for entity, camera in (world.query(Camera) if tracker.cameras else ())
        if (camera.smoothing or any(camera.dead_zone)) and camera.following
        if camera.target is not None and world.has(camera.target, Position)
    ]
    if Parent in world._members:
        _steady_children(world, tracker)
    if not trailing:
        return
    last = world.cache(_LastFrame) if is_live else _LastFrame()
    earlier = last.cameras if 0 <= world.tick - last.tick <= 2 else {}
    last.tick, last.cameras, tracker.cameras = world.tick, {}, dict(tracker.cameras)
    for entity, camera, target, place in trailing:
        pose = tracker.cameras[entity]
        shown = to_pixels(np.array(tracker.point(world, target)), pose.zoom).tolist()
        if not np.isfinite(shown).all():
            continue
        pixel = [_camera_pixel(camera, pose, axis, place[axis], shown[axis]) for axis in (0, 1)]
        if entity in earlier and earlier[entity][0].zoom == pose.zoom:
            was, drawn = earlier[entity]
            for axis in (0, 1):
                # While the gap grows, rounding it could send the scenery a pixel the wrong way.
                step = pixel[axis] - drawn[axis]
                if abs(step) == 1 and step * (pose[axis] - was[axis]) <= 0:
                    pixel[axis] = drawn[axis]
        last.cameras[entity] = pose, pixel
        x, y = ((side + 0.5) / pose.zoom for side in pixel)
        tracker.cameras[entity] = pose._replace(x=x, y=y)


def _camera_pixel(camera: Camera, pose: Pose, axis: int, target: float, shown: float) -> int:
    gap = (target - pose[axis]) * pose.zoom
    nearer = [pose.x, pose.y]
    nearer[axis] += gap * _NUDGE
    is_held = camera.kept_inside((nearer[0], nearer[1]), pose.zoom)[axis] != nearer[axis]
    if is_held or abs(gap) < camera.dead_zone[axis] / 2 - _NUDGE:
        return floor(pose[axis] * pose.zoom + _NUDGE)
    # A gap that settles on half a pixel must not cross it by a rounding error.
    return int(shown) - round(gap * (1 - _NUDGE))


def _steady_children(world: World, tracker: Tracker) -> None:
    table = placed(world)
    slots, _, links = table.having(Parent)
    if not links:
        return
    roots = np.arange(len(table))
    parents = table.slots_of(np.array([link.entity for link in links]))
    roots[slots] = np.where(parents < 0, slots, parents)
    for _ in range(len(links).bit_length()):
        roots[slots] = roots[roots[slots]]
    # The first camera's pixels are the ones that count.
    zoom = np.full(len(slots), next((pose.zoom for pose in tracker.cameras.values()), 1.0), float)
    if zoom[0] != 1:
        looks = zip(table.pick(Sprite, slots), table.pick(Text, slots), strict=True)
        zoom[[getattr(sprite or text, "screen", False) for sprite, text in looks]] = 1
    xy = tracker.xy = tracker.xy.copy()
    root, nudge = xy[:, roots[slots]], _NUDGE * (zoom != 1)
    gap = np.floor((xy[:, slots] - root) * zoom + _NUDGE)
    xy[:, slots] = (np.floor(root * zoom + nudge) + gap + 0.5) / zoom
