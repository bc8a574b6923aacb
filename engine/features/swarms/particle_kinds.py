"""What a kind of particle looks like and how it moves, with its options checked."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cache
from operator import attrgetter
from typing import Any

import numpy as np

from engine.assets.colour import RGBA, Colour, rgba
from engine.assets.images.image import Image
from engine.core.errors import BadType, BadValue, choices
from engine.core.frozen import quick_maker
from engine.core.rect import Point
from engine.features.swarms.swarm import as_images

STAGES = 256
_NUMBER = int, float, np.number


@dataclass(frozen=True, slots=True)
class Particles:
    """A kind of particle. For speed and life, a pair (least, most) gives each one its own."""

    image: Image | Sequence[Image] | None = None
    """None is a white 2×2 square. Several images are shown in turn over a particle's life."""
    speed: float | Point = (20, 60)
    angle: float = -90
    """The middle direction, in degrees: 0 is right and -90 is up."""
    spread: float = 360
    """The whole width of the fan of directions, in degrees."""
    life: float | Point = (0.3, 0.6)
    area: Point = (0, 0)
    """The size of the rectangle in which they start."""
    gravity: float | Point = 0
    """Acceleration downward, or (x, y)."""
    drag: float = 0
    """Speed falls by a factor of e to this power each second."""
    fade: bool = True
    colour: Colour | Sequence[Colour] = "white"
    """A tint, or several to pass through over a particle's life."""
    size: float | Sequence[float] = 1
    """A scale, or several to pass through over a particle's life."""
    layer: float = 0
    additive: bool = False
    screen: bool = False
    multiply: bool = False

    def __post_init__(self) -> None:
        for name, tidied in _TIDIED.items():
            object.__setattr__(self, name, tidied(getattr(self, name)))


def _colours(colour: Any) -> tuple[RGBA, ...]:
    several = isinstance(colour, (tuple, list)) and colour and not isinstance(colour[0], int)
    return tuple(map(rgba, colour)) if several else (rgba(colour),)


_TIDIED: dict[str, Callable[[Any], object]] = {
    "image": lambda image: as_images(Image.solid(2, 2) if image is None else image),
    "colour": _colours,
    "gravity": lambda value: (0.0, *checked_numbers("gravity", value, (1, 2), signed=True))[-2:],
    "speed": lambda value: checked_numbers("speed", value, (1, 2), signed=True),
    "life": lambda value: checked_numbers("life", value, (1, 2)),
    "area": lambda value: checked_numbers("area", value, (2,)),
    "size": lambda value: checked_numbers("size", value, range(1, STAGES)),
    "angle": lambda value: checked_numbers("angle", value, (1,), signed=True)[0],
    "spread": lambda value: checked_numbers("spread", value, (1,))[0],
    "drag": lambda value: checked_numbers("drag", value, (1,))[0],
    "layer": lambda value: checked_numbers("layer", value, (1,), signed=True)[0],
}
_OPTIONS = {name: place for place, name in enumerate(Particles.__dataclass_fields__)}
_options_of = attrgetter(*_OPTIONS)
_alike = attrgetter("gravity", "drag", "fade", "layer", "additive", "multiply", "screen", "image")
_plain, _unchecked = cache(Particles), quick_maker(Particles)


def after_launch(kind: Any) -> Hashable:
    """What particles must agree in to share a swarm. A steady colour or size is each one's own."""
    colour, size = kind.colour, kind.size
    return len(colour) > 1 and colour, len(size) > 1 and size, _alike(kind)


def with_options(particles: Particles | None, options: dict[str, Any]) -> Particles:
    if particles is None:
        particles = _plain()
    elif not isinstance(particles, Particles):
        raise BadType(f"Expected Particles, not {particles!r}. Name it, as in count= or image=.")
    if not options:
        return particles
    # Unlike `replace`, this checks only what is new.
    values = list(_options_of(particles))
    for name, value in options.items():
        if name not in _OPTIONS:
            raise BadValue(f"Particles have no option {name!r}. {choices(name, _OPTIONS)}")
        values[_OPTIONS[name]] = _TIDIED[name](value) if name in _TIDIED else value
    return _unchecked(*values)


def checked_numbers(
    name: str, value: Any, lengths: Sequence[int], signed: bool = False
) -> tuple[float, ...]:
    parts = value if isinstance(value, (tuple, list)) else (value,)
    least = -1e9 if signed else 0
    for part in parts:
        if not (isinstance(part, _NUMBER) and least <= part <= 1e9):
            break
    else:
        if len(parts) in lengths:
            return tuple(map(float, parts))
    amount = {(1,): "one number", (2,): "two numbers", (1, 2): "one or two numbers"}
    wanted = amount.get(tuple(lengths), "one or more numbers")
    raise BadValue(f"The particles' {name} is {value!r}. Give {wanted} from {least:g} to 1e+09.")
