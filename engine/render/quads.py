"""Cuts shapes into quads that never overlap within one shape, so alpha blends once.

Everything here is in pane pixels. Each function takes many shapes, and returns for each quad the
index of its shape and its four corners. Curves and polygons are cut into rows of pixels.
"""

import numpy as np

from engine.render.frame import Column

Quads = tuple[Column, Column]
"""Indices of shape (n,) and corners of shape (n, 4, 2)."""

_EDGE, _FINENESS, _X_BITS = 1 << 17, 256, 27
"""Crossings are kept within that of the pane, in whole pixels or in those parts of one."""

_LONGEST_STROKE = 32
"""A GPU rounds the ends of a longer or thicker one enough to move some of its pixels."""

_ANGLES = np.linspace(0, 2 * np.pi, 16, endpoint=False)
_DISC = np.column_stack((np.cos(_ANGLES), np.sin(_ANGLES))) / 2
"""What rounds the corners of a smooth outline."""


def rectangles(edges: Column, borders: Column) -> Quads:
    """From rows of (left, top, right, bottom). A border of 0 fills."""
    left, top, right, bottom = edges.T
    shortest = np.minimum(right - left, bottom - top)
    hollow = (borders > 0) & (2 * borders < shortest)
    full, rims = np.flatnonzero(~hollow & (shortest > 0)), np.flatnonzero(hollow)
    if not len(rims):
        return full, _corners(edges[full])
    (left, top, right, bottom), border = edges[rims].T, borders[rims]
    sides = (
        (left, top, right, top + border),
        (left, bottom - border, right, bottom),
        (left, top + border, left + border, bottom - border),
        (right - border, top + border, right, bottom - border),
    )
    boxes = np.concatenate([edges[full], *map(np.column_stack, sides)])
    return np.concatenate([full, np.tile(rims, 4)]), _corners(boxes)


def lines(
    starts: Column, ends: Column, widths: Column, caps: Column | float = 1, snapped: bool = True
) -> Quads:
    """From whole pixels to whole pixels. `caps` is how many half widths each end sticks out."""
    widths = widths[:, None]
    along = ends - starts
    along[~along.any(axis=1), 0] = 1
    # A thin line is one pixel thick along its minor axis, which makes its steps even.
    thin = (widths <= 1) & snapped
    steep = np.abs(along[:, 1:]) > np.abs(along[:, :1])
    length = np.where(thin, np.abs(along).max(axis=1)[:, None], np.hypot(*along.T)[:, None])
    along = along / length * widths / 2
    across = along[:, ::-1] * (-1, 1)
    across = np.where(thin, across * np.hstack((steep, ~steep)), across)
    # The odd fraction keeps pixel centres off the edges, where drivers may disagree.
    middle = (widths % 2 / 2 + 1 / 128) * snapped
    reach = np.where(thin, 1, caps) * np.ones(2)
    first, last = starts + middle - along * reach[:, :1], ends + middle + along * reach[:, 1:]
    corners = np.stack((first - across, last - across, last + across, first + across), axis=1)
    return np.arange(len(starts)), corners


def circles(centers: Column, radii: Column, borders: Column, height: int) -> Quads:
    """The pixels whose centres are within each radius, and not within the hole of a ring."""
    x, y = centers.T
    shape, row = _rows(y - radii, y + radii, height)
    x, rise = x[shape], (row + 0.5 - y[shape]) ** 2
    holes = np.where(borders > 0, np.maximum(radii - borders, 0), 0)
    outer, inner = (
        np.floor(np.sqrt(np.maximum(radius[shape] ** 2 - rise, 0)) + 0.5)
        for radius in (radii, holes)
    )
    split = inner > 0
    lefts = np.column_stack((x - outer, row, np.where(split, x - inner, x + outer), row + 1))
    rights = np.column_stack((x + inner, row, x + outer, row + 1))[split]
    return np.concatenate((shape, shape[split])), _corners(np.concatenate((lefts, rights)))


def polygons(
    points: Column, counts: Column, borders: Column, opaque: Column, size: tuple[int, int]
) -> Quads:
    """From all their points end to end, and how many each has. A border of 0 fills.

    Rows of pixels suit any, but most can be left to the GPU in a few quads.
    """
    shape, following = _rings(counts)
    firsts, edges = np.cumsum(counts) - counts, points[following] - points
    low, high = np.minimum.reduceat(points, firsts), np.maximum.reduceat(points, firsts)
    in_view = (high[:, 0] > -borders - 1) & (low[:, 0] < size[0] + borders + 1)
    near = _are_inside(low, high, size)
    short = np.maximum.reduceat(np.abs(edges).max(axis=1), firsts) <= _LONGEST_STROKE
    # Strokes overlap at the corners, which only an opaque colour hides.
    stroked = near & short & opaque & (borders == 1)
    fanned = near & (borders == 0) & _are_convex(edges, following, firsts)
    parts = [(shape[:0], np.zeros((0, 4, 2)))]
    if stroked.any():
        own, caps = stroked[shape], _mitres(edges, following)
        strokes = lines(points[own], points[following[own]], borders[shape[own]], caps[own])
        parts.append((shape[own], strokes[1]))
    if fanned.any():
        place = np.arange(len(points)) - firsts[shape]
        at = np.flatnonzero(fanned[shape] & (place % 2 == 1) & (place < counts[shape] - 1))
        fan = np.stack((firsts[shape[at]], at, at + 1, following[at + 1]), axis=1)
        parts.append((shape[at], points[fan]))
    if len(rest := np.flatnonzero(left := ~(stroked | fanned) & in_view)):
        own = left[shape]
        owners, rows = _in_rows(points[own], counts[rest], borders[rest], size[1])
        parts.append((rest[owners], rows))
    owners, corners = map(np.concatenate, zip(*parts, strict=True))
    return owners, corners


def _rings(counts: Column) -> tuple[Column, Column]:
    """For each point: its polygon, and the point that follows it."""
    following = np.arange(1, counts.sum() + 1)
    following[np.cumsum(counts) - 1] -= counts
    return np.repeat(np.arange(len(counts)), counts), following


def _are_inside(low: Column, high: Column, size: tuple[int, int]) -> Column:
    """Whether each is clear of the pane's edges, where a GPU would cut it and round the ends."""
    inside: Column = (low.min(axis=1) > 0) & (high[:, 0] < size[0] - 1) & (high[:, 1] < size[1] - 1)
    return inside


def _are_convex(edges: Column, following: Column, firsts: Column) -> Column:
    """Whether each always turns the same way, and goes round only once."""
    (x, y), (next_x, next_y) = edges.T, edges[following].T
    turns = np.sign(x * next_y - y * next_x)
    one_way = np.minimum.reduceat(turns, firsts) * np.maximum.reduceat(turns, firsts) > 0
    rounds: Column = np.add.reduceat((y > 0) & (next_y <= 0), firsts, dtype=np.intp)
    convex: Column = one_way & (rounds == 1)
    return convex


def _in_rows(points: Column, counts: Column, borders: Column, height: int) -> Quads:
    shape, row, left, right = spans(points, counts, borders, height, snapped=True)
    inked = np.flatnonzero(left < right)
    left, right, row = left[inked], right[inked], row[inked]
    corners = np.array((left, row, right, row, right, row + 1, left, row + 1), np.float32)
    return shape[inked], corners.T.reshape(-1, 4, 2)


def spans(
    points: Column, counts: Column, borders: Column, height: int, snapped: bool = False
) -> tuple[Column, ...]:
    """Where the middles of rows are inside polygons: the polygon, the row, the left and right."""
    shape, following = _rings(counts)
    ends = points[following]
    filled = borders[shape] == 0
    if filled.all():
        return _enclosed(shape, points, ends, height, snapped)
    drawn = ~filled
    caps = _mitres(ends - points, following)[drawn] if snapped else 0
    _, strokes = lines(points[drawn], ends[drawn], borders[shape[drawn]], caps, snapped)
    loops = [strokes]
    if not snapped:
        loops.append(points[drawn, None] + _DISC * borders[shape[drawn], None, None])
    return _enclosed(
        np.concatenate([shape[filled], *(np.repeat(shape[drawn], it.shape[1]) for it in loops)]),
        np.concatenate([points[filled], *(it.reshape(-1, 2) for it in loops)]),
        np.concatenate([ends[filled], *(np.roll(it, -1, axis=1).reshape(-1, 2) for it in loops)]),
        height,
        snapped,
    )


def _mitres(edges: Column, following: Column) -> Column:
    """How far each edge's stroke must go past its two ends to close the corners."""
    angles = np.arctan2(edges[:, 1], edges[:, 0])
    caps = np.empty((len(edges), 2))
    caps[:, 1] = np.minimum(np.abs(np.tan((angles[following] - angles) / 2)), 1)
    caps[following, 0] = caps[:, 1]
    return caps


def _enclosed(
    shapes: Column, starts: Column, ends: Column, height: int, snapped: bool
) -> tuple[Column, ...]:
    """The spans that each shape's closed loops of edges wind round."""
    (x0, y0), (x1, y1) = starts.T, ends.T
    edge, row = _rows(np.minimum(y0, y1), np.maximum(y0, y1), height)
    rise = (y1 - y0)[edge]
    x = x0[edge] + (row + 0.5 - y0[edge]) * (x1 - x0)[edge] / rise
    # Sorting one packed key is many times quicker than sorting by three.
    fineness = 1 if snapped else _FINENESS
    x = np.ceil(np.clip(x, -_EDGE, _EDGE) * fineness - 0.5).astype(np.int64)
    # In a browser, numpy's own indices have only 32 bits.
    line = shapes[edge].astype(np.int64) * height + row
    keys = (line << _X_BITS | x + (1 << _X_BITS - 1)) << 1 | (rise > 0)
    # They come in long runs, which a stable sort merges.
    keys.sort(kind="stable")
    # The crossings of each row of each shape cancel out, so one running sum serves them all.
    inside = np.flatnonzero(np.cumsum((keys & 1) * 2 - 1))
    x = ((keys >> 1 & (1 << _X_BITS) - 1) - (1 << _X_BITS - 1)) / fineness
    line = keys[inside] >> _X_BITS + 1
    shape = line // height
    return shape, line - shape * height, x[inside], x[inside + 1]


def _rows(tops: Column, bottoms: Column, height: int) -> tuple[Column, Column]:
    """Each row of the pane whose centre is in a range, and the index of that range."""
    first, stop = (np.clip(np.ceil(y - 0.5), 0, height).astype(np.intp) for y in (tops, bottoms))
    counts = np.maximum(stop - first, 0)
    index = np.repeat(np.arange(len(counts)), counts)
    return index, np.arange(len(index)) + (first + counts - np.cumsum(counts))[index]


def _corners(boxes: Column) -> Column:
    return boxes[:, (0, 1, 2, 1, 2, 3, 0, 3)].reshape(-1, 4, 2)
