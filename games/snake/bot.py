"""A player that heads for food, but only by moves that leave it a way to its own tail.

A set of tiles is one integer with a bit for each, so a search spreads a whole step at a time.
"""

from collections.abc import Iterable
from random import Random

from engine import GridMover, World
from games.snake.mazes import BOARD, COLUMNS, GRID, TILES, Tile
from games.snake.rules import Apple, Phase, Round, Snake, Star

MENU_TICKS = 60
RESTLESS_TICKS = 600
"""After this long without an apple it may be going in circles, so it tries other ways."""
GIVE_UP_TICKS = 18_000
FAR = len(TILES)

BIT = {tile: 1 << place for place, tile in enumerate(TILES)}
NEIGHBOURS = {
    tile: {action: GRID.neighbour(tile, way, BOARD) for action, way in GRID.DIRECTIONS.items()}
    for tile in TILES
}


def bits(tiles: Iterable[Tile]) -> int:
    return sum(map(BIT.__getitem__, tiles))


EVERY = bits(TILES)
WEST = bits(tile for tile in TILES if tile[0] == 0)
EAST = WEST << COLUMNS - 1


def autopilot(world: World) -> list[str]:
    """The actions to hold on this tick. It thinks once a tile, just after leaving a centre."""
    if not world.has_resource(Round):
        return [] if (world.tick + 1) % MENU_TICKS else ["action"]
    _, snake, mover = world.single(Snake, GridMover)
    if world.resource(Round).phase is Phase.WAITING:
        # A key that went down during the fade was missed, so it lets go and presses again.
        return [] if world.input.down else [choose(world, snake.tiles)]
    if not mover.direction or not 0 < mover.offset < mover.speed * world.dt + 1e-6:
        return []
    ahead = GRID.neighbour(mover.tile, mover.direction, BOARD)
    _, apple = world.single(Apple)
    if world.tick - apple.since > GIVE_UP_TICKS:
        return []
    return [choose(world, moved(snake.tiles, ahead, apple))]


def choose(world: World, body: list[Tile]) -> str:
    """The best way out of the head's tile."""
    _, apple = world.single(Apple)
    free = EVERY & ~bits(world.resource(Round).walls) & ~bits(body[:-1])
    stars = [star.tile for _, star in world.query(Star) if star.tile != body[0]]
    goal = stars[0] if stars else apple.tile
    chance = Random(world.tick) if world.tick - apple.since > RESTLESS_TICKS else None
    ranks = {}
    for action, tile in NEIGHBOURS[body[0]].items():
        if BIT[tile] & free:
            tail = moved(body, tile, apple)[-1]
            to_tail = distance(tile, tail, free & ~BIT[tile] | BIT[tail])
            to_food = distance(tile, goal, free)
            if chance and to_food and chance.random() < 0.2:
                to_food = FAR + 1
            straight = NEIGHBOURS[body[1]][action] == body[0]
            # With no way to the food, the long way round to the tail gives one time to open.
            ranks[action] = to_tail == FAR, to_food, -to_tail * (to_food == FAR), not straight
    return min(ranks, key=ranks.__getitem__, default="up")


def moved(body: list[Tile], tile: Tile, apple: Apple) -> list[Tile]:
    """The body after a step onto a tile."""
    return [tile, *(body if tile == apple.tile else body[:-1])]


def distance(start: Tile, goal: Tile, free: int) -> int:
    """The fewest steps over free tiles, through the edges too, or FAR if there is no way."""
    front, target, steps = BIT[start], BIT[goal], 0
    while front and not front & target:
        free &= ~front
        front = spread(front) & free
        steps += 1
    return steps if front else FAR


def spread(front: int) -> int:
    """The tiles beside these, and perhaps bits beyond the board."""
    west, east = front & WEST, front & EAST
    across = (front ^ east) << 1 | east >> COLUMNS - 1 | (front ^ west) >> 1
    along = front << COLUMNS | front >> COLUMNS | front << FAR - COLUMNS
    return across | west << COLUMNS - 1 | along | front >> FAR - COLUMNS
