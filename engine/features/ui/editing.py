"""The TextField component, and what keys and gamepads do to its text."""

from dataclasses import KW_ONLY, dataclass, field
from string import ascii_uppercase, digits
from unicodedata import category, normalize

from engine.core.controls import is_typable
from engine.core.errors import BadValue
from engine.core.input import Input
from engine.features.ui.steering import STEPS, Command
from engine.features.ui.widget import Widget

_ARCADE_LETTERS = ascii_uppercase + digits + "-. "
_FINISHERS = frozenset(("enter", "numpad_enter", "pad:start"))


@dataclass(slots=True)
class TextField(Widget):
    """Takes a line of text, emits `Entered`, and goes. It is placed as a Menu is.

    With a Layout it is an ordinary widget instead, which stays, and takes text once it is clicked.
    Without a keyboard, up and down change the letter at the caret, confirm moves on to the next
    and finishes at the end, and back erases.
    """

    title: str = ""
    _: KW_ONLY
    text: str = ""
    limit: int = 12
    """The most characters that it holds."""
    allowed: str | None = None
    """The only characters that it takes, in the order that up and down offer them."""
    upper: bool = False
    """Makes what is typed upper case."""
    caret: int = -1
    """How many characters are before the caret. It starts at the end."""
    anchor: int | None = None
    """The other end of the selection, if there is one."""
    hint: str = ""
    """A tooltip, for a field with a Layout."""
    idle_ticks: int = field(default=0, repr=False)
    waiting: bool = field(default=True, repr=False)
    modifiers: tuple[str, ...] = field(default=(), repr=False)
    """Those of the latest key, which hold while it repeats."""
    scrolled: float = field(default=0, repr=False)

    def __post_init__(self) -> None:
        if not len(self.text) <= self.limit >= 1:
            raise BadValue(
                f"A TextField with limit {self.limit!r} can't hold {self.text!r:.40}. "
                "Give a limit of 1 or more, and no longer a text."
            )
        if self.allowed == "":
            raise BadValue("A TextField allows no characters. Give some, or None for any.")
        if self.caret < 0:
            self.caret = len(self.text)

    @property
    def span(self) -> tuple[int, int]:
        """Where the selection starts and stops. Without one, both are the caret."""
        ends = self.caret, self.caret if self.anchor is None else self.anchor
        start, stop = sorted(min(max(end, 0), len(self.text)) for end in ends)
        return start, stop

    @property
    def selected(self) -> str:
        """The text that is selected."""
        return self.text[slice(*self.span)]


def edit(box: TextField, given: Input, command: Command) -> str:
    """Apply one tick's input. Gives "finish" or "cancel" if the player asks for that."""
    name = command.name
    if given.controls or given.presses:
        box.modifiers = given.modifiers
    # A key that was down before the field came keeps typing by auto-repeat.
    box.waiting = box.waiting and not given.controls and bool(set(given.down) - set(given.presses))
    typed, enter, _ = ("" if box.waiting else given.text).partition("\n")
    if typed.startswith("\b" * box.limit):
        # This is how a phone's keyboard replaces the whole text, wherever the caret is.
        move_caret(box, len(box.text), False)
    for char in typed:
        _type(box, char)
    if enter or not _FINISHERS.isdisjoint(given.controls):
        return "finish"
    if "home" in given.controls or "end" in given.controls:
        move_caret(box, 0 if "home" in given.controls else len(box.text), "shift" in box.modifiers)
    start, stop = box.span
    if "delete" in given.controls:
        _replace(box, start, stop if stop > start else _next_stop(box, 1), "")
    elif "a" in given.controls and "ctrl" in given.modifiers and not typed:
        box.anchor, box.caret = 0, len(box.text)
    elif name in ("left", "right"):
        extend = "shift" in box.modifiers
        end = start if name == "left" else stop
        move_caret(
            box, end if stop > start and not extend else _next_stop(box, STEPS[name]), extend
        )
    elif name in ("up", "down") or (name == "confirm" and not box.text):
        _spin(box, -STEPS.get(name, -1))
    elif name == "confirm":
        done = box.caret + 1 > min(len(box.text), box.limit - 1)
        move_caret(box, box.caret + 1, False)
        return "finish" if done else ""
    elif name == "back" and box.text and "pad:b" in given.controls:
        at = min(box.caret, len(box.text) - 1)
        _replace(box, at, at + 1, "")
    elif name == "back":
        return "cancel"
    return ""


def move_caret(box: TextField, to: int, extend: bool) -> None:
    """Move the caret, and either take the selection along or drop it."""
    anchor = box.caret if box.anchor is None else box.anchor
    box.caret = min(max(to, 0), len(box.text))
    box.anchor = anchor if extend and anchor != box.caret else None


def is_stop(text: str, at: int) -> bool:
    """Whether a caret may stand there: not before a letter's mark, nor beside a joiner."""
    if not 0 < at < len(text):
        return True
    return category(text[at])[0] != "M" and "\u200d" not in text[at - 1 : at + 1]


def _next_stop(box: TextField, way: int) -> int:
    """The next place for the caret: a character on, or with Ctrl at the start of a word."""
    text, at, words = box.text, box.caret + way, "ctrl" in box.modifiers
    while 0 < at < len(text):
        if is_stop(text, at) and (not words or (text[at - 1].isspace() and not text[at].isspace())):
            break
        at += way
    return min(max(at, 0), len(text))


def _type(box: TextField, char: str) -> None:
    start, stop = box.span
    if char == "\b":
        _replace(box, start if stop > start else max(start - 1, 0), stop, "")
    elif is_typable(char) and not (char.isspace() and not start):
        _replace(box, start, stop, char.upper() if box.upper else char)


def _replace(box: TextField, start: int, stop: int, new: str) -> None:
    head = normalize("NFC", box.text[:start] + new)
    text = head + box.text[stop:]
    permitted = box.allowed is None or set(text) - set(box.text) <= set(box.allowed)
    if not new or (permitted and len(text) <= box.limit):
        box.text, box.caret, box.anchor = text, len(head), None


def _spin(box: TextField, steps: int) -> None:
    letters, at = box.allowed or _ARCADE_LETTERS, min(box.caret, box.limit - 1)
    old = box.text[at : at + 1]
    known = [letters.index(char) for char in (old, old.upper()) if old and char in letters]
    index = known[0] + steps if known else min(steps, 0)
    box.text = box.text[:at] + letters[index % len(letters)] + box.text[at + 1 :]
    box.caret, box.anchor = at, None
