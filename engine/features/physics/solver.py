"""The physics library, Rapier, which no other module imports.

It was chosen because a restored copy goes on exactly as the original does. Its Python package is
3D, so each part is a long prism that turns only about its axis. Such prisms never push each other
along it. Locking that direction as well would switch friction off.
"""

from collections.abc import Iterable, Iterator
from math import degrees, radians
from typing import Any, NamedTuple

from engine.core.rect import Point
from engine.core.ticks import DT
from engine.features.physics.body import Pin, RigidBody, Spring
from engine.features.physics.extra import check_installed
from engine.features.physics.figures import Figure, Mass, Part

Handle = tuple[int, int]
Pose = tuple[float, float, float]
"""x, y and degrees."""
Motion = tuple[float, float, float, float, float, float]
"""A pose, and how fast each of its three numbers changes."""

_METRE = 32.0
"""The library's tolerances are shares of this many units."""
_FASTEST = 1e6
_GROUND_FRICTION = 1000.0
_MOTOR_GRIP = 1000.0
_ONE_WAY_CONE = radians(50)
_LARGEST_FLOAT = 3e38


class Touch(NamedTuple):
    """Where two bodies have begun to touch. The normal points at the second."""

    point: Point
    normal: Point


class _OneWay:
    """The hook that lets bodies through one-way parts, unless they come from above."""

    def __init__(self, rapier: Any) -> None:
        self._hooked = rapier.ActiveHooks.MODIFY_SOLVER_CONTACTS

    def modify_solver_contacts(self, contacts: Any) -> None:
        first = contacts.colliders[contacts.collider1]
        toward_second = (0, -1 if first.active_hooks.contains(self._hooked) else 1, 0)
        normal = first.rotation.inverse().transform_vector(toward_second)
        contacts.update_as_oneway_platform(normal, _ONE_WAY_CONE)


class Solver:
    """One world's bodies and joints. It starts empty, or as `saved` left it."""

    def __init__(self, saved: bytes | None = None) -> None:
        check_installed()
        import rapier3d

        self._rapier: Any = rapier3d
        rapier = self._rapier
        world = rapier.PhysicsWorld.restore(saved) if saved else rapier.PhysicsWorld((0, 0, 0))
        world.auto_update_query = False
        world.set_num_threads(1)
        world.event_handler = self._events = rapier.ChannelEventCollector()
        world.physics_hooks = _OneWay(rapier)
        self._world, self._bodies, self._colliders = world, world.rigid_bodies, world.colliders
        if not saved:
            settings = world.integration_parameters
            settings.dt, settings.length_unit = DT, _METRE
            settings.normalized_max_linear_velocity = _FASTEST / _METRE
            # With the library's own values, which are softer and quicker, a stack of ten sways.
            settings.contact_softness = rapier.SpringCoefficients(120, 10)
            settings.static_contact_softness = rapier.SpringCoefficients(240, 10)
            settings.num_solver_iterations, settings.num_internal_pgs_iterations = 6, 2
            settings.num_internal_stabilization_iterations = 2
            world.add_body(rapier.RigidBody.fixed(), [])

    WORLD: Handle = (0, 0)
    """A body at the origin that never moves, for joints to hold on to."""

    def saved(self) -> bytes:
        """All its state. Only this version of the library can read it."""
        return self._world.snapshot()  # type: ignore[no-any-return]

    def view(self, handle: Handle) -> Any:
        """What the other methods take for a body. It is of use only with this solver."""
        return self._bodies[self._rapier.RigidBodyHandle(*handle)]

    def add(
        self,
        entity: int,
        figure: Figure,
        pose: Pose,
        body: RigidBody | None,
        mass: Mass | None,
    ) -> Handle:
        """Add a body, at rest. Without a mass it is fixed, and without settings it is ground."""
        rapier = self._rapier
        made = rapier.RigidBody.dynamic() if mass else rapier.RigidBody.fixed()
        made = made.translation((pose[0], pose[1], 0)).rotation((0, 0, radians(pose[2] % 360)))
        if body and mass:
            spread = rapier.MassProperties((*mass.center, 0), mass.amount, (mass.inertia,) * 3)
            made = made.additional_mass_properties(spread).gyroscopic_forces(False)
            made = made.enabled_rotations((False, False, bool(body.turns)))
            made = made.gravity_scale(body.gravity).ccd_enabled(bool(body.bullet))
            made = made.linear_damping(body.drag).angular_damping(body.spin_drag)
        parts = [self._dressed(self._prism(part), part, entity, body) for part in figure]
        handle = self._world.add_body(made, parts)
        return handle.index, handle.generation

    def remove(self, handle: Handle) -> None:
        """Take a body away, with its joints."""
        self._world.remove_body(self._rapier.RigidBodyHandle(*handle))

    def join(self, first: Handle, second: Handle, joint: Pin | Spring) -> Handle:
        """Add a joint whose anchors and length are known."""
        rapier = self._rapier
        if isinstance(joint, Spring):
            made = rapier.SpringJointBuilder(joint.length, joint.stiffness, joint.damping)
            made = made.spring_model(rapier.MotorModel.FORCE_BASED)
        else:
            made = rapier.RevoluteJointBuilder((0, 0, 1)).contacts_enabled(False)
            if joint.motor is not None:
                made = made.motor_velocity(radians(joint.motor), _MOTOR_GRIP)
                made = made.motor_max_force(min(joint.torque, _LARGEST_FLOAT))
        assert joint.other_anchor is not None
        made = made.local_anchor1((*joint.other_anchor, 0)).local_anchor2((*joint.anchor, 0))
        ends = rapier.RigidBodyHandle(*second), rapier.RigidBodyHandle(*first)
        handle = self._world.impulse_joints.insert(*ends, made.build(), True)
        return handle.index, handle.generation

    def part(self, joint: Handle) -> None:
        """Take a joint away, unless it went with one of its bodies."""
        handle, joints = self._rapier.ImpulseJointHandle(*joint), self._world.impulse_joints
        if handle in joints:
            joints.remove(handle, True)

    def pull(self, x: float, y: float) -> None:
        """Set the gravity."""
        self._world.gravity = x, y, 0
        self._world.wake_up_all(True)

    def place(self, view: Any, pose: Pose) -> None:
        """Put a body there, without its having travelled."""
        view.position = self._isometry(pose)

    def launch(self, view: Any, x: float, y: float, spin: float) -> None:
        """Set a body's velocity and spin."""
        view.linvel, view.angvel = (x, y, 0), (0, 0, radians(spin))
        view.wake_up(True)

    def lull(self, view: Any) -> None:
        """Put a body to sleep, until something disturbs it."""
        view.sleep()

    def carry(self, view: Any, pose: Pose) -> None:
        """Have a fixed body travel there during the next step, and push what is in its way."""
        if view.is_fixed:
            view.body_type = self._rapier.RigidBodyType.KINEMATIC_POSITION_BASED
        view.set_next_kinematic_position(self._isometry(pose))

    def step(self) -> list[tuple[int, int, Any]]:
        """Run a tick. Gives the entities that began to touch, and what `touch` takes."""
        self._world.step()
        colliders = self._colliders
        return [
            (colliders[event.collider1].user_data, colliders[event.collider2].user_data, event)
            for event in self._events.drain_collision_events()
            if event.started and not event.sensor
        ]

    def motions(self, views: Iterable[Any]) -> list[Motion | None]:
        """Each body's motion, with its angle from -180 to 180; or None if it is at rest."""
        turn = degrees(1)
        return [
            None
            if view.is_sleeping
            else (
                (at := view.translation).x,
                at.y,
                view.rotation.scaled_axis.z * turn,
                (speed := view.linvel).x,
                speed.y,
                view.angvel.z * turn,
            )
            for view in views
        ]

    def touch(self, event: Any) -> Touch | None:
        """Where the two of an event from the latest step touch, if they still do."""
        pair = self._world.narrow_phase.contact_pair(event.collider1, event.collider2)
        for manifold in pair.manifolds if pair else ():
            if manifold.data.num_active_contacts and (points := manifold.points):
                deepest = min(point.dist for point in points) + _METRE / 100
                frame, normal = self._colliders[pair.collider1].position, manifold.data.normal
                near = [frame.transform_point(p.local_p1) for p in points if p.dist <= deepest]
                xs, ys = [point.x for point in near], [point.y for point in near]
                way = 1 if pair.collider1 == event.collider1 else -1
                middle = (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2
                return Touch(middle, (normal.x * way + 0.0, normal.y * way + 0.0))
        return None

    def sensed(self, view: Any) -> Iterator[int]:
        """The entities whose parts are in a sensor."""
        for own in view.colliders:
            for first, second, is_inside in self._world.narrow_phase.intersection_pairs_with(own):
                if is_inside:
                    yield self._colliders[second if first == own else first].user_data

    def _isometry(self, pose: Pose) -> Any:
        turned = self._rapier.Rotation3.from_scaled_axis((0, 0, radians(pose[2] % 360)))
        return self._rapier.Isometry3((pose[0], pose[1], 0), turned)

    def _prism(self, part: Part) -> Any:
        """It is longer than it is wide, so that the shortest way out is never along its axis."""
        shapes = self._rapier.Collider
        if not part.corners:
            return shapes.capsule_z(2 * part.radius, part.radius)
        xs, ys = zip(*part.corners, strict=True)
        left, top, w, h = min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)
        x, y, depth = left + w / 2, top + h / 2, max(w, h)
        if len(xs) == 4 and len({*xs}) == len({*ys}) == 2:
            return shapes.cuboid(w / 2, h / 2, depth).translation((x, y, 0))
        points = [(px - x, py - y, z) for px, py in part.corners for z in (-depth, depth)]
        return shapes.convex_hull(points).translation((x, y, 0))

    def _dressed(self, made: Any, part: Part, entity: int, body: RigidBody | None) -> Any:
        rapier = self._rapier
        rules = rapier.CoefficientCombineRule
        made = made.density(0).user_data(entity)
        made = made.friction(body.friction if body else _GROUND_FRICTION)
        made = made.restitution(body.bounce if body else 0)
        made = made.friction_combine_rule(rules.MIN).restitution_combine_rule(rules.MAX)
        if body and body.sensor:
            return made.sensor(True)
        if part.one_way:
            made = made.active_hooks(rapier.ActiveHooks.MODIFY_SOLVER_CONTACTS)
        return made.active_events(rapier.ActiveEvents.COLLISION_EVENTS)
