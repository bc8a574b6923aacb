"""Draws each GridMover and its tail as one continuous snake.

The head and the spots on its back are the entities that move. The body under them is a piece of
skin on each tile of the path, so only the few pieces at its two ends ever change.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from engine import (
    GridMover,
    Position,
    Sprite,
    TileLeaving,
    World,
    tail_of,
)
from games.snake import art
from games.snake.mazes import GRID, TILE, Direction, Tile

BODY_LAYER, SPOT_LAYER, HEAD_LAYER = 2, 3, 4
ANGLES = {(1, 0): 0, (0, 1): 90, (-1, 0): 180, (0, -1): 270}
TURN_STEP = 30
TIP = 8
"""How far the tail reaches beyond its last segment."""
FULL_WIDTH = art.TAPER + 14
"""A piece this far from the tip shows none of the taper."""


@dataclass(slots=True)
class Head:
    length: float
    """As drawn. It catches up with the tail at the snake's own speed, so growth is smooth."""
    degrees: int = 0
    mood: str = "calm"
    coat: int = 0


@dataclass(slots=True)
class Skin:
    tile: Tile
    entry: Direction
    way_out: Direction
    full: bool = False
    """A swallowed apple makes a lump here."""


@dataclass(slots=True)
class SecondSkin(Skin):
    """The second snake's, so that each has a query of its own."""


SKINS = Skin, SecondSkin


def add_skin(world: World) -> None:
    """Dress the scene's GridMovers, each of which lies in a straight line."""
    for coat, (entity, mover) in enumerate(world.query(GridMover)):
        length, (column, row) = len(tail_of(world, entity)), mover.tile
        dx, dy = way = mover.facing or (1, 0)
        head = Head(length * TILE, ANGLES[way], coat=coat)
        world.add(entity, head, Sprite(art.head(head.degrees, "calm", coat), HEAD_LAYER))
        for behind in range(length, -1, -1):
            spawn_skin(world, (column - dx * behind, row - dy * behind), way, coat)
    world.on(TileLeaving, lay_skin)
    world.add_systems(shape_snakes)
    shape_snakes(world)


def pieces_of(world: World, entity: int) -> Sequence[tuple[int, Skin, Sprite]]:
    """A snake's skin, from the tip of its tail."""
    return world.query(SKINS[world.get(entity, Head).coat], Sprite)


def spawn_skin(world: World, tile: Tile, way: Direction, coat: int) -> None:
    sprite = Sprite(art.body(way, way, FULL_WIDTH, TILE, False, coat), BODY_LAYER)
    world.spawn(SKINS[coat](tile, way, way), Position(*GRID.center(tile)), sprite)


def lay_skin(world: World, event: TileLeaving) -> None:
    """Bend the piece that the head is leaving, and start the next."""
    if way := world.get(event.entity, GridMover).direction:
        pieces_of(world, event.entity)[-1][1].way_out = way
        spawn_skin(world, event.toward, way, world.get(event.entity, Head).coat)


def shape_snakes(world: World) -> None:
    for entity, head, mover, sprite in world.query(Head, GridMover, Sprite):
        segments = tail_of(world, entity)
        turn_head(world, head, mover, sprite)
        shape_body(world, head, mover, len(segments))
        show_spots(world, head, segments)


def turn_head(world: World, head: Head, mover: GridMover, sprite: Sprite) -> None:
    to_go = (ANGLES[mover.facing or (1, 0)] - head.degrees + 180) % 360 - 180
    head.degrees = (head.degrees + max(-TURN_STEP, min(to_go, TURN_STEP))) % 360
    mood = head.mood
    if mood == "calm":
        mood = (
            "blinking" if world.tick % 230 > 222 else "tasting" if world.tick % 100 > 84 else mood
        )
    sprite.image = art.head(head.degrees, mood, head.coat)


def shape_body(world: World, head: Head, mover: GridMover, segments: int) -> None:
    """Fill in the neck, taper the tail, and take up the skin that it has left."""
    pieces = world.query(SKINS[head.coat], Sprite)
    if mover.direction:
        head.length = min(head.length + mover.speed * world.dt, segments * TILE)
    # Distances along the path, from the centre of the oldest piece.
    count, offset = len(pieces), mover.offset
    nose = (count - 1) * TILE + (offset - TILE if offset else 0)
    tip = nose - head.length - TIP
    for place in range(count) if count < 7 else (0, 1, 2, 3, count - 3, count - 2, count - 1):
        entity, skin, sprite = pieces[place]
        # Coarse steps keep the number of different images small.
        to_tip, to_head = int((place * TILE - tip) // 2 * 2), int((nose - place * TILE) // 6 * 6)
        to_tip = to_tip if to_tip < FULL_WIDTH else FULL_WIDTH
        to_head = to_head if to_head < TILE else TILE
        full = skin.full and to_head > 0
        image = art.body(skin.entry, skin.way_out, to_tip, to_head, full, head.coat)
        if image is not sprite.image:
            sprite.image = image
        if to_tip < -14:
            world.despawn(entity)


def show_spots(world: World, head: Head, segments: tuple[int, ...]) -> None:
    """Put a spot on each new segment, and show it once the body there is wide enough."""
    for place in range(len(segments) - 1, -1, -1):
        entity, from_tip = segments[place], head.length + TIP - (place + 1) * TILE
        spot = world.find(entity, Sprite)
        if spot is None:
            world.add(entity, spot := Sprite(art.SPOTS[head.coat], SPOT_LAYER, visible=False))
        elif spot.visible and from_tip > art.TAPER:
            break
        spot.visible = from_tip > TILE + TIP
