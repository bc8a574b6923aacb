import random
from dataclasses import dataclass

import esper
import pytest

from engine import Game, HesperError, Input, Position, Velocity, move
from engine.testing import check_determinism
from tests.time_travel import museum


@dataclass(slots=True)
class Score:
    points: object = 0


def game_with(*systems, **options):
    def field(world):
        world.spawn(Position(), Velocity(1, 0), Score())
        world.add_systems(move, [s() if isinstance(s, type) else s for s in systems], idle)

    return Game("Planted", field, **options)


def idle(world):
    pass


def test_a_game_that_keeps_the_rules_passes():
    assert check_determinism(museum().game, ticks=150) is None


def test_a_planted_random_is_named_with_its_tick_system_and_component():
    def jitter(world):
        if world.tick >= 17:
            world.single(Position)[1].y += random.random()

    expected = "two runs .* on tick 17, after the system jitter, in Position. Take chance from"
    with pytest.raises(AssertionError, match=expected):
        check_determinism(game_with(jitter), ticks=60)


def test_chance_that_seldom_strikes_is_still_traced_to_its_system():
    chance = random.Random(1)

    def luck(world):
        world.single(Score)[1].points += chance.random() < 0.02

    with pytest.raises(AssertionError, match="after the system luck, in Score"):
        check_determinism(game_with(luck), ticks=300)


def test_a_counter_in_a_processor_is_no_fault():
    class Waves(esper.Processor):
        ticks = 0

        def process(self):
            self.ticks += 1
            if self.ticks % 100 == 0:
                esper.get_component(Score)[0][1].points += 1

    check_determinism(game_with(Waves), ticks=120)


def test_a_global_that_the_scene_resets_is_caught_through_a_snapshot():
    def waves(world):
        global waited
        waited += 1
        if waited % 100 == 0:
            world.single(Score)[1].points += 1

    def beach(world):
        global waited
        waited = 0
        world.spawn(Score())
        world.add_systems(waves)

    expected = "through a snapshot: first on tick .*, after the system waves, in Score. Keep"
    with pytest.raises(AssertionError, match=expected):
        check_determinism(Game("Beach", beach), ticks=120)


def test_chance_in_a_scene_is_named_as_the_scenes():
    def sky(world):
        world.spawn(Position(random.random(), 0))

    with pytest.raises(AssertionError, match="on tick 0, in the scene sky, in Position"):
        check_determinism(Game("Sky", sky), ticks=5)


@pytest.mark.parametrize("options", [{"bot": True}, {"inputs": [Input(down=("up",))] * 9}])
def test_the_input_may_be_the_bots_or_given(options):
    def secret(world):
        if world.input.held("up") and world.tick == 3:
            world.single(Score)[1].points = random.random()

    with pytest.raises(AssertionError, match="on tick 3, after the system secret"):
        check_determinism(game_with(secret, bot=lambda world: ["up"]), ticks=9, **options)


def test_a_field_that_cannot_be_snapshotted_is_named():
    with pytest.raises(HesperError, match=r"Score\.points can't be stored"):
        check_determinism(Game("Callback", lambda world: world.spawn(Score(print))), ticks=5)
