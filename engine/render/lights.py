"""A world's lights, as each pane sees them.

A light is a row of 16 floats: x, y, radius and softness; red, green, blue and height; its cone's
angle and half width in radians, its number among those that cast shadows (or -1), and the owner
number of its own Occluder; its flicker; how many pixels an occluder's edge spreads each way; and
two that are spare.
"""

from dataclasses import fields
from math import ceil, floor, log2, radians, tau
from operator import attrgetter
from typing import Any

import numpy as np

from engine.assets.colour import rgba
from engine.core.rect import Rect
from engine.core.store.table import Floats, floats
from engine.core.world import World
from engine.features.lighting.light import Ambient, Light, Occluder
from engine.features.lighting.normal_maps import NormalMaps
from engine.features.motion.position import Position
from engine.features.tiles.tilemap import TileMap
from engine.render.atlas import Atlas, Region
from engine.render.frame import Column, Lens, Lighting
from engine.render.occluders import Occluders, Places, owner_numbers, tile_pieces

MOST_SHADOWS = 2048
"""How many lights in one pane can cast shadows. Every GPU has textures so tall."""

_LARGEST_MAP = 2040
_FRINGE = 0.6
_SETTINGS = attrgetter(*[field.name for field in fields(Light)])
_DAYLIGHT = Ambient("white")
_NO_ROWS: Floats = np.zeros((0, 16))


class Lights:
    """Gathers one world's lights once a frame. Get a world's with `world.cache(Lights)`."""

    def __init__(self) -> None:
        self.ambient = _DAYLIGHT
        self._rows = _NO_ROWS
        self._settings: list[tuple[Any, ...]] = []
        self._packed: dict[tuple[Any, ...], bytes] = {}
        self._unplaced, self._flickers, self._places = self._rows, False, Places()
        self._occluders: Occluders | None = None
        self._pieces: Floats | None = None
        self._normals: dict[Region, Column] = {}
        self._normals_of: tuple[NormalMaps | None, int] = None, 0

    def prepare(self, world: World, alpha: float, atlas: Atlas) -> None:
        """Read the lights as they are `alpha` of the way through the last tick."""
        if self._occluders is None or self._occluders.atlas is not atlas:
            self._occluders, self._normals_of = Occluders(atlas), (None, 0)
        self.ambient, self._pieces = world._resources.get(Ambient, _DAYLIGHT), None
        table = world._table(Position, Light)
        if (settings := list(map(_SETTINGS, table.column(Light)))) != self._settings:
            self._read(settings)
        rows = self._unplaced.copy()
        xy, degrees = self._places.now(world, table)
        if degrees is not None:
            turn, (dx, dy) = np.radians(degrees), rows[:, :2].T
            cos, sin = np.cos(turn), np.sin(turn)
            rows[:, 0], rows[:, 1] = dx * cos - dy * sin, dx * sin + dy * cos
            rows[:, 8] += turn % tau
        rows[:, :2] += xy.T
        if self._flickers:
            waver = _waver(table.ids, (world.tick - 1 + alpha) * world.dt)
            rows[:, 4:7] *= (1 - rows[:, 12] * waver)[:, None]
        if world.count(Occluder):
            rows[:, 11] = owner_numbers(world, table.entities)
        # In spawn order, since sums of light round by their order.
        self._rows = rows.take(table.order, axis=0)

    def through(self, world: World, lens: Lens) -> Lighting:
        """The light that a lens sees. Ask after its batches, whose images may be new."""
        view, rows = lens.view, self._rows
        x, y = view.center
        gap = np.maximum(abs(rows[:, 0] - x) - view.w / 2, abs(rows[:, 1] - y) - view.h / 2)
        rows = rows.compress(np.maximum(gap, 0) < rows[:, 2], axis=0)
        area, scale, pieces = view, 1.0, _NO_ROWS
        can_shade = world.count(Occluder) or world.count(TileMap)
        casting = np.flatnonzero(rows[:, 10])[: MOST_SHADOWS if can_shade else 0]
        rows[:, 10], rows[:, 13] = -1, _FRINGE if lens.density else 0
        if len(casting):
            area, scale = _mapped(rows[casting], view, lens.zoom * (lens.density or 1))
            pieces = self._pieces_in(world, area)
        if len(pieces):
            rows[casting, 10] = np.arange(len(casting))
            pieces[:, :2] -= area[:2]
        rows[:, 0] -= area.x
        rows[:, 1] -= area.y
        cos, sin = lens.turn[0] * lens.zoom, lens.turn[1] * lens.zoom
        place = lens.in_pane(np.array(area[:2]) * lens.zoom - lens.origin)
        red, green, blue, opacity = (part / 255 for part in rgba(self.ambient.colour))
        return Lighting(
            (red * opacity, green * opacity, blue * opacity),
            rows.astype(np.float32),
            pieces.astype(np.float32),
            (cos, sin, -sin, cos),
            (place.item(0), place.item(1)),
            scale,
            (round(area.w * scale), round(area.h * scale)),
            self._normal_maps(world._resources.get(NormalMaps)),
        )

    def _read(self, settings: list[tuple[Any, ...]]) -> None:
        earlier = self._packed
        self._packed = {each: earlier.get(each) or _unplaced_row(*each) for each in settings}
        rows = np.frombuffer(b"".join(map(self._packed.__getitem__, settings))).reshape(-1, 16)
        self._settings, self._unplaced, self._flickers = settings, rows, bool(rows[:, 12].any())

    def _pieces_in(self, world: World, area: Rect) -> Floats:
        assert self._occluders is not None
        if self._pieces is None:
            self._pieces = self._occluders.pieces(world)
        pieces = self._pieces
        reach = abs(pieces[:, 4:6]) + abs(pieces[:, 6:8]) + (area.w / 2, area.h / 2)
        near = (abs(pieces[:, :2] - area.center) < reach).all(axis=1)
        return np.concatenate([pieces[near], *tile_pieces(world, area)])

    def _normal_maps(self, maps: NormalMaps | None) -> dict[Region, Column]:
        assert self._occluders is not None
        atlas = self._occluders.atlas
        if maps is None:
            return {}
        if self._normals_of[0] is not maps or self._normals_of[1] != atlas.additions:
            # Equal images may be different objects, each with a region of its own.
            known, sizes = dict(maps.pairs), {image.size for image, _ in maps.pairs}
            self._normals = {
                region: known[image].pixels
                for image, region in atlas.images()
                if image.size in sizes and image in known
            }
            self._normals_of = maps, atlas.additions
        return self._normals


def _unplaced_row(*settings: Any) -> bytes:
    """A light's row as if it were at (0, 0). One that gives no light has no radius."""
    radius, colour, power, spread, angle, offset, shadows, softness, height, flicker, on = settings
    *channels, opacity = rgba(colour)
    glow = [part * power * opacity / 255**2 for part in channels]
    # A whole circle is given to spare, so that rounding can't cut a wedge from it.
    beam = radians(angle % 360), radians(spread / 2) if spread < 360 else 4
    radius = radius if on and spread and any(glow) else 0
    row = *offset, radius, softness, *glow, height, *beam, bool(shadows), 0, flicker, 0, 0, 0
    return floats(row).tobytes()


def _waver(ids: Column, seconds: float) -> Floats:
    """From 0 to 1, smooth in time, and different for each entity."""
    phase = ids * 2.399963
    waves = sum(
        share * np.sin(seconds * rate + phase * rate)
        for share, rate in ((0.45, 7.3), (0.35, 12.7), (0.2, 23.1))
    )
    return np.asarray(0.5 + waves / 2)


def _mapped(lights: Floats, view: Rect, density: float) -> tuple[Rect, float]:
    """The part of the world whose occluders can shade the view, and texels to a unit there."""
    xy, radius = lights[:, :2], lights[:, 2:3]
    low = np.maximum((xy - radius).min(axis=0), np.minimum(xy.min(axis=0), view[:2]))
    far = view.right, view.bottom
    high = np.minimum((xy + radius).max(axis=0), np.maximum(xy.max(axis=0), far))
    # Texels stay in their places in the world, so shadows don't crawl as the camera moves.
    fits = floor(log2(_LARGEST_MAP / max(*(high - low).tolist(), 1e-9)))
    scale = 2.0 ** min(ceil(log2(density) - 0.25), fits)
    (left, top), (right, bottom) = np.floor(low * scale) - 1, np.ceil(high * scale) + 1
    return Rect(*[float(n) / scale for n in (left, top, right - left, bottom - top)]), scale
