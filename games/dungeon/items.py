"""What Dot gains, and what happens when she uses it."""

from collections.abc import Callable
from dataclasses import dataclass

from engine import World
from games.dungeon import effects, sounds
from games.dungeon.board import At, Board
from games.dungeon.cells import steps_between
from games.dungeon.combat import Health, Hurt, Player
from games.dungeon.quest import GOOD, HINT, Quest, say

POTION_HEALS = 8
BOMB_DAMAGE = 8
BOMB_REACH = 4

_FINDS = {
    "gold": "You find {} gold.",
    "potion": "You find a potion.",
    "bomb": "You find a bomb.",
    "map": "You find a map of a floor.",
    "key": "You find a golden key!",
    "meal": "You eat, and feel better.",
    "water": "The cool water heals you.",
    "heart": "A heartstone! You can take more harm.",
    "sword": "A keener sword! You hit harder.",
}


@dataclass(frozen=True, slots=True)
class Gained:
    """Dot gets something: one of the things in her bag, or one that works at once."""

    item: str
    amount: int = 1


@dataclass(frozen=True, slots=True)
class Used:
    """The player asks to use an item from the bag."""

    item: str


def gain(world: World, event: Gained) -> None:
    """Put a find in the bag, or apply it."""
    quest, (_, _, health, at) = world.resource(Quest), world.single(Player, Health, At)
    say(world, _FINDS[event.item].format(event.amount), GOOD)
    effects.puff(world, at.cell, effects.GLITTER)
    if event.item in quest.bag:
        quest.bag[event.item] += event.amount
    elif event.item == "sword":
        quest.power += event.amount
    else:
        health.most += event.amount * (event.item == "heart")
        _heal(world, event.amount)
    is_prize = event.item in ("heart", "sword", "key")
    world.play(sounds.PRIZE if is_prize else sounds.COIN if event.item == "gold" else sounds.FOUND)


def use(world: World, event: Used) -> None:
    """Use up one of an item, unless there is none or it would do nothing."""
    bag = world.resource(Quest).bag
    refusal = USES[event.item](world) if bag[event.item] else f"You have no {event.item}."
    if refusal:
        say(world, refusal)
        world.play(sounds.REFUSED)
    else:
        bag[event.item] -= 1


def _heal(world: World, amount: int) -> None:
    _, _, health, at = world.single(Player, Health, At)
    if healed := min(amount, health.most - health.now):
        health.now += healed
        effects.float_text(world, at.cell, f"+{healed}", "#78cc52")


def _drink(world: World) -> str | None:
    _, _, health = world.single(Player, Health)
    if health.now == health.most:
        return "You aren't hurt."
    _heal(world, POTION_HEALS)
    world.play(sounds.DRINK)
    say(world, "You drink a potion.", GOOD)
    return None


def _set_off_bomb(world: World) -> None:
    board, (_, _, dot) = world.resource(Board), world.single(Player, At)
    for thing, _, at in world.query(Health, At, without=(Player,)):
        if steps_between(at.cell, dot.cell) <= BOMB_REACH and board.shows(at.cell):
            world.emit(Hurt(thing, BOMB_DAMAGE, "The blast hits"))
    world.play(sounds.BLAST)
    effects.puff(world, dot.cell, effects.FLAMES, 160)
    effects.blaze(world, dot.cell)
    effects.shake(world, 10)
    say(world, "Boom! Fire bursts all around you.", GOOD)


def _read_map(world: World) -> str | None:
    board = world.resource(Board)
    if board.seen.all():
        return "You already know this floor."
    board.seen[:] = board.stale = True
    world.play(sounds.PRIZE)
    say(world, "The map shows the whole floor. Zoom out to see it.", HINT)
    return None


USES: dict[str, Callable[[World], str | None]] = {
    "potion": _drink,
    "bomb": _set_off_bomb,
    "map": _read_map,
}
"""By item, which is also the action's name. Each returns why it can't be used, if it can't."""
