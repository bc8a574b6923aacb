"""Four rooms of an LDtk project. Find every gem; a lever in one room opens a gate in another.

Left and right run, and Space jumps. Up and Down climb, and Down drops through a plank.
"""

from dataclasses import dataclass

from engine import (
    Ambient, Animated, Box, Camera, Game, Jumped, Levels, Light, Particles, Platformer, Position,
    Sheet, Sound, Sprite, Text, TiledObject, World, burst, collisions, main, spawn_map,
    standard_systems, tween,
)  # fmt: skip

SLIDE = 0.35
"""How many seconds the camera takes to reach the next room."""
WEST_EDGE = 6

ROOMS = Levels.load("assets/grotto.ldtk")
GEMS = sum(len(room.objects("Gem")) for room in ROOMS.values())
HERO = Sheet.load("assets/hero.json")
GLITTER = Particles(speed=(30, 70), colour=["white", "gold"], layer=1)
HOP = Sound.synth("square", 260, 0.14, to=620, duty=0.25, volume=0.25)
CHIME = Sound.tune("B5:1/2 E6", tempo=600, volume=0.25)
RUMBLE = Sound.synth("noise", 120, 0.8, to=40, volume=0.4)
FANFARE = Sound.tune("C5 E5 G5 C6:3", tempo=480, volume=0.3)


@dataclass(slots=True)
class Hero:
    room: str = ""


@dataclass(slots=True)
class Gem: ...


@dataclass(slots=True)
class Lever:
    opens: int
    """The id that the gate has in the project."""


@dataclass(slots=True)
class Gate:
    id: int


@dataclass(slots=True)
class Caption: ...


@dataclass(slots=True)
class Finished: ...


def make_hero(thing: TiledObject) -> list[object]:
    look = [Sprite(HERO.frames[0]), Animated(HERO.clips), Light(64, "#ffe8c0", intensity=0.4)]
    return [Hero(), Platformer(), Box(8, 16), *look]


FACTORIES = {
    "Hero": make_hero,
    "Gem": lambda thing: [Gem(), Box(10, 10), Light(28, "gold", intensity=0.6)],
    "Lever": lambda thing: [Lever(thing.properties["opens"]), Box(12, 12)],
    "Gate": lambda thing: Gate(thing.id),
    "Lamp": lambda thing: Light(110, thing.properties["glow"], intensity=1.2, flicker=0.2),
    "Glow": lambda thing: Light(70, thing.properties["glow"], flicker=0.1),
}


def follow_rooms(world: World) -> None:
    _, hero, position = world.single(Hero, Position)
    position.x = max(position.x, WEST_EDGE)
    room = ROOMS.at((position.x, position.y))
    if room and room.name != hero.room:
        view, _ = world.single(Camera)
        seconds = SLIDE if hero.room else world.dt
        tween(world, view, Camera, seconds, "in_out", center=ROOMS.area(room).center)
        world.resource(Ambient).colour = room.properties["ambient"]
        hero.room = room.name


def pose(world: World) -> None:
    _, hero, body, sprite, animated = world.single(Hero, Platformer, Sprite, Animated)
    sprite.flip_x = body.facing < 0
    if body.climbing:
        animated.play("run" if body.climb else "idle")
    else:
        animated.play("jump" if not body.on_ground else "run" if body.run else "idle")
    found = GEMS - world.count(Gem)
    world.single(Caption, Text)[2].text = f"{hero.room.replace('_', ' ')}   Gems {found}/{GEMS}"


def pull_levers(world: World) -> None:
    for _, lever in collisions(world, Hero, Lever):
        for entity, gate, position in world.query(Gate, Position):
            if gate.id == world.get(lever, Lever).opens:
                tween(world, entity, Position, 0.8, y=position.y - 28)
        world.remove(lever, Lever)
        world.get(lever, Sprite).flip_x = True
        world.single(Camera)[1].shake(2, 0.8)
        world.play(RUMBLE)


def collect(world: World) -> None:
    for _, gem in collisions(world, Hero, Gem):
        x, y = world.get(gem, Position)
        burst(world, x, y, GLITTER, count=16)
        world.despawn(gem)
        world.play(CHIME if world.count(Gem) else FANFARE)
        if not world.count(Gem):
            words = Text("Every gem is yours!", scale=2, shadow="#1c1530", screen=True)
            world.spawn(words, Position(160, 40))
            world.after(3, Finished())


def grotto(world: World) -> None:
    world.spawn(Camera(world.size))
    world.add_resource(Ambient())
    for room in ROOMS.values():
        spawn_map(world, room, FACTORIES, at=room.position)
    world.spawn(Caption(), Text("", align="left", shadow="#1c1530", screen=True), Position(6, 10))
    world.on(Jumped, lambda world, _: world.play(HOP))
    world.on(Finished, lambda world, _: world.switch(grotto, fade=0.6))
    world.add_systems(follow_rooms, standard_systems, pull_levers, collect, pose)


def status(world: World) -> dict[str, object]:
    return {"room": world.single(Hero)[1].room, "gems": GEMS - world.count(Gem)}


game = Game(
    "Grotto", grotto, size=(320, 192), actions={"jump": ["space", "z", "pad:a"]}, status=status
)

if __name__ == "__main__":
    main(game)
