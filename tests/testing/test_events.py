from dataclasses import dataclass

import pytest

from engine import NotFound, Sound
from engine.testing import assert_emitted, assert_played


@dataclass(frozen=True, slots=True)
class Scored:
    points: int


def test_events_are_matched_by_type_fields_and_number(world):
    for points in 1, 5, 5:
        world.emit(Scored(points))
    assert len(assert_emitted(world, Scored)) == 3
    assert assert_emitted(world, Scored, points=5, times=2) == [Scored(5), Scored(5)]
    assert assert_emitted(world, Scored, points=2, times=0) == []
    with pytest.raises(AssertionError, match=r"Expected 0 of Scored\(points=1\), but found 1"):
        assert_emitted(world, Scored, points=1, times=0)


def test_a_failure_shows_what_was_emitted_instead(world):
    with pytest.raises(AssertionError, match="no events at all"):
        assert_emitted(world, Scored)
    world.play(Sound.synth())
    with pytest.raises(AssertionError, match="Other events: 1 SoundPlayed"):
        assert_emitted(world, Scored)
    world.emit(Scored(3))
    with pytest.raises(AssertionError, match=r"\n  Scored\(points=3\)"):
        assert_emitted(world, Scored, points=4)


def test_a_misspelt_field_is_refused_even_with_no_events(world):
    with pytest.raises(NotFound, match="Did you mean 'points'"):
        assert_emitted(world, Scored, ponts=1, times=0)


def test_sounds_are_told_apart(world):
    low, high = Sound.synth(pitch=100), Sound.synth(pitch=900)
    world.play(low, loop=True)
    assert_played(world, low, loop=True, times=1)
    with pytest.raises(AssertionError, match="found 0"):
        assert_played(world, high)
