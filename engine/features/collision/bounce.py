"""Balls that bounce off things."""

from engine.core.world import World
from engine.features.collision.contact import Contact, contact
from engine.features.collision.pairs import collisions
from engine.features.motion.position import Position, Velocity


def bounce(world: World, ball: type, wall: type) -> list[tuple[int, int, Contact]]:
    """Bounce each entity with `ball` off the first with `wall` that it met on this tick.

    The ball is put back at the surface and its Velocity is reflected. Call this after `move`.
    The result has (ball, wall, contact) for each bounce, the earliest first.
    """
    bounces: dict[int, tuple[int, int, Contact]] = {}
    for mover, obstacle in collisions(world, ball, wall, swept=True):
        # Once it has bounced, a ball no longer meets what lay further along its old path.
        if mover not in bounces and (touch := contact(world, mover, obstacle)):
            position, velocity = world.get(mover, Position), world.get(mover, Velocity)
            position.x += touch.normal[0] * touch.depth
            position.y += touch.normal[1] * touch.depth
            velocity.x, velocity.y = touch.reflect(velocity.x, velocity.y)
            bounces[mover] = mover, obstacle, touch
    return list(bounces.values())
