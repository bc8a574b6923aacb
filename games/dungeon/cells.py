"""The grid that everything in the dungeon stands on, and the order in which things are drawn."""

from engine import Cell

SIDE = 56
"""Cells along each side of a floor."""
CELL = 16
"""Pixels along each side of a cell."""

WAYS: dict[str, Cell] = {"up": (0, -1), "right": (1, 0), "down": (0, 1), "left": (-1, 0)}
AROUND = ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))
"""The steps to all eight neighbours, clockwise from the top."""

GROUND, GLOW, UNDERFOOT, FIXTURES, CREATURES, EFFECTS, MINIMAP = range(7)


def center(cell: Cell) -> tuple[float, float]:
    """The world point in the middle of a cell."""
    return (cell[0] + 0.5) * CELL, (cell[1] + 0.5) * CELL


def ahead(cell: Cell, way: Cell) -> Cell:
    """The cell one step that way."""
    return cell[0] + way[0], cell[1] + way[1]


def beside(cell: Cell) -> list[Cell]:
    """The four cells that share a side with this one, clockwise from the top."""
    x, y = cell
    return [(x, y - 1), (x + 1, y), (x, y + 1), (x - 1, y)]


def steps_between(a: Cell, b: Cell) -> int:
    """How many steps apart two cells are, with nothing in the way."""
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


def way_toward(start: Cell, goal: Cell) -> Cell:
    """The step that closes the larger of the gaps between two cells."""
    dx, dy = goal[0] - start[0], goal[1] - start[1]
    return ((dx > 0) - (dx < 0), 0) if abs(dx) >= abs(dy) else (0, (dy > 0) - (dy < 0))
