import pytest

from engine import Box, Position, Text
from examples import breakout
from examples.breakout import Ball, Bat, Brick, PowerUp, Run, Scores, game
from tests.examples.players import play, play_until, through_a_snapshot, toward


def rally(world):
    """Serve, and go for the lowest ball or power-up."""
    if not world.count(Ball):
        return ["action"] * (world.tick % 2)
    _, _, bat = world.single(Bat, Position)
    things = [at for kind in (Ball, PowerUp) for _, _, at in world.query(kind, Position)]
    return toward(bat, max(things, key=lambda at: at.y if at.y < bat.y else 0), slack=8)


def miss(world):
    return ["left"] if world.count(Ball) else ["action"] * (world.tick % 2)


def test_a_serve_breaks_one_brick_and_scores():
    sim = game.simulate(1)
    play(sim, 60, "action")
    assert sim.world.count(Brick) == 71
    assert sim.world.resource(Run).score == 10


@pytest.mark.parametrize(
    "has_effect",
    [
        pytest.param(lambda world: world.single(Bat, Box)[2].w > 60, id="wide"),
        pytest.param(lambda world: world.count(Ball) >= 3, id="more balls"),
    ],
)
def test_a_caught_power_up_takes_effect(has_effect):
    sim = game.simulate(2)
    play(sim, 1)
    assert not has_effect(sim.world)
    play_until(sim, lambda: has_effect(sim.world), rally, 4000)


def test_a_name_is_stored_in_its_place_and_the_last_one_drops_off():
    old = [("ACE", 9000), ("B", 4), ("C", 3), ("D", 2), ("E", 1)]
    sim = game.simulate(1, stored=[Scores(old)])
    play_until(sim, lambda: sim.scene is breakout.name_entry, miss)
    score = sim.world.resource(Run).score
    play(sim, 60)
    through_a_snapshot(sim)
    sim.type("Zoë\n")
    sim.step(2)
    assert sim.world.stored(Scores).best == [old[0], ("ZOË", score), *old[1:4]]
    assert "2. ZOË" in [text.text for _, text in sim.world.query(Text)]
    play(sim, 40, "action")
    assert sim.world.resource(Run) == Run()


def test_a_score_below_the_table_asks_for_no_name():
    sim = game.simulate(1, stored=[Scores([("ACE", 9000)] * 5)])
    play_until(sim, lambda: sim.scene is not breakout.play, miss)
    assert sim.scene is breakout.high_scores
