import json
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest

from engine import BadFile, BadValue
from engine.tools.new.scaffold import direct_reference, new_project
from tests.time_travel import output_of


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_new_project_plays_and_passes_its_tests():
    output_of("-m", "engine", "new", "Star-Catch", cwd=".")
    assert "3 passed" in output_of("-m", "pytest", "-q", cwd="Star-Catch")
    report = json.loads(output_of("-m", "star_catch", "--headless", "--ticks=5", cwd="Star-Catch"))
    assert (report["game"], report["ticks"]) == ("star-catch", 5)


def test_the_project_names_its_game_and_takes_hesper_from_a_url():
    new_project("jam/comet")
    project = tomllib.loads(Path("jam/comet/pyproject.toml").read_text())["project"]
    assert project["entry-points"]["hesper.games"] == {"comet": "comet:game"}
    [requirement] = project["dependencies"]
    assert requirement.startswith("hesper-engine @ ")
    assert "://" in requirement


@pytest.mark.parametrize(
    ("record", "reference"),
    [
        ({"url": "file:///my%20code/hesper", "dir_info": {}}, "file:///my%20code/hesper"),
        (
            {"url": "file:///h-0.1-py3-none-any.whl", "archive_info": {}},
            "file:///h-0.1-py3-none-any.whl",
        ),
        (
            {"url": "file:///code/h", "vcs_info": {"vcs": "git", "commit_id": "abc"}},
            "git+file://localhost/code/h@abc",
        ),
        (
            {
                "url": "https://example.org/h.git",
                "vcs_info": {"vcs": "git", "commit_id": "abc"},
                "subdirectory": "py",
            },
            "git+https://example.org/h.git@abc#subdirectory=py",
        ),
    ],
)
def test_each_kind_of_installation_has_its_url(record, reference):
    assert direct_reference(json.dumps(record)) == reference


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("class", "keyword. Try my_class"),
        ("Random", "Python has a module"),
        ("engine", "Hesper itself"),
        ("games", "Hesper itself"),
        ("snake", "is installed"),
        ("tests", "folders or tools"),
        ("numpy", "a library"),
        ("pillow", "a library"),
        ("aux", "Windows"),
        ("2048", "starting with a letter. Try my_2048"),
        ("Space Rocks!", "Try space_rocks"),
        ("日本", "Try my_game"),
        ("x" * 300, "up to 40"),
    ],
)
def test_a_name_that_cannot_be_a_package_is_explained(name, reason):
    with pytest.raises(BadValue, match=reason):
        new_project(name)
    assert not list(Path().iterdir())


def test_nothing_is_overwritten():
    Path("comet").mkdir()
    new_project("comet")
    Path("comet/README.md").write_text("mine")
    Path("notes").write_text("mine")
    for name in "comet", "notes":
        with pytest.raises(BadFile, match="already exists"):
            new_project(name)
    assert Path("comet/README.md").read_text() == Path("notes").read_text() == "mine"


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint on the PATH")
def test_the_workflow_passes_actionlint():
    new_project("comet")
    command = ["actionlint", "comet/.github/workflows/build.yml"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_workflow_names_no_retired_runner_or_action():
    new_project("comet")
    workflow = Path("comet/.github/workflows/build.yml").read_text()
    assert "ubuntu-24.04" in workflow
    assert "upload-artifact@v6" in workflow
