"""Turns the shapes of a tick, and of components that draw their own, into triangles and quads."""

from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from math import ceil
from typing import Any

import numpy as np

from engine.assets.images.image import Image
from engine.core.store.table import floats
from engine.core.world import World
from engine.features.drawing.drawers import frame_draw_list
from engine.features.drawing.shapes import (
    CIRCLE,
    COLOUR,
    FIELDS,
    FOLLOW,
    IMAGE,
    KIND,
    LAYER,
    LINE,
    NUMBERS,
    RECT,
    SCREEN,
    WIDTH,
)
from engine.features.motion.position import Position, placed
from engine.render import figures, quads
from engine.render.atlas import Atlas
from engine.render.batcher import Batcher, Run, runs_of
from engine.render.frame import (
    Batch,
    Column,
    Figures,
    Kind,
    Lens,
    Looks,
    Triangles,
    pack_look,
    to_pixels,
)
from engine.render.tracker import Tracker

_TWO_TRIANGLES = (0, 1, 2, 0, 2, 3)


class Shapes(Batcher):
    """What `draw_rect` and its kin asked for, in the order of the calls."""

    kind = Kind.SHAPES

    def __init__(self, atlas: Atlas) -> None:
        super().__init__(atlas)
        self._marks: Column = np.empty((0, FIELDS))
        self._anchors: Column = np.empty((0, 2))
        self._extras: list[Any] = []
        self.kinds: list[type] = []
        """The kinds of component that a function draws."""
        self._images: list[Image] = []
        self._looks = Looks()

    def prepare(self, world: World, alpha: float) -> Iterable[Run]:
        """Sort the shapes, and find the entities that they follow."""
        drawn = frame_draw_list(world, self.kinds)
        if not drawn.marks:
            return ()
        marks = floats(drawn.marks).reshape(-1, FIELDS)
        anchors = _anchors(world, marks[:, FOLLOW].astype(np.int64))
        order = np.lexsort((marks[:, LAYER], marks[:, SCREEN]))
        order = order[np.isfinite(anchors[order]).all(axis=1)]
        self._marks, self._anchors, self._extras = marks[order], anchors[order], drawn.extras
        if self._extras or self._images:
            self._dress_images()
        return runs_of(self._marks[:, SCREEN] != 0, self._marks[:, LAYER])

    def batches(self, start: int, stop: int, lens: Lens) -> Iterator[Batch | Triangles | Figures]:
        """One batch for each stretch of shapes, and of images."""
        sorts = self._marks[start:stop, KIND] == IMAGE
        changes = np.flatnonzero(sorts[1:] != sorts[:-1]) + 1 + start
        for first, last in pairwise((start, *changes.tolist(), stop)):
            marks = self._marks[first:last]
            if sorts[first - start]:
                x, y = lens.project((self._anchors[first:last] + marks[:, NUMBERS:-2]).T)
                looks, tint = marks[:, -1].astype(np.uint32), _colours(marks[:, COLOUR], 1)
                yield Batch(self._looks, lens, x, y, looks, tint=tint, projected=True)
            else:
                shifts = lens.scaled(self._anchors[first:last]) - lens.origin
                yield from (self._figures if lens.density else self._triangles)(marks, shifts, lens)

    def _dress_images(self) -> None:
        """Give each image the look whose row is its index. Holding it keeps it in the atlas."""
        rows = [row for row, extra in enumerate(self._extras) if isinstance(extra, Image)]
        self._images = [self._extras[row] for row in rows]
        packed = [
            pack_look(-w / 2, -h / 2, w, h, x, y, w, h, *[255] * 4, page, 0, 0, 0, 0, 0, 0)
            for x, y, w, h, page in map(self.atlas.region, self._images)
        ]
        self._looks.write(rows, b"".join(packed))

    def _triangles(self, marks: Column, shifts: Column, lens: Lens) -> Iterator[Triangles]:
        owners, corners = [], []
        for kind in np.flatnonzero(np.bincount(marks[:, KIND].astype(np.intp))):
            which = np.flatnonzero(marks[:, KIND] == kind)
            shape, cut = self._cut(int(kind), marks[which], shifts[which], lens)
            owners.append(which[shape])
            corners.append(np.ascontiguousarray(cut, np.float32))
        owner = np.concatenate(owners)
        if len(owner):
            order = np.argsort(owner, kind="stable")
            # As one number, a corner is copied several times as quickly.
            pairs = np.concatenate(corners).view(np.uint64)[:, :, 0].take(order, axis=0)
            xy = pairs.take(_TWO_TRIANGLES, axis=1).view(np.float32).reshape(-1, 2)
            yield Triangles(lens.in_pane(xy), _colours(marks[:, COLOUR].take(owner[order]), 6))

    def _cut(self, kind: int, marks: Column, shifts: Column, lens: Lens) -> quads.Quads:
        zoom, height = lens.zoom, lens.size[1]
        first, second = marks[:, NUMBERS : NUMBERS + 2], marks[:, NUMBERS + 2 :]
        widths = np.maximum(np.floor(marks[:, WIDTH] * zoom + 0.5), marks[:, WIDTH] > 0)
        starts = to_pixels(first, zoom) + shifts
        if kind == RECT:
            # The size is snapped apart from the corner, so that it holds as the rectangle moves.
            edges = np.hstack((starts, starts + np.ceil(second * zoom - 1e-6)))
            return quads.rectangles(np.clip(edges, -(2**20), 2**20), widths)
        if kind == LINE:
            return quads.lines(starts, to_pixels(second, zoom) + shifts, np.maximum(widths, 1))
        if kind == CIRCLE:
            return quads.circles(starts, second[:, 0] * zoom, widths, height)
        opaque = marks[:, COLOUR] >= 255 << 24
        return quads.polygons(*self._corners(marks, shifts, lens), widths, opaque, lens.size)

    def _corners(self, marks: Column, shifts: Column, lens: Lens) -> tuple[Column, Column]:
        """The points of polygons end to end, in the lens's pixels, and how many each has."""
        outlines = list(map(self._extras.__getitem__, marks[:, -1].astype(np.intp).tolist()))
        counts = np.fromiter(map(len, outlines), np.intp, len(outlines))
        points = floats(list(chain.from_iterable(chain.from_iterable(outlines))))
        return lens.scaled(points.reshape(-1, 2)) + np.repeat(shifts, counts, axis=0), counts

    def _figures(self, marks: Column, shifts: Column, lens: Lens) -> Iterator[Figures]:
        owners, boxes, shares = [], [], []
        for kind in np.flatnonzero(np.bincount(marks[:, KIND].astype(np.intp))):
            which = np.flatnonzero(marks[:, KIND] == kind)
            shape, box, share = self._boxes(int(kind), marks[which], shifts[which], lens)
            owners.append(which[shape])
            boxes.append(box)
            shares.append(share * (box[:, 2:4] > 0).all(axis=1))
        owner = np.concatenate(owners)
        if len(owner):
            order = np.argsort(owner, kind="stable")
            colour = _colours(marks[owner[order], COLOUR], 1)
            colour[:, 3] = colour[:, 3] * np.concatenate(shares)[order] + 0.5
            yield Figures(np.concatenate(boxes)[order], colour)

    def _boxes(self, kind: int, marks: Column, shifts: Column, lens: Lens) -> tuple[Column, ...]:
        density, scale = lens.density, lens.zoom * lens.density
        first, second = marks[:, NUMBERS : NUMBERS + 2], marks[:, NUMBERS + 2 :]
        # As with hard pixels, no line is so thin that it is lost.
        widths = np.maximum(marks[:, WIDTH] * scale, marks[:, WIDTH] > 0)
        starts = lens.in_pane(first * lens.zoom + shifts) * density
        if kind == RECT:
            boxes = figures.rectangles(starts, second * scale, widths, np.array(lens.turn[:2]))
        elif kind == LINE:
            ends = lens.in_pane(second * lens.zoom + shifts) * density
            boxes = figures.lines(starts, ends, np.maximum(widths, 1))
        elif kind == CIRCLE:
            boxes = figures.circles(starts, second[:, 0] * scale, widths)
        else:
            points, counts = self._corners(marks, shifts, lens)
            side = ceil(max(lens.size) * density)
            return figures.polygons(lens.in_pane(points) * density, counts, widths, (side, side))
        return np.arange(len(boxes)), boxes, np.ones(len(boxes))


def _colours(packed: Column, repeats: int) -> Column:
    return np.repeat(packed.astype("<u4"), repeats).view(np.uint8).reshape(-1, 4)


def _anchors(world: World, followed: Column) -> Column:
    """Where each shape is measured from in this frame; not a number if its entity has gone."""
    anchors, which = np.zeros((len(followed), 2)), np.flatnonzero(followed)
    if not len(which):
        return anchors
    entities, slot_of = followed[which].tolist(), placed(world).slot_of
    slots = np.array([slot_of.get(entity, -1) for entity in entities])
    anchors[which[slots >= 0]] = world.cache(Tracker).xy.T[slots[slots >= 0]]
    for index in np.flatnonzero(slots < 0).tolist():
        still = world.find(entities[index], Position)
        anchors[which[index]] = (still.x, still.y) if still else np.nan
    return anchors
