"""Sprites in drawing order: by layer, then by y where asked, then by spawn."""

from collections.abc import Iterable

import numpy as np

from engine.core.table import Floats, Slots, Table
from engine.core.world import World
from engine.features.motion import Position, Still, coordinates, placed
from engine.features.sprite import Sprite, YSorted
from engine.features.wrap import ScreenWrap, wrap_areas
from engine.render.atlas import Atlas
from engine.render.frame import Batch, Column, Kind, Lens
from engine.render.source import Run, Source, runs_of
from engine.render.sprite_looks import HIDDEN, ON_SCREEN, SpriteLooks
from engine.render.tracker import Tracker, angles

_WORTH_CULLING = 256
_SHIFTS = np.array([(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]).T


class _SpriteSource(Source):
    def __init__(self, atlas: Atlas) -> None:
        super().__init__(atlas)
        self._known = SpriteLooks(atlas)
        self._order: Slots = np.zeros(0, np.int64)
        self._runs: list[Run] = []

    def _sort(self, table: Table) -> None:
        layers, spaces = self._known.layers, self._known.spaces
        order = table.order
        if len(order) and spaces[0] and (spaces == spaces[0]).all() and (layers == layers[0]).all():
            self._runs = [Run(bool(spaces[0] == ON_SCREEN), float(layers[0]), 0, len(order))]
        else:
            order = order[spaces[order] != HIDDEN]
            order = order[np.lexsort((layers[order], spaces[order]))]
            self._runs = list(runs_of(spaces[order] == ON_SCREEN, layers[order]))
        self._order = order

    def _sorted_by_y(self, world: World, y: Floats) -> Slots:
        if not world.has_resource(YSorted):
            return self._order
        order, wanted = self._order.copy(), world.resource(YSorted).layers
        for _, layer, start, stop in self._runs:
            if layer in wanted:
                slots = order[start:stop]
                # As integers, floats' bits sort correctly once the negative ones are reversed.
                bits = (y[slots].astype(np.float32) + 0).view(np.int32).astype(np.int64)
                keys = (bits ^ (bits >> 63 & 0x7FFFFFFF)) << 32 | np.arange(len(slots))
                keys.sort()
                order[start:stop] = slots[keys & 0xFFFFFFFF]
        return order


class Sprites(_SpriteSource):
    """The sprites that may move."""

    kind = Kind.SPRITES

    def __init__(self, atlas: Atlas) -> None:
        super().__init__(atlas)
        self._inner: tuple[Floats, Floats] | None = None
        self._ranks: Slots | None = None
        self._farthest = 0.0

    def prepare(self, world: World, alpha: float) -> Iterable[Run]:
        table, known, tracker = placed(world), self._known, world.cache(Tracker)
        known.refresh(table)
        if known.order_changed:
            self._sort(table)
            self._ranks = None
        if known.reach_changed:
            self._inner, self._farthest = None, float(known.reach.max(initial=0))
        if not self._runs:
            return ()
        xy, runs = tracker.xy, self._runs
        slots = index = self._sorted_by_y(world, xy[1])
        if world.count(ScreenWrap):
            copied, places = self._wrapped_copies(table, xy)
            if len(copied):
                at = self._ranks_in(slots, len(table))[copied]
                index = np.insert(slots, at, len(table) + np.arange(len(copied)))
                slots = np.concatenate((np.arange(len(table)), copied))[index]
                xy = np.concatenate((xy, places), axis=1)
                edges = np.array([run[2:] for run in runs])
                edges += np.searchsorted(np.sort(at), edges)
                runs = [Run(*r[:2], *e) for r, e in zip(runs, edges.tolist(), strict=True)]
        self._xy, self._slots = xy.take(index, axis=1), slots.astype(np.uint32)
        degrees = tracker.degrees
        self._degrees = None if degrees is None else degrees[slots].astype(np.float32)
        return runs

    def batches(self, start: int, stop: int, lens: Lens) -> Iterable[Batch]:
        x, y = lens.project(self._xy[:, start:stop])
        slots = self._slots[start:stop]
        degrees = None if self._degrees is None else self._degrees[start:stop]
        if stop - start > _WORTH_CULLING:
            margin, (w, h) = self._farthest * lens.zoom, lens.size
            seen = (x > -margin) & (x < w + margin) & (y > -margin) & (y < h + margin)
            if np.count_nonzero(seen) < len(seen) * 0.9:
                x, y, slots = x[seen], y[seen], slots[seen]
                degrees = None if degrees is None else degrees[seen]
        return [Batch(self._known.looks, lens, x, y, slots, degrees, projected=True)]

    def _ranks_in(self, order: Slots, length: int) -> Slots:
        if self._ranks is None or order is not self._order:
            ranks = np.empty(length, np.int64)
            ranks[order] = np.arange(len(order))
            self._ranks = ranks if order is self._order else None
            return ranks
        return self._ranks

    def _wrapped_copies(self, table: Table, xy: Floats) -> tuple[Slots, Floats]:
        """The slots that straddle an edge, once for each extra copy, and where the copies go."""
        areas = wrap_areas(table)
        if self._inner is None:
            reach = np.where(self._known.spaces != HIDDEN, self._known.reach, np.nan)
            corner = np.ascontiguousarray(areas[:2])
            self._inner = corner + reach, corner + areas[2:] - reach
        low, high = xy < self._inner[0], xy > self._inner[1]
        near = low | high
        slots = np.flatnonzero(near[0] | near[1])
        # By shift: -1 needs the far edge crossed, 0 needs nothing, and 1 the near edge.
        fits = np.stack((high[:, slots], np.ones((2, len(slots)), bool), low[:, slots]))
        shift, which = np.nonzero(fits[_SHIFTS[0] + 1, 0] & fits[_SHIFTS[1] + 1, 1])
        slots = slots[which]
        return slots, xy[:, slots] + _SHIFTS[:, shift] * areas[2:, slots]


class StillSprites(_SpriteSource):
    """Scenery: its columns stay on the GPU until something about it changes."""

    kind = Kind.STILL

    def __init__(self, atlas: Atlas) -> None:
        super().__init__(atlas)
        self._columns: dict[tuple[int, int], list[Column]] = {}
        self._y_sorted: object = None

    def prepare(self, world: World, alpha: float) -> Iterable[Run]:
        if not world.count(Still):
            return ()
        table = world.table(Position, Sprite, Still)
        y_sorted = world.resources.get(YSorted)
        self._known.refresh(table)
        if self._known.order_changed or y_sorted != self._y_sorted:
            self._sort(table)
            xy, degrees = coordinates(table.column(Position)), angles(table)
            order = self._sorted_by_y(world, xy[1])
            self._whole: list[Column] = [*xy[:, order].astype(np.float32), order.astype(np.uint32)]
            if degrees is not None:
                self._whole.append(degrees[order].astype(np.float32))
            self._columns, self._y_sorted = {}, y_sorted
        return self._runs

    def batches(self, start: int, stop: int, lens: Lens) -> Iterable[Batch]:
        if (start, stop) not in self._columns:
            self._columns[start, stop] = [column[start:stop] for column in self._whole]
            for column in self._columns[start, stop]:
                column.flags.writeable = False
        x, y, slots, *degrees = self._columns[start, stop]
        return [Batch(self._known.looks, lens, x, y, slots, degrees[0] if degrees else None)]
