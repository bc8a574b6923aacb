"""Which entities of one kind touch which of another."""

from collections.abc import Callable, Iterator
from typing import cast

import numpy as np

from engine.assets.images.mask import Mask
from engine.core.checks import check_class
from engine.core.world import World
from engine.features.collision.bodies import overlap
from engine.features.collision.broad_phase import overlapping
from engine.features.collision.colliders import BOX, CIRCLE, MASK, Collider, Colliders, colliders
from engine.features.collision.sweep import first_impact

Pair = tuple[int, int]

# Up to this many pairs, plain loops are quicker than numpy.
_FEW = 2000


class _Pairs(Iterator[Pair]):
    """An iterator that is false if there were no pairs, so that `if collisions(...)` works."""

    def __init__(self, pairs: list[Pair], alive: Callable[[int], bool]) -> None:
        self._any = bool(pairs)
        self._living = (pair for pair in pairs if alive(pair[0]) and alive(pair[1]))

    def __bool__(self) -> bool:
        return self._any

    def __iter__(self) -> Iterator[Pair]:
        return self._living

    def __next__(self) -> Pair:
        return next(self._living)


_NONE = _Pairs([], bool)


def collisions(world: World, a: type, b: type, swept: bool = False) -> Iterator[Pair]:
    """The pairs of entities that overlap: one with the component `a`, and one with `b`.

    An entity takes part if it has a Position and a shape, such as a Mask, Circle or Box (the first
    of these that it has). Pairs are judged at the call and come once each, in spawn order of the
    first entity and then the second. A pair is skipped if either has gone by the time it is due.

    With `swept`, pairs also count that met anywhere on the way that their Velocity has just
    carried them, and the earliest meetings come first. Call it after `move`.
    """
    pairs = touching(world, a, b, swept, both_ways=False)
    return _Pairs(pairs, world.alive) if pairs else _NONE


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
    if pairs and not (one_way or both_ways):
        in_first, in_second = first.table.slot_of, second.table.slot_of
        if not in_first.keys().isdisjoint(in_second.keys()):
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
    i, j = overlapping(boxes_a, boxes_b)
    ids_a, ids_b = first.table.ids[slots_a[i]], second.table.ids[slots_b[j]]
    order = (ids_a * (ids_b.max(initial=0) + 1) + ids_b).argsort()
    order = order[(ids_a < ids_b if one_way else ids_a != ids_b)[order]]
    i, j, ids_a, ids_b = i[order], j[order], ids_a[order], ids_b[order]
    code = codes_a[i]
    judged = (code == codes_b[j]) & (code >= BOX) & (code <= MASK) & (not swept)
    hit = judged & (code == BOX)
    unsure = []
    if not hit.all():
        of_a, of_b = first.by_slot, second.by_slot
        rows = np.flatnonzero(judged & (code == CIRCLE))
        if len(rows):
            a, b = boxes_a.take(i[rows], axis=1), boxes_b.take(j[rows], axis=1)
            dx, dy = (b[:2] + b[2:]) / 2 - (a[:2] + a[2:]) / 2
            reach = first.radii()[slots_a[i[rows]]] + second.radii()[slots_b[j[rows]]]
            hit[rows] = dx * dx + dy * dy < reach * reach
        rows = np.flatnonzero(judged & (code == MASK))
        if len(rows):
            p, q = i[rows], j[rows]
            dxs, dys = (boxes_b[:2, q] - boxes_a[:2, p]).astype(np.int64).tolist()
            masks_a = cast(list[Mask], [of_a[slot].shape for slot in slots_a[p].tolist()])
            masks_b = cast(list[Mask], [of_b[slot].shape for slot in slots_b[q].tolist()])
            hit[rows] = list(map(Mask.overlaps, masks_a, masks_b, zip(dxs, dys, strict=True)))
        rest = zip(slots_a[i[~judged]].tolist(), slots_b[j[~judged]].tolist(), strict=True)
        unsure = [(of_a[slot_a], of_b[slot_b]) for slot_a, slot_b in rest]
    return list(zip(ids_a[hit].tolist(), ids_b[hit].tolist(), strict=True)), unsure
