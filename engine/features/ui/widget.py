"""What menus, dialogue boxes and text fields share: the widgets that lay themselves out.

Each is one component. It is drawn straight from that component, so it needs no other entities,
shows before its first tick, and looks the same after a restore.
"""

from dataclasses import dataclass, field

from engine.assets.colour import Colour
from engine.core.message import Message
from engine.core.rect import Rect
from engine.core.world import World
from engine.features.motion.position import Position
from engine.features.ui.brush import Brush, Style
from engine.features.ui.layout import WIDGET_LAYER
from engine.features.ui.steering import Command, Steering, steer
from engine.features.ui.theme import Theme, world_theme
from engine.features.ui.tree import stacking, tree_of, widget_at_pointer

__all__ = ["Cancelled", "Theme", "Widget", "WidgetPainter", "dismiss", "read_command"]

MARGIN = 4
PADDING = 6
_LEAST_LETTERS = 13


@dataclass(frozen=True, slots=True)
class Cancelled:
    """The player backed out of a menu, a text field or a modal panel, which stays."""

    entity: int = field(default=0, compare=False)


@dataclass(slots=True, kw_only=True)
class Widget:
    """The options that every widget has."""

    theme: Theme | None = None
    """None is the world's Theme resource, or else the default."""
    dim: bool = False
    """Darkens the whole screen behind it."""
    layer: float = WIDGET_LAYER
    active: bool = True
    """While False it is drawn, but takes no input."""
    channel: str | None = None
    """The channel of its events."""
    steering: Steering = field(default_factory=Steering, repr=False)


def read_command(world: World, entity: int, widget: Widget, typing: bool = False) -> Command:
    """What the player asks of a widget, leaving out what those over it take."""
    tree = tree_of(world)
    covered = tree.modal is not None and stacking(tree.modal) > (widget.layer, entity)
    command = steer(world, widget.steering, widget.active and not covered, typing)
    pointing = command.name == "click" or command.pointer_moved or command.wheel
    if pointing and widget_at_pointer(world, tree) not in (None, entity):
        if command.name == "click":
            widget.steering.holding = ""
        return Command(command.name.removeprefix("click"), command.repeated, False, 0)
    return command


def dismiss(world: World, entity: int, kind: type) -> None:
    """Take a finished widget off its entity, and despawn that if it was there for nothing else."""
    world.remove(entity, kind)
    if all(isinstance(component, Position) for component in world.components(entity)):
        world.despawn(entity)


class WidgetPainter:
    """The screen as one of these widgets measures it and draws on it, in font pixels."""

    def __init__(self, world: World, widget: Widget) -> None:
        self.theme = widget.theme or world_theme(world)
        self.style = style = Style(world, self.theme)
        self.brush, self.words = Brush(style), style.words
        self.font, self.line, self.scale = style.font, style.font.line_height, style.unit
        self.width, self.height = (side // self.scale for side in world.size)
        self.pointer = world.input.mouse[0] / self.scale, world.input.mouse[1] / self.scale
        self._world, self._widget = world, widget

    def center_of(self, entity: int) -> tuple[float, float]:
        """The entity's Position, or without one the middle of the screen."""
        if position := self._world.find(entity, Position):
            return position.x / self.scale, position.y / self.scale
        return self.width / 2, self.height / 2

    def placed(self, center: tuple[float, float], width: float, height: float) -> Rect:
        """A rectangle round that centre, moved as far as it takes to be on the screen."""
        x = max(min(int(center[0] - width / 2), self.width - MARGIN - width), MARGIN)
        y = max(min(int(center[1] - height / 2), self.height - MARGIN - height), MARGIN)
        return Rect(x, y, width, height)

    def on_screen(self, rect: Rect) -> Rect:
        """A rectangle in screen pixels."""
        (x, y, w, h), scale = rect, self.scale
        return Rect(x * scale, y * scale, w * scale, h * scale)

    def room(self, text: str) -> int:
        """The width to lay out for a text, which is the same in every language."""
        room = self.style.room(text)
        # The shortest words grow the most, and a menu has width to spare.
        if isinstance(text, Message) and room > self.style.room(text.plain):
            room = max(room, self.style.room("n" * _LEAST_LETTERS))
        return room // self.scale

    def fitted(self, text: str, width: float) -> str:
        """The words to draw, cut short with an ellipsis if they are wider than that."""
        return self.style.fitted(text, width * self.scale)

    def backdrop(self) -> None:
        """Dim the screen, if the widget asks for that."""
        if self._widget.dim:
            self.brush.dim()

    def panel(self, rect: Rect) -> None:
        """Draw a panel."""
        self.brush.frame(self.on_screen(rect), "panel", self.theme.panel, self.theme.border)

    def bar(self, rect: Rect, part: str, colour: Colour) -> None:
        """Draw a part's skin, or without one fill its rectangle."""
        brush, area = self.brush, self.on_screen(rect)
        if not brush.skinned(area, part):
            (brush.rounded if self.style.radius else brush.box)(area, colour)

    def box(self, rect: Rect, colour: Colour) -> None:
        """Fill a rectangle."""
        self.brush.box(self.on_screen(rect), colour)

    def label(
        self, text: str, x: float, top: float, colour: Colour, align: float = 0, size: int = 1
    ) -> None:
        """Draw one line. `align` is the share of its width that lies left of x."""
        left = int(x - align * (self.font.width(text) - 1) * size)
        self.brush.label(text, left * self.scale, top * self.scale, colour, size=size)
