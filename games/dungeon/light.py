"""What Dot sees and remembers: which cells and things show, and the minimap.

All of it is worked out only when she moves or a door opens.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from engine import (
    Animated,
    Cell,
    Image,
    Light,
    Parent,
    Position,
    Sprite,
    TileLayer,
    TileMap,
    Tileset,
    World,
    field_of_view,
)
from games.dungeon import art, torchlight
from games.dungeon.board import Arrived, At, Board, Walker
from games.dungeon.cells import CELL, GLOW, MINIMAP, SIDE, center
from games.dungeon.combat import Player
from games.dungeon.floors import Rgb

SIGHT = 11
"""How far Dot sees cells that a lamp lights. Her own lantern reaches less far."""
IN_SIGHT = (255, 255, 255, 255)
REMEMBERED = (186, 188, 216, 255)
_MOLTEN = (200, 180, 120)

INKS = {
    "ground": "#57537a",
    "rock": "#a9a3c7",
    "pool": "#2f59b0",
    "gold": "#ffda60",
    "blue": "#52d8f5",
    "red": "#ff5560",
    "green": "#78ff72",
    "brown": "#e08a44",
}
_INK_IDS = {name: number for number, name in enumerate(INKS, 1)}
_CHART_TILES = Tileset([Image.solid(1, 1, ink).scaled(CELL) for ink in INKS.values()])


@dataclass(frozen=True, slots=True)
class Lamp:
    """A fixed light, `radius` cells wide each way, with a halo."""

    colour: Rgb
    radius: float


@dataclass(frozen=True, slots=True)
class Shines:
    """A thing that glows while it is in sight."""


@dataclass(frozen=True, slots=True)
class Charted:
    """Shows on the minimap in one of `INKS`, once its cell has been seen."""

    ink: str


@dataclass(slots=True)
class Halo:
    """The entity that draws a lamp's glow."""

    entity: int


@dataclass(slots=True)
class Lighting:
    """The light that lamps put on each cell, and the entities of the two tile maps."""

    lamps: NDArray[np.int16]
    terrain: int
    chart: int
    faces: NDArray[np.bool_]
    """The cells that are worth remembering: all but the rock inside rock."""
    sight: int


LANTERN = Lamp((195, 158, 92), 7.6)


@cache
def _fall_off(lamp: Lamp) -> NDArray[np.int16]:
    """A lamp's light on the cells around [SIDE, SIDE]."""
    y, x = np.indices((2 * SIDE, 2 * SIDE)) - SIDE
    nearness = np.clip(1 - (x * x + y * y) / (lamp.radius * lamp.radius), 0, 1)
    return np.ceil((nearness * nearness)[..., None] * lamp.colour).astype(np.int16)


def _where_set(grid: NDArray[np.bool_]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The rows and columns of the cells that are set. numpy finds them sooner in one dimension."""
    return np.divmod(grid.ravel().nonzero()[0], grid.shape[1])


def _light_from(
    board: Board, cell: Cell, lamp: Lamp, reach: float
) -> tuple[tuple[NDArray[np.intp], ...], NDArray[np.int16]]:
    """The cells in sight of a cell, as an index, and a lamp's light on each."""
    rows, columns = _where_set(field_of_view(board.opaque, cell, reach))
    return (rows, columns), _fall_off(lamp)[rows + (SIDE - cell[1]), columns + (SIDE - cell[0])]


def install_lights(world: World, terrain: int, molten: bool, sight: int) -> None:
    """Once everything is placed: shine the lamps, give them halos, and draw up the minimap."""
    board, tilemap = world.resource(Board), world.get(terrain, TileMap)
    rock = tilemap.opaque()
    pools = board.solid & ~rock
    lamps = np.zeros((*rock.shape, 3), np.int16)
    if molten:
        lamps += _grown(pools)[..., None] * np.array((110, 44, 0), np.int16)
        lamps[pools] = _MOLTEN
    for entity, lamp, at in world.query(Lamp, At):
        x, y = at.cell
        index, light = _light_from(board, (x, y + int(rock[y, x])), lamp, lamp.radius)
        lamps[index] += light
        glow = Sprite(art.HALO, GLOW, tint=lamp.colour, alpha=0.4, additive=True, visible=False)
        flicker = Animated(art.FLICKER, frame=entity % len(art.FLICKER.frames))
        flicker.hold()
        world.add(entity, Halo(world.spawn(Position(*center(at.cell)), glow, flicker)))
    for entity, _, at in world.query(Player, At):
        dot = Sprite(Image.solid(CELL, CELL), MINIMAP, scale=5 / 3)
        world.spawn(Position(*center(at.cell)), dot, Parent(entity))
    ground = np.select([rock, pools], [_INK_IDS["rock"], _INK_IDS["pool"]], _INK_IDS["ground"])
    layers = [TileLayer(ids, layer=MINIMAP) for ids in (ground, np.zeros_like(ground))]
    chart = TileMap(_CHART_TILES, layers)
    chart.fill_light("transparent")
    world.add_resource(Lighting(lamps, terrain, world.spawn(chart), _grown(~rock), sight))
    torchlight.darken(world, tilemap)
    _kindle(world)


def _kindle(world: World) -> None:
    """Give a Light to all that shines, and a shadow to all that stands in the way."""
    board, lighting = world.resource(Board), world.resource(Lighting)
    rock = world.get(lighting.terrain, TileMap).opaque()
    for thing, lamp, at in world.query(Lamp, At):
        world.add(thing, torchlight.flame(lamp.colour, lamp.radius, rock[at.cell[::-1]]))
    for thing, _ in world.query(Player):
        world.add(thing, torchlight.lantern())
    for thing, _ in world.query(Shines, without=(Light,)):
        world.add(thing, torchlight.flame((130, 100, 70), 1.5))
    pools = board.solid & ~rock
    if pools.any() and (lighting.lamps[pools] >= _MOLTEN).all():
        torchlight.light_lava(world, pools)
    torchlight.cast_shadows(world)
    board.stale = True


def _grown(grid: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The cells that are set, and their eight neighbours."""
    wide = grid | np.roll(grid, 1, 0) | np.roll(grid, -1, 0)
    return np.asarray(wide | np.roll(wide, 1, 1) | np.roll(wide, -1, 1))


def relight(world: World) -> None:
    """If anything has changed, work out what Dot sees and light it."""
    board = world.resource(Board)
    if not world.count(Light):
        # The floor is from a save that was made before floors had Lights.
        _kindle(world)
    if not board.stale:
        return
    board.stale = False
    lighting, (_, _, dot) = world.resource(Lighting), world.single(Player, At)
    index, light = _light_from(board, dot.cell, LANTERN, lighting.sight)
    light += lighting.lamps[index]
    is_lit = light.any(axis=1)
    lit = index[0][is_lit], index[1][is_lit]
    board.visible[:] = False
    board.visible[lit] = board.seen[lit] = True
    known = board.seen & lighting.faces
    terrain, chart = world.get(lighting.terrain, TileMap), world.get(lighting.chart, TileMap)
    shades = _where(known, REMEMBERED)
    shades[(*lit, slice(3))] = IN_SIGHT[:3]
    if terrain.light is not None:
        _shade_things(world, terrain.light, shades)
    terrain.light = shades
    chart.light = _where(known, IN_SIGHT)
    marks = chart.layers[1].tiles
    marks[:] = 0
    for _, charted, at in world.query(Charted, At):
        marks[at.cell[::-1]] = _INK_IDS[charted.ink]


def _where(cells: NDArray[np.bool_], colour: tuple[int, ...]) -> NDArray[np.uint8]:
    """Light of that colour on those cells, and none elsewhere."""
    words = cells * np.array(colour, np.uint8).view(np.uint32)
    return np.asarray(words).view(np.uint8).reshape(*cells.shape, 4)


def _shade_things(world: World, before: NDArray[np.uint8], after: NDArray[np.uint8]) -> None:
    """Light the things in each cell whose light has changed."""
    rows, columns = _where_set(before.view(np.uint32) != after.view(np.uint32))
    things = world.resource(Board).things
    for x, y in things.keys() & zip(columns.tolist(), rows.tolist(), strict=True):
        for thing in things[x, y]:
            _shade(world, thing, tuple(after[y, x].tolist()))


def show_arrival(world: World, event: Arrived) -> None:
    """Light a thing for the cell that it has come to. If it is Dot, light everything again."""
    if world.has(event.thing, Player):
        world.resource(Board).stale = True
    elif at := world.find(event.thing, At):
        light = world.get(world.resource(Lighting).terrain, TileMap).light
        if light is not None:
            _shade(world, event.thing, tuple(light[at.cell[::-1]].tolist()))


def _shade(world: World, thing: int, colour: tuple[int, ...]) -> None:
    sprite = world.get(thing, Sprite)
    in_sight, sprite.tint = colour == IN_SIGHT, colour
    sprite.visible = in_sight or (bool(colour[3]) and not world.has(thing, Walker))
    if world.has(thing, Walker) and (glow := world.find(thing, Light)):
        glow.visible = in_sight
    if halo := world.find(thing, Halo):
        world.get(halo.entity, Sprite).visible = in_sight
        _animate_if(in_sight, world.get(halo.entity, Animated))
    if (animated := world.find(thing, Animated)) and animated.clip.mode == "loop":
        _animate_if(in_sight, animated)


def _animate_if(in_sight: bool, animated: Animated) -> None:
    """What is out of sight stands still, as in a memory, and costs nothing."""
    if in_sight == animated.held:
        (animated.play if in_sight else animated.hold)()
