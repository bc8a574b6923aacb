"""Brings edits to a scene's maps and scenery into the world that is being played.

Three worlds are compared: what the scene made before the reload, what it makes now, and the
live one. Only what the edit changed is copied, so a wall that was dug out stays dug out.
"""

from collections import Counter
from copy import deepcopy
from dataclasses import fields
from typing import Any, NamedTuple

from engine.core.world import World
from engine.features.drawing.camera import Camera
from engine.features.drawing.sprite import Sprite
from engine.features.motion.position import Position, Still
from engine.features.tiles.tilemap import TileMap
from engine.runtime.state.parts import content_hash
from engine.tools.dev.swaps import Swaps, by_name


class _Placed(NamedTuple):
    """What tells one of a map's objects from the others, since ids shift with an edit."""

    kinds: tuple[str, ...]
    x: float
    y: float
    picture: object


def merge_scene(live: World, old: World, new: World, swaps: Swaps, *, objects: bool) -> None:
    """Apply what changed from `old` to `new`. Without `objects`, only Still things come and go."""
    for kind, resource in new._resources.items():
        if kind.__qualname__ not in by_name(old._resources) and not live.has_resource(kind):
            live.add_resource(deepcopy(resource))
    cameras = ([camera for _, camera in world.query(Camera)] for world in (live, old, new))
    for held, earlier, later in zip(*cameras, strict=False):
        _merge_fields(held, earlier, later, ["bounds", "parallax"])
    _merge_maps(live, old, new)
    _merge_objects(live, old, new, swaps, objects)


def _merge_maps(live: World, old: World, new: World) -> None:
    ours, before, after = (world.query(TileMap) for world in (live, old, new))
    if len(ours) == len(before) == len(after):
        for (entity, held), (was, earlier), (now, later) in zip(ours, before, after, strict=True):
            live.add(entity, _merged(held, earlier, later))
            place = new.find(now, Position)
            if place and place != old.find(was, Position):
                live.add(entity, deepcopy(place))
    elif len(before) != len(after):
        for entity, _ in ours:
            live.despawn(entity)
        for entity, _ in after:
            live.spawn(*deepcopy(new.components(entity)))


def _merged(live: TileMap, old: TileMap, new: TileMap) -> TileMap:
    shapes = [(len(tilemap.layers), tilemap.size) for tilemap in (live, old, new)]
    if shapes[1] != shapes[2]:
        return deepcopy(new)
    _merge_fields(live, old, new, [f.name for f in fields(live) if f.name != "layers"])
    if shapes[0] == shapes[1]:
        for held, earlier, later in zip(live.layers, old.layers, new.layers, strict=True):
            edited = earlier.tiles != later.tiles
            held.tiles[edited] = later.tiles[edited]
            _merge_fields(held, earlier, later, [f.name for f in fields(held) if f.name != "tiles"])
    return live


def _merge_fields(live: Any, old: Any, new: Any, names: list[str]) -> None:
    for name in names:
        if content_hash(getattr(old, name)) != content_hash(getattr(new, name)):
            setattr(live, name, deepcopy(getattr(new, name)))


def _merge_objects(live: World, old: World, new: World, swaps: Swaps, objects: bool) -> None:
    ours, after = _placed(live, objects, None), _placed(new, objects, None)
    before = Counter(_placed(old, objects, swaps).values())
    removed, added = before - Counter(after.values()), Counter(after.values()) - before
    for entity, placed in ours.items():
        if removed[placed]:
            removed[placed] -= 1
            live.despawn(entity)
    # One that play has already moved or taken, such as the player, mustn't appear a second time.
    in_play = Counter(placed.kinds for placed in removed.elements())
    for entity, placed in after.items():
        if added[placed]:
            added[placed] -= 1
            if in_play[placed.kinds]:
                in_play[placed.kinds] -= 1
            else:
                _spawn_like(live, new, entity, ours)


def _spawn_like(live: World, new: World, entity: int, before: dict[int, _Placed]) -> None:
    made = live.spawn(*deepcopy(new.components(entity)))
    for (_, camera), (_, fresh) in zip(live.query(Camera), new.query(Camera), strict=False):
        if fresh.target == entity and camera.target in before and not live.alive(camera.target):
            camera.target = made


def _placed(world: World, objects: bool, swaps: Swaps | None) -> dict[int, _Placed]:
    found = {}
    for entity, position in world.query(Position, without=(TileMap,)):
        still, sprite = world.has(entity, Still), world.find(entity, Sprite)
        if objects or still:
            picture: Any = sprite.image if sprite and still else None
            kinds = tuple(type(part).__qualname__ for part in world.components(entity))
            picture = swaps.successor(picture) if swaps and picture else picture
            found[entity] = _Placed(kinds, position.x, position.y, picture)
    return found
