"""Lights that move among sprites, which either move too or stand still."""

import sys
from itertools import islice
from types import ModuleType

from benchmarks import stages
from benchmarks.work import DT, HEIGHT, WIDTH, Work, ball, checksum, movers

LIGHTS, RADIUS, AMBIENT = 200, 100, (40, 40, 60)


def _lights():
    for number, mover in enumerate(islice(movers(seed=4), LIGHTS)):
        yield *mover, (255 - number, number * 67 % 256, number * 151 % 256)


def lit_hesper(n, moving=True, occluders=0):
    from engine import (
        Ambient,
        Box,
        Circle,
        Light,
        Occluder,
        Position,
        Rect,
        ScreenWrap,
        Sprite,
        Still,
        Velocity,
        standard_systems,
    )

    image, wrap = stages.hesper_image(ball()), ScreenWrap(Rect(0, 0, WIDTH, HEIGHT))

    def scene(world):
        world.add_resource(Ambient(AMBIENT))
        for x, y, vx, vy in islice(movers(), n):
            motion = (Velocity(vx, vy), wrap) if moving else (Still(),)
            world.spawn(Position(x, y), Sprite(image), *motion)
        for x, y, vx, vy, colour in _lights():
            world.spawn(Position(x, y), Light(RADIUS, colour), Velocity(vx, vy), wrap)
        for number, (x, y, vx, vy) in enumerate(islice(movers(seed=5), occluders)):
            shape = Circle(8) if number % 2 else Box(16, 16)
            world.spawn(Position(x, y), Sprite(image), shape, Occluder(), Velocity(vx, vy), wrap)
        world.add_systems(standard_systems)

    sim = stages.hesper_sim(scene)
    return stages.hesper_work(
        sim, lambda: checksum((p.x, p.y) for _, p in sim.world.query(Position))
    )


def lit_arcade(n, moving=True):
    window = stages.arcade_window()
    import arcade
    from arcade import BasicSprite, SpriteList

    # The package's own __init__ imports gamepads, which need a display. Lights don't.
    future = sys.modules.setdefault("arcade.future", ModuleType("arcade.future"))
    future.__path__ = [f"{arcade.__path__[0]}/future"]
    from arcade.future.light import Light, LightLayer

    texture, sprites = stages.arcade_texture(ball()), SpriteList(capacity=n)
    layer, steps = LightLayer(WIDTH, HEIGHT), []
    for x, y, vx, vy in islice(movers(), n):
        sprites.append(BasicSprite(texture, 1, x, y))
        if moving:
            steps.append((sprites[-1], vx * DT, vy * DT))
    for x, y, vx, vy, colour in _lights():
        layer.add(light := Light(x, y, RADIUS, colour, "soft"))
        steps.append((light, vx * DT, vy * DT))

    def frame():
        for thing, dx, dy in steps:
            x, y = thing.position
            thing.position = (x + dx) % WIDTH, (y + dy) % HEIGHT
        with layer:
            sprites.draw()
        layer.draw(ambient_color=AMBIENT)
        window.ctx.gc()
        window.ctx.finish()

    return Work(frame, lambda: checksum(thing.position for thing in (*sprites, *layer)))
