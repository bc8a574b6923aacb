import json
import subprocess
import sys
from pathlib import Path
from urllib.request import urlopen
from zipfile import ZipFile

import pytest

from engine import BadFile, BadValue, HesperError
from engine.tools.bundle.web.archives import unzipped
from engine.tools.bundle.web.build import build_web
from engine.tools.bundle.web.server import play_web
from engine.tools.playing.play import PlayOptions

pytestmark = pytest.mark.usefixtures("project")
GAME = 'from engine import Game\ngame = Game("<b>É & Co", lambda world: None, name="quest")\n'


def write(**files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, "utf-8")


@pytest.mark.parametrize("name", ["dist/quest-web/index.html", "dist/quest-web.zip", "dist"])
def test_what_is_not_an_earlier_build_is_never_replaced(name):
    write(**{"quest.py": GAME, name: "mine"})
    with pytest.raises(BadFile, match="--out"):
        build_web("quest.py", Path("dist"))
    assert Path(name).read_text() == "mine"


def test_a_build_that_stops_writes_nothing():
    write(**{"quest.py": GAME + "def boss(): import not_installed_anywhere"})
    with pytest.raises(HesperError, match=r"quest\.py:3 imports not_installed_anywhere"):
        build_web("quest.py", Path("dist"))
    assert not Path("dist").exists()


def test_an_option_that_a_page_lacks_is_refused():
    with pytest.raises(BadValue, match="--dev doesn't work in a page"):
        play_web("snake", PlayOptions(dev=True))


@pytest.mark.slow
def test_a_build_holds_the_game_and_nothing_private_and_replaces_its_last(web_runtime, project):
    private = ".env", "quest/.env", "quest/.git/config", "quest/env/pyvenv.cfg", "notes.txt"
    write(**{"quest/__init__.py": GAME, "quest/words.txt": ""}, **dict.fromkeys(private, ""))
    # Inside the package, where the second build would find the first if it could.
    first = unzipped(build_web("quest", Path("quest/dist")).with_suffix(".zip"))
    folder = build_web("quest", Path("quest/dist"))
    files = unzipped(folder.with_suffix(".zip"))
    assert files == first == {name: (folder / name).read_bytes() for name in files}
    manifest = json.loads(files["game.json"])
    assert manifest["bytes"] == {url: len(files[url]) for url in manifest["bytes"]}
    with ZipFile(folder / manifest["archives"][-1]["url"]) as game:
        names = {name.removeprefix("game/source/") for name in game.namelist()}
    assert names == {"", "quest/__init__.py", "quest/words.txt"}
    assert b"<title>&lt;b&gt;&#201; &amp; Co</title>" in files["index.html"]
    assert project.parent.name.encode() not in files["game.json"]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs a shell script")
def test_play_opens_the_page_on_loopback(web_runtime, project, monkeypatch):
    write(**{"quest.py": GAME, "browser": '#!/bin/sh\necho "opened $1"\n'})
    Path("browser").chmod(0o755)
    monkeypatch.setenv("BROWSER", str(project / "browser"))
    command = [sys.executable, "-m", "engine", "play", "quest.py", "--web", "--seed=3"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as playing:
        try:
            address = next(line for line in playing.stdout if "opened" in line).split()[1]
            assert address.startswith("http://127.0.0.1:") and address.endswith("/?seed=3")
            with urlopen(address) as page:
                assert b"<canvas" in page.read()
        finally:
            playing.terminate()
    assert not Path("dist").exists()
