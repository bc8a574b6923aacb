import shutil
import subprocess
import sys
from importlib.util import find_spec

import pytest

from engine import BadFile
from tests.sheet_files import write_pack
from tests.tools.bundle.test_build import plan


def test_sheets_ship_with_what_they_refer_to_and_nothing_else(project):
    write_pack(project, "quest.py")
    names = "hero.aseprite atlas.xml atlas.json atlas.png fire.gif fire.png bat.webp"
    frames = "run/9.png", "run/10.png", "run/11.png"
    assert plan("quest.py")[0] == {f"art/{name}" for name in (*names.split(), *frames)}


def test_a_broken_frame_in_a_folder_stops_the_build(project):
    write_pack(project, "quest.py")
    (project / "art/run/10.png").write_bytes(b"8BPS")
    with pytest.raises(BadFile, match=r"10\.png: this is a Photoshop document"):
        plan("quest.py")


@pytest.mark.slow
@pytest.mark.skipif(not find_spec("PyInstaller"), reason="needs PyInstaller: the build extra")
def test_a_built_game_plays_sheets_of_every_kind_with_its_source_gone(project, tmp_path):
    write_pack(project, "quest.py")
    hesper, options = (sys.executable, "-m", "engine"), ("--headless", "--ticks=20", "--seed=1")
    expected = subprocess.check_output([*hesper, "play", "quest.py", *options])
    subprocess.run([*hesper, "build", "quest.py", "--out", tmp_path / "out"], check=True)
    shutil.rmtree(project / "art")
    program = shutil.which("sheets", path=tmp_path / "out/sheets")
    assert subprocess.check_output([program, *options], cwd=tmp_path) == expected
