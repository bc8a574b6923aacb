"""Following a line of points, as lifts and patrols do."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field
from math import inf, sqrt
from typing import Literal, get_args

from engine.core.errors import BadValue, choices
from engine.core.outlines import checked_outline
from engine.core.rect import Point
from engine.core.schedule import drives
from engine.core.systems import COMPANIONS
from engine.core.world import World
from engine.features.ground.platformer import Platformer
from engine.features.motion.position import Position

Mode = Literal["pingpong", "loop", "once"]

_MOST_LEGS = 1000


@dataclass(slots=True)
class PathFollower:
    """Moves its entity from where it is to each of the points in turn, at a steady speed.

    A Platformer walks instead, at its own speed, and heeds only each point's x.
    """

    points: Sequence[Point]
    """Points of the world, such as a Tiled polyline's `points`."""
    speed: float = 40
    mode: Mode = "pingpong"
    _: KW_ONLY
    wait: float = 0
    """Seconds to rest at each end, or in a loop at each point."""
    target: int = 0
    """The index of the point that it is going to."""
    finished: bool = field(default=False, init=False)
    _step: int = field(default=1, init=False, repr=False)
    _rest: float = field(default=0, init=False, repr=False)

    def __post_init__(self) -> None:
        self.points = checked_outline(self.points, "A PathFollower's path")
        if not 0 <= self.target < len(self.points):
            raise BadValue(
                f"A PathFollower's path has no point {self.target}. Give it more points."
            )
        if self.mode not in get_args(Mode):
            cure = choices(self.mode, get_args(Mode))
            raise BadValue(f"A PathFollower's mode can't be {self.mode!r}. {cure}")
        for name, value in ("speed", self.speed), ("wait", self.wait):
            if not (isinstance(value, int | float) and 0 <= value < inf):
                raise BadValue(f"A PathFollower's {name} is {value!r}. Give a number from 0 up.")


@dataclass(frozen=True, slots=True)
class PointReached:
    """A PathFollower has come to the point with that index."""

    entity: int
    index: int


@drives(PathFollower, phase="physics", order=15)
def follow_paths(world: World) -> None:
    """Move each PathFollower along its path. List it before `tile_collision`."""
    if not world.dt:
        return
    for entity, path, position in world.query(PathFollower, Position):
        if walker := world.find(entity, Platformer):
            _walk(world, entity, path, position, walker)
        else:
            _glide(world, entity, path, position)


def _glide(world: World, entity: int, path: PathFollower, position: Position) -> None:
    time = world.dt
    for _ in range(_MOST_LEGS):
        rested = min(path._rest, time)
        path._rest, time = path._rest - rested, time - rested
        if path.finished or time <= 0 or path.speed <= 0:
            return
        x, y = path.points[path.target]
        dx, dy = x - position.x, y - position.y
        gap, reach = sqrt(dx * dx + dy * dy), path.speed * time
        if gap > reach + 1e-9:
            position.x, position.y = position.x + dx / gap * reach, position.y + dy / gap * reach
            return
        position.x, position.y, time = x, y, time - gap / path.speed
        _arrive(world, entity, path)


def _walk(world: World, entity: int, path: PathFollower, at: Position, walker: Platformer) -> None:
    gap = path.points[path.target][0] - at.x
    walker.player, heading, walker.run = None, walker.run, 0
    if path._rest > 0:
        path._rest = max(path._rest - world.dt, 0)
    elif not path.finished:
        if abs(gap) <= walker.speed * world.dt or gap * heading < 0:
            _arrive(world, entity, path)
        else:
            walker.run = 1 if gap > 0 else -1


def _arrive(world: World, entity: int, path: PathFollower) -> None:
    index, last = path.target, len(path.points) - 1
    world.emit(PointReached(entity, index))
    if path.mode == "loop" or index in (0, last):
        path._rest = path.wait
    if (path.mode == "once" and index == last) or len(set(path.points)) == 1:
        path.finished = True
    elif path.mode == "loop":
        path.target = (index + 1) % len(path.points)
    else:
        path._step = -1 if index == last else 1 if index == 0 else path._step
        path.target = index + path._step


COMPANIONS[PathFollower] = Position
