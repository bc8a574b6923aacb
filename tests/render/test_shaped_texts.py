"""Shaped, outlined and rich text, as it lands on the screen."""

from itertools import product

import numpy as np
import PIL.features
import PIL.Image
import PIL.ImageDraw
import PIL.ImageFont
import pytest

from engine import BadValue, Font, Game, Image, Markup, Position, Text
from engine.render import shaped_texts, short_labels, texts
from tests.bitmap_fonts import as_text, write_font
from tests.conftest import unavailable
from tests.system_fonts import SAMPLES, font_file, font_for

pytestmark = pytest.mark.gl

LETTERS = {(0, 0, 0): ".", (255, 255, 255): "w", (255, 0, 0): "r", (0, 0, 255): "b"}
CORNER = {"align": "left", "valign": "top"}


def start(size, *texts, at=(0, 0)):
    def scene(world):
        for text in texts:
            world.spawn(Position(*at), text)

    return Game("Text", scene, size).simulate()


def pixels(sim):
    return np.asarray(sim.screenshot().convert("RGB"), int)


def rows(sim):
    drawn = ["".join(LETTERS[tuple(pixel)] for pixel in row) for row in pixels(sim)]
    return [row for row in drawn if row.strip(".")]


@pytest.mark.parametrize(
    ("script", "line"),
    [
        *SAMPLES.items(),
        ("Latin", "مرحبا 123 (Hesper) بالعالم!"),
        ("Latin", "Level 12: שלום (עולם) 3.5%, done."),
    ],
)
def test_each_script_is_drawn_as_raqm_draws_it(script, line):
    if not PIL.features.check("raqm"):
        unavailable("needs Pillow's raqm layout: on Debian, apt install libfribidi0")
    font, zoom = font_for(script, 24), 8
    ours = pixels(start((480, 64), Text(line, font=font, **CORNER), at=(8, 8)))[:, :, 0]
    # Drawn large and then shrunk, so that Pillow's hinting hardly moves an edge.
    face = PIL.ImageFont.truetype(font_file(script), 24 * zoom, layout_engine=1)
    large = PIL.Image.new("L", (480 * zoom, 64 * zoom))
    PIL.ImageDraw.Draw(large).text((8 * zoom, (8 + font._ascent) * zoom), line, 255, face, "ls")
    theirs = np.asarray(large.reduce(zoom), int)
    assert font.width(line) == pytest.approx(face.getlength(line) / zoom, abs=1)
    assert np.abs(ours - theirs).sum() < 0.15 * theirs.sum()


def test_an_outline_goes_round_the_letters_and_under_their_neighbours():
    text = Text("..", outline="red", outline_width=1, **CORNER)
    assert rows(start((6, 14), text, at=(1, 0))) == ["rrrrr.", "rwrwr.", "rrrrr."]
    text.shadow, text.outline_width = "blue", 2
    assert rows(start((8, 14), text, at=(2, 0))) == [
        ".rrrrr..",
        "rrrrrrr.",
        "rrwrwrrb",
        "rrrrrrrb",
        ".rrrrrbb",
        "..bbbbb.",
    ]
    with pytest.raises(BadValue, match="outline_width"):
        Text("a", outline="red", outline_width=1.5)


def test_markup_colours_letters_and_an_icon_keeps_its_own_colours():
    text = Text(Markup(".[red].{dot}[/].", dot=Image.solid(1, 1, "blue")), **CORNER)
    sim = start((8, 11), text)
    assert rows(sim) == ["....b...", "w.r...w."]
    text.text = Markup(".[blue].{dot}[/].", dot=Image.solid(1, 1, "red"))
    assert rows(sim) == ["....r...", "w.b...w."]


@pytest.mark.parametrize("style", [{}, {"align": "right", "valign": "bottom", "scale": 2}])
def test_shaped_text_lands_where_plain_text_does(style):
    words = "One two-three\nfour"
    style = style | {"width": 44, "shadow": "red", "alpha": 0.6, "offset": (3, 1), "shown": 16}
    plain, rich = (Text(own, "gold", **style) for own in (words, Markup(f"[gold]{words}")))
    expected = pixels(start((128, 160), plain, at=(70, 130)))
    assert expected.any() and (pixels(start((128, 160), rich, at=(70, 130))) == expected).all()


@pytest.mark.parametrize("style", [{}, {"outline": "red", "shadow": "blue", **CORNER}])
def test_labels_that_change_together_are_drawn_as_each_is_alone(style, monkeypatch):
    smooth, hard = font_for("Latin", 13), Font.load(font_file("Latin"), 13, smooth=False)
    fonts = smooth, hard, smooth.with_fallback(font_for("Thai", 30)), Font.default()

    def picture():
        labels = [
            Text(words, font=font, offset=(50 + 100 * column, 20 + 20 * row), **style)
            for column, font in enumerate(fonts)
            for row, words in enumerate(["AV office 12", "", " ", "To. Wavy!", "1", "é\nb"])
        ]
        return pixels(start((450, 200), *labels))

    together = picture()
    monkeypatch.setattr(shaped_texts, "_FEWEST_AT_ONCE", 1000)
    assert together.any() and (together == picture()).all()


def test_plain_and_shaped_text_share_one_order():
    def dot(colour, rich, layer=0):
        return Text(Markup(f"[{colour}].") if rich else ".", colour, layer=layer, **CORNER)

    assert rows(start((1, 11), dot("red", True), dot("blue", False))) == ["b"]
    assert rows(start((1, 11), dot("red", False), dot("blue", True))) == ["b"]
    assert rows(start((1, 11), dot("red", False, 1), dot("blue", True))) == ["r"]


def test_right_to_left_text_is_revealed_from_the_right():
    font = font_for("Hebrew")
    ink = pixels(start((100, 50), Text("שלום", font=font, shown=1, **CORNER))).any(axis=(0, 2))
    assert np.flatnonzero(ink).min() >= font.width("לום") - 1


def test_all_of_a_text_shows_however_its_lines_were_broken():
    for words in "abcdefghijklmnop", "ab-cd-ef-gh-ij":
        whole, counted = (Text(words, width=20, shown=n, **CORNER) for n in (None, len(words)))
        assert rows(start((20, 60), whole)) == rows(start((20, 60), counted))


def test_a_bitmap_font_is_drawn_with_its_kerning(tmp_path):
    font = Font.load(write_font(tmp_path, as_text(), _marked_pages()))
    assert rows(start((10, 8), Text("AV VA", font=font, **CORNER)))[:2] == [
        ".rrr......",
        ".rbb.....b",
    ]


def _marked_pages():
    pages = np.zeros((2, 8, 8, 4), np.uint8)
    pages[0, :4, :3], pages[0, 1:4, 4:6] = (255, 0, 0, 255), (0, 0, 255, 255)
    return pages


@pytest.mark.parametrize("smooth", [False, True])
@pytest.mark.parametrize("soft", [False, True])
def test_labels_that_are_looked_up_are_drawn_as_harfbuzz_shapes_them(smooth, soft, monkeypatch):
    font = Font.load(font_file("Latin"), 13, smooth=soft)
    words = ["AVATAR 100", "To. Wavy!", "office", " ", "Life: 3", "Y.", "1"]
    styles = [{}, {"shadow": "red", "alpha": 0.5, **CORNER}, {"scale": 2, "shown": 4, "layer": -1}]

    def scene(world):
        for n, (text, style) in enumerate(product(words * 2, styles)):
            world.spawn(Position(40 + n % 5 * 30, 10 + n * 3), Text(text, font=font, **style))

    def picture():
        sim = Game("Labels", scene, (220, 150), smooth=smooth).simulate()
        return np.array(sim.screenshot(scale=2))

    monkeypatch.setattr(short_labels, "_LEAST_EFFORT", 1000)
    shaped, real = [], shaped_texts.ShapedTexts.lay_out
    monkeypatch.setattr(
        shaped_texts.ShapedTexts, "lay_out", lambda *given: shaped.extend(given[1]) or real(*given)
    )
    looked_up = picture()
    assert {block.text for block in shaped} == {"office"}
    monkeypatch.setattr(texts, "_FEWEST_LABELS", 1000)
    assert looked_up[:, :, :3].any() and (looked_up == picture()).all()
