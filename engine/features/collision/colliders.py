"""All the colliders of one kind, kept up to date."""

import warnings
from functools import cached_property
from itertools import repeat
from typing import Any, cast

import numpy as np

from engine.assets.images.mask import Mask
from engine.core.store.table import Floats, Slots, Table, floats, with_room
from engine.core.ticks import DT
from engine.core.world import World
from engine.features.collision.bodies import Body
from engine.features.collision.broad_phase import NEAR, Sizes
from engine.features.collision.collider import (
    FAR,
    FASTEST,
    MASK,
    OTHER,
    Collider,
    shape_of,
)
from engine.features.collision.regions import REGIONS, Span
from engine.features.collision.shape_kinds import SHAPES, TURNERS
from engine.features.collision.small_masks import SmallMasks
from engine.features.collision.solid import Solid
from engine.features.drawing.inherited import Inherited
from engine.features.drawing.sprite import PoseWrites, Sprite, Writes, new_writes
from engine.features.motion.parked_movers import coordinates_in
from engine.features.motion.position import Position, Rotation, Velocity
from engine.features.motion.wrap import ScreenWrap, wrap_edges

_PARTS = (Position, Sprite, Inherited, Rotation, Velocity, ScreenWrap)
_FEW_COUNTS = 8
"""Past this many counts of pose writes, those that no sprite adds to are forgotten."""
_SPARE_MASKS = 256
"""Past this many masks that no entity may have any more, they are numbered afresh."""
_NOWHERE = (np.nan, np.nan, np.nan, np.nan, OTHER, -1)


class Packed:
    """A kind's colliders as arrays, by slot, for as long as none is added, removed or reshaped."""

    def __init__(self, rows: Floats) -> None:
        self.extents, self.codes, self.mask_numbers = rows[:4], rows[4], rows[5]
        self.slots = np.arange(len(self.codes))
        is_mixed = not len(self.codes) or np.count_nonzero(self.codes != self.codes[0])
        self.code = None if is_mixed else int(self.codes[0])
        """The code that all have, if there is one."""

    @cached_property
    def sizes(self) -> Sizes:
        return Sizes.of(self.extents)

    @cached_property
    def has_small_masks_only(self) -> bool:
        return not np.count_nonzero((self.codes == MASK) & (self.mask_numbers < 0))


class Colliders:
    """The colliders of the entities that have one type of component, by their table's slots."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.by_slot: dict[int, Collider] = {}
        self.wrapping: set[int] = set()
        self.vetted = False
        self.reads = 0
        """Goes up whenever a slot's collider is made again."""
        self._drawn: dict[int, tuple[int, Sprite, Writes, object, object, bool, bool]] = {}
        self.masks = SmallMasks()
        self._shared: dict[Table, tuple[tuple[int, int], bool]] = {}
        self._extents: Floats = np.zeros((0, len(_NOWHERE)))
        self._packed: Packed | None = None
        self._unpacked: set[int] = set()
        self._version, self._length = -1, 0
        self._pose_writes: dict[PoseWrites, int] = {}
        """The counts that its sprites add to, as last seen. A sprite may be in two worlds."""
        self._undrawn = new_writes()
        self.shape_kinds = len(SHAPES) + len(TURNERS)
        table.watched.update(_PARTS, SHAPES, TURNERS)

    def refresh(self, world: World) -> None:
        """Take in new and changed entities, and sprites that were flipped or scaled."""
        table = self.table
        if self._version != table.version:
            length = len(table.entities)
            for slot in range(length, self._length):
                self._forget(slot)
            for slot in table._slots_changed_since(self._version):
                self._read(world, slot)
            self._version, self._length = table.version, length
        for writes, seen in self._pose_writes.items():
            if writes.count != seen:
                self._take_in_poses(world)
                break

    def restored(self) -> None:
        """Look at every sprite again, since a restore doesn't count its writes."""
        self._pose_writes = dict.fromkeys(self._pose_writes, -1)

    def references(self, kind: type, entities: list[int], components: list[Any]) -> list[int]:
        """How often its colliders refer to each of these components, which those entities hold."""
        found = map(self.by_slot.get, map(self.table.slot_of.get, entities, repeat(-1)))
        return [
            c is not None and (c.position is component or c.velocity is component)
            for c, component in zip(found, components, strict=True)
        ]

    def shares_with(self, other: "Colliders") -> bool:
        """Whether any entity is of both kinds."""
        versions, known = (self._version, other._version), self._shared.get(other.table)
        if known is None or known[0] != versions:
            apart = self.table.slot_of.keys().isdisjoint(other.table.slot_of.keys())
            known = self._shared[other.table] = versions, not apart
        return known[1]

    def near(self, span: Span | Body) -> list[Collider]:
        """Those whose bounds may overlap the span, copies across a wrap left aside."""
        # A mask lies up to a pixel above and to the left of its position's own bounds.
        left, top, right, bottom = span[0], span[1], span[2] + 1, span[3] + 1
        return [
            c
            for c in self.by_slot.values()
            if left <= c.position.x + c.right
            and c.position.x + c.left < right
            and top <= c.position.y + c.bottom
            and c.position.y + c.top < bottom
        ]

    def bounds(self, world: World, swept: bool) -> tuple[Floats, Slots, Floats]:
        """A column (left, top, right, bottom) for each body, with its slot and its code.

        The slots are `packed().slots` itself where each has one body, within `NEAR`.
        """
        table, packed = self.table, self.packed()
        extents, codes, slots = packed.extents, packed.codes, packed.slots
        xy = coordinates_in(world, table)
        if packed.code is None:
            xy = np.where(codes >= MASK, np.floor(xy), xy)
        elif packed.code >= MASK:
            xy = np.floor(xy)
        boxes = np.concatenate((xy, xy))
        boxes += extents
        if swept:
            moving, _, velocities = table.having(Velocity)
            travel = np.zeros_like(xy)
            travel[0, moving] = floats([v.x for v in velocities])
            travel[1, moving] = floats([v.y for v in velocities])
            travel = np.where(np.abs(travel) * DT < FASTEST, travel * DT, 0)
            boxes[:2] -= np.maximum(travel, 0) + 1
            boxes[2:] -= np.minimum(travel, 0) - 1
        sizes = np.abs(boxes).ravel()
        # A NaN counts as the greatest.
        if not self.wrapping and len(sizes) and sizes[sizes.argmax()] < NEAR:
            return boxes, slots, codes
        plain = (np.abs(xy) < FAR).all(axis=0) & ~np.isnan(extents[0])
        straddling: list[int] = []
        if self.wrapping:
            edges = wrap_edges(table)
            beyond = (boxes[:2] < edges[:2]) | (boxes[2:] > edges[2:])
            straddling = np.flatnonzero(plain & (beyond[0] | beyond[1])).tolist()
            plain[straddling] = False
        copies = [(*span, slot) for slot in straddling for span in self.by_slot[slot].spans(swept)]
        extra = np.array(copies, np.float64).reshape(-1, 5).T
        return (
            np.concatenate((boxes.compress(plain, axis=1), extra[:4]), axis=1),
            np.concatenate((slots[plain], extra[4].astype(np.int64))),
            np.concatenate((codes[plain], np.full(len(copies), OTHER))),
        )

    def extents(self) -> Floats:
        """Rows of left, top, right and bottom, measured from each slot's position."""
        return self.packed().extents

    def _take_in_poses(self, world: World) -> None:
        """Read again the sprites that have been flipped, scaled or anchored."""
        self._pose_writes = {writes: writes.count for writes in self._pose_writes}
        for slot in [
            slot
            for slot, sprite, watcher, scale, anchor, flip_x, flip_y in self._drawn.values()
            if sprite.watcher is not watcher
            or sprite.scale is not scale
            or sprite.anchor is not anchor
            or sprite.flip_x is not flip_x
            or sprite.flip_y is not flip_y
        ]:
            self._read(world, slot)
        if len(self._pose_writes) > _FEW_COUNTS:
            in_use = {drawn[2].poses for drawn in self._drawn.values()}
            self._pose_writes = {writes: writes.count for writes in in_use}

    def packed(self) -> Packed:
        """The colliders as arrays, which are made only when bulk work asks for them."""
        if self._packed is None:
            if len(self.masks) > 2 * self._length + _SPARE_MASKS:
                self.masks = SmallMasks()
                self._unpacked.update(self.by_slot)
            slots, values, number = list(self._unpacked), list[float](), self.masks.number
            for c in map(self.by_slot.get, slots):
                mask = number(cast(Mask, c.shape)) if c and c.code == MASK else -1
                values += (c.left, c.top, c.right, c.bottom, c.code, mask) if c else _NOWHERE
            self._extents = with_room(self._extents, self._length)
            self._extents[slots] = floats(values).reshape(-1, len(_NOWHERE))
            self._unpacked.clear()
            self._packed = Packed(self._extents[: self._length].T.copy())
        return self._packed

    def _forget(self, slot: int) -> None:
        self._packed = None
        self.by_slot.pop(slot, None)
        self._drawn.pop(slot, None)
        self.wrapping.discard(slot)
        self._unpacked.discard(slot)

    def _read(self, world: World, slot: int) -> None:
        self._forget(slot)
        self._unpacked.add(slot)
        self.reads += 1
        entity = self.table.entities[slot]
        shape = shape_of(world, entity)
        if shape is None:
            return
        c = self.by_slot[slot] = Collider(world, entity, world._entities[entity][Position], shape)
        if c.area is not None:
            self.wrapping.add(slot)
        if sprite := c.sprite:
            watcher = getattr(sprite, "watcher", None)
            if watcher is None:
                watcher = self._undrawn
                sprite.watched_as, sprite.watcher = 0, watcher
            scale, anchor = sprite.scale, sprite.anchor
            self._drawn[slot] = slot, sprite, watcher, scale, anchor, sprite.flip_x, sprite.flip_y
            self._pose_writes.setdefault(watcher.poses, watcher.poses.count)


class _Known(dict[type, Colliders]):
    """A world's colliders, by kind."""

    def restored(self) -> None:
        for found in self.values():
            found.restored()

    def references(self, kind: type, entities: list[int], components: list[Any]) -> list[int]:
        counts = [found.references(kind, entities, components) for found in self.values()]
        return counts[0] if len(counts) == 1 else list(map(sum, zip(*counts, strict=True)))


def colliders(world: World, kind: type) -> Colliders:
    """The colliders of the entities that have a Position, a shape and a `kind`, as of now."""
    try:
        found: Colliders = world._caches[_Known][kind]
    except (KeyError, TypeError):
        found = world.cache(_Known)[kind] = Colliders(world._table(Position, kind))
    table = found.table
    if world._context.has_changes():
        world._rescan_after_esper()
    if table.dirty:
        table.catch_up()
    if found.shape_kinds != len(SHAPES) + len(TURNERS):
        found = world._caches[_Known][kind] = Colliders(table)
    found.refresh(world)
    if not found.vetted and table.entities:
        found.vetted = True
        if kind is not Position and (lack := _forgotten_shape(world, kind, found)):
            warnings.warn(f"{lack} a Box, Circle, Polygon or Mask.", stacklevel=4)
    return found


def _forgotten_shape(world: World, kind: type, found: Colliders) -> str | None:
    entities = found.table.entities
    if not found.by_slot and REGIONS.keys().isdisjoint(world._entities[entities[0]]):
        return f"No {kind.__name__} has a shape, so none collides. Give its entities"
    # A game's own kind may be on some things that never collide, but a Solid is for nothing else.
    if kind is Solid and len(found.by_slot) < len(entities):
        for entity in entities:
            if world._entities[entity].keys().isdisjoint((*SHAPES, *REGIONS)):
                return f"Entity {entity} is a Solid with no shape, so it stops nothing. Give it"
    return None
