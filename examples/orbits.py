"""Hop from orbit to orbit, in the smooth style: fine art, soft shapes and a camera that turns.

Space or a click lets go. Fly into another planet's ring to be caught by it.
"""

from dataclasses import dataclass, field

import numpy as np

from engine import (
    Camera, Font, Game, Image, Lifetime, Parent, Position, Rotation, Sound, Sprite, Still, Text,
    Vec, World, burst, draw_circle, draw_line, draw_polygon, main, maths, standard_systems, tween,
)  # fmt: skip

WIDTH, HEIGHT = 640, 360
SPEED, LONGEST_FLIGHT, TRAIL_TICKS = 170, 110, 40
SKY, STARS, RINGS, PLANETS, PROBE = range(5)
FINENESS = 4
"""The art has this many pixels to a game pixel, so it is still sharp on a large screen."""

FONT = Font.load("assets/tower_defence/round.ttf", 16)
CATCH = Sound.synth("sine", 520, 0.3, to=880, volume=0.3)
LET_GO = Sound.synth("triangle", 300, 0.15, to=460, volume=0.25)
LOST = Sound.synth("sine", 330, 0.5, to=110, volume=0.3)


def square(side: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each pixel's x and y from -1 to 1, and its distance from the middle."""
    y, x = (np.indices((side, side)) + 0.5) * 2 / side - 1
    return x, y, np.sqrt(x * x + y * y)


def painted(colour: np.ndarray, alpha: np.ndarray) -> Image:
    return Image.from_array(np.dstack((colour, alpha * 255)).clip(0, 255).astype(np.uint8))


def paint_planet(light: tuple[int, ...], dark: tuple[int, ...], bands: float) -> Image:
    x, y, reach = square(80 * FINENESS)
    z = np.sqrt(np.maximum(1 - reach * reach, 0))
    latitude = y + 0.3 * x - 0.25 * z + 0.04 * maths.sin(7 * x + 3 * y)
    stripe = 0.5 + 0.3 * maths.sin(bands * latitude) + 0.2 * maths.sin(2.7 * bands * latitude)
    ground = np.array(dark) + stripe[..., None] * np.subtract(light, dark)
    sun = np.clip(0.3 - 0.45 * x - 0.5 * y + 0.65 * z, 0, 1.1)[..., None]
    haze = ((1 - z) * (1 - z) * (1 - z))[..., None] * light
    colour = ground * sun + np.array((14, 12, 40)) * (1 - sun) + 0.45 * haze
    return painted(colour, (1 - reach) * 40 * FINENESS)


def paint_glow(side: int) -> Image:
    fade = np.maximum(1 - square(side)[2], 0)
    return painted(np.full((side, side, 3), 255), fade * fade * (3 - 2 * fade) * fade)


GLOW = paint_glow(128)
KINDS = [
    (paint_planet((255, 214, 150), (226, 104, 84), 9), "#ff9d66"),
    (paint_planet((150, 240, 226), (40, 122, 190), 5), "#57d0e6"),
    (paint_planet((238, 190, 255), (124, 82, 214), 13), "#b78cff"),
    (paint_planet((222, 246, 160), (52, 160, 122), 7), "#8fe08a"),
]
MOON = paint_planet((236, 236, 246), (160, 164, 196), 3)


@dataclass(slots=True)
class Planet:
    number: int
    ring: float
    colour: str


@dataclass(slots=True)
class Probe:
    planet: int
    """The one that it circles, or has last left."""
    way: int = 1
    """1 is clockwise."""
    flown: int | None = None
    """Ticks since it let go."""
    trail: list[Vec] = field(default_factory=list)


@dataclass(slots=True)
class Voyage:
    reached: int = 0
    planets: int = 0
    frontier: Vec = field(default_factory=lambda: Vec(WIDTH / 2, HEIGHT / 2))
    heading: float = 0


@dataclass(slots=True)
class Score: ...


def add_planet(world: World) -> int:
    voyage, chance = world.resource(Voyage), world.random
    image, colour = KINDS[voyage.planets % len(KINDS)]
    radius, at = chance.uniform(22, 38), voyage.frontier
    ring = radius + max(14, 30 - voyage.planets)
    look = Sprite(image, PLANETS, scale=2 * radius / image.width)
    planet = world.spawn(Position(*at), look, Planet(voyage.planets, ring, colour))
    # These take the planet's scale, so they swell with it when it catches the probe.
    halo = Sprite(GLOW, RINGS, scale=6, tint=colour, alpha=0.7, additive=True)
    world.spawn(Position(*at), halo, Parent(planet, inherit=True))
    offset = Vec.from_angle(chance.uniform(0, 360), image.width * 0.62)
    moon = Sprite(MOON, PLANETS, scale=0.2)
    world.spawn(Position(*at), moon, Parent(planet, (offset.x, offset.y), inherit=True))
    voyage.planets += 1
    voyage.heading += chance.uniform(-35, 35)
    voyage.frontier = at + Vec.from_angle(voyage.heading, chance.uniform(180, 215))
    return planet


def fly(world: World) -> None:
    _, probe, position, rotation = world.single(Probe, Position, Rotation)
    at = Vec(*position)
    if probe.flown is None:
        center, ring = Vec(*world.get(probe.planet, Position)), world.get(probe.planet, Planet).ring
        angle = (at - center).angle + probe.way * SPEED * world.dt / ring * 57.3
        at, rotation.degrees = center + Vec.from_angle(angle, ring), angle + 90 * probe.way
        if world.input.pressed("action") or world.input.pressed("click"):
            probe.flown = 0
            world.play(LET_GO)
    else:
        at += Vec.from_angle(rotation.degrees, SPEED * world.dt)
        probe.flown += 1
    position.x, position.y = at
    probe.trail = [*probe.trail[-TRAIL_TICKS:], at]


def catch(world: World) -> None:
    _, probe, position, rotation = world.single(Probe, Position, Rotation)
    if probe.flown is None:
        return
    for entity, planet, center in world.query(Planet, Position):
        if entity != probe.planet and position.distance_to(center) <= planet.ring:
            turn = (Vec(*position) - Vec(*center)).cross(Vec.from_angle(rotation.degrees))
            probe.planet, probe.way, probe.flown = entity, 1 if turn > 0 else -1, None
            arrive(world, entity, planet, center)
            return
    if probe.flown > LONGEST_FLIGHT:
        burst(world, *position, image=GLOW, size=(0.1, 0), additive=True, layer=PROBE)
        home = world.get(probe.planet, Position)
        position.teleport(home.x, home.y - world.get(probe.planet, Planet).ring)
        probe.flown, probe.trail = None, []
        world.play(LOST)


def arrive(world: World, entity: int, planet: Planet, center: Position) -> None:
    voyage = world.resource(Voyage)
    world.play(CATCH)
    swollen = world.get(entity, Sprite).scale_xy[0] * 1.15
    tween(world, entity, Sprite, 0.15, "out", yoyo=True, scale=swollen)
    voyage.reached = max(voyage.reached, planet.number)
    world.single(Score, Text)[2].text = str(voyage.reached)
    while voyage.planets < voyage.reached + 4:
        add_planet(world)
    for old, passed in world.query(Planet):
        if passed.number < voyage.reached - 3 and old != entity:
            world.despawn(old)
    degrees = look_ahead(world, planet, center)
    number = Text(str(planet.number), font=FONT, layer=PROBE)
    label = world.spawn(Position(*center), Rotation(degrees), number, Lifetime(1))
    tween(world, label, Text, 1, "out", scale=3, alpha=0)


def look_ahead(world: World, planet: Planet, center: Position) -> float:
    """Swing the camera round, so that the next planet is always to the right."""
    entity, camera = world.single(Camera)
    here = Vec(*center)
    there = next(Vec(*at) for _, p, at in world.query(Planet, Position) if p.number > planet.number)
    degrees = camera.degrees + ((there - here).angle - camera.degrees + 180) % 360 - 180
    middle = here.lerp(there, 0.6)
    tween(world, entity, Camera, 1.2, "in_out", center=(middle.x, middle.y), degrees=degrees)
    return degrees


def draw_space(world: World) -> None:
    entity, probe, rotation = world.single(Probe, Rotation)
    for each, planet, center in world.query(Planet, Position):
        strength = "b0" if each == probe.planet else "50"
        draw_circle(world, center, planet.ring, planet.colour + strength, outline=0.8, layer=RINGS)
    for age, (start, end) in enumerate(zip(probe.trail, probe.trail[1:-1], strict=False)):
        share = age / TRAIL_TICKS
        colour = int(70 + 185 * share), int(50 + 180 * share), int(130 + 60 * share)
        draw_line(world, start, end, colour, width=2.8 * share, layer=PLANETS)
    if probe.flown is None:
        for step in range(2, 9):
            ahead = Vec.from_angle(rotation.degrees, 9 * step)
            draw_circle(
                world, ahead, 1, (255, 255, 255, 220 - 24 * step), layer=PROBE, follow=entity
            )
    hull = [
        Vec(*corner).rotated(rotation.degrees) for corner in ((9, 0), (-6, 6), (-3, 0), (-6, -6))
    ]
    draw_polygon(world, hull, "white", layer=PROBE, follow=entity)


def space(world: World) -> None:
    chance = world.random
    world.add_resource(Voyage())
    world.spawn(Camera(world.size, center=(430, 180), parallax={SKY: 0, STARS: 0.02}))
    for x, y, tint in (90, 300, "#4a2a8c"), (560, 40, "#14527a"), (380, 330, "#5c1f5e"):
        cloud = Sprite(GLOW, SKY, scale=7, tint=tint, alpha=0.6, additive=True)
        world.spawn(Position(x, y), cloud, Still())
    for _ in range(900):
        size, tint = chance.uniform(0.12, 0.24), chance.choice(["white", "#aecbff", "#ffe0bd"])
        star = Sprite(GLOW, STARS, scale=size * size, tint=tint, additive=True)
        world.spawn(Position(chance.uniform(-400, 1100), chance.uniform(-500, 900)), star, Still())
    first, *_ = [add_planet(world) for _ in range(4)]
    flame = Sprite(GLOW, PLANETS, scale=0.35, tint="#ffd9a0", additive=True)
    start = Position(WIDTH / 2, HEIGHT / 2 - world.get(first, Planet).ring)
    world.spawn(start, Rotation(), flame, Probe(first))
    score = Text("0", align="left", valign="top", font=FONT, scale=2, screen=True)
    world.spawn(Position(18, 10), score, Score())
    hint = Text("Space or a click lets go", "#aab4e6", font=FONT, scale=0.75, screen=True)
    world.spawn(Position(WIDTH / 2, HEIGHT - 18), hint)
    world.add_systems(fly, catch, standard_systems)
    world.on_draw(draw_space)


game = Game(
    "Orbits",
    space,
    (WIDTH, HEIGHT),
    background="#090a1e",
    smooth=True,
    expand=True,
    status=lambda world: {"score": world.resource(Voyage).reached},
)

if __name__ == "__main__":
    main(game)
