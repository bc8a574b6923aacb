"""Makes a floor's plan, which is solvable by construction.

Puzzles bar links on the way from the first room to the last, and so cut the floor into zones. Each
answer lies in the zone before its puzzle, loops stay within a zone, and nothing that blocks or
hurts is put where it would part the ground around it.
"""

from collections.abc import Iterable, Mapping
from itertools import combinations
from random import Random

from engine import Cell
from games.dungeon.cells import AROUND, SIDE, beside, steps_between
from games.dungeon.digging import MARGIN, Room, dig_passage, dig_room, dig_tunnel, grow_rooms
from games.dungeon.floors import FLOORS, Plan

_PUZZLES = {"key": ("L", "k"), "button": ("G", "_"), "lever": ("^", "/")}
"""The sign of what bars the way, and of its answer."""
_LOOP_CHANCE = 0.7
_QUIET_RADIUS = 11


def generate(chance: Random, depth: int, scatter: Mapping[str, int]) -> Plan:
    """The plan of floor 1 to 5, with that many of each sign in `scatter` strewn about."""
    return _Builder(chance, depth).build(scatter)


class _Builder:
    def __init__(self, chance: Random, depth: int) -> None:
        self.chance, self.floor, self.is_last = chance, FLOORS[depth - 1], depth == len(FLOORS)
        self.rooms = grow_rooms(chance, self.floor.rooms)
        self.last = max(self.rooms, key=lambda room: room.depth)
        self.signs: dict[Cell, str] = {}
        self.wires: dict[Cell, str] = {}
        self.walkable: set[Cell] = set()
        self.kept: set[Cell] = set()
        """Cells that must stay walkable."""

    def build(self, scatter: Mapping[str, int]) -> Plan:
        barred = self._choose_barred()
        self._dig(barred)
        self._keep(self.rooms[0].hub, "@")
        if self.is_last:
            self._place(self.last, "A", blocks=True, cells=[self.last.hub])
            self._place(self.last, "W")
        else:
            self._keep(self.last.hub, ">")
        for zone, puzzle in enumerate(self.floor.puzzles):
            self._hide_answer(zone, puzzle)
        self._furnish()
        self._populate(scatter)
        rows = [["#"] * SIDE for _ in range(SIDE)]
        for (x, y), sign in self.signs.items():
            rows[y][x] = sign
        limits = [room.limits for room in self.rooms if room.cave]
        caves = [(x - MARGIN, y - MARGIN, r + MARGIN, b + MARGIN) for x, y, r, b in limits]
        return Plan(["".join(row) for row in rows], self.wires, caves)

    def _choose_barred(self) -> list[Room]:
        """The rooms whose way in is barred, evenly spaced up to the last. Sets all zones."""
        route = [self.last]
        while parent := route[0].parent:
            route.insert(0, parent)
        count = len(self.floor.puzzles)
        barred = [route[self.last.depth * (n + 1) // count] for n in range(count)]
        for room in self.rooms:
            room.zone = room.parent.zone + (room in barred) if room.parent else 0
        return barred

    def _dig(self, barred: list[Room]) -> None:
        chance, passages = self.chance, []
        for room in self.rooms:
            grand = room is self.last
            room.cave = bool(room.parent) and not grand and chance.random() < self.floor.caves
            dig_room(chance, room, grand)
            self._open(room.cells)
        for a, b in combinations(self.rooms, 2):
            is_loop = b.parent is not a
            neighbours = a.zone == b.zone and steps_between(a.plot, b.plot) == 1
            if is_loop and not (neighbours and chance.random() < _LOOP_CHANCE):
                continue
            if a.cave and b.cave and neighbours:
                self._open(dig_tunnel(chance, a, b))
                continue
            cells, neck = dig_passage(chance, a, b)
            self._open(cells)
            self.kept.update(cells, beside(cells[0]), beside(cells[-1]))
            if not neighbours:
                self._bar(neck, barred.index(b))
            elif is_loop and chance.random() < 0.5:
                self.signs.update(dict.fromkeys(neck[1:3], "^"))
            else:
                passages += [end for end, room in ((cells[0], a), (cells[-1], b)) if not room.cave]
        for cell in passages:
            walls = [side not in self.signs for side in beside(cell)]
            if walls in ([True, False] * 2, [False, True] * 2) and chance.random() < 0.55:
                self.signs[cell] = "+"

    def _open(self, cells: Iterable[Cell]) -> None:
        for cell in cells:
            self.signs.setdefault(cell, ".")
            self.walkable.add(cell)

    def _bar(self, neck: list[Cell], zone: int) -> None:
        puzzle = self.floor.puzzles[zone]
        for cell in neck if puzzle == "lever" else neck[:1]:
            self.signs[cell] = _PUZZLES[puzzle][0]
            self._wire(cell, zone)

    def _wire(self, cell: Cell, zone: int) -> None:
        if (puzzle := self.floor.puzzles[zone]) != "key":
            self.wires[cell] = f"{puzzle} {zone + 1}"

    def _hide_answer(self, zone: int, puzzle: str) -> None:
        """Put it in a dead end of its zone, or failing that as deep as may be."""
        parents = [room.parent for room in self.rooms]
        rooms = [room for room in self.rooms if room.zone == zone]
        room = max(rooms, key=lambda room: (room not in parents, room.depth))
        cell = self._place(room, _PUZZLES[puzzle][1], blocks=puzzle == "lever")
        if cell is None:
            raise AssertionError("An empty room has space for one thing.")
        self._wire(cell, zone)

    def _furnish(self) -> None:
        chance, others = self.chance, self.rooms[1:]
        for sign in self.floor.prizes:
            self._place(chance.choice(others), sign, blocks=sign != "?")
        for _ in range(self.floor.spike_beds):
            self._spread(chance.choice(others), "^", chance.randint(3, 6))
        for room in self.rooms:
            if room is not self.last and chance.random() < self.floor.pools:
                self._spread(room, "~", len(room.cells) // chance.randint(4, 7))
            edges = [cell for cell in room.cells if sum(c in self.signs for c in beside(cell)) < 3]
            for _ in range(chance.randint(1, 3)):
                self._place(room, "c" if room.cave else "o", blocks=True, cells=edges)
            if not room.cave:
                self._hang_torches(room)
        for _ in range(4):
            self._place(self.last, "B", blocks=True, cells=self._corners_of(self.last.hub))

    def _corners_of(self, hub: Cell) -> list[Cell]:
        return [(hub[0] + dx, hub[1] + dy) for dx in (-2, 2) for dy in (-2, 2)]

    def _hang_torches(self, room: Room) -> None:
        top = min(y for _, y in room.cells)
        wall = [(x, top - 1) for x, y in room.cells if y == top]
        for cell in wall[1], wall[-2]:
            if cell not in self.signs:
                self.signs[cell] = "T"
        if (middle := wall[len(wall) // 2]) not in self.signs and self.chance.random() < 0.5:
            self.signs[middle] = "P"

    def _populate(self, scatter: Mapping[str, int]) -> None:
        start = self.rooms[0].hub
        far = [room for room in self.rooms if steps_between(room.hub, start) > _QUIET_RADIUS]
        self.chance.shuffle(far)
        monsters = "".join(sign * count for sign, count in self.floor.monsters.items())
        for index, sign in enumerate(monsters):
            self._place(far[index % len(far)], sign, blocks=True)
        for sign, count in scatter.items():
            for _ in range(count):
                self._place(self.chance.choice(self.rooms), sign, blocks=True)

    def _keep(self, cell: Cell, sign: str) -> None:
        self.signs[cell] = sign
        self.kept.add(cell)

    def _place(
        self, room: Room, sign: str, blocks: bool = False, cells: list[Cell] | None = None
    ) -> Cell | None:
        """Put a thing on one of the room's cells, where it can be reached, if there is space."""
        cells = room.cells if cells is None else cells
        first = self.chance.randrange(len(cells) or 1)
        for cell in cells[first:] + cells[:first]:
            if not blocks and self.signs[cell] == "." and cell not in self.kept:
                self._keep(cell, sign)
                return cell
            if blocks and self._block(cell, sign):
                self.kept.add(next(side for side in beside(cell) if side in self.walkable))
                return cell
        return None

    def _spread(self, room: Room, sign: str, count: int) -> None:
        """Grow a patch of something that can't, or shouldn't, be walked on."""
        inside = set(room.cells)
        edge = [self.chance.choice(room.cells)]
        while edge and count:
            cell = edge.pop(self.chance.randrange(min(len(edge), 3)))
            if cell in inside and self._block(cell, sign):
                edge += beside(cell)
                count -= 1

    def _block(self, cell: Cell, sign: str) -> bool:
        """Take a cell out of the walkable ground, if what is round it stays in one piece."""
        if self.signs.get(cell) != "." or cell in self.kept:
            return False
        ring = [(cell[0] + dx, cell[1] + dy) in self.walkable for dx, dy in AROUND]
        stretches = sum(ring[n] and not ring[n - 1] for n in range(len(ring)))
        if stretches > 1 or not any(ring[::2]):
            return False
        self.walkable.remove(cell)
        self.signs[cell] = sign
        return True
