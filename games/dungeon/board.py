"""What stands where, and what happens when something walks into it or onto it."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from engine import Cell, Occluder, Position, Sprite, World, tween
from games.dungeon.cells import ahead, center


@dataclass(slots=True)
class Board:
    """The floor as the rules see it. Arrays are by [row, column]."""

    solid: NDArray[np.bool_]
    """Rock and pools."""
    opaque: NDArray[np.bool_]
    """Rock and shut doors."""
    visible: NDArray[np.bool_]
    seen: NDArray[np.bool_]
    things: dict[Cell, list[int]] = field(default_factory=dict)
    stale: bool = True
    """Something has changed what Dot can see."""

    def shows(self, cell: Cell) -> bool:
        """Whether Dot can see the cell now."""
        return bool(self.visible[cell[1], cell[0]])


@dataclass(slots=True)
class At:
    """The cell that a thing is in. Its Position follows a moment later."""

    cell: Cell


@dataclass(frozen=True, slots=True)
class Blocks:
    """Nothing else can enter this thing's cell."""

    sight: bool = False


@dataclass(slots=True)
class Walker:
    """Something that takes a step every `pace` seconds at best, and shows only while in sight."""

    pace: float
    flies: bool = False
    """It passes over pools, and steps on nothing."""
    ready_at: int = 0
    """The tick from which it can act again."""


@dataclass(frozen=True, slots=True)
class Bumped:
    """A walker tried to enter the cell of a thing that blocks it."""

    walker: int
    thing: int


@dataclass(frozen=True, slots=True)
class Stepped:
    """A walker stepped onto a thing."""

    walker: int
    thing: int


@dataclass(frozen=True, slots=True)
class Arrived:
    """A thing was placed in a cell, or stepped into it."""

    thing: int


def place(world: World, cell: Cell, *components: object) -> int:
    """Spawn a thing in a cell."""
    thing = world.spawn(At(cell), Position(*center(cell)), *components)
    board = world.resource(Board)
    board.things.setdefault(cell, []).append(thing)
    if (blocks := world.find(thing, Blocks)) and blocks.sight:
        board.opaque[cell[1], cell[0]] = board.stale = True
    if world.tick:
        world.emit(Arrived(thing))
    return thing


def remove(world: World, thing: int) -> None:
    """Take a thing off the board and despawn it."""
    unblock(world, thing)
    _lift(world.resource(Board), thing, world.get(thing, At).cell)
    world.despawn(thing)


def unblock(world: World, thing: int) -> None:
    """Let feet, sight and light pass through a thing from now on."""
    world.remove(thing, Occluder)
    if (blocks := world.remove(thing, Blocks)) and blocks.sight:
        board, (x, y) = world.resource(Board), world.get(thing, At).cell
        board.opaque[y, x], board.stale = False, True


def things_at(world: World, cell: Cell, kind: type) -> list[int]:
    """The things in a cell that have a component of that type."""
    return [thing for thing in world.resource(Board).things.get(cell, ()) if world.has(thing, kind)]


def is_free(world: World, cell: Cell, flying: bool = False) -> bool:
    """Whether a walker could enter the cell."""
    board = world.resource(Board)
    terrain = board.opaque if flying else board.solid
    return not (terrain[cell[1], cell[0]] or things_at(world, cell, Blocks))


def rest(world: World, walker: Walker, seconds: float) -> None:
    """Keep a walker from acting for a while."""
    walker.ready_at = world.tick + round(seconds / world.dt)


def face(world: World, thing: int, way: Cell) -> None:
    """Turn a thing's picture to the left or right, if the way has either in it."""
    if way[0]:
        world.get(thing, Sprite).flip_x = way[0] < 0


def step(world: World, entity: int, way: Cell) -> bool:
    """Walk one cell that way, or bump into what blocks it. Returns whether it moved."""
    board, at, walker = world.resource(Board), world.get(entity, At), world.get(entity, Walker)
    start, goal = at.cell, ahead(at.cell, way)
    face(world, entity, way)
    if not is_free(world, goal, walker.flies):
        for thing in things_at(world, goal, Blocks):
            world.emit(Bumped(entity, thing))
        return False
    for thing in () if walker.flies else board.things.get(goal, ()):
        world.emit(Stepped(entity, thing))
    _lift(board, entity, start)
    board.things.setdefault(goal, []).append(entity)
    at.cell = goal
    rest(world, walker, walker.pace)
    x, y = center(goal)
    if board.shows(start) or board.shows(goal):
        tween(world, entity, Position, walker.pace, x=x, y=y)
    else:
        world.get(entity, Position).teleport(x, y)
    world.emit(Arrived(entity))
    return True


def _lift(board: Board, thing: int, cell: Cell) -> None:
    board.things[cell].remove(thing)
    if not board.things[cell]:
        del board.things[cell]
