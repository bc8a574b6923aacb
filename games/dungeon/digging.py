"""Digs a floor's rooms, caves and passages.

The floor is cut into plots, each with one room inside a margin of rock. Only a link's own passage
crosses the margin between two plots, so whatever bars that passage can't be walked round.
"""

from dataclasses import dataclass, field
from itertools import accumulate, pairwise, product
from random import Random

from engine import Cell
from games.dungeon.cells import SIDE, ahead, beside, way_toward

ACROSS = 4
MARGIN = 2

Area = tuple[int, int, int, int]
"""Left, top, right and bottom, the last two being just outside."""

_PLUS = ((0, 0), (1, 0), (-1, 0), (0, 1), (0, -1))
_SQUARE = tuple(product((-1, 0, 1), repeat=2))


@dataclass(slots=True, eq=False)
class Room:
    """One plot's room or cave."""

    plot: Cell
    limits: Area
    """The plot without its margin."""
    parent: "Room | None" = None
    depth: int = 0
    """How many rooms lie between it and the first."""
    zone: int = 0
    """How many puzzles lie between it and the first."""
    cave: bool = False
    hub: Cell = (0, 0)
    cells: list[Cell] = field(default_factory=list)


def grow_rooms(chance: Random, count: int) -> list[Room]:
    """A tree of rooms in neighbouring plots, parents first. The first is in a corner."""
    columns, rows = _cuts(chance), _cuts(chance)

    def room_in(plot: Cell, parent: Room | None) -> Room:
        (left, right), (top, bottom) = columns[plot[0]], rows[plot[1]]
        limits = left + MARGIN, top + MARGIN, right - MARGIN, bottom - MARGIN
        return Room(plot, limits, parent, parent.depth + 1 if parent else 0)

    rooms = [room_in((chance.choice((0, ACROSS - 1)), chance.choice((0, ACROSS - 1))), None)]
    unused = set(product(range(ACROSS), repeat=2)) - {rooms[0].plot}
    while len(rooms) < count:
        options = [(plot, room) for room in rooms for plot in beside(room.plot) if plot in unused]
        # Mostly carrying on from the newest rooms gives a long way through, with side rooms.
        plot, parent = chance.choice(options[-3:] if chance.random() < 0.5 else options)
        unused.remove(plot)
        rooms.append(room_in(plot, parent))
    return rooms


def _cuts(chance: Random) -> list[tuple[int, int]]:
    widths = [SIDE // ACROSS + change for change in chance.choice(((-2, -1, 1, 2), (-2, 0, 0, 2)))]
    chance.shuffle(widths)
    return list(pairwise(accumulate(widths, initial=0)))


def dig_room(chance: Random, room: Room, grand: bool) -> None:
    """Choose the room's cells, which are all joined to its hub. A grand one fills its plot."""
    left, top, right, bottom = room.limits
    if room.cave:
        room.hub = at = (left + right) // 2, (top + bottom) // 2
        cells = _stamp(at, _SQUARE, room.limits)
        for _ in range(5):
            goal = chance.randrange(left + 1, right - 1), chance.randrange(top + 1, bottom - 1)
            cells += _burrow(chance, at, goal, room.limits)
            at = goal
        room.cells = sorted(set(cells))
        return
    w, h = (side if grand else chance.randint(6, side) for side in (right - left, bottom - top))
    x, y = chance.randint(left, right - w), chance.randint(top, bottom - h)
    room.hub = x + w // 2, y + h // 2
    shape = chance.choice(("plain", "pillars", "notched")) if min(w, h) >= 7 else "plain"
    inset = {"plain": -1, "notched": 0, "pillars": 1 + (min(w, h) > 8)}[shape]
    rock = set(product((x + inset, x + w - 1 - inset), (y + inset, y + h - 1 - inset)))
    room.cells = [cell for cell in product(range(x, x + w), range(y, y + h)) if cell not in rock]


def dig_tunnel(chance: Random, a: Room, b: Room) -> list[Cell]:
    """A wide, winding way between two neighbouring caves."""
    first, second = sorted((a.limits, b.limits))
    return _burrow(chance, a.hub, b.hub, (*first[:2], *second[2:]))


def dig_passage(chance: Random, a: Room, b: Room) -> tuple[list[Cell], list[Cell]]:
    """A narrow way between neighbours: all its cells in order, and those that cross the margin."""
    way = way_toward(a.plot, b.plot)
    left, top, right, bottom = a.limits
    if way[0]:
        port = right - 1 if way[0] > 0 else left, chance.randrange(top + 2, bottom - 2)
    else:
        port = chance.randrange(left + 2, right - 2), bottom - 1 if way[1] > 0 else top
    *neck, far_port = [ahead(port, (way[0] * n, way[1] * n)) for n in range(1, 2 * MARGIN + 2)]
    return [*_inward(a, port, way)[::-1], *neck, *_inward(b, far_port, way)], neck


def _inward(room: Room, at: Cell, way: Cell) -> list[Cell]:
    """From the edge of a plot, straight in and then sideways, until the room is met."""
    inside, cells, (x, y) = set(room.cells), [], room.hub
    while at not in inside:
        cells.append(at)
        bend = (x, at[1]) if way[0] else (at[0], y)
        at = ahead(at, way_toward(at, room.hub if at == bend else bend))
    return cells


def _burrow(chance: Random, at: Cell, goal: Cell, limits: Area) -> list[Cell]:
    cells = []
    while at != goal:
        stray = chance.choice(beside(at))
        wanders = chance.random() < 0.3 and _within(stray, limits)
        at = stray if wanders else ahead(at, way_toward(at, goal))
        cells += _stamp(at, _SQUARE if chance.random() < 0.4 else _PLUS, limits)
    return cells


def _stamp(at: Cell, brush: tuple[tuple[int, ...], ...], limits: Area) -> list[Cell]:
    return [cell for dx, dy in brush if _within(cell := (at[0] + dx, at[1] + dy), limits)]


def _within(cell: Cell, area: Area) -> bool:
    return area[0] <= cell[0] < area[2] and area[1] <= cell[1] < area[3]
