"""A one-line text field for names, which a keyboard or a gamepad alone can fill in."""

from dataclasses import KW_ONLY, dataclass, field
from string import ascii_uppercase, digits
from unicodedata import category, normalize

from engine.core.errors import BadValue
from engine.core.rect import Point, Rect
from engine.core.schedule import drives
from engine.core.world import World
from engine.features.drawing.drawers import draws
from engine.features.ui.widget import (
    MARGIN,
    PADDING,
    STEPS,
    Cancelled,
    Widget,
    WidgetPainter,
    dismiss,
    painting,
    play,
    read_command,
    theme_of,
)

_ARCADE_LETTERS = ascii_uppercase + digits + "-. "
_NOT_TEXT = ("Cc", "Cs", "Zl", "Zp")
_BLINK_TICKS = 30
_FINISHERS = frozenset(("enter", "numpad_enter", "pad:start"))


@dataclass(slots=True)
class TextField(Widget):
    """Takes a line of text, emits `Entered`, and goes. It is placed as a Menu is.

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
    idle_ticks: int = field(default=0, repr=False)
    waiting: bool = field(default=True, repr=False)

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


@dataclass(frozen=True, slots=True)
class Entered:
    """The player finished a text field. The text isn't empty, and has no spaces at its ends."""

    text: str
    entity: int = field(default=0, compare=False)


@drives(TextField, phase="input", order=20, moves=False)
def run_text_fields(world: World) -> None:
    """Edit each active TextField from the input, and emit Entered and Cancelled."""
    for entity, box in world.query(TextField):
        box.caret = min(max(box.caret, 0), len(box.text))
        before, theme = (box.text, box.caret), theme_of(world, box)
        listening = box.active and not box.steering.just_spawned(world)
        command = read_command(world, box, typing=True).name
        finished = listening and _edit(world, entity, box, command)
        box.idle_ticks = box.idle_ticks + 1 if before == (box.text, box.caret) else 0
        if finished and box.text.strip():
            play(world, theme.choose_sound)
            dismiss(world, entity, TextField)
            world.emit(Entered(box.text.strip(), entity), box.channel)
        elif not box.idle_ticks:
            play(world, theme.type_sound)


def _edit(world: World, entity: int, box: TextField, command: str) -> bool:
    """Apply one tick's input, and say whether the player wants to finish."""
    given = world.input
    # A key that was down before the field came keeps typing by auto-repeat.
    box.waiting = box.waiting and not given.controls and bool(set(given.down) - set(given.presses))
    typed, enter, _ = ("" if box.waiting else given.text).partition("\n")
    for char in typed:
        _type(box, char)
    if enter or not _FINISHERS.isdisjoint(given.controls):
        return True
    if "delete" in given.controls:
        _replace(box, box.caret, box.caret + 1, "")
    elif "home" in given.controls or "end" in given.controls:
        box.caret = 0 if "home" in given.controls else len(box.text)
    elif command in ("left", "right"):
        box.caret = min(max(box.caret + STEPS[command], 0), len(box.text))
    elif command in ("up", "down") or (command == "confirm" and not box.text):
        _spin(box, -STEPS.get(command, -1))
    elif command == "confirm":
        box.caret += 1
        done = box.caret > min(len(box.text), box.limit - 1)
        box.caret = min(box.caret, len(box.text))
        return done
    elif command == "back" and box.text and "pad:b" in given.controls:
        at = min(box.caret, len(box.text) - 1)
        _replace(box, at, at + 1, "")
    elif command == "back":
        world.emit(Cancelled(entity), box.channel)
    return False


def _type(box: TextField, char: str) -> None:
    if char == "\b":
        _replace(box, max(box.caret - 1, 0), box.caret, "")
    elif category(char) not in _NOT_TEXT and not (char.isspace() and not box.caret):
        _replace(box, box.caret, box.caret, char.upper() if box.upper else char)


def _replace(box: TextField, start: int, stop: int, new: str) -> None:
    head = normalize("NFC", box.text[:start] + new)
    text = head + box.text[stop:]
    permitted = box.allowed is None or set(text) - set(box.text) <= set(box.allowed)
    if not new or (permitted and len(text) <= box.limit):
        box.text, box.caret = text, len(head)


def _spin(box: TextField, steps: int) -> None:
    letters, at = box.allowed or _ARCADE_LETTERS, min(box.caret, box.limit - 1)
    old = box.text[at : at + 1]
    known = [letters.index(char) for char in (old, old.upper()) if old and char in letters]
    index = known[0] + steps if known else min(steps, 0)
    box.text, box.caret = box.text[:at] + letters[index % len(letters)] + box.text[at + 1 :], at


def draw_text_field(painter: WidgetPainter, box: TextField, center: Point) -> None:
    """Draw the title, the text and the caret."""
    font, theme, line = painter.font, painter.theme, painter.line
    room = painter.width - 2 * (MARGIN + PADDING)
    cell = font.width("N")
    wanted = cell * (box.limit + 1)
    size = 2 if 2 * wanted + 8 <= room else 1
    inner = min(wanted * size + 8, room)
    title = painter.fitted(box.title, room)
    header, height = line + 3 if title else 0, line * size + 5
    width = max(inner, font.width(title)) + 2 * PADDING
    frame = painter.placed(center, width, header + height + 2 * PADDING)
    painter.panel(frame)
    painter.label(title, frame.center[0], frame.y + PADDING - 1, theme.accent, 0.5)
    well = Rect(frame.x + (width - inner) // 2, frame.y + PADDING + header, inner, height)
    painter.box(well, theme.highlight)

    caret, fits = min(max(box.caret, 0), len(box.text)), (inner - 8) // size
    start, stop = max(0, caret - fits), min(len(box.text), caret + fits)
    under = font.width(box.text[caret : caret + 1]) or cell
    while start < caret and font.width(box.text[start:caret]) + under > fits:
        start += 1
    while stop > caret and font.width(box.text[start:stop]) > fits:
        stop -= 1
    painter.label(box.text[start:stop], well.x + 4, well.y + 1, theme.text, size=size)
    if box.active and box.idle_ticks // _BLINK_TICKS % 2 == 0:
        left = well.x + 4 + font.width(box.text[start:caret]) * size
        painter.box(
            Rect(left, well.bottom - 2 - size, max(under - 1, 2) * size, size), theme.accent
        )


@draws(TextField)
def _draw(world: World, entity: int, box: TextField) -> None:
    with painting(world, box) as painter:
        draw_text_field(painter, box, painter.center_of(entity))
