"""A game is saved, patched, and loaded in a new process."""

import json
import shutil

import numpy as np
import PIL.Image
import pytest
import soundfile

from engine import Game, Image, Position, Sprite
from engine.runtime.codec.files import compact
from engine.tools.loading.discovery import load_game
from tests.tiled_files import layer, noise, write_map
from tests.time_travel import python

GAME = """
import json, sys
from dataclasses import dataclass, field

from engine import *
from engine.runtime.recorder import Recorder
from engine.runtime.saves.disk import Disk

HERO, BELL = Image.load("hero.png"), Sound.load("bell.wav")
SHIELD = Image.solid(8, 8, "green")

@dataclass(slots=True)
class Miner:
    gold: int = 0
    speed: int = 1
    bell: object = None

@dataclass(slots=True)
class Coin: ...

@dataclass(slots=True)
class Weather:
    rain: int = 3

def mine(world):
    # first
    spawn_map(world, TiledMap.load("map.tmx"))
    hero = world.spawn(Miner(speed=2, bell=BELL), Position(), Sprite(HERO))
    rival = world.spawn(Miner(gold=100), Position(9, 9))
    world.spawn(Destructible(), Position(50, 50), Sprite(SHIELD), Mask.from_image(SHIELD))
    for x in (10, 20, 30):
        world.spawn(Coin(), Position(x, 0))

    def dig(world):
        world.get(hero, Miner).gold += 1
        world.get(rival, Miner).gold += 10
        if world.tick == 1:
            world.single(TileMap)[1].set((0, 0), 7)
            world.despawn(world.query(Coin)[0][0])
            world.spawn(Position(), Sprite(HERO.crop(0, 0, 2, 2).flipped(x=True), layer=5))
            world.spawn(Position(50, 50), Damaging(), Mask.from_rows(["##", "##"]))

    world.add_systems(dig, standard_systems)

game = Game("Patched", mine, migrations=[])

def colour(image):
    return image.pixels[0, 0, :3].tolist()

sim = Recorder(game, 0, disk=Disk(game)).sim
if sys.argv[1] == "save":
    sim.step(5)
    sim.world.save()
elif sim.world.has_save():
    sim.world.load()
sim.stage.settle()
sim.step(0 if sys.argv[1] == "save" else 5)
world = sim.world
miners = [miner for _, miner in world.query(Miner)]
_, _, shield, mask = world.single(Destructible, Sprite, Mask)
print(json.dumps({
    "tick": world.tick,
    "gold": sorted(miner.gold for miner in miners),
    "speed": max(miner.speed for miner in miners),
    "hero": colour(world.query(Miner, Sprite)[0][2].image),
    "piece": [colour(s.image) for _, s in world.query(Sprite) if s.layer == 5],
    "bell": max(round(miner.bell.seconds, 2) for miner in miners if miner.bell),
    "shield": [colour(shield.image), mask.count()],
    "map": world.single(TileMap)[1].tiles.tolist(),
    "coins": sorted(position.x for _, _, position in world.query(Coin, Position)),
    "rain": world.has_resource(Weather) and world.resource(Weather).rain,
}))
sim.disk.flush()
"""
RED, BLUE = [255, 0, 0], [0, 0, 255]
UNPATCHED = {
    "tick": 10,
    "gold": [10, 200],
    "speed": 2,
    "hero": RED,
    "piece": [RED],
    "bell": 0.1,
    "shield": [[0, 128, 0], 60],
    "map": [[7, 2], [3, 4]],
    "coins": [20, 30],
    "rain": False,
}


class Installed:
    def __init__(self, folder):
        self.folder = folder

    def paint(self, colour):
        PIL.Image.new("RGB", (4, 4), colour).save(self.folder / "hero.png")

    def ring(self, seconds):
        soundfile.write(self.folder / "bell.wav", np.zeros(int(8000 * seconds)), 8000)

    def edit(self, old, new):
        source = (self.folder / "patched.py").read_text()
        assert old in source
        (self.folder / "patched.py").write_text(source.replace(old, new))

    def run(self, what):
        done = python(self.folder / "patched.py", what, HESPER_DATA=str(self.folder / "data"))
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout), done.stderr


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    game = Installed(tmp_path_factory.mktemp("release"))
    (game.folder / "patched.py").write_text(GAME)
    game.paint("red")
    game.ring(0.1)
    write_map(game.folder, layer("1 2 / 3 4"))
    game.run("save")
    return game.folder


@pytest.fixture
def game(saved, tmp_path):
    """The game and its save, installed in another folder."""
    return Installed(shutil.copytree(saved, tmp_path / "elsewhere"))


def test_without_a_patch_the_game_goes_on(game):
    assert game.run("load") == (UNPATCHED, "")


def test_an_old_save_has_all_of_a_patch_and_all_that_play_changed(game):
    game.paint("blue")
    game.ring(0.3)
    write_map(game.folder, layer("5 2 / 3 6"))
    game.edit('"green"', '"blue"')
    game.edit("# first", "world.add_resource(Weather()); world.spawn(Miner(gold=55), Box(1, 1))")
    game.edit("speed=2", "speed=4")
    game.edit("(10, 20, 30)", "(5, 10, 20, 30)")
    game.edit("Miner", "Digger")
    game.edit("migrations=[]", "migrations=[Migration(renamed={'patched:Miner': Digger})]")
    assert game.run("load")[0] == {
        "tick": 10,
        "gold": [10, 55, 200],
        "speed": 4,
        "hero": BLUE,
        "piece": [BLUE],
        "bell": 0.3,
        "shield": [BLUE, 60],
        "map": [[7, 2], [3, 6]],
        "coins": [5, 20, 30],
        "rain": 3,
    }


def test_a_held_id_is_the_same_entity_though_its_twin_now_spawns_first(game):
    game.edit("# first", "world.spawn(Miner(gold=55), Position(1, 1))")
    assert game.run("load")[0] == UNPATCHED | {"gold": [10, 55, 200]}


def test_a_larger_map_keeps_the_cells_that_play_changed(game):
    write_map(game.folder, layer("1 2 5 / 3 4 5 / 6 6 6"), width=3, height=3)
    assert game.run("load")[0]["map"] == [[7, 2, 5], [3, 4, 5], [6, 6, 6]]


def test_a_spawn_that_the_scene_has_lost_goes(game):
    game.edit("(10, 20, 30)", "(10, 30)")
    assert game.run("load")[0]["coins"] == [30]


def test_an_asset_that_has_gone_is_named_and_the_save_is_kept(game):
    save = game.folder / "data" / "patched" / "save.save"
    before = save.read_bytes()
    (game.folder / "hero.png").unlink()
    game.edit("HERO", "KNIGHT")
    game.edit('Image.load("hero.png")', 'Image.solid(4, 4, "red")')
    report, said = game.run("load")
    assert report["tick"] == 5 and save.read_bytes() == before
    assert len(said.splitlines()) == 1 and "'hero.png', which has gone" in said


def save_of(sim):
    sim.world.save()
    sim.stage.settle()
    return compact(sim.stage.host.saves["save"])


def test_a_dungeon_save_is_under_20_kb():
    sim = load_game("dungeon").simulate(1)
    for _ in range(4):
        sim.autoplay(250)
        assert len(save_of(sim)) < 20_000


def dice(world):
    world.random.random()


@pytest.mark.parametrize("draws", [0, 1, 621, 622, 623, 20_000, 300_000])
@pytest.mark.parametrize("reseeded", [False, True])
def test_chance_goes_on_after_a_load_and_takes_little_room_early_on(draws, reseeded):
    sim = Game("Dice", dice).simulate(3)
    if reseeded:
        sim.world.random.seed(5)
    sim.world.random.getrandbits(32 * draws)
    assert (len(save_of(sim)) < 1000) == (draws < 300_000 and not reseeded)
    state = sim.world.random.getstate()
    sim.world.random.random()
    sim.world.load()
    sim.step()
    assert sim.world.random.getstate() == state


def gallery(world):
    for file in gallery.files:
        world.spawn(Position(), Sprite(Image.load(file)))
    world.spawn(Position(), Sprite(Image(np.random.default_rng(1).integers(0, 256, SIZE, "u1"))))


SIZE = 1024, 1024, 4


@pytest.mark.slow
def test_a_save_of_a_game_with_20_mb_of_assets_is_tiny(tmp_path):
    gallery.files = [tmp_path / f"{index}.png" for index in range(7)]
    for index, file in enumerate(gallery.files):
        noise(file, 1024, 1024 + index)
    assert sum(file.stat().st_size for file in gallery.files) > 20_000_000
    sim = Game("Gallery", gallery).simulate()
    pictures = [sprite.image.key for _, sprite in sim.world.query(Sprite)]
    assert len(save_of(sim)) < 5_000
    sim.world.load()
    sim.step()
    assert [sprite.image.key for _, sprite in sim.world.query(Sprite)] == pictures
