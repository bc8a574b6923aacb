"""Online play's rollback, in the sample games as their bots play them."""

from collections import deque
from dataclasses import replace
from importlib import import_module

from benchmarks.work import Work

PLAYED = 900


def wrong_hesper(n, name):
    """Every input comes n ticks late and was guessed wrongly, so each frame runs n ticks again.

    A frame has the restore, the ticks, the new snapshots, and a digest once a second.
    """
    from engine.runtime.net.timeline import Timeline
    from engine.runtime.recorder import Recorder

    game = import_module(f"games.{name}").game
    truth, recorder = game.simulate(seed=1), Recorder(game, seed=1, digests=False)
    truth.autoplay(PLAYED)
    recorder.sim.autoplay(PLAYED)
    timeline, on_the_way = Timeline(recorder), deque()

    def play_on():
        truth.ask_bot()
        # No guess has a key in it, and the games ignore this one.
        given = replace(truth.controls.next_input(), controls=("f1",))
        truth.advance(given)
        on_the_way.append(given)
        timeline.step()

    def frame():
        # A frame that is timed finds this done.
        refill()
        given, before = on_the_way.popleft(), timeline.ticks_repeated
        timeline.give(0, given)
        for seat in range(1, game.players):
            timeline.give(seat, timeline.logs[seat].guess)
        timeline.correct()
        if timeline.ticks_repeated - before < n:
            raise RuntimeError(f"{name} ran only {timeline.ticks_repeated - before} ticks again.")

    def refill():
        while len(on_the_way) < n:
            play_on()

    return Work(frame, list, tidy=refill, lasts=600)
