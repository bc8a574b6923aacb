"""Cameras: which part of the world shows, and where on the screen."""

from dataclasses import dataclass, field
from math import isfinite
from typing import Any

from engine.assets.colour import rgba
from engine.core.checks import number, numbers
from engine.core.errors import BadType, BadValue
from engine.core.forgotten import NEEDS_SYSTEM
from engine.core.jumps import WATCHERS, Jumper, has_jumped, note_jump
from engine.core.rect import Point, Rect
from engine.core.schedule import drives
from engine.core.systems import SPAWNED
from engine.core.ticks import to_ticks
from engine.core.vec import Vec, unit_at
from engine.core.world import World
from engine.features.motion.position import Position
from engine.features.motion.wrap import ScreenWrap

_FORMS = {
    "size": "(w, h)",
    "bounds": "(x, y, w, h)",
    "center": "(x, y)",
    "origin": "(x, y)",
    "dead_zone": "(w, h)",
    "zoom_limits": "(least, greatest)",
    "layers": "(lowest, highest)",
}


@dataclass(slots=True)
class Shake:
    """A camera's shake in progress."""

    strength: float = 0
    ticks: int = 0
    left: int = 0
    offset: Point = (0, 0)


@dataclass(slots=True)
class Camera(Jumper):
    """A view of the world. Cameras draw in spawn order; with none, world and screen are one."""

    size: tuple[int, int]
    """The size of its pane, in screen pixels."""
    zoom: float = 1
    """Screen pixels to a world unit."""
    bounds: Rect | None = None
    """Nothing outside this shows. On an axis where the view is larger, it is centred."""
    target: int | None = None
    """The entity that `camera_follow` keeps centred. When it goes, the camera stays put."""
    center: Point = field(default=None)  # type: ignore[assignment]
    """The world point in the middle of the pane. It starts with (0, 0) at the top left."""
    origin: tuple[int, int] = (0, 0)
    """The top left corner of its pane on the screen."""
    smoothing: float = 0
    """About how many seconds the camera trails its target by."""
    dead_zone: Point = (0, 0)
    """The size, in screen pixels, of a middle area in which the target moves freely."""
    zoom_limits: Point | None = None
    """The least and greatest zoom. A zoom set outside them goes to the nearer one."""
    layers: Point | None = None
    """The lowest and highest layer that it shows; None shows all."""
    parallax: dict[float, float | Point] = field(default_factory=dict)
    """How fast each listed layer scrolls: 0 is fixed, 1 goes with the world."""
    background: str | tuple[int, ...] | None = None
    """A colour that fills the pane first."""
    shaking: Shake = field(default_factory=Shake, repr=False)
    following: bool = field(default=False, repr=False)
    degrees: float = 0
    """How far it is turned clockwise, so that the world seems to turn the other way."""

    def __post_init__(self) -> None:
        if self.center is None:
            self.center = (self.size[0] / 2 / self.zoom, self.size[1] / 2 / self.zoom)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in _FORMS and value is not None:
            finite = name not in ("dead_zone", "zoom_limits", "layers")
            value = numbers(value, _FORMS[name], f"A camera's {name}", finite)
        if name == "zoom":
            if not (number(value, "A camera's zoom") > 0 and isfinite(value)):
                raise BadValue(f"A camera's zoom must be above 0 and finite, not {value!r}.")
            if limits := getattr(self, "zoom_limits", None):
                value = min(max(value, limits[0]), limits[1])
        elif name == "degrees" and not isfinite(number(value, "A camera's angle")):
            raise BadValue(f"A camera's angle must be finite, not {value!r}.")
        elif name == "size" and not min(value) >= 1:
            raise BadValue(f"A camera's size must be at least (1, 1), not {value!r}.")
        elif name == "zoom_limits" and value and not 0 < value[0] <= value[1]:
            raise BadValue(f"Zoom limits are (least, greatest), both above 0, not {value!r}.")
        elif name == "bounds" and value is not None:
            value = Rect(*value)
        elif name == "target" and not (value is None or hasattr(value, "__index__")):
            raise BadType(f"A camera's target is an entity, not {value!r}. Pass what spawn gave.")
        elif name == "background" and value is not None:
            rgba(value)
        object.__setattr__(self, name, value)
        if name == "zoom_limits":
            self.zoom = self.zoom

    @property
    def view(self) -> Rect:
        """The part of the world that shows, shake included. If it is turned, a box round that."""
        return Rect.around(self.eye, *self._span(self.zoom))

    @property
    def eye(self) -> Point:
        """The centre of `view`: `center` with the shake added, kept within the bounds."""
        dx, dy = self.shaking.offset
        center = (self.center[0] + dx / self.zoom, self.center[1] + dy / self.zoom)
        return self.kept_inside(center, self.zoom)

    @property
    def pane(self) -> Rect:
        """The part of the screen that it draws in."""
        return Rect(*self.origin, *self.size)

    def kept_inside(self, center: Point, zoom: float) -> Point:
        """The nearest centre from which nothing outside the bounds shows."""
        if self.bounds is None:
            return center
        (x, y), (left, top, w, h) = center, self.bounds
        across, down = self._span(zoom)
        return _within(x, across, left, w), _within(y, down, top, h)

    def to_world(self, point: Position | Point) -> Point:
        """The world point under a screen point, such as `world.input.mouse`."""
        view, (left, top), (x, y) = self.view, self.origin, point
        if self.degrees:
            away = (Vec(x, y) - self.pane.center).rotated(self.degrees) / self.zoom
            return view.center[0] + away.x, view.center[1] + away.y
        return view.x + (x - left) / self.zoom, view.y + (y - top) / self.zoom

    def to_screen(self, point: Position | Point) -> Point:
        """The screen point where a world point shows."""
        view, (left, top), (x, y) = self.view, self.origin, point
        if self.degrees:
            away = (Vec(x, y) - view.center).rotated(-self.degrees) * self.zoom
            return self.pane.center[0] + away.x, self.pane.center[1] + away.y
        return left + (x - view.x) * self.zoom, top + (y - view.y) * self.zoom

    def shake(self, strength: float = 4, seconds: float = 0.3) -> None:
        """Shake by up to that many screen pixels, dying away over that time."""
        ticks = to_ticks(seconds)
        numbers((strength, seconds), "(strength, seconds)", "A shake")
        self.shaking = Shake(strength, ticks, ticks)

    def jump_to(self, point: Position | Point) -> None:
        """Centre on a point at once, with no smoothing and nothing drawn on the way."""
        self.center = self.kept_inside(numbers(point, "(x, y)", "The point"), self.zoom)
        note_jump(self)

    def _span(self, zoom: float) -> Point:
        w, h = self.size[0] / zoom, self.size[1] / zoom
        if not self.degrees:
            return w, h
        c, s = map(abs, unit_at(self.degrees))
        return w * c + h * s, w * s + h * c


def _within(center: float, span: float, start: float, length: float) -> float:
    if span >= length:
        return start + length / 2
    return min(max(center, start + span / 2), start + length - span / 2)


@drives(Camera, phase="late", order=200, moves=False)
def camera_follow(world: World) -> None:
    """Move each camera toward its target, within its bounds, and carry on its shake."""
    for _, camera in world.query(Camera):
        target = world.find(camera.target, Position)
        if target is None or not isfinite(target.x + target.y):
            if camera.bounds:
                camera.center = camera.kept_inside(camera.center, camera.zoom)
        elif not camera.following or _has_wrapped(world, camera, target):
            camera.jump_to((target.x, target.y))
            camera.following = True
        else:
            _trail(camera, target, world.dt)
        if camera.shaking.ticks:
            _shake(camera, world)


NEEDS_SYSTEM[Camera] = lambda camera: camera.target is not None or camera.shaking.ticks > 0
SPAWNED.add(Camera)


def _has_wrapped(world: World, camera: Camera, target: Position) -> bool:
    """Whether the target is more than half of its wrap area away from the camera."""
    wrap = world.find(camera.target, ScreenWrap)
    if wrap is None:
        return False
    (x, y), area = camera.center, wrap.area
    return abs(target.x - x) > area.w / 2 or abs(target.y - y) > area.h / 2


def _cut_to_targets(world: World, since: int) -> None:
    for _, camera in world.query(Camera):
        if has_jumped(world.find(camera.target, Position), since):
            camera.following = False


WATCHERS.append(_cut_to_targets)


def _trail(camera: Camera, target: Position, dt: float) -> None:
    x, y = camera.center
    (across, down), zoom = camera.dead_zone, camera.zoom
    reach_x, reach_y = across / 2 / zoom, down / 2 / zoom
    goal_x = min(max(x, target.x - reach_x), target.x + reach_x)
    goal_y = min(max(y, target.y - reach_y), target.y + reach_y)
    if camera.smoothing > 0:
        share = dt / (camera.smoothing + dt)
        goal_x, goal_y = x + (goal_x - x) * share, y + (goal_y - y) * share
    camera.center = camera.kept_inside((goal_x, goal_y), camera.zoom)


def _shake(camera: Camera, world: World) -> None:
    shake = camera.shaking
    if not shake.left:
        camera.shaking = Shake()
        return
    reach = shake.strength * shake.left / shake.ticks
    shake.offset = (world.random.uniform(-reach, reach), world.random.uniform(-reach, reach))
    shake.left -= 1
