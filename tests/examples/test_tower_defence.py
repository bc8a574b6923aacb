import json
import os
from pathlib import Path

import numpy as np
import pytest

from engine import Button, Gui, Settings
from engine.testing import click, drag, locate, run_monkey, step_until
from examples import tower_defence as td
from tests.backend.web.players import SIDEWAYS, Player
from tests.examples.defenders import places, win
from tests.features.ui.players import press

GRASS, ROAD = td.GRID.center((5, 8)), td.GRID.center((4, 8))
# The game as it is, but telling how it stands.
TELLING = """
import json
from engine import Simulation, main
from examples.tower_defence import game
def advance(sim, *given, advance=Simulation.advance):
    advance(sim, *given)
    if not sim.ticks % 5:
        print(json.dumps(sim.status() | {"scene": sim.world.scene}))
Simulation.advance = advance
main(game)
"""


@pytest.fixture
def sim():
    return td.game.simulate(scene=td.siege)


def towers(sim):
    return [(tower.design, tower.cell, tower.level) for _, tower in sim.world.query(td.Tower)]


def test_towers_go_only_on_free_grass_and_only_for_gold(sim):
    for design, spot in (
        ("archer", ROAD),
        ("archer", GRASS),
        ("archer", GRASS),
        ("spark", (20, 160)),
    ):
        drag(sim, design, spot)
    assert (towers(sim), sim.status()["gold"]) == ([("archer", (5, 8), 1)], 100)


def test_a_tower_is_placed_by_two_clicks_upgraded_and_sold_while_time_stands_still(sim):
    for target in "II", "Archer", GRASS, "Upgrade":
        click(sim, target)
    assert (towers(sim), sim.status()["gold"]) == ([("archer", (5, 8), 2)], 50)
    click(sim, "Sell")
    assert (towers(sim), sim.status()["gold"]) == ([], 120)


def test_a_gamepad_alone_builds_and_selects():
    sim = td.game.simulate()
    press(sim, "pad:a")
    sim.step(30)
    press(sim, "pad:down", "pad:a", *["pad:left"] * 3, "pad:a", *["pad:left"] * 2)
    assert towers(sim) == [("archer", (15, 2), 1)]
    assert sim.world.has(sim.world.resource(Gui).focus, td.Tower)


def test_without_towers_the_keep_falls(sim):
    click(sim, "4×")
    call = sim.world.get(sim.world.resource(td.Siege).parts["call"], Button)
    for _ in range(2):
        step_until(sim, lambda: call.enabled)
        click(sim, "Next wave")
    step_until(sim, lambda: sim.scene is td.ending, 900)
    assert sim.status()["lives"] == 0
    click(sim, "Start again")
    step_until(sim, lambda: sim.status()["lives"] == td.LIVES)


@pytest.mark.gl
def test_spanish_changes_the_picture_and_nothing_else():
    english, spanish = td.game.simulate(), td.game.simulate()
    click(english, "English")
    click(spanish, "Español")
    for sim in english, spanish:
        click(sim, "Play")
        sim.step(30)
        drag(sim, "Cannon", GRASS)
    assert spanish.world.stored(Settings).language == "es"
    assert locate(english.world, "Sell") == locate(spanish.world, "Sell")
    assert english.digest() == spanish.digest()
    assert not np.array_equal(english.screenshot(), spanish.screenshot())


def test_random_input_never_overspends():
    def check(sim):
        assert sim.status().get("gold", 0) >= 0

    run_monkey(td.game, seeds=(0, 1), ticks=600, scene=td.siege, check=check)


@pytest.mark.slow
def test_the_plan_wins():
    sim = td.game.simulate()

    def until(check):
        step_until(sim, lambda: check(sim.status() | {"scene": sim.world.scene}), 2000)
        return sim.status()

    assert win(lambda at: click(sim, at), lambda *ends: drag(sim, *ends), until)["lives"]


@pytest.mark.slow
@pytest.mark.display
def test_a_real_mouse_wins(window, tmp_path):
    (tmp_path / "telling.py").write_text(TELLING)
    real = window(tmp_path / "telling.py", size=td.game.size)
    real.resize(*td.game.size)

    def until(check):
        def passing():
            now = json.loads(([*real.output.split("\n")[-2:-1]] or ["{}"])[0])
            return now and check(now) and now

        # A wave may outlast one wait on a busy machine, so only a game that stalls is given up.
        for _ in range(40):
            told = len(real.output)
            real.until(lambda told=told: passing() or len(real.output) > told + 4000)
            if now := passing():
                return now
        raise AssertionError(real.output[-300:])

    def click(at):
        real.point(*at)
        real.click()

    def drag(start, end):
        real.point(*start)
        real.xdotool("mousedown", 1)
        real.point(*end)
        real.xdotool("mouseup", 1)

    def look(name):
        if folder := os.environ.get("HESPER_PICTURES"):
            real.screenshot().save(Path(folder, f"towers-window-{name}.png"))

    assert win(click, drag, until, look)["lives"]
    real.until(lambda: real.pixels().mean() < 70, "the ending's card")
    look("won")
    assert real.close() == 0


@pytest.mark.slow
def test_a_finger_wins_in_chromium_in_spanish(visit):
    seen = visit("examples/tower_defence.py", ticks_a_frame=10, **SIDEWAYS)
    me = Player(seen.page)

    def until(check):
        last = me.status["ticks"] + 3000
        while not check(now := me.status):
            assert now["ticks"] < last, now
            me.wait(10)
        return now

    def drag(start, end):
        me.fingers("Start", me.place(*start))
        me.fingers("Move", me.place(*end))
        me.wait()
        me.picture("towers-phone-drag")
        me.fingers("End")

    me.tap(me.place(*places()["es"]))
    me.wait()
    me.picture("towers-phone-title")
    tap = lambda at: me.tap(me.place(*at))  # noqa: E731
    assert win(tap, drag, until, lambda name: me.picture(f"towers-phone-{name}"))["lives"]
    me.picture("towers-phone-won")
    assert seen.errors == []
