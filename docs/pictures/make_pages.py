"""Draws the pictures in docs/pictures/pages, most of them by running their page's own examples.

Run it from the repository's root: xvfb-run -a python -m docs.pictures.make_pages [PICTURE ...]
"""

import io
import os
import re
import sys
import time
import types
from contextlib import chdir, suppress
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import PIL.Image

import engine as e
from engine.testing import play_script, step_until
from engine.testing.screenshots import Screenshots
from engine.tools.view.viewer import map_picture

ROOT = Path(__file__).parents[2]
FOLDER = Path(__file__).parent / "pages"
NIGHT = "#1d1b3a"


def run_page(name, blocks=None):
    """The names that a page's first blocks of Python define."""
    text = (FOLDER.parents[1] / f"{name}.md").read_text("utf-8")
    page = sys.modules["page"] = types.ModuleType("page")
    with TemporaryDirectory() as folder, chdir(folder):
        exec("".join(re.findall(r"^```python\n(.*?)^```", text, re.M | re.S)[:blocks]), vars(page))
    return page


def moments(sim, *scripts):
    """A picture after each script."""
    pictures = []
    for script in scripts:
        play_script(sim, script)
        pictures.append(sim.screenshot())
    return pictures


def still(scene, size, script="-:1"):
    return moments(e.Game("Picture", scene, size, background=NIGHT).simulate(), script)


def label(world, x, y, words):
    world.spawn(e.Position(x, y), e.Text(words, "silver"))


def tutorial():
    sim = run_page("tutorial", 3).game.simulate(seed=2)
    [playing] = moments(sim, "-:180")
    step_until(sim, lambda: sim.world.count(e.Swarm), limit=6000)
    return [playing, *moments(sim, "-:14", "-:90")]


def tutorial_phone():
    """A real page, on a phone that is held sideways."""
    from playwright.sync_api import sync_playwright

    from engine.tools.bundle.web.server import serving
    from tests.browser import CHROMIUM_FLAGS, Visit, chromium_path
    from tests.test_tutorial import follow_tutorial, run

    with TemporaryDirectory() as folder, sync_playwright() as driver:
        run(project := follow_tutorial(Path(folder)), "-m", "engine", "build", "--web")
        browser = driver.chromium.launch(executable_path=chromium_path(), args=CHROMIUM_FLAGS)
        size = {"width": 760, "height": 360}
        page = browser.new_page(viewport=size, has_touch=True, is_mobile=True)
        with serving(project / "dist/dodge-web") as address:
            Visit(page, address + "?seed=2", ticks_a_frame=1)
            page.wait_for_function("window.hesper?.status?.()?.ticks > 150")
            return [PIL.Image.open(io.BytesIO(page.screenshot()))]


def motion():
    return moments(run_page("motion", 1).game.simulate(), "-:1", "-:58", "-:40")


def tail():
    def scene(world):
        for n in range(0, 55, 2):
            tile = e.Position(n % 11 * 16 + 8, n // 11 * 16 + 8)
            world.spawn(tile, e.Sprite(e.Image.solid(16, 16, "#28264c")))
        mover = e.GridMover(e.Grid(16), 60, (1, 0))
        head = world.spawn(e.Position(88, 56), mover, e.Sprite(e.Image.circle(8, "gold"), 1))
        for _ in range(5):
            e.grow_tail(world, head, e.Sprite(e.Image.circle(7, "limegreen")))
        for turn in (0, -1), (1, 0):
            mover.turn(turn)
        world.add_systems(e.standard_systems)

    return still(scene, (176, 80), "-:48")


def drawing():
    return moments(run_page("drawing", 1).game.simulate(), "-:1")


def camera():
    page = run_page("drawing")
    return [page.sim.screenshot()]


def images():
    page = run_page("images", 1)
    shown = {"brick": page.brick, "ball": page.ball, "ship": page.ship}
    shown |= {"flipped": page.ship.flipped(y=True), "rotated": page.ship.rotated(1)}
    shown |= {"recoloured": page.ship.recoloured({"white": "crimson"})}

    def scene(world):
        for n, (name, image) in enumerate(shown.items()):
            world.spawn(e.Position(32 + 56 * n, 24), e.Sprite(image, scale=3 if n < 2 else 6))
            label(world, 32 + 56 * n, 52, name)

    return still(scene, (348, 62))


def animation():
    return moments(run_page("animation", 1).game.simulate(), "-:1", *["-:6"] * 7)


def easings():
    def curve(name):
        def draw(world):
            points = [(8 + n, 54 - 36 * e.eased(name, n / 56)) for n in range(57)]
            e.draw_rect(world, (8, 18, 57, 37), "#28264c")
            for start, end in pairwise(points):
                e.draw_line(world, start, end, "gold")

        def scene(world):
            label(world, 36, 65, name)
            world.add_systems(draw)

        return still(scene, (72, 74))[0]

    names = "linear in out in_out expo_out back_out elastic_out bounce_out"
    return [curve(name) for name in names.split()]


def collisions():
    ring = e.Mask.circle(16).erase(e.Mask.circle(9), (11, 5))
    hook = [(-15, -15), (15, -15), (15, -5), (-5, -5), (-5, 15), (-15, 15)]
    turned = [e.Vec(x, y).rotated(25) for x, y in ((-16, -9), (16, -9), (16, 9), (-16, 9))]

    def draw(world):
        e.draw_rect(world, (16, 19, 32, 18), "skyblue")
        e.draw_polygon(world, [e.Vec(96, 28) + corner for corner in turned], "skyblue")
        e.draw_polygon(world, [e.Vec(160, 28) + corner for corner in hook], "coral")
        e.draw_circle(world, (224, 28), 16, "gold")
        e.draw_image(world, (288, 28), e.Image.solid(32, 32, "limegreen").cut(ring))

    def scene(world):
        for n, name in enumerate(["Box", "turns=True", "Polygon", "Circle", "Mask"]):
            label(world, 32 + 64 * n, 56, name)
        world.add_systems(draw)

    return still(scene, (320, 66))


def damage():
    def fire(world):
        if world.input.pressed("action"):
            at, blast = e.Position(world.random.uniform(14, 66), 56), e.Mask.circle(6)
            world.spawn(at, e.Velocity(0, -600), e.Box(2, 2), e.Damaging(blast, swept=True))

    def scene(world):
        wall = e.Image.solid(60, 28, "limegreen")
        world.spawn(e.Position(40, 26), e.Sprite(wall), e.Mask.from_image(wall), e.Destructible())
        world.on(e.Damaged, lambda world, hit: world.despawn(hit.shot))
        world.add_systems(fire, e.standard_systems)

    sim = e.Game("Wall", scene, (80, 52), background=NIGHT).simulate()
    return moments(sim, "-:1", *("action -:8 " * shots for shots in (2, 3, 7)))


def shapes():
    return moments(run_page("shapes", 1).game.simulate(), "-:1")


def interface():
    page = run_page("interface")
    scenes = {page.title: "down", page.inn: "-:60 action -:60", page.high_score: "-:2"}
    return [still(scene, (200, 120), script)[0] for scene, script in scenes.items()]


def options():
    sim = e.Game("Pause", run_page("interface").level, (240, 180), background="#405070").simulate()
    return moments(sim, "pause -:5", "down action -:5")


def testing():
    def coins(x):
        def scene(world):
            world.spawn(e.Position(x, 30), e.Sprite(e.Image.solid(14, 14)))
            world.spawn(e.Position(76, 30), e.Sprite(e.Image.circle(5, "gold")))

        return still(scene, (100, 60))[0]

    with TemporaryDirectory() as folder:
        Screenshots(Path(folder), "start", update=True)(coins(24))
        with suppress(AssertionError):
            Screenshots(Path(folder), "start", update=False)(coins(30))
        return [PIL.Image.open(Path(folder, "start.diff.png")).copy()]


def particles():
    sparks = run_page("swarms").SPARKS

    def scene(world):
        e.burst(world, 30, 30, sparks, count=60)
        world.spawn(e.Position(75, 50), e.Emitter(sparks, rate=80, spread=30))
        world.add_systems(e.standard_systems)

    sim = e.Game("Sparks", scene, (100, 64), background=NIGHT).simulate()
    return moments(sim, *["-:6"] * 4)


def tilemaps():
    level = run_page("tilemaps", 1).level
    eye, goal = (2, 2), (4, 2)

    def mark(world, cell, colour):
        world.spawn(e.Position(*level.center_of(cell)), e.Sprite(e.Image.circle(4, colour)))

    def sight(world):
        world.spawn(level)
        mark(world, eye, "gold")
        for row, column in np.argwhere(~e.field_of_view(level.opaque(), eye)).tolist():
            shade = e.Sprite(e.Image.solid(16, 16, "#000000d0"))
            world.spawn(e.Position(*level.center_of((column, row))), shade)

    def path(world):
        world.spawn(level)
        mark(world, eye, "gold")
        for cell in e.find_path(level.solid(), eye, goal):
            mark(world, cell, "limegreen")

    return [still(scene, (128, 80))[0] for scene in (lambda w: w.spawn(level), sight, path)]


def tiled():
    picture = map_picture(e.TiledMap.load(ROOT / "examples/assets/meadow.tmx"))
    return [picture.crop((0, 110, 720, picture.height))]


def inspector():
    """A real window, so it needs a display, as from xvfb-run."""
    from tests.real_window import RealWindow

    command = [sys.executable, "-m", "engine", "play", "examples/breakout.py", "--dev"]
    window = RealWindow(command, os.environ["DISPLAY"], cwd=ROOT)
    try:
        window.wait_for_window()
        window.until(lambda: window.pixels().any(), "the first picture")
        window.key("space", "F1")
        time.sleep(1)
        picture = window.screenshot(whole=True)
        return [picture]
    finally:
        window.kill()


def logo():
    star = ["...#...", "...#...", "..###..", "#######", "..###..", "...#...", "...#..."]
    image = e.Image.from_pattern(star, {"#": "gold"}).scaled(8)
    image.to_pillow().save(FOLDER.parent / "logo.png")


PICTURES = [
    *(motion, tail, drawing, camera, images, animation, easings, collisions, damage, shapes),
    *(tutorial, tutorial_phone, interface, options, testing, particles, tilemaps, tiled, inspector),
]


def save_row(name, pictures, gap=2):
    width, height = pictures[0].size
    row = PIL.Image.new("RGB", (len(pictures) * (width + gap) - gap, height), "white")
    for index, picture in enumerate(pictures):
        row.paste(picture, (index * (width + gap), 0))
    scale = 3 if row.width < 200 else 2 if row.width < 700 else 1
    row = row.resize((scale * row.width, scale * row.height), PIL.Image.Resampling.NEAREST)
    row.save(FOLDER / f"{name.replace('_', '-')}.png", optimize=True)


if __name__ == "__main__":
    logo()
    for draw in PICTURES:
        if draw.__name__ in sys.argv[1:] or not sys.argv[1:]:
            save_row(draw.__name__, draw())
