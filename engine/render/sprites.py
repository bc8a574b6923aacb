"""Sprites in drawing order: by layer, then by y where asked, then by spawn."""

from collections.abc import Iterable
from operator import is_
from typing import TYPE_CHECKING

import numpy as np

from engine.assets.shading import MATERIALS
from engine.core.store.table import Floats, Slots, Table
from engine.core.world import World
from engine.features.drawing.sprite import Sprite, YSorted
from engine.features.motion.position import Position, Still, coordinates, placed
from engine.features.motion.wrap import ScreenWrap, shared_edges
from engine.render.atlas import Atlas
from engine.render.batcher import Batcher, Run, runs_of
from engine.render.frame import Batch, Column, Kind, Lens
from engine.render.sprite_looks import HIDDEN, ON_SCREEN, SpriteLooks
from engine.render.tracker import Tracker, angles
from engine.render.wrapped_copies import WrappedCopies

if TYPE_CHECKING:
    from engine.render.materials import SpriteMaterials

_WORTH_CULLING = 256


def _in_view(pixels: Column, lens: Lens, margin: float) -> Column:
    x, y, (w, h) = pixels[0], pixels[1], lens.size
    seen: Column = (x > -margin) & (x < w + margin) & (y > -margin) & (y < h + margin)
    return seen


class _SpriteSource(Batcher):
    def __init__(self, atlas: Atlas) -> None:
        super().__init__(atlas)
        self._known = SpriteLooks(atlas)
        self._order: Slots = np.zeros(0, np.int64)
        self._runs: list[Run] = []
        self._materials: SpriteMaterials | None = None

    def _read_materials(self, world: World, table: Table) -> None:
        if self._known.looks.multiplies or (MATERIALS and any(map(world.count, MATERIALS))):
            from engine.render.materials import SpriteMaterials

            self._materials = self._materials or SpriteMaterials(self.atlas)
            self._materials.refresh(table, self._known.looks)
        else:
            self._materials = None

    def _by_material(self, batch: Batch) -> list[Batch]:
        return self._materials.split(batch) if self._materials else [batch]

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
        self._farthest = 0.0
        self._shown_runs: list[Run] = []
        self._numbered: Slots | None = None
        """The order of which `_numbers` is a copy. `_is_in_order` if it is 0, 1, 2 and so on."""
        self._copies = WrappedCopies()
        self._made_from: tuple[object, ...] = ()
        self._projected: dict[tuple[int, int, Lens], Batch] = {}
        """The last frame's batches, while nothing moves. This frame's go in `_projecting`."""
        self._projecting: dict[tuple[int, int, Lens], Batch] | None = None

    def prepare(self, world: World, alpha: float) -> Iterable[Run]:
        table, known, tracker = placed(world), self._known, world.cache(Tracker)
        known.refresh(table)
        self._read_materials(world, table)
        if known.order_changed:
            self._sort(table)
        if known.reach_changed:
            self._farthest = float(known.reach.max(initial=0))
        if known.order_changed or known.reach_changed:
            self._copies, self._made_from = WrappedCopies(), ()
        if not self._runs:
            return ()
        made_from = tracker.xy, tracker.degrees, world._resources.get(YSorted), self._materials
        if self._made_from and all(map(is_, made_from, self._made_from)) and not self._materials:
            self._projected, self._projecting = self._projecting or {}, {}
            return self._shown_runs
        self._made_from, self._projected, self._projecting = made_from, {}, None
        slots, self._shown_runs = self._sorted_by_y(world, tracker.xy[1]), self._runs
        if ScreenWrap in world._members:
            edges = shared_edges(world)
            crossings = self._copies.find(edges, known.reach, slots, self._runs, tracker.xy)
            slots, self._slots, self._shown_runs = crossings.slots, crossings.looks, crossings.runs
            self._xy = tracker.xy.take(slots, axis=1)
            self._xy.ravel()[crossings.places] += crossings.shifts
        else:
            if slots is not self._numbered:
                self._numbered, self._numbers = slots, slots.astype(np.uint32)
                self._is_in_order = len(slots) == len(table) and (slots[1:] > slots[:-1]).all()
            self._xy = tracker.xy if self._is_in_order else tracker.xy.take(slots, axis=1)
            self._slots = self._numbers
        degrees = tracker.degrees
        self._degrees = None if degrees is None else degrees[slots].astype(np.float32)
        return self._shown_runs

    def batches(self, start: int, stop: int, lens: Lens) -> Iterable[Batch]:
        if self._projecting is None:
            return self._by_material(self._project(start, stop, lens))
        key = start, stop, lens
        batch = self._projecting[key] = self._projected.get(key) or self._project(*key)
        return [batch]

    def _project(self, start: int, stop: int, lens: Lens) -> Batch:
        pixels = lens.project(self._xy[:, start:stop])
        x, y = pixels[0], pixels[1]
        slots = self._slots[start:stop]
        degrees = None if self._degrees is None else self._degrees[start:stop]
        if stop - start > _WORTH_CULLING:
            margin = self._farthest * lens.zoom
            # An image is a pixel wide at least, which bounds how far a margin is scaled.
            margin *= 1 + 3 * self._materials.margin if self._materials else 1
            # A sample is enough to tell whether it is worth it, as the GPU drops the rest anyway.
            sample = _in_view(pixels[:, :: len(x) // _WORTH_CULLING], lens, margin)
            if np.count_nonzero(sample) < len(sample) * 0.9:
                seen = _in_view(pixels, lens, margin)
                x, y, slots = x[seen], y[seen], slots[seen]
                degrees = None if degrees is None else degrees[seen]
        return Batch(self._known.looks, lens, x, y, slots, degrees, projected=True, gapless=True)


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
        y_sorted = world._resources.get(YSorted)
        self._known.refresh(table)
        self._read_materials(world, table)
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
        turned = degrees[0] if degrees else None
        return self._by_material(Batch(self._known.looks, lens, x, y, slots, turned, gapless=True))
