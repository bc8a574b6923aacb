"""The Sprite component: an image, and how to draw it."""

from dataclasses import dataclass, fields
from typing import Any, NamedTuple, final

from engine.assets.colour import Colour, rgba
from engine.assets.images.image import Image
from engine.core.errors import BadType, BadValue
from engine.core.rect import Point
from engine.core.systems import COMPANIONS, RESOURCES
from engine.features.drawing.drawers import DRAWERS
from engine.features.motion.position import Position, Still

_POSE = frozenset(("anchor", "flip_x", "flip_y", "scale"))
_set = object.__setattr__


class PoseWrites:
    """How often some sprites have been flipped, scaled or anchored. Their masks watch it grow."""

    count = 0


class Writes(NamedTuple):
    """The slots of the sprites that have been written to.

    Whoever replaces a sprite's Writes adds to the old one's `poses`, so that masks find the new.
    """

    image: set[int]
    other: set[int]
    poses: PoseWrites


def new_writes() -> Writes:
    """Writes to which nothing has been reported."""
    return Writes(set(), set(), PoseWrites())


class _Watched:
    """Where a sprite reports its changes, and its own slot there."""

    __slots__ = ("watched_as", "watcher")
    watcher: Writes | None
    watched_as: int


@final
@dataclass(slots=True, init=False)
class Sprite(_Watched):
    """Draws an image at the entity's Position. Sprites draw by layer, then in spawn order."""

    image: Image
    layer: float = 0
    """Higher layers are drawn over lower ones."""
    anchor: Point = (0.5, 0.5)
    """The point of the image that sits on the position: (0, 0) is its top left corner."""
    flip_x: bool = False
    flip_y: bool = False
    scale: float | Point = 1
    """One factor, or one for each axis."""
    tint: Colour = "white"
    """Multiplies the image's colours."""
    alpha: float = 1
    flash: float = 0
    """From 0 to 1: how far the colours go toward white."""
    additive: bool = False
    """Adds light to what is behind, instead of covering it."""
    screen: bool = False
    """The position is in screen pixels, and the sprite is drawn over all cameras' views."""
    visible: bool = True
    multiply: bool = False
    """Darkens what is behind by its own colours, as tinted glass does. It overrides `additive`."""

    def __init__(
        self,
        image: Image,
        layer: float = 0,
        anchor: Point = (0.5, 0.5),
        flip_x: bool = False,
        flip_y: bool = False,
        scale: float | Point = 1,
        tint: Colour = "white",
        alpha: float = 1,
        flash: float = 0,
        additive: bool = False,
        screen: bool = False,
        visible: bool = True,
        multiply: bool = False,
    ) -> None:
        if type(image) is not Image:
            _check_image(image)
        if tint != "white":
            _check_tint(tint)
        if scale != 1:
            _check_scale(scale)
        if anchor != (0.5, 0.5):
            _check_anchor(anchor)
        if layer != 0 or alpha != 1 or flash != 0:
            for number in (layer, alpha, flash):
                _check_number(number)
            if type(alpha) is int and alpha > 1:
                raise BadValue(f"A Sprite's alpha goes from 0 to 1. Give {alpha} / 255.")
        # Borrowing a class without __setattr__ makes these stores ten times quicker.
        _set(self, "__class__", _Unwatched)
        self.watcher = None
        self.image = image
        self.layer = layer
        self.anchor = anchor
        self.flip_x = flip_x
        self.flip_y = flip_y
        self.scale = scale
        self.tint = tint
        self.alpha = alpha
        self.flash = flash
        self.additive = additive
        self.screen = screen
        self.visible = visible
        self.multiply = multiply
        self.__class__ = Sprite

    def __setattr__(self, name: str, value: Any) -> None:
        # Sprites note their own writes, so that those that don't change cost nothing to draw.
        if name == "image" and getattr(self, name, self) is value:
            return
        if name in _CHECKS:
            _CHECKS[name](value)
        _set(self, name, value)
        watcher = getattr(self, "watcher", None)
        if watcher is not None:
            watcher[name != "image"].add(self.watched_as)
            if name in _POSE:
                watcher.poses.count += 1

    def _restored(self) -> None:
        """A restore has written to it."""
        if (watcher := getattr(self, "watcher", None)) is not None:
            watcher.other.add(self.watched_as)
            watcher.poses.count += 1

    def __reduce__(self) -> tuple[Any, ...]:
        return Sprite, tuple(getattr(self, field.name) for field in fields(self))

    @property
    def scale_xy(self) -> Point:
        """The scale for each axis."""
        scale = self.scale
        return scale if isinstance(scale, tuple) else (scale, scale)


@dataclass(frozen=True, slots=True)
class YSorted:
    """A resource: in these layers, sprites lower on the screen are drawn over those above."""

    layers: tuple[float, ...] = (0,)

    def __post_init__(self) -> None:
        if not isinstance(self.layers, tuple):
            raise BadType(f"YSorted takes a tuple of layers, such as (0,), not {self.layers!r}.")


RESOURCES.add(YSorted)

_Unwatched = type("_Unwatched", (Sprite,), {"__slots__": (), "__setattr__": _set})


def show(sprite: Sprite, image: Image) -> None:
    """`sprite.image = image` in a third of the time, for an image that needs no check."""
    _set(sprite, "image", image)
    if watcher := getattr(sprite, "watcher", None):
        watcher.image.add(sprite.watched_as)


def _check_image(image: object) -> None:
    if not isinstance(image, Image):
        raise BadType(f"A Sprite shows an Image, not {image!r}. Use Image.load or Image.solid.")


def _check_tint(tint: Any) -> None:
    if isinstance(tint, list):
        raise BadType(f"A Sprite can't see changes to a list. Give the tint as {tuple(tint)}.")
    rgba(tint)


def _check_number(number: Any) -> None:
    try:
        if -1e30 < number < 1e30:
            return
    except TypeError:
        pass
    raise BadValue(f"A Sprite's layer, alpha, flash and scale are finite numbers, not {number!r}.")


def _check_anchor(pair: object) -> None:
    if not isinstance(pair, tuple) or len(pair) != 2:
        raise BadType(f"Expected a tuple of two numbers, such as (0.5, 1), not {pair!r}.")
    for number in pair:
        _check_number(number)


def _check_scale(scale: Any) -> None:
    is_pair = isinstance(scale, tuple | list)
    (_check_anchor if is_pair else _check_number)(scale)
    if (min(scale) if is_pair else scale) < 0:
        raise BadValue(f"A scale can't be negative, but it is {scale!r}. Use flip_x or flip_y.")


_CHECKS: dict[str, Any] = {
    "image": _check_image,
    "tint": _check_tint,
    "scale": _check_scale,
    "anchor": _check_anchor,
    "layer": _check_number,
    "alpha": _check_number,
    "flash": _check_number,
}


COMPANIONS.update({Sprite: Position, Image: Sprite})
DRAWERS[Sprite] = "engine.render.sprites:Sprites"
DRAWERS[Still] = "engine.render.sprites:StillSprites"
