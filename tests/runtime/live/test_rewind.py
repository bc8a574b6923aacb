from dataclasses import dataclass
from itertools import islice
from random import Random

import numpy as np

from engine import Game
from engine.runtime.live import keyframes
from engine.runtime.live.rewind import SPAN, Rewinder
from engine.runtime.recorder import Recorder
from engine.runtime.saves.disk import Disk
from engine.testing import check_replay, random_inputs
from tests.time_travel import museum


@dataclass(slots=True)
class Holder:
    held: object


def play(recorder, rewinder, ticks):
    for _ in range(ticks):
        recorder.step()
        rewinder.note()


def test_rewinding_gives_each_past_state_and_the_recording_stays_valid(tmp_path):
    game, random = museum().game, Random(4)
    recorder, inputs = Recorder(game), random_inputs(game, 4)
    rewinder, history = Rewinder(recorder), [recorder.sim.digest()]
    for _ in range(12):
        for given in islice(inputs, random.randrange(1, 90)):
            recorder.step(given)
            rewinder.note()
            history.append(recorder.sim.digest())
        ticks = random.randrange(50)
        rewinder.back(ticks)
        del history[max(1, len(history) - ticks) :]
        assert recorder.sim.digest() == history[-1]
    recorder.save(tmp_path / "run.replay")
    assert check_replay(game, tmp_path / "run.replay").digest() == history[-1]


def test_it_reaches_thirty_seconds_and_forgets_what_is_much_older():
    recorder = Recorder(Game("Empty", lambda world: None), digests=False)
    rewinder = Rewinder(recorder)
    play(recorder, rewinder, 3 * SPAN)
    rewinder.back(10 * SPAN)
    assert 1.5 * SPAN < recorder.sim.ticks <= 2 * SPAN


def test_large_snapshots_are_taken_less_often_and_stay_within_the_memory(monkeypatch):
    monkeypatch.setattr(keyframes, "MEMORY", 2**20)
    game = Game("Large", lambda world: world.spawn(Holder(np.zeros(100_000, np.uint8))))
    recorder = Recorder(game, digests=False)
    rewinder = Rewinder(recorder)
    play(recorder, rewinder, 2 * SPAN)
    assert rewinder.keyframes.size <= 2**20
    assert rewinder.reach > 0.85 * SPAN


def test_a_key_that_is_held_now_stays_held():
    recorder = Recorder(museum().game)
    rewinder = Rewinder(recorder)
    play(recorder, rewinder, 30)
    recorder.sim.hold("right")
    play(recorder, rewinder, 5)
    rewinder.back(20)
    play(recorder, rewinder, 1)
    assert recorder.sim.world.input.held("right")


def test_ticks_that_are_played_again_write_nothing(data_folder):
    recorder = Recorder(museum().game, disk=Disk(museum().game))
    rewinder = Rewinder(recorder)
    recorder.sim.tap("save")
    play(recorder, rewinder, 10)
    recorder.sim.disk.flush()
    (data_folder / "museum" / "save.save").unlink()
    rewinder.back(5)
    recorder.sim.disk.flush()
    assert recorder.sim.world.has_save()
    assert not (data_folder / "museum" / "save.save").exists()


def test_a_game_that_cannot_be_snapshotted_plays_on_and_the_field_is_named():
    recorder = Recorder(Game("Callback", lambda world: world.spawn(Holder(print))))
    rewinder = Rewinder(recorder)
    play(recorder, rewinder, 5)
    rewinder.back(3)
    assert recorder.sim.ticks == 5
    assert "Holder.held" in rewinder.keyframes.problem
