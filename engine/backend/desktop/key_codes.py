"""Each system's numbers for the physical keys."""


def _rows(rows: dict[int, str]) -> dict[int, str]:
    """Number each row's names upwards from its key. A dot stands for a key without a name."""
    return {
        code: name
        for first, row in rows.items()
        for code, name in enumerate(row.split(), first)
        if name != "."
    }


# The original PC keyboard, which Windows and Linux number alike.
_PC = _rows(
    {
        0x01: "escape 1 2 3 4 5 6 7 8 9 0 minus equal backspace",
        0x0F: "tab q w e r t y u i o p left_bracket right_bracket enter",
        0x1D: "left_ctrl a s d f g h j k l semicolon apostrophe grave",
        0x2A: "left_shift backslash z x c v b n m comma period slash right_shift",
        0x37: "numpad_multiply left_alt space caps_lock f1 f2 f3 f4 f5 f6 f7 f8 f9 f10",
        0x47: "numpad_7 numpad_8 numpad_9 numpad_minus numpad_4 numpad_5 numpad_6 numpad_plus",
        0x4F: "numpad_1 numpad_2 numpad_3 numpad_0 numpad_period",
        0x57: "f11 f12",
    }
)

_EVDEV = _PC | _rows(
    {
        96: "numpad_enter right_ctrl numpad_divide . right_alt",
        102: "home up page_up left right end down page_down insert delete",
        125: "left_super right_super",
    }
)

X11 = {code + 8: name for code, name in _EVDEV.items()}
"""X keycodes."""

WINDOWS = _PC | _rows(
    {
        0x11C: "numpad_enter right_ctrl",
        0x135: "numpad_divide . . right_alt",
        0x147: "home up page_up . left . right . end down page_down insert delete",
        0x15B: "left_super right_super",
    }
)
"""Scan codes, with 0x100 added for an extended key."""

MACOS = _rows(
    {
        0x00: "a s d f h g z x c v . b q w e r",
        0x10: "y t 1 2 3 4 6 5 equal 9 7 minus 8 0 right_bracket o",
        0x20: "u left_bracket i p enter l j apostrophe k semicolon",
        0x2A: "backslash comma slash n m period",
        0x30: "tab space grave backspace . escape right_super left_super",
        0x38: "left_shift caps_lock left_alt left_ctrl right_shift right_alt right_ctrl",
        0x41: "numpad_period . numpad_multiply . numpad_plus",
        0x4B: "numpad_divide numpad_enter . numpad_minus",
        0x52: "numpad_0 numpad_1 numpad_2 numpad_3 numpad_4 numpad_5 numpad_6 numpad_7",
        0x5B: "numpad_8 numpad_9",
        0x60: "f5 f6 f7 f3 f8 f9 . f11 . . . . . f10 . f12",
        0x72: "insert home page_up delete f4 end f2 page_down f1 left right down up",
    }
)
"""Virtual key codes."""
