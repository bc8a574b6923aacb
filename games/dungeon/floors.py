"""The five floors: how each looks, and what the generator puts in it."""

from dataclasses import dataclass, field

from engine import Cell

Rgb = tuple[int, int, int]


@dataclass(frozen=True, slots=True)
class Palette:
    """The colours from which a floor's tiles are painted."""

    brick: Rgb
    paving: Rgb
    earth: Rgb
    growth: Rgb
    liquid: Rgb


@dataclass(frozen=True, slots=True)
class Floor:
    """One floor's recipe. Things are named by their signs in `content.KINDS`."""

    name: str
    goal: str
    palette: Palette
    rooms: int
    caves: float
    """The share of its rooms that are caves."""
    pools: float
    puzzles: tuple[str, ...]
    """What bars the way, in order: "lever", "key" or "button"."""
    monsters: dict[str, int]
    prizes: str
    spike_beds: int
    molten: bool = False
    """Its pools glow."""


@dataclass(slots=True)
class Plan:
    """A floor as text: "#" is rock, "~" a pool, "." ground, and the rest are `content.KINDS`."""

    rows: list[str]
    wires: dict[Cell, str] = field(default_factory=dict)
    """The channel of each thing that has one."""
    caves: list[tuple[int, int, int, int]] = field(default_factory=list)
    """The left, top, right and bottom of each part that is rough-hewn rather than built."""


FLOORS = (
    Floor(
        "The Cellars",
        "Spikes bar the way to the stairs. Find the lever that lowers them.",
        Palette((168, 128, 104), (132, 122, 124), (134, 108, 86), (112, 150, 72), (58, 118, 170)),
        rooms=9,
        caves=0.2,
        pools=0.25,
        puzzles=("lever",),
        monsters={"b": 5, "s": 3, "t": 1},
        prizes="HC?",
        spike_beds=1,
    ),
    Floor(
        "The Mossy Deep",
        "Find the key, then the button that lifts the gate.",
        Palette((116, 146, 120), (108, 128, 118), (98, 116, 78), (128, 200, 84), (44, 150, 138)),
        rooms=12,
        caves=0.75,
        pools=0.5,
        puzzles=("key", "button"),
        monsters={"b": 7, "s": 7, "t": 3},
        prizes="SHCF",
        spike_beds=2,
    ),
    Floor(
        "The Drowned Halls",
        "A lever and a key lie somewhere among the pools.",
        Palette((112, 138, 184), (108, 124, 156), (92, 108, 130), (84, 190, 178), (48, 112, 214)),
        rooms=14,
        caves=0.15,
        pools=0.85,
        puzzles=("lever", "key"),
        monsters={"b": 5, "s": 10, "t": 3, "i": 5, "n": 1},
        prizes="HCC?",
        spike_beds=4,
    ),
    Floor(
        "The Ember Mines",
        "A gate, spikes and a lock. Each has its answer on the near side.",
        Palette((164, 98, 88), (122, 100, 102), (112, 80, 76), (226, 140, 62), (250, 112, 30)),
        rooms=15,
        caves=0.65,
        pools=0.7,
        puzzles=("button", "lever", "key"),
        monsters={"b": 4, "s": 8, "t": 2, "i": 9, "n": 5},
        prizes="SHCF",
        spike_beds=5,
        molten=True,
    ),
    Floor(
        "The Star Vault",
        "Defeat the Warden and take back the Evening Star.",
        Palette((146, 118, 190), (118, 108, 152), (100, 88, 128), (236, 196, 104), (132, 76, 220)),
        rooms=16,
        caves=0.1,
        pools=0.35,
        puzzles=("key", "lever", "button"),
        monsters={"s": 9, "t": 2, "i": 8, "n": 10},
        prizes="HCCF?",
        spike_beds=6,
    ),
)
