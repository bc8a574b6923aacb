"""The rules of a round of Versus. Nothing here draws: duel_looks.py listens to the events.

Both snakes always go at one speed, so they reach their tiles on the same tick and are judged
together. Neither seat has an edge.
"""

from dataclasses import dataclass

from engine import (
    GridMover,
    Position,
    ScreenWrap,
    TileLeaving,
    TileReached,
    World,
    grid_move,
    grow_tail,
    screen_wrap,
    tail_follow,
    tail_of,
)
from games.snake.mazes import BOARD, COLUMNS, GRID, MAZES, ROWS, TILE, TILES, Tile
from games.snake.rules import SPEEDS, START, Apple, Setup, Star, age_stars

ROUNDS_TO_WIN = 3
COUNT_TICKS = 40
COUNTDOWN = 3 * COUNT_TICKS
APPLES = 2
GROWTH = 3
"""Tiles for an apple."""
STAR_EVERY, STAR_TICKS, FANG_TICKS = 9 * 60, 6 * 60, 5 * 60
NECK = 3
"""A bite this near the head is the end of the snake."""
FIRST_PACE, PACE_A_SECOND, FASTEST = 0.8, 0.012, 15
"""The speed starts at this share of the chosen one and rises, up to so many tiles a second."""


@dataclass(slots=True)
class Duel:
    """How this round stands."""

    walls: frozenset[Tile]
    speed: float
    ticks: int = -COUNTDOWN
    is_over: bool = False


@dataclass(slots=True)
class Rival:
    """A player's head. `tiles` are those that the snake covers, head first."""

    player: int
    tiles: list[Tile]
    toward: Tile | None = None
    is_judged: bool = True
    growing: int = 0
    fangs: int = 0
    """The ticks for which it can still bite through the other."""


@dataclass(frozen=True, slots=True)
class Fed:
    head: int
    food: Apple | Star


@dataclass(frozen=True, slots=True)
class Bitten:
    head: int
    lost: tuple[Tile, ...]


@dataclass(frozen=True, slots=True)
class RoundOver:
    winner: int | None


def is_moving(world: World) -> bool:
    """Whether the count is over, and the round isn't."""
    duel = world.resource(Duel)
    return duel.ticks >= 0 and not duel.is_over


def steer(world: World) -> None:
    for _, rival, mover in world.query(Rival, GridMover):
        for action in world.inputs[rival.player].presses:
            if action in GRID.DIRECTIONS and not world.resource(Duel).is_over:
                if not is_moving(world):
                    # Before the start, the last wish counts.
                    mover.turns.clear()
                mover.turn(GRID.DIRECTIONS[action])


def keep_time(world: World) -> None:
    """Count down, and then speed up. For a player who drops out, the count waits to start again."""
    duel = world.resource(Duel)
    duel.ticks += 1
    if not all(keys.connected for keys in world.inputs):
        duel.ticks = -COUNTDOWN
    pace = FIRST_PACE + PACE_A_SECOND * duel.ticks * world.dt
    speed = min(duel.speed * pace, FASTEST) * TILE if is_moving(world) else 0
    for _, rival, mover in world.query(Rival, GridMover):
        mover.speed = speed
        rival.fangs -= bool(rival.fangs and speed)
    if speed and duel.ticks % STAR_EVERY == STAR_EVERY // 2 and (tile := free_tile(world)):
        world.spawn(Star(tile, STAR_TICKS, STAR_TICKS), Position(*GRID.center(tile)))


def set_out(world: World, event: TileLeaving) -> None:
    rival = world.get(event.entity, Rival)
    rival.toward, rival.is_judged = event.toward, False


def arrive(world: World, event: TileReached) -> None:
    """Move the body up a tile, and eat what is there."""
    rival = world.get(event.entity, Rival)
    rival.tiles.insert(0, event.tile)
    if rival.growing:
        rival.growing -= 1
        grow_tail(world, event.entity)
    else:
        rival.tiles.pop()
    foods: list[tuple[int, Apple | Star]] = [*world.query(Apple), *world.query(Star)]
    for entity, food in foods:
        if food.tile == event.tile:
            world.despawn(entity)
            world.emit(Fed(event.entity, food))
            if isinstance(food, Apple):
                rival.growing += GROWTH
            else:
                rival.fangs = FANG_TICKS


def judge(world: World) -> None:
    """Once both have set out for their next tiles, see who has run into what."""
    rows = world.query(Rival)
    if all(rival.is_judged for _, rival in rows):
        return
    (one, first), (other, second) = rows
    first.is_judged = second.is_judged = True
    if crashed := [a.player for a, b in ((first, second), (second, first)) if crashes(world, a, b)]:
        world.resource(Duel).is_over = True
        world.emit(RoundOver(1 - crashed[0] if len(crashed) == 1 else None))
        return
    for biter, head, victim in (first, other, second), (second, one, first):
        if biter.toward in staying(victim):
            cut(world, head, victim, victim.tiles.index(biter.toward))


def staying(rival: Rival) -> list[Tile]:
    """The tiles that a snake will still cover after this step."""
    return rival.tiles if rival.growing else rival.tiles[:-1]


def crashes(world: World, snake: Rival, other: Rival) -> bool:
    """Head to head, fangs win, and then length. Elsewhere, only fangs get through a snake."""
    if snake.toward in world.resource(Duel).walls or snake.toward in staying(snake):
        return True
    is_swapping = snake.toward == other.tiles[0] and other.toward == snake.tiles[0]
    if snake.toward == other.toward or is_swapping:
        return (bool(snake.fangs), len(snake.tiles)) <= (bool(other.fangs), len(other.tiles))
    is_bitten = bool(other.fangs) and other.toward in staying(snake)[:NECK]
    return is_bitten or (snake.toward in staying(other) and not snake.fangs)


def cut(world: World, head: int, victim: Rival, place: int) -> None:
    lost, victim.tiles, victim.growing = victim.tiles[place:], victim.tiles[:place], 0
    for segment in tail_of(world, head)[place - 1 :]:
        world.despawn(segment)
    world.emit(Bitten(head, tuple(lost)))


def serve(world: World) -> None:
    while world.count(Apple) < APPLES and (tile := free_tile(world)):
        world.spawn(Apple(tile, world.tick), Position(*GRID.center(tile)))


def free_tile(world: World) -> Tile | None:
    taken: set[Tile | None] = set(world.resource(Duel).walls)
    taken.update(tile for _, rival in world.query(Rival) for tile in (*rival.tiles, rival.toward))
    taken.update(apple.tile for _, apple in world.query(Apple))
    taken.update(star.tile for _, star in world.query(Star))
    free = [tile for tile in TILES if tile not in taken]
    return world.random.choice(free) if free else None


def opposite(tile: Tile) -> Tile:
    return COLUMNS - 1 - tile[0], ROWS - 1 - tile[1]


def add_duel(world: World, setup: Setup) -> None:
    """Lay out a round that is the same from both sides, its first apples included."""
    world.add_resource(Duel(MAZES[setup.maze], SPEEDS[setup.speed]))
    for player, (tiles, way) in enumerate([(START, "right"), ([*map(opposite, START)], "left")]):
        mover = GridMover(GRID, 0, GRID.DIRECTIONS[way], can_reverse=False)
        place = Position(*GRID.center(tiles[0]))
        head = world.spawn(Rival(player, list(tiles)), mover, place, ScreenWrap(BOARD))
        for _ in tiles[1:]:
            grow_tail(world, head)
    if first := free_tile(world):
        for tile in first, opposite(first):
            world.spawn(Apple(tile, world.tick), Position(*GRID.center(tile)))
    world.on(TileLeaving, set_out)
    world.on(TileReached, arrive)
    world.add_systems(keep_time, steer, grid_move, judge, tail_follow, screen_wrap)
    world.add_systems(serve, age_stars)
