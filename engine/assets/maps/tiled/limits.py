"""How much a map or project may hold. A file that asks for more is refused before the work."""

from engine.core.errors import BadValue

MAX_FILE_BYTES = 64 * 2**20
MAX_LAYER_CELLS = 4096**2
MAX_GID = 2**21
MAX_NESTING = 64
MAX_JSON_CONTAINERS = 2**22
MAX_LEVELS = 4096
MAX_STACK = 256
MAX_CLASS_DEPTH = 16
MAX_CLASS_MEMBERS = 4096
MAX_TEMPLATE_DEPTH = 8

_TOTALS = {
    "cells": 4 * MAX_LAYER_CELLS,
    "tiles": 2**17,
    "missing images": 2**12,
    "layers": 2**16,
    "shifted or faded tiles": 2**18,
    "cells under loose tiles": 2**22,
    "bytes of level files": 2**28,
    "tile ids": 2**22,
    "pixels of images": 2**28,
}


class Allowance:
    """What one map or project, with all the files that it uses, has left of each total."""

    def __init__(self) -> None:
        self._left = dict(_TOTALS)

    def spend(self, amount: int, what: str) -> None:
        """Take from one total. Raises `BadValue` when it runs out."""
        self._left[what] -= amount
        if self._left[what] < 0:
            raise BadValue(f"It has over {_TOTALS[what]:,} {what} in all. Split it.")


def check_cells(columns: int, rows: int) -> None:
    """Refuse a map or layer that is too large."""
    if columns * rows > MAX_LAYER_CELLS:
        raise BadValue(
            f"It spans {columns}×{rows} cells, over the limit of {MAX_LAYER_CELLS:,}. "
            "Split the map."
        )
