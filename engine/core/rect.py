"""Rectangles and points."""

from typing import NamedTuple

Point = tuple[float, float]
Cell = tuple[int, int]
"""A column and a row, in that order, like x and y. Arrays are indexed the other way round."""


class Rect(NamedTuple):
    """An immutable rectangle: its top left corner and its size. y goes down."""

    x: float
    y: float
    w: float
    h: float

    @classmethod
    def around(cls, center: Point, w: float, h: float) -> "Rect":
        """The rectangle of that size with that centre."""
        x, y = center
        return cls(x - w / 2, y - h / 2, w, h)

    @property
    def left(self) -> float:
        """The least x."""
        return self.x

    @property
    def top(self) -> float:
        """The least y."""
        return self.y

    @property
    def right(self) -> float:
        """The first x past the rectangle."""
        return self.x + self.w

    @property
    def bottom(self) -> float:
        """The first y past the rectangle."""
        return self.y + self.h

    @property
    def center(self) -> Point:
        """The middle point."""
        return self.x + self.w / 2, self.y + self.h / 2

    def contains(self, point: Point) -> bool:
        """Whether the point is inside. The left and top edges are; the other two are not."""
        x, y = point
        return self.x <= x < self.x + self.w and self.y <= y < self.y + self.h

    def overlaps(self, other: "Rect") -> bool:
        """Whether the two share some area. Touching edges don't count."""
        return (
            self.x < other.right
            and other.x < self.right
            and self.y < other.bottom
            and other.y < self.bottom
        )
