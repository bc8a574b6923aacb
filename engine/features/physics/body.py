"""Rigid bodies, the joints between them, and their events. All of it is plain data."""

from dataclasses import KW_ONLY, dataclass, field
from math import inf, isfinite

from engine.core.checks import number, numbers
from engine.core.errors import BadType, BadValue
from engine.core.rect import Point
from engine.features.motion.position import Position
from engine.features.physics.extra import check_installed


@dataclass(slots=True)
class RigidBody:
    """Makes an entity with a Position and a shape fall, tumble and stack.

    Read and write its Position, Rotation and Velocity, and any of these fields, at any time.
    """

    mass: float | None = None
    """None gives it 1 for each 16 by 16 units of its area."""
    _: KW_ONLY
    friction: float = 0.6
    """Of two that touch, the lower counts. Plain ground leaves it to the body."""
    bounce: float = 0.0
    """The share of its speed that it keeps in a hit. Of two that meet, the higher counts."""
    spin: float = 0.0
    """Clockwise degrees a second."""
    gravity: float = 1.0
    """Multiplies the world's Gravity."""
    drag: float = 0.0
    """About what share of its speed it loses in a second."""
    spin_drag: float = 0.0
    turns: bool = True
    """Whether hits can turn it."""
    bullet: bool = False
    """It never passes through another body, however fast it goes."""
    fixed: bool = False
    """Only the game moves it. It pushes other bodies, and nothing pushes it."""
    sensor: bool = False
    """It is fixed and stops nothing, and emits `Sensed` for the bodies that come and go."""
    inside: tuple[int, ...] = field(default=(), init=False)
    """The bodies that are in a sensor, in spawn order."""
    impulses: tuple[tuple[Point, Point | None], ...] = field(default=(), init=False, repr=False)

    def __post_init__(self) -> None:
        check_installed()
        check_settings(self)

    def push(self, x: float, y: float, at: Position | Point | None = None) -> None:
        """Give it an impulse, which changes its velocity by that much over its mass.

        At a point of the world that is off its centre, the impulse also sets it spinning.
        """
        impulse = numbers((x, y), "(x, y)", "An impulse")
        point = None if at is None else numbers(at, "(x, y)", "The point of an impulse")
        self.impulses += ((impulse, point),)


def check_settings(body: RigidBody) -> None:
    """Refuse what no body can have."""
    if body.mass is not None and not 0 < number(body.mass, "A RigidBody's mass") < inf:
        raise BadValue(f"A RigidBody's mass is {body.mass!r}. Give one above 0, or fixed=True.")
    _check_amounts(body, "friction", "bounce", "drag", "spin_drag")
    if not isfinite(number(body.gravity, "A RigidBody's gravity")):
        raise BadValue(f"A RigidBody's gravity is {body.gravity!r}. Give a finite number.")


@dataclass(slots=True)
class Pin:
    """Joins a point of one body to another body, or to the world. They turn freely about it.

    Put it on any entity. It does nothing once either body is gone.
    """

    entity: int
    other: int | None = None
    anchor: Point = (0, 0)
    """The point, from the first body's Position and turning with it."""
    other_anchor: Point | None = None
    """The same for the other, or a point of the world. None is where the anchor is at first."""
    _: KW_ONLY
    motor: float | None = None
    """Turns the first body at this many clockwise degrees a second against the other."""
    torque: float = inf
    """The most that the motor can give."""

    def __post_init__(self) -> None:
        check_joint(self)


@dataclass(slots=True)
class Spring:
    """Keeps a point of one body about so far from a point of another, or of the world.

    Put it on any entity. It does nothing once either body is gone.
    """

    entity: int
    other: int | None = None
    anchor: Point = (0, 0)
    """The point, from the first body's Position and turning with it."""
    other_anchor: Point = (0, 0)
    """The same for the other, or a point of the world."""
    _: KW_ONLY
    length: float | None = None
    """Its length at rest. None is its length at first."""
    stiffness: float = 100.0
    """The force for each unit that it is stretched or squeezed."""
    damping: float = 2.0
    """The force for each unit a second at which its length changes."""

    def __post_init__(self) -> None:
        check_joint(self)


def check_joint(joint: Pin | Spring) -> None:
    """Refuse what no joint can have."""
    name = type(joint).__name__
    for end in joint.entity, 0 if joint.other is None else joint.other:
        if not hasattr(end, "__index__"):
            raise BadType(f"A {name} joins entities, not {end!r}. Pass what spawn gave.")
    if joint.entity == joint.other:
        raise BadValue(f"A {name} can't join entity {joint.entity} to itself.")
    for anchor in joint.anchor, joint.other_anchor or (0, 0):
        numbers(anchor, "(x, y)", f"A {name}'s anchor")
    if isinstance(joint, Spring):
        _check_amounts(joint, "stiffness", "damping", *["length"] * (joint.length is not None))
    elif not (isfinite(number(joint.motor or 0, "A Pin's motor")) and joint.torque >= 0):
        raise BadValue("Give a Pin's motor a finite speed, and a torque from 0 up.")


def _check_amounts(owner: object, *names: str) -> None:
    for name in names:
        what, value = f"A {type(owner).__name__}'s {name}", getattr(owner, name)
        if not 0 <= number(value, what) < inf:
            raise BadValue(f"{what} is {value!r}. Give a finite number from 0 up.")


@dataclass(frozen=True, slots=True)
class Collided:
    """A rigid body has run into another, or into ground. Each moving body gets its own event."""

    entity: int
    other: int
    point: Point
    normal: Point
    """Of length 1: out of the other's surface, toward the entity."""
    speed: float
    """How fast the two were closing."""
    force: float
    """The impulse that stops them closing, as if they met head on: a mass times that speed."""


@dataclass(frozen=True, slots=True)
class Sensed:
    """A rigid body has entered a sensor; or it has left it, or is gone."""

    sensor: int
    entity: int
    entered: bool
