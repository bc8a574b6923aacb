import math
from dataclasses import dataclass

import pytest

from engine.core.errors import BadType, BadValue
from engine.core.world import World
from engine.features.animation.lifetime import Lifetime, expire


@dataclass
class Fizzled: ...


@pytest.mark.parametrize(("seconds", "ticks"), [(1, 60), (0.1, 6), (0, 1)])
def test_an_entity_lasts_a_whole_number_of_ticks(seconds, ticks):
    world = World()
    world.add_systems(expire)
    entity = world.spawn(Lifetime(seconds))
    world.step(ticks - 1)
    assert world.get(entity, Lifetime).remaining == 1 / ticks
    world.step()
    assert not world.alive(entity)


def test_the_event_goes_out_once_on_its_channel():
    world, heard = World(), []
    world.add_systems(expire)
    world.on(Fizzled, lambda world, event: heard.append((world.tick, world.channel)))
    world.spawn(Lifetime(0.5, Fizzled(), "fuse"))
    world.step(90)
    assert heard == [(30, "fuse")]


@pytest.mark.parametrize("seconds", [-1, math.nan, math.inf])
def test_a_bad_duration_is_refused(seconds):
    with pytest.raises(BadValue, match="not a duration"):
        Lifetime(seconds)


def test_a_class_is_no_event():
    with pytest.raises(BadType, match="instance"):
        Lifetime(1, Fizzled)
