import weakref
from collections import deque

import numpy as np
import pytest

from engine import Sound, SoundPlayed
from engine.runtime.garbage import Collector
from engine.runtime.resident import resident_meter


class Knot:
    def __init__(self):
        self.itself = self


@pytest.fixture
def collector():
    collector = Collector()
    assert collector.end_frame("first")
    yield collector
    collector.close()


def test_a_frames_garbage_goes_at_its_end(collector):
    knot = weakref.ref(Knot())
    assert not collector.end_frame("first")
    assert knot() is None


def test_a_survivor_goes_at_the_next_scene(collector):
    held = Knot()
    knot = weakref.ref(held)
    collector.end_frame("first")
    del held
    collector.end_frame("first")
    assert knot() is not None
    assert collector.end_frame("second")
    assert knot() is None


def test_survivors_cannot_pile_up_within_one_scene(collector, monkeypatch):
    monkeypatch.setattr("engine.runtime.garbage._GROWTH", 1.01)
    held = [Knot() for _ in range(50_000)]
    knot = weakref.ref(held[0])
    collector.end_frame("first")
    del held
    for _ in range(60):
        collector.end_frame("first")
    assert knot() is None


def test_a_few_survivors_with_large_arrays_cannot_pile_up(collector):
    resident, readings = resident_meter(), []
    for _ in range(400):
        held = Knot()
        held.array = np.ones(1 << 20, np.uint8)
        collector.end_frame("first")
        readings.append(resident())
    slack = collector._most_resident - min(readings)
    assert max(readings) - min(readings) < min(slack + (16 << 20), 250 << 20)


def test_the_history_of_events_is_dropped_when_what_it_holds_has_grown(collector):
    history = deque([SoundPlayed(Sound.synth())])
    for _ in range(20):
        collector.end_frame("first", history)
    assert len(history) == 1
    for _ in range(300):
        history.append(np.ones(1 << 20, np.uint8))
        collector.end_frame("first", history)
    assert len(history) < 250


def test_steady_memory_is_never_collected_whole(collector):
    assert not any(collector.end_frame("first") for _ in range(200))
