"""Invaders as the Gymnasium environment `Hesper/Invaders-v0`."""

from engine import Position, World
from games.invaders import game
from games.invaders.aliens import ROWS
from games.invaders.parts import HEIGHT, WIDTH, Bolt, Bomb, Player, Rack, Round, Saucer
from games.invaders.rules import add_rules, may_fire
from games.invaders.scenes import ask_player, play

_PLACES = {Player: 0, Bolt: 3, Saucer: 6}
_BOMBS = 9


def state(world: World) -> list[float]:
    """46 numbers, mostly from 0 to 1.

    The player, the bolt, the saucer and the three bombs each give a 1 and their x and y, or three
    0s. Then come the rack's x, height and step, its pause, the lives and whether firing would work,
    and for each column the share of its aliens that live and the y of the lowest.
    """
    values = [0.0] * (_BOMBS + 9)
    for kind, place in _PLACES.items():
        for _, _, at in world.query(kind, Position):
            values[place : place + 3] = 1, at.x / WIDTH, at.y / HEIGHT
    for _, bomb, at in world.query(Bomb, Position):
        place = _BOMBS + 3 * bomb.kind.value
        values[place : place + 3] = 1, at.x / WIDTH, at.y / HEIGHT
    rack, lives = world.resource(Rack), world.resource(Round).lives
    values += rack.x / WIDTH, rack.height / HEIGHT, rack.dx / 3, rack.frozen / 16
    values += lives / 4, may_fire(world)
    for column in rack.columns:
        values += len(column) / ROWS, world.get(column[0], Position).y / HEIGHT if column else 0
    return values


def plain(world: World) -> None:
    """The same game on black, with no sky, score bar, explosions or sound. It steps sooner."""
    world.add_systems(ask_player)
    add_rules(world)


def is_over(world: World) -> bool:
    return not world.resource(Round).lives


ENVIRONMENT = {
    "game": game,
    "scene": play,
    "state": state,
    "done": is_over,
    "actions": ["-", "action", "right", "left", "right+action", "left+action"],
    "tap": ["action"],
}
