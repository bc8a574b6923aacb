import random
from unicodedata import normalize

import numpy as np
import PIL.Image
import PIL.ImageDraw
import PIL.ImageFont
import pytest

from engine.assets.fonts.font import Font
from engine.assets.images.mask import Mask
from engine.core.errors import BadFile, BadValue

FONT = Font.default()
LATIN_1 = [char for char in map(chr, range(33, 256)) if char.isprintable()]


@pytest.fixture
def ttf(tmp_path):
    file = tmp_path / "A Font.TTF"
    file.write_bytes(PIL.ImageFont.load_default(10).font_bytes)
    return file


def test_every_promised_character_has_its_own_glyph_within_the_line():
    glyphs = [FONT.glyph(char) for char in [*LATIN_1, *"‘’“”–—…•←↑→↓▶◀★♥", "漢"]]
    assert len(set(glyphs)) == len(glyphs)
    for image, left, top, advance in glyphs:
        assert 0 <= top <= FONT.line_height - image.height
        assert 0 <= left < advance - image.width
        assert image.pixels[:, :, :3].min() == 255


@pytest.mark.parametrize(
    "alphabet",
    [
        "".join(map(chr, range(0x400, 0x460))) + "Ґґ№",
        "ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩΆΈΉΊΌΎΏΪΫ" + "".join(map(chr, range(0x3AC, 0x3CF))) + "ΐ",
    ],
    ids=["Cyrillic", "Greek"],
)
def test_each_letter_of_an_alphabet_has_its_own_glyph_within_the_line(alphabet):
    glyphs = [FONT.glyph(char) for char in alphabet + "漢"]
    assert len(set(glyphs)) == len(glyphs)
    assert all(0 <= top <= FONT.line_height - image.height for image, _, top, _ in glyphs)


def test_capitals_are_seven_high_and_descenders_hang_below_them():
    assert {FONT.glyph(char).image.height for char in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"} == {7}
    bottoms = {char: FONT.glyph(char).top + FONT.glyph(char).image.height for char in "AÉagjpqy"}
    assert bottoms == dict.fromkeys("AÉa", 9) | dict.fromkeys("gjpqy", 11)


def test_digits_have_one_width_and_letters_do_not():
    assert len({FONT.width(digit) for digit in "0123456789"}) == 1
    assert FONT.width("i") < FONT.width("n") < FONT.width("m")


def test_an_accent_stands_clear_of_its_letter():
    rows = Mask.from_image(FONT.glyph("ö").image).rows()
    assert rows == ["#..#", "....", ".##.", "#..#", "#..#", "#..#", ".##."]


def test_decomposed_text_shows_composed_and_invisible_characters_take_no_room():
    assert FONT.lines(normalize("NFD", "Éva")) == ["Éva"]
    assert FONT.width(normalize("NFD", "Éva")) == FONT.width("Éva")
    assert FONT.width("\ufeff❤\ufe0f") == FONT.width("♥")


def test_any_character_can_be_drawn():
    for code in [*range(0x500), *range(0x1E00, 0x2300), 0xD800, 0x1F600]:
        image, _, top, _ = FONT.glyph(chr(code))
        assert image is None or top + image.height <= FONT.line_height


def test_lines_split_at_any_newline_and_tabs_become_spaces():
    assert FONT.lines("a\r\n\rb\tc\n") == ["a", "", "b   c", ""]
    assert FONT.measure("") == (0, FONT.line_height)


def test_lines_wrap_at_spaces_and_break_long_words():
    width = FONT.width("00 00")
    assert FONT.lines("00 11  22 3 4444444444", width) == ["00 11", "22 3", "4444", "4444", "44"]
    assert FONT.lines("  00 00000", FONT.width("00000")) == ["  00", "00000"]
    assert FONT.measure("00 11 22", width) == (width, 2 * FONT.line_height)


def test_wrapping_fits_the_width_and_loses_only_spaces():
    chance = random.Random(1)
    for _ in range(500):
        text, width = "".join(chance.choices("imW  .", k=30)), chance.randint(1, 60)
        lines = FONT.lines(text, width)
        assert all(FONT.width(line) <= width or len(line) == 1 for line in lines)
        assert "".join(lines).replace(" ", "") == text.replace(" ", "")


def test_a_ttf_glyph_lands_where_pillow_draws_it(ttf):
    font, (ascent, descent) = Font.load(ttf, 20), PIL.ImageFont.truetype(ttf, 20).getmetrics()
    # Drawn large and then shrunk, so that Pillow's hinting hardly moves an edge.
    large, face = PIL.Image.new("L", (1280, 1280)), PIL.ImageFont.truetype(ttf, 640)
    PIL.ImageDraw.Draw(large).text((320, 32 * ascent), "j", 255, face, anchor="ls")
    image, left, top, _ = font.glyph("j")
    drawn = PIL.Image.new("L", (40, 40))
    drawn.paste(image.to_pillow().getchannel("A"), (10 + left, top))
    assert np.abs(np.asarray(drawn, int) - np.asarray(large.reduce(32))).max() < 24
    assert font.line_height == ascent + descent
    assert font.glyph(" ").image is None
    assert font.width("j j") == 2 * font.glyph("j").advance + font.glyph(" ").advance


def test_an_unsmoothed_font_has_hard_pixels(ttf):
    assert set(Font.load(ttf, 20, smooth=False).glyph("S").image.pixels[:, :, 3].flat) == {0, 255}


def test_a_stroke_thinner_than_half_a_pixel_is_still_drawn(ttf):
    for size in range(5, 12):
        assert Font.load(ttf, size, smooth=False).glyph("l").image.height >= size // 3


def test_an_unsmoothed_dot_stands_clear_of_its_stem(ttf):
    rows = Mask.from_image(Font.load(ttf, 18, smooth=False).glyph("i").image).rows()
    assert not all("#" in row for row in rows)


def test_a_character_that_the_font_lacks_gets_its_stand_in(ttf):
    font = Font.load(ttf, 20)
    assert font.glyph("漢") == font.glyph("\ud800") != font.glyph("a")


def test_half_a_font_is_refused(ttf):
    ttf.write_bytes(ttf.read_bytes()[:-500])
    with pytest.raises(BadFile, match="not a usable font"):
        Font.load(ttf, 12)


def test_fonts_load_once_and_survive_a_save(ttf):
    font = Font.load(ttf, 20)
    assert Font.load(ttf, 20) is font != Font.load(ttf, 21)
    assert Font.from_bytes(font.to_bytes()).glyph("g") == font.glyph("g")
    assert Font.from_bytes(FONT.to_bytes()) is FONT


def test_mistakes_are_explained(ttf):
    with pytest.raises(BadValue, match="font size"):
        Font.load(ttf, 0)
    with pytest.raises(BadValue, match="above 0"):
        FONT.lines("a", 0)
    with pytest.raises(BadValue, match="one character"):
        FONT.glyph("ab")
    with pytest.raises(BadValue, match="not a usable font"):
        Font.from_bytes(b"x")
    ttf.write_bytes(b"not a font")
    with pytest.raises(BadFile, match=r"A Font\.TTF: This is not a usable font"):
        Font.load(ttf, 12)
