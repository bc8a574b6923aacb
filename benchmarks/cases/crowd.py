"""Enemies clumped on a circling player: each chases it, and they push each other apart.

Each contender parts them in its own way, so they agree only on the clump's size and place.
"""

from collections import defaultdict
from dataclasses import dataclass
from itertools import count
from math import cos, fsum, hypot, sin, sqrt

from benchmarks import stages
from benchmarks.work import DT, HEIGHT, WIDTH, Work, ball

RADIUS = 6
SPEED = 30
GOLDEN_ANGLE = 2.399963


@dataclass(slots=True)
class Enemy: ...


def _player(tick):
    return WIDTH / 2 + 40 * cos(tick / 60), HEIGHT / 2 + 40 * sin(tick / 60)


def _clump(n):
    """A sunflower's spiral, so tight that each overlaps its neighbours."""
    for number in range(n):
        distance, angle = 0.8 * RADIUS * sqrt(number + 0.5), number * GOLDEN_ANGLE
        yield WIDTH / 2 + distance * cos(angle), HEIGHT / 2 + distance * sin(angle)


def _shape(places, n):
    """The count, and the clump's centre and mean radius as shares of its first radius."""
    xs, ys = zip(*places, strict=True)
    x, y, radius = fsum(xs) / n, fsum(ys) / n, 0.8 * RADIUS * sqrt(n)
    spread = fsum(hypot(px - x, py - y) for px, py in places) / n
    return [len(places), x / radius, y / radius, spread / radius]


def crowd_hesper(n):
    from engine import Crowd, Position, Sprite, standard_systems

    image = stages.hesper_image(ball(side=2 * RADIUS))

    def chase(world):
        (goal_x, goal_y), step = _player(world.tick), SPEED * world.dt
        for _, position, _ in world.query(Position, Enemy):
            dx, dy = goal_x - position.x, goal_y - position.y
            share = step / (hypot(dx, dy) or 1)
            position.x += dx * share
            position.y += dy * share

    def scene(world):
        for x, y in _clump(n):
            world.spawn(Enemy(), Position(x, y), Crowd(RADIUS), Sprite(image))
        world.add_systems(chase, standard_systems)

    def check():
        return _shape([(p.x, p.y) for _, p in sim.world.query(Position)], n)

    sim = stages.hesper_sim(scene)
    return stages.hesper_work(sim, check)


def _arcade_sprites(n):
    stages.arcade_window()
    from arcade import BasicSprite, SpriteList

    texture, sprites = stages.arcade_texture(ball(side=2 * RADIUS)), SpriteList(capacity=n)
    sprites.extend(BasicSprite(texture, 1, x, y) for x, y in _clump(n))
    return sprites


def crowd_arcade(n):
    """A grid of its own, as Arcade's spatial hash would test polygons where circles will do."""
    sprites, ticks, reach = _arcade_sprites(n), count(1), 2 * RADIUS
    # x, y, the push so far, and the number of contacts.
    enemies = [[*sprite.position, 0.0, 0.0, 0] for sprite in sprites]

    def push_apart(members, others):
        while members:
            a = members.pop()
            x, y = a[0], a[1]
            for b in others + members:
                dx, dy = x - b[0], y - b[1]
                square = dx * dx + dy * dy
                if 0 < square < reach * reach:
                    share = reach / 2 / sqrt(square) - 0.5
                    dx, dy = dx * share, dy * share
                    a[2] += dx
                    a[3] += dy
                    a[4] += 1
                    b[2] -= dx
                    b[3] -= dy
                    b[4] += 1

    def frame():
        (goal_x, goal_y), cells = _player(next(ticks)), defaultdict(list)
        for enemy in enemies:
            dx, dy = goal_x - enemy[0], goal_y - enemy[1]
            share = SPEED * DT / (hypot(dx, dy) or 1)
            enemy[0] = x = enemy[0] + dx * share
            enemy[1] = y = enemy[1] + dy * share
            cells[x // reach * 4096 + y // reach].append(enemy)
        get, empty = cells.get, []
        for cell, members in cells.items():
            right = get(cell + 4095, empty) + get(cell + 4096, empty) + get(cell + 4097, empty)
            push_apart(members.copy(), get(cell + 1, empty) + right)
        for sprite, enemy in zip(sprites, enemies, strict=True):
            x, y, push_x, push_y, contacts = enemy
            damping = sqrt(contacts or 1)
            sprite.position = x, y = x + push_x / damping, y + push_y / damping
            enemy[:] = x, y, 0.0, 0.0, 0
        stages.arcade_draw(sprites)

    return Work(frame, lambda: _shape([sprite.position for sprite in sprites], n))


def crowd_arcade_pymunk(n):
    """The physics library that comes with Arcade, used directly."""
    import pymunk

    sprites, ticks, space, bodies = _arcade_sprites(n), count(1), pymunk.Space(), []
    space.use_spatial_hash(2 * RADIUS, 10 * n)
    space.iterations = 3
    for sprite in sprites:
        bodies.append(pymunk.Body(1, float("inf")))
        bodies[-1].position = sprite.position
        space.add(bodies[-1], pymunk.Circle(bodies[-1], RADIUS))

    def frame():
        goal_x, goal_y = _player(next(ticks))
        for sprite, body in zip(sprites, bodies, strict=True):
            sprite.position = x, y = body.position
            dx, dy = goal_x - x, goal_y - y
            share = SPEED / (hypot(dx, dy) or 1)
            body.velocity = dx * share, dy * share
        space.step(DT)
        stages.arcade_draw(sprites)

    return Work(frame, lambda: _shape([body.position for body in bodies], n))
