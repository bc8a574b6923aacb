"""What the entries share."""

from dataclasses import dataclass
from itertools import count
from math import isqrt

from engine import Game, Image, Position, Sprite, Velocity, World, standard_systems
from engine.render.painter import Painter

DOT = Image.circle(4)
GAP = 20
SERIALS = count()
"""Numbers that make an asset new, so that no cache has it."""


@dataclass
class Mark:
    value: int = 0


@dataclass(frozen=True)
class Ping:
    value: int = 0


def spot(i):
    """The places of a square that grows, so that each entity has as many neighbours at any n."""
    ring = isqrt(i)
    along = i - ring * ring
    return float(GAP * min(along, ring)), float(GAP * min(2 * ring - along, ring))


def world_of(n, parts=lambda: ()):
    """A world whose entities are numbered from 1 to n."""
    world = World()
    for i in range(n):
        world.spawn(Position(*spot(i)), *parts())
    return world


def _scene(world):
    _fill(world)


def game_with(fill, **options):
    """A game that can be saved, until the next is made: a save finds its scene by name."""
    global _fill
    _fill = fill
    return Game("Sweep", _scene, **options)


def game_of(n, *systems, **options):
    """A game of n drawn entities that move."""

    def scene(world):
        for i in range(n):
            world.spawn(Position(*spot(i)), Velocity(1, 1), Sprite(DOT), Mark(i))
        world.add_systems(*systems, standard_systems)

    return game_with(scene, **options)


def each(n, call):
    """What calls with each number from 1 to n."""
    return lambda: [call(i) for i in range(1, n + 1)]


def frames_of(sim):
    """What runs a tick, and makes its picture as far as the arrays that GL is given."""
    painter = Painter()

    def frame():
        sim.step()
        return sim.frame(painter, 0.5)

    return frame
