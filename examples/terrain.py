"""Destructible terrain: one 2048×1024 sprite, blasted away pixel by pixel.

The arrows fly and Space fires the way you last flew. Dig out the gems; the dot points to one.
"""

from dataclasses import dataclass

import numpy as np

from engine import (
    Camera, Circle, Damaged, Damaging, Destructible, Game, Image, Lifetime, Mask, Particles, Point,
    Position, Rect, Sound, Sprite, Text, Velocity, World, burst, collisions, draw_circle,
    entities_in_circle, main, nearest, rgba, standard_systems,
)  # fmt: skip
from engine.maths import sin

AREA = Rect(0, 0, 2048, 1024)
SPEED, RADIUS, SHOT_SPEED, RELOAD_TICKS = 130, 7, 380, 9
GEMS = 12
BANDS = ["#fff0", "#96d75a", "#55a546", "#a06e46", "#87583e", "#aa6955", "#706478", "#544a6c"]


def paint_ground() -> tuple[Image, Mask]:
    """Hills of grass, earth and stone, and which of their pixels are not cave."""
    y, x = np.ogrid[: int(AREA.h), : int(AREA.w)]
    depth = y - (230 + 45 * sin(x / 130) + 18 * sin(x / 47) + 4 * sin(x / 13))
    caves = sin(x / 75 + 2 * sin(y / 60)) * sin(y / 45 + sin(x / 110)) > 0.8
    band = np.digitize(depth + 3 * sin(x / 5) * (depth > 20), [0, 3, 9, 60, 130, 260, 480])
    pixels = np.array([rgba(colour) for colour in BANDS], np.uint8)[band]
    speckle = np.random.default_rng(1).integers(0, 12, (512, 1024, 1), np.uint8)
    pixels[..., :3] -= speckle.repeat(2, axis=0).repeat(2, axis=1)
    return Image.from_array(pixels), Mask.from_array((band > 0) & ~(caves & (depth > 50)))


GROUND, ROCK = paint_ground()
SAUCER = Image.from_pattern(
    """
    .....bbbb.....
    ....bwbbbb....
    ...bwbbbbbb...
    ...bbbbbbbb...
    .rrrrrrrrrrrr.
    rryrrryyrrryrr
    .dddddddddddd.
    ...dd....dd...
    """,
    {"b": "#bff", "w": "white", "r": "#f4504c", "d": "#922c44", "y": "gold"},
)
GEM = Image.from_pattern(
    [".wccb.", "wccccb", "cccbbb", ".ccbb.", "..cb.."], {"w": "white", "c": "#4fe", "b": "#19c"}
)
CHARGE = Damaging(blast=Mask.circle(20), swept=True)
DIRT = Particles(speed=(40, 150), gravity=300, colour=["white", "orange", "#753"], layer=1)
THUD = Sound.synth("noise", 400, 0.25, to=50, volume=0.3)
CHIME = Sound.tune("E5 B5 E6:2", tempo=700, wave="triangle")


@dataclass(slots=True)
class Saucer:
    aim: Point = (0, 1)
    reload: int = 0


@dataclass(slots=True)
class Gem: ...


def is_clear(world: World, point: Point) -> bool:
    return AREA.contains(point) and not entities_in_circle(world, point, RADIUS, Destructible)


def fly(world: World) -> None:
    _, saucer, at = world.single(Saucer, Position)
    dx, dy = world.input.direction()
    if dx or dy:
        saucer.aim = Position().direction_to((dx, dy))
    # One axis at a time, so that it slides along walls.
    for step_x, step_y in (dx * SPEED * world.dt, 0), (0, dy * SPEED * world.dt):
        if is_clear(world, (at.x + step_x, at.y + step_y)):
            at.x, at.y = at.x + step_x, at.y + step_y


def fire(world: World) -> None:
    _, saucer, at = world.single(Saucer, Position)
    saucer.reload = max(saucer.reload - 1, 0)
    if world.input.held("action") and not saucer.reload:
        saucer.reload = RELOAD_TICKS
        away = Velocity(saucer.aim[0] * SHOT_SPEED, saucer.aim[1] * SHOT_SPEED)
        look = Sprite(Image.circle(2, "lightyellow"), layer=1)
        world.spawn(Position(at.x, at.y), away, Circle(4), CHARGE, Lifetime(0.3), look)


def explode(world: World, hit: Damaged) -> None:
    world.despawn(hit.shot)
    burst(world, *hit.point, DIRT, count=30)
    world.single(Camera)[1].shake(2, 0.12)
    world.play(THUD)


def prospect(world: World) -> None:
    for _, found in collisions(world, Saucer, Gem):
        world.despawn(found)
        world.play(CHIME)
    saucer, _, at = world.single(Saucer, Position)
    left = world.count(Gem)
    world.single(Text)[1].text = f"Gems {GEMS - left}/{GEMS}" if left else "You found them all!"
    if (gem := nearest(world, at, Gem)) is not None:
        dx, dy = at.direction_to(world.get(gem, Position))
        draw_circle(world, (dx * 18, dy * 18), 2, "#4fe", layer=3, follow=saucer)


def hills(world: World) -> None:
    world.spawn(Position(*AREA.center), Sprite(GROUND, layer=-1, tint="#504858"))
    world.spawn(Position(*AREA.center), Sprite(GROUND.cut(ROCK)), ROCK, Destructible())
    for number in range(GEMS):
        place = Position(1024 + world.random.uniform(-60, 60) * (number + 1), 330 + number * 55)
        world.spawn(Gem(), place, Circle(8), Sprite(GEM, layer=1, scale=2))
    saucer = world.spawn(Saucer(), Position(1024, 210), Circle(RADIUS), Sprite(SAUCER, layer=2))
    world.spawn(Camera(world.size, bounds=AREA, target=saucer, smoothing=0.15))
    world.spawn(Text("", align="left", shadow="#223", screen=True), Position(8, 12))
    world.on(Damaged, explode)
    world.add_systems(fly, fire, standard_systems, prospect)


game = Game("Terrain", hills, size=(480, 270), background="#74b9e8")

if __name__ == "__main__":
    main(game)
