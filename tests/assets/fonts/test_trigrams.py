from random import Random

import numpy as np
import pytest

from engine import Font
from engine.assets.fonts.trigrams import trigrams_of
from tests.system_fonts import FILES, font_for, installed


@pytest.mark.parametrize("file", [FILES["Latin"], "truetype/noto/NotoSans-Regular.ttf"])
def test_a_line_that_is_answered_is_shaped_as_harfbuzz_shapes_it(file):
    face, chance = Font.load(installed(f"/usr/share/fonts/{file}"), 24)._faces[0], Random(1)
    lines = ["".join(chance.choices("AVTofil. 10", k=chance.randint(1, 7))) for _ in range(300)]
    ends = np.cumsum([*map(len, lines)])
    glyphs, sure = trigrams_of(face).shape(np.array([*map(ord, "".join(lines))]), ends, 9999)
    answered = 0
    for line, end in zip(lines, ends, strict=True):
        if sure[end - len(line) : end].all():
            answered += 1
            expected = [[i, *rest] for i, _, *rest in face.shape(line, 0, len(line), False, "Latn")]
            assert glyphs[:, end - len(line) : end].T.tolist() == expected
    assert 250 < answered < 300


def test_nothing_is_answered_in_a_font_whose_rules_may_look_further(monkeypatch):
    from engine.assets.fonts import layout_rules

    # Its fractions are made by rules that look along a whole number.
    face = Font.load(installed("/usr/share/fonts/truetype/noto/NotoSans-Regular.ttf"), 25)._faces[0]
    assert face.has_short_rules()
    monkeypatch.setattr(layout_rules, "_FEATURES", "frac")
    assert not trigrams_of(face).shape(np.array([49, 50]), np.array([2]), 9)[1].any()


def test_only_so_much_is_learned_at_a_time():
    trigrams, codes = trigrams_of(font_for("Latin", 26)._faces[0]), np.array([*b"12345"])
    assert [trigrams.shape(codes, np.array([5]), 2)[1].sum() for _ in range(3)] == [2, 4, 5]
