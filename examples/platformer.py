"""A platformer drawn in Tiled: hills, lifts, a ladder, a crate, beetles and checkpoints.

Left and right run, and Space jumps. Up climbs, and Down drops through a plank. Reach the flag.
"""

from dataclasses import dataclass

from engine import (
    Animated, Box, Camera, Crushed, Game, Image, Jumped, Landed, Particles, PathFollower,
    Platformer, Point, Position, Rect, Sheet, Solid, Sound, Sprite, Text, TileCollider, TiledMap,
    TiledObject, TileMap, Velocity, World, burst, collisions, entities_in_rect, main, spawn_map,
    standard_systems,
)  # fmt: skip

BOUNCE = 250
"""How fast the hero leaves a beetle that it has landed on."""
WATER_LINE = 280

LEVEL = TiledMap.load("assets/meadow.tmx")
HERO = Sheet.load("assets/hero.json")
LIT_LAMP = Image.load("assets/lamp_lit.png")
GLITTER = Particles(speed=(30, 70), colour=["white", "gold"], layer=1)
DUST = Particles(speed=(10, 35), spread=170, life=(0.15, 0.35), colour="#f4ecd0", layer=1)
SPRAY = Particles(speed=(40, 110), spread=70, colour=["white", "#54aae4"], layer=1)
HOP = Sound.synth("square", 260, 0.14, to=620, duty=0.25, volume=0.25)
CHIME = Sound.tune("B5:1/2 E6", tempo=600, volume=0.25)
OUCH = Sound.synth("saw", 400, 0.3, to=70, volume=0.3)
FANFARE = Sound.tune("C5 E5 G5 C6:3", tempo=480, volume=0.3)


@dataclass(slots=True)
class Hero:
    coins: int = 0
    falls: int = 0


@dataclass(slots=True)
class Home:
    """Where the hero or a crate comes back."""

    point: Point


@dataclass(slots=True)
class Coin: ...


@dataclass(slots=True)
class Beetle: ...


@dataclass(slots=True)
class Checkpoint: ...


@dataclass(slots=True)
class Flag: ...


@dataclass(slots=True)
class Tally: ...


@dataclass(slots=True)
class Finished: ...


def make_hero(thing: TiledObject) -> list[object]:
    look = [Sprite(HERO.frames[0]), Animated(HERO.clips)]
    return [Hero(), Home(thing.center), Platformer(), Box(8, 16), *look]


def make_beetle(thing: TiledObject) -> list[object]:
    assert thing.tile and thing.tile.clip, "A beetle is an animated tile."
    sprite = Sprite(thing.tile.image, anchor=(0.5, 0.75))
    walk = [Platformer(speed=25), PathFollower(route(thing), wait=0.4), Box(10, 8)]
    return [Beetle(), *walk, sprite, Animated(thing.tile.clip)]


def make_lift(thing: TiledObject) -> list[object]:
    return [Solid(one_way=True), Box(*thing.size), PathFollower(route(thing), 45, wait=0.8)]


def make_crate(thing: TiledObject) -> list[object]:
    return [Solid(pushable=True), Box(*thing.size), TileCollider(), Velocity(), Home(thing.center)]


def route(thing: TiledObject) -> tuple[Point, ...]:
    return LEVEL.object(thing.properties["route"]).points


def pose(world: World) -> None:
    for _, body, sprite in world.query(Platformer, Sprite):
        sprite.flip_x = body.facing < 0
    _, _, body, animated = world.single(Hero, Platformer, Animated)
    if body.climbing:
        animated.play("run" if body.climb else "idle")
    else:
        animated.play("jump" if not body.on_ground else "run" if body.run else "idle")


def collect(world: World) -> None:
    _, hero, home = world.single(Hero, Home)
    for _, coin in collisions(world, Hero, Coin):
        hero.coins += 1
        world.single(Tally, Text)[2].text = f"Coins {hero.coins}/{len(LEVEL.objects('Coin'))}"
        pop(world, coin)
    for _, lamp in collisions(world, Hero, Checkpoint):
        x, y = world.get(lamp, Position)
        home.point = x, y + 8
        world.remove(lamp, Checkpoint)
        world.get(lamp, Sprite).image = LIT_LAMP
        burst(world, x, y - 6, GLITTER, count=20)
        world.play(CHIME)
    for _, flag in collisions(world, Hero, Flag):
        world.remove(flag, Flag)
        world.spawn(Text("You made it!", scale=3, shadow="#234", screen=True), Position(160, 40))
        x, y = world.get(flag, Position)
        burst(world, x, y, GLITTER, count=80)
        world.play(FANFARE)
        world.after(3, Finished())


def meet_dangers(world: World) -> None:
    for hero, beetle in collisions(world, Hero, Beetle):
        if world.get(hero, Velocity).y > 0:
            world.get(hero, Velocity).y = -BOUNCE
            pop(world, beetle)
        else:
            send_home(world, hero)
    for entity, _, position in world.query(Home, Position):
        if position.y > WATER_LINE:
            burst(world, position.x, WATER_LINE, SPRAY, count=30)
            send_home(world, entity)


def pop(world: World, entity: int) -> None:
    x, y = world.get(entity, Position)
    burst(world, x, y, GLITTER, count=12)
    world.despawn(entity)
    world.play(CHIME)


def send_home(world: World, entity: int) -> None:
    world.get(entity, Position).teleport(*world.get(entity, Home).point)
    world.add(entity, Velocity())
    if hero := world.find(entity, Hero):
        hero.falls += 1
        world.single(Camera)[1].shake()
        world.play(OUCH)


def on_crushed(world: World, event: Crushed) -> None:
    if world.has(event.entity, Home):
        send_home(world, event.entity)


def on_landed(world: World, event: Landed) -> None:
    if event.speed > 150 and (position := world.find(event.entity, Position)):
        burst(world, position.x, position.y + 7, DUST, count=8)


def meadow(world: World) -> None:
    camera = Camera(world.size, bounds=LEVEL.bounds, smoothing=0.12, dead_zone=(24, 30))
    world.spawn(camera)
    things = spawn_map(
        world,
        LEVEL,
        {
            "Hero": make_hero,
            "Beetle": make_beetle,
            "Lift": make_lift,
            "Crate": make_crate,
            "Coin": lambda thing: [Coin(), Box(10, 12)],
            "Checkpoint": lambda thing: [Checkpoint(), Box(8, 128)],
            "Flag": lambda thing: [Flag(), Box(8, 160)],
        },
    )
    camera.target = things[LEVEL.object("start").id]
    camera.jump_to(LEVEL.object("start").center)
    tally = Text("Space jumps, Up climbs", align="left", shadow="#234", screen=True)
    world.spawn(Tally(), tally, Position(6, 10))
    world.on(Jumped, lambda world, _: world.play(HOP))
    world.on(Landed, on_landed)
    world.on(Crushed, on_crushed)
    world.on(Finished, lambda world, _: world.switch(meadow, fade=0.6))
    world.add_systems(standard_systems, pose, collect, meet_dangers)


def bot(world: World) -> list[str]:
    """Runs right. It jumps at walls, beetles and water, and waits for lifts."""
    entity, _, body, (x, y) = world.single(Hero, Platformer, Position)
    ground, level = world.single(TileMap)
    solid = level.solid()

    def has_footing(ahead: float, above: float = 32) -> bool:
        column, row = level.cell_at((x + ahead, y - above))
        cells = solid[:, min(column, level.size[0] - 1)]
        solids = entities_in_rect(world, Rect(x + ahead, y - above, 1, above + 80), Solid)
        return bool(set(solids) - {ground} or (cells.any() and not cells[row]))

    tile = level.tile(level.cell_at((x, y + 7)), "ground")
    if not world.count(Flag):
        return []
    if tile and tile.ladder:
        return ["up"]
    if not body.on_ground:
        would_overshoot = has_footing(0) and not has_footing(14) and not has_footing(45)
        return ["right"] * (not would_overshoot) + ["jump"] * body.jump
    leap = ["right"] + ["jump"] * (not body.jump)
    if not has_footing(8, above=100):
        return leap if has_footing(40) and has_footing(50) else []
    is_stuck = world.get(entity, TileCollider).right and not world.get(entity, Velocity).x
    beetles = entities_in_rect(world, Rect(x, y - 20, 34, 40), Beetle)
    return leap if is_stuck or beetles else ["right"]


def status(world: World) -> dict[str, object]:
    _, hero, position = world.single(Hero, Position)
    return {"coins": hero.coins, "falls": hero.falls, "x": position.x, "won": not world.count(Flag)}


game = Game(
    "Platformer",
    meadow,
    size=(320, 180),
    actions={"jump": ["space", "z", "pad:a"]},
    background="#7ec4ee",
    bot=bot,
    status=status,
)

if __name__ == "__main__":
    main(game)
