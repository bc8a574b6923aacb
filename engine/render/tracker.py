"""Where things are drawn between two ticks."""

import struct
from math import isfinite
from typing import NamedTuple

import numpy as np

from engine.core.checks import number
from engine.core.jumps import has_jumped
from engine.core.pace import Pace, drawn_between
from engine.core.rect import Point
from engine.core.store.table import Floats, Slots, Table, floats
from engine.core.world import World
from engine.features.drawing.camera import Camera
from engine.features.motion.parked_movers import parked_movers
from engine.features.motion.position import Position, Rotation, placed, which_jumped
from engine.features.motion.standing import Standing
from engine.features.motion.wrap import PositionCache, ScreenWrap, shared_edges


class Pose(NamedTuple):
    """How a camera stands: its centre, zoom and angle."""

    x: float
    y: float
    zoom: float
    degrees: float


class _Seen(NamedTuple):
    tick: int
    version: int
    ids: Slots
    xy: Floats
    degrees: Floats | None
    cameras: dict[int, Pose]


def angles(table: Table) -> Floats | None:
    """Each slot's rotation in degrees, or None if nothing has one."""
    slots, _, rotations = table.having(Rotation)
    if not rotations:
        return None
    degrees = np.zeros(len(table))
    try:
        degrees[slots] = floats([rotation.degrees for rotation in rotations])
    except struct.error:
        for rotation in rotations:
            number(rotation.degrees, "A Rotation's angle")
        raise
    return degrees


class Tracker:
    """Remembers a world's last two ticks. Get a world's with `world.cache(Tracker)`."""

    def __init__(self) -> None:
        self.xy: Floats = np.zeros((2, 0))
        """Where to draw each slot of `placed(world)`. It is a new array if anything has moved."""
        self.degrees: Floats | None = None
        self.cameras: dict[int, Pose] = {}
        """Each camera's pose in this frame."""
        self._before: _Seen | None = None
        self._latest: _Seen | None = None
        self._halves: tuple[int, Floats] = -1, self.xy

    def remember(self, world: World) -> None:
        """Note the tick that has just run, unless a frame already did."""
        if self._latest is None or self._latest.tick != world.tick:
            self._observe(world)

    def update(self, world: World, alpha: float) -> None:
        """Work out the places `alpha` of the way from the previous tick to the latest."""
        now, before = self._observe(world), self._before
        self.xy, self.degrees, self.cameras = now.xy, now.degrees, now.cameras
        alpha, ticks = drawn_between(world, alpha)
        if alpha < 1 and before and before.tick == now.tick - ticks:
            if before.xy is not now.xy:
                self._step_places_back(world, before, now, 1 - alpha)
            self._step_turns_back(before, now, 1 - alpha)
            if before.cameras != now.cameras:
                self._step_cameras_back(world, before, now, 1 - alpha)

    def point(self, world: World, entity: int) -> Point:
        """Where to draw an entity that has a Position."""
        slot = placed(world).slot_of.get(entity)
        if slot is None:
            position = world.get(entity, Position)
            return position.x, position.y
        return float(self.xy[0, slot]), float(self.xy[1, slot])

    def _observe(self, world: World) -> _Seen:
        table, latest = placed(world), self._latest
        xy, standing = world.cache(PositionCache).take(world), world.cache(Standing)
        if xy is None:
            xy = standing.coordinates(world, table)
        standing.park(world, table)
        if latest and latest.tick != world.tick:
            self._before = latest
        self._latest = _Seen(
            world.tick,
            table.version,
            latest.ids if latest and latest.version == table.version else table.ids.copy(),
            xy,
            angles(table) if Rotation in world._members else None,
            {e: _pose(world, camera) for e, camera in world.query(Camera)}
            if Camera in world._members
            else {},
        )
        if latest and self._before and latest.tick == world.tick and Pace in world._resources:
            self._before = _carried(self._before, latest, self._latest)
        return self._latest

    def _step_places_back(self, world: World, before: _Seen, now: _Seen, share: float) -> None:
        table, since = placed(world), world._jumps.drawn_since
        travel = np.subtract(now.xy, _lined_up(before.xy, before.ids, now.xy, now.ids), order="C")
        if ScreenWrap in world._members:
            # A wrap is the short way round, not a flight across the screen.
            if self._halves[0] != table.version:
                edges = shared_edges(world)
                self._halves = table.version, (edges[2:] - edges[:2]) / 2
            halves, flat = self._halves[1], travel.ravel()
            crossed = (np.abs(travel) > halves).ravel().nonzero()[0]
            if len(crossed):
                size = halves.take(crossed // len(table) if halves.size == 2 else crossed) * 2
                flat[crossed] -= np.rint(flat[crossed] / size) * size
        if world._jumps.any_to_draw():
            # Nothing that has just jumped is parked.
            slots, positions = parked_movers(world).awake()
            travel[:, slots[which_jumped(positions, since)]] = 0
        travel *= share
        self.xy = np.subtract(now.xy, travel, out=travel)

    def _step_turns_back(self, before: _Seen, now: _Seen, share: float) -> None:
        if now.degrees is not None and before.degrees is not None:
            turn = now.degrees - _lined_up(before.degrees, before.ids, now.degrees, now.ids)
            turn -= np.round(turn / 360) * 360
            # A quarter turn in one tick is a change of facing, not a spin.
            self.degrees = now.degrees - np.where(np.abs(turn) < 89, turn, 0) * share

    def _step_cameras_back(self, world: World, before: _Seen, now: _Seen, share: float) -> None:
        self.cameras, since = dict(now.cameras), world._jumps.drawn_since
        for entity, camera in world.query(Camera):
            if entity in before.cameras and not has_jumped(camera, since):
                old_x, old_y, old_zoom, old_degrees = before.cameras[entity]
                x, y, zoom, degrees = now.cameras[entity]
                spin = (degrees - old_degrees + 180) % 360 - 180
                self.cameras[entity] = Pose(
                    x - (x - old_x) * share,
                    y - (y - old_y) * share,
                    zoom - (zoom - old_zoom) * share,
                    degrees - spin * (abs(spin) < 89) * share,
                )


def _pose(world: World, camera: Camera) -> Pose:
    center = camera.eye
    if not (camera.following or world.tick) and (target := world.find(camera.target, Position)):
        # A new scene is drawn before `camera_follow` has run.
        center = (target.x, target.y) if isfinite(target.x + target.y) else center
    return Pose(*center, camera.zoom, camera.degrees)


def _carried(before: _Seen, was: _Seen, now: _Seen) -> _Seen:
    """`before`, moved as things have been between two ticks, so that such moves show at once."""

    def carry(old: Floats, middle: Floats, new: Floats) -> Floats:
        middle = _lined_up(middle, was.ids, new, now.ids)
        return _lined_up(old, before.ids, middle, now.ids) + (new - middle)

    degrees = None
    if not (before.degrees is None or was.degrees is None or now.degrees is None):
        degrees = carry(before.degrees, was.degrees, now.degrees)
    cameras = {
        e: old for e, old in before.cameras.items() if was.cameras.get(e) == now.cameras.get(e)
    }
    xy = carry(before.xy, was.xy, now.xy)
    return _Seen(before.tick, now.version, now.ids, xy, degrees, cameras)


def _lined_up(old: Floats, old_ids: Slots, new: Floats, new_ids: Slots) -> Floats:
    """Each entity's old value in its present slot. A newcomer gets its new value."""
    if old_ids is new_ids:
        return old
    common = min(len(old_ids), len(new_ids))
    differing = np.flatnonzero(old_ids[:common] != new_ids[:common])
    was = np.concatenate((differing, np.arange(common, len(old_ids))))
    now = np.concatenate((differing, np.arange(common, len(new_ids))))
    _, source, target = np.intersect1d(old_ids[was], new_ids[now], True, return_indices=True)
    result = new.copy()
    result[..., :common] = old[..., :common]
    result[..., differing] = new[..., differing]
    result[..., now[target]] = old[..., was[source]]
    return result
