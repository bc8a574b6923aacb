"""Putting a map from Tiled or LDtk in a world."""

import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from itertools import accumulate

import numpy as np

from engine.assets.fonts.font import Font
from engine.assets.images.clip import Clip
from engine.assets.images.image import Image
from engine.assets.maps.tiled.maps import TiledMap
from engine.assets.maps.tiled.model import TiledLayer, TiledObject, TiledText, TiledTile
from engine.assets.maps.tiled.properties import Properties
from engine.core.checks import check_instance
from engine.core.errors import BadType
from engine.core.rect import Point, Rect
from engine.core.systems import check_callable
from engine.core.vec import Vec
from engine.core.world import World
from engine.features.animation.animated import Animated
from engine.features.collision.shape_kinds import SHAPES
from engine.features.collision.solid import Solid
from engine.features.drawing.camera import Camera
from engine.features.drawing.sprite import Sprite
from engine.features.drawing.text import ALIGN, VALIGN, Text
from engine.features.maps.tiled_grids import says
from engine.features.maps.tiled_layers import (
    Components,
    Staged,
    image_sprites,
    layer_sprite,
    nearest,
    tile_maps,
)
from engine.features.maps.tiled_solids import object_shape
from engine.features.motion.position import Position, Rotation, Still

Factory = Callable[[TiledObject], object]
"""Gives the components for one of a map's objects. See `spawn_map`."""


def spawn_map(
    world: World,
    tiled_map: TiledMap,
    factories: Mapping[str, Factory] | None = None,
    *,
    at: Point = (0, 0),
    first_layer: float | None = None,
    parallax: bool = True,
) -> dict[int, int]:
    """Spawn the map with its (0, 0) on `at`, and return its objects' entities by object id.

    An object whose class is in `factories` is passed to that function, which returns a component
    or a list of them. The entity also gets the object's Position, Rotation and picture, except
    where the factory gave its own. A factory may instead return an entity that it spawned, or None
    for no entity. Other tile and text objects become scenery, and other shapes are left out.
    An object that is marked `solid` or `one_way`, or whose layer is, gets its shape and a Solid.

    Layers are numbered upward from `first_layer`, by default so that the top one is -1. Those with
    parallax are registered with the cameras that the world already has.
    """
    if not isinstance(tiled_map, TiledMap):
        cure = "Use TiledMap.load(path), or Levels.load(path)[name]."
        raise BadType(f"spawn_map takes a TiledMap, not {tiled_map!r}. {cure}")
    factories = factories or {}
    _check_factories(factories, tiled_map)
    scrolls = parallax and any(layer.parallax != (1, 1) for layer in tiled_map.layers)
    cameras = [camera for _, camera in world.query(Camera)] if scrolls else []
    if scrolls and not cameras:
        warnings.warn(
            f"{tiled_map.path.name} has parallax layers, but there is no Camera to scroll them. "
            "Spawn the camera before the map, or pass parallax=False.",
            stacklevel=2,
        )
    heights = list(accumulate(int(not layer.stacked) for layer in tiled_map.layers))
    first = -max(heights, default=0) if first_layer is None else first_layer
    extent, first_camera = tiled_map.extent, cameras[0] if cameras else None
    stages = [
        _stage(layer, first + height - 1, at, extent, first_camera, tiled_map.parallax_origin)
        for height, layer in zip(heights, tiled_map.layers, strict=True)
    ]
    # The factories run before anything is spawned, so that a mistake leaves no half of a map.
    scenery = list(tile_maps(tiled_map, stages, at))
    scenery += [sprite for stage in stages for sprite in image_sprites(tiled_map, stage)]
    objects = [
        (thing.id, _entity(_moved(thing, stage.shift), stage, factories.get(thing.class_name)))
        for stage in stages
        for thing in stage.source.objects
    ]
    for components in scenery:
        world.spawn(*components)
    for camera in cameras:
        camera.parallax |= {
            s.layer: s.source.parallax for s in stages if s.source.parallax != (1, 1)
        }
    return {
        number: made if isinstance(made, int) else world.spawn(*made)
        for number, made in objects
        if made is not None
    }


def _check_factories(factories: Mapping[str, Factory], tiled_map: TiledMap) -> None:
    if not isinstance(factories, Mapping) or not all(isinstance(key, str) for key in factories):
        raise BadType(
            'Factories are listed by the name of a class of object, as in {"Coin": coin}.'
        )
    unmatched = {thing.class_name for thing in tiled_map.objects()} - factories.keys()
    near_misses = {name.casefold(): name for name in sorted(unmatched)}
    for name, factory in factories.items():
        check_callable(factory, f"The factory for {name!r}", ("tiled_object",))
        if name.casefold() in near_misses:
            warnings.warn(
                f"{tiled_map.path.name} has objects of the class {near_misses[name.casefold()]!r}, "
                f"but the factory is for {name!r}. Spell them alike.",
                stacklevel=3,
            )


def _stage(
    layer: TiledLayer, number: float, at: Point, extent: Rect, camera: Camera | None, origin: Point
) -> Staged:
    stated = layer.properties.get("layer")
    number = stated if type(stated) in (int, float) else number
    if camera is None:
        return Staged(layer, number, at, extent)
    # A camera has a layer in its place when it is centred on half its own size; Tiled does when
    # it is centred on the parallax origin.
    rate, span, pane = np.array(layer.parallax), np.array(camera.view[2:]), np.array(camera.size)
    shift = np.array(at) + (1 - rate) * (pane / 2 - origin - at)
    corner, size = np.array(extent[:2]) + at, np.array(extent[2:])
    ends = rate * np.array([corner, corner + size - span]) + (1 - rate) * (pane - span) / 2 - shift
    low, high = ends.min(axis=0), ends.max(axis=0) + span
    x, y = shift.tolist()
    return Staged(layer, number, (x, y), Rect(*low.tolist(), *(high - low).tolist()))


def _moved(thing: TiledObject, shift: Point) -> TiledObject:
    if shift == (0, 0):
        return thing
    center, *points = ((x + shift[0], y + shift[1]) for x, y in (thing.center, *thing.points))
    fields = Properties({name: _shifted(v, shift) for name, v in thing.properties.items()})
    return replace(thing, center=center, points=tuple(points), properties=fields)


def _shifted(value: object, shift: Point) -> object:
    """A property's value. LDtk's points go with the level."""
    if type(value) is tuple:
        return tuple(_shifted(item, shift) for item in value)
    return value + shift if isinstance(value, Vec) else value


def _on_whole_pixels(thing: TiledObject) -> TiledObject:
    """Scenery covers the very pixels that it does in Tiled, so pieces that meet there meet here."""
    x, y, w, h = Rect.around(thing.center, *thing.size)
    left, top = nearest(x), nearest(y)
    size = thing.size if thing.rotation else (nearest(x + w) - left, nearest(y + h) - top)
    center = left + size[0] / 2, top + size[1] / 2
    is_there = center == thing.center and size == thing.size
    return thing if is_there else replace(thing, center=center, size=size)


def _entity(thing: TiledObject, stage: Staged, factory: Factory | None) -> Components | int | None:
    if factory is None and thing.tile:
        thing = _on_whole_pixels(thing)
    standard: Components = [Position(*thing.center)]
    if thing.rotation:
        standard.append(Rotation(thing.rotation))
    if thing.tile:
        standard += _picture(thing, thing.tile, stage)
    ground = _ground(thing, stage.source, by_layer=factory is None)
    if factory is None:
        if ground:
            return standard + ground
        if thing.text:
            return _lettering(thing, thing.text, stage)
        return [*standard, Still()] if thing.tile else None
    made = factory(thing)
    if made is None or isinstance(made, int):
        return made
    given = list(made) if isinstance(made, Iterable) and not hasattr(made, "_fields") else [made]
    for component in given:
        check_instance(component, "a component")
        if isinstance(component, Sprite | Text) and component.layer == 0 and not component.screen:
            component.layer = stage.layer
    kinds = set(map(type, given))
    standard += ground if kinds.isdisjoint(SHAPES) else ground[:1]
    if Sprite in kinds or Animated in kinds:
        # The tile only stood in for the game's own picture, so its size and frames don't apply.
        standard = [c for c in standard if not isinstance(c, Sprite | Animated)]
        standard += [
            Sprite(c.clip.frames[c.frame], stage.layer) for c in given if type(c) is Animated
        ]
    return [component for component in standard if type(component) not in kinds] + given


def _ground(thing: TiledObject, layer: TiledLayer, by_layer: bool) -> Components:
    """Its Solid and its shape, if it is marked as ground. Its own word comes before its layer's."""
    if thing.text or layer.parallax != (1, 1):
        return []
    owners = thing, *[thing.tile] * bool(thing.tile), *[layer] * by_layer
    for owner in filter(None, owners):
        solid, one_way = says(owner, "solid"), says(owner, "one_way")
        if (solid or one_way) and (shape := object_shape(thing)):
            return [Solid(one_way=not solid), shape]
    return []


def _picture(thing: TiledObject, tile: TiledTile, stage: Staged) -> Components:
    frames = tile.clip.frames if tile.clip else (tile.image,)
    sx, sy = (replace(tile, image=frames[0]) if tile.clip else tile).scale_to(thing.size)
    if thing.flip_diagonal:
        frames = tuple(Image(frame.pixels.swapaxes(0, 1)) for frame in frames)
        sx, sy = sy, sx
    sprite = layer_sprite(stage, frames[0])
    if box := tile.box:
        sx, sy = box.w / tile.image.width, box.h / tile.image.height
        sprite.anchor = (thing.size[0] / 2 - box.x) / box.w, (thing.size[1] / 2 - box.y) / box.h
    sprite.scale = sx if sx == sy else (sx, sy)
    sprite.flip_x, sprite.flip_y = thing.flip_x, thing.flip_y
    sprite.alpha *= thing.alpha
    sprite.visible &= thing.visible
    if not tile.clip:
        return [sprite]
    clip = Clip(frames, tile.clip.durations, tile.clip.mode) if thing.flip_diagonal else tile.clip
    return [sprite, Animated(clip)]


def _lettering(thing: TiledObject, words: TiledText, stage: Staged) -> Components:
    (w, h), source = thing.size, stage.source
    x = thing.center[0] + (ALIGN[words.align] - 0.5) * w
    y = thing.center[1] + (VALIGN[words.valign] - 0.5) * h
    text = Text(
        words.text,
        words.colour,
        words.align,
        words.valign,
        width=w if words.wrap and w else None,
        scale=max(1, words.height // Font.default().line_height),
        layer=stage.layer,
        alpha=source.alpha * thing.alpha,
        visible=source.visible and thing.visible,
    )
    return [Position(x, y), text]
