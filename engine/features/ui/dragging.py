"""Drag and drop."""

from dataclasses import dataclass, field

from engine.assets.images.image import Image
from engine.core.errors import BadType, BadValue
from engine.core.rect import Point
from engine.core.world import World
from engine.features.ui.layout import Gui
from engine.features.ui.theme import play
from engine.features.ui.tree import Tree, widget_at


@dataclass(frozen=True, slots=True)
class Draggable:
    """Lets the entity's widget be carried and `Dropped`. The widget itself stays where it is.

    With keys or a gamepad, confirm picks it up and puts it down, and back cancels.
    """

    image: Image | None = None
    """What is carried. By default it is the widget's icon, or else its label."""
    step: float = 0
    """How far a direction moves it, in screen pixels. With 0 it goes from widget to widget."""

    def __post_init__(self) -> None:
        if not isinstance(self.image, Image | None):
            raise BadType(f"A Draggable shows an Image, not {self.image!r:.60}. Use Image.load.")
        if not 0 <= self.step < 1e9:
            raise BadValue(f"A Draggable's step is {self.step!r}. Give a number from 0 up.")


@dataclass(frozen=True, slots=True)
class Dropped:
    """The player put a Draggable down at a point on the screen: on another widget, or on None."""

    entity: int
    target: int | None
    point: Point = field(default=(0, 0), compare=False)


def drop(world: World, gui: Gui, tree: Tree) -> None:
    """Put down what is carried. On its own widget, that undoes the drag."""
    node, gui.dragged, gui.gesture = tree.nodes[gui.dragged or 0], None, ""
    if (target := widget_at(world, gui.point, tree)) != node.entity:
        play(world, node.style.theme.choose_sound)
        world.emit(Dropped(node.entity, target, gui.point), node.channel)
