from dataclasses import dataclass, field

import pytest

from engine import BadType, Chosen, Game, Menu, NotFound, keep_record, result_menu


@dataclass(frozen=True, slots=True)
class Best:
    ticks: int = 0
    by_level: dict[str, int] = field(default_factory=dict)


@dataclass(slots=True)
class Died: ...


@dataclass(slots=True)
class ToBeat:
    record: int


def survive(world):
    world.add_resource(ToBeat(keep_record(world, Best, "ticks", lambda world: world.tick)))
    keep_record(world, Best, "by_level", lambda world: world.tick, key="cave", on=[Died])


def result(world):
    result_menu(world, 5, 9, "Again")


game = Game("Survive", survive)


def test_only_a_better_score_is_kept_when_an_overlay_ends_the_scene():
    sim = game.simulate(stored=[Best(2, {"sea": 1})])
    for ticks in 5, 3:
        sim.world.switch(survive)
        sim.step(ticks)
        sim.restore(sim.snapshot())
        sim.world.push(result)
        sim.step()
    sim.world.switch(survive)
    sim.step()
    assert sim.world.stored(Best) == Best(5, {"sea": 1, "cave": 5})
    assert sim.world.resource(ToBeat).record == 5


def test_a_listed_event_stores_the_record_at_once():
    sim = game.simulate()
    sim.world.after(0.1, Died())
    sim.step(20)
    assert sim.world.stored(Best) == Best(0, {"cave": 6})


def test_a_wrong_field_is_refused_in_the_scene_and_not_at_its_end(world):
    with pytest.raises(NotFound, match="ticks"):
        keep_record(world, Best, "tick", lambda world: 0)
    with pytest.raises(BadType, match="key"):
        keep_record(world, Best, "by_level", lambda world: 0)


def test_the_result_menu_shows_the_verdict_and_ignores_a_late_shot():
    sim = game.simulate(scene=result)
    assert sim.world.single(Menu)[1]["Again"].hint == "5 points\nBest 9"
    for chosen in [], [Chosen("Again")]:
        sim.tap("action")
        sim.step(45)
        assert sim.events(Chosen) == chosen
