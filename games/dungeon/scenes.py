"""The title, a floor, the pause menu and the two endings."""

from dataclasses import dataclass

from engine import (
    Animated,
    Camera,
    Chosen,
    Emitter,
    Item,
    Light,
    Menu,
    Position,
    Quitting,
    Rotation,
    Saved,
    SaveFailed,
    Sprite,
    Theme,
    TileMap,
    World,
    options_screen,
    pause_menu,
    standard_systems,
    tween,
)
from games.dungeon import art, effects, sounds
from games.dungeon.board import Board
from games.dungeon.cells import EFFECTS, GROUND
from games.dungeon.combat import Health, Player
from games.dungeon.content import KINDS
from games.dungeon.floors import FLOORS, Plan
from games.dungeon.generator import generate
from games.dungeon.hero import Steering
from games.dungeon.hud import BACKGROUND, EDGE, FAINT, fill, write
from games.dungeon.level import build_place, open_level
from games.dungeon.light import relight
from games.dungeon.quest import BAD, GOOD, HINT, PLAIN, Finished, Quest, say
from games.dungeon.view import DARKNESS, SIZE

NEW_GAME, CONTINUE, OPTIONS, QUIT = "New game", "Continue", "Options", "Quit"
SAVE_AND_LEAVE, TO_TITLE = "Save and quit to title", "Title"
KEEP_PLAYING, LEAVE_UNSAVED = "Keep playing", "Quit without saving"
FADE = 0.5
MUSIC_VOLUME = 0.6

THEME = Theme(
    panel=BACKGROUND,
    border=EDGE,
    highlight=EDGE,
    accent=GOOD,
    faint=FAINT,
    scale=2,
    move_sound=sounds.TICK,
    choose_sound=sounds.COIN,
)

_MIDDLE = SIZE[0] / 2
_PORCH = Plan(
    [
        "###################",
        "###################",
        "###################",
        "###################",
        "###T#P#T###T#P#T###",
        "##o...........$.H##",
        "##o..@.......s...##",
        "##~~...........>.##",
        "##~~~.c.....t..Bo##",
        "###################",
    ]
)


@dataclass(slots=True)
class Records:
    """Kept between runs."""

    best: int = 0
    wins: int = 0


@dataclass(frozen=True, slots=True)
class Left:
    """The player chose to save and go back to the title."""


@dataclass(frozen=True, slots=True)
class Ended:
    """The moment after a win or a death has passed."""


def title(world: World) -> None:
    """The first scene."""
    bounds = world.get(build_place(world, _PORCH, FLOORS[0], sight=20), TileMap).bounds()
    board = world.resource(Board)
    board.seen[:] = board.stale = True
    relight(world)
    world.spawn(
        Camera(SIZE, 3, bounds, center=(152, 84), layers=(GROUND, EFFECTS), background=DARKNESS)
    )
    fill(world, (0, 0, SIZE[0], 160), DARKNESS)
    write(world, _MIDDLE, 18, "DUNGEON", GOOD, align="center", scale=8, shadow="#992a40")
    write(world, _MIDDLE, 112, "Dot and the Evening Star", align="center", scale=2)
    records = world.stored(Records)
    if records.best:
        line = f"Best score {records.best}   Stars won {records.wins}"
        write(world, _MIDDLE, 140, line, FAINT, align="center")
    _offer(world, Menu([Item(CONTINUE, enabled=world.has_save()), NEW_GAME, OPTIONS, QUIT]), 308)
    world.play(sounds.MUSIC, MUSIC_VOLUME, loop=True, fade=1.5)


def floor(world: World) -> None:
    """The floor that the Quest has reached; without one, the first."""
    depth = world.resource(Quest).depth if world.has_resource(Quest) else 1
    scatter = {sign: kind.scatter for sign, kind in KINDS.items()}
    open_level(world, generate(world.random, depth, scatter))
    if depth == 1:
        say(world, "The Warden has stolen the Evening Star and hidden it five floors down.")
        say(world, "Walk into things to open, pull or fight them. Step off a red square!", HINT)
    else:
        say(world, f"You come down to {FLOORS[depth - 1].name.replace('The', 'the')}.")
    world.play(sounds.MUSIC, MUSIC_VOLUME, loop=True, fade=1.5)
    world.on(Finished, _finish)
    world.on(Ended, lambda world, _: world.push(ending, world.resource(Quest)))
    world.on(Quitting, _save)
    world.on(Left, lambda world, _: world.save())
    world.on(Left, lambda world, _: world.push(saving))
    world.add_systems(_pause_on_request)


def paused(world: World) -> None:
    """An overlay on the floor."""
    pause_menu(world, SAVE_AND_LEAVE, theme=THEME)
    world.on(Chosen, _choose)


def saving(world: World) -> None:
    """An overlay that holds the floor until it is safely saved, or the player gives it up."""
    world.add_resource(THEME)
    world.on(Saved, _leave_once_saved)
    world.on(SaveFailed, _offer_to_stay)
    world.on(Chosen, _choose)
    world.add_systems(standard_systems)


def ending(world: World) -> None:
    """An overlay that tells how the Quest went."""
    quest, records = world.resource(Quest), world.stored(Records)
    fill(world, (0, 0, *SIZE), "#07060ddc")
    if quest.outcome == "won":
        heading, colour = "The Star is yours!", GOOD
        story = "Dot climbs into the dusk and opens her hands.\nThe Evening Star goes home."
        world.spawn(Position(_MIDDLE, 62), Sprite(art.STAR.frames[0], 1, scale=5, screen=True))
        sparks = Emitter(effects.GLITTER, 60, area=SIZE, size=3, life=(1, 2), screen=True, layer=1)
        world.spawn(Position(_MIDDLE, SIZE[1] / 2), sparks)
    else:
        heading, colour = "Dot has fallen", BAD
        story = f"Her lantern went out on floor {quest.depth},\n{quest.floor.name}."
        world.spawn(Position(_MIDDLE, 70), Sprite(art.HEARTS[0], 1, scale=7, screen=True))
    minutes, seconds = divmod(round(quest.ticks * world.dt), 60)
    tally = f"{quest.bag['gold']} gold   {quest.slain} slain   {minutes}:{seconds:02}"
    best = "a new best!" if quest.score >= records.best > 0 else f"best {records.best}"
    write(world, _MIDDLE, 112, heading, colour, align="center", scale=4, shadow=EDGE)
    write(world, _MIDDLE, 172, story, PLAIN, align="center", scale=2)
    write(world, _MIDDLE, 238, tally, FAINT, align="center", scale=2)
    write(world, _MIDDLE, 266, f"Score {quest.score}, {best}", GOOD, align="center", scale=2)
    _offer(world, Menu([NEW_GAME, TO_TITLE]), 356)


def status(world: World) -> dict[str, object]:
    """What a headless run reports."""
    facts: dict[str, object] = {"wins": world.stored(Records).wins}
    if world.has_resource(Quest):
        quest = world.resource(Quest)
        facts |= {"score": quest.score, "floor": quest.depth, "outcome": quest.outcome}
    return facts


def _offer(world: World, menu: Menu, y: int) -> None:
    world.add_resource(THEME)
    world.spawn(menu, Position(_MIDDLE, y))
    world.on(Chosen, _choose)
    world.add_systems(standard_systems)


def _choose(world: World, event: Chosen) -> None:
    if event.item == NEW_GAME:
        world.switch(floor, Quest(), fade=FADE)
    elif event.item == CONTINUE:
        world.load()
    elif event.item == KEEP_PLAYING:
        world.pop()
    elif event.item in (TO_TITLE, LEAVE_UNSAVED):
        world.switch(title, fade=FADE)
    elif event.item == SAVE_AND_LEAVE:
        world.pop(Left())
    elif event.item == QUIT:
        world.quit()
    elif event.item == OPTIONS and world.scene == title.__name__:
        world.push(options_screen, THEME)


def _pause_on_request(world: World) -> None:
    if world.input.pressed("pause") and world.count(Steering):
        world.push(paused)


def _save(world: World, event: object) -> None:
    if not world.resource(Quest).outcome:
        world.save()


def _leave_once_saved(world: World, event: Saved) -> None:
    if event.kind is None:
        world.switch(title)


def _offer_to_stay(world: World, event: SaveFailed) -> None:
    if event.kind is None:
        hint = f"{event.reason[:1].upper()}{event.reason[1:]}."
        items = [Item(name, hint=hint) for name in (KEEP_PLAYING, LEAVE_UNSAVED)]
        world.spawn(Menu(items, "The game wasn't saved", dim=True))


def _finish(world: World, event: Finished) -> None:
    quest, (dot, _, health) = world.resource(Quest), world.single(Player, Health)
    if not world.remove(dot, Steering):
        return
    quest.ticks += world.tick
    if event.how == "descended":
        quest.depth, quest.health, quest.most_health = quest.depth + 1, health.now, health.most
        world.play(sounds.DESCEND)
        world.switch(floor, quest, fade=FADE)
        return
    quest.outcome, records = event.how, world.stored(Records)
    world.store(Records(max(records.best, quest.score), records.wins + (event.how == "won")))
    world.delete_save()
    world.stop(sounds.MUSIC, fade=1)
    world.play(sounds.VICTORY if event.how == "won" else sounds.DEFEAT)
    world.get(dot, Animated).hold(0)
    if event.how == "lost":
        world.add(dot, Rotation())
        tween(world, dot, Rotation, 0.4, "out", degrees=-90)
        tween(world, dot, Light, 1, intensity=0)
    world.after(1.2, Ended())
