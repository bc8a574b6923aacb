"""Where the parts of a menu go, and how they are drawn."""

from engine.core.rect import Point, Rect
from engine.features.ui.menu import Choice, Item, Menu, Slider
from engine.features.ui.values import words_for
from engine.features.ui.widget import MARGIN, PADDING, WidgetPainter

_INSET = 11
_GAP = 10
_ARROW = 8
_TRACK = 51
_NARROWEST = 84
_HINT_WIDTH = 190


class MenuLayout:
    """A menu's measurements in font pixels, for drawing it and for pointing at it."""

    def __init__(
        self, painter: WidgetPainter, menu: Menu, center: Point, rows: int | None = None
    ) -> None:
        self.painter, self.menu = painter, menu
        self.items = items = menu.entries
        self.cursor = menu.cursor
        self.row_height = painter.line + 3
        width = self._measure_across()
        hints = [painter.font.lines(i.hint, max(1, width - 2 * PADDING)) for i in items if i.hint]
        footer = max(map(len, hints)) * painter.line + 5 if hints else 0
        self.header = painter.line * self.title_size + 4 if menu.title else 0
        trim = 2 * PADDING + self.header + footer
        fitting = max(1, (painter.height - 2 * MARGIN - trim) // self.row_height)
        self.count = min(len(items), fitting, rows or menu.rows or fitting)
        first = max(min(menu.first_row, self.cursor), self.cursor - self.count + 1)
        self.first = max(0, min(first, len(items) - self.count))
        self.frame = frame = painter.placed(center, width, trim + self.count * self.row_height)
        top, height = frame.y + PADDING + self.header, self.count * self.row_height
        self.body = Rect(frame.x + PADDING, top, width - 2 * PADDING, height)
        self.scrollbar = Rect(self.body.right, top, PADDING, height * (self.count < len(items)))

    def row(self, index: int) -> Rect:
        """An item's whole line."""
        x, y, w, _ = self.body
        return Rect(x, y + (index - self.first) * self.row_height, w, self.row_height)

    def control(self, index: int) -> Rect:
        """The part of an item's line that holds its value."""
        row = self.row(index)
        return Rect(row.right - 4 - self.value_width, row.y, self.value_width, row.h)

    def index_at(self, point: Point) -> int | None:
        """The enabled item at a point."""
        if not self.body.contains(point):
            return None
        index = self.first + int((point[1] - self.body.y) // self.row_height)
        return index if self.items[index].enabled else None

    def draw(self) -> None:
        """Draw the menu."""
        painter, theme, frame, body = self.painter, self.painter.theme, self.frame, self.body
        if self.menu.panel:
            painter.panel(frame)
        if self.menu.title:
            title = painter.fitted(self.menu.title, body.w / self.title_size)
            top = frame.y + PADDING
            painter.label(title, frame.center[0], top, theme.accent, 0.5, self.title_size)
        for index in range(self.first, self.first + self.count):
            self._draw_item(index)
        if self.scrollbar.h:
            total = len(self.items)
            length = max(4, body.h * self.count // total)
            down = (body.h - length) * self.first // (total - self.count)
            painter.box(Rect(body.right + 1, body.y, 2, body.h), theme.highlight)
            painter.box(Rect(body.right + 1, body.y + down, 2, length), theme.faint)
        if self.items and (hint := self.items[self.cursor].hint):
            lines = painter.font.lines(painter.words(hint), max(1, body.w))
            for number, line in enumerate(lines):
                top = body.bottom + 5 + number * painter.line
                painter.label(line, frame.center[0], top, theme.faint, 0.5)

    def _measure_across(self) -> int:
        painter, menu, measure = self.painter, self.menu, self.painter.room
        room = painter.width - 2 * (MARGIN + PADDING)
        longest = max((measure(item.label) for item in self.items), default=0)
        labels = max((measure(i.label) for i in self.items if self._value_width(i)), default=0)
        values = max(map(self._value_width, self.items), default=0)
        trim = _INSET + (_GAP + 4 if values else _INSET)
        self.value_width = min(values, max(room - trim - labels, (room - trim) // 2))
        hints = min(max((measure(item.hint) for item in self.items), default=0), _HINT_WIDTH)
        title = measure(menu.title)
        self.title_size = (
            2 if 2 * title + _GAP <= room and painter.height >= 14 * painter.line else 1
        )
        lines = max(longest + 2 * _INSET, labels + trim + self.value_width)
        wanted = max(lines, title * self.title_size + _GAP, hints)
        least = max(_NARROWEST, menu.width // painter.scale) - 2 * PADDING
        return min(max(wanted, least), room) + 2 * PADDING

    def _value_width(self, item: Item) -> int:
        measure = self.painter.room
        if isinstance(item, Choice):
            return max(measure(words_for(option)) for option in item.options) + 2 * _ARROW
        return _TRACK if isinstance(item, Slider) else measure(item.note)

    def _draw_item(self, index: int) -> None:
        painter, theme, item = self.painter, self.painter.theme, self.items[index]
        row, control = self.row(index), self.control(index)
        selected = index == self.cursor and item.enabled
        colour = theme.accent if selected else theme.text if item.enabled else theme.faint
        top = row.y + 1
        if selected:
            painter.bar(row._replace(h=row.h - 1), "selected", theme.highlight)
            self._draw_arrow(row.x + 4, row, 1, selected)
        if not self.value_width:
            label = painter.fitted(item.label, row.w - 2 * _INSET)
            painter.label(label, row.center[0], top, colour, 0.5)
            return
        has_value = self._value_width(item) > 0
        room = (control.x - _GAP if has_value else control.right) - row.x - _INSET
        painter.label(painter.fitted(item.label, room), row.x + _INSET, top, colour)
        if isinstance(item, Choice):
            words = painter.fitted(words_for(item.value), control.w - 2 * _ARROW)
            painter.label(words, control.center[0], top, colour, 0.5)
            self._draw_arrow(control.x + 2, row, -1, selected)
            self._draw_arrow(control.right - 3, row, 1, selected)
        elif isinstance(item, Slider):
            share = min(max((item.value - item.low) / (item.high - item.low), 0), 1)
            filled, middle = round(share * (control.w - 3)), row.y + (row.h - 1) // 2
            painter.box(Rect(control.x, middle - 1, control.w, 3), theme.border)
            painter.box(Rect(control.x, middle - 1, filled, 3), colour)
            painter.box(Rect(control.x + filled, middle - 3, 3, 7), colour)
        elif item.note:
            painter.label(painter.fitted(item.note, control.w), control.right, top, colour, 1)

    def _draw_arrow(self, base: float, row: Rect, way: int, lit: bool) -> None:
        """Arrows are boxes, because a game's own font may have none."""
        theme, middle = self.painter.theme, row.y + (row.h - 1) // 2
        for column in range(3):
            bar = Rect(base + way * column, middle - 2 + column, 1, 5 - 2 * column)
            self.painter.box(bar, theme.accent if lit else theme.faint)
