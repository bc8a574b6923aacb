"""Lights, shadows, normal maps, materials and bloom: ghosts in a courtyard at night.

The arrows walk and aim the torch. Hold a ghost in its beam to burn it away; pillars shelter them.
"""

from dataclasses import dataclass

import numpy as np

from engine import (
    Ambient, Box, Circle, Effect, Emitter, Game, Image, Light, Material, NormalMaps, Occluder,
    Particles, Position, Rotation, Solid, Sound, Sprite, Text, Tile, TileCollider, TileLayer,
    TileMap, Tileset, Vec, Velocity, World, collisions, main, raycast, standard_systems, tween,
)  # fmt: skip

CELL, SPEED, REACH, SPREAD = 24, 85, 230, 50
BURN_SECONDS, GHOST_TICKS, MOST_GHOSTS = 0.8, 100, 8
GROUND, THINGS, GLOWING = range(3)
PLAN = """
####################
#..................#
#..r............b..#
#.....o...o...o....#
#..................#
#...##.......##....#
#..................#
#.....o...o...o....#
#..g............r..#
#..................#
####################
"""
FIRES = {"r": "#ff6a30", "b": "#3c8cff", "g": "#20c8b0"}
HEAT = "uniform float hurt; vec4 effect(vec2 uv) { return pixel(uv) + vec4(hurt, 0.0, 0.0, 0.0); }"


def carved(colour: tuple[int, int, int], height: np.ndarray) -> tuple[Image, Image]:
    """A picture, clear where the height is below 0, and the normal map of that height."""
    left, up = (np.roll(height, 1, axis) - np.roll(height, -1, axis) for axis in (1, 0))
    normal = np.dstack((left, -up, np.full_like(left, 2)))
    normal /= np.sqrt(left * left + up * up + 4)[..., None]
    shade = np.clip(0.62 + height / 7, 0, 1)[..., None] * colour
    pixels = np.dstack((shade, (height >= 0) * 255))
    return Image.from_array(pixels.astype(np.uint8)), Image.from_array(
        (normal * 127 + 128).astype(np.uint8)
    )


def paint() -> dict[str, tuple[Image, Image]]:
    y, x = np.indices((CELL, CELL)) + 0.5
    stones = (3, 4), (13, 2), (20, 9), (9, 11), (2, 17), (15, 16), (9, 21), (21, 22)
    # Distances wrap, so that one tile's cobbles meet the next tile's.
    gaps = np.sqrt(
        [((x - a + 12) % 24 - 12) ** 2 + ((y - b + 12) % 24 - 12) ** 2 for a, b in stones]
    )
    nearest, second = np.sort(gaps, axis=0)[:2]
    bricks = np.minimum(6 - abs((x + y // 8 * 4) % 12 - 6), 4 - abs(y % 8 - 4))
    rim = 10 - np.sqrt((x - 12) ** 2 + (y - 12) ** 2)
    return {
        "cobbles": carved((140, 140, 150), np.minimum(second - nearest, 3) * 0.45),
        "wall": carved((214, 180, 156), np.minimum(bricks, 2) * 1.2),
        "pillar": carved((190, 184, 174), np.where(rim < 0, -0.1, np.sqrt(abs(rim)) * 2.4)),
        "bowl": carved((150, 130, 120), np.where(rim < 3, -0.1, 3.1 - abs(rim - 5) / 2)),
    }


ART = paint()
TILES = Tileset([ART["cobbles"][0], Tile(ART["wall"][0], solid=True)])
WATCHMAN = Image.from_pattern(
    """
    ...bbb.......
    ..bBBBb.ss...
    .bbhhhbbbbgyw
    .bhHHhhb.ggyw
    .bhHHhhhs....
    .bhhhhhhs....
    .bhhhhhb.....
    .bbhhhbb.....
    ..bBBBb......
    ...bbb.......
    """,
    {"b": "#35508c", "B": "#5a80d0", "h": "#b4502c", "H": "#e88848", "s": "#f9c9a0"}
    | {"g": "#556", "y": "gold", "w": "white"},
)
GHOST = Image.from_pattern(
    """
    ....wwww....
    ..wwwwwwww..
    .wwwwwwwwwb.
    .wwkkwwkkwb.
    wwwkkwwkkwbb
    wwwwwwwwwwbb
    wwwwwkkwwwbb
    wwwwwkkwwbbb
    wwwwwwwwwbbb
    wwwwwwwwbbbb
    ww.wwb.bbb.b
    w...wb..b...
    """,
    {"w": "#d8e8ff", "b": "#8ea4e0", "k": "#182040"},
)
FLAME = Particles(speed=(4, 16), gravity=-40, life=(0.3, 0.7), size=(2, 0.5), additive=True)
HISS = Sound.synth("noise", 3000, 0.3, to=400, volume=0.25)
OUCH = Sound.synth("saw", 220, 0.3, to=60, volume=0.3)


@dataclass(slots=True)
class Watchman:
    banished: int = 0


@dataclass(slots=True)
class Ghost: ...


def walk(world: World) -> None:
    _, _, velocity, facing = world.single(Watchman, Velocity, Rotation)
    way = Vec(*world.input.direction())
    velocity.x, velocity.y = way * SPEED
    if way.length:
        facing.degrees += ((way.angle - facing.degrees + 180) % 360 - 180) / 8


def summon(world: World) -> None:
    if world.tick % GHOST_TICKS == 1 and world.count(Ghost) < MOST_GHOSTS:
        at = Vec(*world.size) / 2 + Vec.from_angle(world.random.uniform(0, 360), 220)
        look = Sprite(GHOST, GLOWING, scale=1.5, alpha=0.75), Material.dissolve(1, "#70f0ff", 3)
        glow = Light(44, "#7090ff", intensity=0.6, shadows=False)
        world.spawn(Ghost(), Position(*at), Velocity(), Circle(6), *look, glow)


def haunt(world: World) -> None:
    _, watchman, at, facing = world.single(Watchman, Position, Rotation)
    for ghost, _, place, velocity, material in world.query(Ghost, Position, Velocity, Material):
        away = Vec(*place) - Vec(*at)
        aimed_at = abs((away.angle - facing.degrees + 180) % 360 - 180) < SPREAD / 2
        burning = aimed_at and away.length < REACH * 0.8 and not raycast(world, at, place, Solid)
        velocity.x, velocity.y = away.normalised() * (-8 if burning else -26)
        material.amount = max(material.amount + world.dt * (1 / BURN_SECONDS if burning else -1), 0)
        if material.amount > 1:
            world.despawn(ghost)
            world.play(HISS)
            watchman.banished += 1
    for _, ghost in collisions(world, Watchman, Ghost):
        world.despawn(ghost)
        world.play(OUCH)
        watchman.banished = 0
        tween(world, world.spawn(Effect(HEAT, hurt=0.5)), Effect, 0.4, hurt=0, despawn=True)
    world.single(Text)[1].text = f"Banished in a row: {watchman.banished}"


def courtyard(world: World) -> None:
    world.add_resource(Ambient("#30365a", unlit=(GLOWING,)))
    world.add_resource(NormalMaps(ART.values()))
    floor = TileLayer.from_text(PLAN, dict.fromkeys(".orgb", 1) | {"#": 2})
    world.spawn(yard := TileMap(TILES, floor))
    for row, line in enumerate(PLAN.split()):
        for column, sign in enumerate(line):
            at = Position(*yard.center_of((column, row)))
            if sign == "o":
                world.spawn(at, Sprite(ART["pillar"][0], THINGS), Circle(10), Solid(), Occluder())
            elif colour := FIRES.get(sign):
                fire = Light(160, colour, intensity=1.25, softness=5, height=20, flicker=0.2)
                sparks = Emitter(FLAME, 30, area=(5, 5), colour=("white", colour), layer=GLOWING)
                world.spawn(at, Sprite(ART["bowl"][0], THINGS), fire, sparks)
    torch = Light(REACH, "#fff0c8", intensity=1.3, spread=SPREAD, offset=(7, -2), softness=2)
    look = Sprite(WATCHMAN, GLOWING, anchor=(0.35, 0.5), scale=1.5), Material.outline("#101428")
    body = Position(204, 132), Velocity(), Rotation(-40), Box(10, 10), TileCollider()
    world.spawn(Watchman(), *body, *look, torch, Occluder())
    world.spawn(Text("", align="left", shadow="black", screen=True), Position(8, 12))
    world.add_systems(walk, summon, haunt, standard_systems)


game = Game("Night watch", courtyard, size=(480, 264), effect=Effect.bloom(0.6, threshold=0.75))

if __name__ == "__main__":
    main(game)
