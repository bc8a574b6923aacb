"""Follows the tutorial as its reader does."""

import re
from pathlib import Path

import pytest

from engine.tools.new.scaffold import new_project
from tests.time_travel import output_of

TUTORIAL = Path(__file__).parents[1] / "docs" / "tutorial.md"

pytestmark = pytest.mark.slow


def follow_tutorial(folder):
    """Makes the project, and writes each block to the file that it names."""
    project = folder / "dodge"
    new_project(str(project))
    files = {}
    for block in re.findall(r"^```python\n(.*?)^```", TUTORIAL.read_text("utf-8"), re.M | re.S):
        if heading := re.match(r"# (\S+\.py)\n", block):
            files[heading[1]] = files.get(heading[1], "") + block
        else:
            files["dodge/rules.py"], count = re.subn("SHIP = .*\n", block, files["dodge/rules.py"])
            assert count == 1
    for name, text in files.items():
        (project / name).write_text(text, "utf-8")
    return project


@pytest.mark.gl
def test_following_the_tutorial_gives_a_game_whose_tests_pass(tmp_path):
    project = follow_tutorial(tmp_path)
    for options in ["--hesper-update"], []:
        assert "4 passed" in output_of(
            "-m", "pytest", "-W", "error::UserWarning", *options, cwd=project
        )


def test_the_game_then_plays_in_a_browser_as_on_the_desktop(tmp_path, visit):
    project = follow_tutorial(tmp_path)
    output_of("-m", "engine", "build", "--web", cwd=project)
    assert (project / "dist/dodge-web.zip").is_file()
    report = visit(project / "dist/dodge-web", "?ticks=240").report()
    assert report["digest"] in output_of("-m", "dodge", "--headless", "--ticks", "240", cwd=project)
