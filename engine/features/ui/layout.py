"""The components that say where widgets go, and the resource that says what is in hand."""

from dataclasses import KW_ONLY, dataclass, field
from typing import Literal

from engine.core.checks import number, numbers
from engine.core.errors import BadType, BadValue, choices
from engine.core.rect import Point
from engine.features.ui.steering import Steering
from engine.features.ui.theme import Skin, Theme

WIDGET_LAYER = 1000

ANCHORS = {
    "top_left": (0, 0), "top": (0.5, 0), "top_right": (1, 0),
    "left": (0, 0.5), "center": (0.5, 0.5), "right": (1, 0.5),
    "bottom_left": (0, 1), "bottom": (0.5, 1), "bottom_right": (1, 1),
}  # fmt: skip
SHARES = {"start": 0.0, "center": 0.5, "end": 1.0}


@dataclass(slots=True)
class Layout:
    """Where the entity's widget goes. Its last five options hold for all that is inside it too.

    Without one, a widget is centred on its Position, or on the screen. Lengths are screen pixels.
    """

    parent: int | None = None
    """The entity of the Panel that it is in. When that is despawned, so is this."""
    _: KW_ONLY
    anchor: str | None = None
    """The side or corner of its panel, or of the screen, that it keeps to; or with a Position and
    no panel, the part of it that sits there. It takes no room in a row, column or grid."""
    margin: float | Point = 0
    """How far an anchored widget is from those sides."""
    width: float | None = None
    height: float | None = None
    grow: float = 0
    """Its share of the room that is left over in a row or column, or that is lacking."""
    order: float = 0
    """Its place in its panel. Those with the same order go by spawn order."""
    visible: bool = True
    focusable: bool = True
    """Whether keys and gamepads reach it. Turn it off where the arrows steer a hero."""
    layer: float | None = None
    """Among things with `screen=True`; by default 1000."""
    theme: Theme | None = None
    channel: str | None = None
    """The channel of its events."""

    def __post_init__(self) -> None:
        self.check()

    def check(self) -> None:
        """Refuse what can't be laid out."""
        if not (self.parent is None or hasattr(self.parent, "__index__")):
            raise BadType(f"A Layout's parent is an entity, not {self.parent!r:.60}. Spawn it.")
        if self.anchor is not None and self.anchor not in ANCHORS:
            raise BadValue(f"There is no anchor {self.anchor!r}. {choices(self.anchor, ANCHORS)}")
        numbers(self.margins, "(x, y)", "A Layout's margin")
        _check_lengths("Layout", width=self.width, height=self.height, grow=self.grow)

    @property
    def margins(self) -> Point:
        """The margin across and down."""
        return self.margin if isinstance(self.margin, tuple | list) else (self.margin,) * 2


@dataclass(slots=True)
class Panel:
    """Lays out the widgets whose Layout names it. If they don't fit, it clips and scrolls."""

    flow: Literal["column", "row", "grid"] = "column"
    _: KW_ONLY
    columns: int = 1
    """Of a grid, whose cells are all as wide as one another."""
    gap: float | None = None
    padding: float | None = None
    align: Literal["stretch", "start", "center", "end"] = "stretch"
    """Where each widget goes across the flow."""
    justify: Literal["start", "center", "end"] = "start"
    """Where they all go along the flow, if there is room left over."""
    bare: bool = False
    """It only lays out: it has no picture and no padding, and clicks pass through it."""
    skin: Skin | None = None
    modal: bool = False
    """It dims all that is under it and takes all input. Going back emits `Cancelled`."""
    scroll: float = 0
    """How far it is scrolled. Set a large number to go to the end."""
    hint: str = ""
    """A tooltip."""

    def __post_init__(self) -> None:
        self.check()

    def check(self) -> None:
        """Refuse what can't be laid out."""
        options = {"flow": ("column", "row", "grid"), "align": ("stretch", *SHARES)}
        for name, known in (options | {"justify": tuple(SHARES)}).items():
            if (value := getattr(self, name)) not in known:
                raise BadValue(f"A Panel's {name} can't be {value!r}. {choices(value, known)}")
        if not (isinstance(self.columns, int) and self.columns >= 1):
            raise BadValue(f"A Panel can't have {self.columns!r} columns. Give 1 or more.")
        if self.columns > 1 and self.flow != "grid":
            raise BadValue(f"Only a grid has columns. Write Panel('grid', columns={self.columns}).")
        if not isinstance(self.skin, Skin | None):
            raise BadType(f"A Panel's skin is {self.skin!r:.60}. Write Skin(image, border).")
        _check_lengths("Panel", gap=self.gap, padding=self.padding)


def _check_lengths(owner: str, **lengths: float | None) -> None:
    for name, length in lengths.items():
        if length is not None and not 0 <= number(length, f"A {owner}'s {name}") < 1e9:
            raise BadValue(f"A {owner}'s {name} can't be {length!r}. Give a number from 0 up.")


@dataclass(slots=True)
class Gui:
    """A resource: which widgets the player is working. `run_gui` adds one if there is none."""

    focus: int | None = None
    """The widget that keys and gamepads work."""
    editing: int | None = None
    """The text field that takes what is typed."""
    hovered: int | None = None
    dragged: int | None = None
    """The Draggable that is being carried."""
    point: Point = (0, 0)
    """Where that is, on the screen."""
    pressed: int | None = field(default=None, repr=False)
    gesture: str = field(default="", repr=False)
    """What a press has turned into: "hold", "scroll", "bar", "drag", "carry" by keys, or ""."""
    origin: Point = field(default=(0, 0), repr=False)
    scrolled_from: float = field(default=0, repr=False)
    pointing: bool = field(default=False, repr=False)
    """Whether the pointer was used later than the keys."""
    opened: int | None = field(default=None, repr=False)
    """The drop-down whose list shows."""
    option: int = field(default=0, repr=False)
    first_option: int = field(default=0, repr=False)
    explained: int | None = field(default=None, repr=False)
    """The widget whose tooltip shows in `explain_in` steps; or never, if that is None."""
    explain_in: int | None = field(default=None, repr=False)
    steering: Steering = field(default_factory=Steering, repr=False)
