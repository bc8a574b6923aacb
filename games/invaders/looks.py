"""All that is only for show: the sky, the score bar, explosions and banners."""

from dataclasses import dataclass
from typing import Any

from engine import (
    Animated,
    Clip,
    Damaged,
    Image,
    Lifetime,
    Particles,
    Position,
    Sprite,
    Text,
    World,
    animate,
    burst,
    expire,
    move_swarms,
    run_tweens,
    tween,
    update_particles,
)
from games.invaders import art, backdrop
from games.invaders.paint import RGB, WHITE, mixed
from games.invaders.parts import (
    HEIGHT,
    SIZE,
    WIDTH,
    Alien,
    AlienKilled,
    Burst,
    Fired,
    LifeGained,
    PlayerKilled,
    Round,
    SaucerWent,
    Scored,
    WaveBegan,
    WaveCleared,
)

MIDDLE = WIDTH // 2
FOOTER = HEIGHT - 7
TWINKLING_STARS = 22


def sparks(colour: RGB, speed: int, life: float) -> Particles:
    return Particles(
        Image.solid(1, 1),
        speed=(speed / 4, speed),
        life=(life / 2, life),
        gravity=70,
        colour=(mixed(colour, WHITE, 0.7), colour, colour),
        layer=5,
        additive=True,
    )


ALIEN_SPARKS = tuple(sparks(colour, 75, 0.45) for colour in art.ROW_COLOURS)
RUBBLE = sparks(art.MINT, 40, 0.3)
EMBERS = sparks(art.FLAME, 95, 1.1)


@dataclass(slots=True)
class Bar:
    """The score bar's texts, and the high score as it stood when the game began."""

    score: int
    best: int
    wave: int
    record: int


@dataclass(frozen=True, slots=True)
class Life: ...


def label(world: World, text: str, x: float, y: float, colour: RGB, **style: Any) -> int:
    return world.spawn(Text(text, colour, layer=10, shadow=art.SPACE, **style), Position(x, y))


def add_sky(world: World) -> None:
    world.spawn(Sprite(backdrop.sky(), -2), Position(MIDDLE, HEIGHT / 2))
    chance = world.random
    for _ in range(TWINKLING_STARS):
        world.spawn(
            Sprite(art.TWINKLE.frames[0], -1, tint=chance.choice([WHITE, art.ICE, art.GOLD])),
            Animated(art.TWINKLE, frame=chance.randrange(4), speed=chance.randrange(5, 15) / 10),
            Position(chance.randrange(WIDTH), chance.randrange(28, 146)),
        )


def add_looks(world: World, record: int) -> None:
    """Call this after `add_rules`, so that it sees the game as the rules have left it."""
    add_sky(world)
    readings = []
    for name, x, align, colour in (
        ("SCORE", 10, "left", WHITE),
        ("HIGH SCORE", MIDDLE, "center", art.GOLD),
        ("WAVE", WIDTH - 9, "right", WHITE),
    ):
        label(world, name, x, 10, art.MIST, align=align)
        readings.append(label(world, "", x, 21, colour, align=align))
    score, best, wave = readings
    world.add_resource(Bar(score, best, wave, record))
    for kind in (Scored, WaveBegan):
        world.on(kind, show_numbers)
    for change in (LifeGained, PlayerKilled):
        world.on(change, show_lives)
    show_numbers(world)
    show_lives(world)
    world.on(Fired, lambda world, shot: explode(world, art.POP, shot.x, shot.y + 1, art.ICE))
    world.on(Burst, show_burst)
    world.on(Damaged, show_rubble)
    world.on(AlienKilled, show_kill)
    world.on(SaucerWent, show_prize)
    world.on(PlayerKilled, show_wreck)
    world.on(LifeGained, lambda world, event: float_up(world, "EXTRA LIFE", 40, 230, art.MINT))
    world.on(WaveCleared, show_banner)
    world.add_systems(animate, run_tweens, expire, update_particles, move_swarms)


def show_numbers(world: World, event: object = None) -> None:
    game, bar = world.resource(Round), world.resource(Bar)
    world.get(bar.score, Text).text = f"{game.score:05}"
    world.get(bar.best, Text).text = f"{max(game.score, bar.record):05}"
    world.get(bar.wave, Text).text = f"{game.wave:02}"


def show_lives(world: World, event: object = None) -> None:
    for entity, _ in world.query(Life):
        world.despawn(entity)
    for life in range(world.resource(Round).lives):
        world.spawn(Life(), Sprite(art.PLAYER.image, 10), Position(16 + 17 * life, FOOTER))


def explode(world: World, clip: Clip, x: float, y: float, colour: RGB) -> None:
    sprite = Sprite(clip.frames[0], 4, tint=mixed(colour, WHITE, 0.3), additive=True)
    world.spawn(sprite, Animated(clip, despawn=True), Position(x, y))


def float_up(world: World, text: str, x: float, y: float, colour: RGB) -> None:
    entity = label(world, text, x, y, colour)
    tween(world, entity, Position, 1, "out", y=y - 8, despawn=True)


def show_burst(world: World, event: Burst) -> None:
    explode(world, art.POP, event.x, event.y, art.ICE if event.bolt else art.FLAME)


def show_rubble(world: World, event: Damaged) -> None:
    if not world.has(event.shot, Alien):
        burst(world, *event.point, RUBBLE, count=10)


def show_kill(world: World, event: AlienKilled) -> None:
    explode(world, art.BANG, event.x, event.y, art.ROW_COLOURS[event.row])
    burst(world, event.x, event.y, ALIEN_SPARKS[event.row], count=36)


def show_prize(world: World, event: SaucerWent) -> None:
    if event.points:
        explode(world, art.BOOM, event.x, event.y, art.ROSE)
        burst(world, event.x, event.y, EMBERS, count=70)
        float_up(world, str(event.points), event.x, event.y, art.GOLD)


def show_wreck(world: World, event: PlayerKilled) -> None:
    explode(world, art.BOOM, event.x, event.y, art.FLAME)
    explode(world, art.BANG, event.x, event.y, art.GOLD)
    burst(world, event.x, event.y, EMBERS, count=140)
    glare = Sprite(Image.solid(1, 1, art.FLAME), 6, (0, 0), scale=SIZE, alpha=0.2, additive=True)
    tween(world, world.spawn(glare, Position()), Sprite, 0.4, alpha=0, despawn=True)


def show_banner(world: World, event: WaveCleared) -> None:
    wave = world.resource(Round).wave
    world.add(label(world, "WAVE CLEAR", MIDDLE, 104, art.GOLD, scale=2), Lifetime(1.9))
    world.add(label(world, f"Wave {wave + 1} is coming", MIDDLE, 124, WHITE), Lifetime(1.9))
