import re
import subprocess
import sys
from pathlib import Path

import pytest

from engine.tools.new.scaffold import new_project

TUTORIAL = Path(__file__).parents[1] / "docs" / "tutorial.md"


@pytest.mark.gl
@pytest.mark.slow
def test_following_the_tutorial_gives_a_game_whose_tests_pass(tmp_path):
    project = tmp_path / "dodge"
    new_project(str(project))
    files = {}
    for block in re.findall(r"^```py(?:thon)?\n(.*?)^```", TUTORIAL.read_text(), re.M | re.S):
        if heading := re.match(r"# (\S+\.py)\n", block):
            files[heading[1]] = files.get(heading[1], "") + block
        else:
            files["dodge/rules.py"], count = re.subn("SHIP = .*\n", block, files["dodge/rules.py"])
            assert count == 1
    for name, text in files.items():
        (project / name).write_text(text)

    for options in ["--hesper-update"], []:
        command = [sys.executable, "-m", "pytest", "-q", "-W", "error::UserWarning", *options]
        done = subprocess.run(command, cwd=project, capture_output=True, text=True)
        assert "4 passed" in done.stdout, done.stdout
