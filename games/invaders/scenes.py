"""The scenes of Invaders: the title, the attract mode, the game, and the menus over it."""

from dataclasses import dataclass, replace

from engine import (
    Animated,
    Cancelled,
    Chosen,
    Clip,
    Menu,
    Position,
    Sprite,
    Theme,
    World,
    animate,
    keep_record,
    options_screen,
    pause_menu,
    result_menu,
    run_menus,
)
from games.invaders import art, backdrop, sounds
from games.invaders.bot import decide
from games.invaders.looks import FOOTER, MIDDLE, Bar, add_looks, add_sky, label
from games.invaders.paint import WHITE
from games.invaders.parts import WIDTH, Controls, GameEnded, PauseEnded, Round
from games.invaders.rules import ALIEN_POINTS, EXTRA_LIFE_SCORE, add_rules

THEME = Theme(
    text="#e4e4ff",
    accent=art.GOLD,
    faint=art.MIST,
    panel="#0d0a26",
    border="#4d3d96",
    highlight="#32216b",
    dim="#040310a0",
    move_sound=sounds.BLIP,
    choose_sound=sounds.START,
)
IDLE_SECONDS, DEMO_SECONDS, FADE = 12, 40, 0.3


@dataclass(frozen=True, slots=True)
class HighScore:
    """Kept between runs."""

    points: int = 0


@dataclass(slots=True)
class Idle:
    """The timer that starts the attract mode, and where the pointer was when it was set."""

    timer: int
    pointer: tuple[int, int]


@dataclass(frozen=True, slots=True)
class TimedOut: ...


@dataclass(frozen=True, slots=True)
class Result:
    score: int
    record: int
    """The high score before this game."""


def title(world: World) -> None:
    add_sky(world)
    label(world, f"HIGH SCORE  {world.stored(HighScore).points:05}", MIDDLE, 12, art.GOLD)
    world.spawn(Sprite(backdrop.logo()), Position(MIDDLE, 50))
    table = [(art.SAUCER, "MYSTERY", art.ROSE)]
    for row in (4, 2, 0):
        clip = Clip([figure.image for figure in art.ALIENS[row]], 0.5)
        table.append((clip, f"{ALIEN_POINTS[row]} POINTS", art.ROW_COLOURS[row]))
    for line, (clip, worth, colour) in enumerate(table):
        world.spawn(Sprite(clip.frames[0]), Animated(clip), Position(80, 88 + 16 * line))
        label(world, worth, 100, 88 + 16 * line, colour, align="left")
    label(world, f"Extra life at {EXTRA_LIFE_SCORE}", MIDDLE, 154, art.MIST)
    world.spawn(Menu(["Play", "Options", "Quit"], theme=THEME), Position(MIDDLE, 196))
    label(world, "Arrows move   Space fires   Esc pauses", MIDDLE, FOOTER, art.MIST)
    world.add_resource(Idle(world.after(IDLE_SECONDS, TimedOut()), world.input.mouse))
    world.on(TimedOut, lambda world, event: world.switch(demo, fade=FADE))
    world.on(Chosen, choose)
    world.add_systems(put_off_demo, run_menus, animate)
    world.play(sounds.THEME, loop=True, fade=0.8)


def touched(world: World) -> bool:
    return bool(world.input.presses or world.input.controls)


def put_off_demo(world: World) -> None:
    idle = world.resource(Idle)
    if touched(world) or world.input.mouse != idle.pointer:
        world.cancel(idle.timer)
        world.add_resource(Idle(world.after(IDLE_SECONDS, TimedOut()), world.input.mouse))


def choose(world: World, event: Chosen) -> None:
    """Every menu's items. The pause menu handles its own Resume and Options."""
    match event.item:
        case "Play" | "Play again" | "Restart":
            world.switch(play, fade=FADE)
        case "Options" if world.scene == "title":
            world.push(options_screen, THEME)
        case "Title":
            to_title(world)
        case "Quit":
            world.quit()


def to_title(world: World, event: object = None) -> None:
    world.switch(title, fade=FADE)


def demo(world: World) -> None:
    """The attract mode: the bot plays one life, in silence and for no record."""
    world.add_systems(ask_bot)
    add_rules(world)
    add_looks(world, world.stored(HighScore).points)
    label(world, "DEMO  Press any key", WIDTH - 9, FOOTER, WHITE, align="right")
    world.after(DEMO_SECONDS, TimedOut())
    world.on(TimedOut, to_title)
    world.on(PauseEnded, to_title)


def ask_bot(world: World) -> None:
    controls = world.resource(Controls)
    controls.move, controls.fire = decide(world)
    if touched(world):
        to_title(world)


def play(world: World) -> None:
    world.add_systems(ask_player)
    add_rules(world)
    add_looks(world, keep_record(world, HighScore, "points", points, on=[GameEnded]))
    sounds.add_sounds(world)
    world.on(GameEnded, show_result)


def ask_player(world: World) -> None:
    controls, given = world.resource(Controls), world.input
    controls.move = given.held("right") - given.held("left")
    controls.fire = given.pressed("action")
    if given.pressed("pause") and world.resource(Round).lives:
        world.push(paused)


def points(world: World) -> int:
    return world.resource(Round).score


def paused(world: World) -> None:
    pause_menu(world, "Restart", "Title", theme=THEME)
    world.on(Chosen, choose)


def show_result(world: World, event: GameEnded) -> None:
    world.push(game_over, Result(points(world), world.resource(Bar).record))


def game_over(world: World) -> None:
    result, theme = world.resource(Result), replace(THEME, faint=art.MINT)
    items = "Play again", "Title"
    result_menu(world, result.score, result.record, *items, title="GAME OVER", theme=theme)
    world.on(Chosen, choose)
    world.on(Cancelled, to_title)


def status(world: World) -> dict[str, object]:
    """What a headless run prints."""
    if world.scene in ("play", "plain"):
        game = world.resource(Round)
        return {"score": game.score, "wave": game.wave, "lives": game.lives}
    return {"score": 0} if world.scene in ("title", "demo") else {}
