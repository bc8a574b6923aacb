"""The difference between two masks, drawn as text."""

import numpy as np

from engine.assets.images.mask import Mask

_WIDEST, _TALLEST, _MARGIN = 24, 24, 2
_CELLS = np.array(list(".LR#"))


def mask_difference(left: Mask, right: Mask) -> list[str]:
    """A summary line, then both masks and their difference; of large ones, the first such part."""
    w, h = max(left.width, right.width), max(left.height, right.height)
    a, b = (Mask.from_array(np.zeros((h, w))).union(mask).to_array() for mask in (left, right))
    differing = np.argwhere(a != b)
    summary = f"the masks differ in {len(differing)} of {w * h} pixels"
    if left.size != right.size:
        summary = f"the masks are {left.width}x{left.height} and {right.width}x{right.height}"
    row, column = differing[0].tolist() if len(differing) else (0, 0)
    x = max(0, min(column - _WIDEST // 2, w - _WIDEST))
    y = max(0, min(row - _MARGIN, h - _TALLEST))
    both = _CELLS[(a + 2 * b)[y : y + _TALLEST, x : x + _WIDEST]]
    panels = [
        ["left", *(line[x : x + _WIDEST] for line in left.rows()[y : y + _TALLEST])],
        ["right", *(line[x : x + _WIDEST] for line in right.rows()[y : y + _TALLEST])],
        ["L: left only, R: right only", *map("".join, both)],
    ]
    width = max(min(w, _WIDEST), len("right"))
    lines = [
        "  ".join("".join(panel[i : i + 1]).ljust(width) for panel in panels).rstrip()
        for i in range(len(both) + 1)
    ]
    cut = [f"shown from x = {x}, y = {y}"] if w > _WIDEST or h > _TALLEST else []
    return [summary, *cut, *lines]
