"""Snapshots taken now and then. With the inputs between them, they give any past tick."""

from time import perf_counter

from engine.core.ticks import DT
from engine.runtime.codec.encoder import Unstorable
from engine.runtime.progress.snapshot import Snapshot
from engine.runtime.simulation import Simulation

MEMORY = 64 * 2**20
"""The most bytes of snapshots that are kept."""
SHARE_OF_TIME = 0.04
"""The share of real time that taking them may use."""

_AFTER_FAILURE = 120


class Keyframes:
    """Covers the last `span` ticks. The larger or slower a snapshot is, the fewer are taken."""

    def __init__(self, span: int, least_spacing: int) -> None:
        self.problem = ""
        """Why the latest snapshot couldn't be taken, if it couldn't."""
        self._span, self._least_spacing = span, least_spacing
        self._taken: dict[int, Snapshot] = {}
        self._due = 0

    @property
    def earliest(self) -> int | None:
        """The first position that can be gone back to, if there is one."""
        return next(iter(self._taken), None)

    @property
    def size(self) -> int:
        """How many bytes the snapshots take."""
        return sum(snapshot.nbytes for snapshot in self._taken.values())

    def offer(self, sim: Simulation, position: int) -> None:
        """Take a snapshot if one is due. Call this after every tick."""
        if position < self._due:
            return
        began = perf_counter()
        try:
            snapshot = self._taken[position] = sim.snapshot()
        except Unstorable as error:
            self.problem, self._due = str(error), position + _AFTER_FAILURE
            self._taken.clear()
            return
        # One slow snapshot, on a busy machine, mustn't leave a long gap.
        for_time = min((perf_counter() - began) / (SHARE_OF_TIME * DT), self._span / 3)
        for_memory = snapshot.nbytes * self._span / MEMORY
        self.problem = ""
        self._due = position + round(max(self._least_spacing, for_time, for_memory))
        for old, following in zip(list(self._taken), list(self._taken)[1:], strict=False):
            if following > position - self._span and self.size <= MEMORY:
                break
            del self._taken[old]

    def before(self, position: int) -> int | None:
        """The keyframe from which to play on to a position."""
        return max((taken for taken in self._taken if taken <= position), default=None)

    def restore(self, sim: Simulation, keyframe: int) -> None:
        """Go to a keyframe. The keys that the player holds now stay held."""
        pending = sim.controls.pending
        sim.restore(self._taken[keyframe])
        sim.controls.pending = pending

    def cut(self, position: int) -> None:
        """Forget the keyframes after a position."""
        self._taken = {at: snapshot for at, snapshot in self._taken.items() if at <= position}
        self._due = min(self._due, position + self._least_spacing)
