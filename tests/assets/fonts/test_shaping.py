import json
import os
import random
import subprocess
import sys
from itertools import accumulate

import pytest

from engine import BadType, Font
from tests.system_fonts import SAMPLES, font_file, font_for, installed


def drawn_order(font, line):
    """The characters that start glyphs, from left to right."""
    (shaped,) = font._shaped(line, None)
    return "".join(line[glyph[1]] for run in shaped.runs for glyph in run.glyphs)


def test_a_and_v_are_kerned():
    font = font_for("Latin", 48)
    assert font.width("A") + font.width("V") - font.width("AV") == 3


@pytest.mark.parametrize("script", SAMPLES)
def test_glyphs_and_their_places_are_those_of_hb_shape(script):
    command = [installed("/usr/bin/hb-shape"), font_file(script), "--no-glyph-names", "-O", "json"]
    command += [f"--font-size={32 * 64}", "--language=und", "--font-funcs=ot"]
    answer = subprocess.run(
        command, input=SAMPLES[script].encode(), capture_output=True, check=True
    )
    expected = [(g["g"], g["cl"], g["ax"], g["dx"], -g["dy"]) for g in json.loads(answer.stdout)]
    (line,) = font_for(script)._shaped(SAMPLES[script], None)
    glyphs = [glyph for run in line.runs for glyph in run.glyphs]
    assert [glyph[0] for glyph in glyphs] == [glyph[0] for glyph in expected]
    assert 0 not in [glyph[0] for glyph in glyphs]
    for ours, theirs in zip(glyphs, expected, strict=True):
        # Versions of HarfBuzz round a 64th of a pixel differently.
        assert ours[1] == theirs[1] and ours[2:] == pytest.approx(theirs[2:], abs=1)


def test_arabic_letters_join():
    font = font_for("Arabic")
    assert font.width("ببب") < 0.7 * 3 * font.width("ب")


@pytest.mark.parametrize("make", [Font.default, lambda: font_for("Latin")])
def test_right_to_left_text_keeps_its_numbers_and_latin_words_the_right_way_round(make):
    assert drawn_order(make(), "אב 12 cd גד!") == "!דג cd 12 בא"
    assert drawn_order(make(), "ab אב 12 גד.") == "ab דג 12 בא."


def test_a_bracket_is_mirrored_in_right_to_left_text():
    for font in Font.default(), font_for("Latin"):
        (line,) = font._shaped("א(ב)", None)
        assert line.runs[0].glyphs[0][0] == font._faces[0].index("(")


def test_a_wrapped_line_keeps_its_paragraphs_direction():
    font = font_for("Latin")
    _, second = font._shaped("אבגדהוזחטי ab אב", font.width("אבגדהוזחטי"))
    assert [second.text[run.start : run.stop] for run in second.runs] == ["אב", " ", "ab"]


def test_each_letter_comes_from_the_first_font_that_has_it():
    latin, thai, japanese = map(font_for, ("Latin", "Thai", "Japanese"))
    font = latin.with_fallback(thai).with_fallback(japanese)
    parts = (latin, "AV "), (thai, "น้ำ"), (japanese, "勇者")
    assert font.width("AV น้ำ勇者") == pytest.approx(sum(f.width(s) for f, s in parts), abs=1)
    assert font.glyph("勇").image == japanese.glyph("勇").image != latin.glyph("勇").image
    assert font == latin.with_fallback(thai, japanese) == Font.from_bytes(font.to_bytes()) != latin
    with pytest.raises(BadType, match=r"Font\.load"):
        latin.with_fallback("thai.ttf")


def test_fallbacks_share_a_baseline_and_take_only_the_room_they_need():
    font = Font.default().with_fallback(font_for("Latin", 20))
    bottoms = {(g := font.glyph(char)).top + g.image.height for char in "HĦ"}
    assert len(bottoms) == 1
    assert font_for("Latin", 20).with_fallback(font_for("Arabic", 20)).line_height <= 26


def test_measurements_are_the_same_in_every_locale():
    code = (
        "from tests.system_fonts import *\n"
        "print([font_for(s).width(t) for s, t in SAMPLES.items()])"
    )
    environment = os.environ | {"LC_ALL": "ur_PK.UTF-8", "LANG": "ur_PK.UTF-8"}
    elsewhere = subprocess.check_output([sys.executable, "-c", code], env=environment)
    assert json.loads(elsewhere) == [font_for(s).width(text) for s, text in SAMPLES.items()]


def test_carets_step_through_plain_text_and_ligatures():
    font = Font.default()
    assert font.carets("") == [0]
    assert font.carets("Him") == [0, *accumulate(map(font.width, "Him"))]
    font = font_for("Latin")
    assert len(drawn_order(font, "ffi")) == 1
    a, b, c, d = font.carets("ffi")
    assert 0 == a < b < c < d == font.width("ffi")


def test_carets_run_leftwards_through_hebrew_and_skip_marks():
    font = font_for("Hebrew")
    a, mark, b, end = font.carets("בָא")
    assert font.width("בָא") == a == mark > b > end == 0


def test_a_selection_across_a_change_of_direction_is_in_two_pieces():
    font = font_for("Latin")
    line = "ab אבג"
    (_, after_space), (before_alef, end) = font.selection(line, 1, 4)
    assert (after_space, end) == (font.width("ab "), font.width(line))
    assert end - before_alef == pytest.approx(font.width("א"), abs=1)
    assert font.selection(line, 0, len(line)) == [(0, font.width(line))]


def test_any_mixture_wraps_within_its_width_and_has_a_caret_for_each_character():
    chance = random.Random(1)
    alphabet = "AVfi1 .-(א)ָبلاّकि्น้ำ勇。\u200d\u202e\u2067\u2069\ud800😀\0"
    shaped = font_for("Latin", 12).with_fallback(font_for("Devanagari", 12))
    for font in Font.default(), shaped:
        for _ in range(60):
            text, width = "".join(chance.choices(alphabet, k=20)), chance.randint(40, 90)
            assert font.measure(text, width)[0] <= width
            whole = font.lines(text)[0]
            assert "".join(font.lines(text, width)).replace(" ", "") == whole.replace(" ", "")
            assert len(font.carets(text)) == len(text) + 1
