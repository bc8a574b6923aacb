import os
import shutil
import subprocess
from pathlib import Path

import pytest

from engine import Animated, Camera, Crushed, Image, Platformer, Position, Solid, TileCollider
from examples.platformer import LEVEL, Beetle, Checkpoint, Coin, Hero, game
from tests.examples.players import play, play_until, through_a_snapshot

GROUND, PLANK = 232, 200


@pytest.fixture
def sim():
    return game.simulate(1)


def test_the_hero_jumps_up_through_a_plank_takes_its_coin_and_drops_back(sim):
    _, hero, at, animated = sim.world.single(Hero, Position, Animated)
    play(sim, 44, "right")
    assert animated.name == "run"
    play(sim, 20)
    assert (at.y, hero.coins, animated.name) == (GROUND, 0, "idle")
    play(sim, 60, "jump")
    assert (at.y, hero.coins) == (PLANK, 1)
    assert sim.world.count(Coin) == len(LEVEL.objects("Coin")) - 1
    play(sim, 30, "down")
    assert at.y == GROUND


def test_the_edge_of_the_map_holds_the_hero(sim):
    play(sim, 90, "left")
    assert tuple(sim.world.single(Hero, Position)[2]) == (4, GROUND)


def test_a_beetle_sends_the_hero_back_to_the_start(sim):
    _, hero, at = sim.world.single(Hero, Position)
    play_until(sim, lambda: hero.falls, lambda _: ["right"], 400)
    assert tuple(at) == LEVEL.object("start").center
    assert sim.world.count(Beetle) == len(LEVEL.objects("Beetle"))


def test_water_sends_the_hero_back_to_the_last_lamp(sim):
    _, hero, at = sim.world.single(Hero, Position)
    at.teleport(530, 240)
    play(sim, 90)
    play_until(sim, lambda: hero.falls, lambda _: ["right"], 200)
    assert at.x == LEVEL.objects("Checkpoint")[0].center[0]


def test_the_bot_rides_pushes_and_climbs_to_the_flag_and_the_level_starts_again(sim):
    sim.autoplay(500)
    through_a_snapshot(sim)
    has_climbed = False
    while not sim.status()["won"]:
        sim.autoplay()
        has_climbed |= sim.world.single(Hero, Platformer)[2].climbing
        assert sim.ticks < 2400
    world = sim.world
    _, hero, at = world.single(Hero, Position)
    assert has_climbed and hero.coins >= 15 and not hero.falls and not sim.events(Crushed)
    assert world.single(Solid, TileCollider, Position)[3].x == 920 and not world.count(Checkpoint)
    assert world.single(Camera)[1].view.contains(tuple(at))
    play(sim, 240)
    assert sim.world.single(Hero)[1].coins == 0


@pytest.mark.skipif(not shutil.which("tmxrasterizer"), reason="needs Tiled's tmxrasterizer")
def test_tiled_itself_opens_the_map(tmp_path):
    picture = tmp_path / "map.png"
    command = ["tmxrasterizer", Path(LEVEL.path), picture]
    subprocess.run(command, env=os.environ | {"QT_QPA_PLATFORM": "offscreen"}, check=True)
    assert Image.load(picture).size == LEVEL.bounds[2:]
