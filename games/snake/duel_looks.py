"""What the players see and hear of Versus: the count, the score in rounds, bites and crashes."""

from dataclasses import dataclass

from engine import (
    Camera,
    Image,
    Position,
    SeenBy,
    Sprite,
    Text,
    TileLeaving,
    World,
    burst,
    camera_follow,
    draw_rect,
    move_swarms,
    run_tweens,
    tween,
    update_particles,
)
from games.snake import art, sounds
from games.snake.duel import (
    COUNT_TICKS,
    FANG_TICKS,
    ROUNDS_TO_WIN,
    Bitten,
    Duel,
    Fed,
    Rival,
    RoundOver,
)
from games.snake.looks import (
    BAR,
    JUICE,
    SPARK_LAYER,
    SPARKS,
    add_board,
    fizzle,
    flash_body,
    label,
    react,
    show_food,
)
from games.snake.mazes import BOARD, GRID, SIZE
from games.snake.rules import Apple, StarMissed
from games.snake.skin import Head, add_skin, pieces_of

NAMES = "Green", "Violet"
COLOURS = "#8fe063", "#c9a0ff"
KEYS = "WASD", "Arrows"
EMPTY_PIP = "#23424a"


@dataclass(slots=True)
class Banner:
    """The large words over the board."""

    words: str = ""


@dataclass(frozen=True, slots=True)
class Tag:
    """Says whose a snake is, until the start."""


@dataclass(frozen=True, slots=True)
class Pip:
    """Stands for a player's win of that number."""

    player: int
    number: int


@dataclass(frozen=True, slots=True)
class Length:
    player: int


def add_duel_looks(world: World, maze: str, wins: tuple[int, ...], online: bool) -> None:
    """Show the round that `add_duel` laid out."""
    add_board(world, maze)
    add_skin(world)
    world.spawn(Camera(SIZE))
    label(world, f"First to {ROUNDS_TO_WIN}", SIZE[0] / 2, BAR, art.MIST, scale=1)
    for _, rival, position in world.query(Rival, Position):
        player, side = rival.player, 2 * rival.player - 1
        edge = SIZE[0] / 2 + side * BOARD.w / 2
        face = Sprite(art.head(180 * player, "calm", player), screen=True)
        world.spawn(face, Position(edge - side * 14, BAR))
        world.add(label(world, "", edge - side * 54, BAR, COLOURS[player]), Length(player))
        for number in range(ROUNDS_TO_WIN):
            tint = COLOURS[player] if number < wins[player] else EMPTY_PIP
            pip = Sprite(Image.circle(8), tint=tint, screen=True)
            world.spawn(pip, Pip(player, number), Position(edge - side * (130 + 22 * number), BAR))
        words = "You" if online else KEYS[player]
        tag = label(world, words, position.x + side * 36, position.y + side * 30, COLOURS[player])
        world.add(tag, Tag(), SeenBy(player))
    world.add(label(world, "", SIZE[0] / 2, BOARD.y + 78, scale=5, layer=1), Banner())
    world.on(TileLeaving, react)
    world.on(Fed, celebrate)
    world.on(Bitten, sever)
    world.on(StarMissed, fizzle)
    world.add_systems(count_down, show_food, show_rivals, run_tweens)
    world.add_systems(update_particles, move_swarms, camera_follow)
    show_food(world)
    show_rivals(world)


def announce(world: World, words: str, colour: str = art.CREAM, scale: int = 5) -> None:
    entity, banner, text = world.single(Banner, Text)
    if banner.words != words:
        banner.words = text.text = words
        text.colour, text.scale = colour, scale + 3
        tween(world, entity, Text, 0.18, "out", scale=scale)


def count_down(world: World) -> None:
    duel = world.resource(Duel)
    for _, _, text in world.query(Tag, Text):
        text.visible = duel.ticks < 0 and world.tick < 4 * COUNT_TICKS
    if duel.is_over:
        return
    if away := [player for player, keys in enumerate(world.inputs) if not keys.connected]:
        announce(world, f"Waiting for {NAMES[away[0]]}", COLOURS[away[0]], scale=3)
    elif duel.ticks <= 0:
        left = -(duel.ticks // COUNT_TICKS)
        if world.single(Banner)[1].words != (words := str(left) if left else "Go!"):
            world.play(sounds.BITES[0 if left else 3])
            announce(world, words, art.GOLD)
    elif duel.ticks == COUNT_TICKS:
        announce(world, "")


def show_rivals(world: World) -> None:
    """Keep the lengths up to date, and make a snake with fangs glitter until they run out."""
    rivals = world.query(Rival, Position, Sprite)
    for _, length, text in world.query(Length, Text):
        text.text = str(len(rivals[length.player][1].tiles))
    if world.resource(Duel).is_over:
        return
    for _, rival, position, sprite in rivals:
        period = 6 if rival.fangs < 60 else 16
        sprite.flash = 0.6 if rival.fangs % period > period // 2 else 0
        if rival.fangs:
            x, y = position.x - 14, position.y - 24
            draw_rect(world, (x, y, 28, 5), art.NIGHT, layer=SPARK_LAYER)
            left = 26 * rival.fangs / FANG_TICKS
            draw_rect(world, (x + 1, y + 1, left, 3), art.GOLD, layer=SPARK_LAYER)
            if not rival.fangs % 6:
                burst(world, position.x, position.y, SPARKS, 1, speed=(20, 60))


def celebrate(world: World, event: Fed) -> None:
    (x, y), rival = GRID.center(event.food.tile), world.get(event.head, Rival)
    if isinstance(event.food, Apple):
        world.play(sounds.BITES[1 + 2 * rival.player], at=(x, y))
        pieces_of(world, event.head)[-1][1].full = True
        burst(world, x, y, JUICE, 14)
        return
    world.play(sounds.STAR_EATEN, at=(x, y))
    burst(world, x, y, SPARKS, 24)
    words = label(world, "Fangs!", min(max(x, 50), SIZE[0] - 50), y - 24, art.GOLD)
    tween(world, words, Position, 0.8, "out", y=y - 48, despawn=True)


def sever(world: World, event: Bitten) -> None:
    """Burst what was bitten off."""
    rival = world.get(event.head, Rival)
    pieces = pieces_of(world, event.head)
    for entity, _, _ in pieces[: -len(rival.tiles) - 1]:
        world.despawn(entity)
    colours = art.CREAM, COLOURS[rival.player], COLOURS[rival.player]
    for tile in event.lost:
        burst(world, *GRID.center(tile), JUICE, 6, colour=colours)
    world.play(sounds.SNAP, at=GRID.center(event.lost[0]))
    world.single(Camera)[1].shake(4, 0.2)


def finish(world: World, event: RoundOver, wins: tuple[int, ...]) -> None:
    """Knock out whoever lost, and light the winner's pip."""
    world.play(sounds.CRASH)
    world.single(Camera)[1].shake(7, 0.4)
    for entity, rival, head, position in world.query(Rival, Head, Position):
        if rival.player != event.winner:
            head.mood = "dead"
            burst(world, position.x, position.y, SPARKS, 16)
        flash_body(world, entity, "white" if rival.player == event.winner else "#8f8598")
    if event.winner is None:
        announce(world, "A draw!")
        return
    announce(world, f"{NAMES[event.winner]} scores!", COLOURS[event.winner], scale=4)
    for entity, pip, sprite in world.query(Pip, Sprite):
        if pip == Pip(event.winner, wins[event.winner] - 1):
            sprite.tint, sprite.scale = COLOURS[event.winner], 2.2
            tween(world, entity, Sprite, 0.5, "back_out", scale=1)
