"""`hesper view`: a Tiled map in a window, or as one picture."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from engine.assets.maps.tiled.maps import TiledMap
from engine.core.errors import BadFile
from engine.core.rect import Point, Rect
from engine.core.world import World
from engine.features.animation.animated import animate
from engine.features.drawing.camera import Camera, camera_follow
from engine.features.drawing.text import Text
from engine.features.maps.tiled import spawn_map
from engine.features.motion.position import Position
from engine.runtime.game import Game

if TYPE_CHECKING:
    import PIL.Image

WINDOW_SIZE = 1280, 720
PIECE_SIDE = 4096
MAX_PICTURE_PIXELS = 2**28

_PAN_SPEED = 720
_ZOOM_STEP = 2**0.25
_ZOOM_STEPS_A_SECOND = 8
_MOST_ZOOM = 32
_HELP = "arrows or drag: pan   wheel or + -: zoom   0: fit   1: actual size   esc: quit"
_ACTIONS = {
    "zoom_in": ["equal", "numpad_plus"],
    "zoom_out": ["minus", "numpad_minus"],
    "fit": ["0"],
    "actual_size": ["1"],
    "quit": ["escape"],
    "pause": [],
}


@dataclass(slots=True)
class Viewing:
    """What there is to see, and the point of it that the mouse holds."""

    extent: Rect
    grabbed: Point | None = None


def view_map(path: Path, screenshot: Path | None) -> None:
    """Show the map in a window; or, given `screenshot`, write the whole map there instead."""
    tiled_map = TiledMap.load(path)
    if screenshot is None:
        map_viewer(tiled_map).run()
        return
    picture = map_picture(tiled_map)
    try:
        picture.save(screenshot)
    except (OSError, ValueError) as error:
        raise BadFile(
            f"{screenshot}: can't write the picture ({error}). Name a .png in a folder that exists."
        ) from None


def map_picture(tiled_map: TiledMap) -> "PIL.Image.Image":
    """The whole map in RGBA, at one pixel per pixel, on a transparent background."""
    import PIL.Image

    left, top, width, height = map(int, tiled_map.extent)
    if width * height > MAX_PICTURE_PIXELS:
        raise BadFile(
            f"{tiled_map.path}: its picture would be {width}×{height}, over the limit of "
            f"{MAX_PICTURE_PIXELS:,} pixels. View it in a window instead."
        )
    w, h = min(width, PIECE_SIDE), min(height, PIECE_SIDE)

    def scene(world: World) -> None:
        world.spawn(Camera((w, h)))
        spawn_map(world, tiled_map, parallax=False)

    sim = Game(tiled_map.path.name, scene, (w, h), background=(0, 0, 0, 0)).simulate()
    _, camera = sim.world.single(Camera)
    picture = PIL.Image.new("RGBA", (width, height))
    for y in range(0, height, h):
        for x in range(0, width, w):
            camera.jump_to((left + x + w / 2, top + y + h / 2))
            picture.paste(sim.screenshot(), (x, y))
    return picture


def map_viewer(tiled_map: TiledMap) -> Game:
    """The game that shows the map, with pan and zoom."""

    def scene(world: World) -> None:
        viewing = world.add_resource(Viewing(tiled_map.extent))
        camera = Camera(world.size)
        _fit(camera, viewing.extent)
        camera.zoom_limits = min(camera.zoom, 1) / 2, _MOST_ZOOM
        world.spawn(camera)
        spawn_map(world, tiled_map, parallax=False)
        hint = Text(_HELP, align="left", valign="bottom", scale=2, shadow="black", screen=True)
        world.spawn(Position(8, world.size[1] - 8), hint)
        world.add_systems(_pan, _zoom, _obey_keys, animate, camera_follow)

    background = (tiled_map.background or (40, 40, 46))[:3]
    title = tiled_map.path.name
    return Game(title, scene, WINDOW_SIZE, actions=_ACTIONS, background=background, name="viewer")


def _pan(world: World) -> None:
    (_, camera), viewing, controls = world.single(Camera), world.resource(Viewing), world.input
    if controls.held("click"):
        viewing.grabbed = viewing.grabbed or camera.to_world(controls.mouse)
        _pin(camera, viewing.grabbed, controls.mouse)
    else:
        viewing.grabbed = None
        (x, y), (dx, dy) = camera.center, controls.direction()
        step = _PAN_SPEED * world.dt / camera.zoom
        camera.center = x + dx * step, y + dy * step


def _zoom(world: World) -> None:
    (_, camera), controls = world.single(Camera), world.input
    if controls.wheel:
        point = camera.to_world(controls.mouse)
        camera.zoom *= _ZOOM_STEP**controls.wheel
        _pin(camera, point, controls.mouse)
    steps = controls.axis("zoom_out", "zoom_in") * _ZOOM_STEPS_A_SECOND * world.dt
    camera.zoom *= _ZOOM_STEP**steps


def _obey_keys(world: World) -> None:
    _, camera = world.single(Camera)
    if world.input.pressed("fit"):
        _fit(camera, world.resource(Viewing).extent)
    if world.input.pressed("actual_size"):
        camera.zoom = 1
    if world.input.pressed("quit"):
        world.quit()


def _fit(camera: Camera, extent: Rect) -> None:
    zoom = min(camera.size[0] / extent.w, camera.size[1] / extent.h)
    camera.zoom = int(zoom) or zoom
    camera.jump_to(extent.center)


def _pin(camera: Camera, point: Point, on_screen: Point) -> None:
    """Move the camera so that the world point shows at that point of the screen."""
    (x, y), under = camera.center, camera.to_world(on_screen)
    camera.center = x + point[0] - under[0], y + point[1] - under[1]
