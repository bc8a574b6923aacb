"""Turns worlds into a frame."""

from collections.abc import Iterable, Sequence
from math import ceil, floor
from typing import NamedTuple

import numpy as np

from engine.assets.colour import rgba
from engine.core.rect import Rect
from engine.core.world import World
from engine.features.drawing.camera import Camera
from engine.render.atlas import Atlas
from engine.render.batcher import Batcher
from engine.render.batchers import batchers_of
from engine.render.frame import Batch, Frame, Lens, Pane, Rgba, Triangles, to_pixels
from engine.render.glyphs import glyphs_in
from engine.render.tracker import Tracker


class _Stretch(NamedTuple):
    layer: float
    kind: int
    start: int
    stop: int
    batcher: Batcher


class Painter:
    """Builds frames whose images all lie in one atlas."""

    def __init__(self) -> None:
        self.atlas = Atlas()
        self._glyphs = glyphs_in(self.atlas)

    def frame(
        self,
        worlds: Iterable[tuple[World, float]],
        size: tuple[int, int],
        background: Rgba,
        darkness: float = 0,
    ) -> Frame:
        """Draw worlds over one another, each `alpha` of the way through its last tick."""
        frame = Frame(size, background)
        self._glyphs.start_frame()
        # Positions that aren't finite just don't show.
        with np.errstate(invalid="ignore", over="ignore"):
            for world, alpha in worlds:
                frame.panes += self._panes(world, alpha, size)
        if darkness:
            frame.panes.append(Pane(Rect(0, 0, *size), (0, 0, 0, round(darkness * 255)), []))
        return frame

    def _panes(self, world: World, alpha: float, size: tuple[int, int]) -> list[Pane]:
        tracker = world.cache(Tracker)
        tracker.update(world, alpha)
        in_world: list[_Stretch] = []
        on_screen: list[_Stretch] = []
        for batcher in batchers_of(world, self.atlas):
            for screen, layer, start, stop in batcher.prepare(world, alpha):
                item = _Stretch(layer, batcher.kind, start, stop, batcher)
                (on_screen if screen else in_world).append(item)
        for items in (in_world, on_screen):
            items.sort(key=lambda item: item[:3])

        whole, plain = Rect(0, 0, *size), Lens(1, (0, 0), size)
        panes = []
        for entity, camera in world.query(Camera):
            lens = _lens(camera, *tracker.cameras[entity])
            low, high = camera.layers or (-np.inf, np.inf)
            shown = [
                (item, lens.scrolled(camera.parallax.get(item.layer, 1)))
                for item in in_world
                if low <= item.layer <= high
            ]
            colour = None if camera.background is None else rgba(camera.background)
            panes.append(Pane(camera.pane, colour, _batches(shown)))
        rest = on_screen if panes else in_world + on_screen
        return [*panes, Pane(whole, None, _batches([(item, plain) for item in rest]))]


def _batches(items: Sequence[tuple[_Stretch, Lens]]) -> list[Batch | Triangles]:
    """Draw the items, asking for each unbroken stretch of one batcher at once."""
    batches: list[Batch | Triangles] = []
    start = None
    for index, (item, lens) in enumerate(items):
        start = item.start if start is None else start
        if index + 1 < len(items):
            following, next_lens = items[index + 1]
            if (following.batcher, following.start, next_lens) == (item.batcher, item.stop, lens):
                continue
        batches += item.batcher.batches(start, item.stop, lens)
        start = None
    return batches


def _lens(camera: Camera, x: float, y: float, zoom: float) -> Lens:
    """Snap the camera to whole screen pixels just as its target is snapped, within its bounds."""
    size = int(camera.size[0]), int(camera.size[1])
    center = to_pixels(np.array(camera.kept_inside((x, y), zoom)), zoom).tolist()
    origin = [int(center[axis]) - size[axis] // 2 for axis in (0, 1)]
    if bounds := camera.bounds:
        for axis in (0, 1):
            least = ceil(bounds[axis] * zoom - 0.5)
            most = floor((bounds[axis] + bounds[axis + 2]) * zoom + 0.5) - size[axis]
            if least <= most:
                origin[axis] = min(max(origin[axis], least), most)
    return Lens(zoom, (origin[0], origin[1]), size)
