"""A platformer on a Tiled map, with a hero from an Aseprite sheet.

Left and right run, Space jumps, and Down drops through a plank. Gather coins and reach the flag.
"""

from dataclasses import dataclass

from engine import (
    Animated, Box, Camera, Game, Particles, Position, Sheet, Sound, Sprite, Text, TileCollider,
    TiledMap, TiledObject, Velocity, World, burst, collisions, main, spawn_map, standard_systems,
)  # fmt: skip

RUN, JUMP, GRAVITY = 105, 315, 900
GRACE_TICKS = 6
"""How late after a ledge, or early before a landing, a jump still counts."""

LEVEL = TiledMap.load("assets/meadow.tmx")
HERO = Sheet.load("assets/hero.json")
GLITTER = Particles(speed=(30, 70), colour=["white", "gold"], layer=1)
HOP = Sound.synth("square", 260, 0.14, to=620, duty=0.25, volume=0.25)
CHIME = Sound.tune("B5:1/2 E6", tempo=600, volume=0.25)
OUCH = Sound.synth("saw", 400, 0.3, to=70, volume=0.3)
FANFARE = Sound.tune("C5 E5 G5 C6:3", tempo=480, volume=0.3)


@dataclass(slots=True)
class Hero:
    coins: int = 0
    footing: int = 0
    """Ticks left in which it can still jump."""
    wish: int = 0
    """Ticks left in which a press of the jump button still counts."""


@dataclass(slots=True)
class Coin: ...


@dataclass(slots=True)
class Beetle:
    left: float
    right: float


@dataclass(slots=True)
class Flag: ...


@dataclass(slots=True)
class Tally: ...


@dataclass(slots=True)
class Finished: ...


def make_hero(thing: TiledObject) -> list[object]:
    look = [Sprite(HERO.frames[0]), Animated(HERO.clips)]
    return [Hero(), Box(8, 16), Velocity(), TileCollider(), *look]


def make_beetle(thing: TiledObject) -> list[object]:
    x, reach = thing.center[0], thing.properties["reach"]
    return [Beetle(x - reach, x + reach), Box(12, 10), Velocity(25, 0)]


def run_and_jump(world: World) -> None:
    entity, hero, position, velocity = world.single(Hero, Position, Velocity)
    position.x = min(max(position.x, 6), LEVEL.bounds.right - 6)
    collider, keys = world.get(entity, TileCollider), world.input
    collider.drop = keys.held("down")
    hero.footing = GRACE_TICKS if collider.bottom else max(hero.footing - 1, 0)
    hero.wish = GRACE_TICKS if keys.pressed("jump") else max(hero.wish - 1, 0)
    velocity.x += (keys.axis("left", "right") * RUN - velocity.x) * 0.25
    if hero.footing and hero.wish:
        velocity.y, hero.footing, hero.wish = -JUMP, 0, 0
        world.play(HOP)
    cut_short = velocity.y < 0 and not keys.held("jump")
    velocity.y += GRAVITY * (2.5 if cut_short else 1) * world.dt


def pose(world: World) -> None:
    for _, hero, sprite, animated in world.query(Hero, Sprite, Animated):
        heading = world.input.axis("left", "right")
        animated.play("jump" if not hero.footing else "run" if heading else "idle")
        if heading:
            sprite.flip_x = heading < 0


def patrol(world: World) -> None:
    for _, beetle, position, velocity, sprite in world.query(Beetle, Position, Velocity, Sprite):
        if position.x > beetle.right if velocity.x > 0 else position.x < beetle.left:
            velocity.x = -velocity.x
            sprite.flip_x = velocity.x < 0


def collect(world: World) -> None:
    entity, hero = world.single(Hero)
    for _, coin in collisions(world, Hero, Coin):
        hero.coins += 1
        world.single(Tally, Text)[2].text = f"Coins {hero.coins}/{len(LEVEL.objects('Coin'))}"
        pop(world, coin)
    for _, flag in collisions(world, Hero, Flag):
        world.remove(flag, Flag)
        cheer = Text("You made it!", scale=3, shadow="#234", screen=True)
        world.spawn(cheer, Position(160, 60))
        world.play(FANFARE)
        world.after(3, Finished())
    for _, beetle in collisions(world, Hero, Beetle):
        if world.get(entity, Velocity).y > 0:
            world.get(entity, Velocity).y = -JUMP * 0.8
            pop(world, beetle)
        else:
            start_again(world)
    if world.get(entity, Position).y > LEVEL.bounds.bottom + 32:
        start_again(world)


def pop(world: World, entity: int) -> None:
    position = world.get(entity, Position)
    burst(world, position.x, position.y, GLITTER, count=12)
    world.despawn(entity)
    world.play(CHIME)


def start_again(world: World) -> None:
    entity, _, position = world.single(Hero, Position)
    position.teleport(*LEVEL.object("start").center)
    world.add(entity, Velocity())
    world.single(Camera)[1].shake()
    world.play(OUCH)


def meadow(world: World) -> None:
    camera = Camera(world.size, bounds=LEVEL.bounds, smoothing=0.12, dead_zone=(24, 60))
    world.spawn(camera)
    things = spawn_map(
        world,
        LEVEL,
        {
            "Hero": make_hero,
            "Beetle": make_beetle,
            "Coin": lambda thing: [Coin(), Box(10, 12)],
            "Flag": lambda thing: [Flag(), Box(8, 96)],
        },
    )
    camera.target = things[LEVEL.object("start").id]
    tally = Text("Space jumps", align="left", shadow="#234", screen=True)
    world.spawn(Tally(), tally, Position(6, 10))
    world.on(Finished, lambda world, _: world.switch(meadow, fade=0.6))
    world.add_systems(run_and_jump, pose, patrol, standard_systems, collect)


game = Game(
    "Platformer",
    meadow,
    size=(320, 180),
    actions={"jump": ["space", "up", "w", "pad:a"]},
    background="#7ec4ee",
)

if __name__ == "__main__":
    main(game)
