"""Keeps a solver in step with a world.

The components are the state. What the solver adds, such as how hard things press on each other,
only makes the next tick more exact. Snapshots keep that too; saves and digests don't.
"""

from typing import Any, NamedTuple

from engine.core.errors import BadValue
from engine.core.rect import Point
from engine.core.vec import Vec
from engine.core.world import World
from engine.features.collision.collider import Collider
from engine.features.collision.colliders import colliders
from engine.features.collision.solid import Solid
from engine.features.motion.gravity import gravity_of
from engine.features.motion.position import Position, Rotation, Velocity
from engine.features.physics.body import Pin, RigidBody, Spring, check_joint, check_settings
from engine.features.physics.figures import Figure, figure_of, figure_of_rows, mass_of
from engine.features.physics.links import Build, Link, checked_pose, settings_of, to_world
from engine.features.physics.solver import Handle, Motion, Pose, Solver
from engine.features.tiles.tilemap import TileMap

Key = tuple[int, int]
"""An entity, and the first row of a band of its map; or -1 for its shape."""
Joints = dict[tuple[int, str], tuple[Handle, tuple[Any, ...]]]

_SHAPE = -1
_JOINTS: tuple[type[Any], ...] = Pin, Spring
_BAND = 32
_BYTES_A_LINK = 350


class SpaceState(NamedTuple):
    """A space at one moment. It never changes."""

    solver: bytes
    links: dict[Key, tuple[Build, Motion]]
    joints: Joints
    gravity: Point

    @property
    def nbytes(self) -> int:
        """About how much memory it holds."""
        return len(self.solver) + _BYTES_A_LINK * len(self.links)


class Space:
    """A world's bodies, ground and joints. Get a world's with `world.cache(Space)`.

    Whatever it tells the solver goes in spawn order, so that the order depends on no history.
    """

    def __init__(self, state: SpaceState | None = None) -> None:
        self.solver = solver = Solver(state.solver if state else None)
        self.is_new = state is None
        self.links = {
            key: Link(key[0], build, motion, solver)
            for key, (build, motion) in (state.links.items() if state else ())
        }
        self.moving: list[Link] = []
        self.fixed: list[Link] = []
        self._joints: Joints = dict(state.joints) if state else {}
        self._gravity = state.gravity if state else (0.0, 0.0)
        self._colliders: list[Collider] | None = None
        self._bodies: list[RigidBody] = []
        self._settings: list[tuple[Any, ...]] = []
        self._bands = [key for key in self.links if key[1] != _SHAPE]

    def hidden_state(self) -> SpaceState:
        """What a snapshot keeps, and later gives to a new Space."""
        links = {key: (link.build, link.motion) for key, link in self.links.items()}
        return SpaceState(self.solver.saved(), links, dict(self._joints), self._gravity)

    def link_of(self, entity: int | None) -> Link | None:
        """An entity's body, or the first of a map's."""
        return self.links.get((entity or 0, _SHAPE)) or self.links.get((entity or 0, 0))

    def catch_up(self, world: World) -> None:
        """Take in all that the game has changed."""
        found = [*colliders(world, RigidBody).by_slot.values()]
        found += colliders(world, Solid).by_slot.values() if Solid in world._members else ()
        if found != self._colliders or self._has_new_settings():
            self._match_shapes(world, found)
        solver, pull = self.solver, gravity_of(world)
        for link in self.moving:
            at, speed, body = link.position, link.velocity, link.body
            motion = at.x, at.y, link.rotation.degrees, speed.x, speed.y, body.spin
            if motion != link.motion or body.impulses:
                link.take_writes(solver)
        for link in self.fixed:
            if link.build.settings and link.body.spin:
                link.rotation.degrees += link.body.spin * world.dt
            pose = link.position.x, link.position.y, link.rotation.degrees
            if (*pose, 0, 0, 0) != link.motion:
                link.follow(solver, pose, world.dt)
        self._match_maps(world)
        self._match_joints(world)
        if (pull.x, pull.y) != self._gravity:
            self._gravity = pull.x, pull.y
            solver.pull(*self._gravity)

    def _has_new_settings(self) -> bool:
        return list(map(settings_of, self._bodies)) != self._settings

    def _match_shapes(self, world: World, found: list[Collider]) -> None:
        wanted = {collider.entity: collider for collider in found[::-1]}
        for entity, _, _ in world.query(RigidBody, Position):
            if entity not in wanted:
                raise BadValue(f"The RigidBody {entity} has no shape. Give it a Box or a Circle.")
        for key in sorted(k for k in self.links if k[1] == _SHAPE and k[0] not in wanted):
            self._drop(key)
        links = [self._matched(world, wanted[entity]) for entity in sorted(wanted)]
        self.moving = [link for link in links if link.build.mass]
        self.fixed = [link for link in links if not link.build.mass]
        self._bodies = [link.body for link in links if link.build.settings]
        self._settings = [link.build.settings for link in links if link.build.settings]
        self._colliders = found

    def _matched(self, world: World, collider: Collider) -> Link:
        entity, held = collider.entity, world._entities[collider.entity]
        link, body = self.links.get((entity, _SHAPE)), held.get(RigidBody)
        settings = body and settings_of(body)
        if link and link.source is collider and link.build.settings == settings:
            return link
        figure = figure_of(collider, Solid in held and held[Solid].one_way)
        position = world.get(entity, Position)
        # A plain Solid's Box stays upright, as it does for characters.
        rotation = held.get(Rotation) if body else collider.rotation
        rotation = rotation or Rotation()
        if not (link and link.build[1:3] == (figure, settings)):
            pose = position.x, position.y, rotation.degrees
            link = self._add(world, (entity, _SHAPE), figure, pose, body)
        link.source, link.position, link.rotation = collider, position, rotation
        if body:
            link.body, link.velocity = body, world.find(entity, Velocity) or Velocity()
        return link

    def _add(
        self, world: World, key: Key, figure: Figure, pose: Pose, body: RigidBody | None = None
    ) -> Link:
        (entity, _), mass, (x, y, angle) = key, None, pose
        if body:
            check_settings(body)
            mass = None if body.fixed or body.sensor else mass_of(figure, body.mass)
        if not mass and (velocity := world.find(entity, Velocity)):
            # It starts a tick back, so that it carries its riders on the first tick after a load.
            x, y = x - velocity.x * world.dt, y - velocity.y * world.dt
        pose = checked_pose(entity, x, y, angle)
        if key in self.links:
            self._drop(key)
        handle = self.solver.add(entity, figure, pose, body, mass)
        build = Build(handle, figure, settings_of(body) if body else None, mass)
        link = self.links[key] = Link(entity, build, (*pose, 0, 0, 0), self.solver)
        return link

    def _drop(self, key: Key) -> None:
        self.solver.remove(self.links.pop(key).build.handle)

    def _match_maps(self, world: World) -> None:
        bands = []
        for entity, tilemap in world.query(TileMap) if TileMap in world._members else ():
            blocking = [layer.tiles for layer in tilemap.layers if layer.blocks]
            if blocking and tilemap.orientation != "orthogonal":
                raise BadValue(
                    "Bodies can't lie on an isometric map. Give its layers blocks=False."
                )
            x, y = world.find(entity, Position) or (0, 0)
            for first in range(0, tilemap.size[1], _BAND) if blocking else ():
                bands.append(key := (entity, first))
                cells = [tiles[first : first + _BAND].tobytes() for tiles in blocking]
                source = tilemap.tileset, tilemap.cell_size, tilemap.size, cells
                link = self.links.get(key)
                if not (link and link.source == source):
                    figure = figure_of_rows(tilemap, first, _BAND)
                    if not (link and link.build.figure == figure):
                        link = self._add(world, key, figure, (x, y, 0))
                    link.source = source
                if (x, y, 0, 0, 0, 0) != link.motion:
                    link.follow(self.solver, (x, y, 0), world.dt)
        if bands != self._bands:
            for key in sorted({*self._bands} - {*bands}):
                self._drop(key)
            self._bands = bands

    def _match_joints(self, world: World) -> None:
        old, self._joints = self._joints, {}
        for kind in _JOINTS:
            for entity, joint in world.query(kind) if kind in world._members else ():
                first, second = self.link_of(joint.entity), self.link_of(joint.other)
                if not first or not (second or joint.other is None):
                    continue
                _complete(joint, first.motion, second.motion if second else (0, 0, 0))
                ends = first.build.handle, second.build.handle if second else Solver.WORLD
                key = entity, kind.__name__
                made_from = *ends, *map(joint.__getattribute__, kind.__slots__)
                if key in old and old[key][1] == made_from:
                    self._joints[key] = old.pop(key)
                else:
                    check_joint(joint)
                    self._joints[key] = self.solver.join(*ends, joint), made_from
        for handle, _ in old.values():
            self.solver.part(handle)


def _complete(joint: Pin | Spring, first: Pose | Motion, second: Pose | Motion) -> None:
    """Fill in what a joint takes from how its bodies lie at first. That is then state."""
    if joint.other_anchor is None:
        x, y = (to_world(joint.anchor, first) - Vec(*second[:2])).rotated(-second[2])
        joint.other_anchor = x, y
    if isinstance(joint, Spring) and joint.length is None:
        joint.length = (to_world(joint.anchor, first) - to_world(joint.other_anchor, second)).length
