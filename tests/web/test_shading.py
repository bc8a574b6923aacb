"""Lights, materials and effects give the desktop's picture in Chromium."""

import pytest

from tests.browser import ROOT
from tests.web.test_same_game import assert_same_game

pytestmark = [pytest.mark.slow, pytest.mark.gl]


@pytest.mark.parametrize("smooth", [False, True])
def test_every_kind_of_shading_is_as_on_the_desktop(smooth, visit, web_build, tmp_path):
    source = (ROOT / "tests/fixtures/every_shader.py").read_text("utf-8")
    (project := tmp_path / "project").mkdir()
    (project / "shaded.py").write_text(source.replace("smooth=False", f"smooth={smooth}"), "utf-8")
    folder = web_build("shaded.py", project)
    assert_same_game(visit, folder, "shaded.py", tmp_path, ticks=3, bot=False, cwd=project)
