"""Where things are, and how fast they go."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import sqrt
from struct import error as PackError
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.core.errors import BadType
from engine.core.jumps import Jumper, note_jump
from engine.core.rect import Point, Rect
from engine.core.store.table import Floats, Table, floats
from engine.core.systems import COMPANIONS
from engine.core.vec import Vec, unit_at
from engine.core.world import World

# Known by its identity, so that only a call with one argument pays for a check.
_UNGIVEN = float("0")


def _check_alone(kind: str, x: object) -> None:
    if not hasattr(x, "__float__") or getattr(x, "shape", ()) != ():
        raise BadType(f"{kind} takes two numbers, not {x!r}. Write {kind}(x, y) or {kind}(*pair).")


# Without these, `position += Vec(1, 0)` would make the variable a Vec, and move nothing.
def _add_in_place(self: Any, other: Iterable[float], sign: int = 1) -> Any:
    try:
        x, y = other
        self.x, self.y = self.x + sign * x, self.y + sign * y
    except (TypeError, ValueError):
        raise BadType(f"{self!r} can't change by {other!r}. Give a pair of numbers.") from None
    return self


def _subtract_in_place(self: Any, other: Iterable[float]) -> Any:
    return _add_in_place(self, other, -1)


@dataclass(slots=True, init=False)
class Position(Jumper):
    """An entity's centre. x goes right and y goes down. It unpacks: `x, y = position`."""

    x: float = 0.0
    y: float = 0.0

    def __init__(self, x: float = 0.0, y: float = _UNGIVEN) -> None:
        if y is _UNGIVEN:
            _check_alone("Position", x)
            y = 0.0
        self.x = x
        self.y = y
        # An empty slot would do, but is ten times slower to read.
        self._jumped_at = 0  # type: ignore[misc]

    def __iter__(self) -> Iterator[float]:
        return iter((self.x, self.y))

    __iadd__, __isub__ = _add_in_place, _subtract_in_place

    def keep_inside(self, area: Rect) -> None:
        """Move to the nearest point of the area, its edges included."""
        left, top, w, h = area
        self.x, self.y = min(max(self.x, left), left + w), min(max(self.y, top), top + h)

    def teleport(self, x: float, y: float) -> None:
        """Move there without being drawn anywhere on the way."""
        self.x, self.y = x, y
        note_jump(self)

    def distance_to(self, other: "Position | Point") -> float:
        """The distance to another position or point."""
        dx, dy = self._offset_to(other)
        return sqrt(dx * dx + dy * dy)

    def direction_to(self, other: "Position | Point") -> Point:
        """The vector of length 1 toward another position or point; (0, 0) if it is right here."""
        dx, dy = self._offset_to(other)
        length = sqrt(dx * dx + dy * dy)
        return (dx / length, dy / length) if length else (0.0, 0.0)

    def _offset_to(self, other: "Position | Point") -> Point:
        x, y = other
        return x - self.x, y - self.y


@dataclass(slots=True)
class Rotation:
    """Turns an entity's sprite clockwise about its position."""

    degrees: float = 0.0

    @property
    def direction(self) -> Vec:
        """The vector of length 1 at this angle: 0 points right and 90 points down."""
        return unit_at(self.degrees)


@dataclass(slots=True, init=False)
class Velocity:
    """World units a second, applied by `move`. It unpacks: `x, y = velocity`."""

    x: float = 0.0
    y: float = 0.0

    def __init__(self, x: float = 0.0, y: float = _UNGIVEN) -> None:
        if y is _UNGIVEN:
            _check_alone("Velocity", x)
            y = 0.0
        self.x = x
        self.y = y

    def __iter__(self) -> Iterator[float]:
        return iter((self.x, self.y))

    __iadd__, __isub__ = _add_in_place, _subtract_in_place


@dataclass(frozen=True, slots=True)
class Still:
    """Marks scenery, which costs nothing a frame because its position is read only once.

    To move it, give it a new Position with `world.add`. Changes to its Sprite do show.
    """


def placed(world: World) -> Table:
    """Everything that has a position and may move. Motion and drawing share this one table."""
    return world._table(Position, without=(Still,))


def coordinates(positions: Sequence[Position]) -> Floats:
    """The positions as a new array of two rows: x and y."""
    try:
        return np.array((floats([p.x for p in positions]), floats([p.y for p in positions])))
    except PackError:
        plain = int | float | np.number
        bad = next(p for p in positions if not (isinstance(p.x, plain) and isinstance(p.y, plain)))
        raise BadType(
            f"{bad!r} must hold two numbers. Look where the game sets its x and y."
        ) from None


def which_jumped(positions: Sequence[Position], since: int) -> NDArray[np.bool_]:
    """Whether each position has been teleported after that moment."""
    try:
        moments = [position._jumped_at for position in positions]
    except AttributeError:
        # Those that were copied or loaded lack it.
        moments = [getattr(position, "_jumped_at", 0) for position in positions]
        for position, moment in zip(positions, moments, strict=True):
            position._jumped_at = moment  # type: ignore[misc]
    return floats(moments) > since


COMPANIONS[Velocity] = Position
