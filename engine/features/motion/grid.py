"""Smooth travel between the centres of tiles."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import inf
from types import MappingProxyType
from typing import ClassVar

from engine.core.checks import number
from engine.core.errors import BadValue
from engine.core.rect import Cell, Point, Rect
from engine.core.schedule import drives
from engine.core.ticks import TICK_RATE
from engine.core.world import World
from engine.features.motion.position import Position
from engine.features.motion.wrap import ScreenWrap, wrapped

Direction = tuple[int, int]
"""One step along an axis, such as (0, -1) for up."""

SPARE_STEPS = 16
"""How much path a mover keeps beyond its tail, for new segments to appear on."""

# Distance is counted in whole units, so that no error builds up however far a mover goes.
_UNITS_A_TICK = 1000
_UNITS = _UNITS_A_TICK * TICK_RATE
_MOST_TILES_A_TICK = 1000


@dataclass(frozen=True, slots=True)
class Grid:
    """Converts between points and square tiles. Tile (0, 0) has its top left corner at `origin`."""

    DIRECTIONS: ClassVar[Mapping[str, Direction]] = MappingProxyType(
        {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
    )
    """The four directions, by the names of their default actions."""

    tile_size: float
    origin: Point = (0, 0)

    def __post_init__(self) -> None:
        if not 0.001 <= number(self.tile_size, "A Grid's tile size") < inf:
            raise BadValue(f"A tile can't be {self.tile_size!r} wide. Give a size from 0.001 up.")

    def tile_at(self, point: Position | Point) -> Cell:
        """The tile under a position or point. A tile owns its left and top edges."""
        x, y = (point.x, point.y) if isinstance(point, Position) else point
        left, top = self.origin
        return int((x - left) // self.tile_size), int((y - top) // self.tile_size)

    def center(self, tile: Cell) -> Point:
        """The middle of a tile."""
        left, top = self.origin
        return left + (tile[0] + 0.5) * self.tile_size, top + (tile[1] + 0.5) * self.tile_size

    def neighbour(self, tile: Cell, direction: Direction, area: Rect | None = None) -> Cell:
        """The next tile in that direction. With an area, its opposite edges are joined."""
        if isinstance(direction, str):
            raise BadValue(f"A direction is a pair. Write Grid.DIRECTIONS[{direction!r}].")
        tile = tile[0] + direction[0], tile[1] + direction[1]
        return tile if area is None else self.tile_at(_inside(self.center(tile), area))


@dataclass(frozen=True, slots=True)
class TileReached:
    """A mover is on a tile's centre. A handler's `turn` or `stop` takes effect right there."""

    entity: int
    tile: Cell


@dataclass(frozen=True, slots=True)
class TileLeaving:
    """A mover is about to leave a centre for the tile `toward`. A handler's `stop` keeps it."""

    entity: int
    tile: Cell
    toward: Cell


@dataclass(slots=True)
class GridMover:
    """Carries a Position from centre to centre, and turns only on them.

    It starts on the centre of the tile under its Position, and again if other code moves that.
    """

    grid: Grid
    speed: float
    """World units a second, to the nearest thousandth."""
    direction: Direction | None = None
    """Where it is going, or None while it stands. Change it with `turn` and `stop`."""
    can_reverse: bool = True
    """Whether `turn` accepts the way that it has just come."""
    max_turns: int = 3
    """How many turns may wait at once."""
    tile: Cell = field(default=(0, 0), init=False)
    """The tile whose centre it is on, or was on last."""
    facing: Direction | None = field(default=None, init=False)
    """The direction in which it last travelled."""
    turns: list[Direction] = field(default_factory=list, init=False)
    """The turns that are waiting. Each centre takes one."""
    stopping: bool = field(default=False, init=False)
    trail: list[tuple[float, float, int, int]] = field(default_factory=list, init=False)
    """The steps that led to `tile`, newest first: the x and y of a centre, and the way out."""
    trail_length: int = field(default=SPARE_STEPS, init=False)
    """How many steps `trail` keeps. A tail sets it."""
    progress: int = field(default=0, init=False)
    """The distance past the centre in whole units. See `offset`."""
    left_at: Point | None = field(default=None, init=False)
    """Where it last put its Position, by which it notices that other code has moved it."""

    def __post_init__(self) -> None:
        if not isinstance(self.grid, Grid):
            raise BadValue(f"A GridMover needs a Grid, not {self.grid!r}. Write Grid(tile_size).")
        number(self.speed, "A GridMover's speed")
        _stride(self)
        if self.direction is not None:
            self.direction = self.facing = _checked(self.direction)

    @property
    def offset(self) -> float:
        """How far it is past the centre of `tile`, in world units."""
        return self.progress / _UNITS

    def turn(self, direction: Direction) -> bool:
        """Queue a turn, or set off, and return whether that was accepted. It cancels a `stop`.

        It is refused if it is no change, if it is a forbidden reverse, or if the queue is full.
        """
        dx, dy = direction = _checked(direction)
        heading = self.turns[-1] if self.turns else self.direction
        if not self.can_reverse and (-dx, -dy) == (heading or self.facing):
            return False
        was_stopping, self.stopping = self.stopping, False
        if direction == heading or len(self.turns) >= self.max_turns:
            return was_stopping
        self.turns.append(direction)
        return True

    def stop(self) -> None:
        """Drop the waiting turns and stand on the next centre, or on this one if it is on it."""
        self.turns.clear()
        self.stopping = self.progress > 0
        if not self.stopping:
            self.direction = None


def align(world: World, entity: int) -> tuple[GridMover, Rect | None]:
    """Centre a mover that is new or was moved by other code. Returns it and its wrap area."""
    mover, position = world.get(entity, GridMover), world.get(entity, Position)
    wrap = world.find(entity, ScreenWrap)
    area = wrap.area if wrap else None
    if mover.left_at != (position.x, position.y):
        grid = mover.grid
        if area:
            _check_whole_tiles(grid, area)
        mover.tile, mover.progress = grid.neighbour(grid.tile_at(position), (0, 0), area), 0
        mover.trail.clear()
        mover.left_at = grid.center(mover.tile)
        if mover.left_at != (position.x, position.y):
            position.teleport(*mover.left_at)
    return mover, area


@drives(GridMover, phase="physics", order=10)
def grid_move(world: World) -> None:
    """Advance every GridMover. Its events are delivered at each centre, before it goes on."""
    for entity, mover, position in world.query(GridMover, Position):
        distance = _stride(mover)
        while _still_there(world, entity, mover, position):
            distance = _travel(world, entity, position, distance)
            if not distance:
                break


def _travel(world: World, entity: int, position: Position, distance: int) -> int:
    """Go as far as the next centre at most, and return the distance that is left."""
    mover, area = align(world, entity)
    grid, tile = mover.grid, mover.tile
    if distance and not mover.progress:
        if mover.stopping:
            mover.stop()
        if mover.turns:
            mover.direction = mover.turns.pop(0)
        if mover.direction:
            _announce(world, TileLeaving(entity, tile, grid.neighbour(tile, mover.direction, area)))
            if not _still_there(world, entity, mover, position):
                return 0
            if mover.left_at != (position.x, position.y):
                align(world, entity)
                return 0
    if not (distance and mover.direction):
        return 0
    dx, dy = mover.facing = mover.direction
    x, y = grid.center(tile)
    mover.progress += distance
    left_over = mover.progress - round(grid.tile_size * _UNITS)
    if left_over < 0:
        point = x + dx * mover.offset, y + dy * mover.offset
        position.x, position.y = mover.left_at = _inside(point, area) if area else point
        return 0
    mover.trail.insert(0, (x, y, dx, dy))
    del mover.trail[mover.trail_length :]
    mover.tile, mover.progress = grid.neighbour(tile, (dx, dy), area), 0
    position.x, position.y = mover.left_at = grid.center(mover.tile)
    if mover.stopping:
        mover.stop()
    _announce(world, TileReached(entity, mover.tile))
    return left_over


def _announce(world: World, event: TileReached | TileLeaving) -> None:
    # Delivered at once, or a fast mover would be through a wall before a handler could stop it.
    def grid_move(world: World) -> None:
        world.emit(event)

    if type(event) in world._bus.handlers:
        with world.esper():
            world._run(grid_move)
    else:
        world.emit(event)


def _still_there(world: World, entity: int, mover: GridMover, position: Position) -> bool:
    return world.find(entity, GridMover) is mover and world.find(entity, Position) is position


def _stride(mover: GridMover) -> int:
    limit = _MOST_TILES_A_TICK * TICK_RATE * mover.grid.tile_size
    if not 0 <= mover.speed <= limit:
        raise BadValue(f"A GridMover can't have speed {mover.speed!r}. Give 0 to {limit:g}.")
    return round(mover.speed * _UNITS_A_TICK)


def _inside(point: Point, area: Rect) -> Point:
    if area.contains(point):
        return point
    return wrapped(point[0], area.x, area.w), wrapped(point[1], area.y, area.h)


def _checked(direction: Direction) -> Direction:
    for known in Grid.DIRECTIONS.values():
        if known == direction:
            return known
    raise BadValue(f"{direction!r} is not a direction. Use (1, 0), (-1, 0), (0, 1) or (0, -1).")


def _check_whole_tiles(grid: Grid, area: Rect) -> None:
    for length in (area.x - grid.origin[0], area.y - grid.origin[1], area.w, area.h):
        tiles = length / grid.tile_size
        if abs(tiles - round(tiles)) > 1e-6:
            raise BadValue(
                f"A GridMover can't wrap in {area}, which cuts through the tiles of {grid}. "
                "Put the area's edges on the edges of tiles."
            )
