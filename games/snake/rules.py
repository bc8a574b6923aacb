"""The rules of Snake. Nothing here draws or makes a sound: looks.py listens to the events."""

from dataclasses import dataclass, field
from enum import Enum, auto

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
)
from games.snake.mazes import BOARD, GRID, MAZES, TILE, TILES, Tile

SPEEDS = {"Easy": 5, "Normal": 7.5, "Fast": 10, "Wild": 15}
"""Tiles a second."""
START = [(7, 6), (6, 6), (5, 6), (4, 6)]
APPLE_POINTS = 10
APPLES_A_STAR = 5
STAR_POINTS = 100
"""For a star eaten at once. It is worth less as its time runs out."""
STAR_TILES = 40
"""A star lasts as long as the snake takes to go this far."""
GRACE_SECONDS = 0.12
"""How long the snake waits in front of an obstacle for a late turn."""


class Phase(Enum):
    WAITING = auto()
    PLAYING = auto()
    CRASHED = auto()
    WON = auto()


@dataclass(frozen=True, slots=True)
class Setup:
    """The player's choice of game."""

    speed: str = "Normal"
    maze: str = "Meadow"


@dataclass(slots=True)
class Round:
    """How this game stands."""

    walls: frozenset[Tile]
    phase: Phase = Phase.WAITING
    score: int = 0
    apples: int = 0


@dataclass(slots=True)
class Snake:
    """The head. `tiles` are those that the snake covers, head first."""

    tiles: list[Tile] = field(default_factory=START.copy)
    ticks_blocked: int = 0


@dataclass(frozen=True, slots=True)
class Apple:
    tile: Tile
    since: int


@dataclass(slots=True)
class Star:
    """Bonus food, which scores but doesn't feed."""

    tile: Tile
    ticks: int
    ticks_left: int

    @property
    def points(self) -> int:
        """What it is worth now, rounded up to tens."""
        return -(-STAR_POINTS * self.ticks_left // (10 * self.ticks)) * 10


@dataclass(frozen=True, slots=True)
class Ate:
    food: Apple | Star
    points: int


@dataclass(frozen=True, slots=True)
class StarMissed:
    tile: Tile


@dataclass(frozen=True, slots=True)
class Ended:
    won: bool


def steer(world: World) -> None:
    """Queue a turn for each press, so that two quick ones make a U-turn."""
    game = world.resource(Round)
    for action in world.input.presses:
        if action in GRID.DIRECTIONS and game.phase in (Phase.WAITING, Phase.PLAYING):
            _, mover = world.single(GridMover)
            if mover.turn(GRID.DIRECTIONS[action]):
                game.phase = Phase.PLAYING


def block(world: World, event: TileLeaving) -> None:
    """Stop in front of a wall or the body. The tip of the tail moves out of the way in time."""
    _, snake, mover = world.single(Snake, GridMover)
    if event.toward in world.resource(Round).walls or event.toward in snake.tiles[:-1]:
        mover.stop()


def crash(world: World) -> None:
    """End the game if the snake stays blocked."""
    _, snake, mover = world.single(Snake, GridMover)
    if mover.direction is None and world.resource(Round).phase is Phase.PLAYING:
        snake.ticks_blocked += 1
        if snake.ticks_blocked * world.dt > GRACE_SECONDS:
            end(world, Phase.CRASHED)


def arrive(world: World, event: TileReached) -> None:
    """Move the body up a tile, and eat what is there."""
    game = world.resource(Round)
    head, snake = world.single(Snake)
    snake.tiles.insert(0, event.tile)
    snake.ticks_blocked = 0
    for entity, star in world.query(Star):
        if star.tile == event.tile:
            eat(world, entity, star, star.points)
    entity, apple = world.single(Apple)
    if apple.tile != event.tile:
        snake.tiles.pop()
        return
    eat(world, entity, apple, APPLE_POINTS)
    grow_tail(world, head)
    game.apples += 1
    serve(world)


def eat(world: World, entity: int, food: Apple | Star, points: int) -> None:
    world.despawn(entity)
    world.resource(Round).score += points
    world.emit(Ate(food, points))


def serve(world: World) -> None:
    """Put an apple on a free tile, and a star too if one is due. With no tile left, it's a win."""
    game = world.resource(Round)
    _, snake, mover = world.single(Snake, GridMover)
    taken = game.walls.union(snake.tiles)
    free = [tile for tile in TILES if tile not in taken]
    if not free:
        end(world, Phase.WON)
        return
    for entity, star in world.query(Star):
        if len(free) > 1:
            free.remove(star.tile)
        else:
            world.despawn(entity)
    tile = free.pop(world.random.randrange(len(free)))
    world.spawn(Apple(tile, world.tick), Position(*GRID.center(tile)))
    if free and game.apples and not game.apples % APPLES_A_STAR and not world.count(Star):
        tile = world.random.choice(free)
        ticks = round(STAR_TILES * TILE / mover.speed / world.dt)
        world.spawn(Star(tile, ticks, ticks), Position(*GRID.center(tile)))


def age_stars(world: World) -> None:
    for entity, star in world.query(Star):
        star.ticks_left -= 1
        if not star.ticks_left:
            world.despawn(entity)
            world.emit(StarMissed(star.tile))


def end(world: World, phase: Phase) -> None:
    world.single(GridMover)[1].stop()
    world.resource(Round).phase = phase
    world.emit(Ended(won=phase is Phase.WON))


def add_rules(world: World, setup: Setup) -> None:
    """Lay out a new game, with the snake waiting for the first key."""
    world.add_resource(Round(MAZES[setup.maze]))
    mover = GridMover(GRID, SPEEDS[setup.speed] * TILE, GRID.DIRECTIONS["right"], can_reverse=False)
    head = world.spawn(Snake(), mover, Position(*GRID.center(START[0])), ScreenWrap(BOARD))
    for _ in START[1:]:
        grow_tail(world, head)
    mover.stop()
    serve(world)
    world.on(TileLeaving, block)
    world.on(TileReached, arrive)
    world.add_systems(steer, grid_move, tail_follow, screen_wrap, crash, age_stars)
