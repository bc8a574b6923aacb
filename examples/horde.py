"""Hold out against a horde of 3,000, with health bars, damage numbers and a level-up overlay.

The arrows move. Your blades whirl by themselves, and Space lets off a blast once it has charged.
"""

from dataclasses import dataclass

import numpy as np

from engine import (
    Camera, Chosen, Circle, Crowd, Game, Image, Item, Lifetime, Menu, Parent, Position, Rect,
    Rotation, Sound, Sprite, Text, TileMap, Tileset, Vec, Velocity, World, burst, collisions,
    draw_rect, entities_in_circle, main, standard_systems,
)  # fmt: skip

WIDTH, HEIGHT, FIELD = 640, 360, 4096
HORDE, HEALTH, CHARGE_TICKS = 3000, 100, 180
AIM_EVERY, STUN_TICKS, BAR_TICKS = 20, 15, 60
UPGRADES = {"Blades": "+2 blades", "Edge": "+3 damage", "Blast": "+20 reach", "Heal": "full health"}

INK = {"g": "#6fcf5a", "d": "#3c8a45", "w": "white", "k": "#112", "r": "#f44", "s": "#fc9"}
SLIME = Image.from_pattern(
    ["..gggg..", ".gwgggg.", "gggggggg", "ggkggkgg", "ggkggkgg", "dggggggd", ".dddddd."], INK
)
BRUTE = SLIME.recoloured({INK["g"]: "#b877e8", INK["d"]: "#7444ab"}).scaled(2)
KNIGHT = Image.from_pattern(
    ["..rrr..", ".wwwww.", ".wkskw.", ".wsssw.", "wrrrrrw", "s.rrr.s", "..w.w.."], INK
).scaled(2)
BLADE = Image.from_pattern(["s.wwwww..", "sswwwwwww", "s.wwwww.."], INK).scaled(2)
SOIL = Image.solid(32, 32, "#1d2630")
TUFT = Image.from_pattern(["t...t", ".t.t.", ".t.t."], {"t": "#31474a"})
GROUND = Tileset([SOIL, SOIL.pasted(TUFT, (5, 8)), SOIL.pasted(TUFT, (20, 22))])
SQUISH = Sound.synth("noise", 1500, 0.05, to=400, volume=0.1)
BOOM = Sound.synth("noise", 600, 0.5, to=40, volume=0.4)


@dataclass(slots=True)
class Hero:
    health: int = HEALTH
    damage: int = 6
    reach: int = 80
    charge: int = CHARGE_TICKS
    kills: int = 0
    level: int = 1


@dataclass(slots=True)
class Enemy:
    speed: float
    health: int
    full_health: int


@dataclass(frozen=True, slots=True)
class Hurt:
    """Only enemies that were hit lately have this, so only they cost a health bar."""

    tick: int


@dataclass(slots=True)
class Blade: ...


@dataclass(slots=True)
class Banner: ...


def reinforce(world: World) -> None:
    _, _, hero = world.single(Hero, Position)
    chance, toughness = world.random, 12 + world.tick // 90
    for _ in range(HORDE - world.count(Enemy)):
        way = Vec.from_angle(chance.uniform(0, 360))
        far = chance.uniform(380 if world.tick > 1 else 130, 900)
        image, size = (BRUTE, 2) if chance.random() < 0.04 else (SLIME, 1)
        enemy = Enemy(chance.uniform(18, 32), toughness * size**2, toughness * size**2)
        body = Position(*hero + way * far), Velocity(), Circle(4 * size)
        world.spawn(enemy, Sprite(image), Crowd(5 * size, mass=size**2), *body)


def chase(world: World) -> None:
    _, _, hero = world.single(Hero, Position)
    # They take turns to aim: each tick pays for 150 of them, and `move` does the rest.
    rows = world.query(Enemy, Position, Velocity)
    for _, enemy, position, velocity in rows[world.tick % AIM_EVERY :: AIM_EVERY]:
        dx, dy = position.direction_to(hero)
        velocity.x, velocity.y = dx * enemy.speed, dy * enemy.speed


def steer(world: World) -> None:
    entity, _, at = world.single(Hero, Position)
    dx, dy = world.input.direction()
    at.x, at.y = at.x + dx * 75 * world.dt, at.y + dy * 75 * world.dt
    at.keep_inside(Rect(WIDTH / 2, HEIGHT / 2, FIELD - WIDTH, FIELD - HEIGHT))
    blades = world.query(Blade, Parent, Rotation)
    for number, (_, _, parent, rotation) in enumerate(blades):
        rotation.degrees = world.tick * 4 + number * 360 / len(blades)
        radius = (24, 42)[number % 2]
        parent.offset = rotation.direction * radius
    world.get(entity, Sprite).flash *= 0.85


def wound(world: World, entity: int, damage: int) -> None:
    hurt = world.find(entity, Hurt)
    if hurt and world.tick - hurt.tick < STUN_TICKS:
        return
    _, hero, centre = world.single(Hero, Position)
    enemy, at = world.get(entity, Enemy), world.get(entity, Position)
    damage += world.random.randrange(4)
    enemy.health -= damage
    number = Text(str(damage), "gold" if enemy.health <= 0 else "white", shadow="#112", layer=3)
    world.spawn(number, Position(at.x, at.y - 8), Velocity(0, -35), Lifetime(0.4))
    if enemy.health > 0:
        dx, dy = centre.direction_to(at)
        world.add(entity, Hurt(world.tick), Velocity(dx * 60, dy * 60))
    else:
        hero.kills += 1
        world.despawn(entity)
        world.play(SQUISH)


def fight(world: World) -> None:
    entity, hero, at = world.single(Hero, Position)
    for _, enemy in collisions(world, Blade, Enemy):
        wound(world, enemy, hero.damage)
    hero.charge = min(hero.charge + 1, CHARGE_TICKS)
    if world.input.held("action") and hero.charge == CHARGE_TICKS:
        hero.charge = 0
        for enemy in entities_in_circle(world, at, hero.reach, Enemy):
            wound(world, enemy, hero.damage * 2)
        burst(world, at.x, at.y, count=400, speed=hero.reach * 4, life=0.3, colour="cyan", layer=2)
        world.single(Camera)[1].shake()
        world.play(BOOM)
    if world.tick % 20 == 0 and entities_in_circle(world, at, 9, Enemy):
        hero.health -= 5
        world.get(entity, Sprite).flash = 1
    if hero.health <= 0:
        world.push(defeat)
    elif hero.kills >= 150 * hero.level**2:
        hero.level += 1
        world.push(level_up)


def draw_bar(world: World, entity: int, y: int, width: int, share: float, colour: str) -> None:
    for length, fill in (width, "#112"), (width * max(share, 0), colour):
        draw_rect(world, (-width / 2, y, length, 2), fill, layer=2, follow=entity)


def show_state(world: World) -> None:
    for entity, enemy, hurt in world.query(Enemy, Hurt):
        draw_bar(world, entity, -9, 10, enemy.health / enemy.full_health, "#f44")
        if world.tick - hurt.tick > BAR_TICKS:
            world.remove(entity, Hurt)
    entity, hero = world.single(Hero)
    draw_bar(world, entity, 10, 22, hero.health / HEALTH, "lime")
    draw_bar(world, entity, 13, 22, hero.charge / CHARGE_TICKS, "cyan")
    draw_rect(world, (0, 0, WIDTH, 26), "#112c", screen=True)
    line = f"Level {hero.level}     {hero.kills} slain     {world.tick // 60} s"
    world.single(Banner, Text)[2].text = line


def add_blades(world: World, hero: int, count: int) -> None:
    for _ in range(count):
        world.spawn(Blade(), Parent(hero), Rotation(), Circle(8), Sprite(BLADE, layer=1))


def upgrade(world: World, choice: Chosen) -> None:
    entity, hero = world.single(Hero)
    match choice.item:
        case "Blades":
            add_blades(world, entity, 2)
        case "Edge":
            hero.damage += 3
        case "Blast":
            hero.reach += 20
        case "Heal":
            hero.health = HEALTH


def level_up(world: World) -> None:
    items = [Item(name, note=note) for name, note in UPGRADES.items()]
    world.spawn(Menu(items, "Level up!", dim=True))
    world.on(Chosen, lambda world, choice: world.pop(choice))
    world.add_systems(standard_systems)


def defeat(world: World) -> None:
    world.spawn(Menu(["Try again"], "The horde has you", dim=True))
    world.on(Chosen, lambda world, _: world.switch(field, fade=0.5))
    world.add_systems(standard_systems)


def field(world: World) -> None:
    chance = np.random.default_rng(world.random.getrandbits(64))
    world.spawn(TileMap(GROUND, chance.integers(1, 4, (FIELD // 32, FIELD // 32))))
    body = Position(FIELD / 2, FIELD / 2), Crowd(7, mass=40)
    hero = world.spawn(Hero(), Sprite(KNIGHT, layer=1), *body)
    add_blades(world, hero, 4)
    world.spawn(Camera(world.size, target=hero, smoothing=0.1))
    world.spawn(Banner(), Text("", scale=2, screen=True), Position(WIDTH / 2, 13))
    world.on(Chosen, upgrade)
    world.add_systems(chase, steer, standard_systems, fight, reinforce, show_state)


game = Game("Horde", field, size=(WIDTH, HEIGHT), background="#1d2630")

if __name__ == "__main__":
    main(game)
