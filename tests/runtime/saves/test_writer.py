"""Two open copies of one game."""

from dataclasses import dataclass, field

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import Settings
from engine.runtime.saves.merge import Merge
from engine.runtime.saves.writer import SPARES
from tests.runtime.saves.shop import Best, Memory, look, opened, settle, till


@pytest.mark.parametrize("pause", [0, 40])
@pytest.mark.parametrize("scores", [(900, 10), (10, 900)])
def test_the_best_of_two_copies_remains_however_soon_the_second_ends(scores, pause):
    copies = opened(), opened()
    for copy, till(copy).coins in zip(copies, scores, strict=True):
        settle(copy, pause)
        copy.sim.stage.end()
    assert opened().sim.world.stored(Best) == Best(900)


def test_a_value_that_was_read_long_ago_does_not_undo_the_other_copys():
    storage = Memory()
    one, two = opened(storage), opened(storage)
    read_at_the_start = two.sim.world.stored(Best).ore
    one.sim.world.store(Best(900))
    settle(one)
    two.sim.world.push(lambda world: None)
    look(two)
    two.sim.world.store(Best(max(read_at_the_start, 10)))
    settle(two)
    assert two.sim.world.stored(Best) == opened(storage).sim.world.stored(Best) == Best(900)


def test_a_copy_that_has_read_the_others_value_may_lower_it():
    storage = Memory()
    one, two = opened(storage), opened(storage)
    one.sim.world.store(Best(900))
    settle(one)
    look(two)
    two.sim.world.store(Best(two.sim.world.stored(Best).ore - 100))
    settle(two)
    assert opened(storage).sim.world.stored(Best) == Best(800)
    assert len(storage.blobs) == 1


def test_settings_are_merged_on_disk_but_do_not_reach_the_other_window():
    storage = Memory()
    one, two = opened(storage), opened(storage)
    one.sim.world.store(Settings(fullscreen=True))
    settle(one)
    for volume in (0.5, 0.7):
        look(two)
        two.sim.world.store(Settings(volume))
        settle(two)
        assert two.sim.world.stored(Settings) == Settings(volume)
    assert opened(storage).sim.world.stored(Settings) == Settings(0.7, fullscreen=True)


@pytest.mark.parametrize("pause", [1, 40])
def test_the_other_copys_save_and_checkpoint_are_kept_in_slots_of_their_own(pause):
    one, two = opened(), opened()
    for copy, till(copy).coins in ((one, 1), (two, 2)):
        settle(copy, pause)
        copy.sim.tap("down")
        copy.sim.tap("up")
        settle(copy)
    world = (later := opened()).sim.world
    assert [world.stored(Best, slot).ore for slot in ("one-conflict-1", "one")] == [1, 2]
    for slot, coins in (("save-conflict-1", 1), ("save", 2)):
        later.sim.world.load(slot)
        later.step()
        assert till(later).coins == coins


def test_a_save_that_was_loaded_is_no_conflict_and_one_that_was_not_outlives_deleting():
    storage = Memory()
    one, two = opened(storage), opened(storage)
    one.sim.world.save("a")
    one.sim.world.save("b")
    settle(one)
    look(two)
    two.sim.world.load("a")
    two.sim.world.save("a")
    two.sim.world.delete_save("b")
    settle(two)
    look(one)
    assert sorted(slot.name for slot in one.sim.world.slots()) == ["a", "b-conflict-1"]


def test_two_copies_that_keep_saving_leave_a_bounded_number_of_files():
    storage = Memory()
    copies = opened(storage), opened(storage)
    for copy in copies * 12:
        copy.sim.world.save()
        settle(copy)
    assert len(storage.blobs) == 1 + 2 * SPARES


@dataclass(frozen=True)
class Profile:
    best: dict = field(default_factory=dict)
    lap: float = 60.0
    stars: list = field(default_factory=lambda: [0, 0])
    table: list = field(default_factory=list)
    badges: set = field(default_factory=set)
    name: str = ""


def test_a_merge_takes_each_copys_changes_part_by_part():
    ours = Profile({"a": 5, "b": 1}, 50.0, [3, 0], [("me", 1)], {"x"})
    theirs = Profile({"a": 9, "c": 2}, 40.0, [0, 2], [("you", 2)], {"y"}, "Zoë")
    assert Merge(Profile(), ours, theirs).value == Profile(
        {"a": 9, "b": 1, "c": 2}, 40.0, [3, 2], [("me", 1), ("you", 2)], {"x", "y"}, "Zoë"
    )
    assert Merge(Best(np.zeros(2)), Best(np.ones(2)), Best(np.full(2, 2))).clashed


def test_the_other_copys_file_is_kept_where_a_merge_must_choose():
    storage = Memory()
    one, two = opened(storage), opened(storage)
    one.sim.world.store(Profile(name="Ann"))
    settle(one)
    [(name, (_, theirs))] = storage.blobs.items()
    two.sim.world.store(Profile(name="Bo"))
    settle(two)
    assert storage.read(f"{name}.conflict-1") == theirs
    assert opened(storage).sim.world.stored(Profile).name == "Bo"


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 99), st.sampled_from([0, 1, 31]))))
def test_no_order_of_scores_among_three_copies_loses_the_best(moves):
    storage = Memory()
    copies = [opened(storage) for _ in range(3)]
    for which, score, ticks in moves:
        world = copies[which].sim.world
        world.store(Best(max(world.stored(Best).ore, score)))
        settle(copies[which], ticks)
    for copy in copies:
        copy.sim.stage.end()
    assert opened(storage).sim.world.stored(Best).ore == max((m[1] for m in moves), default=0)
