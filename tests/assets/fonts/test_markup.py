import random

import pytest

from engine import BadValue, Font, Image, Markup, Text

RED, GOLD = (255, 0, 0, 255), (255, 215, 0, 255)
COIN = Image.solid(5, 5, "gold")


def test_colours_nest_and_doubled_brackets_are_shown():
    text = str(Markup("a[red]b[#ffd700]c[/]d[/][[e]] {{f}}"))
    assert (str.__str__(text), text.colours[:5]) == ("abcd[e] {f}", (None, RED, GOLD, RED, None))


def test_a_value_is_never_read_as_markup():
    chance = random.Random(1)
    for _ in range(200):
        name = "".join(chance.choices(["[", "]", "{", "}", "[red]", "[/]", "{coin}", "a"], k=5))
        text = str(Markup("[gold]{name}[/]!", name=name, coin=COIN))
        assert (text[:], text.colours, text.icons) == (
            name + "!",
            (GOLD,) * len(name) + (None,),
            {},
        )


def test_a_plain_string_is_never_read_as_markup():
    assert Text("[red]{a}[/]").lines() == ["[red]{a}[/]"]


def test_values_are_formatted_and_may_be_markup_themselves():
    text = str(Markup("[gold]{n:03d}{item}", n=7, item=Markup("a[red]b")))
    assert (text[:], text.colours) == ("007ab", (GOLD,) * 4 + (RED,))
    assert [str(Markup("{n}", n=n)) for n in (1, 1.0, True, [1])] == ["1", "1.0", "True", "[1]"]


def test_a_right_to_left_name_leaves_the_sentence_in_order():
    (line,) = Font.default()._shaped(str(Markup("{name}: 12 up", name="אב")), None)
    assert "".join(line.text[g[1]] for run in line.runs for g in run.glyphs) == "בא: 12 up"


def test_an_icon_takes_room_and_a_tall_one_makes_its_line_taller():
    width = Font.default().width("ab")
    assert Text(Markup("a{coin}b", coin=COIN)).size == (width + 6, 11)
    assert Text(Markup("a{big}b\nc", big=Image.solid(5, 20))).size == (width + 6, 31)
    assert Text(Markup("a{big}b", big=Image.solid(9, 5))).size == (width + 10, 11)


@pytest.mark.parametrize(
    ("template", "cause"),
    [
        ("[glod]a", "Did you mean 'gold'"),
        ("a[/]", "ends no colour"),
        ("a [b", "isn't closed"),
        ("{who}", "Pass who="),
        ("{n:q}", "can't be formatted"),
    ],
)
def test_a_mistake_fails_where_it_is_made(template, cause):
    with pytest.raises(BadValue, match=cause):
        Markup(template, n=1)
