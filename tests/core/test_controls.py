import pytest

from engine.core.controls import CONTROLS, check_control, label
from engine.core.errors import BadValue


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("a", "A"),
        ("f12", "F12"),
        ("left_shift", "Left Shift"),
        ("left_bracket", "["),
        ("numpad_minus", "Numpad Minus"),
        ("mouse:left", "Mouse Left"),
        ("wheel:up", "Wheel Up"),
        ("pad:a", "Pad A"),
        ("pad2:up", "Pad 2 D-pad Up"),
        ("pad4:aim_left", "Pad 4 Aim Left"),
    ],
)
def test_labels_read_well(name, shown):
    assert label(name) == shown


def test_no_two_controls_share_a_label():
    assert len({label(name) for name in CONTROLS}) == len(CONTROLS)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("W", "w"), ("return", "enter"), ("shift", "left_shift"), ("[", "left_bracket")],
)
def test_a_wrong_name_is_told_the_right_one(typed, meant):
    with pytest.raises(BadValue, match=f"Did you mean '{meant}'"):
        check_control(typed)


@pytest.mark.parametrize("name", ["pad5:a", "", None, 32, ["a"]])
def test_other_things_are_not_controls(name):
    with pytest.raises(BadValue, match="no control called"):
        check_control(name)
