import tracemalloc

from engine.core.input import Input
from engine.runtime.replay.tape import Tape


def tilted(tick):
    partial = ("left", 1 + tick % 61), ("up", 1 + tick // 61 % 59)
    return Input(("left", "up"), (), (), partial, (tick, 0), 0, "", ())


def test_a_stick_that_never_rests_costs_tens_of_bytes_a_tick_and_nothing_is_lost():
    tape, ticks = Tape(), 8 * 1024 + 10
    tracemalloc.start()
    try:
        for tick in range(ticks):
            tape.append(tilted(tick))
        assert tracemalloc.get_traced_memory()[0] < 100 * ticks
    finally:
        tracemalloc.stop()
    for copy in tape, Tape.unpacked(tape.packed()):
        assert [copy[tick] for tick in range(ticks)] == [*map(tilted, range(ticks))]


def test_modifiers_are_kept_and_a_file_may_lack_them():
    tape, given = Tape(), Input(controls=("left",), modifiers=("shift",))
    tape.append(given)
    assert Tape.unpacked(tape.packed())[0] == given
    assert Tape.unpacked(tape.packed()._replace(modifiers=None))[0] == Input(controls=("left",))
