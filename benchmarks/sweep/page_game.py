"""The game that the sweep builds for the web. It draws ever more, and then times the entries."""

import json
import sys
from dataclasses import astuple, replace

from engine import Game, Position, Sprite, Text, Velocity, move

from .entries import assets, calls, components, interface, plain_esper, simulations, tiles, world
from .scenes import DOT, spot
from .timing import ENTRIES, measure

TOPICS = assets, calls, components, interface, plain_esper, simulations, tiles, world
SMALL, FRAMES = 20, 9
LOOKS = {
    "sprites": lambda i: [Sprite(DOT), Velocity(1, 1)],
    "texts": lambda i: [Text(f"{i}"), Velocity(1, 1)],
    "batches": lambda i: [Sprite(DOT, layer=i, multiply=i % 20 == 0)],
}


def grow(world):
    stage, frame = divmod(world.tick - 1, FRAMES)
    if (stage, frame) == (3 * len(LOOKS), 0):
        # The build tries the game out too, and mustn't run them.
        for entry in ENTRIES if sys.platform == "emscripten" else ():
            # A page is slower, so its sizes are smaller.
            timing = measure(entry, max(entry.small // 4, min(entry.small, 3)))
            print(json.dumps(astuple(replace(timing, name=f"page/{entry.name}"))))
    elif not frame and stage < 3 * len(LOOKS):
        for (entity,) in world.query():
            world.despawn(entity)
        for i in range(SMALL * 10 ** (stage % 3)):
            world.spawn(Position(*spot(i)), *[*LOOKS.values()][stage // 3](i))


def scene(world):
    world.add_systems(grow, move)


game = Game("Sweep", scene)
