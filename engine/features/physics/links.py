"""What ties an entity's components to a body in the solver."""

from math import degrees, isfinite, radians
from operator import attrgetter
from typing import Any, NamedTuple

from engine.core.checks import numbers
from engine.core.errors import BadValue
from engine.core.rect import Point
from engine.core.vec import Vec
from engine.features.motion.position import Position, Rotation, Velocity
from engine.features.physics.body import RigidBody
from engine.features.physics.figures import Figure, Mass
from engine.features.physics.solver import Handle, Motion, Pose, Solver

settings_of = attrgetter(
    *("mass", "friction", "bounce", "gravity", "drag", "spin_drag"),
    *("turns", "bullet", "fixed", "sensor"),
)

_FARTHEST = 1e9
_LONGEST_TRAVEL = 100
"""Fixed things that go further than this in a tick have jumped, and fling nothing on the way."""


class Build(NamedTuple):
    """What a body in the solver was made from."""

    handle: Handle
    figure: Figure
    settings: tuple[Any, ...] | None
    mass: Mass | None
    """None for what only the game moves."""


class Link:
    """A body in the solver, and the motion that the solver and the components last agreed on."""

    __slots__ = (
        "body",
        "build",
        "entity",
        "motion",
        "position",
        "rotation",
        "source",
        "velocity",
        "view",
    )
    body: RigidBody
    position: Position
    rotation: Rotation
    velocity: Velocity

    def __init__(self, entity: int, build: Build, motion: Motion, solver: Solver) -> None:
        self.entity, self.build, self.motion = entity, build, motion
        self.view = solver.view(build.handle)
        self.source: object = None
        """What its figure was last read from."""

    def take_writes(self, solver: Solver) -> None:
        """Tell the solver what the game has done to a moving body."""
        body, mass, velocity = self.body, self.build.mass, self.velocity
        assert mass
        pose = checked_pose(self.entity, self.position.x, self.position.y, self.rotation.degrees)
        given = velocity.x, velocity.y, body.spin
        x, y, spin = numbers(given, "(x, y, spin)", f"The motion of the body {self.entity}")
        for (push_x, push_y), at in body.impulses:
            x, y = x + push_x / mass.amount, y + push_y / mass.amount
            if at and body.turns:
                arm = Vec(*at) - to_world(mass.center, pose)
                spin += degrees(arm.cross((push_x, push_y)) / mass.inertia)
        if pose != self.motion[:3]:
            solver.place(self.view, pose)
        solver.launch(self.view, x, y, spin)
        body.impulses, self.motion = (), (*pose, x, y, spin)

    def follow(self, solver: Solver, pose: Pose, dt: float) -> None:
        """Move a fixed body to where the game has put it."""
        (x, y, angle), old = checked_pose(self.entity, *pose), self.motion
        dx, dy, turn = x - old[0], y - old[1], (angle - old[2] + 180) % 360 - 180
        if max(abs(dx), abs(dy)) > _LONGEST_TRAVEL:
            solver.place(self.view, pose)
            dx = dy = turn = 0
        elif dx or dy or turn:
            solver.carry(self.view, pose)
        self.motion = *pose, dx / dt, dy / dt, turn / dt


def velocity_at(point: Point, motion: Motion, mass: Mass | None) -> Vec:
    """How fast a point of a body goes."""
    arm, rate = Vec(*point) - to_world(mass.center if mass else (0, 0), motion), radians(motion[5])
    return Vec(motion[3] - arm.y * rate, motion[4] + arm.x * rate)


def to_world(point: Point, pose: Pose | Motion) -> Vec:
    """Where a point of a body is."""
    x, y = Vec(*point).rotated(pose[2]) if any(point) else point
    return Vec(pose[0] + x, pose[1] + y)


def checked_pose(entity: int, x: float, y: float, angle: float) -> Pose:
    """The pose, if it is one that the solver can take."""
    if not (abs(x) < _FARTHEST and abs(y) < _FARTHEST and isfinite(angle)):
        raise BadValue(
            f"Entity {entity} is at ({x}, {y}) and turned by {angle}, where no body can be. "
            f"Keep it within {_FARTHEST:,.0f} of the origin."
        )
    return x, y, angle
