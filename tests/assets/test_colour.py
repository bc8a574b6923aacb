import subprocess
import sys
from pathlib import Path

import pytest
from PIL import ImageColor

from engine.assets.colour import rgba
from engine.core.errors import BadType, BadValue


@pytest.mark.parametrize("red", ["red", "RED", "#f00", "#ff0000ff", (255, 0, 0), [255, 0, 0, 255]])
def test_every_spelling_of_a_colour_gives_the_same_numbers(red):
    assert rgba(red) == (255, 0, 0, 255)


def test_alpha_is_kept():
    assert rgba("#01020304") == rgba((1, 2, 3, 4)) == (1, 2, 3, 4)


@pytest.mark.parametrize(
    "colour", ["", "#12", "rgb(300, 0, 0)", (1, 2), (256, 0, 0), (-1, 0, 0), (1.0, 0.5, 0.0)]
)
def test_a_bad_colour_is_refused(colour):
    with pytest.raises(BadValue, match="is not a colour"):
        rgba(colour)


def test_a_number_is_not_a_colour():
    with pytest.raises(BadType, match="CSS name"):
        rgba(0xFF0000)


def test_a_misspelt_name_gets_a_suggestion():
    with pytest.raises(BadValue, match="Did you mean 'yellow'"):
        rgba("yelow")


def test_colours_pasting_and_the_built_in_font_need_no_pillow():
    code = (
        "import sys; from engine import Font, Image;"
        "Image.solid(1, 1, 'teal').pasted(Image.solid(1, 1, '#1234'));"
        "Font.default().glyph('é'); print('PIL' in sys.modules)"
    )
    root = Path(__file__).parents[2]
    assert subprocess.check_output([sys.executable, "-c", code], cwd=root).strip() == b"False"


def test_names_and_functions_mean_what_they_mean_to_pillow():
    functions = "rgb(1, 2,3) | rgba(1,2,3,4) | rgb(10%, 50%, 99%) | hsl(200.5, 40%, 70%) | #1a2B"
    for text in *ImageColor.colormap, *functions.split(" | "), "HSV(20, 30%, 40%)":
        assert rgba(text) == ImageColor.getcolor(text, "RGBA"), text
