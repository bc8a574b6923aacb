"""Vec: a point or a direction, with arithmetic."""

from collections.abc import Iterable
from functools import lru_cache
from math import sqrt
from typing import NamedTuple

from engine.maths import atan2, degrees, direction

# A NamedTuple's own constructor is a Python function, and takes twice as long.
_new = tuple.__new__


class Vec(NamedTuple):
    """An immutable pair that passes for a Point. Its results are the same on every machine.

    The other side of an operation may be any pair, a Position or a Velocity. Angles are in
    clockwise degrees: 0 points right and 90 points down.
    """

    x: float = 0.0
    y: float = 0.0

    @staticmethod
    def from_angle(degrees: float, length: float = 1) -> "Vec":
        """The vector of that length at that angle. It is exact at right angles."""
        return unit_at(degrees) if length == 1 else unit_at(degrees) * length

    @property
    def length(self) -> float:
        """The distance from (0, 0)."""
        x, y = self.x, self.y
        return sqrt(x * x + y * y)

    @property
    def angle(self) -> float:
        """The way it points, above -180 and up to 180. (0, 0) gives 0."""
        # Adding zero turns -0.0 into 0.0, which would otherwise count as a side.
        angle = degrees(atan2(self.y + 0.0, self.x + 0.0))
        return 180.0 if angle == -180 else angle

    def normalised(self) -> "Vec":
        """The vector of length 1 that points the same way. (0, 0) stays as it is."""
        length = self.length
        return _new(Vec, (self.x / length, self.y / length) if length else (0.0, 0.0))

    def dot(self, other: Iterable[float]) -> float:
        """The dot product: above 0 if the two point the same way, and 0 at a right angle."""
        x, y = other
        return self.x * x + self.y * y

    def cross(self, other: Iterable[float]) -> float:
        """The cross product: above 0 if the shorter turn to the other is clockwise."""
        x, y = other
        return self.x * y - self.y * x

    def rotated(self, degrees: float) -> "Vec":
        """The vector turned clockwise."""
        x, y, unit = self.x, self.y, unit_at(degrees)
        return _new(Vec, (x * unit.x - y * unit.y, x * unit.y + y * unit.x))

    def lerp(self, other: Iterable[float], share: float) -> "Vec":
        """The point that share of the way to another: exactly this one at 0, and that at 1."""
        x, y = other
        if share == 1:
            return _new(Vec, (x, y))
        return _new(Vec, (self.x + (x - self.x) * share, self.y + (y - self.y) * share))

    def __add__(self, other: Iterable[float]) -> "Vec":  # type: ignore[override]
        x, y = other
        return _new(Vec, (self.x + x, self.y + y))

    def __radd__(self, other: Iterable[float]) -> "Vec":
        return self + other

    def __sub__(self, other: Iterable[float]) -> "Vec":
        x, y = other
        return _new(Vec, (self.x - x, self.y - y))

    def __rsub__(self, other: Iterable[float]) -> "Vec":
        x, y = other
        return _new(Vec, (x - self.x, y - self.y))

    def __mul__(self, factor: float) -> "Vec":  # type: ignore[override]
        if isinstance(factor, tuple):
            raise TypeError("A Vec is multiplied by one number. For two vectors, use dot or cross.")
        return _new(Vec, (self.x * factor, self.y * factor))

    def __rmul__(self, factor: float) -> "Vec":  # type: ignore[override]
        return self * factor

    def __truediv__(self, divisor: float) -> "Vec":
        return _new(Vec, (self.x / divisor, self.y / divisor))

    def __neg__(self) -> "Vec":
        return _new(Vec, (-self.x, -self.y))


# Above a numpy number's and below an array's, so `np.float64(2) * vec` is still a Vec.
Vec.__array_priority__ = -1  # type: ignore[attr-defined]


@lru_cache(maxsize=1024)
def unit_at(degrees: float) -> Vec:
    """The vector of length 1 at an angle. Most angles are asked for again and again."""
    return _new(Vec, direction(degrees))
