import pytest

from engine import Camera, Platformer, Position
from examples.grotto import ROOMS, game
from tests.examples.players import play, play_until, through_a_snapshot


@pytest.fixture
def sim():
    return game.simulate(1)


def where(sim):
    return sim.world.single(Platformer, Position)[2]


def go(sim, x, *also):
    """Run to x, and come to rest. With "jump", leap at once and steer in the air."""

    def steer(world):
        gap = x - where(sim).x
        return [*also, *["left"] * (gap < -5), *["right"] * (gap > 5)]

    play(sim, 1, *steer(sim.world))
    body = sim.world.single(Platformer)[1]
    play_until(sim, lambda: abs(x - where(sim).x) <= 5 and body.on_ground, steer, 400)
    play(sim, 8)


def leaps(sim, *pairs):
    for start, end in pairs:
        go(sim, start)
        go(sim, end, "jump")


def test_every_room_and_every_gem_can_be_reached(sim):
    leaps(sim, (70, 96), (106, 152), (200, 260))
    go(sim, 536)
    play(sim, 90, "up")
    go(sim, 584)
    play(sim, 30, "jump")
    assert sim.status() == {"score": 0, "room": "Old_hall", "gems": 2}
    go(sim, 510)
    go(sim, 584)
    play_until(sim, lambda: where(sim).y > 270, lambda _: ["down"], 300)
    assert sim.world.single(Camera)[1].center == ROOMS.area("Well").center
    through_a_snapshot(sim)
    play(sim, 14, "right", "jump")
    go(sim, 614)
    leaps(sim, (612, 552), (550, 512), (500, 446))
    go(sim, 460)
    play_until(sim, lambda: where(sim).x < 434, lambda _: ["left"], 60)
    go(sim, 386, "jump")
    go(sim, 360)
    sim.world.save()
    play(sim, 60)
    sim.world.load()
    play(sim, 1)
    go(sim, 420)
    go(sim, 70)
    leaps(sim, (110, 136), (120, 76))
    assert sim.status() == {"score": 0, "room": "Vault", "gems": 6}


def test_the_gate_is_shut_until_its_lever_is_pulled(sim):
    where(sim).teleport(360, 344)
    play(sim, 90, "left")
    assert where(sim).x == 292


def test_the_hero_stays_on_the_hillside(sim):
    for _ in range(4):
        play(sim, 40, "left", "jump")
        play(sim, 2)
    assert tuple(where(sim)) == (pytest.approx(6, abs=2), 120)
