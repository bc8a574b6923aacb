import copy
import dataclasses
import math

import pytest

from engine import HesperError, Image, Sprite, Text

DOT = Image.solid(1, 1, "red")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("image", "hero.png"),
        ("tint", "no such colour"),
        ("tint", [1, 2, 3]),
        ("scale", -1),
        ("scale", (1, 2, 3)),
        ("anchor", 0.5),
        ("alpha", math.nan),
        ("layer", "top"),
    ],
)
def test_a_bad_look_fails_at_the_call_and_changes_nothing(name, value):
    sprite = Sprite(DOT)
    with pytest.raises(HesperError):
        setattr(sprite, name, value)
    with pytest.raises(HesperError):
        Sprite(**{"image": DOT, name: value})
    assert sprite == Sprite(DOT)


def test_a_sprite_is_an_ordinary_dataclass():
    sprite = Sprite(DOT, layer=3, flip_x=True)
    assert type(sprite) is Sprite
    assert copy.deepcopy(sprite) == dataclasses.replace(sprite) == sprite
    assert Sprite(DOT) == Sprite(DOT, *(field.default for field in dataclasses.fields(Sprite)[1:]))


@pytest.mark.parametrize("options", [{"align": "middle"}, {"colour": "bleu"}, {"scale": 0}])
def test_bad_text_options_fail_at_the_call(options):
    with pytest.raises(HesperError):
        Text("Hello", **options)
