import math
from dataclasses import dataclass

import pytest

from engine.core.errors import BadType, BadValue, NotFound
from engine.core.world import World
from engine.features.animation.tween import run_tweens
from engine.features.motion.position import Position
from engine.features.scripts.script import Script, ScriptEnded, run_scripts
from engine.features.scripts.steps import Emit, GoTo, Label, Tween, Wait, WaitFor


@dataclass
class Said:
    word: str = ""


@dataclass
class Opened:
    door: int = 0


def running(script, systems=(run_scripts,)):
    world, log = World(), []
    world.add_systems(*systems)
    world.on(Said, lambda world, said: log.append((world.tick, said.word)))
    return world, world.spawn(script, Position()), log


def test_steps_run_in_order_and_the_end_is_reported_once():
    world, entity, log = running(Script([Emit(Said("a")), Wait(0.5)], Emit(Said("b"))))
    world.step(100)
    assert log == [(1, "a"), (31, "b")]
    assert world.events(ScriptEnded) == [ScriptEnded(entity)]


def test_a_loop_keeps_its_period():
    world, _, log = running(Script(Label("top"), Emit(Said()), Wait(0.1), GoTo("top")))
    world.step(600)
    assert [tick for tick, _ in log] == list(range(1, 601, 6))


def test_counted_loops_nest():
    inner = [Label("inner"), Emit(Said("i")), GoTo("inner", times=2)]
    world, _, log = running(Script(Label("outer"), inner, Emit(Said("O")), GoTo("outer", 1)))
    world.step()
    assert "".join(word for _, word in log) == "iiiOiiiO"


def test_wait_for_needs_the_right_channel_and_fields():
    world, _, log = running(Script(WaitFor(Opened, "hall", door=2), Emit(Said())))
    for event, channel in (Opened(2), None), (Opened(1), "hall"), (Opened(2), "hall"):
        world.emit(event, channel)
        world.step()
    assert log == [(3, "")]


def test_an_event_from_a_later_system_is_not_missed():
    def open_door(world):
        if world.tick == 5:
            world.emit(Opened())

    world, _, log = running(Script(WaitFor(Opened), Emit(Said())), (run_scripts, open_door))
    world.step(9)
    assert log == [(6, "")]


def test_an_event_before_its_step_does_not_count():
    world, _, log = running(Script(Wait(1), WaitFor(Opened), Emit(Said())))
    world.after(0.5, Opened())
    world.after(2, Opened())
    world.step(130)
    assert log == [(120, "")]


def test_a_script_hears_the_answer_to_its_own_event():
    world, _, log = running(Script(Emit(Said("open")), WaitFor(Opened), Emit(Said("thanks"))))
    world.on(Said, lambda world, _: world.emit(Opened()))
    world.step(3)
    assert log == [(1, "open"), (2, "thanks")]


@pytest.mark.parametrize("systems", [(run_scripts, run_tweens), (run_tweens, run_scripts)])
def test_a_tween_step_lasts_until_the_tween_has_landed(systems):
    script = Script(Tween(Position, 1, y=9, wait=False), Tween(Position, 0.5, x=7), Emit(Said()))
    world, entity, log = running(script, systems)
    world.step(31)
    assert log == [(31, "")]
    assert world.get(entity, Position).x == 7
    assert 0 < world.get(entity, Position).y < 9


def test_a_script_outlasts_the_entity_it_tweens():
    world, _, log = running(Script(Tween(Position, 0.1, entity=99, x=1), Emit(Said())))
    world.step(7)
    assert log == [(7, "")]


def test_go_to_breaks_off_a_wait():
    script = Script(Wait(99), Emit(Said("long")), Label("skip"), Emit(Said("short")))
    world, _, log = running(script)
    world.step(5)
    script.go_to("skip")
    world.step()
    assert log == [(6, "short")]


def test_a_handler_cannot_change_the_scripts_own_event():
    world, _, log = running(Script(Label("top"), Emit(Said("a")), Wait(0), GoTo("top")))
    world.on(Said, lambda world, said: setattr(said, "word", "b"))
    world.step(2)
    assert log == [(1, "a"), (2, "a")]


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (lambda: Script(Label("start"), Wait(1), GoTo("strat")), NotFound, "mean 'start'"),
        (lambda: Script(Label("a"), Emit(Said()), GoTo("a")), BadValue, "without waiting"),
        (lambda: Script(Label("a"), Label("a")), BadValue, "two labels"),
        (lambda: Script(Said()), BadType, "not a step"),
        (lambda: Script(Wait), BadType, "not a step"),
        (lambda: Wait(-1), BadValue, "duration"),
        (lambda: GoTo("a", -1), BadValue, "whole number"),
        (lambda: WaitFor(Opened()), BadType, "class"),
        (lambda: WaitFor(Opened, dor=1), NotFound, "mean 'door'"),
        (lambda: Tween(Position, 1, z=1), NotFound, "no field"),
        (lambda: Tween(Position, 1, x=1, repeat=math.inf), BadValue, "wait=False"),
    ],
)
def test_mistakes_fail_when_the_script_is_made(make, error, message):
    with pytest.raises(error, match=message):
        make()


def test_an_endless_loop_through_a_counted_jump_fails_rather_than_hangs():
    world, _, _ = running(Script(Label("a"), GoTo("a", times=3), GoTo("a")))
    with pytest.raises(BadValue, match="without waiting"):
        world.step()
