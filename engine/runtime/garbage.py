"""Keeps memory management from making frames slow or uneven."""

import gc
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from engine.runtime.resident import release_free_memory, resident_meter

_SCRATCH = 4 << 20
_MEASURE_EVERY, _COUNT_EVERY = 10, 60
_GROWTH = 1.5
_LEAST_SLACK = 32 << 20
# A whole collection takes time for each object, so a larger world waits for more to gain.
_SLACK_A_BLOCK = 64


class Collector:
    """Collects what each frame made, and keeps Python's collector off the survivors.

    Survivors are looked at again when the scene changes, or memory has grown. Both objects and
    bytes count, since a few objects in a cycle can hold large arrays.
    """

    def __init__(self) -> None:
        self._scene: object = None
        self._resident = resident_meter()
        self._frames = self._blocks = self._most_resident = 0

    def end_frame(self, scene: object, history: deque[Any] | None = None) -> bool:
        """Call this after each frame. Returns whether it took the time to collect everything.

        `history` is emptied when memory has grown, since its items may hold anything.
        """
        self._frames += 1
        new_scene = scene != self._scene
        whole = new_scene or self._has_grown()
        if whole:
            if history and not new_scene:
                history.clear()
            gc.unfreeze()
        # It passes over frozen objects, so unless they were thawed it sees only this frame's.
        gc.collect()
        gc.freeze()
        if whole:
            release_free_memory()
            self._scene, self._blocks = scene, sys.getallocatedblocks()
            slack = max(_LEAST_SLACK, self._blocks * _SLACK_A_BLOCK)
            self._most_resident = self._resident() + slack
        return whole

    def _has_grown(self) -> bool:
        if self._frames % _MEASURE_EVERY:
            return False
        return self._resident() > self._most_resident or (
            not self._frames % _COUNT_EVERY and sys.getallocatedblocks() > self._blocks * _GROWTH
        )

    def close(self) -> None:
        """Leave garbage to Python again."""
        gc.unfreeze()


@contextmanager
def uncollected() -> Iterator[None]:
    """Keep the collector from walking a large world again and again while it is being built."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def keep_scratch_memory() -> None:
    """Stop glibc from returning each frame's arrays to the system, only to fault them in again."""
    # Once it has freed a block this large, it keeps twice as much for reuse.
    np.empty(_SCRATCH, np.uint8)
