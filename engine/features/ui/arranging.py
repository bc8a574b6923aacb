"""Gives each widget its rectangle: widths first, since wrapped text's height depends on them."""

from engine.core.rect import Rect
from engine.features.ui.brush import common, inset
from engine.features.ui.layout import ANCHORS, SHARES, Panel
from engine.features.ui.node import WidgetNode


def arrange(root: WidgetNode, screen: Rect) -> None:
    """Lay out a widget that is in no panel, and all that is in it."""
    _want(root)
    _anchor(root, screen, None)


def padding(node: WidgetNode) -> float:
    """The room between a panel's edge and its widgets."""
    panel = node.widget
    return (
        (0 if panel.bare else node.style.pad * 3 // 2) if panel.padding is None else panel.padding
    )


def _gap(node: WidgetNode) -> float:
    return node.style.pad if node.widget.gap is None else node.widget.gap


def _flowing(node: WidgetNode) -> list[WidgetNode]:
    return [child for child in node.children if child.layout.anchor is None]


def _want(node: WidgetNode) -> None:
    """Work out the widths that a widget and those in it would like."""
    width = node.natural[0]
    if isinstance(node.widget, Panel):
        for child in node.children:
            _want(child)
        panel, widths = node.widget, [child.wanted for child in _flowing(node)]
        if panel.flow != "row" and widths:
            widths = [max(widths)] * panel.columns
        width = _total(widths, _gap(node)) + 2 * padding(node)
    node.wanted = width if node.layout.width is None else node.layout.width


def _total(lengths: list[float], gap: float) -> float:
    total = gap * max(len(lengths) - 1, 0)
    for length in lengths:
        total += length
    return total


def _grown(
    lengths: list[float], children: list[WidgetNode], room: float, gap: float
) -> list[float]:
    """The lengths, with those that grow taking up the difference from the room that there is."""
    shares = [child.layout.grow for child in children]
    if not (whole := _total(shares, 0)):
        return lengths
    spare = room - _total(lengths, gap)
    return [max(a + spare * share / whole, 0) for a, share in zip(lengths, shares, strict=True)]


def _columns(node: WidgetNode, children: list[WidgetNode], room: float) -> list[float]:
    panel, gap = node.widget, _gap(node)
    if panel.flow == "row":
        return _grown([child.wanted for child in children], children, room, gap)
    return [max((room - gap * (panel.columns - 1)) / panel.columns, 0)] * panel.columns


def _width_in(node: WidgetNode, child: WidgetNode, cell: float) -> float:
    panel = node.widget
    if panel.flow == "row" or (panel.align == "stretch" and child.layout.width is None):
        return cell
    return min(child.wanted, cell)


def _rows(node: WidgetNode, children: list[WidgetNode], columns: list[float]) -> list[list[float]]:
    """The height that each widget needs, row by row."""
    count = len(columns)
    heights = [
        _height(child, _width_in(node, child, columns[index % count]))
        for index, child in enumerate(children)
    ]
    return [heights[start : start + count] for start in range(0, len(heights), count or 1)]


def _height(node: WidgetNode, width: float) -> float:
    if node.layout.height is not None:
        return node.layout.height
    if not isinstance(node.widget, Panel):
        return node.behaviour.height(node, width)
    children, trim = _flowing(node), 2 * padding(node)
    rows = _rows(node, children, _columns(node, children, width - trim))
    return _total([max(row) for row in rows], _gap(node)) + trim


def _anchor(node: WidgetNode, area: Rect, clip: Rect | None) -> None:
    layout = node.layout
    (across, down), (dx, dy) = ANCHORS[layout.anchor or "center"], layout.margins
    w = min(node.wanted, max(area.w - 2 * dx, 0)) if layout.width is None else layout.width
    h = _height(node, w)
    if layout.height is None and isinstance(node.widget, Panel):
        h = min(h, max(area.h - 2 * dy, 0))
    if node.position is not None and node.parent is None:
        area = Rect(*node.position, 0, 0)
    x = area.x + (area.w - w) * across + dx * (1 - 2 * across)
    y = area.y + (area.h - h) * down + dy * (1 - 2 * down)
    _place(node, x, y, w, h, clip)


def _place(node: WidgetNode, x: float, y: float, w: float, h: float, clip: Rect | None) -> None:
    left, top = (x + 0.5) // 1, (y + 0.5) // 1
    node.rect = Rect(left, top, (x + w + 0.5) // 1 - left, (y + h + 0.5) // 1 - top)
    node.clip, node.overflow, node.scroll = clip, 0, 0
    if node.children:
        _fill(node)


def _fill(node: WidgetNode) -> None:
    panel, gap, children = node.widget, _gap(node), _flowing(node)
    inner, sideways = inset(node.rect, padding(node)), panel.flow == "row"
    columns = _columns(node, children, inner.w)
    needs = _rows(node, children, columns)
    rows = [inner.h] if sideways else [max(row) for row in needs]
    if panel.flow == "column":
        rows = _grown(rows, children, inner.h, gap)
    spare = inner.w - _total(columns, gap) if sideways else inner.h - _total(rows, gap)
    clip = node.clip
    if spare <= -1:
        node.overflow, node.scroll = -spare, min(max(panel.scroll, 0), -spare)
        clip = common(inset(node.rect, min(padding(node), node.style.pad)), clip)
    start = max(spare, 0) * SHARES[panel.justify] - node.scroll
    share, stretch = SHARES.get(panel.align, 0.5), panel.align == "stretch"
    waiting, y = iter(children), inner.y + (0 if sideways else start)
    for height, needed in zip(rows, needs, strict=False):
        x = inner.x + (start if sideways else 0)
        for width, need, child in zip(columns, needed, waiting, strict=False):
            w = _width_in(node, child, width)
            fills = panel.flow == "column" or (stretch and child.layout.height is None)
            h = height if fills else min(need, height)
            _place(child, x + (width - w) * share, y + (height - h) * share, w, h, clip)
            x += width + gap
        y += height + gap
    for child in node.children:
        if child.layout.anchor is not None:
            _anchor(child, inner, node.clip)
