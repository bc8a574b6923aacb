"""What Dot carries from floor to floor, and the messages that tell her story."""

from dataclasses import dataclass, field

from engine import World
from games.dungeon.floors import FLOORS, Floor

PLAIN, GOOD, BAD, HINT = "#cfcadf", "#ffda60", "#ff7a72", "#8fd4ff"


@dataclass(slots=True)
class Quest:
    """One descent. Dot's health is copied here when she takes the stairs."""

    depth: int = 1
    health: int = 16
    most_health: int = 16
    power: int = 2
    bag: dict[str, int] = field(
        default_factory=lambda: {"gold": 0, "potion": 1, "bomb": 1, "map": 0, "key": 0}
    )
    slain: int = 0
    ticks: int = 0
    """The time spent on earlier floors."""
    zoom: float = 2
    outcome: str = ""
    """Empty, "won" or "lost"."""

    @property
    def floor(self) -> Floor:
        """The recipe of the floor that she is on."""
        return FLOORS[self.depth - 1]

    @property
    def score(self) -> int:
        """Gold, with 10 for each monster, 100 for each floor passed and 1,000 for the Star."""
        floors = 100 * (self.depth - 1) + 1000 * (self.outcome == "won")
        return self.bag["gold"] + 10 * self.slain + floors


@dataclass(frozen=True, slots=True)
class Said:
    """A line for the log."""

    text: str
    colour: str = PLAIN


@dataclass(frozen=True, slots=True)
class Finished:
    """Dot is done with this floor: "descended", "won" or "lost"."""

    how: str


def say(world: World, text: str, colour: str = PLAIN) -> None:
    """Add a line to the log."""
    world.emit(Said(text, colour))
