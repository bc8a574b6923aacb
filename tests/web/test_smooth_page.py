"""A page on a dense screen draws as finely as a window of that many pixels."""

import io
import runpy
import shutil

import numpy as np
import PIL.Image
import pytest

from tests.browser import ROOT

pytestmark = [pytest.mark.slow, pytest.mark.gl]


@pytest.mark.parametrize("smooth", [True, "text"])
def test_a_page_uses_every_pixel_of_a_dense_screen(smooth, visit, web_build, tmp_path):
    source = (ROOT / "tests/fixtures/every_style.py").read_text("utf-8")
    (project := tmp_path / "project").mkdir()
    file = project / "styles.py"
    file.write_text(source.replace("smooth=True", f"smooth={smooth!r}"), "utf-8")
    shutil.copy(ROOT / "examples/assets/tower_defence/round.ttf", project)
    screen = {"viewport": {"width": 320, "height": 180}, "device_scale_factor": 2.5}
    seen = visit(web_build("styles.py", project), "?ticks=2", **screen)
    seen.report()
    seen.page.wait_for_selector("body[data-state=ended]", state="attached")
    shot = PIL.Image.open(io.BytesIO(seen.page.screenshot(path=tmp_path / "page.png")))
    expected = runpy.run_path(str(file))["game"].simulate().screenshot(scale=5)
    error = np.abs(np.asarray(shot.convert("RGB"), int) - expected)
    assert (error.max(axis=2) > 4).mean() < 0.002, f"See the picture in {tmp_path}."
    assert not seen.errors
