"""How fast the game's time goes against the player's.

A step is 1/60 s of the player's time, and a tick is 1/60 s of the game's. At another speed a step
runs fewer ticks or more. A tick never changes its length, so the game is the same at any speed.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any, TypeVar, cast

from engine.core.draw_list import draw_list
from engine.core.errors import BadValue
from engine.core.input import Input
from engine.core.systems import System, check_callable

S = TypeVar("S", bound=System)

FASTEST = 100
WHOLE = 720_720_000
"""The parts of a tick. Tenths, thirds and sevenths of it are whole, so none of them drifts."""


@dataclass(slots=True)
class Pace:
    """A resource that the engine keeps for as long as a world isn't at its usual speed."""

    scale: float = 1.0
    stopped: int = 0
    """The steps that are left of a hit-stop."""
    shown: int = WHOLE
    """How much of the latest tick the player's time has covered."""
    waiting: tuple[Input, ...] = ()
    """Input that no tick has seen yet, one for each of the next ticks."""
    missed: tuple[str, ...] = ()
    """Presses that the scene's own systems saw at a full stop, and the built-in ones didn't."""
    missed_by_others: tuple[tuple[str, ...], ...] = ()
    """The same for the players after the first."""


class Stride:
    """What a world's latest step covered, for drawing between steps. It is not state."""

    __slots__ = ("rate", "ticks")

    def __init__(self) -> None:
        self.rate = 0.0
        self.ticks = 1
        """How many ticks the latest step that ran any did run."""


def drawn_between(world: Any, alpha: float) -> tuple[float, int]:
    """Turn a share of the latest step into a share of the latest ticks, and say how many they are.

    The share is below 0 while the picture is still in the tick before them.
    """
    pace = world._resources.get(Pace)
    if pace is None:
        return alpha, 1
    stride: Stride = world.cache(Stride)
    behind = 1 - pace.shown / WHOLE + (1 - alpha) * stride.rate
    return 1 - behind / stride.ticks, stride.ticks


def real_time(system: S) -> S:
    """Make a system run once in each 1/60 s of the player's time, whatever the `time_scale`.

    It is for cursors, speed buttons and whatever else must work while the game stands still.
    """
    check_callable(system, "A system", ("world",))
    if hasattr(system, "drives"):
        raise BadValue("Put @real_time under @drives, and use it only on a system of your own.")

    @wraps(system)
    def unscaled(world: Any) -> None:
        drawn = draw_list(world)
        start, first_extra = len(drawn.marks), len(drawn.extras)
        system(world)
        if len(drawn.marks) > start:
            drawn.fleeting.append((start, len(drawn.marks), first_extra))

    unscaled.real_time = True  # type: ignore[attr-defined]
    return cast(S, unscaled)


def is_real_time(system: Callable[..., object]) -> bool:
    """Whether a system keeps to the player's time."""
    return getattr(system, "real_time", False)
