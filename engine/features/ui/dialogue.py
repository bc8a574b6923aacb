"""A dialogue box: pages of typed text, and then perhaps a question."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field

from engine.core.errors import BadValue
from engine.core.rect import Rect
from engine.core.schedule import drives
from engine.core.world import World
from engine.features.language import shown_part
from engine.features.ui.brush import Stroke
from engine.features.ui.menu import Chosen, Item, Menu
from engine.features.ui.menu_control import operate
from engine.features.ui.menu_layout import MenuLayout
from engine.features.ui.theme import play
from engine.features.ui.tree import Dialog, add_dialog
from engine.features.ui.typewriter import Typewriter, check_speed
from engine.features.ui.widget import MARGIN, PADDING, Widget, WidgetPainter, dismiss, read_command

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

    def __init__(self, painter: WidgetPainter, dialogue: Dialogue) -> None:
        self.painter, self.dialogue = painter, dialogue
        width, high = min(painter.width - 2 * MARGIN, _WIDEST), dialogue.lines
        height = (high + bool(dialogue.speaker)) * painter.line + 2 * PADDING - 2
        center = painter.width / 2, 0 if dialogue.top else painter.height
        self.frame = painter.placed(center, width, height)
        self._room = room = max(1, width - 2 * PADDING - _PROMPT)
        boxfuls = [
            (lines[start : start + high], page, start // high, -(-len(lines) // high))
            for page in dialogue.pages
            for lines in [painter.font.lines(page, room)]
            for start in range(0, len(lines), high)
        ]
        self.last = dialogue.page >= len(boxfuls) - 1
        self._boxful = boxfuls[-1 if self.last else dialogue.page]
        self.text = "\n".join(self._boxful[0])

    def _words(self) -> str:
        """The boxful in the player's language. A page takes as many in every language."""
        _, page, part, parts = self._boxful
        if (words := self.painter.words(page)) == page:
            return self.text
        lines = self.painter.font.lines(words, self._room)
        start, stop = (-(-len(lines) * place // parts) for place in (part, part + 1))
        return "\n".join(lines[start:stop] or lines[-1:])

    def choices(self, menu: Menu) -> MenuLayout:
        """The choices, beside the box at its right end."""
        painter, frame = self.painter, self.frame
        room = painter.height - frame.h - 2 * (MARGIN + PADDING) - 2
        rows = max(1, int(room // (painter.line + 3)))
        _, _, width, height = MenuLayout(painter, menu, (0, 0), rows).frame
        top = frame.bottom + 2 if self.dialogue.top else frame.y - 2 - height
        return MenuLayout(painter, menu, (frame.right - width / 2, top + height / 2), rows)

    def draw(self, tick: int) -> None:
        """Draw the box and its choices."""
        painter, dialogue, frame = self.painter, self.dialogue, self.frame
        words = self._words()
        extra = max(words.count("\n") + 1 - dialogue.lines, 0) * painter.line
        frame = frame._replace(y=frame.y - extra * (not dialogue.top), h=frame.h + extra)
        painter.panel(frame)
        left, top = frame.x + PADDING + 1, frame.y + PADDING - 2
        if dialogue.speaker:
            name = painter.fitted(dialogue.speaker, frame.w - 2 * PADDING)
            painter.label(name, left, top, painter.theme.accent)
            top += painter.line
        typed = words[: shown_part(self.text, words, dialogue.writer.shown)]
        for number, line in enumerate(typed.split("\n")):
            painter.label(line, left, top + number * painter.line, painter.theme.text)
        if dialogue.asking:
            self.choices(dialogue.asking).draw()
        elif dialogue.writer.done:
            x, y = frame.right - PADDING - 5, frame.bottom - 9 + tick // _BOB_TICKS % 2
            for row in range(3):
                painter.box(Rect(x + row, y + row, 5 - 2 * row, 1), painter.theme.accent)


@drives(Dialogue, phase="input", order=30, moves=False)
def run_dialogues(world: World) -> None:
    """Type each Dialogue, turn its pages, and emit Answered and DialogueEnded."""
    for entity, dialogue in world.query(Dialogue):
        command = read_command(world, entity, dialogue)
        layout = DialogueLayout(WidgetPainter(world, dialogue), dialogue)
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
    dialogue, writer, theme = layout.dialogue, layout.dialogue.writer, layout.painter.theme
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


def _areas(world: World, entity: int, dialogue: Dialogue) -> list[Rect]:
    layout = DialogueLayout(WidgetPainter(world, dialogue), dialogue)
    frames = [layout.frame, *([layout.choices(dialogue.asking).frame] if dialogue.asking else [])]
    return list(map(layout.painter.on_screen, frames))


def _draw(world: World, entity: int, dialogue: Dialogue) -> list[Stroke]:
    painter = WidgetPainter(world, dialogue)
    painter.backdrop()
    DialogueLayout(painter, dialogue).draw(world.tick)
    return painter.brush.strokes


add_dialog(Dialogue, Dialog(_areas, _draw))
