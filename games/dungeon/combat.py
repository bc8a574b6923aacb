"""Health, harm and death, which are the same for Dot, monsters and barrels."""

from dataclasses import dataclass

from engine import Cell, World
from games.dungeon import effects, sounds
from games.dungeon.board import At, Board, remove, things_at
from games.dungeon.cells import center
from games.dungeon.quest import BAD, GOOD, Finished, Quest, say


@dataclass(slots=True)
class Health:
    """What a thing can take before it dies. Dot's is in half hearts."""

    now: int
    most: int


@dataclass(frozen=True, slots=True)
class Named:
    """What the log calls a monster."""

    name: str


@dataclass(frozen=True, slots=True)
class Player:
    """Marks Dot."""


@dataclass(frozen=True, slots=True)
class Hurt:
    """Harm comes to a thing. `cause` starts a sentence: "The skeleton hits"."""

    thing: int
    amount: int
    cause: str


@dataclass(frozen=True, slots=True)
class Died:
    """A thing other than Dot has run out of health. It goes once this has been heard."""

    thing: int


def hurt_cell(world: World, cell: Cell, amount: int, cause: str) -> None:
    """Hurt whatever in the cell has health."""
    for thing in things_at(world, cell, Health):
        world.emit(Hurt(thing, amount, cause))


def take_harm(world: World, event: Hurt) -> None:
    """Lower a thing's health, show it, and announce a death."""
    health = world.find(event.thing, Health)
    if health is None or not health.now:
        return
    health.now = max(0, health.now - event.amount)
    cell, is_dot = world.get(event.thing, At).cell, world.has(event.thing, Player)
    if world.resource(Board).shows(cell):
        world.play(sounds.OUCH if is_dot else sounds.HIT, at=center(cell))
        effects.flash(world, event.thing)
        if is_dot or world.has(event.thing, Named):
            effects.puff(world, cell, effects.CHIPS)
            effects.float_text(world, cell, str(event.amount), BAD if is_dot else "white")
    if is_dot:
        effects.shake(world, 3 + event.amount)
        say(world, f"{event.cause} you for {event.amount}.", BAD)
    if not health.now:
        world.emit(Finished("lost") if is_dot else Died(event.thing))


def clear_away(world: World, event: Died) -> None:
    """Remove the dead in a puff of dust. It is the last to hear of a death."""
    cell, named = world.get(event.thing, At).cell, world.find(event.thing, Named)
    if world.resource(Board).shows(cell):
        world.play(sounds.SLAIN, at=center(cell))
        effects.puff(world, cell, effects.DUST, 20)
        effects.shake(world, 2)
        if named:
            effects.burn_away(world, event.thing)
            world.resource(Quest).slain += 1
            say(world, f"The {named.name} is slain.", GOOD)
    remove(world, event.thing)
