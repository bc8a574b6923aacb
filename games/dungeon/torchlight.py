"""The light that the player sees: flames, shadows and relief. No rule depends on it."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from engine import (
    Ambient,
    Box,
    Image,
    Light,
    NormalMaps,
    Occluder,
    Position,
    Sprite,
    Still,
    TileMap,
    World,
)
from games.dungeon.board import At, Blocks
from games.dungeon.cells import CELL, EFFECTS, MINIMAP, center
from games.dungeon.floors import Rgb

GLOOM = (66, 68, 108)
RELIEF = 4
"""How many pixels the lightest part of a tile stands above the darkest."""


def darken(world: World, terrain: TileMap) -> None:
    """Leave the floor to its lights, and let them catch the edges of its stones."""
    world.add_resource(Ambient(GLOOM, unlit=(EFFECTS, MINIMAP)))
    tiles = terrain.tileset.tiles
    looks = [tiles[number].frames for number in np.unique(terrain.tiles).tolist()]
    world.add_resource(NormalMaps([(image, _relief(image)) for look in looks for image in look]))


def lantern() -> Light:
    """Dot's own."""
    return Light(7.6 * CELL, (255, 214, 150), intensity=0.72, softness=4, height=30, flicker=0.06)


def flame(colour: Rgb, cells: float, on_wall: bool = False) -> Light:
    """A lamp's light. What is redder than it is blue burns, and so flickers."""
    red, _, blue = colour
    return Light(
        (cells + 1) * CELL,
        colour,
        intensity=1.1,
        offset=(0, CELL if on_wall else 0),
        height=14,
        flicker=0.22 * (red > 2 * blue),
    )


def cast_shadows(world: World) -> None:
    """Doors stop all light, and whatever else is in the way casts the shadow of its picture."""
    for thing, blocks, _, _ in world.query(Blocks, At, Sprite):
        world.add(thing, Occluder(), *[Box(CELL, CELL)] * blocks.sight)


def light_lava(world: World, pools: NDArray[np.bool_]) -> None:
    """A glow from the first pool cell in each square of three by three."""
    rows, columns = np.nonzero(pools)
    _, firsts = np.unique(rows // 3 * len(pools[0]) + columns // 3, return_index=True)
    for cell in zip(columns[firsts].tolist(), rows[firsts].tolist(), strict=True):
        glow = Light(4.5 * CELL, (255, 130, 50), intensity=0.9, softness=10, flicker=0.15)
        world.spawn(Position(*center(cell)), glow, Still())


@cache
def _relief(image: Image) -> Image:
    """A normal map that takes what is painted lighter to stand higher."""
    height = image.pixels[..., :3].sum(axis=2) * (RELIEF / 765)
    left, up = (np.roll(height, 1, axis) - np.roll(height, -1, axis) for axis in (1, 0))
    normal = np.dstack((left, -up, np.ones_like(height)))
    normal /= np.sqrt(left * left + up * up + 1)[..., None]
    return Image.from_array(np.rint(normal * 127.5 + 127.5).astype(np.uint8))
