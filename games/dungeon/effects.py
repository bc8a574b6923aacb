"""Flashes, sparks and floating numbers. None of them changes the game."""

from dataclasses import replace

from engine import (
    Animated,
    Camera,
    Cell,
    Image,
    Lifetime,
    Light,
    Material,
    Particles,
    Position,
    Rotation,
    Sprite,
    Text,
    World,
    burst,
    tween,
)
from games.dungeon import art
from games.dungeon.board import At
from games.dungeon.cells import CELL, EFFECTS, UNDERFOOT, ahead, center

LUNGE = 0.1

_SPECK = Image.solid(1, 1)
CHIPS = Particles(
    _SPECK, (25, 70), life=(0.2, 0.4), gravity=160, colour=("white", "#e8484f"), layer=EFFECTS
)
DUST = Particles(
    speed=(10, 55), life=(0.25, 0.5), drag=4, colour=("white", "#838aa3"), layer=EFFECTS
)
GLITTER = Particles(
    _SPECK, (8, 36), area=(10, 8), gravity=-50, colour=("white", "#ffda60"), layer=EFFECTS
)
FLAMES = Particles(
    speed=(30, 190),
    drag=3,
    size=(2.5, 1),
    colour=("white", "#ffda60", "#f88f34", "#992a40"),
    layer=EFFECTS,
    additive=True,
)

_ANGLES = {(1, 0): 0, (0, 1): 90, (-1, 0): 180, (0, -1): 270}


def puff(world: World, cell: Cell, particles: Particles, count: int = 14) -> None:
    """Throw particles from the middle of a cell."""
    burst(world, *center(cell), particles, count)


def flash(world: World, thing: int) -> None:
    """Turn a thing white for a moment."""
    world.get(thing, Sprite).flash = 1
    tween(world, thing, Sprite, 0.2, flash=0)


def blaze(world: World, cell: Cell) -> None:
    """Light up everything around a cell for a moment."""
    glare = world.spawn(Position(*center(cell)), Light(9 * CELL, "#ffb060", intensity=3))
    tween(world, glare, Light, 0.6, "out", intensity=0, despawn=True)


def burn_away(world: World, thing: int) -> None:
    """Leave a thing's picture behind to smoulder."""
    picture = replace(world.get(thing, Sprite), flash=0)
    ashes = world.spawn(replace(world.get(thing, Position)), picture, Material.dissolve(grain=3))
    tween(world, ashes, Material, 0.45, amount=1, despawn=True)


def shake(world: World, strength: float) -> None:
    """Shake the view of the floor."""
    for _, camera in world.query(Camera)[:1]:
        camera.shake(strength, 0.25)


def float_text(world: World, cell: Cell, text: str, colour: str) -> None:
    """Let a word or number rise from a cell."""
    x, y = center(cell)
    label = world.spawn(Position(x, y - 9), Text(text, colour, layer=EFFECTS, shadow="#161020"))
    tween(world, label, Position, 0.55, "out", y=y - 21, despawn=True)


def mark(world: World, cell: Cell, colour: str, seconds: float) -> int:
    """Outline a cell for a while."""
    sprite = Sprite(art.TARGET, UNDERFOOT, tint=colour)
    return world.spawn(Position(*center(cell)), sprite, Lifetime(seconds))


def lunge(world: World, thing: int, way: Cell, slash: str | None = None) -> None:
    """Jab toward the next cell and come back, with an arc of that colour."""
    cell = world.get(thing, At).cell
    x, y = center(cell)
    reach = CELL / 3
    to = {"x": x + way[0] * reach, "y": y + way[1] * reach}
    tween(world, thing, Position, LUNGE / 2, yoyo=True, to=to)
    if slash:
        x, y = center(ahead(cell, way))
        world.spawn(
            Position(x - way[0] * 3, y - way[1] * 3),
            Rotation(_ANGLES[way]),
            Sprite(art.SLASH.frames[0], EFFECTS, tint=slash),
            Animated(art.SLASH, despawn=True),
        )
