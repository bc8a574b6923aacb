import random

import numpy as np
import pytest

from engine import BadFile, BadValue, Font, Image, Mask
from engine.assets.fonts import bmfont
from tests.bitmap_fonts import CHARS, FORMS, PAGES, PIXELS, as_binary, as_text, as_xml, write_font


@pytest.fixture
def load(tmp_path_factory):
    return lambda *arguments: Font.load(write_font(tmp_path_factory.mktemp("font"), *arguments))


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_its_glyphs_pages_and_kerning(load, form):
    font = load(form())
    assert font.line_height == 8
    assert font.glyph("V") == (Image(PIXELS[0, 1:4, 4:6]), -1, 3, 4)
    assert font.glyph("Ж") == (Image(PIXELS[1, 2:4, 1:5]), 0, 1, 6)
    assert (font.width("VA"), font.width("AV"), font.width("A V")) == (9, 7, 12)
    assert font == load(as_text()) == Font.from_bytes(font.to_bytes())
    assert Font.from_bytes(font.to_bytes()).glyph("Ж") == font.glyph("Ж")


@pytest.mark.parametrize("form", [as_text, as_xml])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_windows_gives_the_same_font(load, form, encoding):
    text = form(pages=[page.upper().replace("/", "\\") for page in PAGES]).decode()
    assert load(text.replace("\n", "\r\n").encode(encoding)) == load(form())


def test_a_letter_written_out_beside_its_number_is_passed_over(load):
    assert load(as_text().replace(b"chnl=15", b'chnl=15 letter="""')) == load(as_text())
    assert load(as_xml().replace(b'chnl="15"', b'letter="<" chnl="15" char="""')) == load(as_text())
    assert load(as_xml().replace(b'unicode="1"', b'unicode=""')) == load(as_text())


def test_a_windows_code_page_is_turned_into_unicode(load):
    text = as_text().replace(b'charset="" unicode=1', b'charset="RUSSIAN" unicode=0')
    assert load(text.replace(b"id=1046", b"id=198")) == load(as_text())


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(("chnl", "channel"), [(4, 0), (2, 1), (1, 2), (8, 3)])
def test_a_glyph_packed_into_one_channel_is_white(load, form, chnl, channel):
    pixels = load(form([(*CHARS[1][:-1], chnl)])).glyph("A").image.pixels
    assert (pixels[:, :, 3] == PIXELS[0, :4, :3, channel]).all()
    assert pixels[:, :, :3].min() == 255


def test_an_outline_packed_with_its_glyph_is_black(load):
    text = as_text([(*CHARS[1][:-1], 8)]).replace(b"outline=0", b"outline=1")
    pixels = np.zeros_like(PIXELS)
    pixels[0, 0, :3, 3] = 0, 127, 255
    glyph = load(text.replace(b"base=", b"alphaChnl=2 base="), pixels).glyph("A")
    assert glyph.image.pixels[0, :, 2:].tolist() == [[0, 0], [0, 254], [255, 255]]


@pytest.mark.parametrize("channels", [None, 4])
def test_a_grey_page_is_white_ink(load, channels):
    grey = np.where(np.arange(8)[:, None] < 4, PIXELS[:, :, :, 0], 0).astype(np.uint8)
    pages = np.repeat(grey[..., None], channels, 3) if channels else grey
    pixels = load(as_text(), pages).glyph("A").image.pixels
    assert (pixels[:, :, 3] == grey[0, :4, :3]).all() and pixels[:, :, :3].min() == 255


def test_missing_letters_come_from_capitals_a_fallback_or_the_stand_in(load):
    font = load(as_text([*CHARS, (-1, 0, 0, 2, 2, 0, 0, 7, 0, 15)]))
    assert font.glyph("a") == font.glyph("A")
    assert font.width("z") == 7
    assert font.with_fallback(Font.default()).width("Az") == 5 + Font.default().width("z")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (as_text(pages=["gone.png", "gone.png"]), "can't find 'gone.png'"),
        (as_text(pages=PAGES[:1]), "page that isn't listed"),
        (as_text().replace(b"x=4 ", b"x=40"), "outside its page"),
        (as_text().replace(b"base=6", b"base=six"), "base is 'six'"),
        (as_text().replace(b"lineHeight=8", b"lineHeight=1e9"), "1 to 2048 pixels"),
        (as_text().replace(b"scaleW=8", b"scaleW=9000000"), "pages hold over"),
        (as_text(pages=PAGES * 129), "over 256 pages"),
        (as_text() + b"\ndistanceField fieldType=msdf", "distance fields"),
        (as_text() + b" " * bmfont.MAX_BYTES, "over 16 MB"),
        (as_binary()[:-3], "cut short"),
        (b"BMF\2" + as_binary()[4:], "version 3"),
        (as_xml()[:-9], "not well-formed XML"),
        (b"<font>" * 9, "nested over 8"),
        (b'<!DOCTYPE font [<!ENTITY a "b">]><font/>', "declares XML entities"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_one_line_with_its_cause(load, data, cause):
    with pytest.raises(BadFile, match=f"font.fnt[:,] .*{cause}") as raised:
        load(data)
    assert "\n" not in str(raised.value)


def test_too_many_records_are_refused(load, monkeypatch):
    monkeypatch.setattr(bmfont, "MAX_RECORDS", 5)
    for form in FORMS:
        with pytest.raises(BadFile, match="over 5 characters"):
            load(form())


def test_a_bitmap_font_takes_no_size(tmp_path):
    with pytest.raises(BadFile, match="its own size"):
        Font.load(write_font(tmp_path, as_text()), 16)


def damaged(data, chance):
    data = bytearray(data)
    for _ in range(chance.randint(1, 4)):
        at = chance.randrange(len(data))
        extreme = chance.choice(
            [b"-", b"9" * 12, b"\xff\xff", b"\0", b'"', b"nan", b"1e999", b"\n"]
        )
        data[at : at + chance.choice([0, 1, 1, 2, 30])] = chance.choice(
            [extreme, chance.randbytes(1)]
        )
    return bytes(data)


@pytest.mark.parametrize("form", FORMS)
def test_a_damaged_file_is_either_usable_or_refused_in_one_line(tmp_path, form):
    chance, refused = random.Random(1), 0
    write_font(tmp_path, b"")
    for number in range(150):
        (file := tmp_path / f"{number}.fnt").write_bytes(damaged(form(), chance))
        try:
            font = Font.load(file)
        except BadFile as error:
            assert "\n" not in str(error)
            refused += 1
        else:
            assert Font.from_bytes(font.to_bytes()).measure("AV Ж?", 9) == font.measure("AV Ж?", 9)
            assert all(font.glyph(char) for char in "AVЖ?")
    assert 0 < refused < 150


GRID = [
    "#.#..#..",
    "###..#..",
    "#.#..#..",
    "........",
    "###.....",
    "#.......",
    "###..#..",
    ".....#..",
]


@pytest.mark.parametrize("background", ["transparent", "black", "magenta"])
def test_a_grid_gives_one_glyph_for_each_cell(background):
    image = Image.from_pattern(
        [row.replace(".", "b") for row in GRID], {"#": "white", "b": background}
    )
    font = Font.from_grid(image, 4, 4, "HIC,")
    assert Mask.from_image(font.glyph("C").image).rows() == ["###.", "#...", "###.", "...."]
    assert font.measure("HI c\nI") == (16, 8)
    assert font == Font.from_grid(image, 4, 4, "HI\r\nC,")


def test_a_proportional_grid_is_as_wide_as_its_ink_and_stands_on_its_h():
    image = Image.from_pattern(GRID, {"#": "white"})
    font = Font.from_grid(image, 4, 4, "HI\nC", proportional=True)
    assert [font.width(char) for char in "HIC "] == [4, 2, 4, 3]
    assert Font.default().with_fallback(font)._faces[1].ascent == 3


def test_a_grid_that_is_too_small_for_its_characters_is_explained():
    with pytest.raises(BadValue, match="2×2 cells of 4×4, which don't hold the 95"):
        Font.from_grid(Image.solid(8, 8), 4, 4)
