"""What release 0.1.0 stored still opens, and programs from its manual still run."""

import io
import json
import re
import shutil
import subprocess
import tarfile
from dataclasses import astuple

import numpy as np
import pytest

from engine import Button, Light, Occluder, Settings, Simulation
from engine.runtime.codec.files import compact
from engine.runtime.saves.disk import Disk
from engine.testing import click
from engine.tools.loading.discovery import import_path, load_game
from tests.time_travel import ROOT, python

RELEASE = "40caefd"
STORED = ROOT.parent / "shared" / "released"
BLOCK = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.fixture
def stored(tmp_path, monkeypatch):
    if not STORED.exists():
        pytest.skip("needs the files that the release stored")
    folder = shutil.copytree(STORED, tmp_path / "released", copy_function=shutil.copyfile)
    for path in (folder, *folder.rglob("*")):
        path.chmod(0o755)
    monkeypatch.setenv("HESPER_DATA", str(folder / "data"))
    return folder


def opened(game, capsys):
    disk = Disk(game)
    sim = Simulation(game, stored=disk.stored.values(), saves=disk.saves)
    assert capsys.readouterr().err == ""
    return sim


def values(sim):
    return {kind.__name__: value for kind, value in sim.stage.host.stored.items()}


def test_the_replay_plays_to_its_stated_end(stored):
    arguments = stored / "quarry.replay", "--game", stored / "quarry.py", "--headless"
    done = python("-m", "engine", "replay", *arguments)
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout)
    assert (report["score"], report["x"], report["lying"]) == (84, 248.5, 65)


def test_a_users_save_opens_and_is_then_saved_by_reference(stored, capsys):
    sim = opened(import_path(stored / "quarry.py").game, capsys)
    for _ in range(2):
        sim.world.load()
        sim.stage.settle()
        assert sim.status() == {"score": 49, "x": 69, "lying": 45, "best": 49}
        sim.world.save()
        sim.stage.settle()
    assert sim.world.stored(Settings).muted
    sim.autoplay(300)
    assert sim.status()["score"] > 49


def test_dungeon_continues_from_its_save(stored, capsys):
    sim = opened(load_game("dungeon"), capsys)
    assert sim.world.has_save() and sim.world.stored(Settings).muted
    sim.world.load()
    sim.step()
    assert sim.status()["floor"] == 1
    sim.world.save()
    sim.step()
    assert len(compact(sim.stage.host.saves["save"])) < 20_000
    click(sim, "bomb")
    sim.step()
    assert [button.note for _, button in sim.world.query(Button)] == ["1", "", "", "", "2", "0"]
    sim.autoplay(600)


@pytest.mark.gl
def test_dungeons_save_from_before_lights_is_lit(stored, capsys):
    sim = opened(load_game("dungeon"), capsys)
    sim.world.load()
    sim.step(2)
    lit = np.asarray(sim.screenshot())[:, 176:624].mean()
    for _, light in sim.world.query(Light):
        light.visible = False
    assert lit > 1.5 * np.asarray(sim.screenshot())[:, 176:624].mean()
    assert sim.world.count(Occluder) > 10


def test_the_other_games_find_their_records(stored, capsys):
    assert astuple(values(opened(load_game("invaders"), capsys))["HighScore"]) == (80,)
    assert astuple(values(opened(load_game("snake"), capsys))["Records"].last) == ("Fast", "Garden")


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    """The release's manual and examples, from the repository's history."""
    command = ["git", "archive", RELEASE, "README.md", "docs", "examples"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True) if shutil.which("git") else None
    if not done or done.returncode:
        pytest.skip("needs the repository's history")
    folder = tmp_path_factory.mktemp("release")
    with tarfile.open(fileobj=io.BytesIO(done.stdout)) as archive:
        archive.extractall(folder, filter="data")
    # Its one block checks that a new save is in format 1.
    (folder / "docs" / "formats.md").unlink()
    # As the changelog says, a ball now goes the rest of its way after a bounce.
    page = folder / "docs" / "collisions.md"
    page.write_text(page.read_text("utf-8").replace(".x) == 47", ".x) == 47 - 53"), "utf-8")
    return folder


@pytest.mark.slow
@pytest.mark.gl
def test_the_code_in_the_released_manual_still_runs(release, tmp_path):
    failures = {}
    for page in (release / "README.md", *sorted(release.glob("docs/*.md"))):
        source = "".join(BLOCK.findall(page.read_text("utf-8")))
        calls = "".join(f"{name}()\n" for name in re.findall(r"^def (test_\w+)\(\)", source, re.M))
        (tmp_path / "page.py").write_text(source + calls, "utf-8")
        if source and (done := python("-c", "import page", cwd=tmp_path)).returncode:
            failures[page.name] = done.stderr.splitlines()[-3:]
    assert failures == {}


@pytest.mark.slow
def test_the_released_examples_still_run(release):
    examples = [*release.glob("examples/[!_]*.py"), *release.glob("examples/*/main.py")]
    assert len(examples) > 5
    for example in examples:
        done = python(example, "--headless", "--ticks", "120")
        assert done.returncode == 0, done.stderr
