"""Animation clips."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real
from typing import Literal, TypeVar, get_args

from engine.assets.images.image import Image
from engine.assets.images.mask import Mask
from engine.core.errors import BadType, BadValue, choices

Mode = Literal["loop", "once", "pingpong"]
T = TypeVar("T")


@dataclass(frozen=True, slots=True, init=False)
class Clip:
    """Frames, and how many seconds each is shown: one number for all, or one for each.

    "loop" starts again, "once" stays on the last frame, and "pingpong" goes to and fro without
    showing the end frames twice. `masks`, if given, holds the collision mask of each frame.
    """

    frames: tuple[Image, ...]
    durations: tuple[float, ...]
    mode: Mode = "loop"
    masks: tuple[Mask, ...] | None = None

    def __init__(
        self,
        frames: Iterable[Image],
        durations: float | Iterable[float] = 0.1,
        mode: Mode = "loop",
        masks: Iterable[Mask] | None = None,
    ) -> None:
        images = _tuple_of(Image, frames, "frames")
        if not images:
            raise BadValue("The clip has no frames. Give it at least one image.")
        seconds = (
            tuple(durations) if isinstance(durations, Iterable) else (durations,) * len(images)
        )
        for duration in seconds:
            if not isinstance(duration, Real) or not 0 < float(duration) < math.inf:
                raise BadValue(f"A frame's duration is {duration!r}. Give seconds above 0.")
        if mode not in get_args(Mode):
            raise BadValue(f"{mode!r} is not a clip's mode. {choices(mode, get_args(Mode))}")
        shapes = None if masks is None else _tuple_of(Mask, masks, "masks")
        for name, values in ("durations", seconds), ("masks", shapes):
            if values is not None and len(values) != len(images):
                raise BadValue(
                    f"The clip has {len(images)} frames but {len(values)} {name}. "
                    "Give one for each frame."
                )
        object.__setattr__(self, "frames", images)
        object.__setattr__(self, "durations", tuple(map(float, seconds)))
        object.__setattr__(self, "mode", mode)
        object.__setattr__(self, "masks", shapes)


def _tuple_of(kind: type[T], values: Iterable[T], name: str) -> tuple[T, ...]:
    if isinstance(values, Iterable):
        items = tuple(values)
        if all(isinstance(item, kind) for item in items):
            return items
    raise BadType(f"A clip's {name} must be a list of {kind.__name__} objects.")
