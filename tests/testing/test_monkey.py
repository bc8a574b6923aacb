import re
from itertools import islice

import pytest

from engine import Game
from engine.testing import random_inputs, run_monkey


def game_of(system):
    def level(world):
        world.add_systems(system)

    return Game("Zoo", level, actions={"jump": ["z"], "unbound": []})


def inputs(seed, count=4000):
    return list(islice(random_inputs(game_of(lambda world: None), seed), count))


def test_the_input_follows_the_seed():
    assert inputs(1, 500) == inputs(1, 500) != inputs(2, 500)


def test_every_action_and_device_is_used():
    given = inputs(0)
    pressed = {action for tick in given for action in tick.presses}
    assert pressed == {"left", "right", "up", "down", "action", "pause", "click", "jump"}
    for part in "partial", "wheel", "text", "controls":
        assert any(getattr(tick, part) for tick in given), part
    assert len({tick.mouse for tick in given}) > 100


def test_what_is_held_follows_from_the_presses_and_releases():
    down = set()
    for tick in inputs(3):
        down = down - set(tick.releases) | set(tick.presses)
        assert set(tick.down) == down


def test_a_crash_is_reported_with_a_seed_and_tick_that_repeat_it():
    game = game_of(lambda world: 1 / (not (world.input.held("up") and world.input.held("jump"))))
    with pytest.raises(AssertionError, match="in the scene level: ZeroDivisionError") as first:
        run_monkey(game, seeds=[4, 5])
    assert isinstance(first.value.__cause__, ZeroDivisionError)
    seed, tick = map(int, re.search(r"seeds=\[(\d+)\], ticks=(\d+)", str(first.value)).groups())
    run_monkey(game, [seed], tick - 1)
    with pytest.raises(AssertionError, match=f"seed {seed} on tick {tick},"):
        run_monkey(game, [seed], tick)


def test_a_game_that_quits_is_started_again():
    ticks = []
    game = game_of(lambda world: world.tick == 2 and world.quit())
    run_monkey(game, [0], 5, check=lambda sim: ticks.append(sim.ticks))
    assert ticks == [1, 2, 1, 2, 1]
