"""Light, Ambient and Occluder. They are only drawn: no system acts on them."""

from dataclasses import KW_ONLY, dataclass
from math import inf
from typing import Any

from engine.assets.colour import Colour, rgba
from engine.assets.shading import LIGHTING
from engine.core.checks import number, numbers
from engine.core.errors import BadType, BadValue
from engine.core.rect import Point
from engine.core.systems import COMPANIONS, RESOURCES
from engine.features.motion.position import Position

_LARGE = 1e9
_RANGES = {
    "radius": (0, _LARGE),
    "intensity": (0, 1000),
    "spread": (0, 360),
    "angle": (-_LARGE, _LARGE),
    "softness": (0, _LARGE),
    "height": (0, _LARGE),
    "flicker": (0, 1),
}


@dataclass(slots=True)
class Light:
    """Shines from the entity's Position, and fades to nothing at `radius`."""

    radius: float
    colour: Colour = "white"
    _: KW_ONLY
    intensity: float = 1
    """At 1, a white light shows what is at its centre in its own colours."""
    spread: float = 360
    """The width of its cone, in degrees."""
    angle: float = 0
    """Where the cone points, in clockwise degrees from the right, on top of any Rotation."""
    offset: Point = (0, 0)
    """Moves it from the position. It turns with a Rotation."""
    shadows: bool = True
    softness: float = 3
    """The radius of the flame or bulb. The larger it is, the softer its shadows."""
    height: float = 24
    """How far it is above the picture. The lower it is, the more normal maps show."""
    flicker: float = 0
    """From 0 to 1: how much it wavers, as a flame does."""
    visible: bool = True

    def __setattr__(self, name: str, value: Any) -> None:
        if name in _RANGES:
            _check_range(value, f"A Light's {name}", *_RANGES[name])
        elif name == "colour":
            rgba(value)
            value = tuple(value) if isinstance(value, list) else value
        elif name == "offset":
            value = numbers(value, "(x, y)", "A Light's offset")
        object.__setattr__(self, name, value)


@dataclass(slots=True)
class Ambient:
    """A resource: the light that is everywhere. Without one it is white, and Lights add to that."""

    colour: Colour = "black"
    unlit: tuple[float, ...] = ()
    """The layers that keep their own colours, as the HUD always does."""

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "colour":
            rgba(value)
        elif name == "unlit":
            if isinstance(value, str) or not hasattr(value, "__iter__"):
                raise BadType(f"unlit takes a tuple of layers, such as (0,), not {value!r}.")
            value = tuple(number(layer, "An unlit layer") for layer in value)
        object.__setattr__(self, name, value)


@dataclass(frozen=True, slots=True)
class Occluder:
    """Casts the shadow of the entity's collision shape; without one, of what its Sprite shows."""

    depth: float = 64
    """How far light soaks into the thing itself. At 0 it is a silhouette."""

    def __post_init__(self) -> None:
        _check_range(self.depth, "An Occluder's depth", 0, inf)


def _check_range(value: Any, what: str, least: float, most: float) -> None:
    if not least <= number(value, what) <= most:
        limits = f" from {least:g}" * (least == 0) + f" to {most:g}" * (most < _LARGE)
        raise BadValue(f"{what} is {value!r}. Give a finite number{limits}.")


COMPANIONS.update({Light: Position, Occluder: Position})
LIGHTING.update((Light, Ambient))


RESOURCES.add(Ambient)
