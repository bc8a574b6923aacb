"""Which of a swarm's sprites touch an entity's collider."""

from math import ceil, floor

import numpy as np
from numpy.typing import NDArray

from engine.assets.images.mask import Mask
from engine.core.world import World
from engine.features.collision.bodies import Body, Circle, check_length, corners_of, middle
from engine.features.collision.collider import collider_of
from engine.features.collision.convex import Convex, Corners, edges
from engine.features.swarms.swarm import Column, Swarm

Hits = NDArray[np.bool_]


def swarm_hits(world: World, swarm: Swarm, entity: int, radius: float = 0) -> Hits:
    """For each sprite, whether it touches the entity's shape.

    A sprite counts as a point, or as a disc of that radius. The result suits `swarm.remove`.
    """
    if radius != 0:
        check_length(radius, "The sprites' radius")
    hits = np.zeros(len(swarm), np.bool_)
    x, y = swarm.x, swarm.y
    for body in collider_of(world, entity).bodies():
        left, top, right, bottom, _ = body
        # Rounding a bound to float32 can't carry it past a sprite, so none is lost here.
        near = np.flatnonzero((x >= left - radius) & (x <= right + radius))
        down = y[near]
        near = near[(down >= top - radius) & (down <= bottom + radius)]
        if len(near):
            exact = x[near].astype(np.float64), y[near].astype(np.float64)
            hits[near] |= _touching(body, *exact, radius)
    return hits


def _touching(body: Body, x: Column, y: Column, radius: float) -> Column:
    left, top, right, bottom, shape = body
    if isinstance(shape, Circle):
        middle_x, middle_y = middle(body)
        return _within(x - middle_x, y - middle_y, shape.radius + radius)
    if isinstance(shape, Convex):
        return _on_polygon(corners_of(body), x, y, radius)
    if radius:
        hits = _within(x - x.clip(left, right), y - y.clip(top, bottom), radius)
    else:
        hits = (x >= left) & (x < right) & (y >= top) & (y < bottom)
    if shape is None or not hits.any():
        return hits
    if 0 in shape.size:
        return np.zeros_like(hits)
    hits[hits] = _on_pixels(shape, x[hits] - left, y[hits] - top, radius)
    return hits


def _within(dx: Column, dy: Column, reach: float) -> Column:
    return np.asarray(dx * dx + dy * dy < reach * reach)


def _on_polygon(corners: Corners, x: Column, y: Column, radius: float) -> Column:
    inside, near = np.ones(len(x), np.bool_), np.zeros(len(x), np.bool_)
    for (x0, y0), (x1, y1), (nx, ny) in edges(corners):
        dx, dy, ex, ey = x - x0, y - y0, x1 - x0, y1 - y0
        inside &= dx * nx + dy * ny <= 0
        if radius:
            share = ((dx * ex + dy * ey) / (ex * ex + ey * ey)).clip(0, 1)
            near |= _within(dx - ex * share, dy - ey * share, radius)
    return inside | near


def _on_pixels(mask: Mask, x: Column, y: Column, radius: float) -> Column:
    """Whether each point or disc, all of which touch the mask's bounds, touches a set pixel."""
    # Only the part near the sprites is unpacked, since the mask may be a whole landscape.
    left, top = (max(floor(values.min() - radius), 0) for values in (x, y))
    w = min(floor(x.max() + radius) + 1, mask.width) - left
    h = min(floor(y.max() + radius) + 1, mask.height) - top
    pixels, x, y = mask.to_array((left, top, w, h)), x - left, y - top
    if not radius:
        return np.asarray(pixels[y.astype(np.intp), x.astype(np.intp)])
    set_before = np.zeros((h, w + 1), np.uint16)
    np.cumsum(pixels, axis=1, dtype=np.uint16, out=set_before[:, 1:])
    first = np.floor(y - radius).clip(0, h - 1).astype(np.intp)
    hits = np.zeros(len(x), np.bool_)
    for step in range(min(ceil(2 * radius) + 1, h)):
        row = np.minimum(first + step, h - 1)
        gap = y - y.clip(row, row + 1)
        half = np.sqrt(np.maximum(radius * radius - gap * gap, 0))
        start = np.floor(x - half).clip(0, w).astype(np.intp)
        stop = np.ceil(x + half).clip(0, w).astype(np.intp)
        hits |= (half > 0) & (set_before[row, stop] > set_before[row, start])
    return hits
