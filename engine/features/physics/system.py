"""The system that moves rigid bodies."""

from typing import Any

from engine.core.schedule import drives
from engine.core.systems import COMPANIONS
from engine.core.world import World
from engine.features.collision.shape_kinds import TURNERS
from engine.features.motion.movement import MOVED_ELSEWHERE
from engine.features.motion.position import Position, Rotation, Velocity
from engine.features.physics.body import RigidBody
from engine.features.physics.hits import emit_hits, emit_sensed
from engine.features.physics.links import Link
from engine.features.physics.space import Space

# Games get the component from here, so that a scene that forgets the system can be told.
__all__ = ["RigidBody", "move_bodies"]

_REHEARSALS = 20
_STIRRING = 2.0


@drives(RigidBody, phase="physics", order=47)
def move_bodies(world: World) -> None:
    """Move rigid bodies by a tick, and emit Collided and Sensed."""
    for kind in Rotation, Velocity:
        for entity, body in world.query(RigidBody, without=(kind,)):
            if not (body.fixed or body.sensor) or (kind is Rotation and body.spin):
                world.add(entity, kind())
    space = world.cache(Space)
    space.catch_up(world)
    started = _rehearse(space, is_loaded=world.tick > 1) if space.is_new else []
    emit_hits(world, space, started + space.solver.step())
    emit_sensed(world, space)
    _write_back(space)


def _rehearse(space: Space, is_loaded: bool) -> list[tuple[int, int, Any]]:
    """Run the first tick a few times over, so that the solver learns what rests on what.

    Otherwise a stack would sag and spring back after each load.
    """
    solver, started, space.is_new = space.solver, [], False
    for left in range(_REHEARSALS, 0, -1):
        started += solver.step()
        resting = {*_resting(space)} if is_loaded and left == 1 else set()
        for link in space.moving:
            if link in resting:
                # To place it would wake it again.
                solver.lull(link.view)
            else:
                solver.place(link.view, link.motion[:3])
                solver.launch(link.view, *link.motion[3:])
        for link in space.links.values():
            x, y, angle, *rates = link.motion
            if any(rates) and not link.build.mass:
                dx, dy, turn = (rate * World.dt for rate in rates)
                solver.place(link.view, (x - dx, y - dy, angle - turn))
                solver.carry(link.view, (x, y, angle))
    return started


def _resting(space: Space) -> list[Link]:
    """The bodies that were asleep, if the tick that has just run shows that all are held up."""
    still = [link for link in space.moving if not any(link.motion[3:])]
    motions = space.solver.motions([link.view for link in still])
    is_held = all(not m or max(map(abs, m[3:])) < _STIRRING for m in motions)
    return still if is_held else []


def _write_back(space: Space) -> None:
    motions = space.solver.motions([link.view for link in space.moving])
    for link, motion in zip(space.moving, motions, strict=True):
        last = link.motion
        if motion is None:
            if not (last[3] or last[4] or last[5]):
                continue
            motion = last[0], last[1], last[2], 0.0, 0.0, 0.0
        elif not -180 < (jump := last[2] - motion[2]) < 180:
            # The angle counts whole turns, so that a wheel's goes on growing.
            motion = *motion[:2], motion[2] + 360 * round(jump / 360), *motion[3:]
        at, speed, link.motion = link.position, link.velocity, motion
        at.x, at.y, link.rotation.degrees, speed.x, speed.y, link.body.spin = motion


def _moved_by_the_solver(world: World) -> list[int]:
    rows = world.query(RigidBody, Position, Velocity)
    return [entity for entity, body, _, _ in rows if not (body.fixed or body.sensor)]


MOVED_ELSEWHERE[RigidBody] = _moved_by_the_solver
TURNERS.append(RigidBody)
COMPANIONS[RigidBody] = Position
