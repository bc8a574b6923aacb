"""Real LDtk projects and Tiled worlds, against what their editors wrote."""

import json
from pathlib import Path

import PIL.Image
import pytest

from engine import Levels, World, spawn_map
from engine.tools.view.viewer import view_map
from tests.tiled_files import differing

CORPUS = Path(__file__).parents[4] / "shared" / "corpus"
PROJECTS, WORLDS = sorted(CORPUS.rglob("*.ldtk")), sorted(CORPUS.rglob("*.world"))

pytestmark = pytest.mark.skipif(not CORPUS.is_dir(), reason=f"needs real files in {CORPUS}")


@pytest.mark.parametrize("file", PROJECTS, ids=[file.stem for file in PROJECTS])
def test_every_level_spawns_and_has_the_neighbours_that_ldtk_found(file):
    levels, raw = Levels.load(file), json.loads(file.read_bytes())
    for world in raw, *raw["worlds"]:
        for stated in world["levels"]:
            spawn_map(World(), level := levels[stated["iid"]], parallax=False)
            if not world["worldLayout"].startswith("Linear"):
                theirs = {levels[n["levelIid"]].name: n["dir"] for n in stated["__neighbours"]}
                assert theirs.items() <= levels.neighbours(level).items()


@pytest.mark.gl
@pytest.mark.parametrize("name", [f"Level_{number}" for number in range(4)])
def test_a_level_matches_ldtks_own_export(tmp_path, name):
    view_map(CORPUS / "ldtk/tests/levelBgs.ldtk", tmp_path / "ours.png", level=name)
    paths = (
        CORPUS / f"ldtk/tests/levelBgs/png/{name}_{part}.png" for part in ("bg", "_Collisions")
    )
    theirs = PIL.Image.alpha_composite(*map(PIL.Image.open, paths))
    assert not differing(PIL.Image.open(tmp_path / "ours.png"), theirs, levels=1).any()


@pytest.mark.parametrize("file", WORLDS, ids=[file.parent.name for file in WORLDS])
def test_every_world_has_its_maps(file):
    assert len(Levels.load(file)) >= 2
