"""A Choice or a Slider on an entity of its own: toggles, drop-downs and sliders."""

from enum import Enum
from operator import attrgetter

from engine.core.message import tr
from engine.core.rect import Point, Rect
from engine.core.world import World
from engine.features.ui.brush import Brush, inset, shade
from engine.features.ui.buttons import draw_bar, draw_face
from engine.features.ui.layout import Gui
from engine.features.ui.menu import Changed, Choice, Slider
from engine.features.ui.node import Attention, Behaviour, WidgetNode, behaves
from engine.features.ui.steering import STEPS
from engine.features.ui.theme import play

_MOST_ROWS = 10


def words_for(option: object) -> str:
    """One of a Choice's options as the player reads it."""
    if isinstance(option, bool):
        return tr("On") if option else tr("Off")
    return option.name.replace("_", " ").capitalize() if isinstance(option, Enum) else str(option)


def change(world: World, node: WidgetNode, value: object) -> None:
    """Give a Choice or Slider a value, and emit Changed if it is a new one."""
    if value != node.widget.value:
        node.widget.value = value
        play(world, node.style.theme.move_sound)
        world.emit(Changed(node.widget.key, value, node.entity), node.channel)


def _lead(node: WidgetNode) -> float:
    """The room that a control's label takes at its left."""
    label = str(node.widget.label)
    return node.style.room(label) + 2 * node.style.pad if label else 0


def _draw_label(node: WidgetNode, brush: Brush, room: float) -> None:
    style, rect = node.style, node.rect
    ink = style.theme.text if node.widget.enabled else style.theme.faint
    label = style.fitted(node.widget.label, room - style.pad)
    brush.label(label, rect.x + style.pad, (rect.center[1] - style.line / 2) // 1, ink)


def _is_toggle(choice: Choice) -> bool:
    return len(choice.options) == 2 and all(type(option) is bool for option in choice.options)


@behaves(Choice)
class _Choices(Behaviour):
    interactive = True

    @staticmethod
    def values(choice: Choice) -> object:
        return choice.label, type(choice.label), choice.enabled, tuple(choice.options), choice.value

    def measure(self, node: WidgetNode) -> Point:
        style = node.style
        if _is_toggle(node.widget):
            return _lead(node) + 2 * style.line + style.pad * (2 - bool(_lead(node))), style.row
        return _lead(node) + _widest(node) + style.line + 3 * style.pad, style.row

    def draw(self, node: WidgetNode, brush: Brush, attention: Attention) -> None:
        if _is_toggle(node.widget):
            self._draw_toggle(node, brush, attention)
            return
        style, rect = node.style, node.rect
        ink, lead = draw_face(node, brush, attention), min(_lead(node), rect.w / 2)
        _draw_label(node, brush, lead)
        right, level = rect.right - style.pad - style.line, rect.center[1] // 1
        words = style.fitted(words_for(node.widget.value), right - rect.x - (lead or style.pad))
        top = (rect.center[1] - style.line / 2) // 1
        if lead:
            brush.label(words, right, top, style.theme.accent if node.enabled else ink, 1)
        else:
            brush.label(words, rect.x + style.pad, top, ink)
        brush.arrow(right + style.line * 0.6, level, ink)

    def _draw_toggle(self, node: WidgetNode, brush: Brush, attention: Attention) -> None:
        style, theme, rect, on = node.style, brush.theme, node.rect, node.widget.value
        high = style.line - style.unit
        left, top = rect.right - style.pad - 2 * high, (rect.center[1] - high / 2) // 1
        _draw_label(node, brush, left - rect.x)
        track, lit = Rect(left, top, 2 * high, high), 0.15 * attention.hovered
        if not brush.skinned(track, "fill" if on else "track"):
            fill = theme.accent if on and node.enabled else theme.border
            brush.rounded(track, shade(fill, lit), pill=True)
        knob = inset(Rect(left + high * on, top, high, high), max(style.unit, high // 7))
        if not brush.skinned(knob, "knob"):
            ink = theme.faint if not node.enabled else theme.panel if on else theme.text
            brush.rounded(knob, ink, pill=True)

    def activate(self, world: World, gui: Gui, node: WidgetNode) -> None:
        choice = node.widget
        if _is_toggle(choice):
            change(world, node, not choice.value)
            return
        gui.opened, gui.first_option = node.entity, 0
        at = choice.options.index(choice.value) if choice.value in choice.options else 0
        OptionList(world, gui, node).go_to(at)


def _widest(node: WidgetNode) -> float:
    return max(node.style.room(words_for(option)) for option in node.widget.options)


class OptionList:
    """The list of a drop-down that is open. It goes below it, or above if there is more room."""

    def __init__(self, world: World, gui: Gui, node: WidgetNode) -> None:
        self.gui, self.node, self.options = gui, node, node.widget.options
        style, rect, (width, height) = node.style, node.rect, world.size
        edge, wanted = 2 * style.unit, min(len(self.options), _MOST_ROWS)
        below, above = (
            int((room - 2 * edge) // style.row) for room in (height - rect.bottom, rect.y)
        )
        self.count = max(1, min(wanted, max(below, above)))
        self.first = max(0, min(gui.first_option, len(self.options) - self.count))
        w, h = min(max(rect.w, _widest(node) + 4 * style.pad), width), self.count * style.row
        top = rect.bottom if below >= self.count else rect.y - h - 2 * edge
        self.frame = Rect(max(min(rect.x, width - w), 0), top, w, h + 2 * edge)
        self.body = inset(self.frame, edge)

    def row(self, index: int) -> Rect:
        """An option's line."""
        height = self.node.style.row
        return Rect(self.body.x, self.body.y + (index - self.first) * height, self.body.w, height)

    def index_at(self, point: Point) -> int | None:
        """The option at a point."""
        inside = self.body.contains(point)
        return self.first + int((point[1] - self.body.y) // self.node.style.row) if inside else None

    def go_to(self, index: int) -> None:
        """Highlight an option, and scroll as far as it takes to show it."""
        self.gui.option = index = min(max(index, 0), len(self.options) - 1)
        self.scroll_to(max(min(self.first, index), index - self.count + 1))

    def scroll_to(self, first: int) -> None:
        """Put that option at the top, or as near it as it goes."""
        self.gui.first_option = self.first = max(0, min(first, len(self.options) - self.count))

    def draw(self, brush: Brush) -> None:
        """Draw the list."""
        style, theme, body = brush.style, brush.theme, self.body
        brush.frame(self.frame, "tooltip", theme.panel, theme.border)
        for index in range(self.first, self.first + self.count):
            row, option = self.row(index), self.options[index]
            if index == self.gui.option:
                brush.rounded(row, theme.highlight)
            ink = theme.accent if option == self.node.widget.value else theme.text
            words = style.fitted(words_for(option), row.w - 2 * style.pad)
            brush.label(words, row.x + style.pad, row.y + (row.h - style.line) // 2, ink)
        if (total := len(self.options)) > self.count:
            top, width = body.y + body.h * self.first // total, 2 * style.unit
            brush.rounded(
                Rect(body.right - width, top, width, body.h * self.count // total), theme.faint
            )


@behaves(Slider)
class _Sliders(Behaviour):
    values = attrgetter("label", "label.__class__", "note", "enabled", "value", "low", "high")
    interactive = True

    def measure(self, node: WidgetNode) -> Point:
        return _lead(node) + 6 * node.style.line + self._trail(node), node.style.row

    def draw(self, node: WidgetNode, brush: Brush, attention: Attention) -> None:
        slider, style, theme, track = node.widget, node.style, brush.theme, self.track(node)
        _draw_label(node, brush, track.x - node.rect.x - style.pad)
        top = (node.rect.center[1] - style.line / 2) // 1
        brush.label(style.words(slider.note), node.rect.right - style.pad, top, theme.faint, 1)
        share = min(max((slider.value - slider.low) / (slider.high - slider.low), 0), 1)
        draw_bar(brush, track, share, theme.accent if slider.enabled else theme.faint)
        high = style.line
        wide = high if style.radius else high // style.unit // 2 * style.unit
        knob = Rect((track.x + share * track.w - wide / 2) // 1, top, wide, high)
        if not brush.skinned(knob, "knob"):
            ink = theme.accent if attention.pressed else theme.text
            lit = 0.5 * attention.hovered
            brush.rounded(knob, shade(ink, lit) if slider.enabled else theme.faint, pill=True)

    def hold(self, world: World, gui: Gui, node: WidgetNode, first: bool) -> bool:
        slider, track, x = node.widget, self.track(node), world.input.mouse[0]
        if first and x < track.x - node.style.pad:
            return False
        share = (x - track.x) / max(track.w, 1)
        change(world, node, slider.nearest(slider.low + share * (slider.high - slider.low)))
        return True

    def step(self, world: World, node: WidgetNode, way: str) -> bool:
        if sideways := way in ("left", "right"):
            change(world, node, node.widget.stepped(STEPS[way]))
        return sideways

    def track(self, node: WidgetNode) -> Rect:
        """Where the knob's middle runs."""
        rect, style = node.rect, node.style
        left, high = min(_lead(node), rect.w // 2) + style.pad * 3 // 2, style.pad + style.unit
        width = rect.w - left - style.pad * 3 // 2 - self._trail(node)
        return Rect(rect.x + left, (rect.center[1] - high / 2) // 1, max(width, 1), high)

    def _trail(self, node: WidgetNode) -> float:
        # Room for "100%" at least, so that the track keeps its length as the note changes.
        note, style = str(node.widget.note), node.style
        return max(style.room(note), style.width("100%")) + style.pad if note else 0
