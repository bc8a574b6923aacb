"""The browser's names for the physical keys, as `KeyboardEvent.code` gives them."""

from string import ascii_lowercase, digits

_SAME = "Minus Equal Backslash Semicolon Comma Period Slash Space Enter Escape Tab Backspace"
_MODIFIERS = {"Shift": "shift", "Control": "ctrl", "Alt": "alt", "Meta": "super"}
_NUMPAD = {"Add": "plus", "Subtract": "minus", "Decimal": "period"} | {
    name: name.lower() for name in (*digits, "Multiply", "Divide", "Enter")
}

KEY_NAMES: dict[str, str] = {
    **{f"Key{letter.upper()}": letter for letter in ascii_lowercase},
    **{f"Digit{digit}": digit for digit in digits},
    **{code: code.lower() for code in (*_SAME.split(), "Insert", "Delete", "Home", "End")},
    **{f"Arrow{way}": way.lower() for way in ("Left", "Right", "Up", "Down")},
    # F12 opens the browser's own tools, which take screenshots too.
    **{f"F{number}": f"f{number}" for number in range(1, 12)},
    **{f"Numpad{code}": f"numpad_{name}" for code, name in _NUMPAD.items()},
    **{
        code + side: f"{side.lower()}_{name}"
        for code, name in _MODIFIERS.items()
        for side in ("Left", "Right")
    },
    "Backquote": "grave",
    "BracketLeft": "left_bracket",
    "BracketRight": "right_bracket",
    "Quote": "apostrophe",
    "CapsLock": "caps_lock",
    "PageUp": "page_up",
    "PageDown": "page_down",
}
