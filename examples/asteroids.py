"""Asteroids: things that turn, wrap round the screen and collide pixel by pixel.

Left and right turn, Up thrusts and Space fires.
"""

from dataclasses import dataclass

import numpy as np

from engine import (
    Circle, Emitter, Game, Image, Lifetime, Mask, Particles, Position, Rect, Rotation, ScreenWrap,
    Sound, Sprite, Swarm, Text, Velocity, World, burst, collisions, main, maths, standard_systems,
)  # fmt: skip

WIDTH, HEIGHT = 480, 270
WRAP = ScreenWrap(Rect(0, 0, WIDTH, HEIGHT))
TURN, THRUST, SHOT_SPEED = 240, 220, 300
RELOAD_TICKS, SHIELD_TICKS = 11, 150


def paint_rock(radius: int) -> Image:
    """A lumpy disc with two craters, lit from the top left."""
    y, x = np.mgrid[-1 : 1 : radius * 2j, -1 : 1 : radius * 2j]
    angle = maths.atan2(y, x)
    rim = 0.85 + 0.08 * maths.sin(3 * angle + radius) + 0.06 * maths.sin(5 * angle)
    inside = maths.hypot(x, y) / rim
    craters = (maths.hypot(x - 0.3, y + 0.15) < 0.2) | (maths.hypot(x + 0.25, y - 0.3) < 0.14)
    shade = np.digitize(maths.pow(inside, 3) * (x + y) / 2, [-0.15, 0.1]) + craters
    shades = [(190, 175, 170), (145, 128, 135), (100, 88, 108), (66, 58, 82)]
    return Image.from_array(np.dstack([np.array(shades)[shade], (inside < 1) * 255]))


ROCKS = [paint_rock(radius) for radius in (8, 15, 27)]
SHIP = Image.from_pattern(
    """
    rrww...........
    .rwwww.........
    ..gwwwwww......
    ..ggwwwbbbww...
    ...ggwwbbbbwwww
    ..ggwwwbbbww...
    ..gwwwwww......
    .rwwww.........
    rrww...........
    """,
    {"w": "#eef3ff", "g": "#8792b5", "b": "#38b6ff", "r": "#ff5a6a"},
)
FLAME = Particles(angle=180, spread=30, speed=(60, 110), colour=["yellow", "red"], additive=True)
RUBBLE = Particles(speed=(20, 110), life=(0.3, 0.9), drag=2, colour=["white", "orange", "#645"])
PEW = Sound.synth("saw", 1100, 0.12, to=250, volume=0.2)
BOOM = Sound.synth("noise", 700, 0.4, to=50, volume=0.4)


@dataclass(slots=True)
class Ship:
    shield: int = SHIELD_TICKS
    reload: int = 0


@dataclass(slots=True)
class Rock:
    size: int
    spin: float


@dataclass(slots=True)
class Shot: ...


@dataclass(slots=True)
class Run:
    score: int = 0
    lives: int = 3
    wave: int = 0


def spawn_ship(world: World) -> None:
    engine = Emitter(FLAME, rate=120, offset=(-7, 0), on=False)
    motion = Position(WIDTH / 2, HEIGHT / 2), Velocity(), Rotation(-90), WRAP
    world.spawn(Ship(), Sprite(SHIP, layer=1), Mask.from_image(SHIP), engine, *motion)


def spawn_rock(world: World, x: float, y: float, size: int) -> None:
    heading, speed = Rotation(world.random.uniform(0, 360)), 70 - 20 * size
    motion = Position(x, y), Velocity(*heading.direction * speed), heading, WRAP
    rock, image = Rock(size, spin=world.random.uniform(-60, 60)), ROCKS[size]
    world.spawn(rock, Sprite(image), Mask.from_image(image), *motion)


def fly(world: World) -> None:
    for entity, ship, at, velocity, rotation in world.query(Ship, Position, Velocity, Rotation):
        rotation.degrees += world.input.axis("left", "right") * TURN * world.dt
        ahead = rotation.direction
        push = world.input.strength("up") * THRUST * world.dt
        velocity.x, velocity.y = (velocity + ahead * push) * 0.99
        world.get(entity, Emitter).on = push > 0
        ship.shield, ship.reload = max(ship.shield - 1, 0), max(ship.reload - 1, 0)
        world.get(entity, Sprite).alpha = 0.3 if ship.shield % 12 > 6 else 1
        if world.input.held("action") and not ship.reload:
            ship.reload = RELOAD_TICKS
            nose = Position(*at + ahead * 8)
            away = Velocity(*velocity + ahead * SHOT_SPEED)
            look = Sprite(Image.solid(6, 2, "aquamarine")), Rotation(rotation.degrees)
            world.spawn(Shot(), nose, away, WRAP, Circle(2), Lifetime(0.8), *look)
            world.play(PEW)


def tumble(world: World) -> None:
    for _, rock, rotation in world.query(Rock, Rotation):
        rotation.degrees += rock.spin * world.dt


def explode(world: World, entity: int) -> None:
    position = world.get(entity, Position)
    burst(world, position.x, position.y, RUBBLE, count=40)
    world.despawn(entity)
    world.play(BOOM)


def crash(world: World) -> None:
    run = world.resource(Run)
    for shot, rock in collisions(world, Shot, Rock):
        position, size = world.get(rock, Position), world.get(rock, Rock).size
        run.score += (100, 50, 20)[size]
        world.despawn(shot)
        explode(world, rock)
        for _ in range(2 if size else 0):
            spawn_rock(world, position.x, position.y, size - 1)
    for ship, _ in collisions(world, Ship, Rock):
        if not world.get(ship, Ship).shield:
            explode(world, ship)
            run.lives -= 1
            if run.lives:
                spawn_ship(world)


def referee(world: World) -> None:
    run = world.resource(Run)
    if not world.count(Rock):
        run.wave += 1
        for _ in range(3 + run.wave):
            spawn_rock(world, 0, world.random.uniform(0, HEIGHT), size=2)
    lives = "♥" * run.lives or "Game over: Space plays again"
    world.single(Text)[1].text = f"{run.score:05}   Wave {run.wave}   {lives}"
    if not run.lives and world.input.pressed("action"):
        world.switch(space, fade=0.5)


def space(world: World) -> None:
    chance = np.random.default_rng(world.random.getrandbits(64))
    x, y, glow = chance.random((3, 160))
    stars = Swarm(Image.solid(1, 1, "#cdf"), layer=-1)
    stars.add(x * WIDTH, y * HEIGHT, alpha=glow)
    world.spawn(stars)
    world.spawn(Text("", layer=2, shadow="black"), Position(WIDTH / 2, 12))
    world.add_resource(Run())
    spawn_ship(world)
    world.add_systems(fly, tumble, standard_systems, crash, referee)


game = Game("Asteroids", space, size=(WIDTH, HEIGHT), background="#0c0d1f")

if __name__ == "__main__":
    main(game)
