"""Which entities of one kind touch which of another."""

from collections.abc import Iterator
from typing import cast

import numpy as np
from numpy.typing import NDArray

from engine.assets.images.mask import Mask
from engine.core.checks import check_class
from engine.core.store.table import Floats, Slots
from engine.core.world import World
from engine.features.collision.bodies import overlap
from engine.features.collision.broad_phase import overlapping
from engine.features.collision.collider import BOX, CIRCLE, MASK, Collider
from engine.features.collision.colliders import Colliders, colliders
from engine.features.collision.sweep import first_impact

Pair = tuple[int, int]

# Up to this many pairs, plain loops are quicker than numpy.
_FEW = 2000


class _Pairs(Iterator[Pair]):
    """An iterator that is false if there were no pairs, so that `if collisions(...)` works."""

    def __init__(self, pairs: list[Pair], living: Iterator[Pair]) -> None:
        self._any, self._living = bool(pairs), living

    def __bool__(self) -> bool:
        return self._any

    def __iter__(self) -> Iterator[Pair]:
        return self._living

    def __next__(self) -> Pair:
        return next(self._living)


_NONE = _Pairs([], iter(()))


def _living(world: World, pairs: list[Pair]) -> Iterator[Pair]:
    # This is `world.alive`, without two calls a pair.
    entities, doomed = world._entities, world._context.doomed
    for pair in pairs:
        if pair[0] in entities and pair[1] in entities and (not doomed or doomed.isdisjoint(pair)):
            yield pair


def collisions(world: World, a: type, b: type, swept: bool = False) -> Iterator[Pair]:
    """The pairs of entities that overlap: one with the component `a`, and one with `b`.

    An entity takes part if it has a Position and a shape, such as a Mask, Circle or Box (the first
    of these that it has). Pairs are judged at the call and come once each, in spawn order of the
    first entity and then the second. A pair is skipped if either has gone by the time it is due.

    With `swept`, pairs also count that met anywhere on the way that their Velocity has just
    carried them, and the earliest meetings come first. Call it after `move`.
    """
    pairs = touching(world, a, b, swept, both_ways=False)
    return _Pairs(pairs, _living(world, pairs)) if pairs else _NONE


def touching(world: World, a: type, b: type, swept: bool, both_ways: bool) -> list[Pair]:
    """The pairs of `collisions`. With `both_ways`, two that each have both kinds come twice."""
    first = colliders(world, a)
    if not first.by_slot:
        check_class(b)
        return []
    second = first if b is a else colliders(world, b)
    if not second.by_slot:
        return []
    one_way = b is a and not both_ways
    pairs: list[Pair] = []
    if len(first.by_slot) * len(second.by_slot) <= _FEW:
        unsure = _few(first, second, swept, one_way)
    else:
        pairs, unsure = _many(world, first, second, swept, one_way)
    if swept:
        impacts = [(first_impact(p, q), p.entity, q.entity) for p, q in unsure]
        timed = sorted({(impact.time, p, q) for impact, p, q in impacts if impact})
        pairs = [(p, q) for _, p, q in timed]
    elif unsure:
        pairs = sorted({*pairs, *[(p.entity, q.entity) for p, q in unsure if _meet(p, q)]})
    if pairs and not (one_way or both_ways) and first.shares_with(second):
        in_first, in_second = first.table.slot_of, second.table.slot_of
        return [(p, q) for p, q in pairs if p < q or p not in in_second or q not in in_first]
    return pairs


def _meet(a: Collider, b: Collider) -> bool:
    theirs = b.bodies()
    for one in a.bodies():
        for other in theirs:
            if overlap(one, other):
                return True
    return False


def _few(
    first: Colliders, second: Colliders, swept: bool, one_way: bool
) -> list[tuple[Collider, Collider]]:
    """The pairs that are near enough to need the exact test."""
    mine, theirs = first.by_slot.values(), second.by_slot.values()
    if swept or first.wrapping or second.wrapping:
        spans = [(q, *span) for q in theirs for span in q.spans(swept)]
        near = [
            (p, q)
            for p in mine
            for left, top, right, bottom in p.spans(swept)
            for q, x0, y0, x1, y1 in spans
            if x0 <= right and left <= x1 and y0 <= bottom and top <= y1
        ]
    elif len(mine) <= len(theirs):
        near = [(p, q) for p in mine for q in second.near(p.reach())]
    else:
        near = [(p, q) for q in theirs for p in first.near(q.reach())]
    if one_way:
        return [(p, q) for p, q in near if p.entity < q.entity]
    return near and [(p, q) for p, q in near if p.entity != q.entity]


def _many(
    world: World, first: Colliders, second: Colliders, swept: bool, one_way: bool
) -> tuple[list[Pair], list[tuple[Collider, Collider]]]:
    """The pairs that overlap, in order, and those that only the exact test can judge."""
    boxes_a, slots_a, codes_a = mine = first.bounds(world, swept)
    boxes_b, slots_b, codes_b = mine if second is first else second.bounds(world, swept)
    a, b = first.packed(), second.packed()
    plain = slots_a is a.slots and slots_b is b.slots and not swept
    i, j = overlapping(boxes_a, boxes_b, (a.sizes, b.sizes) if plain else None)
    if not len(i):
        return [], []
    of_a, of_b = (i, j) if plain else (slots_a.take(i), slots_b.take(j))
    ids_a, ids_b = first.table.ids.take(of_a), second.table.ids.take(of_b)
    order = (ids_a * (ids_b[ids_b.argmax()] + 1) + ids_b).argsort()
    if first.shares_with(second):
        order = order[(ids_a < ids_b if one_way else ids_a != ids_b)[order]]

    def judge(code: int, rows: Slots) -> NDArray[np.bool_]:
        bodies = boxes_a.take(i.take(rows), axis=1), boxes_b.take(j.take(rows), axis=1)
        return _IN_BULK[code](first, of_a.take(rows), second, of_b.take(rows), *bodies)

    unsure = []
    if plain and a.code == b.code and a.code in (BOX, *_IN_BULK):
        order = order if a.code == BOX else order[judge(a.code, order)]
    else:
        codes = codes_a[i[order]]
        judged = (codes == codes_b[j[order]]) & (codes >= BOX) & (codes <= MASK) & (not swept)
        hit = judged & (codes == BOX)
        for code in _IN_BULK:
            if len(rows := np.flatnonzero(judged & (codes == code))):
                hit[rows] = judge(code, order[rows])
        rest, order = order[~judged], order[hit]
        slots = zip(of_a[rest].tolist(), of_b[rest].tolist(), strict=True)
        unsure = [(first.by_slot[slot_a], second.by_slot[slot_b]) for slot_a, slot_b in slots]
    return list(zip(ids_a.take(order).tolist(), ids_b.take(order).tolist(), strict=True)), unsure


def _circles_meet(
    first: Colliders, mine: Slots, second: Colliders, theirs: Slots, a: Floats, b: Floats
) -> NDArray[np.bool_]:
    dx, dy = (b[:2] + b[2:]) / 2 - (a[:2] + a[2:]) / 2
    reach = first.packed().extents[2].take(mine) + second.packed().extents[2].take(theirs)
    return dx * dx + dy * dy < reach * reach  # type: ignore[no-any-return]


def _masks_meet(
    first: Colliders, mine: Slots, second: Colliders, theirs: Slots, a: Floats, b: Floats
) -> NDArray[np.bool_]:
    offsets, packed = b[:2] - a[:2], (first.packed(), second.packed())
    if packed[0].has_small_masks_only and packed[1].has_small_masks_only:
        numbers = packed[0].mask_numbers.take(mine), packed[1].mask_numbers.take(theirs)
        return first.masks.overlap(numbers[0], second.masks, second.table, numbers[1], offsets)
    masks_a = cast(list[Mask], [first.by_slot[slot].shape for slot in mine.tolist()])
    masks_b = cast(list[Mask], [second.by_slot[slot].shape for slot in theirs.tolist()])
    shifts = zip(*offsets.astype(np.int64).tolist(), strict=True)
    return np.fromiter(map(Mask.overlaps, masks_a, masks_b, shifts), bool, len(mine))


_IN_BULK = {CIRCLE: _circles_meet, MASK: _masks_meet}
