"""n boxes in trays of a hundred, under a gravity that sways, so that none can fall asleep."""

from itertools import count
from math import sin
from random import Random

import numpy as np
from PIL import Image

from benchmarks import stages
from benchmarks.work import HEIGHT, Work

SIDE, IN_A_TRAY, ACROSS, WALL = 10, 100, 20, 20
WIDE, HIGH = 260, 120
GRAVITY, FRICTION = 900, 0.6
PICTURE = Image.new("RGBA", (SIDE, SIDE), "orange")


def _trays(n):
    """The walls as (x, y, w, h) about their centres, and the boxes, with y going down."""
    random, walls, boxes = Random(3), [], []
    for tray in range(n // IN_A_TRAY):
        left, top = WALL + tray % 4 * (WIDE + 3 * WALL), tray // 4 * (HIGH + 2 * WALL)
        walls.append((left + WIDE / 2, top + HIGH + WALL / 2, WIDE + 2 * WALL, WALL))
        walls += [(left + x, top + HIGH / 2, WALL, HIGH) for x in (-WALL / 2, WIDE + WALL / 2)]
        for row, column in (divmod(index, ACROSS) for index in range(IN_A_TRAY)):
            x = left + 7 + column * 12.6 + random.uniform(0, 2)
            boxes.append((x, top + HIGH - 8 - row * 13))
    return walls, boxes


def _sway(tick):
    return 200 * sin(tick / 20)


def _digest(places, starts):
    """Solvers differ in where each box ends, but all must keep it in its tray, and let it fall."""
    travel = np.array(places) - np.array(starts)
    return [
        float((np.abs(travel) < (WIDE, HIGH)).all(axis=1).mean()),
        float(travel[:, 1].mean() > 3),
    ]


def boxes_hesper(n):
    from engine import Box, Gravity, Position, RigidBody, Solid, Sprite, standard_systems

    (walls, starts), look = _trays(n), stages.hesper_image(PICTURE)

    def sway(world):
        world.resource(Gravity).x = _sway(world.tick)

    def scene(world):
        world.add_resource(Gravity(0, GRAVITY))
        for x, y, w, h in walls:
            world.spawn(Solid(), Position(x, y), Box(w, h))
        for start in starts:
            body = RigidBody(1, friction=FRICTION)
            world.spawn(body, Position(*start), Box(SIDE, SIDE), Sprite(look))
        world.add_systems(sway, standard_systems)

    def check():
        return _digest([tuple(at) for _, _, at in sim.world.query(RigidBody, Position)], starts)

    sim = stages.hesper_sim(scene)
    return stages.hesper_work(sim, check)


def boxes_arcade(n):
    stages.arcade_window()
    from arcade import PymunkPhysicsEngine, Sprite, SpriteList, SpriteSolidColor

    (walls, starts), look, ticks = _trays(n), stages.arcade_texture(PICTURE), count(1)
    engine, boxes = PymunkPhysicsEngine((0, -GRAVITY)), SpriteList()
    for x, y, w, h in walls:
        wall = SpriteSolidColor(w, h, x, HEIGHT - y)
        engine.add_sprite(wall, friction=1, body_type=PymunkPhysicsEngine.STATIC)
    boxes.extend(Sprite(look, 1, x, HEIGHT - y) for x, y in starts)
    engine.add_sprite_list(boxes, mass=1, friction=FRICTION)

    def frame():
        engine.space.gravity = _sway(next(ticks)), -GRAVITY
        engine.step(1 / 60)
        stages.arcade_draw(boxes)

    return Work(frame, lambda: _digest([(b.center_x, HEIGHT - b.center_y) for b in boxes], starts))
