import json
import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from textwrap import dedent
from zipfile import ZipFile

import numpy as np
import pytest

from engine import BadFile, HesperError, Image, NotFound
from engine.tools.bundle import build as building
from engine.tools.bundle.files import data_files, unused_libraries
from engine.tools.bundle.source import find_source
from engine.tools.frozen import anchored
from tests.assets.maps.test_damaged_levels import tiled_files
from tests.bitmap_fonts import PAGES, as_text, write_font
from tests.ldtk_files import write_full_project

GAME = """
from pathlib import Path
from engine import Game, Image, Sound, TiledMap
def level(world): ...
game = Game("Quest", level)
"""
PROJECT = '[project.entry-points."hesper.games"]\nquest = "quest:game"\n'
MAP = """<map orientation="orthogonal" width="1" height="1" tilewidth="2" tileheight="2">
<imagelayer name="sky"><image source="../pictures/sky.png"/></imagelayer></map>"""

pytestmark = pytest.mark.usefixtures("project")


def write(*names):
    for name in names:
        name, text = (name, "") if isinstance(name, str) else name
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        if name.lower().endswith(".png"):
            Image.solid(2, 2).to_pillow().save(name)
        else:
            Path(name).write_text(dedent(text), "utf-8")


def plan(target=None):
    source = find_source(target)
    modules = source.modules()
    files = data_files(source, modules)
    return {place.as_posix() for place in files}, unused_libraries(modules, list(files.values()))


def later(*lines):
    return GAME + "def last_level(world, n):\n" + "".join(f"    {line}\n" for line in lines)


def test_a_package_ships_all_its_data_and_nothing_private():
    write(
        *[("pyproject.toml", PROJECT), ("quest/__init__.py", GAME), "notes.txt"],
        *["quest/art/boss.png", "quest/words.txt", "quest/.env", "quest/.git/config"],
        *["quest/env/pyvenv.cfg", "quest/env/a.png", "quest/tests/b.png", "quest/tool.py"],
        *["quest/old/quest/_internal/made-by-hesper-build", "quest/old/quest/quest"],
    )
    assert plan()[0] == {"quest/art/boss.png", "quest/words.txt"}


@pytest.mark.parametrize("line", ['Font.load("Type/font.fnt")', 'Font.load(f"type/{n}.fnt")'])
def test_a_bitmap_font_ships_with_its_pages(line):
    write(("quest.py", later(line)), "type/sketch.png")
    write_font(Path("type"), as_text())
    assert plan("quest.py")[0] == {"type/font.fnt", *(f"type/{page}" for page in PAGES)}


@pytest.mark.parametrize("line", ['Levels.load("maps/game.ldtk")', 'Levels.load(f"maps/{n}.ldtk")'])
def test_an_ldtk_project_ships_with_its_levels_and_images(line):
    write(("quest.py", later(line)), "maps/sketch.png")
    write_full_project(Path("maps"))
    names = "game.ldtk", "sheet.png", "art/sky.png", "art/Cave.ldtkl"
    assert plan("quest.py")[0] == {f"maps/{name}" for name in names}


def test_a_tiled_world_ships_with_its_maps_and_their_project():
    write(("quest.py", later('Levels.load("maps/a.world")')), "maps/sketch.png")
    tiled_files(Path("maps"))
    names = "a.world", "a.tiled-project", "m1_2.tmx", "sheet.png"
    assert plan("quest.py")[0] == {f"maps/{name}" for name in names}


def test_a_single_file_ships_only_what_its_code_names():
    code = later(
        r'Image.load("Art\\BOSS.png")',
        'Image.load(f"rooms/room{n}.png")',
        'Image.load("../common/font.png")',
        'TiledMap.load("maps/%d.tmx" % n)',
        '(Path(__file__).parent / "words" / n).read_text()',
        'print("Music", f"{n}", "*", "..", "/")',
    )
    named = ["art/boss.png", "rooms/room1.png", "../common/font.png", "words/en.txt"]
    named += ["assets/any.png", "pictures/sky.png"]
    others = ["holiday.png", "art/sketch.png", "rooms/plan.png", "Music/song.mp3"]
    write(("quest.py", code), ("maps/1.tmx", MAP), *named, *others)
    assert plan("quest.py")[0] == {*named, "maps/1.tmx"}


def test_a_shared_assets_folder_ships_without_what_only_other_games_use():
    write(("quest.py", later('print("assets/both.png", "assets/list.txt")')))
    theirs = "both.png", "theirs.png", "theirs.csv", "listed.png"
    write(("rival.py", later(*(f'print("assets/{name}")' for name in theirs))))
    write(("broken.py", "Game("), ("tool.py", 'print("assets/unnamed.png")'))
    write(("assets/list.txt", "listed\n"), ("assets/theirs.csv", "1,art/their tiles.png"))
    ours = ["assets/both.png", "assets/listed.png", "assets/unnamed.png"]
    write(*ours, "assets/theirs.png", "assets/art/their tiles.png")
    assert plan("quest.py")[0] == {*ours, "assets/list.txt"}


def test_one_sample_takes_no_other_with_it():
    names = [module.name for module in find_source("snake").modules()]
    assert "games.snake.rules" in names
    assert all(name == "games" or name.startswith("games.snake") for name in names)


def test_modules_that_are_imported_later_are_found():
    code = later("from . import boss", 'import_module(f"quest.rooms.{n}")')
    write(("quest/__init__.py", code), "quest/boss.py", "quest/rooms/__init__.py")
    write("quest/rooms/cellar.py")
    names = [module.name for module in find_source("quest").modules()]
    assert names == ["quest", "quest.boss", "quest.rooms", "quest.rooms.cellar"]


@pytest.mark.parametrize(
    ("line", "file", "needed"),
    [
        ("pass", "quest/words.txt", set()),
        ("from engine import Font as Face", "quest/words.txt", {"uharfbuzz"}),
        ("Sound.load(n)", "quest/theme.OGG", {"soundfile"}),
        ("from engine import RigidBody", "quest/words.txt", {"rapier3d"}),
        ("pass", ("quest/a.tmx", '<data compression="zstd"/>'), set()),
    ],
)
def test_a_library_is_kept_only_for_a_game_that_needs_it(line, file, needed):
    write(("quest/__init__.py", later(line)), file)
    assert set(plan("quest")[1]) == {"uharfbuzz", "soundfile", "babel", "rapier3d"} - needed


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('Image.load("boss.png")', r"quest.py:7: Can't find 'boss.png'"),
        ('TiledMap.load("maps/1.tmx")', r"1.tmx.*can't find '../pictures/sky.png'"),
        ('Image.load("maps/1.tmx")', "this is a Tiled map"),
        ('Sound.load("C:/Users/me/boom.wav")', "won't be on a player's disk"),
    ],
)
def test_a_bad_asset_in_a_late_scene_stops_the_build(line, message):
    write(("quest.py", later(line)), ("maps/1.tmx", MAP))
    with pytest.raises(BadFile, match=message):
        plan("quest.py")


def test_an_asset_that_the_game_can_do_without_is_no_mistake():
    write(("quest.py", later('try: Image.load("skin.png")', "except Exception: pass")))
    assert plan("quest.py")[0] == set()


def test_a_path_that_a_bundle_could_not_follow_is_corrected():
    write("src/boss.png", ("src/quest.py", later('Image.load("src/boss.png")')))
    with pytest.raises(BadFile, match=r"Write 'boss.png'"):
        plan("src/quest.py")


def test_an_asset_far_from_the_game_is_refused():
    write("../../far.png", ("quest.py", GAME + 'Image.load("../../far.png")'))
    with pytest.raises(BadFile, match=r"far.png is too far"):
        plan("quest.py")


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        (None, "no pyproject.toml"),
        ("", "no hesper.games entry point"),
        (PROJECT + 'other = "other:game"', "lists quest, other"),
        (PROJECT, "No module named 'quest'"),
    ],
)
def test_without_a_name_the_project_must_have_one_game(toml, message):
    if toml is not None:
        write(("pyproject.toml", toml))
    with pytest.raises(NotFound, match=message):
        find_source(None)


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr(building, "find_spec", lambda name: None)
    with pytest.raises(HesperError, match=r"extra 'build'.*pip install pyinstaller"):
        building.build("snake", Path("dist"))


@pytest.mark.parametrize("mine", ["dist/quest/notes.txt", "dist/quest", "dist"])
def test_what_it_did_not_make_is_never_replaced(monkeypatch, mine):
    monkeypatch.setattr(building, "find_spec", lambda name: True)
    write(("quest.py", GAME), (mine, "mine"))
    with pytest.raises(BadFile, match="--out"):
        building.build("quest.py", Path("dist"))
    assert Path(mine).read_text() == "mine"


def test_the_players_paths_keep_their_meaning_when_the_folder_changes():
    words = anchored(["--record=a=b", "--ticks", "5", "--screenshot", "c.png"])
    here = Path.cwd()
    assert words == [
        "--record",
        str(here / "a=b"),
        "--ticks",
        "5",
        "--screenshot",
        str(here / "c.png"),
    ]


@pytest.mark.slow
@pytest.mark.skipif(not find_spec("PyInstaller"), reason="needs PyInstaller: the build extra")
def test_a_built_game_runs_from_its_zip_with_its_source_gone(project, tmp_path):
    import soundfile

    first = """
        def title(world):
            from quest.ending import ending
            world.add_systems(lambda world: world.tick == 200 and world.switch(ending))
    """
    ending = """
        from engine import Image, Position, Sound, Sprite
        def ending(world):
            world.spawn(Position(9, 9), Sprite(Image.load(f"art/boss{1 + 1}.png")))
            world.play(Sound.load("music/end.ogg"))
            world.add_systems(save_and_load)
        def save_and_load(world):
            world.load() if world.has_save() else world.save()
    """
    start = """
        from engine import Game
        from quest.menus.first import title
        game = Game("Quest", title, status=lambda world: {"scene": world.scene})
    """
    write(("pyproject.toml", PROJECT), ("quest/__init__.py", start), ("quest/ending.py", ending))
    write("quest/menus/__init__.py", ("quest/menus/first.py", first), "quest/art/boss2.png")
    write("music/.keep", "dist/notes.txt", "dist/quest/_internal/made-by-hesper-build")
    soundfile.write("music/end.ogg", np.zeros(4000), 8000)

    def last_line(*command, **options):
        done = subprocess.run(command, capture_output=True, text=True, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout.splitlines()[-1]

    options = "--headless", "--ticks=210"
    expected = last_line(sys.executable, "-m", "engine", "play", "quest", *options)
    last_line(sys.executable, "-m", "engine", "build")
    assert Path("dist/notes.txt").exists()
    [archive] = Path("dist").glob("quest-*.zip")
    with ZipFile(archive) as packed:
        names = packed.namelist()
        packed.extractall(tmp_path / "player")
        [program] = [
            i for i in packed.infolist() if i.filename in ("quest/quest", "quest/quest.exe")
        ]
    (tmp_path / "player" / program.filename).chmod(program.external_attr >> 16)
    assert not [n for n in names for word in ("uharfbuzz", "watchfiles", "/docs/") if word in n]
    os.chdir(tmp_path)
    shutil.rmtree(project)

    report = last_line(f"player/{program.filename}", *options, env=os.environ | {"PATH": ""})
    assert report == expected
    assert json.loads(report)["scene"] == "ending"
