"""Tails that follow the path of a GridMover."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from engine.core.errors import BadValue
from engine.core.schedule import drives
from engine.core.world import World
from engine.features.motion.grid import SPARE_STEPS, GridMover, align
from engine.features.motion.position import Position
from engine.features.motion.wrap import ScreenWrap


@dataclass(frozen=True, slots=True)
class TailSegment:
    """Keeps an entity one tile of path behind its leader: a GridMover or another segment.

    If the leader goes, this segment and those behind it stay where they are.
    """

    leader: int


class _Tails:
    """Each head's segments, worked out again only when segments come or go."""

    def __init__(self) -> None:
        self._rows: Sequence[Any] = ()
        self._followers: dict[int, tuple[int, Position]] = {}
        self._chains: dict[int, tuple[list[int], list[Position]]] = {}

    def restored(self) -> None:
        """It goes by a query's rows, which a restore keeps right."""

    def behind(self, world: World, head: int) -> tuple[list[int], list[Position]]:
        """The segments behind an entity, nearest first, and their positions."""
        rows = world.query(TailSegment, Position)
        if rows is not self._rows:
            followers: dict[int, tuple[int, Position]] = {}
            for entity, segment, position in rows:
                if segment.leader in followers:
                    raise BadValue(
                        f"Entities {followers[segment.leader][0]} and {entity} both follow entity "
                        f"{segment.leader}, but a tail can't fork. Add segments with grow_tail."
                    )
                followers[segment.leader] = entity, position
            self._rows, self._followers, self._chains = rows, followers, {}
        if head not in self._followers:
            return [], []
        if head not in self._chains:
            entities, positions = self._chains[head] = [], []
            follower = self._followers.get(head)
            while follower and follower[0] != head:
                entities.append(follower[0])
                positions.append(follower[1])
                follower = self._followers.get(follower[0])
        return self._chains[head]


def tail_of(world: World, head: int) -> tuple[int, ...]:
    """The segments behind an entity, nearest first."""
    return tuple(world.cache(_Tails).behind(world, head)[0])


def grow_tail(world: World, head: int, *components: object) -> int:
    """Add a segment with these components to the end of a GridMover's tail, and return it.

    It gets a Position on the path, a TailSegment and the head's ScreenWrap. Until the head has
    turned, its path is taken to go on in a straight line behind it.
    """
    mover, area = align(world, head)
    tail = tail_of(world, head)
    position = Position()
    wrap = [world.get(head, ScreenWrap)] if area else []
    segment = world.spawn(TailSegment(tail[-1] if tail else head), position, *wrap, *components)
    if mover.facing and len(mover.trail) == len(tail) and _is_straight(mover):
        grid, (dx, dy) = mover.grid, mover.facing
        last = grid.tile_at(mover.trail[-1][:2]) if mover.trail else mover.tile
        mover.trail.append((*grid.center(grid.neighbour(last, (-dx, -dy), area)), dx, dy))
    mover.trail_length = len(tail) + 1 + SPARE_STEPS
    _place(mover, [position], len(tail))
    return segment


@drives(TailSegment, phase="physics", order=50)
def tail_follow(world: World) -> None:
    """Put every TailSegment on its head's path. List it after grid_move, before screen_wrap."""
    tails = world.cache(_Tails)
    for head, mover, _ in world.query(GridMover, Position):
        _, positions = tails.behind(world, head)
        if positions:
            align(world, head)
            mover.trail_length = len(positions) + SPARE_STEPS
            _place(mover, positions, 0)


def _is_straight(mover: GridMover) -> bool:
    return all(step[2:] == mover.facing for step in mover.trail)


def _place(mover: GridMover, positions: list[Position], first: int) -> None:
    steps, offset = mover.trail[first:], mover.offset
    # Looking up the three possible shifts is quicker than multiplying an int by a float.
    shift = (0.0, offset, -offset)
    for position, (x, y, dx, dy) in zip(positions, steps, strict=False):
        position.x = x + shift[dx]
        position.y = y + shift[dy]
    if len(positions) > len(steps):
        # These have no path yet, so they wait where it begins.
        start = mover.trail[-1][:2] if mover.trail else mover.grid.center(mover.tile)
        for position in positions[len(steps) :]:
            if (position.x, position.y) != start:
                position.teleport(*start)
