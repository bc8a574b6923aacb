"""All of a world's ground, maps and Solids alike: where it is, and how far it has just moved."""

from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass, field
from math import floor
from operator import attrgetter

from engine.assets.images.mask import Mask
from engine.core.errors import BadValue
from engine.core.rect import Point
from engine.core.world import World
from engine.features.collision.collider import FAR, Collider
from engine.features.collision.colliders import colliders
from engine.features.collision.known_places import Stirred
from engine.features.collision.solid import Solid
from engine.features.ground.pieces import Bounds, Piece, body_piece, mask_pieces
from engine.features.ground.tile_ground import TileGround
from engine.features.motion.position import Position, Velocity
from engine.features.tiles.tilemap import TileMap

_BUCKET = 64
_MARGIN = _BUCKET / 2
"""Ground is listed this far around itself, so that a small area needs only one bucket."""
_MOST_BUCKETS = 256
_USUAL_CELL = 16
_NOWHERE = FAR, FAR, FAR, FAR
_entity_of = attrgetter("entity")


@dataclass(slots=True)
class GroundPlaces:
    """A resource that the engine keeps: where each Solid and map was when boxes last moved."""

    places: dict[int, Point] = field(default_factory=dict)


class SolidGround:
    """One Solid as ground."""

    __slots__ = ("_masks", "_pieces", "_within", "collider", "entity", "pose", "solid", "x", "y")

    def __init__(self, collider: Collider, solid: Solid) -> None:
        self.entity, self.collider, self.solid = collider.entity, collider, solid
        self.pose: object = None
        self.x = self.y = 0.0

    def read(self) -> None:
        """Take in where the entity is now."""
        bodies, one_way = self.collider.bodies(), self.solid.one_way
        self.x, self.y = self.collider.position.x, self.collider.position.y
        self._masks = [(b[4], int(b[0]), int(b[1])) for b in bodies if type(b[4]) is Mask]
        self._pieces = [] if self._masks else [body_piece(b, one_way, self.entity) for b in bodies]
        if self._masks:
            self.x, self.y = floor(self.x), floor(self.y)
        self._within = bodies[0][:4] if bodies else _NOWHERE
        for body in bodies[1:]:
            self._within = _union(self._within, body[:4])

    def bounds(self) -> Bounds:
        """What its pieces lie within."""
        return self._within

    def pieces(self, area: Bounds) -> list[Piece]:
        """Its pieces that may reach into an area."""
        if not self._masks:
            return self._pieces
        one_way, entity = self.solid.one_way, self.entity
        return [p for mask in self._masks for p in mask_pieces(*mask, area, one_way, entity)]


Ground = SolidGround | TileGround


class Terrain:
    """Finds the ground in an area. Get a world's with `terrain_of`."""

    def __init__(self) -> None:
        self.maps: list[TileGround] = []
        self.solids: dict[int, SolidGround] = {}
        self.moves: dict[int, Point] = {}
        """How far each piece of ground that has moved on this tick has gone."""
        self.pushable: set[int] = set()
        self.cell: float = _USUAL_CELL
        self._spans: dict[Ground, tuple[Bounds, tuple[range, range] | None]] = {}
        self._buckets: dict[tuple[float, float], list[Ground]] = {}
        self._large: list[Ground] = []
        self._swept: list[Ground] = []
        self._stirred = Stirred()

    def restored(self) -> None:
        """It checks all that it remembers against the world, each time that it is asked for."""

    def near(self, area: Bounds, but: Ground | None = None) -> list[Ground]:
        """The ground that touches an area, or has passed over it on this tick, in spawn order."""
        left, top, right, bottom = area
        listed: Iterable[Ground]
        if right - left <= _BUCKET and bottom - top <= _BUCKET:
            key = (left + right) / 2 // _BUCKET, (top + bottom) / 2 // _BUCKET
            listed = self._buckets.get(key, []) + self._large
        elif keys := _bucket_ranges(area):
            listed = {g for key in _keys(keys) for g in self._buckets.get(key, ())}
            listed.update(self._large)
        else:
            listed = self._spans
        found = []
        for ground in listed:
            if ground is not but:
                span = self._spans[ground][0]
                if span[0] <= right and span[2] >= left and span[1] <= bottom and span[3] >= top:
                    found.append(ground)
        if len(found) > 1:
            found.sort(key=_entity_of)
        return found

    def gatherer(self, wanted: Callable[[int], bool]) -> Callable[[Bounds], list[Piece]]:
        """A function that gives the pieces in an area, of the entities that are wanted."""
        return lambda area: [p for g in self.near(area) if wanted(g.entity) for p in g.pieces(area)]

    def refresh(self, world: World, boxes: int) -> None:
        """Take in the maps and Solids as they are now."""
        self.moves.clear()
        for ground in self._swept:
            if ground in self._spans:
                self._list(ground, ground.bounds())
        self._swept.clear()
        self._refresh_maps(world, boxes)
        if self.solids or Solid in world._members:
            self._refresh_solids(world)

    def take_in_moves(self, world: World, but: Container[int]) -> None:
        """Work out how far the ground has moved since the last call, which the state remembers."""
        grounds: list[Ground] = [g for g in self.maps if world.has(g.entity, Position)]
        grounds += [g for g in self.solids.values() if g.entity not in but]
        if not grounds:
            world._resources.pop(GroundPlaces, None)
            return
        places = world.resource(GroundPlaces, GroundPlaces()).places
        is_reordered = len(places) != len(grounds)
        for ground in grounds:
            place, last = (ground.x, ground.y), places.get(ground.entity)
            if place != last:
                places[ground.entity] = place
                if last:
                    self.note_move(ground, place[0] - last[0], place[1] - last[1])
                else:
                    is_reordered = True
                    if velocity := world.find(ground.entity, Velocity):
                        self.note_move(ground, velocity.x * world.dt, velocity.y * world.dt)
        if is_reordered:
            kept = {entity: places[entity] for entity in sorted(map(_entity_of, grounds))}
            places.clear()
            places.update(kept)

    def place(self, ground: SolidGround, dx: float, dy: float) -> None:
        """Take in a Solid that has just been moved by that much."""
        ground.pose = None
        self._stirred.forget()
        ground.read()
        self.note_move(ground, dx, dy)

    def note_move(self, ground: Ground, dx: float, dy: float) -> None:
        """Record that it has come this far to where it is."""
        left, top, right, bottom = now = ground.bounds()
        if (dx or dy) and abs(dx) + abs(dy) < FAR:
            self.moves[ground.entity] = dx, dy
            self._swept.append(ground)
            now = _union(now, (left - dx, top - dy, right - dx, bottom - dy))
        else:
            self.moves.pop(ground.entity, None)
        self._list(ground, now)

    def _refresh_maps(self, world: World, boxes: int) -> None:
        known, self.maps = {ground.entity: ground for ground in self.maps}, []
        for entity, tilemap in world.query(TileMap):
            if not any(layer.blocks for layer in tilemap.layers):
                continue
            ground = known.get(entity)
            if ground and ground.is_for(tilemap):
                del known[entity]
                ground.refresh(boxes)
            else:
                ground = TileGround(entity, tilemap)
            ground.x, ground.y = world.find(entity, Position) or (0, 0)
            self.maps.append(ground)
            self._list(ground, ground.bounds())
        for ground in known.values():
            self._unlist(ground)
        self.cell = min([min(g.tilemap.cell_size) for g in self.maps], default=_USUAL_CELL)
        if any(ground.tilemap.orientation != "orthogonal" for ground in self.maps):
            raise BadValue(
                "Boxes can't slide on an isometric, hexagonal or staggered map. "
                "Set blocks=False on its layers."
            )

    def _refresh_solids(self, world: World) -> None:
        group = colliders(world, Solid)
        solids, found = self.solids, group.by_slot
        for collider in self._stirred.among(world, group):
            ground = solids.get(collider.entity)
            if ground is None or ground.collider is not collider:
                if ground:
                    self._unlist(ground)
                solid = world.get(collider.entity, Solid)
                ground = solids[collider.entity] = SolidGround(collider, solid)
                (self.pushable.add if solid.pushable else self.pushable.discard)(collider.entity)
            position, rotation = collider.position, collider.rotation
            pose = position.x, position.y, rotation and rotation.degrees
            if pose != ground.pose:
                ground.pose = pose
                ground.read()
                self._list(ground, ground.bounds())
        if len(solids) > len(found):
            for entity in solids.keys() - map(_entity_of, found.values()):
                self._unlist(solids.pop(entity))
                self.pushable.discard(entity)

    def _list(self, ground: Ground, span: Bounds) -> None:
        listed = self._spans.get(ground)
        if listed and listed[0] == span:
            return
        keys = _bucket_ranges(span)
        if not listed or listed[1] != keys:
            self._unlist(ground)
            for bucket in [self._buckets.setdefault(k, []) for k in _keys(keys)] or [self._large]:
                bucket.append(ground)
        self._spans[ground] = span, keys

    def _unlist(self, ground: Ground) -> None:
        if listed := self._spans.pop(ground, None):
            if listed[1] is None:
                self._large.remove(ground)
            for key in _keys(listed[1]):
                self._buckets[key].remove(ground)
                if not self._buckets[key]:
                    del self._buckets[key]


def terrain_of(world: World, boxes: int) -> Terrain:
    """The world's ground as of now, for about so many boxes."""
    terrain = world.cache(Terrain)
    terrain.refresh(world, boxes)
    return terrain


def _union(a: Bounds, b: Bounds) -> Bounds:
    return min(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]), max(a[3], b[3])


def _bucket_ranges(span: Bounds) -> tuple[range, range] | None:
    """The columns and rows of the buckets around a span, or None if they are too many."""
    left, top = (span[0] - _MARGIN) // _BUCKET, (span[1] - _MARGIN) // _BUCKET
    right, bottom = (span[2] + _MARGIN) // _BUCKET + 1, (span[3] + _MARGIN) // _BUCKET + 1
    if 0 < (right - left) * (bottom - top) <= _MOST_BUCKETS:
        return range(int(left), int(right)), range(int(top), int(bottom))
    return None


def _keys(ranges: tuple[range, range] | None) -> Iterator[tuple[int, int]]:
    if ranges:
        yield from ((column, row) for column in ranges[0] for row in ranges[1])
