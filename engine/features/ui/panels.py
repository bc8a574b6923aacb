"""How panels are drawn and scrolled."""

from operator import attrgetter

from engine.core.rect import Point, Rect
from engine.core.world import World
from engine.features.ui.arranging import padding
from engine.features.ui.brush import Brush, inset
from engine.features.ui.layout import Panel
from engine.features.ui.node import Attention, Behaviour, WidgetNode, behaves
from engine.features.ui.steering import STEPS


@behaves(Panel)
class _Panels(Behaviour):
    values = attrgetter(*(name for name in Panel.__slots__ if name != "hint"))

    def measure(self, node: WidgetNode) -> Point:
        node.widget.check()
        return 0, 0

    def draw(self, node: WidgetNode, brush: Brush, attention: Attention) -> None:
        panel, theme = node.widget, brush.theme
        if panel.skin or not panel.bare:
            brush.frame(node.rect, "panel", theme.panel, theme.border, panel.skin)

    def is_solid(self, node: WidgetNode) -> bool:
        panel = node.widget
        return bool(not panel.bare or panel.skin or panel.hint or node.overflow)

    def step(self, world: World, node: WidgetNode, way: str) -> bool:
        before, along = node.scroll, axis(node) == (way in ("up", "down"))
        return along and scroll_to(node, before + STEPS[way] * node.style.row) != before


def axis(node: WidgetNode) -> int:
    """Which way a panel scrolls: 0 is across and 1 is down."""
    return int(node.widget.flow != "row")


def scroll_to(node: WidgetNode, scroll: float) -> float:
    """Scroll a panel as near to there as it goes, and give where that is."""
    node.widget.scroll = reached = min(max(scroll, 0), node.overflow)
    return reached


def scroll_to_show(node: WidgetNode) -> None:
    """Scroll the panels round a widget as far as it takes to show it."""
    start = [node.rect.x, node.rect.y]
    for panel in list(node.lineage())[1:]:
        if panel.overflow:
            view, way = inset(panel.rect, padding(panel)), axis(panel)
            past = start[way] + node.rect[2 + way] - view[way] - view[2 + way]
            moved = scroll_to(panel, panel.scroll + min(max(past, 0), start[way] - view[way]))
            start[way] -= moved - panel.scroll


def scrollbar(node: WidgetNode) -> tuple[Rect, Rect]:
    """The track and the thumb of a panel that scrolls."""
    style, way = node.style, axis(node)
    thick = max(2 * style.unit, style.pad * 2 // 3)
    edge = max((min(padding(node), 2 * style.pad) - thick) // 2, 0)
    x, y, w, h = node.rect if way else (node.rect.y, node.rect.x, node.rect.h, node.rect.w)
    x, y, length = x + w - edge - thick, y + style.pad, max(h - 2 * style.pad, 1)
    held = min(max(length * h // (h + node.overflow), style.line), length)
    down = (length - held) * node.scroll // node.overflow
    track, thumb = Rect(x, y, thick, length), Rect(x, y + down, thick, held)
    if way:
        return track, thumb
    return Rect(y, x, length, thick), Rect(thumb.y, x, held, thick)


def draw_scrollbar(node: WidgetNode, brush: Brush) -> None:
    """Draw it over the panel's widgets."""
    track, thumb = scrollbar(node)
    brush.rounded(track, brush.theme.highlight)
    brush.rounded(thumb, brush.theme.faint)
