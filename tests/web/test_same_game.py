"""Every game and example gives the desktop's digest and picture in Chromium."""

import io
import json
import shutil
import subprocess
import sys
from base64 import b64encode
from importlib import import_module
from zipfile import ZipFile

import numpy as np
import PIL.Image
import PIL.ImageFont
import pytest
import soundfile

from engine.core.zstd import zstd
from engine.tools.bundle.web.server import serving
from engine.tools.loading.discovery import load_game
from tests.bitmap_fonts import as_xml, write_font
from tests.browser import ROOT, Visit
from tests.system_fonts import font_file

pytestmark = [pytest.mark.slow, pytest.mark.gl]

GAMES = sorted(path.parent.name for path in ROOT.glob("games/*/__init__.py"))
EXAMPLES = sorted(f"examples/{path.name}" for path in ROOT.glob("examples/*.py"))
# It needs the extra physics, which no page has.
EXAMPLES.remove("examples/towers.py")
TIME_TRAVEL = """
from engine import *

def bend_time(world):
    world.time_scale = 0.5 if world.tick > 40 else 2
    if world.tick == 60 and not world.has_resource(Saved):
        world.rewind(0.5, Saved("once"))

def level(world):
    world.keep_history(2, megabytes=0.1)
    world.spawn(Position(0, 90), Velocity(60, 0), Sprite(Image.circle(4)), Emitter())
    world.on(Saved, lambda world, event: world.add_resource(event))
    world.add_systems(bend_time, standard_systems)

game = Game("Bent", level, status=lambda world: {"score": world.has_resource(Saved)})
"""
MAP = """<map orientation="orthogonal" width="2" height="2" tilewidth="8" tileheight="8">
<tileset firstgid="1" name="t" tilewidth="8" tileheight="8" tilecount="1" columns="1">
<image format="png" width="8" height="8"><data encoding="base64">{}</data></image></tileset>
<layer name="l" width="2" height="2"><data encoding="base64" compression="zstd">{}</data></layer>
</map>"""
# The `hesper` command, but with its picture taken through the game's effect, as a page shows it.
DESKTOP = """
from engine.tools.cli import main
from engine.runtime.simulation import Simulation
from functools import partialmethod
Simulation.screenshot = partialmethod(Simulation.screenshot, scale=1)
main()
"""


def on_desktop(target, picture, *options, cwd=ROOT):
    command = [sys.executable, "-c", DESKTOP, "play", target, "--headless", *options]
    line = subprocess.check_output([*command, "--screenshot", picture], cwd=cwd)
    return json.loads(line), PIL.Image.open(picture).convert("RGB")


def assert_same_game(visit, folder, target, tmp_path, *, ticks, bot, cwd=ROOT):
    options = [f"--ticks={ticks}", "--seed=7", *["--bot"] * bot]
    report, expected = on_desktop(target, tmp_path / "desktop.png", *options, cwd=cwd)
    query = "?" + "&".join(option.removeprefix("--") for option in options)
    viewport = {"width": expected.width, "height": expected.height}
    seen = visit(folder, query, ticks_a_frame=10, viewport=viewport)
    assert seen.report() == report
    seen.page.wait_for_selector("body[data-state=ended]", state="attached")
    shot = seen.page.screenshot(path=tmp_path / "page.png")
    error = np.abs(np.asarray(PIL.Image.open(io.BytesIO(shot)).convert("RGB"), int) - expected)
    # Two rasterisers may round a blend, or the edge of a turned sprite, differently.
    assert (error.max(axis=2) > 4).mean() < 0.002, f"Compare the pictures in {tmp_path}."
    origin = seen.url.partition("?")[0]
    assert seen.requests and all(url.startswith(origin) for url in seen.requests)
    assert not seen.errors


@pytest.mark.parametrize("target", GAMES + EXAMPLES)
def test_600_ticks_end_as_on_the_desktop(target, visit, web_build, tmp_path):
    folder = web_build(target)
    assert folder.with_name(f"{folder.name}.zip").stat().st_size <= 10_000_000
    game = (
        load_game(target) if target in GAMES else import_module(target[:-3].replace("/", ".")).game
    )
    assert_same_game(visit, folder, target, tmp_path, ticks=600, bot=game.bot is not None)


def test_game_speed_and_rewind_work_as_on_the_desktop(visit, web_build, tmp_path):
    (tmp_path / "bent.py").write_text(TIME_TRAVEL)
    folder = web_build("bent.py", cwd=tmp_path)
    assert_same_game(visit, folder, "bent.py", tmp_path, ticks=120, bot=False, cwd=tmp_path)


def test_files_of_every_kind_and_a_library_work_as_on_the_desktop(visit, web_build, tmp_path):
    project = tmp_path / "my projéct"
    (assets := project / "assets").mkdir(parents=True)
    shutil.copy(ROOT / "tests/fixtures/every_file.py", project)
    chance = np.random.default_rng(1)
    for kind in "png", "jpg", "gif", "bmp", "webp":
        PIL.Image.fromarray(chance.integers(0, 256, (16, 16, 3), np.uint8)).save(
            assets / f"a.{kind}"
        )
    for kind in "wav", "ogg", "mp3":
        soundfile.write(assets / f"a.{kind}", chance.uniform(-1, 1, (3000, 2)), 22050)
    (assets / "Fönt.ttf").write_bytes(PIL.ImageFont.load_default(10).font_bytes)
    PIL.Image.new("RGB", (8, 8), "teal").save(tile := io.BytesIO(), "PNG")
    cells = zstd.compress(np.array([1, 0, 0, 1], "<u4").tobytes())
    (assets / "a.tmx").write_text(
        MAP.format(*(b64encode(b).decode() for b in (tile.getvalue(), cells)))
    )
    folder = web_build("every_file.py", project)
    assert_same_game(visit, folder, "every_file.py", tmp_path, ticks=3, bot=False, cwd=project)


def test_text_in_every_script_and_kind_of_font_is_as_on_the_desktop(visit, web_build, tmp_path):
    project = tmp_path / "project"
    write_font(project / "assets", as_xml())
    (project / "assets/Latin.ttf").write_bytes(PIL.ImageFont.load_default(10).font_bytes)
    for script in "Arabic", "Hebrew", "Devanagari", "Thai":
        shutil.copy(font_file(script), project / f"assets/{script}.ttf")
    shutil.copy(ROOT / "tests/fixtures/every_script.py", project)
    folder = web_build("every_script.py", project)
    assert folder.with_name(f"{folder.name}.zip").stat().st_size <= 10_000_000
    assert_same_game(visit, folder, "every_script.py", tmp_path, ticks=3, bot=False, cwd=project)


def test_the_zip_plays_from_a_sub_path_in_another_sites_iframe(chromium, web_build, tmp_path):
    with ZipFile(web_build("snake").with_suffix(".zip")) as upload:
        upload.extractall(tmp_path / "host/html/my game 1")
    (tmp_path / "site").mkdir()
    with serving(tmp_path / "host") as host, serving(tmp_path / "site") as site:
        game = f"{host}html/my%20game%201/"
        (tmp_path / "site/index.html").write_text(
            f'<link rel="icon" href="data:,"><iframe src="{game}index.html?bot&ticks=60"></iframe>'
        )
        with chromium.new_context() as context:
            seen = Visit(context.new_page(), site)
            report = seen.report()
    assert report == on_desktop("snake", tmp_path / "desktop.png", "--bot", "--ticks=60")[0]
    assert {url for url in seen.requests if not url.startswith(game)} == {site}
