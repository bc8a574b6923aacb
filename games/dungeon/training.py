"""Dungeon as the Gymnasium environment `Hesper/Dungeon-v0`. A step is one of Dot's paces."""

import numpy as np
from numpy.typing import NDArray

from engine import World
from games.dungeon import game
from games.dungeon.board import At, Blocks, Board, Walker
from games.dungeon.combat import Health, Player
from games.dungeon.quest import Quest
from games.dungeon.rules import Button, Door, Holds, Pickup, Stairs, Treasure
from games.dungeon.scenes import floor
from games.dungeon.spikes import Lever, Spikes

REACH = 7
SIDE = 2 * REACH + 1
THINGS = (Blocks, Walker, Door, Pickup, Holds, Button, Lever, Stairs, Treasure)
BAG = ("potion", "bomb", "map", "key")


def state(world: World) -> NDArray[np.float32]:
    """12 planes of the 15×15 cells round Dot, flattened; then her health, depth, power and bag.

    The planes are the cells that she has seen, the rock among those, raised spikes, and each of
    `THINGS`. Creatures count only while they are in sight.
    """
    board, quest = world.resource(Board), world.resource(Quest)
    _, _, dot, health = world.single(Player, At, Health)
    (x, y), planes = dot.cell, np.zeros((3 + len(THINGS), SIDE, SIDE), np.float32)
    left, top = x - REACH, y - REACH
    around = np.s_[max(top, 0) : top + SIDE, max(left, 0) : left + SIDE]
    seen, row, column = board.seen[around], max(-top, 0), max(-left, 0)
    planes[:2, row : row + len(seen), column : column + seen.shape[1]] = (
        seen,
        seen & board.solid[around],
    )
    raised = [(0, spikes, at) for _, spikes, at in world.query(Spikes, At) if spikes.up]
    groups = raised, *(world.query(kind, At) for kind in THINGS)
    for plane, rows in enumerate(groups, 2):
        for thing, _, at in rows:
            x, y = at.cell
            if 0 <= x - left < SIDE and 0 <= y - top < SIDE:
                known = board.visible if world.has(thing, Walker) else board.seen
                planes[plane, y - top, x - left] = known[y, x]
    facts = health.now, health.most, quest.depth, quest.power, *(quest.bag[name] for name in BAG)
    return np.concatenate((planes.ravel(), facts), dtype=np.float32)


def is_over(world: World) -> bool:
    return bool(world.resource(Quest).outcome)


ENVIRONMENT = {
    "game": game,
    "scene": floor,
    "state": state,
    "done": is_over,
    "actions": ["-", "right", "down", "left", "up", "potion", "bomb", "map"],
    "tap": ["potion", "bomb", "map"],
    "frame_skip": 8,
}
