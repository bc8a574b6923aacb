"""What menus, dialogue boxes and text fields share: their look, their input and their drawing.

A widget is one component. It is drawn straight from that component, so it needs no other
entities, shows before its first tick, and looks the same after a restore.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from engine.assets.audio.sound import Sound
from engine.assets.colour import Colour, rgba
from engine.assets.fonts.font import Font
from engine.core.controls import KEYS
from engine.core.errors import BadValue
from engine.core.rect import Rect
from engine.core.ticks import to_ticks
from engine.core.world import World
from engine.features.drawing.shapes import LABEL, RECT, DrawList, draw_list, packed
from engine.features.language import room_for, translated
from engine.features.motion.position import Position

WIDGET_LAYER = 1000
MARGIN = 4
PADDING = 6

STEPS = {"up": -1, "down": 1, "left": -1, "right": 1}
FIXED_CONTROLS = {
    **{f"{device}{way}": way for way in STEPS for device in ("", "pad:", "pad:stick_")},
    **dict.fromkeys(("enter", "numpad_enter", "pad:a"), "confirm"),
    **dict.fromkeys(("escape", "pad:b"), "back"),
    "mouse:left": "click",
}
"""These work every widget whatever they are bound to, so no rebinding can lock a player out."""

_ACTIONS = {"click": "click", "pause": "back", "action": "confirm", **{way: way for way in STEPS}}
# The automatic scale leaves the screen at least this many line heights across and down.
_COLUMNS, _LINES = 23, 16
_REPEAT_AFTER = to_ticks(0.35)
_REPEAT_EVERY = to_ticks(0.08)


@dataclass(frozen=True, slots=True)
class Theme:
    """How widgets look and sound. Give one to a widget, or add one as a resource for them all."""

    text: Colour = "#dfe3f0"
    accent: Colour = "#ffd257"
    """Titles, the selected item and the caret."""
    faint: Colour = "#7b819c"
    """Disabled items and hints."""
    panel: Colour = "#151828"
    border: Colour = "#454c70"
    highlight: Colour = "#2c3254"
    """The bar behind the selected item."""
    dim: Colour = "#05060cb4"
    """What covers the screen behind a widget that has `dim=True`."""
    font: Font | None = None
    scale: int | None = None
    """Screen pixels to a font pixel. None suits the built-in font to the game's size."""
    move_sound: Sound | None = None
    choose_sound: Sound | None = None
    type_sound: Sound | None = None

    def __post_init__(self) -> None:
        for name in ("text", "accent", "faint", "panel", "border", "highlight", "dim"):
            rgba(getattr(self, name))
        if self.scale is not None and not (isinstance(self.scale, int) and self.scale >= 1):
            raise BadValue(f"A Theme's scale is {self.scale!r}. Give a whole number from 1 up.")


@cache
def _default_theme() -> Theme:
    # Made on first use, since reading its colours loads Pillow.
    return Theme()


@dataclass(frozen=True, slots=True)
class Cancelled:
    """The player backed out of a menu or a text field. The widget stays until it is despawned."""

    entity: int = field(default=0, compare=False)


@dataclass(slots=True)
class Steering:
    """What a widget remembers of the input."""

    pointer: tuple[int, int] | None = None
    """None until the widget's first tick."""
    holding: str = ""
    held_ticks: int = 0
    wheel: float = 0

    def just_spawned(self, world: World) -> bool:
        """Whether this tick's press may be the very one that made a system spawn the widget."""
        return self.pointer is None and world.tick > 1


class Command(NamedTuple):
    """One tick's input to a widget."""

    name: str
    """A direction, "confirm", "back", "click", or "" for nothing."""
    repeated: bool
    pointer_moved: bool
    wheel: int
    """Whole clicks; toward the player is positive."""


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


def read_command(world: World, widget: Widget, typing: bool = False) -> Command:
    """What the player asks of a widget. With `typing`, only the fixed keys steer it."""
    given, state = world.input, widget.steering
    just_spawned = state.just_spawned(world)
    moved = state.pointer not in (None, given.mouse)
    state.pointer = given.mouse
    if not widget.active:
        state.holding = ""
        return Command("", False, False, 0)
    names = [FIXED_CONTROLS[control] for control in given.controls if control in FIXED_CONTROLS]
    if not (typing and (given.text or not KEYS.isdisjoint(given.controls))):
        names += [name for action, name in _ACTIONS.items() if action in given.presses]
    name = names[0] if names and (names[0] in STEPS or not just_spawned) else ""
    repeated = False
    if name:
        state.holding, state.held_ticks = name, 0
    elif state.holding not in given.down:
        state.holding = ""
    elif state.holding in STEPS:
        state.held_ticks += 1
        late = state.held_ticks - _REPEAT_AFTER
        if late >= 0 and late % _REPEAT_EVERY == 0:
            name, repeated = state.holding, True
    state.wheel -= given.wheel
    clicks = int(state.wheel)
    state.wheel -= clicks
    return Command(name, repeated, moved, clicks)


def theme_of(world: World, widget: Widget) -> Theme:
    """The theme that applies to a widget."""
    return widget.theme or (
        world.resource(Theme) if world.has_resource(Theme) else _default_theme()
    )


def play(world: World, sound: Sound | None) -> None:
    """Play one of a theme's sounds, if it has it."""
    if sound is not None:
        world.play(sound)


def dismiss(world: World, entity: int, kind: type) -> None:
    """Take a finished widget off its entity, and despawn that if it was there for nothing else."""
    world.remove(entity, kind)
    if all(isinstance(component, Position) for component in world.components(entity)):
        world.despawn(entity)


class WidgetPainter:
    """The screen as one widget measures it and draws on it, in font pixels."""

    def __init__(self, world: World, widget: Widget, drawn: DrawList | None = None) -> None:
        self.theme = theme = theme_of(world, widget)
        self.font = theme.font or Font.default()
        self.line = self.font.line_height
        width, height = world.size
        self.scale = theme.scale or max(1, min(width // _COLUMNS, height // _LINES) // self.line)
        self.width, self.height = width // self.scale, height // self.scale
        self.pointer = world.input.mouse[0] / self.scale, world.input.mouse[1] / self.scale
        self._world, self._widget, self._canvas = world, widget, drawn or DrawList()
        self._labels: list[float] = []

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

    def room(self, text: str) -> int:
        """The width to lay out for a text, which is the same in every language."""
        return room_for(self._world, text, self.font.width(text))

    def words(self, text: str) -> str:
        """The text in the player's language, only to be drawn."""
        return translated(self._world, text)

    def fitted(self, text: str, width: float) -> str:
        """The words to draw, cut short with an ellipsis if they are wider than that."""
        text = self.words(text)
        if self.font.width(text) <= width:
            return text
        room = width - self.font.width("…")
        for count, char in enumerate(text):
            room -= self.font.width(char)
            if room < 0:
                return text[:count].rstrip(" ,") + "…"
        return text

    def backdrop(self) -> None:
        """Dim the screen, if the widget asks for that."""
        if self._widget.dim:
            self.box(Rect(0, 0, self.width + 1, self.height + 1), self.theme.dim)

    def panel(self, rect: Rect) -> None:
        """Draw a bordered panel with cut corners."""
        x, y, w, h = rect
        self.box(Rect(x + 1, y + 1, w - 2, h - 2), self.theme.panel)
        for top in (y, y + h - 1):
            self.box(Rect(x + 1, top, w - 2, 1), self.theme.border)
        for left in (x, x + w - 1):
            self.box(Rect(left, y + 1, 1, h - 2), self.theme.border)

    def box(self, rect: Rect, colour: Colour) -> None:
        """Fill a rectangle."""
        self._canvas.marks += self._mark(RECT, colour, *(side * self.scale for side in rect))

    def label(
        self, text: str, x: float, top: float, colour: Colour, align: float = 0, size: int = 1
    ) -> None:
        """Draw one line. `align` is the share of its width that lies left of x."""
        left = int(x - align * (self.font.width(text) - 1) * size)
        scale, extras = self.scale, self._canvas.extras
        self._labels += self._mark(
            LABEL, colour, left * scale, top * scale, size * scale, len(extras)
        )
        extras.append((self.font, text))

    def finish(self) -> None:
        """Put the labels over all the boxes, so that the widget takes two draw calls."""
        self._canvas.marks += self._labels

    def _mark(self, kind: int, colour: Colour, *numbers: float) -> tuple[float, ...]:
        return kind, True, self._widget.layer, 0, packed(colour), 0, *numbers


@contextmanager
def painting(world: World, widget: Widget) -> Iterator[WidgetPainter]:
    """A painter for the function that `draws` a widget."""
    painter = WidgetPainter(world, widget, draw_list(world))
    painter.backdrop()
    yield painter
    painter.finish()
