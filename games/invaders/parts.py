"""The components, resources and events of Invaders.

The rules are the 1978 arcade game's, so they count in ticks, and in heights: how far a thing's
lower edge is above the bottom of the screen.
"""

from dataclasses import dataclass, field
from enum import Enum, auto

from engine import Mask, Position

SIZE = WIDTH, HEIGHT = 224, 256


def place(x: float, height: float, shape: Mask) -> Position:
    """The position that puts a shape's lower left corner there."""
    return Position(x + shape.width // 2, HEIGHT - height - (shape.height + 1) // 2)


def height_of(position: Position, shape: Mask) -> float:
    """The height of a shape's lower edge."""
    return HEIGHT - position.y - (shape.height + 1) // 2


class Phase(Enum):
    PLAYING = auto()
    DYING = auto()
    CLEARED = auto()
    OVER = auto()


class Kind(Enum):
    """The aliens' three bombs. Each takes its turn on the ticks with this remainder by 3."""

    ROLLING = 0
    PLUNGER = 1
    SQUIGGLY = 2


@dataclass(slots=True)
class Round:
    """One game, from the first wave to the last life."""

    serial: int
    """The rules leave nothing to chance. The bot takes its style from this, so its games vary."""
    score: int = 0
    lives: int = 3
    wave: int = 0
    phase: Phase = Phase.PLAYING
    ready_at: int = 0
    """The first tick on which the player may fire again."""
    truce_until: int = 0
    """The first tick on which the aliens may fire."""


@dataclass(slots=True)
class Rack:
    """The aliens of one wave. `x` and `height` are the lower left cell's, alive or not."""

    x: int
    height: int
    columns: list[list[int]]
    """The living aliens of each column, lowest first."""
    waiting: list[int] = field(default_factory=list)
    """Those yet to move in this ripple, the next one last."""
    dx: int = 2
    dy: int = 0
    frame: int = 0
    frozen: int = 0
    shots: int = 0
    """How many shots the player has fired at this wave."""
    tries: list[int] = field(default_factory=lambda: [0] * len(Kind))
    """How far each kind of bomb is through its table of columns."""
    saucer_clock: int = 0
    beat_clock: int = 0
    note: int = 0


@dataclass(slots=True)
class Controls:
    """What the player, or in the attract mode the bot, asks for on this tick."""

    move: int = 0
    fire: bool = False


@dataclass(frozen=True, slots=True)
class Player: ...


@dataclass(slots=True)
class Bolt:
    """The player's shot."""

    spent: bool = False
    """It has met a bomb, and bursts once the bombs have moved."""


@dataclass(frozen=True, slots=True)
class Alien:
    row: int
    """From 0 at the bottom."""
    column: int


@dataclass(slots=True)
class Bomb:
    kind: Kind
    steps: int = 0


@dataclass(frozen=True, slots=True)
class Saucer:
    direction: int


@dataclass(frozen=True, slots=True)
class Shield: ...


@dataclass(frozen=True, slots=True)
class Hostile:
    """What a bolt can hit: aliens, bombs and the saucer."""


@dataclass(frozen=True, slots=True)
class Friendly:
    """What a bomb can hit: the player and the bolt."""


@dataclass(frozen=True, slots=True)
class Fired:
    x: float
    y: float


@dataclass(frozen=True, slots=True)
class Burst:
    """A bolt or a bomb has ended without a kill."""

    x: float
    y: float
    bolt: bool


@dataclass(frozen=True, slots=True)
class AlienKilled:
    x: float
    y: float
    row: int


@dataclass(frozen=True, slots=True)
class SaucerCame: ...


@dataclass(frozen=True, slots=True)
class SaucerWent:
    x: float
    y: float
    points: int
    """0 if it got away."""


@dataclass(frozen=True, slots=True)
class PlayerKilled:
    x: float
    y: float


@dataclass(frozen=True, slots=True)
class Scored: ...


@dataclass(frozen=True, slots=True)
class LifeGained: ...


@dataclass(frozen=True, slots=True)
class Stepped:
    """The march's next note is due."""

    note: int


@dataclass(frozen=True, slots=True)
class Invaded: ...


@dataclass(frozen=True, slots=True)
class WaveCleared: ...


@dataclass(frozen=True, slots=True)
class WaveBegan: ...


@dataclass(frozen=True, slots=True)
class PauseEnded:
    """The wait after a death or a cleared wave is over."""


@dataclass(frozen=True, slots=True)
class GameEnded: ...
