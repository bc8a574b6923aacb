"""The usual response to a contact: a ball bounces."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from math import floor

from engine.core.rect import Point
from engine.core.world import World
from engine.features.collision.collider import MASK, Collider, swept_span
from engine.features.collision.colliders import colliders
from engine.features.collision.contact import Contact, at_impact
from engine.features.collision.pairs import collisions
from engine.features.collision.regions import Span
from engine.features.collision.sweep import Impact, impact
from engine.features.motion.position import Velocity

_MOST_BOUNCES = 32
_CLEARANCE = 1e-7
"""A ball leaves from this far off a surface, so that rounding doesn't start it inside."""


def bounce(world: World, ball: type, wall: type) -> list[tuple[int, int, Contact]]:
    """Bounce each entity with `ball` off those with `wall` that it met on this tick.

    Its Velocity is reflected, and it goes the rest of the tick's way from there, which may bring
    it to another wall. Call this after `move`. The result has (ball, wall, contact) for each pair
    that met, the earliest first.
    """
    pairs = list(collisions(world, ball, wall, swept=True))
    if not pairs:
        return []
    balls, walls = colliders(world, ball), colliders(world, wall)
    met: dict[int, list[Collider]] = {}
    for mover, obstacle in pairs:
        met.setdefault(mover, []).append(walls.by_slot[walls.table.slot_of[obstacle]])
    bounds = cache(lambda: walls.bounds(world, swept=True))

    def walls_in(span: Span) -> list[Collider]:
        (left, top, right, bottom), slots, _ = bounds()
        near = (left <= span[2]) & (right >= span[0]) & (top <= span[3]) & (bottom >= span[1])
        return [walls.by_slot[slot] for slot in slots[near].tolist()]

    bounces: dict[tuple[int, int], tuple[int, int, Contact]] = {}
    for mover, first in met.items():
        own, velocity = balls.by_slot[balls.table.slot_of[mover]], world.get(mover, Velocity)
        for obstacle, touch in _rebound(own, first, walls_in):
            velocity.x, velocity.y = touch.reflect(velocity.x, velocity.y)
            bounces.setdefault((mover, obstacle), (mover, obstacle, touch))
    return sorted(bounces.values(), key=lambda each: each[2].time)


def _rebound(
    ball: Collider, walls: list[Collider], walls_in: Callable[[Span], list[Collider]]
) -> Iterator[tuple[int, Contact]]:
    """Take the ball along its way, a straight leg at a time, and give each wall that turns it."""
    at, leg, left = ball.position, ball.travel(), 1.0
    x, y = at.x - leg[0], at.y - leg[1]
    way = leg
    for _ in range(_MOST_BOUNCES):
        if not (first := _first_met(ball, walls, way, left)):
            return
        hit, wall = first
        found, rest = at_impact(hit), 1 - hit.time
        left *= rest
        (nx, ny), (wall_x, wall_y) = found.normal, wall.travel()
        wall_goes, ball_goes = (
            (wall_x * nx + wall_y * ny) * left,
            (leg[0] * nx + leg[1] * ny) * rest,
        )
        point = found.point[0] - wall_x * left, found.point[1] - wall_y * left
        depth = max(found.depth + wall_goes - ball_goes, 0.0)
        yield wall.entity, Contact(point, found.normal, depth, 1 - left)
        out = found.depth + _CLEARANCE
        x, y = x + leg[0] * hit.time + nx * out, y + leg[1] * hit.time + ny * out
        # A wall that outruns the ball takes it along.
        turn = max(abs(ball_goes), wall_goes) - ball_goes
        leg = leg[0] * rest + nx * turn, leg[1] * rest + ny * turn
        at.x, at.y = x + leg[0], y + leg[1]
        way = leg if ball.code < MASK else (floor(at.x) - floor(x), floor(at.y) - floor(y))
        walls = [each for body in ball.bodies() for each in walls_in(swept_span(body, way))]
    at.x, at.y = x, y


def _first_met(
    ball: Collider, walls: Iterable[Collider], way: Point, left: float
) -> tuple[Impact, Collider] | None:
    """The first wall on the ball's way here, which took the last share `left` of the tick."""
    mine = ball.bodies(swept=True)
    hits = [
        (hit, wall)
        for wall in walls
        if wall.entity != ball.entity
        for dx, dy in [_travel_of(wall, left)]
        for other in wall.bodies(swept=True)
        for one in mine
        if (hit := impact(one, other, way[0] - dx, way[1] - dy))
    ]
    return min(hits, key=lambda each: (each[0].time, each[1].entity), default=None)


def _travel_of(wall: Collider, share: float) -> Point:
    dx, dy = wall.travel()
    return (dx * share, dy * share) if wall.code < MASK else (round(dx * share), round(dy * share))
