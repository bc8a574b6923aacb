"""What the player sees and hears of the rules: food, the score bar, sparks and shakes."""

from dataclasses import dataclass
from math import inf
from typing import Any

from engine import (
    Camera,
    GridMover,
    Image,
    Particles,
    Position,
    Rotation,
    Sprite,
    Still,
    Text,
    Theme,
    TileLeaving,
    World,
    burst,
    camera_follow,
    draw_rect,
    move_swarms,
    run_tweens,
    tail_of,
    tween,
    update_particles,
)
from games.snake import art, sounds
from games.snake.mazes import BOARD, GRID, SIZE, TILE
from games.snake.rules import (
    APPLES_A_STAR,
    Apple,
    Ate,
    Ended,
    Phase,
    Round,
    Setup,
    Star,
    StarMissed,
)
from games.snake.skin import Head, Skin, add_skin, pieces_of

FOOD_LAYER, SPARK_LAYER = 1, 5
BAR = 24
"""The middle of the score bar."""
PULSE = (1, 1.04, 1.08, 1.12, 1.12, 1.08, 1.04, 1, 1, 1)

THEME = Theme(
    text=art.CREAM,
    faint=art.MIST,
    panel=art.NIGHT,
    border="#3d6f6b",
    highlight="#1f4a4a",
    dim="#050d1290",
    scale=2,
    move_sound=sounds.TURN,
    choose_sound=sounds.BITES[3],
)
JUICE = Particles(
    Image.circle(3),
    (70, 190),
    drag=4,
    fade=False,
    size=(1.2, 0),
    colour=(art.CREAM, "#f0454a", "#f0454a"),
    layer=SPARK_LAYER,
)
SPARKS = Particles(
    art.star(),
    fade=False,
    speed=(40, 220),
    life=(0.4, 0.9),
    drag=3,
    size=(0.6, 0),
    layer=SPARK_LAYER,
)


@dataclass(slots=True)
class Bar:
    """The entities of the score bar, and the score to beat."""

    score: int
    apples: int
    best: int
    hint: int
    record: int


def label(
    world: World, words: str, x: float, y: float, colour: str = art.CREAM, **options: Any
) -> int:
    text = Text(words, colour, shadow="#050d12", screen=True, **{"scale": 2, **options})
    return world.spawn(text, Position(x, y))


def add_board(world: World, maze: str) -> None:
    world.spawn(Sprite(art.frame(), -2, anchor=(0, 0)), Position(0, 0), Still())
    world.spawn(Sprite(art.board(maze), -1), Position(*BOARD.center), Still())


def add_looks(world: World, setup: Setup, record: int) -> None:
    """Show the game that `add_rules` laid out."""
    add_board(world, setup.maze)
    add_skin(world)
    world.spawn(Camera(SIZE))
    world.spawn(Sprite(art.apple(), screen=True), Position(24, BAR))
    label(world, f"{setup.maze} · {setup.speed}", BOARD.right, 13, art.MIST, scale=1, align="right")
    bar = Bar(
        score=label(world, "", SIZE[0] / 2, BAR - 2, scale=3),
        apples=label(world, "", 42, BAR, align="left"),
        best=label(world, "", BOARD.right, BAR + 7, art.GOLD, align="right"),
        hint=label(world, "Press an arrow to start", SIZE[0] / 2, BOARD.y + 8.5 * TILE),
        record=record,
    )
    world.add_resource(bar)
    world.on(TileLeaving, react)
    world.on(Ate, celebrate)
    world.on(StarMissed, fizzle)
    world.on(Ended, finish)
    world.add_systems(show_food, show_bar, run_tweens, update_particles, move_swarms, camera_follow)
    show_food(world)
    show_bar(world)


def show_food(world: World) -> None:
    """Pop new food in, keep the apple beating, and run a star's timer down."""
    for entity, apple in world.query(Apple):
        age = world.tick - apple.since
        if not world.has(entity, Sprite):
            world.add(entity, Sprite(art.apple(), FOOD_LAYER, scale=0))
            tween(world, entity, Sprite, 0.25, "back_out", scale=1)
        elif age > 20 and not age % 5:
            world.get(entity, Sprite).scale = PULSE[age // 5 % len(PULSE)]
    for entity, star in world.query(Star):
        if not world.has(entity, Sprite):
            world.add(entity, Sprite(art.star(), FOOD_LAYER, scale=0), Rotation(-12))
            tween(world, entity, Sprite, 0.3, "back_out", scale=1)
            tween(world, entity, Rotation, 0.35, "in_out", degrees=12, yoyo=True, repeat=inf)
            world.play(sounds.STAR_APPEARS, at=GRID.center(star.tile))
        (x, y), left = GRID.center(star.tile), star.ticks_left / star.ticks
        colour = art.GOLD if left > 0.3 else "#ff5d7a"
        draw_rect(world, (x - 14, y + 13, 28, 5), art.NIGHT, layer=SPARK_LAYER)
        draw_rect(world, (x - 13, y + 14, 26 * left, 3), colour, layer=SPARK_LAYER)
        draw_rect(world, (SIZE[0] / 2 - 90 * left, 40, 180 * left, 3), colour, screen=True)


def show_bar(world: World) -> None:
    game, bar = world.resource(Round), world.resource(Bar)
    world.get(bar.score, Text).text = str(game.score)
    world.get(bar.apples, Text).text = f"× {game.apples}"
    world.get(bar.best, Text).text = f"Best {max(bar.record, game.score)}"
    world.get(bar.hint, Text).visible = game.phase is Phase.WAITING


def react(world: World, event: TileLeaving) -> None:
    """Click on a turn, and gape at food that is just ahead."""
    head, mover = world.get(event.entity, Head), world.get(event.entity, GridMover)
    if mover.direction:
        if mover.direction != mover.facing:
            world.play(sounds.TURN)
        ahead = event.toward, GRID.neighbour(event.toward, mover.direction, BOARD)
        food = [apple.tile for _, apple in world.query(Apple)]
        food += [star.tile for _, star in world.query(Star)]
        head.mood = "calm" if set(ahead).isdisjoint(food) else "hungry"


def celebrate(world: World, event: Ate) -> None:
    x, y = GRID.center(event.food.tile)
    if isinstance(event.food, Apple):
        world.play(sounds.BITES[(world.resource(Round).apples - 1) % APPLES_A_STAR], at=(x, y))
        world.query(Skin, Sprite)[-1][1].full = True
        burst(world, x, y, JUICE, 14)
    else:
        world.play(sounds.STAR_EATEN, at=(x, y))
        world.single(Camera)[1].shake(2, 0.15)
        burst(world, x, y, SPARKS, 24)
    colour = art.CREAM if isinstance(event.food, Apple) else art.GOLD
    # Set off to one side, so that it doesn't cover the head.
    points = label(world, f"+{event.points}", x + (34 if x < SIZE[0] / 2 else -34), y - 20, colour)
    tween(world, points, Position, 0.5, "out", y=y - 40, despawn=True)


def fizzle(world: World, event: StarMissed) -> None:
    world.play(sounds.STAR_MISSED, at=GRID.center(event.tile))
    burst(world, *GRID.center(event.tile), SPARKS, 10, speed=(10, 50))


def finish(world: World, event: Ended) -> None:
    """Send a flash down the body: golden for a win, and leaving it dull after a crash."""
    entity, head, position = world.single(Head, Position)
    world.stop(sounds.TUNE, fade=0.4)
    world.play(sounds.FANFARE if event.won else sounds.CRASH)
    if event.won:
        burst(world, *BOARD.center, SPARKS, 150, speed=(100, 800), life=(0.7, 1.1), size=(1.2, 0))
    else:
        burst(world, position.x, position.y, SPARKS, 12)
        head.mood = "dead"
        world.single(Camera)[1].shake(7, 0.4)
    flash_body(world, entity, "#ffe9a0" if event.won else "#b08ca8")


def flash_body(world: World, entity: int, tint: str) -> None:
    skin = [entity, *(piece for piece, _, _ in reversed(pieces_of(world, entity)))]
    for parts in skin, tail_of(world, entity):
        for place, part in enumerate(parts):
            if sprite := world.find(part, Sprite):
                sprite.flash = 0.9
                delay = 0.5 * place / len(parts)
                tween(world, part, Sprite, 0.25, delay=delay, flash=0, tint=tint)
