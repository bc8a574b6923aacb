"""The scenes of Versus, which are the same on one keyboard and online."""

from dataclasses import dataclass, replace

from engine import Cancelled, Chosen, Item, Menu, World, pause_menu, run_menus
from games.snake import art, sounds
from games.snake.duel import ROUNDS_TO_WIN, Duel, RoundOver, add_duel
from games.snake.duel_looks import COLOURS, NAMES, add_duel_looks, announce, finish
from games.snake.looks import THEME
from games.snake.rules import Setup

RESULT_SECONDS = 1.7


@dataclass(frozen=True, slots=True)
class Match:
    """The rounds that each player has won."""

    wins: tuple[int, ...] = (0, 0)
    online: bool = False


@dataclass(frozen=True, slots=True)
class NextRound:
    pass


@dataclass(frozen=True, slots=True)
class Rematch:
    pass


@dataclass(frozen=True, slots=True)
class LeftVersus:
    """The first player has had enough. scenes.py knows the way out."""


def add_versus(world: World) -> None:
    """One round, with the score so far."""
    setup, match = world.resource(Setup, Setup()), world.resource(Match, Match())
    add_duel(world, setup)
    add_duel_looks(world, setup.maze, match.wins, match.online)
    world.on(RoundOver, score)
    world.add_systems(pause)
    world.play(sounds.TUNE, loop=True)


def score(world: World, event: RoundOver) -> None:
    match = world.resource(Match)
    wins = tuple(won + (player == event.winner) for player, won in enumerate(match.wins))
    world.add_resource(replace(match, wins=wins))
    finish(world, event, wins)
    world.after(RESULT_SECONDS, NextRound())


def is_decided(world: World) -> bool:
    return max(world.resource(Match).wins) >= ROUNDS_TO_WIN


def show_winner(world: World) -> None:
    announce(world, "")
    world.stop(sounds.TUNE, fade=0.3)
    world.push(match_over, world.resource(Match))


def pause(world: World) -> None:
    if any(keys.pressed("pause") for keys in world.inputs) and not world.resource(Duel).is_over:
        world.push(versus_paused, world.resource(Match))


def versus_paused(world: World) -> None:
    pause_menu(world, "Leave", theme=THEME)
    world.on(Chosen, choose)
    if world.resource(Match).online:
        world.add_systems(resume_for_guest)


def resume_for_guest(world: World) -> None:
    """Menus are the host's to work, but either player may end a pause."""
    if world.inputs[1].pressed("pause") or world.inputs[1].pressed("action"):
        world.pop()


def match_over(world: World) -> None:
    match = world.resource(Match)
    winner = match.wins.index(ROUNDS_TO_WIN)
    hint = f"{max(match.wins)} rounds to {min(match.wins)}" + "\nGreen chooses" * match.online
    items = [Item("Rematch", hint=hint), Item("Leave", hint=hint)]
    theme = replace(THEME, accent=COLOURS[winner], faint=art.GOLD)
    world.spawn(Menu([*items], f"{NAMES[winner]} wins!", theme=theme, dim=True))
    world.play(sounds.FANFARE)
    world.on(Chosen, choose)
    world.on(Cancelled, lambda world, event: world.pop(LeftVersus()))
    world.add_systems(run_menus)


def choose(world: World, event: Chosen) -> None:
    if event.item in ("Rematch", "Leave"):
        world.pop(Rematch() if event.item == "Rematch" else LeftVersus())
