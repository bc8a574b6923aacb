import gc
from dataclasses import dataclass

import pytest

from engine import BadType, BadValue, HesperError, Listens, Position, World


@dataclass(slots=True)
class Rang:
    n: int = 0


def test_lambdas_and_methods_of_unheld_objects_fire_in_order():
    heard = []

    class Ear:
        def hear(self, world, event):
            heard.append("method")

    world = World()
    world.on(Rang, lambda world, event: heard.append("lambda"))
    world.on(Rang, Ear().hear)
    gc.collect()
    world.run(lambda world: world.emit(Rang()))
    assert heard == ["lambda", "method"]


def test_events_follow_their_system_first_in_first_out():
    order, world = [], World()

    def ring(world):
        world.emit(Rang(1))
        world.emit(Rang(2))
        order.append("system")

    def hear(world, event):
        order.append(event.n)
        if event.n == 1:
            world.emit(Rang(3))

    world.on(Rang, hear)
    world.add_systems(ring, lambda world: order.append("next"))
    world.step()
    assert order == ["system", 1, 2, 3, "next"]
    assert world.events(Rang) == [Rang(1), Rang(2), Rang(3)]


@pytest.mark.parametrize("copies", [1, 2])
def test_an_endless_chain_is_an_error_that_names_the_event(copies):
    world = World()
    world.on(Rang, lambda world, event: [world.emit(event) for _ in range(copies)])
    with pytest.raises(HesperError, match="keep emitting Rang"):
        world.run(lambda world: world.emit(Rang()))
    world.step()


@pytest.mark.parametrize(("seconds", "ticks"), [(0.1, 6), (0.5, 30), (0, 1)])
@pytest.mark.parametrize("inside_a_tick", [False, True])
def test_timers_fire_after_whole_ticks(seconds, ticks, inside_a_tick):
    world = World()
    if inside_a_tick:
        world.add_systems(lambda world: world.tick == 1 and world.after(seconds, Rang()))
        world.step()
    else:
        world.after(seconds, Rang())
    world.step(ticks - 1)
    assert not world.events(Rang)
    world.step()
    assert world.events(Rang) == [Rang()]


def test_timers_due_together_keep_their_order_and_can_be_cancelled():
    world = World()
    timers = [world.after(0.1, Rang(n)) for n in range(4)]
    world.cancel(timers[1])
    world.step(6)
    assert [event.n for event in world.events(Rang)] == [0, 2, 3]


def test_a_channel_reaches_only_its_handlers_and_listeners():
    world, reached = World(), []
    gate = world.spawn(Position(), Listens("gate"))
    world.spawn(Position(), Listens("trap"))
    world.on(Rang, lambda world, event: reached.extend(e for e, _ in world.listeners(Position)))
    world.on(Rang, lambda world, event: reached.append("trap"), channel="trap")
    world.run(lambda world: world.emit(Rang(), channel="gate"))
    assert reached == [gate]


def test_bad_events_and_durations_fail_at_the_call():
    world = World()
    with pytest.raises(BadType, match="Write Rang"):
        world.emit(Rang)
    for seconds in (-1, float("nan"), float("inf")):
        with pytest.raises(BadValue, match="not a duration"):
            world.after(seconds, Rang())
