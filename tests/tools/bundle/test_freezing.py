"""Builds for Windows and macOS, with a stand-in that lays files out as PyInstaller does there."""

import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import PIL.Image
import pytest

from engine import BadFile
from engine.tools.bundle import build as building
from engine.tools.bundle import freezing

GAME = """
from engine import Game, Image
def level(world): ...
game = Game("Quest", level, icon=Image.load("{}"))
"""


@pytest.fixture
def build_on(monkeypatch, tmp_path):
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")
    monkeypatch.setattr(sys, "path", sys.path[:])

    def pyinstaller(options, scratch):
        given = dict(option.partition("=")[::2] for option in options)
        home = scratch / "dist" / "quest"
        (home / "_internal").mkdir(parents=True)
        if "--windowed" in given:
            home = scratch / "dist" / "quest.app" / "Contents" / "Resources"
            shutil.copytree(given["--add-data"].removesuffix(":."), home)
        shutil.copy(given["--icon"], home)

    def build(platform, icon="art.png"):
        picture = PIL.Image.new("RGBA", (8, 4), "red")
        picture.paste("blue", (4, 0, 8, 4))
        picture.save(icon)
        Path("quest.py").write_text(GAME.format(icon))
        for module in (building, freezing):
            monkeypatch.setattr(module, "sys", SimpleNamespace(platform=platform))
        monkeypatch.setattr(building, "find_spec", lambda name: True)
        monkeypatch.setattr(building, "_check_runs", lambda *given: None)
        monkeypatch.setattr(freezing, "_run_pyinstaller", pyinstaller)
        building.build("quest.py", Path("dist"))
        sys.modules.pop("quest", None)

    yield build
    sys.modules.pop("quest", None)


def colours(file):
    with PIL.Image.open(file) as icon:
        return icon.size, {colour for _, colour in icon.convert("RGBA").getcolors()}


SHARP = {(0, 0, 0, 0), (255, 0, 0, 255), (0, 0, 255, 255)}


def test_on_macos_a_game_is_an_app_with_its_icon_and_replaces_the_last(build_on):
    build_on("darwin")
    build_on("darwin")
    resources = Path("dist/quest.app/Contents/Resources")
    assert (resources / "art.png").exists()
    assert colours(resources / "icon.icns") == ((1024, 1024), SHARP)
    assert len(list(Path("dist").glob("quest-macos-*.zip"))) == 1


def test_a_file_that_an_app_has_no_place_for_is_named(build_on):
    with pytest.raises(BadFile, match=r"no place for .*art.png\. Move it"):
        build_on("darwin", "../art.png")


def test_on_windows_the_executable_is_given_the_icon(build_on):
    build_on("win32")
    assert colours("dist/quest/icon.ico") == ((256, 256), SHARP)
    assert Path("dist/quest/_internal/art.png").exists()
