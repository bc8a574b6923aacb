"""A dialogue box: pages of typed text, and then perhaps a question."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field

from engine.core.errors import BadValue
from engine.core.rect import Rect
from engine.core.systems import drives
from engine.core.world import World
from engine.features.menu import Chosen, Item, Menu
from engine.features.menu_control import operate
from engine.features.menu_layout import MenuLayout
from engine.features.typewriter import Typewriter, check_speed
from engine.features.widget import MARGIN, PADDING, Sheet, Widget, dismiss, play, read_command

_WIDEST = 400
_PROMPT = 8
_BOB_TICKS = 20


@dataclass(slots=True)
class Dialogue(Widget):
    """A box that types its pages in turn, offers its choices, if any, and then goes.

    Confirming, or a click, shows the rest of a page and then turns it. A page that is too long
    for the box carries on in the next. The component may be added to the speaker's own entity.
    """

    pages: Sequence[str] | str
    choices: Sequence[Item | str] = ()
    _: KW_ONLY
    speaker: str = ""
    speed: float = 40
    """Characters a second."""
    lines: int = 3
    """The height of the box."""
    top: bool = False
    """Puts it at the top of the screen instead of the bottom."""
    page: int = 0
    """How many boxfuls have been turned."""
    writer: Typewriter = field(default_factory=Typewriter, repr=False)
    asking: Menu | None = field(default=None, repr=False)
    """The choices, once they show."""

    def __post_init__(self) -> None:
        self.pages = (self.pages,) if isinstance(self.pages, str) else tuple(self.pages)
        if not self.pages or not all(isinstance(page, str) for page in self.pages):
            raise BadValue(f"{self.pages!r:.60} can't be a Dialogue's pages. Give some strings.")
        if self.lines < 1:
            raise BadValue(f"A Dialogue can't be {self.lines!r} lines high. Give 1 or more.")
        check_speed(self.speed)
        self.choices = Menu(self.choices).entries
        if self.choices and not any(item.enabled for item in self.choices):
            raise BadValue("All the choices are disabled, so it could never end. Enable one.")


@dataclass(frozen=True, slots=True)
class Answered:
    """The player picked the choice with this label. DialogueEnded follows."""

    choice: str
    index: int = field(default=0, compare=False)
    entity: int = field(default=0, compare=False)


@dataclass(frozen=True, slots=True)
class DialogueEnded:
    """A dialogue has closed, with this answer if it had choices."""

    answer: str | None = None
    entity: int = field(default=0, compare=False)


class DialogueLayout:
    """A dialogue's measurements in font pixels, and the text of its present page."""

    def __init__(self, sheet: Sheet, dialogue: Dialogue) -> None:
        self.sheet, self.dialogue = sheet, dialogue
        width, high = min(sheet.width - 2 * MARGIN, _WIDEST), dialogue.lines
        height = (high + bool(dialogue.speaker)) * sheet.line + 2 * PADDING - 2
        center = sheet.width / 2, 0 if dialogue.top else sheet.height
        self.frame = sheet.placed(center, width, height)
        room = max(1, width - 2 * PADDING - _PROMPT)
        boxfuls = [
            lines[start : start + high]
            for lines in (sheet.font.lines(page, room) for page in dialogue.pages)
            for start in range(0, len(lines), high)
        ]
        self.last = dialogue.page >= len(boxfuls) - 1
        self.text = "\n".join(boxfuls[-1 if self.last else dialogue.page])

    def choices(self, menu: Menu) -> MenuLayout:
        """The choices, beside the box at its right end."""
        sheet, frame = self.sheet, self.frame
        room = sheet.height - frame.h - 2 * (MARGIN + PADDING) - 2
        rows = max(1, int(room // (sheet.line + 3)))
        _, _, width, height = MenuLayout(sheet, menu, (0, 0), rows).frame
        top = frame.bottom + 2 if self.dialogue.top else frame.y - 2 - height
        return MenuLayout(sheet, menu, (frame.right - width / 2, top + height / 2), rows)

    def draw(self, tick: int) -> None:
        """Draw the box and its choices."""
        sheet, dialogue, frame = self.sheet, self.dialogue, self.frame
        sheet.panel(frame)
        left, top = frame.x + PADDING + 1, frame.y + PADDING - 2
        if dialogue.speaker:
            name = sheet.fitted(dialogue.speaker, frame.w - 2 * PADDING)
            sheet.label(name, left, top, sheet.theme.accent)
            top += sheet.line
        for number, line in enumerate(self.text[: dialogue.writer.shown].split("\n")):
            sheet.label(line, left, top + number * sheet.line, sheet.theme.text)
        if dialogue.asking:
            self.choices(dialogue.asking).draw()
        elif dialogue.writer.done:
            x, y = frame.right - PADDING - 5, frame.bottom - 9 + tick // _BOB_TICKS % 2
            for row in range(3):
                sheet.box(Rect(x + row, y + row, 5 - 2 * row, 1), sheet.theme.accent)


@drives(Dialogue, moves=False)
def run_dialogues(world: World) -> None:
    """Type each Dialogue, turn its pages, and emit Answered and DialogueEnded."""
    for entity, dialogue in world.query(Dialogue):
        command = read_command(world, dialogue)
        layout = DialogueLayout(Sheet(world, dialogue), dialogue)
        if dialogue.asking:
            dialogue.asking.steering.holding = dialogue.steering.holding
            chosen = operate(world, entity, layout.choices(dialogue.asking), command)
            if isinstance(chosen, Chosen):
                world.emit(Answered(chosen.item, chosen.index, entity), dialogue.channel)
                _end(world, entity, dialogue, chosen.item)
            elif chosen:
                world.emit(chosen, dialogue.channel)
        else:
            _read_on(world, entity, layout, command.name in ("confirm", "click"))


def _read_on(world: World, entity: int, layout: DialogueLayout, confirmed: bool) -> None:
    dialogue, writer, theme = layout.dialogue, layout.dialogue.writer, layout.sheet.theme
    if confirmed and writer.done:
        play(world, theme.move_sound)
        if layout.last:
            _end(world, entity, dialogue, None)
        else:
            dialogue.page += 1
            dialogue.writer = Typewriter()
        return
    writer.speed, writer.sound = dialogue.speed, theme.type_sound
    if confirmed:
        writer.text = layout.text
        writer.skip()
    writer.advance(world, layout.text)
    if writer.done and layout.last and dialogue.choices:
        dialogue.asking = Menu(dialogue.choices)


def _end(world: World, entity: int, dialogue: Dialogue, answer: str | None) -> None:
    dismiss(world, entity, Dialogue)
    world.emit(DialogueEnded(answer, entity), dialogue.channel)
