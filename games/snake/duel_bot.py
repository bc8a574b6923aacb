"""A player for Versus: it keeps room to move, shuns a clash that it would lose, and hunts food."""

from engine import GridMover, World
from games.snake.bot import BIT, EVERY, NEIGHBOURS, autopilot, bits, distance, spread
from games.snake.duel import Duel, Rival, staying
from games.snake.rules import Apple, Star


def bot(world: World, player: int = 0) -> list[str]:
    """Both seats in Versus, and elsewhere only the first."""
    if world.scene in ("versus", "online"):
        return duellist(world, player)
    return [] if player else autopilot(world)


def duellist(world: World, player: int) -> list[str]:
    """The actions to hold on this tick. It thinks once a tile, just after leaving a centre."""
    rows = world.query(Rival, GridMover)
    (_, snake, mover), (_, other, _) = rows[player], rows[1 - player]
    if not (snake.toward and other.toward and 0 < mover.offset < mover.speed * world.dt + 1e-6):
        return []
    free = EVERY & ~bits({*world.resource(Duel).walls, snake.toward, *staying(snake)})
    has_fangs = snake.fangs > 30
    if not has_fangs:
        free &= ~bits({other.toward, *staying(other)})
    stars = [star.tile for _, star in world.query(Star)]
    goals = stars or [apple.tile for _, apple in world.query(Apple)]
    if has_fangs:
        goals = [other.toward]
    is_weaker = (has_fangs, len(snake.tiles)) <= (bool(other.fangs), len(other.tiles))
    contested = NEIGHBOURS[other.toward].values() if is_weaker else ()
    ranks = {}
    for action, tile in NEIGHBOURS[snake.toward].items():
        if BIT[tile] & free:
            room = min(room_from(BIT[tile], free), 2 * len(snake.tiles))
            to_food = min((distance(tile, goal, free) for goal in goals), default=0)
            ranks[action] = -room, tile in contested, to_food
    return [min(ranks, key=ranks.__getitem__)] if ranks else []


def room_from(start: int, free: int) -> int:
    """How many free tiles can be reached."""
    reached = front = start
    while front := spread(front) & free & ~reached:
        reached |= front
    return reached.bit_count()
