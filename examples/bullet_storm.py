"""A bullet storm: over a thousand bullets in one Swarm, steered and hit-tested with numpy.

The arrows fly, and holding Space slows you down. You fire by yourself. Only your red core is hit.
"""

from dataclasses import dataclass

import numpy as np

from engine import (
    Circle, Game, Image, Position, Rect, Sound, Sprite, Swarm, Text, World, burst, draw_rect, main,
    maths, standard_systems, swarm_hits,
)  # fmt: skip

WIDTH, HEIGHT = 480, 360
BOSS_HEALTH, SHIELD_TICKS = 450, 120


def paint_orb(radius: int, colour: str) -> Image:
    core = Image.circle(radius - 1, "white" if radius < 4 else "#fff9")
    return Image.circle(radius, colour).pasted(core, (1, 1))


def mirrored(left_half: list[str], palette: dict[str, str]) -> Image:
    return Image.from_pattern([row + row[-2::-1] for row in left_half], palette).scaled(2)


BULLETS = [paint_orb(2, "#ff3d9a"), paint_orb(2, "#25b8ff"), Image.circle(3, "#ffb52e")]
SHIP = mirrored(
    ["....w", "...ww", "...wb", "g.wwb", "gwwwr", "gwwww", "g..gw", "....y", "....y"],
    {"w": "#e8fff4", "g": "#3fd68f", "b": "#268", "r": "red", "y": "orange"},
)
MOTH = mirrored(
    [
        "pp.......y...",
        "pmpp......y..",
        "pmmmppp...ddd",
        ".pmyymmpp.wrd",
        ".pmyymmmmpddd",
        "..pmmmmmmpdyd",
        "...pppppppddd",
        ".....pmmmpdyd",
        "....pmymp..dd",
        "....pppp....d",
    ],
    {"p": "#7a3fd0", "m": "#c58bff", "y": "#ffd45e", "d": "#4b2a86", "w": "white", "r": "red"},
)
BOOM = Sound.synth("noise", 900, 0.6, to=40, volume=0.4)


@dataclass(slots=True)
class Pilot:
    lives: int = 5
    shield: int = 0


@dataclass(slots=True)
class Boss:
    health: int = BOSS_HEALTH


def fly(world: World) -> None:
    for _, pilot, at, sprite, shots in world.query(Pilot, Position, Sprite, Swarm):
        dx, dy = world.input.direction()
        step = (60 if world.input.held("action") else 140) * world.dt
        at.x, at.y = at.x + dx * step, at.y + dy * step
        at.keep_inside(Rect(8, 8, WIDTH - 16, HEIGHT - 16))
        pilot.shield = max(pilot.shield - 1, 0)
        sprite.alpha = 0.3 if pilot.shield % 10 > 5 else 1
        if world.tick % 8 == 0:
            shots.add(x=[at.x - 5, at.x + 5], y=at.y, vy=-420)
        shots.remove(shots.y < -8)


def ring(
    storm: Swarm, at: Position, count: int, turn: float, speed: float, **columns: float
) -> None:
    dx, dy = maths.direction(np.linspace(0, 360, count, endpoint=False) + turn)
    storm.add(at.x, at.y, dx * speed, dy * speed, count=count, **columns)


def attack(world: World) -> None:
    seconds = world.tick * world.dt
    for _, boss, at, storm in world.query(Boss, Position, Swarm):
        at.x = WIDTH / 2 + 70 * maths.sin(seconds / 3)
        if world.tick % 6 == 0 and seconds % 2 < 1.5:
            ring(storm, at, 12, seconds * 29, 42, frame=0, curl=0.1)
            ring(storm, at, 12, seconds * -29, 42, frame=1, curl=-0.1)
        if world.tick % (120 if boss.health > BOSS_HEALTH / 2 else 45) == 0:
            ring(storm, at, 48, world.random.uniform(0, 60), 70, frame=2)
        # Every bullet bends its path by its own `curl`, all in one step.
        bend = storm.curl * world.dt
        storm.vx, storm.vy = storm.vx - storm.vy * bend, storm.vy + storm.vx * bend
        storm.remove(maths.hypot(storm.x - WIDTH / 2, storm.y - HEIGHT / 2) > 310)


def trade_blows(world: World) -> None:
    if not (world.count(Pilot) and world.count(Boss)):
        if world.input.pressed("action"):
            world.switch(duel, fade=0.5)
        return
    ship, pilot, shots = world.single(Pilot, Swarm)
    moth, boss, storm = world.single(Boss, Swarm)
    landed = shots.remove(swarm_hits(world, shots, moth))
    boss.health -= landed
    world.get(moth, Sprite).flash = 0.5 if landed else 0
    if not pilot.shield and swarm_hits(world, storm, ship, radius=2).any():
        pilot.lives, pilot.shield = pilot.lives - 1, SHIELD_TICKS
        storm.remove(swarm_hits(world, storm, ship, radius=50))
        explode(world, ship)
    draw_rect(world, (0, 0, WIDTH * max(boss.health, 0) / BOSS_HEALTH, 4), "#c58bff", layer=5)
    _, text = world.single(Text)
    text.text = f"{'♥' * pilot.lives}   {len(storm)} bullets"
    if not pilot.lives or boss.health <= 0:
        text.text = f"You {'win' if pilot.lives else 'lose'}. Space plays again."
        loser = moth if pilot.lives else ship
        explode(world, loser)
        world.despawn(loser)


def explode(world: World, entity: int) -> None:
    at = world.get(entity, Position)
    burst(world, at.x, at.y, count=200, speed=(30, 200), colour=["white", "gold", "red"], layer=4)
    world.play(BOOM)


def duel(world: World) -> None:
    x, y, near = np.random.default_rng(world.random.getrandbits(64)).random((3, 120))
    stars = Swarm(Image.solid(1, 3, "#446"), layer=-1, wrap=Rect(0, 0, WIDTH, HEIGHT))
    stars.add(x * WIDTH, y * HEIGHT, vy=30 + near * 120, alpha=near)
    world.spawn(stars)
    storm, shots = Swarm(BULLETS, layer=2, extra=["curl"]), Swarm(Image.solid(2, 8, "#3fd68f"))
    world.spawn(Boss(), Position(WIDTH / 2, 90), Sprite(MOTH, layer=3), Circle(22), storm)
    world.spawn(Pilot(), Position(WIDTH / 2, 320), Sprite(SHIP, layer=1), Circle(1), shots)
    world.spawn(Text("", align="left", shadow="black", scale=2, layer=5), Position(8, 20))
    world.add_systems(fly, attack, standard_systems, trade_blows)


game = Game("Bullet storm", duel, size=(WIDTH, HEIGHT), background="#0e0a1e")

if __name__ == "__main__":
    main(game)
