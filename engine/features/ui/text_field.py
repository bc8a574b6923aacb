"""Shows and works text fields: as a dialog of its own, or with a Layout among other widgets."""

from dataclasses import dataclass, field

from engine.core.controls import KEYS
from engine.core.rect import Rect
from engine.core.schedule import drives
from engine.core.world import World
from engine.features.ui.brush import Brush, Stroke, Style, inset, mixed, shade
from engine.features.ui.editing import TextField, edit, is_stop, move_caret
from engine.features.ui.layout import Gui, Layout
from engine.features.ui.menu import Changed
from engine.features.ui.node import Attention, Behaviour, WidgetNode, behaves
from engine.features.ui.steering import Command
from engine.features.ui.theme import play
from engine.features.ui.tree import Dialog, add_dialog
from engine.features.ui.widget import (
    MARGIN,
    PADDING,
    Cancelled,
    WidgetPainter,
    dismiss,
    read_command,
)

__all__ = ["Entered", "TextField", "run_text_fields"]

_BLINK_TICKS = 30


@dataclass(frozen=True, slots=True)
class Entered:
    """The player finished a text field. The text isn't empty, and has no spaces at its ends."""

    text: str
    entity: int = field(default=0, compare=False)


class FieldText:
    """Where a field's characters are on the screen, scrolled so that the caret shows."""

    def __init__(self, box: TextField, style: Style, area: Rect, size: int = 1) -> None:
        self.box, self.style, self.area, self.size = box, style, area, size
        self._scale = scale = style.unit * size
        self._carets = [x * scale for x in style.font.carets(box.text)]
        self.caret = min(max(box.caret, 0), len(box.text))
        x, room = self._carets[self.caret], max(area.w - style.width("N") * size, 0)
        most = max(max(self._carets) - room, 0)
        self.scrolled = min(max(box.scrolled, x - room, 0), x, most)

    def point(self, x: float, extend: bool) -> None:
        """Put the caret at the nearest place to a screen x."""
        x += self.scrolled - self.area.x
        stops = [at for at in range(len(self._carets)) if is_stop(self.box.text, at)]
        move_caret(self.box, min(stops, key=lambda at: abs(self._carets[at] - x)), extend)

    def draw(self, brush: Brush, editing: bool, underline: bool = False) -> None:
        """Draw the selection, the text and the caret."""
        box, theme, area, scale = self.box, brush.theme, self.area, self._scale
        left, font = area.x - self.scrolled, self.style.font
        brush.clip(inset(area, -scale, -4 * scale))
        for start, stop in font.selection(box.text, *box.span) if editing else ():
            lit = Rect(left + start * scale, area.y, (stop - start) * scale, area.h)
            brush.box(lit, mixed(shade(theme.highlight, 0), shade(theme.accent, 0), 0.4))
        ink = theme.text if box.active or underline else theme.faint
        brush.label(box.text, left, area.y, ink, size=self.size)
        if editing and _caret_shows(box):
            x = left + self._carets[self.caret]
            if underline:
                under = font.width(box.text[self.caret : self.caret + 1]) or font.width("N")
                y = area.bottom + 2 * self.style.unit - scale
                brush.box(Rect(x, y, max(under - 1, 2) * scale, scale), theme.accent)
            else:
                brush.box(Rect(x - scale, area.y, scale, area.h), theme.accent)
        brush.clip(None)


def _caret_shows(box: TextField) -> bool:
    return box.idle_ticks // _BLINK_TICKS % 2 == 0


def edited_field(world: World) -> TextField | None:
    """The field that is waiting for the player to type."""
    gui: Gui | None = world._resources.get(Gui)
    for entity, box in world.query(TextField) if world.count(TextField) else ():
        if box.active and (not world.has(entity, Layout) or (gui and gui.editing == entity)):
            return box
    return None


class FieldLayout:
    """A field that is a dialog: its measurements in font pixels."""

    def __init__(self, world: World, entity: int, box: TextField) -> None:
        self.painter = painter = WidgetPainter(world, box)
        room, line = painter.width - 2 * (MARGIN + PADDING), painter.line
        wanted = painter.font.width("N") * (box.limit + 1)
        size = 2 if 2 * wanted + 8 <= room else 1
        inner = min(wanted * size + 8, room)
        header, height = line + 3 if box.title else 0, line * size + 5
        width = max(inner, min(painter.room(box.title), room)) + 2 * PADDING
        frame = painter.placed(painter.center_of(entity), width, header + height + 2 * PADDING)
        well = Rect(frame.x + (width - inner) // 2, frame.y + PADDING + header, inner, height)
        area = painter.on_screen(Rect(well.x + 4, well.y + 1, inner - 8, line * size))
        self.frame, self.well, self.text = frame, well, FieldText(box, painter.style, area, size)


@drives(TextField, phase="input", order=20, moves=False)
def run_text_fields(world: World) -> None:
    """Edit each active TextField that has no Layout, and emit Entered and Cancelled."""
    for entity, box in world.query(TextField, without=(Layout,)):
        box.caret = min(max(box.caret, 0), len(box.text))
        before, layout = (box.text, box.caret), FieldLayout(world, entity, box)
        listening = box.active and not box.steering.just_spawned(world)
        command, painter = read_command(world, entity, box, typing=True), layout.painter
        if command.name == "click" and not layout.well.contains(painter.pointer):
            box.steering.holding = ""
        elif box.steering.holding == "click":
            layout.text.point(world.input.mouse[0], extend=command.name != "click")
        wish = edit(box, world.input, command) if listening and command.live else ""
        box.idle_ticks = box.idle_ticks + 1 if before == (box.text, box.caret) else 0
        if wish == "cancel":
            world.emit(Cancelled(entity), box.channel)
        elif wish and box.text.strip():
            play(world, painter.theme.choose_sound)
            dismiss(world, entity, TextField)
            world.emit(Entered(box.text.strip(), entity), box.channel)
        elif not box.idle_ticks:
            box.scrolled = FieldLayout(world, entity, box).text.scrolled
            play(world, painter.theme.type_sound)


def _draw_dialog(world: World, entity: int, box: TextField) -> list[Stroke]:
    layout = FieldLayout(world, entity, box)
    painter, frame = layout.painter, layout.frame
    painter.backdrop()
    painter.panel(frame)
    title = painter.fitted(box.title, frame.w - 2 * PADDING)
    painter.label(title, frame.center[0], frame.y + PADDING - 1, painter.theme.accent, 0.5)
    painter.bar(layout.well, "field", painter.theme.highlight)
    layout.text.draw(painter.brush, box.active, underline=True)
    return painter.brush.strokes


def _dialog_areas(world: World, entity: int, box: TextField) -> list[Rect]:
    layout = FieldLayout(world, entity, box)
    return [layout.painter.on_screen(layout.frame)]


add_dialog(TextField, Dialog(_dialog_areas, _draw_dialog))


@behaves(TextField)
class _Fields(Behaviour):
    interactive = True

    @staticmethod
    def values(box: TextField) -> object:
        place = box.caret, box.anchor, box.scrolled, _caret_shows(box)
        return box.title, type(box.title), box.text, box.limit, box.active, place

    def measure(self, node: WidgetNode) -> tuple[float, float]:
        box, style = node.widget, node.style
        inner = max(style.width("N") * (min(box.limit, 16) + 1), style.room(box.title))
        return inner + 2 * style.pad, style.row

    def draw(self, node: WidgetNode, brush: Brush, attention: Attention) -> None:
        box, style, theme, text = node.widget, node.style, brush.theme, _text_of(node)
        border = theme.accent if attention.open else shade(theme.border, 0.25 * attention.hovered)
        brush.frame(node.rect, "field", shade(theme.panel, -0.35), border)
        if not box.text:
            brush.label(style.fitted(box.title, text.area.w), text.area.x, text.area.y, theme.faint)
        text.draw(brush, attention.open)

    def hold(self, world: World, gui: Gui, node: WidgetNode, first: bool) -> bool:
        gui.editing, node.widget.idle_ticks, node.widget.waiting = node.entity, 0, False
        _text_of(node).point(world.input.mouse[0], extend=not first)
        return True

    def activate(self, world: World, gui: Gui, node: WidgetNode) -> None:
        box = node.widget
        gui.editing, box.idle_ticks, box.waiting = node.entity, 0, True
        move_caret(box, len(box.text), False)


def _text_of(node: WidgetNode) -> FieldText:
    style, rect = node.style, node.rect
    return FieldText(node.widget, style, inset(rect, style.pad, (rect.h - style.line) // 2))


def edit_in_place(world: World, gui: Gui, node: WidgetNode, command: Command) -> bool:
    """Edit a field that has a Layout. Returns False if the player steps out of it instead."""
    box, given, theme = node.widget, world.input, node.style.theme
    if command.name in ("up", "down") and not KEYS.isdisjoint(given.controls):
        gui.editing, gui.focus = None, node.entity
        return False
    box.caret = min(max(box.caret, 0), len(box.text))
    text, caret, channel = box.text, box.caret, node.channel or box.channel
    wish = edit(box, given, command)
    box.idle_ticks = box.idle_ticks + 1 if (text, caret) == (box.text, box.caret) else 0
    box.scrolled = _text_of(node).scrolled
    if text != box.text:
        play(world, theme.type_sound)
        world.emit(Changed(box.title, box.text, node.entity), channel)
    if wish:
        gui.editing = None
    if wish == "finish" and box.text.strip():
        play(world, theme.choose_sound)
        world.emit(Entered(box.text.strip(), node.entity), channel)
    return True
