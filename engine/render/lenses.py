"""Where a pane lies in the picture, and the lens through which it sees the world."""

from functools import lru_cache
from math import ceil, cos, floor, radians, sin
from typing import NamedTuple

import numpy as np

from engine.core.rect import Rect
from engine.features.drawing.camera import Camera
from engine.render.frame import Lens, to_pixels
from engine.render.letterbox import Size


class Display(NamedTuple):
    """How a game's picture is drawn for one window."""

    smooth: bool | str = False
    """As in `Game`."""
    density: float = 1
    """Real pixels to a game pixel, for whatever is smooth."""
    margins: Size = (0, 0)
    """How many game pixels the picture has beyond the game's size, on each side."""


@lru_cache(maxsize=4)
def screen_lens(size: Size, display: Display) -> Lens:
    """The lens for what is placed in game pixels. It covers the whole picture."""
    (w, h), (mx, my) = size, display.margins
    density = display.density if display.smooth is True else 0
    return Lens(1, (-mx, -my), (w + 2 * mx, h + 2 * my), density, (w // 2, h // 2), (mx, my))


def camera_view(
    camera: Camera, pose: tuple[float, ...], size: Size, display: Display
) -> tuple[Rect, Lens]:
    """A camera's pane and lens, at this frame's centre, zoom and angle."""
    x, y, zoom, degrees = pose
    (left, top), w, h = camera.origin, int(camera.size[0]), int(camera.size[1])
    center = camera.kept_inside((x, y), zoom)
    if display.smooth is True:
        origin = center[0] * zoom - w / 2, center[1] * zoom - h / 2
        lens = Lens(zoom, origin, (w, h), display.density, (w / 2, h / 2))
    else:
        lens = Lens(zoom, _snapped(camera, center, zoom, (w, h)), (w, h), 0, (w // 2, h // 2))
    if not degrees and display.margins == (0, 0):
        return camera.pane, lens
    # A pane that reaches an edge of the game reaches that edge of the picture.
    mx, my = display.margins
    before = mx * (left <= 0), my * (top <= 0)
    w += before[0] + mx * (left + w >= size[0])
    h += before[1] + my * (top + h >= size[1])
    lens = _widened(lens, before, (w, h))
    pane = Rect(left + mx - before[0], top + my - before[1], w, h)
    return pane, _turned(lens, degrees) if degrees else lens


def _snapped(camera: Camera, center: tuple[float, float], zoom: float, size: Size) -> Size:
    """Snap the camera to whole screen pixels just as its target is snapped, within its bounds."""
    x, y = to_pixels(np.array(center), zoom).tolist()
    origin = [int(x) - size[0] // 2, int(y) - size[1] // 2]
    if (bounds := camera.bounds) and not camera.degrees:
        for axis in (0, 1):
            least = ceil(bounds[axis] * zoom - 0.5)
            most = floor((bounds[axis] + bounds[axis + 2]) * zoom + 0.5) - size[axis]
            if least <= most:
                origin[axis] = min(max(origin[axis], least), most)
    return origin[0], origin[1]


def _widened(lens: Lens, before: Size, size: Size) -> Lens:
    (x, y), (dx, dy) = lens.origin, before
    inset = lens.inset[0] + dx, lens.inset[1] + dy
    return lens._replace(origin=(x - dx, y - dy), size=size, inset=inset)


def _turned(lens: Lens, degrees: float) -> Lens:
    """An upright lens that takes in all that the turned pane shows, and how to turn it."""
    c, s = round(cos(radians(degrees)), 12), round(sin(radians(degrees)), 12)
    px, py, (w, h) = lens.middle[0] + lens.inset[0], lens.middle[1] + lens.inset[1], lens.size
    corners = [(x - px, y - py) for x in (0, w) for y in (0, h)]
    xs, ys = [px + x * c - y * s for x, y in corners], [py + x * s + y * c for x, y in corners]
    left, top = floor(min(xs)), floor(min(ys))
    dx, dy = left - px, top - py
    wide = _widened(lens, (-left, -top), (ceil(max(xs)) - left, ceil(max(ys)) - top))
    return wide._replace(turn=(c, -s, px + dx * c + dy * s, py - dx * s + dy * c))
