import random
import subprocess
import sys

import pytest
from uniseg.linebreak import line_break_boundaries

from engine import Font
from engine.assets.fonts.wrapping import break_points
from tests.system_fonts import font_for

FONT = Font.default()


@pytest.mark.parametrize("letters", range(3, 12))
def test_japanese_lines_never_start_with_a_stop_or_end_with_an_opening_bracket(letters):
    text = "勇者は「ちょっと待って！」と言った。ドアが、ゆっくり開く。"
    lines = font_for("Japanese", 16).lines(text, 16 * letters + 16)
    assert "".join(lines) == text and len(lines) > 1
    assert not [line for line in lines if line[0] in "。、」！ょっ" or line[-1] == "「"]


def test_lines_break_after_hyphens_and_slashes_but_not_within_numbers():
    assert FONT.lines("well-known", FONT.width("well-kno")) == ["well-", "known"]
    assert FONT.lines("left/right", FONT.width("left/rig")) == ["left/", "right"]
    assert FONT.lines("pay -1,000.50", FONT.width("pay -1,000.")) == ["pay", "-1,000.50"]


def test_special_spaces_and_soft_hyphens():
    assert FONT.lines("go 10\u00a0km", FONT.width("go 10 k")) == ["go", "10\u00a0km"]
    assert FONT.lines("ab\u200bcdef", FONT.width("abcde")) == ["ab\u200b", "cdef"]
    assert FONT.lines("Schatz\u00adtruhe", FONT.width("Schatztru")) == ["Schatz-", "truhe"]
    assert FONT.width("Schatz\u00adtruhe") == FONT.width("Schatztruhe")
    assert FONT.lines("a\u2028b") == ["a", "b"]


def test_a_word_that_must_be_broken_keeps_marks_with_their_letters():
    lines = font_for("Thai").lines("ที่นี่ผู้ใหญ่", 1)
    assert lines == ["ที่", "นี่", "ผู้", "ใ", "ห", "ญ่"]


def test_a_kerned_line_fits_its_own_width():
    font = font_for("Latin", 48)
    for line in "AV AV", "To Y.", "WAVY A":
        assert font.lines(f"{line} AAAAA", font.width(line))[0] == line


def test_the_quick_way_with_plain_words_agrees_with_unicodes_rules():
    chance = random.Random(1)
    for _ in range(250):
        text = "".join(chance.choices("abЯω19é    .,:;!?'…-(\"/$%勇", k=chance.randint(1, 12)))
        assert break_points(text) == [n for n in line_break_boundaries(text) if n], text


def test_plain_words_load_no_library():
    code = (
        'import sys; from engine import Font; Font.default().lines("Well, it\'s 9. Да!", 20); '
        "assert not {'uniseg', 'uharfbuzz'} & {*sys.modules}"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
