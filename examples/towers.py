"""Towers to knock down with a cannon, and a key that turns back time. It needs the extra physics.

Up and Down aim, Left and Right set the power, and Space fires. Hold R to rewind. Topple the crowns.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from engine import (
    Box, Camera, Circle, Collided, Game, Gravity, Image, Pin, Polygon, Position, RigidBody,
    Rotation, Sensed, Solid, Sound, Sprite, Still, Text, Vec, Velocity, World, burst, draw_circle,
    draw_polygon, draw_rect, main, maths, real_time, standard_systems,
)  # fmt: skip

WIDTH, HEIGHT, GROUND = 480, 270, 238
GRAVITY, SHOTS, REWIND_SPEED = 420, 4, 2
PIVOT, BARREL = Vec(44, 196), 22
WOOD, STONE, GLASS, ROOF = "#c98a4b", "#8d93ad", "#9fe0ee", "#c8504f"
DENSITIES = {WOOD: 1.0, STONE: 2.5, GLASS: 0.6}
SHATTERS_AT = 110

BOOM = Sound.synth("noise", 300, 0.35, to=60, volume=0.4)
THUD = Sound.synth("triangle", 130, 0.09, to=60, volume=0.5)
SHATTER = Sound.synth("noise", 6000, 0.2, to=2500, volume=0.2)
CHIME = Sound.tune("E5 G5 C6:2", 480, "triangle")
CROWN = Image.from_pattern(
    ["y...yy...y", "yy.yyyy.yy", "yyyyyyyyyy", "yyryyyyryy", "yyyyyyyyyy", "dddddddddd"],
    {"y": "#ffd84d", "d": "#d9962b", "r": "#e8455f"},
)
BALL = Image.circle(6, "#23243a").pasted(Image.circle(2, "#7c80a8"), (2, 2))


@cache
def paint_block(w: int, h: int, colour: str) -> Image:
    face = Image.solid(w - 2, h - 2, colour).pasted(Image.solid(w - 2, 1, "#fff7"), (0, 0))
    face = face.pasted(Image.solid(1, h - 2, "#0003"), (w - 3, 0))
    return Image.solid(w, h, "#33263f").pasted(face, (1, 1))


def paint_roof(w: int, h: int) -> Image:
    y, x = np.mgrid[:h, :w]
    inside = abs(x + 0.5 - w / 2) <= (y + 1) * w / 2 / h
    tiles = np.where(y % 4 == 3, "d", np.where(x < w / 2, "l", "r"))
    rows = ["".join(row) for row in np.where(inside, tiles, ".")]
    return Image.from_pattern(rows, {"l": "#e0705f", "r": ROOF, "d": "#8f3446"})


def paint_evening() -> Image:
    y, x = np.mgrid[:HEIGHT, :WIDTH]
    height = (y + (x + y) % 2 * 3) // 12 * 12 / GROUND
    sky = (46, 48, 104) + (height * height)[..., None] * (215, 120, 26)
    sky[(x - 150) ** 2 + (y - 168) ** 2 < 26 * 26] = 255, 226, 160
    ridges = (176, 16, 47, (132, 88, 128)), (200, 10, 31, (88, 66, 114))
    for base, swell, length, colour in ridges:
        sky[y > base + swell * maths.sin(x / length + base) + 4 * maths.sin(x / 13)] = colour
    earth = (y >= GROUND) | ((x < 76) & (y >= 206))
    sky[earth] = 58, 42, 62
    sky[earth & ((x * 7 + y * y * 3) % 53 == 0)] = 86, 62, 78
    sky[earth & ~np.roll(earth, 4, axis=0)] = 96, 160, 88
    return Image.from_array(sky.clip(0, 255).astype(np.uint8))


EVENING = paint_evening()


@dataclass(slots=True)
class Cannon:
    power: float = 400
    shots: int = SHOTS


@dataclass(slots=True)
class Block:
    colour: str


@dataclass(slots=True)
class Crown: ...


@dataclass(slots=True)
class Banner: ...


def launch(rotation: Rotation, cannon: Cannon) -> tuple[Vec, Vec]:
    """Where a ball leaves the barrel, and how fast."""
    return PIVOT + rotation.direction * BARREL, rotation.direction * cannon.power


@real_time
def turn_back(world: World) -> None:
    if world.input.held("rewind"):
        world.rewind(REWIND_SPEED * world.dt)


def aim(world: World) -> None:
    _, cannon, rotation = world.single(Cannon, Rotation)
    turned = rotation.degrees + 40 * world.input.axis("up", "down") * world.dt
    power = cannon.power + 200 * world.input.axis("left", "right") * world.dt
    rotation.degrees, cannon.power = min(max(turned, -80), 10), min(max(power, 200), 620)
    if world.input.pressed("action") and cannon.shots:
        cannon.shots -= 1
        start, speed = launch(rotation, cannon)
        ball = RigidBody(5, bounce=0.2, spin_drag=2, bullet=True)
        world.spawn(ball, Position(*start), Velocity(*speed), Circle(6), Sprite(BALL, 2))
        burst(world, *start, angle=rotation.degrees, spread=50, colour=["#ffe9a8", "#8d7f9c"])
        world.single(Camera)[1].shake(2, 0.2)
        world.play(BOOM)


def referee(world: World) -> None:
    for entity, _, at in world.query(RigidBody, Position):
        if at.y > HEIGHT + 50:
            world.despawn(entity)
    crowns, shots = world.count(Crown), world.single(Cannon)[1].shots
    hint = "Space fires. Hold R to rewind." if shots else "No shots left. Hold R to rewind!"
    won = "Every crown has fallen! Enter builds them again."
    world.single(Banner, Text)[2].text = f"Crowns: {crowns}   {hint}" if crowns else won
    if world.input.pressed("restart"):
        world.switch(siege, fade=0.4)


def crash(world: World, hit: Collided) -> None:
    block = world.find(hit.entity, Block)
    if block and block.colour == GLASS and hit.speed > SHATTERS_AT:
        burst(world, *world.get(hit.entity, Position), colour=GLASS, speed=(30, 120), gravity=300)
        world.despawn(hit.entity)
        world.play(SHATTER)
    elif block and hit.force > 40:
        burst(world, *hit.point, count=4, colour=block.colour, gravity=200)
        world.play(THUD, min(hit.force / 300, 1))
        if hit.force > 250:
            world.single(Camera)[1].shake(3, 0.25)
            world.hit_stop(0.05)


def collect(world: World, event: Sensed) -> None:
    if event.entered and world.has(event.entity, Crown):
        x, y = world.get(event.entity, Position)
        burst(world, x, y, count=40, colour="gold", additive=True)
        world.despawn(event.entity)
        world.play(CHIME)


def draw_hud(world: World) -> None:
    _, cannon, rotation = world.single(Cannon, Rotation)
    start, speed = launch(rotation, cannon)
    for dot in range(1, 10 if cannon.shots else 0):
        t = dot / 22
        spot = start + speed * t + Vec(0, GRAVITY * t * t / 2)
        draw_circle(world, spot, 1.5, (255, 255, 255, 220 - dot * 20))
    for shot in range(cannon.shots):
        draw_circle(world, (16 + shot * 14, 254), 5, "#d8dcf0", screen=True)
    # A rewind puts back all state, so only drawing can show that one is under way.
    if world.input.held("rewind"):
        draw_rect(world, (0, 0, WIDTH, HEIGHT), "#3f7bff38", screen=True)
        for x in (WIDTH - 44, WIDTH - 30):
            draw_polygon(world, [(x, 40), (x + 14, 31), (x + 14, 49)], "white", screen=True)


def place_block(world: World, x: float, floor: float, w: int, h: int, colour: str) -> float:
    """Stand a block on a floor, and give the height of its top."""
    body = RigidBody(DENSITIES[colour] * w * h / 256)
    look = Sprite(paint_block(w, h, colour), 1)
    world.spawn(Block(colour), body, Position(x, floor - h / 2), Box(w, h), look)
    return floor - h


def build_tower(world: World, x: float, storeys: list[str], span: int) -> float:
    floor: float = GROUND
    for colour in storeys:
        for side in (-1, 1):
            top = place_block(world, x + side * (span / 2 - 6), floor, 8, 24, colour)
        floor = place_block(world, x, top, span, 6, STONE if colour == STONE else WOOD)
    return floor


def place_crown(world: World, x: float, floor: float) -> None:
    world.spawn(Crown(), RigidBody(), Position(x, floor - 3), Box(10, 6), Sprite(CROWN, 2))


def build_castle(world: World) -> None:
    place_crown(world, 250, build_tower(world, 250, [WOOD, GLASS, WOOD], 36))
    top = build_tower(world, 335, [STONE, STONE, WOOD, GLASS, WOOD], 44)
    place_crown(world, 335, top + 30)
    roof = Polygon([(0, -10), (24, 10), (-24, 10)])
    world.spawn(Block(ROOF), RigidBody(), Position(335, top - 10), roof, Sprite(paint_roof(48, 20)))
    floor: float = GROUND
    for row in range(4, 0, -1):
        for column in range(row):
            top = place_block(world, 425 + (column - (row - 1) / 2) * 17, floor, 16, 16, STONE)
        floor = top
    place_crown(world, 425, place_block(world, 425, floor, 10, 30, GLASS))
    world.spawn(Position(180, GROUND - 40), Sprite(paint_block(4, 80, "#6b4a45")), Still())
    sail = Position(180, GROUND - 80), Box(56, 5), Sprite(paint_block(56, 5, "#efe3c8"), 1)
    world.spawn(Pin(world.spawn(Block(WOOD), RigidBody(), *sail), motor=50, torque=4000))


def siege(world: World) -> None:
    world.keep_history(seconds=30)
    world.add_resource(Gravity(0, GRAVITY))
    world.spawn(Camera((WIDTH, HEIGHT)))
    world.spawn(Position(WIDTH / 2, HEIGHT / 2), Sprite(EVENING, -1), Still())
    world.spawn(Solid(), Position(WIDTH / 2, GROUND + 20), Box(WIDTH + 200, 40))
    world.spawn(Solid(), Position(38, 222), Box(76, 32))
    # A crown that comes this low has fallen.
    world.spawn(RigidBody(sensor=True), Position(WIDTH / 2, GROUND), Box(4 * WIDTH, 56))
    barrel = Sprite(paint_block(30, 12, "#4a4d72"), 3, anchor=(0.25, 0.5))
    world.spawn(Cannon(), Position(*PIVOT), Rotation(-25), barrel)
    wheel = Image.circle(8, "#33263f").pasted(Image.circle(6, WOOD), (2, 2))
    wheel = wheel.pasted(Image.circle(2, "#33263f"), (6, 6))
    world.spawn(Position(PIVOT.x, PIVOT.y + 2), Sprite(wheel, 4), Still())
    world.spawn(Banner(), Text("", screen=True), Position(WIDTH / 2, 14))
    build_castle(world)
    world.on(Collided, crash)
    world.on(Sensed, collect)
    world.on_draw(draw_hud)
    world.add_systems(turn_back, aim, standard_systems, referee)


game = Game(
    "Towers",
    siege,
    size=(WIDTH, HEIGHT),
    actions={"action": ["space", "pad:a"], "rewind": ["r", "pad:x"], "restart": ["enter", "pad:y"]},
    status=lambda world: {"score": 3 - world.count(Crown)},
)

if __name__ == "__main__":
    main(game)
