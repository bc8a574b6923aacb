"""Masses of sprites: a swarm that moves and wraps, and a fountain of fading particles."""

from collections import deque
from itertools import islice
from math import cos, fsum, hypot, sin, tau
from random import Random

import numpy as np

from benchmarks import stages
from benchmarks.work import DT, HEIGHT, WIDTH, Work, ball, movers

SPEEDS = 50, 300
LIFE = 60
"""Ticks."""


def _first_places(places, total, n):
    """Contenders may have different counts, but the same first few hundred."""
    return [total / n, *(float(value) for place in islice(places, 300) for value in place)]


def swarm_hesper(n):
    from engine import Rect, Swarm, standard_systems

    swarm = Swarm(stages.hesper_image(ball()), wrap=Rect(0, 0, WIDTH, HEIGHT))
    swarm.add(*np.fromiter(movers(), (np.float32, 4), n).T)

    def scene(world):
        world.spawn(swarm)
        world.add_systems(standard_systems)

    def check():
        return _first_places(zip(swarm.x, swarm.y, strict=True), len(swarm), n)

    return stages.hesper_work(stages.hesper_sim(scene), check)


def swarm_arcade(n):
    stages.arcade_window()
    from arcade import BasicSprite, SpriteList

    texture, sprites, steps = stages.arcade_texture(ball()), SpriteList(capacity=n), []
    for x, y, vx, vy in islice(movers(), n):
        sprites.append(BasicSprite(texture, 1, x, y))
        steps.append((sprites[-1], vx * DT, vy * DT))

    def frame():
        for sprite, dx, dy in steps:
            x, y = sprite.position
            sprite.position = (x + dx) % WIDTH, (y + dy) % HEIGHT
        stages.arcade_draw(sprites)

    return Work(frame, lambda: _first_places((s.position for s in sprites), len(sprites), n))


def _fountain(places, n):
    """Each throws its own dice, so compare the count and the mean distance flown, as shares."""
    flown = [hypot(x - WIDTH / 2, y - HEIGHT / 2) for x, y in places]
    return [len(flown) / n, fsum(flown) / len(flown) / (sum(SPEEDS) / 4 * LIFE * DT)]


def particles_hesper(n):
    from engine import Emitter, Position, Swarm, standard_systems

    image = stages.hesper_image(ball(side=4))

    def scene(world):
        emitter = Emitter(image=image, rate=n / (LIFE * DT), speed=SPEEDS, life=LIFE * DT)
        world.spawn(Position(WIDTH / 2, HEIGHT / 2), emitter)
        world.add_systems(standard_systems)

    def check():
        _, swarm = sim.world.single(Swarm)
        return _fountain(zip(swarm.x.tolist(), swarm.y.tolist(), strict=True), n)

    sim = stages.hesper_sim(scene)
    return stages.hesper_work(sim, check)


def particles_arcade(n):
    """A pool of sprites, which is much quicker than arcade.particles."""
    stages.arcade_window()
    from arcade import BasicSprite, SpriteList

    texture, sprites = stages.arcade_texture(ball(side=4)), SpriteList(capacity=n)
    uniform, by_age, middle = Random(1).uniform, deque(), (WIDTH / 2, HEIGHT / 2)

    def thrown(sprite):
        angle, step = uniform(0, tau), uniform(*SPEEDS) * DT
        sprite.position = middle
        return sprite, step * cos(angle), step * sin(angle)

    def frame():
        if len(by_age) == LIFE:
            newborn = [sprite for sprite, _, _ in by_age.pop()]
        else:
            newborn = [BasicSprite(texture) for _ in range(len(by_age), n, LIFE)]
            sprites.extend(newborn)
        by_age.appendleft([thrown(sprite) for sprite in newborn])
        for age, particles in enumerate(by_age):
            alpha = 255 - 255 * age // LIFE
            for sprite, dx, dy in particles:
                x, y = sprite.position
                sprite.position = x + dx, y + dy
                sprite.alpha = alpha
        stages.arcade_draw(sprites)

    return Work(frame, lambda: _fountain((sprite.position for sprite in sprites), n))
