import weakref

import pytest

from engine.runtime.garbage import Collector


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
