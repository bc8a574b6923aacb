"""`hesper view`: a map, a sheet or a font in a window, or as one picture."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from engine.assets.colour import Colour
from engine.assets.file_kinds import STILLS, kind_of
from engine.assets.images.image import Image
from engine.assets.maps.levels import Levels
from engine.assets.maps.tiled.maps import TiledMap
from engine.assets.paths import find_asset, find_folder
from engine.assets.sheets.sheet import Sheet
from engine.core.errors import BadFile, BadValue
from engine.core.rect import Point, Rect
from engine.core.world import World
from engine.features.animation.animated import animate
from engine.features.drawing.camera import Camera, camera_follow
from engine.features.drawing.text import Text
from engine.features.maps.tiled import spawn_map
from engine.features.motion.position import Position
from engine.runtime.game import Game
from engine.tools.view.contact_sheet import ContactSheet
from engine.tools.view.specimen import PAPER, Specimen

if TYPE_CHECKING:
    import PIL.Image

WINDOW_SIZE = 1280, 720
PIECE_SIDE = 4096
MAX_PICTURE_PIXELS = 2**28

_DARK = 40, 40, 46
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


class Exhibit(NamedTuple):
    """Something to look at, and its background in a window and in a picture."""

    path: Path
    extent: Rect
    spawn: Callable[[World], object]
    background: Colour = _DARK
    paper: Colour = (0, 0, 0, 0)


def view_map(
    path: Path, screenshot: Path | None, glyphs: str | None = None, level: str | None = None
) -> None:
    """Show a map, sheet or font in a window; or, given `screenshot`, write all of it there."""
    exhibit = exhibit_of(path, glyphs, level)
    if screenshot is None:
        viewer_of(exhibit).run()
        return
    picture = picture_of(exhibit)
    try:
        picture.save(screenshot)
    except (OSError, ValueError) as error:
        raise BadFile(
            f"{screenshot}: can't write the picture ({error}). Name a .png in a folder that exists."
        ) from None


def exhibit_of(path: Path, glyphs: str | None = None, level: str | None = None) -> Exhibit:
    """What the file or folder holds, or the font in its cells of size `glyphs`, such as "8x8"."""
    folder = find_folder(path)
    file = folder or find_asset(path)
    kind = kind_of(file)
    if (kind and "Levels" in kind.loaders) or file.suffix.lower() in (".ldtk", ".world"):
        return _levels_exhibit(Levels.load(file), level)
    if level is not None:
        raise BadValue(f"{file.name} is no LDtk project or Tiled world. Leave out --level.")
    if glyphs or (kind and "Font" in kind.loaders) or file.suffix.lower() == ".fnt":
        specimen = Specimen(file, glyphs)
        return Exhibit(file, specimen.extent, specimen.spawn, PAPER, PAPER)
    if kind in STILLS:
        sheet = Sheet((Image.load(file),), {}, {file.stem: 0})
    elif folder or (kind and "Sheet" in kind.loaders):
        sheet = Sheet.load(file)
    else:
        return map_exhibit(TiledMap.load(file))
    cards = ContactSheet(sheet)
    return Exhibit(file, cards.extent, cards.spawn, paper=_DARK)


def map_exhibit(tiled_map: TiledMap) -> Exhibit:
    """The whole of one map."""

    def spawn(world: World) -> None:
        spawn_map(world, tiled_map, parallax=False)

    return Exhibit(tiled_map.path, tiled_map.extent, spawn, (tiled_map.background or _DARK)[:3])


def _levels_exhibit(levels: Levels, name: str | None) -> Exhibit:
    """The level of that name; or else all of the world of that name, or of the first."""
    worlds = [level.world for level in levels.values()]
    if name is not None and (name in levels or name not in worlds):
        return map_exhibit(levels[name])
    chosen = (level for level in levels.values() if level.world == (name or worlds[0]))
    shown = sorted(chosen, key=lambda level: level.depth)

    def spawn(world: World) -> None:
        first = 0
        for level in shown:
            spawn_map(world, level, at=level.position, first_layer=first, parallax=False)
            first += len(level.layers)

    corners = [
        (level.position[0] + x, level.position[1] + y)
        for level in shown
        for box in [level.extent]
        for x, y in (box[:2], (box.right, box.bottom))
    ]
    xs, ys = zip(*corners, strict=True)
    return Exhibit(levels.path, Rect(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)), spawn)


def picture_of(exhibit: Exhibit) -> "PIL.Image.Image":
    """All of it in RGBA, at one pixel per pixel."""
    import PIL.Image

    left, top, width, height = map(int, exhibit.extent)
    if width * height > MAX_PICTURE_PIXELS:
        raise BadFile(
            f"{exhibit.path}: its picture would be {width}×{height}, over the limit of "
            f"{MAX_PICTURE_PIXELS:,} pixels. View it in a window instead."
        )
    w, h = min(width, PIECE_SIDE), min(height, PIECE_SIDE)

    def scene(world: World) -> None:
        world.spawn(Camera((w, h)))
        exhibit.spawn(world)

    sim = Game(exhibit.path.name, scene, (w, h), background=exhibit.paper).simulate()
    _, camera = sim.world.single(Camera)
    picture = PIL.Image.new("RGBA", (width, height))
    for y in range(0, height, h):
        for x in range(0, width, w):
            camera.jump_to((left + x + w / 2, top + y + h / 2))
            picture.paste(sim.screenshot(), (x, y))
    return picture


def viewer_of(exhibit: Exhibit) -> Game:
    """The game that shows it, with pan and zoom."""

    def scene(world: World) -> None:
        viewing = world.add_resource(Viewing(exhibit.extent))
        camera = Camera(world.size)
        _fit(camera, viewing.extent)
        camera.zoom_limits = min(camera.zoom, 1) / 2, _MOST_ZOOM
        world.spawn(camera)
        exhibit.spawn(world)
        hint = Text(_HELP, align="left", valign="bottom", scale=2, shadow="black", screen=True)
        world.spawn(Position(8, world.size[1] - 8), hint)
        world.add_systems(_pan, _zoom, _obey_keys, animate, camera_follow)

    title, background = exhibit.path.name, exhibit.background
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
