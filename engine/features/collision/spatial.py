"""What is at a point, in an area, along a ray, or nearest."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from math import inf, isfinite, nextafter, sqrt

import numpy as np

from engine.core.errors import BadType, BadValue
from engine.core.rect import Cell, Point, Rect
from engine.core.store.table import Floats, Slots
from engine.core.world import World
from engine.features.collision.bodies import Body, Circle, overlap
from engine.features.collision.collider import FAR, FASTEST, Collider
from engine.features.collision.colliders import Colliders, colliders
from engine.features.collision.contact import at_impact
from engine.features.collision.known_places import known_places
from engine.features.collision.regions import REGIONS, Region, Span, regions
from engine.features.collision.sweep import Impact, impact
from engine.features.motion.position import Position

# Below this many, a plain loop is quicker than numpy.
_MANY = 100
# Up to this many colliders near a ray are tried without sorting them first.
_HANDFUL = 6


@dataclass(frozen=True, slots=True)
class RayHit:
    """Where a ray met a collider."""

    entity: int
    point: Point
    normal: Point
    """Of length 1, out of the surface."""
    distance: float
    """From the ray's start; 0 if it starts inside the collider."""
    cell: Cell | None = None
    """The tile's (column, row), if the entity is a map."""


def entities_at(world: World, point: Position | Point, kind: type = Position) -> list[int]:
    """The entities with a `kind` whose collider holds the point, in spawn order."""
    return _overlapping(world, _dot(*_xy(point)), kind)


def entities_in_rect(world: World, rect: Rect, kind: type = Position) -> list[int]:
    """The entities with a `kind` whose collider overlaps the rectangle, in spawn order."""
    x, y, w, h = rect
    return _overlapping(world, (x, y, x + w, y + h, None), kind) if w > 0 and h > 0 else []


def entities_in_circle(
    world: World, center: Position | Point, radius: float, kind: type = Position
) -> list[int]:
    """The entities with a `kind` whose collider overlaps the disc, in spawn order."""
    (x, y), disc = _xy(center), Circle(radius)
    return _overlapping(world, (x - radius, y - radius, x + radius, y + radius, disc), kind)


def raycast(
    world: World,
    start: Position | Point,
    end: Position | Point,
    kind: type = Position,
    ignore: Collection[int] = (),
) -> RayHit | None:
    """The first collider with a `kind` on the line from `start` to `end`, or None.

    Of two that are equally near, the older wins. Entities in `ignore` are passed through.
    A map's solid tiles count as its collider, and every map counts as `Solid`.
    """
    (x0, y0), (x1, y1) = _xy(start), _xy(end)
    dx, dy = x1 - x0, y1 - y0
    length = sqrt(dx * dx + dy * dy)
    if not length < FASTEST:
        raise BadValue(f"The ray from {start} to {end} is too long. Keep it under {FASTEST:,.0f}.")
    hits: list[tuple[float, int, Impact, Cell | None]] = []
    first = inf
    for soonest, collider in _along(world, (x0, y0), (x1, y1), kind):
        if soonest > first:
            break
        for body in () if collider.entity in ignore else collider.bodies():
            if hit := impact(_dot(x1, y1), body, dx, dy):
                hits.append((hit.time, collider.entity, hit, None))
                first = min(first, hit.time)
    for entity, region in regions(world, kind) if REGIONS else ():
        if entity not in ignore and (met := _first_in(region, (x0, y0), (x1, y1), length)):
            hits.append((met[0].time, entity, *met))
    if not hits:
        return None
    time, entity, hit, cell = min(hits, key=lambda found: found[:2])
    normal = hit.normal or at_impact(hit).normal
    return RayHit(entity, (x0 + dx * time, y0 + dy * time), normal, length * time, cell)


def _along(world: World, start: Point, end: Point, kind: type) -> Iterable[tuple[float, Collider]]:
    """The colliders that a ray may meet, each after the least share of it at which it can."""
    (x0, y0), (x1, y1), group = start, end, colliders(world, kind)
    span = min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)
    if _is_few(group) and len(near := group.near(span)) <= _HANDFUL:
        return [(0, collider) for collider in near]
    bounds, slots = _bounds_near(world, group, span)
    if len(slots) <= _HANDFUL:
        return [(0, group.by_slot[slot]) for slot in slots.tolist()]
    enter, leave, bounds = np.zeros(len(slots)), np.ones(len(slots)), bounds.take(slots, axis=1)
    for low, high, at, way in (*bounds[::2], x0, x1 - x0), (*bounds[1::2], y0, y1 - y0):
        if abs(way) > 1e-9:
            with np.errstate(all="ignore"):
                times = (low - at) / way, (high + at) / -way
            sooner, later = times if way > 0 else times[::-1]
            enter, leave = np.maximum(enter, sooner), np.minimum(leave, later)
    met = (enter <= leave).nonzero()[0]
    met = met[enter[met].argsort()]
    return zip(
        enter[met].tolist(), map(group.by_slot.__getitem__, slots[met].tolist()), strict=True
    )


def _first_in(
    region: Region, start: Point, end: Point, length: float
) -> tuple[Impact, Cell] | None:
    """Try a ray one stretch at a time, so that its cost depends on how far it gets."""
    (x, y), dx, dy = start, end[0] - start[0], end[1] - start[1]
    time, last = 0.0, 1.0
    for at, way, low, high in (x, dx, *region.bounds[::2]), (y, dy, *region.bounds[1::2]):
        if way:
            enter, leave = sorted(((low - at) / way, (high - at) / way))
            time, last = max(time, enter), min(last, leave)
    hits: list[tuple[Impact, Cell]] = []
    while time <= last and not any(hit.time <= time for hit, _ in hits):
        until = time + (region.stride / length if length else 2)
        xs, ys = ([at + way * t for t in (time, min(until, 1))] for at, way in ((x, dx), (y, dy)))
        for body, cell, one_way in region.within((min(xs), min(ys), max(xs), max(ys))):
            hit = impact(_dot(*end), body, dx, dy)
            if hit and (not one_way or (hit.normal and hit.normal[1] < 0)):
                hits.append((hit, cell))
        time = until
    return min(hits, key=lambda found: found[0].time, default=None)


def nearest(
    world: World,
    point: Position | Point,
    kind: type = Position,
    within: float = inf,
    ignore: Collection[int] = (),
) -> int | None:
    """The entity with a `kind` whose Position is nearest, and no further than `within`, or None.

    It needs no collider. Of two that are equally near, the older wins.
    """
    x, y = _xy(point)
    table = world._table(Position, kind)
    entities, positions = table.entities, table.column(Position)
    if len(table) > _MANY:
        with np.errstate(all="ignore"):
            xs, ys = known_places(world, table).xy(world)
            squares, dy = xs - x, ys - y
            squares *= squares
            dy *= dy
            squares += dy
        for slot in map(table.slot_of.get, ignore):
            if slot is not None:
                squares[slot] = inf
        slots = (squares == np.fmin.reduce(squares)).nonzero()[0].tolist()
        entities, positions = [entities[s] for s in slots], [positions[s] for s in slots]
    found = [
        (square, entity)
        for entity, p in zip(entities, positions, strict=True)
        if (square := (p.x - x) * (p.x - x) + (p.y - y) * (p.y - y)) < inf and entity not in ignore
    ]
    best = min(found, default=None)
    return best[1] if best and sqrt(best[0]) <= within else None


def _xy(point: Position | Point) -> Point:
    try:
        x, y = point
    except (TypeError, ValueError):
        raise BadType(f"{point!r} is not a point. Give a Position or (x, y).") from None
    return x, y


def _dot(x: float, y: float) -> Body:
    # The least box there is: like a Rect, a collider then holds its left and top edges.
    return x, y, nextafter(x, inf), nextafter(y, inf), None


def _is_few(group: Colliders) -> bool:
    return len(group.by_slot) <= _MANY and not group.wrapping


def _bounds_near(world: World, group: Colliders, span: Span | Body) -> tuple[Floats, Slots]:
    """All the bounds, as `KnownPlaces` has them, and the slots of those that touch the span."""
    bounds = known_places(world, group.table).bounds(world, group)
    slots = ((bounds[0] <= span[2]) & (bounds[2] <= -span[0])).nonzero()[0]
    return bounds, slots[(bounds[1][slots] <= span[3]) & (bounds[3][slots] <= -span[1])]


def _near(world: World, span: Span | Body, kind: type) -> list[Collider]:
    group = colliders(world, kind)
    if _is_few(group):
        return group.near(span)
    return [group.by_slot[slot] for slot in _bounds_near(world, group, span)[1].tolist()]


def _overlapping(world: World, area: Body, kind: type) -> list[int]:
    if not all(map(isfinite, area[:2])):
        return []
    if area[4] is None:
        area = area[0], area[1], min(area[2], 2 * FAR), min(area[3], 2 * FAR), None
    near = _near(world, area, kind)
    found = [c.entity for c in near if any(overlap(area, body) for body in c.bodies())]
    for entity, region in regions(world, kind) if REGIONS else ():
        solid = (body for body, _, one_way in region.within(area[:4]) if not one_way)
        if entity not in found and any(overlap(area, body) for body in solid):
            found.append(entity)
    return sorted(found)
