"""The functions that a system calls on a world."""

from dataclasses import dataclass

import numpy as np

from engine import (
    CRT,
    Box,
    Camera,
    Circle,
    Cloud,
    Effect,
    Grid,
    GridMover,
    Mask,
    Particles,
    Polygon,
    Position,
    Rect,
    Solid,
    Sprite,
    Swarm,
    TailSegment,
    TileCollider,
    Tweens,
    Vec,
    Velocity,
    World,
    attach,
    bounce,
    burst,
    camera_follow,
    collides,
    collisions,
    contact,
    draw_circle,
    draw_image,
    draw_line,
    draw_polygon,
    draw_rect,
    draws,
    drives,
    entities_at,
    entities_in_circle,
    entities_in_rect,
    grid_move,
    grow_tail,
    nearest,
    pick,
    raycast,
    run_tweens,
    slide,
    standard_systems,
    stop_tweens,
    storable,
    swarm_hits,
    tail_follow,
    tail_of,
    tween,
    update_particles,
)

from ..scenes import DOT, SERIALS, Mark, each, frames_of, game_of, world_of
from ..timing import flat, linear

SHAPES = {
    "boxes": Box(24, 8),
    "circles": Circle(11),
    "masks": Mask.circle(11),
    "polygons": Polygon([(0, -12), (12, 12), (0, 6), (-12, 12)]),
}


def _shaped(n, shape=SHAPES["boxes"]):
    world = world_of(n, lambda: [shape, Velocity(60, 0)])
    for e in range(1, n + 1, 2):
        world.add(e, Mark())
    return world


def _add_pairs(name, shape):
    @linear(10, name=f"collisions_of_{name}")
    def pairs(n):
        world = _shaped(n, shape)
        return lambda: [contact(world, *p) for p in collisions(world, Mark, Position, swept=True)]


for named in SHAPES.items():
    _add_pairs(*named)


@linear(30, once=True)
def bounces(n):
    world = _shaped(n)
    return lambda: list(bounce(world, Mark, Position))


def _add_query(name, query):
    @flat(30, name=name)
    def among_many(n):
        world = _shaped(n)
        return lambda: query(world)


_add_query("entities_at", lambda world: entities_at(world, (40, 40)))
_add_query("entities_in_rect", lambda world: entities_in_rect(world, Rect(30, 30, 40, 40)))
_add_query("entities_in_circle", lambda world: entities_in_circle(world, (40, 40), 25))
_add_query("raycast", lambda world: raycast(world, (30, 30), (70, 60)))
_add_query("nearest", lambda world: nearest(world, (40, 40)))


@linear()
def queries_after_every_position_is_written(n):
    world = _shaped(n)

    def run():
        for _, position in world.query(Position):
            position.x += 1e-3
        return raycast(world, (-9, -9), (1e4, 1e4)), nearest(world, (0, 0))

    return run


@linear(30)
def picking(n):
    world = world_of(n, lambda: [Sprite(DOT)])
    return lambda: pick(world, (40, 40))


@linear(once=True)
def attaching_a_chain(n):
    world = world_of(n + 1)
    return each(n, lambda e: attach(world, e + 1, e))


@linear(once=True)
def attaching_a_chain_from_its_end(n):
    world = world_of(n + 1)
    return each(n, lambda e: attach(world, e, e + 1))


@linear(30, once=True)
def tails(n):
    world = world_of(1, lambda: [GridMover(Grid(8, (-4, -4)), 60, (1, 0))])

    def run():
        each(n, lambda _: grow_tail(world, 1))()
        world.run([grid_move, tail_follow])
        return tail_of(world, 1), world.count(TailSegment)

    return run


@linear(50, once=True)
def tweens(n):
    world = world_of(n)

    def run():
        each(n, lambda e: tween(world, e, Position, 0.02, "sine_in", x=9))()
        world.run(run_tweens)
        each(n // 2, lambda e: stop_tweens(world, e))()
        return world.count(Tweens)

    return run


@linear(20, once=True)
def tweens_of_one_entity(n):
    world = world_of(1)
    start = each(n, lambda i: tween(world, 1, Position, 0.01, delay=i % 2, x=i))
    return lambda: (start(), world.run([run_tweens, run_tweens]))


@linear(30)
def teleports(n):
    world = world_of(n, lambda: [Box(4, 4), TileCollider()])
    world.add_systems(standard_systems)
    return lambda: (each(n, lambda e: world.get(e, Position).teleport(e, 0))(), world.step())


@linear(10)
def slides_among_solids(n):
    world = world_of(2 * n, lambda: [Box(8, 8)])
    each(n, lambda e: world.add(2 * e, Solid()))()
    return lambda: world.run(lambda _: each(n, lambda e: slide(world, 2 * e - 1, 0.01, 0))())


@linear(30, once=True)
def bursts_of_random_colours(n):
    world, sparks = World(), Particles(life=0.1)
    throw = each(n, lambda i: burst(world, 0, 0, sparks, colour=(i % 256, i // 256, 0)))
    return lambda: (throw(), world.run(update_particles), world.count(Cloud))


@linear(50, once=True)
def swarm_rows_one_by_one(n):
    swarm = Swarm(DOT)
    return each(n, lambda i: swarm.add(i, 0))


@linear(1000)
def swarm_hits_and_removals(n):
    world, swarm = _shaped(1), Swarm(DOT)

    def run():
        swarm.add(np.arange(n) % 99, 0)
        swarm.remove(swarm_hits(world, swarm, 1, 2))
        swarm.clear()

    return run


DRAWINGS = {
    "draw_rect": lambda world, x, y: draw_rect(world, Rect(x, y, 9, 9), "red"),
    "draw_circle": lambda world, x, y: draw_circle(world, (x, y), 5, "red", outline=1),
    "draw_line": lambda world, x, y: draw_line(world, (x, y), (x + 9, y + 5), "red"),
    "draw_polygon": lambda world, x, y: draw_polygon(
        world, [(x, y), (x + 9, y), (x, y + 9)], "red"
    ),
    "draw_image": lambda world, x, y: draw_image(world, (x, y), DOT),
}


def _add_drawing(name, draw):
    @linear(50, name=name)
    def frames(n):
        def system(world):
            for i in range(n):
                draw(world, i % 300, i % 170)

        return frames_of(game_of(0, system).simulate())


for named in DRAWINGS.items():
    _add_drawing(*named)


@linear(50)
def polygon_of_many_points(n):
    points = [Vec(160, 90) + Vec.from_angle(360 * i / n, 80) for i in range(n)]
    return frames_of(game_of(0, lambda world: draw_polygon(world, points, "red")).simulate())


@linear(3, once=True)
def shape_of_many_corners(n):
    points = [Vec.from_angle(360 * i / n, 800 + i % 2 * 9) for i in range(n)]
    points[0] += Vec(next(SERIALS) / 1e6, 0)
    return lambda: entities_at(world_of(1, lambda: [Polygon(points)]), (0, 0))


@linear(50)
def cameras_and_effects(n):
    sim = game_of(n, effect=[Effect.bloom(), CRT]).simulate()
    sim.world.spawn(camera := Camera((320, 180), target=1, degrees=10))
    frame = frames_of(sim)
    return lambda: (camera.shake(), sim.world.run(camera_follow), frame())


@dataclass(frozen=True)
class Diamond:
    reach: int = 12


class Purse:
    def __init__(self):
        self.coins = 0


storable(Purse)


@collides(Diamond)
def _corners(diamond):
    return [(0, -diamond.reach), (diamond.reach, 0), (0, diamond.reach), (-diamond.reach, 0)]


@draws(Diamond)
def _draw(world, entity, diamond):
    draw_circle(world, tuple(world.get(entity, Position)), diamond.reach, "red")


@drives(Purse)
def _earn(world):
    for entity, _ in collisions(world, Purse, Diamond):
        world.get(entity, Purse).coins += 1


@linear(10)
def components_of_a_games_own(n):
    sim = game_of(n).simulate()
    each(n, lambda e: sim.world.add(e, Diamond(), Purse()))()
    frame = frames_of(sim)
    return lambda: (frame(), sim.digest())
