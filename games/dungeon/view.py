"""The screen's layout, the two cameras, and zooming."""

from dataclasses import dataclass

from engine import Camera, Position, Rect, TileMap, World
from games.dungeon.cells import CELL, EFFECTS, GROUND, MINIMAP, SIDE
from games.dungeon.quest import Quest

SIZE = (800, 448)
PANEL = 176
PANE = SIZE[1]
"""The map's pane is square like a floor, so the map fills it at every zoom."""
CHART = Rect(SIZE[0] - PANEL + 4, 24, 3 * SIDE, 3 * SIDE)

ZOOMS = (PANE / (SIDE * CELL), 0.75, 1, 1.5, 2, 3, 4)
DARKNESS = "#020204"


@dataclass(slots=True)
class Zooming:
    """Marks the main camera, and keeps the part of a wheel's click that is still unspent."""

    wheel: float = 0


def add_cameras(world: World, dot: int, terrain: int) -> None:
    """The view that follows Dot, and the minimap."""
    camera = Camera(
        (PANE, PANE),
        zoom=world.resource(Quest).zoom,
        bounds=world.get(terrain, TileMap).bounds(),
        target=dot,
        origin=(PANEL, 0),
        smoothing=0.08,
        zoom_limits=(ZOOMS[0], ZOOMS[-1]),
        layers=(GROUND, EFFECTS),
        background=DARKNESS,
    )
    position = world.get(dot, Position)
    camera.jump_to((position.x, position.y))
    world.spawn(camera, Zooming())
    x, y, w, h = map(int, CHART)
    zoom = w / (SIDE * CELL)
    world.spawn(Camera((w, h), zoom, origin=(x, y), layers=(MINIMAP, MINIMAP), background=DARKNESS))


def zoom_view(world: World) -> None:
    """Pick the next of `ZOOMS` by wheel or key, and glide toward it."""
    given, quest = world.input, world.resource(Quest)
    _, camera, zooming = world.single(Camera, Zooming)
    # A held key asks for the next notch once the last has been reached.
    asked = given.presses + given.down if camera.zoom == quest.zoom else given.presses
    zooming.wheel += given.wheel + ("zoom_in" in asked) - ("zoom_out" in asked)
    if notches := int(zooming.wheel):
        zooming.wheel -= notches
        quest.zoom = ZOOMS[min(max(ZOOMS.index(quest.zoom) + notches, 0), len(ZOOMS) - 1)]
    if gap := quest.zoom - camera.zoom:
        camera.zoom = quest.zoom if abs(gap) < quest.zoom / 200 else camera.zoom + gap / 4
