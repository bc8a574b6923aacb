"""The search behind paths: how far each cell of a grid is from some starting cells."""

from heapq import heapify, heappop, heappush
from typing import Any

import numpy as np
from numpy.typing import NDArray

# Whole numbers whose ratio is close to the square root of 2.
STRAIGHT, DIAGONAL = 12, 17
NEVER = 1 << 60

Numbers = NDArray[np.int64]

# A wave through a grid's bits costs the whole grid at each step, so it suits small ones.
_MOST_BITS = 20_000
# A call to numpy costs as much as a few cells do in Python, so it pays only on a wide frontier.
_WIDE, _NARROW = 48, 16
_CELLS_BEFORE_WIDENING = 64


class DistanceField:
    """A grid inside a blocked border, as flat arrays. A cell is an index into them.

    Each way of searching gives the same distances. They differ only in what they are quick at.
    """

    reach = 1
    """The most rows or columns that one step crosses."""
    _is_square = True

    def __init__(self, clear: NDArray[np.bool_], costs: Numbers | None, diagonal: bool) -> None:
        rows, width = clear.shape[0] + 2, clear.shape[1] + 2
        self.shape: tuple[int, int] = rows, width
        bordered = np.zeros(self.shape, np.int16)
        bordered[1:-1, 1:-1] = clear if costs is None else clear * costs
        self._costs = bordered.ravel()
        self._uniform, self._diagonal = costs is None, diagonal
        # An offset, its length, and the two cells that it passes between (or its own end, twice).
        self._steps = [(step, STRAIGHT, step, step) for step in (-width, -1, 1, width)]
        if diagonal:
            self._steps += [(y + x, DIAGONAL, y, x) for y in (-width, width) for x in (-1, 1)]
        self.distances: Numbers = np.full(rows * width, NEVER, np.int64)

    def cell(self, row: int, column: int) -> int:
        """The cell at that place of the grid, not counting the border."""
        return (row + 1) * self.shape[1] + column + 1

    def place_of(self, cell: Any) -> tuple[Any, Any]:
        """The column and row of a cell, or of an array of them, not counting the border."""
        return cell % self.shape[1] - 1, cell // self.shape[1] - 1

    def inside(self, values: Numbers) -> Numbers:
        """One of the flat arrays by [row, column], without the border."""
        return values.reshape(self.shape)[1:-1, 1:-1]

    def estimates(self, goal: int) -> Numbers:
        """How far each cell would be from the goal on open ground."""
        row, column = divmod(goal, self.shape[1])
        down = abs(np.arange(-row, self.shape[0] - row, dtype=np.int64))[:, None]
        across = abs(np.arange(-column, self.shape[1] - column, dtype=np.int64))
        lengths = down * STRAIGHT + across * STRAIGHT
        if self._diagonal:
            lengths -= (2 * STRAIGHT - DIAGONAL) * np.minimum(down, across)
        return lengths.ravel()

    def search(self, starts: list[int], goal: int = 0, ahead: Numbers | None = None) -> None:
        """Fill in `distances`. Given a goal and its `estimates`, stop when it is sure of that one.

        By default the goal is a corner of the border, which nothing reaches.
        """
        is_plain = self._is_square and self._uniform and not self._diagonal
        if is_plain and len(self._costs) <= _MOST_BITS:
            self._spread_bits(starts, goal)
            return
        if is_plain and ahead is None:
            self._spread_waves(starts, goal)
            return
        self.distances[starts] = 0
        # Heading for a goal is often quick, however many cells it passes on the way.
        patience = _CELLS_BEFORE_WIDENING + (0 if ahead is None else 2 * sum(self.shape))
        ahead = np.zeros(len(self._costs), np.int64) if ahead is None else ahead
        if is_plain:
            if self._visit_singly(starts, goal, ahead, patience, wide=0):
                self.distances.fill(NEVER)
                self._spread_waves(starts, goal)
            return
        while starts := self._visit_singly(starts, goal, ahead, patience):
            starts, patience = self._visit_together(starts, goal, ahead), _CELLS_BEFORE_WIDENING

    def way_to(self, cell: int) -> list[int]:
        """The cells of a cheapest way to one that the search reached, without its start."""
        distances, costs, way = self.distances.data, self._costs.data, []
        if self._is_square and self._uniform and not self._diagonal:
            offsets = [step[0] for step in self._steps]
            for distance in range(distances[cell] - STRAIGHT, -1, -STRAIGHT):
                way.append(cell)
                for step in offsets:
                    if distances[cell + step] == distance:
                        cell += step
                        break
        while distance := distances[cell]:
            way.append(cell)
            for step, length, side, other in self._steps:
                if distances[cell + step] == distance - length * costs[cell] and (
                    side == other or (costs[cell + side] and costs[cell + other])
                ):
                    cell += step
                    break
        return way[::-1]

    def _visit_singly(
        self, cells: list[int], goal: int, ahead: Numbers, patience: int, wide: int = _WIDE
    ) -> list[int]:
        """A*, until it is done or its frontier is wide. Returns the cells still to visit."""
        distances, costs, left, steps = (
            self.distances.data,
            self._costs.data,
            ahead.data,
            self._steps,
        )
        waiting = [(distances[cell] + left[cell], left[cell], cell) for cell in cells]
        heapify(waiting)
        while waiting and waiting[0][0] < distances[goal]:
            if (patience := patience - 1) < 0 and len(waiting) > wide:
                return [cell for _, _, cell in waiting]
            total, rest, cell = heappop(waiting)
            if (distance := total - rest) > distances[cell]:
                continue
            for step, length, side, other in steps:
                if (
                    (cost := costs[near := cell + step])
                    and (further := distance + length * cost) < distances[near]
                    and (side == other or (costs[cell + side] and costs[cell + other]))
                ):
                    distances[near] = further
                    heappush(waiting, (further + (rest := left[near]), rest, near))
        return []

    def _visit_together(self, cells: list[int], goal: int, ahead: Numbers) -> list[int]:
        """Visit all the nearest cells at once, until few are waiting. Returns those few.

        A cell that is later reached more cheaply is visited again, so the order is free.
        """
        distances, costs = self.distances, self._costs
        steps, lengths, sides, others = np.array(self._steps, np.intp).T[:, :, None]
        waiting, places = np.array(cells, np.intp), np.empty(len(costs), np.int32)
        while len(waiting) >= _NARROW:
            known = distances[waiting]
            typical = 1 if self._uniform else int(costs[waiting].sum()) // len(waiting) + 1
            now = known < known.min() + DIAGONAL * typical
            visited = waiting[now]
            near = visited + steps
            cost = costs[near]
            further = known[now] + lengths * cost
            better = (further < distances[near]) & (cost != 0)
            if self._diagonal:
                better &= (costs[visited + sides] != 0) & (costs[visited + others] != 0)
            near = near[better]
            np.minimum.at(distances, near, further[better])
            waiting = np.concatenate((waiting[~now], near))
            # Of a cell that is listed twice, only one entry finds its own number again.
            places[waiting] = order = np.arange(len(waiting), dtype=np.int32)
            waiting = waiting[places[waiting] == order]
            if distances[goal] < NEVER:
                waiting = waiting[distances[waiting] + ahead[waiting] < distances[goal]]
        return list(waiting.tolist())

    def _spread_waves(self, starts: list[int], goal: int) -> None:
        """Breadth first: a narrow wave cell by cell, and a wide one all at once."""
        distances, unseen, width = self.distances, self._costs != 0, self.shape[1]
        known, is_unseen = distances.data, unseen.data
        distances[starts], unseen[starts] = 0, False
        wave: Any = list(set(starts))
        steps, distance = (-width, -1, 1, width), 0
        while len(wave) and known[goal] == NEVER:
            distance += STRAIGHT
            reached: list[Any] = []
            if len(wave) < _NARROW:
                for cell in wave if type(wave) is list else wave.tolist():
                    for step in steps:
                        if is_unseen[near := cell + step]:
                            is_unseen[near], known[near] = False, distance
                            reached.append(near)
                wave = reached
                continue
            wave = np.asarray(wave)
            # One way at a time, no cell can be reached twice.
            for step in steps:
                cells = wave + step
                reached.append(cells := cells[unseen[cells]])
                unseen[cells] = False
            wave = np.concatenate(reached)
            distances[wave] = distance

    def _spread_bits(self, starts: list[int], goal: int) -> None:
        """Breadth first, with each set of cells held as the bits of one whole number."""
        count, width, target = len(self._costs), self.shape[1], 1 << goal
        clear = int.from_bytes(np.packbits(self._costs != 0, bitorder="little"), "little")
        wave = first = sum(1 << cell for cell in set(starts))
        unseen = clear = clear & ~wave
        # Each plane holds one bit of every cell's distance, in Gray code: a step changes only one.
        planes, step = [0] * count.bit_length(), 0
        while wave and not wave & target:
            step += 1
            planes[(step & -step).bit_length() - 1] ^= unseen
            wave = (wave << 1 | wave >> 1 | wave << width | wave >> width) & unseen
            unseen ^= wave
        del planes[step.bit_length() :]
        for place in reversed(range(len(planes) - 1)):
            planes[place] ^= planes[place + 1]
        planes.append(clear ^ unseen | first)
        packed = b"".join([plane.to_bytes(-(-count // 8), "little") for plane in planes])
        rows = np.frombuffer(packed, np.uint8).reshape(len(planes), -1)
        bits = np.unpackbits(rows, axis=1, count=count, bitorder="little")
        values = 1 << np.arange(len(planes) - 1, dtype=np.uint16)[:, None]
        steps = (bits[:-1] * values).sum(axis=0, dtype=np.uint16)
        np.multiply(steps, np.int64(STRAIGHT), out=self.distances, where=bits[-1].view(bool))
