"""Text that appears letter by letter."""

from dataclasses import dataclass, field

from engine.assets.audio.sound import Sound
from engine.core.errors import BadValue
from engine.core.pace import real_time
from engine.core.schedule import drives
from engine.core.ticks import TICK_RATE
from engine.core.world import World
from engine.features.drawing.text import Text

_TICKS_BETWEEN_SOUNDS = 4


@dataclass(slots=True)
class Typewriter:
    """Reveals the entity's Text, whose lines break where they will in the end.

    It starts again whenever the text changes.
    """

    speed: float = 40
    """Characters a second."""
    sound: Sound | None = None
    """Repeats while letters are appearing."""
    text: str | None = field(default=None, repr=False)
    ticks: int = field(default=0, repr=False)
    shown: int = field(default=0, repr=False)

    def __post_init__(self) -> None:
        check_speed(self.speed)

    @property
    def done(self) -> bool:
        """Whether all of the text shows."""
        return self.text is not None and self.shown >= len(self.text)

    def skip(self) -> None:
        """Show the rest on the next tick."""
        self.ticks = int(len(self.text or "") * TICK_RATE / self.speed) + 1

    def advance(self, world: World, text: str) -> bool:
        """Type that text for one tick, and say whether this finished it."""
        if text != self.text:
            self.text, self.ticks, self.shown = text, 0, 0
        elif self.done:
            return False
        if self.sound and text and self.ticks % _TICKS_BETWEEN_SOUNDS == 0:
            world.play(self.sound)
        self.ticks += 1
        self.shown = int(min(self.ticks * self.speed / TICK_RATE, len(text)))
        return self.done


@dataclass(frozen=True, slots=True)
class Typed:
    """A Typewriter has shown all of its text."""

    entity: int


def check_speed(speed: float) -> None:
    """Refuse a speed at which text would never appear."""
    if not speed > 0:
        raise BadValue(f"Text can't be typed at speed {speed!r}. Give characters a second above 0.")


@drives(Typewriter, phase="update", order=20, moves=False)
@real_time
def typewrite(world: World) -> None:
    """Show more of each Text that has a Typewriter, and emit Typed when all of it shows."""
    for entity, text, writer in world.query(Text, Typewriter):
        if writer.advance(world, str(text.text)):
            world.emit(Typed(entity))
        text.shown = None if writer.done else writer.shown
