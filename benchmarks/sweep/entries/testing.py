"""The helpers for tests, which no page has."""

from engine import Sound, pointer_taken, run_gui
from engine.testing import (
    assert_emitted,
    assert_played,
    check_determinism,
    click,
    drag,
    locate,
    play_script,
    random_inputs,
    run_monkey,
    step_until,
)

from ..scenes import Ping, game_of
from ..timing import linear
from .interface import fill_panel, used


@linear(10, once=True)
def many_widgets(n):
    sim = used(lambda world: fill_panel(world, n), run_gui, taps=())()

    def run():
        click(sim, "Item 0")
        drag(sim, "Item 0", "Item 1")
        return locate(sim.world, "Item 1"), pointer_taken(sim.world)

    return run


@linear(10, once=True)
def many_ticks(n):
    beep = Sound.synth()
    game = game_of(3, lambda world: (world.emit(Ping()), world.play(beep)))

    def run():
        sim = game.simulate()
        play_script(sim, "left " * n)
        step_until(sim, lambda: sim.ticks > 2 * n, 2 * n)
        assert_emitted(sim, Ping), assert_played(sim, beep)
        run_monkey(game, [0], n)
        check_determinism(game, ticks=n // 5, inputs=random_inputs(game))

    return run
