"""A save refers to a frame, so it shows the art of the game that loads it."""

from functools import partial

from tests import sheet_files as files
from tests.sheet_files import aseprite, cel, drawn, layer
from tests.time_travel import save_or_load

GAME = """
def play(world):
    if world.tick == 1:
        for image in (
            Image.load("hero.aseprite", layers="hat"),
            Sheet.load("hero.aseprite", layers=["hat"]).frames[1],
            Sheet.load("hero.aseprite").slice("head").stretched(5, 5),
            Sheet.load("atlas.xml").frame("ship"),
            Sheet.load("atlas.json").frame("ship").flipped(x=True),
            Sheet.load("fire.gif").frames[1],
            Sheet.load("run").frames[0],
        ):
            world.spawn(Position(), Sprite(image))
        world.add_resource(Sheet.load("hero.aseprite"))

def scene(world):
    world.add_systems(play)

game = Game("Repainted", scene)

def report(world):
    world.spawn(Position(), Sprite(world.resource(Sheet).slice("head").image))
    return [s.image.pixels[0, 0, :3].tolist() for _, s in world.query(Sprite)]
"""


def paint(folder, char, order):
    ink, other = drawn(char), drawn("w")
    first = [layer(), layer("hat", flags=0), files.slice_chunk("head", {0: (0, 0, 1, 1)})]
    sprite = aseprite((1, 1), [*first, cel(ink), cel(ink, 1)], [cel(other), cel(ink, 1)])
    (folder / "hero.aseprite").write_bytes(sprite)
    files.write_atlas(folder, {name: ink if name == "ship" else other for name in order})
    files.write_animation(folder / "fire.gif", [other, ink])
    (folder / "run").mkdir(exist_ok=True)
    ink.to_pillow().save(folder / "run/1.png")


def test_frames_that_play_took_are_repainted_though_the_atlas_is_repacked(tmp_path):
    run = partial(save_or_load, tmp_path, GAME)
    paint(tmp_path, "r", ["ship", "rock"])
    assert run("save") == [[255, 0, 0]] * 8
    paint(tmp_path, "b", ["moon", "rock", "ship"])
    assert run("load") == [[0, 0, 255]] * 8
