from dataclasses import dataclass

import pytest

from engine import BadType, BadValue, Game, NotFound
from engine.testing import play_script, step_until


@dataclass(frozen=True, slots=True)
class Seen:
    down: tuple[str, ...]
    presses: tuple[str, ...]


def watch(world):
    world.emit(Seen(world.input.down, world.input.presses))
    if world.input.pressed("pause"):
        world.quit()


def level(world):
    world.add_systems(watch)


game = Game("Watch", level, bot=lambda world: ["up"])


def test_an_action_stays_down_across_the_steps_that_hold_it():
    sim = game.simulate()
    play_script(sim, "right:2 right+up:1 up:1 -:1")
    assert sim.events(Seen) == [
        Seen(("right",), ("right",)),
        Seen(("right",), ()),
        Seen(("right", "up"), ("up",)),
        Seen(("up",), ()),
        Seen((), ()),
    ]


def test_each_tap_is_a_press_of_its_own():
    sim = game.simulate()
    play_script(sim, "action action\n action:2 action -")
    presses = [bool(seen.presses) for seen in sim.events(Seen)]
    assert presses == [True, True, True, False, True, False]


def test_a_script_lets_go_at_its_end():
    sim = game.simulate()
    play_script(sim, "left:3")
    sim.step()
    assert sim.events(Seen)[-1] == Seen((), ())


@pytest.mark.parametrize(
    ("step", "error"), [("rihgt", NotFound), ("up:0", BadValue), ("up:x", BadValue)]
)
def test_a_script_with_a_mistake_runs_no_tick(step, error):
    sim = game.simulate()
    with pytest.raises(error, match=step):
        play_script(sim, f"left:5 {step}")
    assert sim.ticks == 0


def test_step_until_counts_the_ticks_and_may_use_the_whole_limit(world):
    assert step_until(world, lambda: world.tick == 7, limit=7) == 7
    assert step_until(world, lambda: world.tick == 7) == 0


def test_step_until_gives_up_with_the_scene_and_status():
    sim = game.simulate()
    with pytest.raises(AssertionError, match=r"after 9 ticks. The scene is level, with \{'score'"):
        step_until(sim, lambda: False, limit=9)
    assert sim.ticks == 9


def test_step_until_notices_that_the_game_has_quit():
    sim = game.simulate()
    sim.tap("pause")
    with pytest.raises(AssertionError, match="quit after 1 ticks"):
        step_until(sim, lambda: False)


def test_the_bot_can_do_the_playing():
    sim = game.simulate()
    assert step_until(sim, lambda: sim.world.input.held("up"), bot=True) == 1


@pytest.mark.parametrize("condition", [True, lambda world: True])
def test_a_condition_takes_no_arguments(world, condition):
    with pytest.raises(BadType, match="lambda: "):
        step_until(world, condition)
