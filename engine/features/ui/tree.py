"""A world's widgets, laid out and in drawing order. It is worked out again when they change."""

from collections.abc import Callable, Iterator
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

from engine.core.errors import BadValue
from engine.core.rect import Point, Rect
from engine.core.world import World
from engine.features.drawing.drawers import DRAWERS
from engine.features.motion.position import Position
from engine.features.ui.arranging import arrange
from engine.features.ui.brush import Stroke, Style
from engine.features.ui.layout import WIDGET_LAYER, Gui, Layout, Panel
from engine.features.ui.node import BATCHER, BEHAVIOURS, NO_LAYOUT, WidgetNode
from engine.features.ui.steering import is_clicking
from engine.features.ui.theme import Theme, world_theme

_layout_values = attrgetter(*Layout.__slots__)
_component = itemgetter(1)
_DEEPEST = 64


class Dialog(NamedTuple):
    """A kind of widget that lays itself out, whole, from one component: a Menu, say."""

    areas: Callable[[World, int, Any], list[Rect]]
    draw: Callable[[World, int, Any], list[Stroke]]


DIALOGS: dict[type[Any], Dialog] = {}


def add_dialog(kind: type, dialog: Dialog) -> None:
    """Have a kind of component drawn, and pointed at, in turn with the other widgets."""
    DIALOGS[kind], DRAWERS[kind] = dialog, BATCHER


def dialogs(world: World) -> Iterator[tuple[int, Any, Dialog]]:
    """The world's dialogs. One that can be an ordinary widget is so if it has a Layout."""
    for kind, dialog in DIALOGS.items():
        if kind in world._members:
            for entity, widget in world.query(kind):
                if not (kind in BEHAVIOURS and world.has(entity, Layout)):
                    yield entity, widget, dialog


class Tree:
    """Get a world's with `tree_of`."""

    def __init__(self) -> None:
        self.nodes: dict[int, WidgetNode] = {}
        """The widgets that show, by entity, from the bottom up."""
        self.orphans: list[int] = []
        """Those whose panel has gone."""
        self.modal: WidgetNode | None = None
        self.version = 0
        self.click: tuple[object, int, int | None] | None = None
        """An input, its tick, and the widget that took its press or release."""
        self._signature: list[Any] = []
        self._styles: dict[int, Style] = {}

    def refresh(self, world: World) -> None:
        """Catch up with the components."""
        members, groups = world._members, []
        for kind, behaviour in BEHAVIOURS.items():
            if kind in members:
                rows = world.query(kind, Layout) if kind in DIALOGS else world.query(kind)
                values = list(map(type(behaviour).values, map(_component, rows)))
                placed = [(e, at.x, at.y) for e, _, at in world.query(kind, Position)]
                groups.append((kind, id(rows), rows, values, placed))
        layouts = world.query(Layout) if Layout in members else ()
        # A query gives the very same rows until a component is added, replaced or removed.
        settings = list(map(_layout_values, map(_component, layouts)))
        signature = [groups, id(layouts), layouts, settings, world_theme(world)]
        if signature != self._signature:
            self._rebuild(world, groups, dict(layouts))
            self._signature, self.version = signature, self.version + 1

    def _rebuild(self, world: World, groups: list[Any], layouts: dict[int, Layout]) -> None:
        every: dict[int, WidgetNode] = {}
        for kind, _, rows, all_values, placed in groups:
            behaviour = BEHAVIOURS[kind]
            for (entity, widget, *_), values in zip(rows, all_values, strict=True):
                if entity in every:
                    raise BadValue(
                        f"Entity {entity} is both a {type(every[entity].widget).__name__} and a "
                        f"{kind.__name__}. Give each widget an entity of its own."
                    )
                node = self.nodes.get(entity)
                if node is None or node.values != values or node.behaviour is not behaviour:
                    node = WidgetNode(entity)
                    node.behaviour, node.values = behaviour, values
                node.widget, node.layout = widget, layouts.get(entity, NO_LAYOUT)
                node.children, node.parent, node.position = [], None, None
                every[entity] = node
            for entity, x, y in placed:
                if entity in every:
                    every[entity].position = x, y
        roots = self._link(world, every, layouts)
        self.nodes, self.modal = {}, None
        used, screen, theme = dict[int, Style](), Rect(0, 0, *world.size), world_theme(world)
        for root in roots:
            self._dress(world, root, root.layout.theme or theme, used)
            arrange(root, screen)
        self._styles = used

    def _link(
        self, world: World, every: dict[int, WidgetNode], layouts: dict[int, Layout]
    ) -> list[WidgetNode]:
        """Put each widget that shows in its panel, and give those that are in none, in order."""
        roots, self.orphans = [], []
        for _, node in sorted(every.items()):
            layout = node.layout
            if layout.parent is None:
                roots += [node] * layout.visible
            elif (parent := every.get(layout.parent)) and isinstance(parent.widget, Panel):
                node.parent = parent
                parent.children += [node] * layout.visible
            elif world.alive(layout.parent):
                raise BadValue(
                    f"The Layout of entity {node.entity} names entity {layout.parent}, which has "
                    "no Panel. Only a Panel holds widgets."
                )
        for entity, layout in layouts.items():
            layout.check()
            above: int | None = entity
            for _ in range(_DEEPEST):
                if above not in layouts or (above := layouts[above].parent) is None:
                    break
            else:
                raise BadValue(f"Entity {entity} is inside itself, or {_DEEPEST} panels deep.")
            if above is not None and not world.alive(above):
                self.orphans.append(entity)
        for root in roots:
            root.layer = WIDGET_LAYER if root.layout.layer is None else root.layout.layer
        return sorted(roots, key=attrgetter("layer"))

    def _dress(self, world: World, node: WidgetNode, theme: Theme, used: dict[int, Style]) -> None:
        """Pass down what a widget gets from its panel, and measure it."""
        layout, parent, key = node.layout, node.parent, id(theme)
        if key not in used:
            used[key] = self._styles.get(key) or Style(world, theme)
        if getattr(node, "style", None) is not used[key]:
            node.style, node.drawn = used[key], None
            node.natural = node.behaviour.measure(node)
        node.channel, node.focusable = layout.channel, layout.focusable
        if parent:
            node.layer, node.channel = parent.layer, layout.channel or parent.channel
            node.focusable = layout.focusable and parent.focusable
        self.nodes[node.entity] = node
        if isinstance(node.widget, Panel):
            self.modal = node if node.widget.modal else self.modal
            node.children.sort(key=attrgetter("layout.order"))
            for child in node.children:
                self._dress(world, child, child.layout.theme or theme, used)

    def reachable(self) -> list[WidgetNode]:
        """The widgets that no modal panel covers, from the bottom up."""
        nodes = list(self.nodes.values())
        return nodes[nodes.index(self.modal) :] if self.modal else nodes

    def node_at(self, point: Point) -> WidgetNode | None:
        """The top widget that takes the pointer at a point."""
        x, y = point
        for node in reversed(self.nodes.values()):
            left, top, w, h = node.rect
            inside = left <= x < left + w and top <= y < top + h
            if inside and node.shown.contains(point) and node.behaviour.is_solid(node):
                return node
            if node is self.modal:
                return node
        return None


def tree_of(world: World) -> Tree:
    """The world's widgets as they are now."""
    tree = world.cache(Tree)
    tree.refresh(world)
    return tree


def stacking(node: WidgetNode) -> tuple[float, int]:
    """A widget's place among dialogs: the layer and the entity of its outermost panel."""
    *_, root = node.lineage()
    return root.layer, root.entity


def widget_at(world: World, point: Point, tree: Tree | None = None) -> int | None:
    """The top widget or dialog at a point on the screen."""
    node = (tree or tree_of(world)).node_at(point)
    top, place = (node.entity, stacking(node)) if node else (None, None)
    for entity, widget, dialog in dialogs(world):
        above = place is None or (widget.layer, entity) > place
        if above and (
            widget.dim or any(area.contains(point) for area in dialog.areas(world, entity, widget))
        ):
            top, place = entity, (widget.layer, entity)
    return top


def widget_at_pointer(world: World, tree: Tree | None = None) -> int | None:
    """The widget that has the pointer. A click stays with what it hit, even if that goes."""
    given, kept = world.input, world.cache(Tree)
    if kept.click and kept.click[0] is given and kept.click[1] == world.tick:
        return kept.click[2]
    gui: Gui | None = world._resources.get(Gui)
    top = gui.opened if gui and world.alive(gui.opened) else widget_at(world, given.mouse, tree)
    if is_clicking(world):
        kept.click = given, world.tick, top
    return top


def pointer_taken(world: World) -> bool:
    """Whether the pointer is on a widget or is working one, so that the game should ignore it.

    The answer is the same before and after the widgets' systems have run.
    """
    gui: Gui | None = world._resources.get(Gui)
    return widget_at_pointer(world) is not None or bool(gui and world.alive(gui.pressed))
