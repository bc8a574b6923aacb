"""Keeps memory management from making frames slow or uneven."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

_SCRATCH = 4 << 20
_CHECK_EVERY = 60
_GROWTH = 1.5


class Collector:
    """Collects what each frame made, and keeps Python's collector off the survivors.

    Survivors are looked at again when the scene changes, or memory has grown by half.
    """

    def __init__(self) -> None:
        self._scene: object = None
        self._frames = self._blocks = 0

    def end_frame(self, scene: object) -> bool:
        """Call this after each frame. Returns whether it took the time to collect everything."""
        self._frames += 1
        whole = scene != self._scene or (
            not self._frames % _CHECK_EVERY and sys.getallocatedblocks() > self._blocks * _GROWTH
        )
        if whole:
            gc.unfreeze()
            gc.collect()
            self._scene, self._blocks = scene, sys.getallocatedblocks()
        else:
            gc.collect(1)
        gc.freeze()
        return whole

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
