import numpy as np
import PIL.Image
import pytest

from engine import BadValue
from engine.tools.view.specimen import PAPER
from engine.tools.view.viewer import view_map
from tests.bitmap_fonts import FORMS, PAGES, write_font
from tests.system_fonts import font_file

pytestmark = pytest.mark.gl

PAGE_COLOURS = (255, 0, 0), (0, 0, 255)


def colours_shown(file, tmp_path, *glyphs):
    view_map(file, tmp_path / "shot.png", *glyphs)
    pixels = np.asarray(PIL.Image.open(tmp_path / "shot.png").convert("RGB"))
    return set(map(tuple, np.unique(pixels.reshape(-1, 3), axis=0).tolist()))


def pages():
    pixels = np.zeros((2, 8, 8, 4), np.uint8)
    pixels[:, :4] = np.array([(*colour, 255) for colour in PAGE_COLOURS])[:, None, None]
    return pixels


@pytest.mark.parametrize("form", FORMS)
def test_a_bitmap_font_shows_glyphs_from_every_page(tmp_path, form):
    assert colours_shown(write_font(tmp_path, form(), pages()), tmp_path) == {PAPER, *PAGE_COLOURS}


def test_an_image_is_shown_as_a_font_given_its_cells(tmp_path):
    write_font(tmp_path, b"", pages())
    assert colours_shown(tmp_path / PAGES[0], tmp_path, "4x4") == {PAPER, PAGE_COLOURS[0]}
    with pytest.raises(BadValue, match="Write it as 8x12"):
        view_map(tmp_path / PAGES[0], None, "4")


def test_an_outline_font_is_shown(tmp_path):
    assert {PAPER, (255, 255, 255)} < colours_shown(font_file("Hebrew"), tmp_path)
