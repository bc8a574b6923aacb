"""Spikes, and the four-position lever that controls them over a channel."""

from dataclasses import dataclass

from engine import Animated, Sprite, World
from games.dungeon import art, effects, sounds
from games.dungeon.board import At, Board, Bumped, Stepped
from games.dungeon.cells import center
from games.dungeon.combat import Hurt, Player, hurt_cell
from games.dungeon.quest import HINT, say

PERIOD = 60
WARNING = 14
"""Ticks for which the points show before they rise."""
DAMAGE = 3

CYCLING, STUCK_UP, STUCK_DOWN, CYCLING_AGAIN = range(4)

_CAUSE = "The spikes stab"
_HEARD = (
    "Somewhere, spikes start to rise and fall.",
    "Somewhere, spikes lock upright.",
    "Somewhere, spikes sink and stay down.",
    "Somewhere, spikes start to rise and fall.",
)


@dataclass(slots=True)
class Spikes:
    """They hurt whatever steps on them while they are up, or stands there as they rise."""

    up: bool = False
    ticks_left: int | None = PERIOD
    """Until they switch; None while they are stuck."""

    def safe_for(self, ticks: int) -> bool:
        """Whether they are down and will stay down for that long."""
        return not self.up and (self.ticks_left is None or self.ticks_left > ticks)


@dataclass(slots=True)
class Lever:
    """Each pull moves it on to the next position, which it sends as a Control."""

    channel: str
    position: int = STUCK_UP


@dataclass(frozen=True, slots=True)
class Control:
    """Sets the spikes on its channel. 0 and 3: cycling from down; 1: up; 2: down."""

    position: int


def cycle_spikes(world: World) -> None:
    """Switch all spikes that aren't stuck once a second."""
    for entity, spikes in world.query(Spikes):
        if spikes.ticks_left is not None:
            spikes.ticks_left -= 1
            if not spikes.ticks_left:
                spikes.ticks_left = PERIOD
                _set(world, entity, spikes, not spikes.up)
            elif spikes.ticks_left == WARNING and not spikes.up:
                world.get(entity, Animated).play("warning")


def obey_control(world: World, event: Control) -> None:
    """Set the spikes that listen on the event's channel. An unknown position does nothing."""
    if CYCLING <= event.position <= CYCLING_AGAIN:
        for entity, spikes in world.listeners(Spikes):
            spikes.ticks_left = None if event.position in (STUCK_UP, STUCK_DOWN) else PERIOD
            _set(world, entity, spikes, event.position == STUCK_UP)


def step_on_spikes(world: World, event: Stepped) -> None:
    """Hurt a walker that steps on raised spikes."""
    if (spikes := world.find(event.thing, Spikes)) and spikes.up:
        world.emit(Hurt(event.walker, DAMAGE, _CAUSE))


def pull_lever(world: World, event: Bumped) -> None:
    """Move a lever that Dot walks into."""
    if (lever := world.find(event.thing, Lever)) and world.has(event.walker, Player):
        lever.position = (lever.position + 1) % len(art.LEVER)
        world.get(event.thing, Sprite).image = art.LEVER[lever.position]
        world.emit(Control(lever.position), lever.channel)
        world.play(sounds.CLUNK)
        effects.shake(world, 2)
        say(world, f"Clunk! {_HEARD[lever.position]}", HINT)


def _set(world: World, entity: int, spikes: Spikes, up: bool) -> None:
    was_up, spikes.up = spikes.up, up
    world.get(entity, Animated).play("rising" if up else "sinking" if was_up else "down")
    if up and not was_up:
        cell = world.get(entity, At).cell
        hurt_cell(world, cell, DAMAGE, _CAUSE)
        if world.resource(Board).shows(cell):
            world.play(sounds.SPIKES, at=center(cell))
