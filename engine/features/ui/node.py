"""A widget as it is laid out, and what each kind of widget must be able to do."""

from collections.abc import Callable, Iterator
from typing import Any, ClassVar, NamedTuple

from engine.core.rect import Point, Rect
from engine.core.world import World
from engine.features.drawing.drawers import DRAWERS
from engine.features.ui.brush import NOWHERE, Brush, Stroke, Style, common
from engine.features.ui.layout import WIDGET_LAYER, Gui, Layout

BATCHER = "engine.render.widgets:Widgets"
NO_LAYOUT = Layout()


class Attention(NamedTuple):
    """What the player is doing to a widget."""

    hovered: bool = False
    pressed: bool = False
    focused: bool = False
    open: bool = False
    """Its list shows, or its text is being edited."""
    dragged: bool = False


class Behaviour:
    """Measures, draws and works one kind of widget."""

    values: ClassVar[Any]
    """A function of the component: all that its size and picture depend on."""
    interactive: ClassVar[bool] = False
    """Whether it can be pressed, and take the focus."""

    def measure(self, node: "WidgetNode") -> Point:
        """The size that it would like."""
        return 0, 0

    def height(self, node: "WidgetNode", width: float) -> float:
        """The height that it needs, at that width."""
        return node.natural[1]

    def draw(self, node: "WidgetNode", brush: Brush, attention: Attention) -> None:
        """Draw it in `node.rect`."""

    def is_solid(self, node: "WidgetNode") -> bool:
        """Whether it takes the pointer from what is under it."""
        return True

    def hold(self, world: World, gui: Gui, node: "WidgetNode", first: bool) -> bool:
        """Follow the pointer while it is held down. Returns whether it does so at all."""
        return False

    def activate(self, world: World, gui: Gui, node: "WidgetNode") -> None:
        """It was clicked, or confirmed."""

    def step(self, world: World, node: "WidgetNode", way: str) -> bool:
        """Take a direction while it has the focus. Returns False to let the focus move."""
        return False


BEHAVIOURS: dict[type, Behaviour] = {}


def behaves(kind: type) -> Callable[[type[Behaviour]], type[Behaviour]]:
    """Make a kind of component a widget."""

    def register(behaviour: type[Behaviour]) -> type[Behaviour]:
        BEHAVIOURS[kind], DRAWERS[kind] = behaviour(), BATCHER
        return behaviour

    return register


class WidgetNode:
    """One entity's widget. It is no part of the state, and is worked out from the components."""

    widget: Any
    behaviour: Behaviour
    style: Style
    layout = NO_LAYOUT
    position: Point | None = None
    parent: "WidgetNode | None" = None
    layer: float = WIDGET_LAYER
    channel: str | None = None
    focusable = True
    values: object = None
    natural: Point = (0, 0)
    wanted: float = 0
    """The width that it asks its panel for."""
    rect = NOWHERE
    clip: Rect | None = None
    overflow: float = 0
    """How far a panel can scroll."""
    scroll: float = 0
    drawn: tuple[object, list[Stroke]] | None = None
    """Its latest picture, and what that was made from."""

    def __init__(self, entity: int) -> None:
        self.entity = entity
        self.children: list[WidgetNode] = []

    @property
    def enabled(self) -> bool:
        """Whether it takes input."""
        widget = self.widget
        return (
            self.behaviour.interactive
            and getattr(widget, "enabled", True)
            and (getattr(widget, "active", True))
        )

    @property
    def shown(self) -> Rect:
        """The part of it that isn't clipped."""
        return common(self.rect, self.clip)

    def lineage(self) -> "Iterator[WidgetNode]":
        """Itself, and then the panels round it."""
        node: WidgetNode | None = self
        while node:
            yield node
            node = node.parent

    def scroller(self) -> "WidgetNode | None":
        """The innermost panel that scrolls: itself, or one round it."""
        return next((node for node in self.lineage() if node.overflow), None)
