"""A world's widgets and dialogs as display lists. Only those that have changed are drawn again."""

from engine.core.rect import Rect
from engine.core.world import World
from engine.features.language import language_of
from engine.features.ui.brush import Brush, Stroke, inset, shade
from engine.features.ui.buttons import icon_size
from engine.features.ui.dragging import Draggable
from engine.features.ui.layout import Gui
from engine.features.ui.node import Attention, WidgetNode
from engine.features.ui.panels import draw_scrollbar
from engine.features.ui.tree import Tree, dialogs, stacking, tree_of
from engine.features.ui.values import OptionList

Layered = tuple[float, list[Stroke]]
"""A layer, and what is drawn in it."""

_IDLE, _NO_GUI = Attention(), Gui()
_FLOATING_LAYER = 1e9
_TOOLTIP_LINES = 14


class DisplayLists:
    """Keeps the last frame's lists, so that the renderer can tell at once if they are the same."""

    def __init__(self) -> None:
        self._key: object = None
        self._language: str | None = None
        self._widgets: list[Layered] = []
        self._places: list[tuple[float, int]] = []

    def lists(self, world: World) -> list[Layered]:
        """All that there is to draw, back to front."""
        tree, gui = tree_of(world), world._resources.get(Gui, _NO_GUI)
        language = None if world._host.translations is None else language_of(world)
        if language != self._language:
            self._language, self._key = language, None
            for node in tree.nodes.values():
                node.drawn = None
        key = (
            tree, tree.version, gui.hovered, gui.pressed, gui.gesture, gui.focus, gui.editing,
            gui.opened, gui.dragged,
        )  # fmt: skip
        if key != self._key:
            self._key, self._widgets, self._places = key, [], []
            for node in tree.nodes.values():
                if node.parent is None:
                    self._add(world, gui, tree, node, stacking(node))
        lists = self._widgets
        if found := [((w.layer, e), (w.layer, d.draw(world, e, w))) for e, w, d in dialogs(world)]:
            found += zip(self._places, lists, strict=True)
            lists = [layered for _, layered in sorted(found, key=lambda pair: pair[0])]
        if above := _floating(world, gui, tree):
            lists = [*lists, (max(lists[-1][0], _FLOATING_LAYER), above)]
        return lists

    def _add(
        self, world: World, gui: Gui, tree: Tree, node: WidgetNode, at: tuple[float, int]
    ) -> None:
        lists = []
        if node is tree.modal:
            brush = Brush(node.style)
            brush.dim()
            lists.append(brush.strokes)
        if node.clip is None or node.rect.overlaps(node.clip):
            lists.append(_picture(gui, node))
        for strokes in lists:
            self._widgets.append((at[0], strokes))
            self._places.append(at)
        for child in node.children:
            self._add(world, gui, tree, child, at)
        if node.overflow:
            brush = Brush(node.style, node.clip)
            draw_scrollbar(node, brush)
            self._widgets.append((at[0], brush.strokes))
            self._places.append(at)


def _picture(gui: Gui, node: WidgetNode) -> list[Stroke]:
    entity, attention = node.entity, _IDLE
    if entity in (gui.hovered, gui.pressed, gui.focus, gui.editing, gui.opened, gui.dragged):
        over = entity == gui.hovered and gui.opened is None
        attention = Attention(
            over and (gui.pressed in (None, entity) or gui.gesture == "drag"),
            entity == gui.pressed and (gui.gesture == "hold" or (over and not gui.gesture)),
            entity == gui.focus,
            entity in (gui.editing, gui.opened),
            entity == gui.dragged,
        )
    key = node.rect, node.clip, attention
    if node.drawn is None or node.drawn[0] != key:
        brush = Brush(node.style, node.clip)
        node.behaviour.draw(node, brush, attention)
        if attention.focused and not brush.skinned(node.rect, "focus"):
            thickness = node.style.unit * (2 if node.style.radius else 1)
            brush.rounded(node.rect, brush.theme.accent, thickness)
        node.drawn = key, brush.strokes
    return node.drawn[1]


def _floating(world: World, gui: Gui, tree: Tree) -> list[Stroke] | None:
    """What is drawn over all widgets: an open list, what is being carried, or a tooltip."""
    if node := tree.nodes.get(gui.opened or 0):
        brush = Brush(node.style)
        OptionList(world, gui, node).draw(brush)
    elif node := tree.nodes.get(gui.dragged or 0):
        brush = Brush(node.style)
        _draw_carried(world, gui, node, brush)
    elif node := explained(gui, tree):
        brush = Brush(node.style)
        _draw_tooltip(world, node, brush)
    else:
        return None
    return brush.strokes


def explained(gui: Gui, tree: Tree) -> WidgetNode | None:
    """The widget whose tooltip shows: the one that is pointed at, or a panel round it."""
    node = tree.nodes.get(gui.explained or 0)
    if node is None or gui.explain_in != 0 or gui.gesture:
        return None
    return next((each for each in node.lineage() if getattr(each.widget, "hint", "")), None)


def _draw_carried(world: World, gui: Gui, node: WidgetNode, brush: Brush) -> None:
    style, widget, draggable = node.style, node.widget, world.find(node.entity, Draggable)
    if image := (draggable and draggable.image) or getattr(widget, "icon", None):
        height = icon_size(node)[1] or image.height * style.unit
        x, y, w, h = Rect.around(gui.point, image.width * height / image.height, height)
        brush.image(Rect(x // 1, y // 1, w, h), image, "#ffffffd8")
        return
    words = style.words(getattr(widget, "label", None) or getattr(widget, "text", ""))
    x, y, w, h = Rect.around(gui.point, style.width(words) + 2 * style.pad, style.row)
    brush.frame(Rect(x // 1, y // 1, w, h), "selected", brush.theme.highlight, brush.theme.accent)
    brush.label(words, x + style.pad, (y + (h - style.line) / 2) // 1, brush.theme.text)


def _draw_tooltip(world: World, node: WidgetNode, brush: Brush) -> None:
    """Beside the widget, where no finger hides it. Of several paragraphs, the first is a title."""
    style, theme, (width, height), near = node.style, brush.theme, world.size, node.shown
    room = min(_TOOLTIP_LINES * style.line, width - 4 * style.pad)
    hint = style.words(node.widget.hint)
    lines = style.lines(hint, room)
    titles = len(style.lines(hint.partition("\n")[0], room)) if "\n" in hint else 0
    w = max(map(style.width, lines)) + 3 * style.pad
    h, gap = len(lines) * style.line + 2 * style.pad, style.pad // 2
    top = near.y - gap - h if near.y - gap - h >= 0 else min(near.bottom + gap, height - h)
    left = max(min(near.center[0] - w / 2, width - gap - w), gap) // 1
    frame = Rect(left, max(top, 0), w, h)
    if not brush.skinned(frame, "tooltip"):
        brush.rounded(inset(frame, -style.unit), "#00000060")
        brush.frame(frame, "tooltip", shade(theme.panel, -0.25), theme.faint)
    for index, line in enumerate(lines):
        ink = theme.accent if index < titles else theme.text
        brush.label(line, left + style.pad * 1.5, frame.y + style.pad + index * style.line, ink)
