"""Snake's scenes: the title, the game itself, and the pause and result menus over it."""

from dataclasses import dataclass, field, replace

from engine import (
    Cancelled,
    Changed,
    Choice,
    Chosen,
    GridMover,
    Image,
    Item,
    Menu,
    Position,
    Sprite,
    Text,
    TileReached,
    World,
    grid_move,
    grow_tail,
    keep_record,
    open_lobby,
    options_screen,
    pause_menu,
    result_menu,
    run_menus,
    tail_follow,
)
from games.snake import art, sounds
from games.snake.looks import THEME, Bar, add_board, add_looks, label
from games.snake.mazes import GRID, MAZES, SIZE, TILE
from games.snake.rules import SPEEDS, Ended, Phase, Round, Setup, add_rules
from games.snake.skin import add_skin
from games.snake.versus import (
    LeftVersus,
    Match,
    NextRound,
    Rematch,
    add_versus,
    is_decided,
    show_winner,
)

MIDDLE = SIZE[0] / 2
RESULT_SECONDS = 1.1
LAP = {(19, 15): "up", (19, 0): "left", (0, 0): "down", (0, 15): "right"}
"""Where the title's snake turns."""


@dataclass(slots=True)
class Records:
    """Kept between runs: the best score for each speed and maze, and the last choice of them."""

    best: dict[str, int] = field(default_factory=dict)
    last: Setup = field(default_factory=Setup)


@dataclass(frozen=True, slots=True)
class Result:
    won: bool
    score: int
    record: int
    """The best score before this game."""


@dataclass(frozen=True, slots=True)
class Preview:
    """Marks the title's small maze, and the best score under it."""


def record_name(setup: Setup) -> str:
    return f"{setup.speed} {setup.maze}"


def best_score(world: World) -> int:
    return world.stored(Records).best.get(record_name(world.resource(Setup)), 0)


def last_setup(world: World) -> Setup:
    last = world.stored(Records).last
    return last if last.speed in SPEEDS and last.maze in MAZES else Setup()


def title(world: World) -> None:
    setup = world.add_resource(last_setup(world))
    add_board(world, "Meadow")
    label(world, "Eat apples. Catch stars. Mind your tail.", MIDDLE, 24, art.MIST)
    world.spawn(Sprite(art.logo()), Position(MIDDLE, 136))
    speeds = Choice("Speed", list(SPEEDS), setup.speed)
    mazes = Choice("Maze", list(MAZES), setup.maze)
    items: list[Item | str] = ["Play", speeds, mazes, "Versus", "Options", "Quit"]
    world.spawn(Menu(items, theme=THEME), Position(172, 294))
    world.spawn(Sprite(Image.solid(148, 164, THEME.border)), Position(386, 294))
    world.spawn(Sprite(Image.solid(144, 160, THEME.panel)), Position(386, 294))
    world.spawn(Preview(), Sprite(art.board(setup.maze, 7)), Position(386, 272))
    world.add(label(world, "", 386, 351, art.GOLD), Preview())
    show_choice(world)

    mover = GridMover(GRID, 5 * TILE, GRID.DIRECTIONS["right"])
    head = world.spawn(mover, Position(*GRID.center((12, 15))))
    for _ in range(11):
        grow_tail(world, head)
    world.on(TileReached, take_lap)
    world.on(Changed, change_choice)
    world.on(Chosen, choose)
    world.add_systems(run_menus, grid_move, tail_follow)
    add_skin(world)
    world.play(sounds.TUNE, loop=True)


def take_lap(world: World, event: TileReached) -> None:
    if event.tile in LAP:
        world.get(event.entity, GridMover).turn(GRID.DIRECTIONS[LAP[event.tile]])


def change_choice(world: World, event: Changed) -> None:
    menu, records = world.get(event.entity, Menu), world.stored(Records)
    records.last = world.add_resource(Setup(menu["Speed"].value, menu["Maze"].value))
    world.store(records)
    show_choice(world)


def show_choice(world: World) -> None:
    world.single(Preview, Sprite)[2].image = art.board(world.resource(Setup).maze, 7)
    world.single(Preview, Text)[2].text = f"Best {best_score(world)}"


def choose(world: World, event: Chosen) -> None:
    """Every menu's items. The pause menu handles its own Resume and Options."""
    match event.item:
        case "Play" | "Play again" | "Restart":
            world.switch(play, world.resource(Setup), fade=0.3)
        case "Options" if world.scene != "paused":
            world.push(options_screen, THEME)
        case "Versus":
            world.push(choose_versus, world.resource(Setup))
        case "On one keyboard":
            world.switch(versus, world.resource(Setup), fade=0.3)
        case "Online":
            open_lobby(world, THEME)
        case "Back":
            world.pop()
        case "Title":
            world.switch(title, fade=0.3)
        case "Quit":
            world.quit()


def play(world: World) -> None:
    setup = world.resource(Setup) if world.has_resource(Setup) else world.add_resource(Setup())
    add_rules(world, setup)
    record = keep_record(world, Records, "best", points, key=record_name(setup), on=[Ended])
    add_looks(world, setup, record)
    world.on(Ended, announce_result)
    world.on(Result, show_result)
    world.add_systems(pause)
    world.play(sounds.TUNE, loop=True)


def points(world: World) -> int:
    return world.resource(Round).score


def pause(world: World) -> None:
    phase = world.resource(Round).phase
    if world.input.pressed("pause") and phase in (Phase.WAITING, Phase.PLAYING):
        world.push(paused, world.resource(Setup))


def paused(world: World) -> None:
    pause_menu(world, "Restart", "Title", theme=THEME)
    world.on(Chosen, choose)


def announce_result(world: World, event: Ended) -> None:
    world.after(RESULT_SECONDS, Result(event.won, points(world), world.resource(Bar).record))


def show_result(world: World, event: Result) -> None:
    world.push(win if event.won else game_over, event, world.resource(Setup))


def game_over(world: World) -> None:
    offer_another_game(world, "Game over")


def win(world: World) -> None:
    offer_another_game(world, "You win!")


def offer_another_game(world: World, heading: str) -> None:
    result, theme = world.resource(Result), replace(THEME, faint=art.GOLD)
    items = "Play again", "Options", "Title"
    result_menu(world, result.score, result.record, *items, title=heading, theme=theme, wait=0)
    world.on(Chosen, choose)
    world.on(Cancelled, lambda world, event: world.switch(title, fade=0.3))


def choose_versus(world: World) -> None:
    hint = "Box the other snake in.\nHead on, the longer wins.\nA star lets you bite."
    items = [Item(words, hint=hint) for words in ("On one keyboard", "Online", "Back")]
    world.spawn(Menu([*items], "Versus", theme=THEME, dim=True))
    world.on(Chosen, choose)
    world.on(Cancelled, lambda world, event: world.pop())
    world.add_systems(run_menus)


def versus(world: World) -> None:
    add_versus(world)
    world.on(NextRound, next_round)
    world.on(Rematch, rematch)
    world.on(LeftVersus, leave_versus)


def online(world: World) -> None:
    """An online match, at the speed and in the maze that the host chose last."""
    world.add_resource(last_setup(world))
    world.add_resource(Match(online=True))
    versus(world)


def next_round(world: World, event: NextRound) -> None:
    if is_decided(world):
        show_winner(world)
    else:
        world.switch(versus, world.resource(Setup), world.resource(Match), fade=0.3)


def rematch(world: World, event: Rematch) -> None:
    match = Match(online=world.resource(Match).online)
    world.switch(versus, world.resource(Setup), match, fade=0.3)


def leave_versus(world: World, event: LeftVersus) -> None:
    if world.resource(Match).online:
        world.quit()
    else:
        world.switch(title, fade=0.3)


def status(world: World) -> dict[str, object]:
    """What a headless run prints."""
    if world.has_resource(Match):
        return {"wins": list(world.resource(Match).wins)}
    if not world.has_resource(Round):
        return {"score": 0} if world.scene == "title" else {}
    game = world.resource(Round)
    return {"score": game.score, "apples": game.apples, "phase": game.phase.name.lower()}
