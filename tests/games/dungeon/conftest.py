from textwrap import dedent

import pytest

from games.dungeon import game
from games.dungeon.floors import Plan
from games.dungeon.level import open_level
from games.dungeon.quest import Quest


@pytest.fixture
def drawn():
    """Starts a floor drawn as text. Every sign in `wired` is on the channel "a"."""

    def start(text, wired="", **quest):
        rows = dedent(text).split()
        cells = [(x, y) for y, row in enumerate(rows) for x, s in enumerate(row) if s in wired]
        plan = Plan(rows, dict.fromkeys(cells, "a"))
        return game.simulate(1, lambda world: open_level(world, plan), resources=[Quest(**quest)])

    return start
