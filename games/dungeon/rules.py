"""Doors, chests, buttons, stairs and things to pick up: components, and the events they answer."""

from dataclasses import dataclass
from typing import Literal

from engine import Animated, World
from games.dungeon import effects, sounds
from games.dungeon.board import At, Board, Bumped, Stepped, remove, unblock
from games.dungeon.combat import Player
from games.dungeon.items import Gained
from games.dungeon.light import Charted
from games.dungeon.quest import HINT, Finished, Quest, say


@dataclass(frozen=True, slots=True)
class Pickup:
    """Dot gains this by stepping on it."""

    gives: Gained


@dataclass(frozen=True, slots=True)
class Holds:
    """Dot gains these, once, by walking into it."""

    gives: tuple[Gained, ...]


@dataclass(frozen=True, slots=True)
class Door:
    """Shut until it gets what it needs."""

    needs: Literal["push", "key", "signal"] = "push"


@dataclass(frozen=True, slots=True)
class Button:
    """Sends Pressed on its channel when it is first stepped on."""

    channel: str


@dataclass(frozen=True, slots=True)
class Stairs:
    """Leads to the next floor."""


@dataclass(frozen=True, slots=True)
class Treasure:
    """Wins the game, once no Guardian is left."""


@dataclass(frozen=True, slots=True)
class Guardian:
    """Keeps the treasure from being taken while it lives."""


@dataclass(frozen=True, slots=True)
class Pressed:
    """A button went down. Doors on its channel open."""


def pick_up(world: World, event: Stepped) -> None:
    """Give Dot what she steps on."""
    if (pickup := world.find(event.thing, Pickup)) and world.has(event.walker, Player):
        world.emit(pickup.gives)
        remove(world, event.thing)


def empty_container(world: World, event: Bumped) -> None:
    """Give Dot what a chest or fountain holds."""
    if world.has(event.walker, Player) and (holds := world.find(event.thing, Holds)):
        _spend(world, event.thing, Holds)
        for gained in holds.gives:
            world.emit(gained)


def try_door(world: World, event: Bumped) -> None:
    """Open a door that Dot walks into, or tell her what it needs."""
    door, bag = world.find(event.thing, Door), world.resource(Quest).bag
    if not (door and world.has(event.walker, Player)):
        return
    if door.needs == "push":
        _open(world, event.thing)
    elif door.needs == "key" and bag["key"]:
        bag["key"] -= 1
        say(world, "The key turns.", HINT)
        _open(world, event.thing)
    else:
        locked = "Locked. Its key is on this floor."
        say(world, locked if door.needs == "key" else "A blue button lifts this gate.", HINT)
        world.play(sounds.REFUSED)


def press_button(world: World, event: Stepped) -> None:
    """Send a button's signal when Dot steps on it."""
    if (button := world.find(event.thing, Button)) and world.has(event.walker, Player):
        _spend(world, event.thing, Button)
        world.emit(Pressed(), button.channel)
        world.play(sounds.CLUNK)
        effects.shake(world, 3)
        say(world, "Click. Somewhere, a gate rattles up.", HINT)


def open_on_signal(world: World, event: Pressed) -> None:
    """Open the doors that listen on the button's channel."""
    for door, _ in world.listeners(Door):
        _open(world, door)


def take_stairs(world: World, event: Stepped) -> None:
    """End the floor when Dot steps on the stairs."""
    if world.has(event.thing, Stairs) and world.has(event.walker, Player):
        world.emit(Finished("descended"))


def take_treasure(world: World, event: Bumped) -> None:
    """End the game when Dot reaches the unguarded treasure."""
    if world.has(event.thing, Treasure) and world.has(event.walker, Player):
        if world.count(Guardian):
            say(world, "It won't move while the Warden stands.", HINT)
            world.play(sounds.REFUSED)
        else:
            effects.puff(world, world.get(event.thing, At).cell, effects.FLAMES, 240)
            world.emit(Finished("won"))


def _open(world: World, door: int) -> None:
    unblock(world, door)
    _spend(world, door, Door)
    world.play(sounds.DOOR)


def _spend(world: World, thing: int, kind: type) -> None:
    """Show a thing as open, and take away the component that made it matter."""
    world.remove(thing, kind)
    world.remove(thing, Charted)
    world.get(thing, Animated).play("open")
    world.resource(Board).stale = True
