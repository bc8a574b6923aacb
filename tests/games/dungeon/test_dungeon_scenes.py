from itertools import islice
from random import Random

import numpy as np
import pytest

from engine import Camera, Menu, Position, Rect, options_screen
from games.dungeon import game
from games.dungeon.board import At, Blocks, Board
from games.dungeon.combat import Hurt, Player
from games.dungeon.quest import Quest
from games.dungeon.scenes import Records, ending, floor, paused, title
from games.dungeon.view import PANE, PANEL, SIZE


def choose(sim, item):
    for _ in range(5):
        if sim.world.single(Menu)[1].current != item:
            sim.tap("down")
        sim.step(2)
    sim.tap("action")
    sim.step()


def camera(sim):
    return sim.world.query(Camera)[0][1]


def play_out(sim):
    while sim.scene is not ending and sim.ticks < 40_000:
        sim.autoplay(30)
    return sim.status()["outcome"]


@pytest.mark.slow
def test_the_bot_wins_at_least_seven_of_ten_and_starts_again():
    sims = (game.simulate(seed) for seed in range(1, 11))
    winners = list(islice((sim for sim in sims if play_out(sim) == "won"), 7))
    assert len(winners) == 7
    winner = winners[0]
    assert winner.world.stored(Records) == Records(winner.status()["score"], wins=1)
    winner.autoplay(100)
    assert (winner.scene, winner.status()["floor"]) == (floor, 1)


def test_a_restored_snapshot_plays_on_the_same():
    sim = game.simulate(2, floor, resources=[Quest(depth=4)])
    sim.autoplay(600)
    snapshot, inputs = sim.snapshot(), []
    sim.observers.append(lambda _, given: inputs.append(given))
    sim.autoplay(600)
    other = game.simulate(9)
    other.restore(snapshot)
    for given in inputs:
        other.advance(given)
    assert other.digest() == sim.digest()


def test_saving_to_the_title_and_continuing_keeps_the_game():
    sim = game.simulate(1)
    assert not sim.world.single(Menu)[1]["Continue"].enabled
    sim.autoplay(600)
    sim.tap("pause")
    sim.step()
    assert sim.scene is paused
    before = sim.worlds[0].tick, sim.worlds[0].single(Player, At), sim.worlds[0].resource(Quest)
    choose(sim, "Save and quit to title")
    sim.step()
    assert sim.scene is title
    choose(sim, "Continue")
    assert (sim.world.tick, sim.world.single(Player, At), sim.world.resource(Quest)) == before


@pytest.mark.parametrize(
    ("choice", "scene"), [("Keep playing", floor), ("Quit without saving", title)]
)
def test_a_save_that_fails_keeps_the_floor_until_the_player_gives_it_up(choice, scene):
    sim = game.simulate(1, floor)
    sim.fail_saves("the disk is full")
    sim.tap("pause")
    sim.step()
    choose(sim, "Save and quit to title")
    sim.step(2)
    assert sim.world.single(Menu)[1][choice].hint == "The disk is full."
    choose(sim, choice)
    assert (sim.scene, sim.world.has_save()) == (scene, False)


@pytest.mark.parametrize("dies", [False, True])
def test_quitting_saves_but_death_ends_the_save(dies):
    sim = game.simulate(1, floor)
    if dies:
        sim.world.save()
        sim.world.emit(Hurt(sim.world.single(Player)[0], 99, "A test hits"))
    sim.step(100)
    assert sim.scene is (ending if dies else floor)
    sim.world.quit()
    sim.step()
    assert sim.world.has_save() is not dies


def test_the_title_and_the_pause_menu_offer_the_options():
    on_title, in_game = game.simulate(1), game.simulate(1, floor)
    in_game.tap("pause")
    for sim in on_title, in_game:
        sim.step()
        choose(sim, "Options")
        assert [world.scene for world in sim.worlds[-2:]].count(options_screen.__name__) == 1


@pytest.mark.parametrize("corner", [(8, 8), (888, 8), (8, 888), (888, 888)])
def test_zoom_glides_between_its_limits_and_the_map_never_leaves_the_panes_edge(corner):
    sim = game.simulate(1, floor)
    sim.world.single(Player, Position)[2].teleport(*corner)
    zooms = []
    for ask in lambda: sim.scroll(-20), lambda: sim.hold("zoom_in"):
        ask()
        for _ in range(120):
            sim.step()
            zooms.append(camera(sim).zoom)
            view = camera(sim).view
            assert min(view.left, view.top) > -1e-6 and max(view.right, view.bottom) < 896.000001
        assert camera(sim).view.contains(corner)
    assert (zooms[119], zooms[-1]) == (0.5, 4)
    assert len(set(zooms)) > 50
    assert camera(sim).pane == Rect(PANEL, 0, PANE, PANE)


@pytest.mark.gl
def test_each_floor_is_drawn_in_its_own_colours():
    tones = set()
    for depth in range(1, 6):
        picture = game.simulate(1, floor, resources=[Quest(depth=depth)]).screenshot()
        pane = np.asarray(picture.convert("RGB"))[100:, PANEL : PANEL + PANE]
        lit = pane[pane.max(axis=2) > 60]
        assert len(lit) > 10_000
        tones.add(tuple(lit.mean(axis=0) // 6))
    assert len(tones) == 5


@pytest.mark.display
@pytest.mark.slow
def test_keys_wheel_and_resize_in_a_real_window(window, data_folder):
    real = window("-m", "games.dungeon", "--seed", "1", size=SIZE)

    def lit():
        return (real.pixels()[80:, PANEL + 4 : PANEL + PANE - 4].max(axis=2) > 60).mean()

    def dot_on_minimap():
        white = (real.pixels()[24:192, PANEL + PANE + 4 :] == 255).all(axis=2)
        return np.argwhere(white).mean(axis=0) if 9 < white.sum() < 50 else np.zeros(2)

    real.key("Return")
    real.until(lambda: dot_on_minimap().any(), "the first floor")
    start, near = dot_on_minimap(), lit()
    real.hold("Left")
    real.until(lambda: dot_on_minimap()[1] < start[1] - 2, "Dot to walk")
    real.release("Left")
    real.point(400, 200)
    for _ in range(5):
        real.click(5)
    real.until(lambda: lit() < near / 6, "the wheel to zoom out")
    real.resize(1000, 900)
    real.until(lambda: real.geometry()[2:] == (1000, 900), "the resize")
    real.hold("equal")
    real.until(lambda: lit() > near, "the key to zoom in")
    real.release("equal")
    assert dot_on_minimap()[0] == pytest.approx(start[0], abs=1.5)
    assert real.close() == 0
    assert any("save" in file.name for file in data_folder.rglob("*"))


@pytest.mark.parametrize("depth", [1, 5])
def test_random_input_keeps_every_walker_on_its_own_open_cell(depth):
    chance = Random(depth)
    sim = game.simulate(depth, floor, resources=[Quest(depth=depth, health=999, most_health=999)])
    sim.world.resource(Board).seen[:] = True
    for _ in range(150):
        sim.point(chance.randrange(SIZE[0]), chance.randrange(SIZE[1]))
        sim.tap(chance.choice(sorted(game.actions.keys() - {"pause"}) + ["click"] * 9))
        sim.step(chance.randrange(1, 30))
        cells = [at.cell for _, _, at in sim.world.query(Blocks, At)]
        assert len(cells) == len(set(cells))
        assert not any(sim.world.resource(Board).solid[y, x] for x, y in cells)
