"""Long runs of the three games. HESPER_SOAK_TICKS=216000 makes each an hour of game time."""

import gc
import importlib
import os
import shutil
import subprocess
import sys
import time

import esper
import pytest

from engine.testing.monkey import random_inputs

TICKS = int(os.environ.get("HESPER_SOAK_TICKS", 6000))
STAGES = 6
GAMES = ["snake", "invaders", "dungeon"]


def usage():
    from engine.backend.desktop.context import offscreen

    gc.collect()
    canvas = offscreen()
    canvas.resident.sweep()
    from pyglet import gl

    # Each table of looks has a texture, and those are counted among the resident things.
    tables = sum(held.deleter is gl.glDeleteTextures for held in canvas.resident._held.values())
    return {
        "blocks": sys.getallocatedblocks(),
        "resident": len(canvas.resident),
        "buffers": sum(map(gl.glIsBuffer, range(1, 20_000))),
        "textures": sum(map(gl.glIsTexture, range(1, 2000))) - tables,
        "atlas": canvas.painter.atlas.used,
        "contexts": len(esper.list_worlds()),
    }


@pytest.mark.gl
@pytest.mark.parametrize("player", ["bot", "monkey"])
@pytest.mark.parametrize("name", GAMES)
@pytest.mark.slow
def test_a_game_runs_on_and_its_use_of_memory_levels_off(name, player):
    game = importlib.import_module(f"games.{name}").game
    sim, inputs, seen = game.simulate(0), random_inputs(game, 0), []
    for stage in range(STAGES):
        for tick in range(TICKS // STAGES):
            if sim.ended:
                sim = game.simulate(tick)
            if player == "bot":
                sim.autoplay()
            else:
                sim.advance(next(inputs))
            if tick % 120 < 2:
                sim.draw(0.5)
        # Measuring in the title scene each time makes the figures comparable.
        sim.world.switch(game.scene)
        sim.step()
        sim.stage.host.recent.clear()
        sim.draw()
        seen.append(usage())
        print(name, player, stage, seen[-1])
    warm, last = seen[STAGES // 2 - 1], seen[-1]
    assert last["contexts"] == warm["contexts"]
    assert last["textures"] == warm["textures"]
    assert last["resident"] <= warm["resident"] + 2
    # The pool of upload buffers grows to fit the busiest frame.
    assert last["buffers"] <= warm["buffers"] + 40
    # Art is painted when it is first needed and then kept, which is bounded but not over at once.
    assert last["atlas"] <= warm["atlas"] + 400_000
    assert last["blocks"] <= warm["blocks"] + 5000


@pytest.fixture
def window_manager(display):
    if not shutil.which("openbox"):
        pytest.skip("needs a window manager: on Debian, apt install openbox")
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(["openbox"], env=os.environ | {"DISPLAY": display}, **quiet) as manager:
        time.sleep(0.5)
        yield
        manager.terminate()


def moving(real):
    first = real.pixels()
    real.until(lambda: (real.pixels() != first).any(), "the picture to move")


@pytest.mark.display
@pytest.mark.parametrize("name", GAMES)
def test_a_window_survives_shrinking_minimising_full_screen_and_closing(
    window_manager, window, name
):
    real = window("-m", f"games.{name}", "--bot")
    real.resize(1, 1)
    real.resize(640, 300)
    real.xdotool("windowminimize", "--sync", real.id)
    time.sleep(0.3)
    real.xdotool("windowactivate", "--sync", real.id)
    moving(real)
    for size in ((1600, 1200), (640, 300)):
        real.key("F11")
        real.until(lambda size=size: real.has_size(size), f"a window of {size}")
        real.wait_for_window()
        moving(real)
    assert (real.close(), real.output) == (0, "")


@pytest.mark.display
def test_the_launcher_starts_a_game_and_comes_back(window):
    real = window("-m", "engine")
    real.key("Return")
    real.wait_for_window("Dungeon")
    real.ask_to_close()
    real.wait_for_window("Hesper")
    real.key("Escape")
    assert (real.wait(), real.output) == (0, "")
