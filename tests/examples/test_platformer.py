import os
import shutil
import subprocess
from pathlib import Path

import pytest

from engine import Animated, Camera, Image, Position, TileCollider, TileMap
from examples.platformer import LEVEL, Beetle, Coin, Flag, Hero, game
from tests.examples.players import play, play_until

GROUND, PLANK = 152, 120


@pytest.fixture
def sim():
    return game.simulate(1)


def test_the_hero_jumps_up_through_a_plank_takes_its_coin_and_drops_back(sim):
    _, hero, at, animated = sim.world.single(Hero, Position, Animated)
    play(sim, 50, "right")
    assert animated.name == "run"
    play(sim, 20)
    assert (at.y, hero.coins, animated.name) == (GROUND, 0, "idle")
    play(sim, 60, "jump")
    assert (at.y, hero.coins) == (PLANK, 1)
    assert sim.world.count(Coin) == len(LEVEL.objects("Coin")) - 1
    play(sim, 30, "down")
    assert at.y == GROUND


def test_a_tap_jumps_lower_than_a_hold(sim):
    _, _, at = sim.world.single(Hero, Position)
    play(sim, 5)
    play(sim, 15, "jump")
    held = at.y
    play(sim, 60)
    play(sim, 2, "jump")
    play(sim, 13)
    assert held + 15 < at.y < GROUND


def test_the_edge_of_the_map_holds_the_hero(sim):
    play(sim, 90, "left")
    _, _, at = sim.world.single(Hero, Position)
    assert 0 < at.x < 8 and at.y == GROUND


def test_a_beetle_sends_the_hero_back_to_the_start(sim):
    _, _, at = sim.world.single(Hero, Position)
    play(sim, 110, "right")
    play(sim, 30, "right", "jump")
    play_until(sim, lambda: at.x < 50, lambda _: ["right"] * (at.x < 420), 600)
    assert (at.x, at.y) == LEVEL.object("start").center
    assert sim.world.count(Beetle) == 3


def test_running_and_jumping_reaches_the_flag_and_the_level_starts_again(sim):
    world = sim.world
    _, hero, at, collider = world.single(Hero, Position, TileCollider)
    _, ground = world.single(TileMap)
    solid = ground.solid()

    def run(world):
        pit = not solid[:, int(at.x + 6) // 16].any()
        beetle = any(0 < b.x - at.x < 30 for _, _, b in world.query(Beetle, Position))
        if collider.bottom:
            leaps = (pit or beetle or collider.right) and not world.input.held("jump")
        else:
            leaps = world.input.held("jump")
        return ["right", "jump"] if leaps else ["right"]

    play_until(sim, lambda: not world.count(Flag), run)
    assert hero.coins >= 5
    assert world.single(Camera)[1].view.contains((at.x, at.y)) and at.x > 1000
    play(sim, 240)
    assert sim.world.single(Hero)[1].coins == 0


@pytest.mark.skipif(not shutil.which("tmxrasterizer"), reason="needs Tiled's tmxrasterizer")
def test_tiled_itself_opens_the_map(tmp_path):
    picture = tmp_path / "map.png"
    command = ["tmxrasterizer", Path(LEVEL.path), picture]
    subprocess.run(command, env=os.environ | {"QT_QPA_PLATFORM": "offscreen"}, check=True)
    assert Image.load(picture).size == LEVEL.bounds[2:]
