"""Tails that follow the path of a GridMover."""

from dataclasses import dataclass
from operator import is_

from engine.core.errors import BadValue
from engine.core.rect import Rect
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
        self._version = -1
        self._followers: dict[int, tuple[int, Position]] = {}
        self._chains: dict[int, tuple[list[int], list[Position]]] = {}
        self._straight: tuple[object, ...] = ()

    def restored(self) -> None:
        """It goes by a table's version, which a restore keeps right."""
        self._straight = ()

    def behind(self, world: World, head: int) -> tuple[list[int], list[Position]]:
        """The segments behind an entity, nearest first, and their positions."""
        version = world._table(TailSegment, Position).version
        if version != self._version:
            followers: dict[int, tuple[int, Position]] = {}
            for entity, segment, position in world.query(TailSegment, Position):
                if segment.leader in followers:
                    raise BadValue(
                        f"Entities {followers[segment.leader][0]} and {entity} both follow entity "
                        f"{segment.leader}, but a tail can't fork. Add segments with grow_tail."
                    )
                followers[segment.leader] = entity, position
            self._version, self._followers, self._chains = version, followers, {}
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

    def grew(self, world: World, head: int, segment: int, position: Position) -> None:
        """Take in the last spawn, the one change since `behind`, without reading the rest again."""
        entities, positions = chain = self._chains.get(head) or ([], [])
        leader = entities[-1] if entities else head
        if leader in self._followers or world.has(head, TailSegment):
            # It closes a ring, or lengthens another head's tail too.
            return
        self._followers[leader] = segment, position
        entities.append(segment)
        positions.append(position)
        # The tails behind its segments, which `tail_of` may have listed, are longer too.
        self._chains = {head: chain}
        self._version = world._table(TailSegment, Position).version

    def lengthen_if_straight(self, mover: GridMover, area: Rect | None) -> None:
        """Add a step to the far end of a trail that has no bend."""
        trail, grid, facing = mover.trail, mover.grid, mover.facing
        # A trail gains steps only at its ends, so the very same ends have the same between them.
        ends = facing, *trail[:1], *trail[-1:]
        is_known = len(ends) == len(self._straight) and all(map(is_, ends, self._straight))
        if facing and (is_known or all(step[2:] == facing for step in trail)):
            (dx, dy), last = facing, grid.tile_at(trail[-1][:2]) if trail else mover.tile
            trail.append((*grid.center(grid.neighbour(last, (-dx, -dy), area)), dx, dy))
            self._straight = facing, trail[0], trail[-1]


def tail_of(world: World, head: int) -> tuple[int, ...]:
    """The segments behind an entity, nearest first."""
    return tuple(world.cache(_Tails).behind(world, head)[0])


def grow_tail(world: World, head: int, *components: object) -> int:
    """Add a segment with these components to the end of a GridMover's tail, and return it.

    It gets a Position on the path, a TailSegment and the head's ScreenWrap. Until the head has
    turned, its path is taken to go on in a straight line behind it.
    """
    mover, area = align(world, head)
    tails = world.cache(_Tails)
    tail = tails.behind(world, head)[0]
    position, length = Position(), len(tail)
    wrap = [world.get(head, ScreenWrap)] if area else []
    segment = world.spawn(TailSegment(tail[-1] if tail else head), position, *wrap, *components)
    tails.grew(world, head, segment, position)
    if len(mover.trail) == length:
        tails.lengthen_if_straight(mover, area)
    mover.trail_length = length + 1 + SPARE_STEPS
    _place(mover, [position], length)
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


def _place(mover: GridMover, positions: list[Position], first: int) -> None:
    steps, offset = mover.trail[first : first + len(positions)], mover.offset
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
