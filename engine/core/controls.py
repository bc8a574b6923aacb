"""The names of physical controls: keys, mouse buttons, the wheel and gamepads.

A key is named for its position on a US keyboard, so "w", "a", "s" and "d" are the same four
keys on every layout.
"""

from string import ascii_lowercase, digits
from typing import Protocol
from unicodedata import category

from engine.core.errors import BadValue, choices

MAX_PADS = 4
_MOST_PASTED = 4096

_PUNCTUATION = {
    "grave": "`",
    "minus": "-",
    "equal": "=",
    "left_bracket": "[",
    "right_bracket": "]",
    "backslash": "\\",
    "semicolon": ";",
    "apostrophe": "'",
    "comma": ",",
    "period": ".",
    "slash": "/",
}
_SIDES = ("left", "right")
_DIRECTIONS = (*_SIDES, "up", "down")
_NUMPAD = (*digits, "plus", "minus", "multiply", "divide", "period", "enter")

KEYS: frozenset[str] = frozenset().union(
    ascii_lowercase,
    digits,
    _PUNCTUATION,
    _DIRECTIONS,
    ("space", "enter", "escape", "tab", "backspace", "caps_lock"),
    ("insert", "delete", "home", "end", "page_up", "page_down"),
    (f"f{number}" for number in range(1, 13)),
    (f"{side}_{key}" for side in _SIDES for key in ("shift", "ctrl", "alt", "super")),
    (f"numpad_{key}" for key in _NUMPAD),
)
"""Every key."""

PAD_PARTS: frozenset[str] = frozenset().union(
    ("a", "b", "x", "y", "start", "back"),
    (f"{side}_{part}" for side in _SIDES for part in ("shoulder", "trigger", "thumb")),
    (f"{part}{direction}" for part in ("", "stick_", "aim_") for direction in _DIRECTIONS),
)
"""What may follow "pad:" or "pad1:". A thumb is a stick pressed in; aim is the right stick."""

CONTROLS: frozenset[str] = KEYS.union(
    ("mouse:left", "mouse:middle", "mouse:right", "wheel:up", "wheel:down"),
    (f"pad{number}:{part}" for number in ("", *range(1, MAX_PADS + 1)) for part in PAD_PARTS),
)
"""Every name that an action can be bound to."""

_OTHER_SPELLINGS = {
    **{symbol: name for name, symbol in _PUNCTUATION.items()},
    **{key: f"left_{key}" for key in ("shift", "ctrl", "alt", "super")},
    " ": "space",
    "return": "enter",
    "esc": "escape",
}


class ControlSink(Protocol):
    """What devices report to."""

    def control(self, name: str, strength: float) -> None:
        """A control is now at `strength`, from 0 (released) to 1. Repeats are harmless."""

    def type(self, text: str) -> None:
        r"""Text was typed. Backspace is "\b" and Enter is "\n"."""

    def selection(self) -> str | None:
        """What is selected in the text field that is being edited, or None if there is none."""


def pasted(text: str) -> str:
    """What pasting types: the start of the text, on one line."""
    return "".join(filter(is_typable, " ".join(text[:_MOST_PASTED].splitlines()).expandtabs(1)))


def is_typable(char: str) -> bool:
    """Whether a character is text. Joiners are, which some scripts and emoji need."""
    return category(char) not in ("Cc", "Cs", "Zl", "Zp")


def check_control(name: str) -> None:
    """Raise `BadValue`, with the nearest name, unless `name` is in `CONTROLS`."""
    if isinstance(name, str) and name in CONTROLS:
        return
    guess = str(name).lower()
    known = [control for control in CONTROLS if not control[3:4].isdigit() or ":" in guess]
    cure = choices(_OTHER_SPELLINGS.get(guess, guess), known)
    raise BadValue(f"There is no control called {name!r}. {cure}")


def label(name: str) -> str:
    """A control as an options screen shows it: "Left Shift", "[", "Pad 2 D-pad Up"."""
    check_control(name)
    device, _, part = name.rpartition(":")
    words = _PUNCTUATION.get(part) or part.replace("_", " ").title()
    if device.startswith("pad"):
        device = f"pad {device[3:]}".strip()
        if part in _DIRECTIONS:
            words = f"D-pad {words}"
    return f"{device.title()} {words}".strip()
