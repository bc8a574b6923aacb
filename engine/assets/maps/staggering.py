"""Grids in which every other row or column is shifted by half a cell: hexagons and diamonds."""

from math import floor
from typing import Any, Literal, NamedTuple

from engine.core.rect import Cell, Point

Stagger = Literal["odd-rows", "even-rows", "odd-columns", "even-columns"]
"""Which rows are shifted right, or which columns are shifted down."""


class StaggeredGrid(NamedTuple):
    """Where the cells are. A diamond is a hexagon whose `side` is 0.

    The sums are written for shifted rows, which are called lines. `turned` swaps x and y for
    shifted columns. Methods that take `Any` work on arrays too.
    """

    cell_size: Point
    stagger: Stagger
    side: float
    """The length of the two edges that a cell shares with its neighbours in the same line."""

    def turned(self, x: Any, y: Any) -> tuple[Any, Any]:
        """An x and a y as distances along and across the lines, or the other way round."""
        return (y, x) if self.stagger.endswith("columns") else (x, y)

    def shifted(self, line: Any) -> Any:
        """1 for a line that is shifted, and 0 for one that isn't."""
        return (line + self.stagger.startswith("even")) % 2

    def corner_of(self, column: Any, row: Any) -> tuple[Any, Any]:
        """The top left corner of the box around a cell."""
        (place, line), (w, h) = self.turned(column, row), self.turned(*self.cell_size)
        return self.turned((place + self.shifted(line) / 2) * w, line * ((h + self.side) / 2))

    def cell_at(self, x: float, y: float) -> Cell:
        """The (column, row) whose shape holds the point."""
        (along, across), (w, h) = self.turned(x, y), self.turned(*self.cell_size)
        pitch = (h + self.side) / 2
        line = floor(across / pitch)
        from_middle = abs((along / w - self.shifted(line) / 2) % 1 - 0.5)
        # The corners of a cell's box belong to the line before.
        line -= across - line * pitch < (h - self.side) * from_middle
        return self.turned(floor(along / w - self.shifted(line) / 2), int(line))

    def span(self, columns: int, rows: int) -> Point:
        """The width and height that so many cells cover."""
        (places, lines), (w, h) = self.turned(columns, rows), self.turned(*self.cell_size)
        extra = w / 2 if lines > 1 or self.shifted(0) else 0
        return self.turned(places * w + extra, (lines * (h + self.side) + h - self.side) / 2)

    def outline(self) -> tuple[Point, ...]:
        """A cell's corners from its centre, clockwise."""
        (w, h), edge = self.turned(*self.cell_size), self.side / 2
        half = [(0, -h / 2), (w / 2, -edge), (w / 2, edge)][: 3 if edge else 2]
        corners = [self.turned(x, y) for x, y in half + [(-x, -y) for x, y in half]]
        return tuple(corners[::-1] if self.stagger.endswith("columns") else corners)

    def steps(self, diagonal: bool) -> list[Cell]:
        """The ways to a cell's neighbours, in half cells along its line and in lines."""
        slanted = [(-1, -1), (1, -1), (-1, 1), (1, 1)]
        if self.side:
            return [(-2, 0), (2, 0), *slanted]
        return slanted + [(0, -2), (-2, 0), (2, 0), (0, 2)] * diagonal

    def neighbours(self, cell: Cell, diagonal: bool) -> list[Cell]:
        """The cells that share an edge with it, and with `diagonal` a diamond's corner too."""
        place, line = self.turned(*cell)
        halves = 2 * place + self.shifted(line)
        return [self.turned((halves + x) // 2, line + y) for x, y in self.steps(diagonal)]
