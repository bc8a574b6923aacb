"""Every kind of thing in the dungeon: its sign in a plan, and a factory of its components."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from engine import Animated, Clip, Image, Listens, Sprite, World
from games.dungeon import art, creature_art
from games.dungeon.board import At, Blocks, Walker, place
from games.dungeon.cells import CREATURES, FIXTURES, UNDERFOOT
from games.dungeon.combat import Died, Health, Named, Player
from games.dungeon.hero import PACE, Steering
from games.dungeon.items import Gained
from games.dungeon.light import Charted, Lamp, Shines
from games.dungeon.monsters import Fighter, HitsBack, Hunts, Patrols, Spits
from games.dungeon.rules import Button, Door, Guardian, Holds, Pickup, Stairs, Treasure
from games.dungeon.spikes import STUCK_UP, Lever, Spikes

Parts = tuple[object, ...]
Factory = TypeVar("Factory", bound=Callable[..., Parts])
Handlers = Mapping[type, Callable[[World, Any], object]]


@dataclass(frozen=True, slots=True)
class Kind:
    """How to make a thing, how many to strew on each floor, and any rules of its own."""

    make: Callable[..., Parts]
    scatter: int
    on: Handlers


@dataclass(frozen=True, slots=True)
class Drops:
    """When it dies, it leaves one of these signs at random. "." is nothing."""

    signs: str


KINDS: dict[str, Kind] = {}


def kind(sign: str, scatter: int = 0, on: Handlers | None = None) -> Callable[[Factory], Factory]:
    """Register a factory. It is passed a channel if the plan gives the thing one."""

    def register(make: Factory) -> Factory:
        if sign in KINDS or sign in "#~." or len(sign) != 1:
            raise ValueError(f"The sign {sign!r} is taken or too long. Use one new character.")
        KINDS[sign] = Kind(make, scatter, on or {})
        return make

    return register


def looks(picture: Image | Clip | Mapping[str, Clip], layer: int = FIXTURES) -> Parts:
    """The components that draw a thing. It is hidden and still until light falls on it."""
    if isinstance(picture, Image):
        return (Sprite(picture, layer, visible=False),)
    animated = Animated(picture)
    animated.hold()
    return *looks(animated.clip.frames[0], layer), animated


def drop_loot(world: World, event: Died) -> None:
    """Leave behind what a dead thing drops."""
    if (drops := world.find(event.thing, Drops)) and (
        left := KINDS.get(world.random.choice(drops.signs))
    ):
        place(world, world.get(event.thing, At).cell, *left.make())


def _creature(picture: Clip | Mapping[str, Clip], health: int, pace: float) -> Parts:
    return *looks(picture, CREATURES), Blocks(), Health(health, health), Walker(pace)


def _chest(picture: Mapping[str, Clip], *gives: Gained) -> Parts:
    return *looks(picture), Blocks(), Holds(gives), Charted("brown")


def _fire(picture: Clip, radius: float) -> Parts:
    return *looks(picture), Lamp((190, 118, 40), radius), Shines()


@kind("@")
def _dot() -> Parts:
    return *_creature(creature_art.DOT, 1, PACE), Player(), Steering(), Shines()


@kind("b")
def _beetle() -> Parts:
    body = _creature(creature_art.BEETLE, 4, 0.28)
    return *body, Named("beetle"), Fighter(1, 0.35), Patrols(), Drops("$..")


@kind("s")
def _skeleton() -> Parts:
    body = _creature(creature_art.SKELETON, 7, 0.26)
    return *body, Named("skeleton"), Fighter(2), Hunts(), Drops("$$m..")


@kind("t")
def _toad() -> Parts:
    body = _creature(creature_art.TOAD, 12, 0.36)
    return *body, Named("toad"), Fighter(3, 0.55), HitsBack(), Drops("!*")


@kind("i")
def _imp() -> Parts:
    body = _creature(creature_art.IMP, 7, 0.34)
    return *body, Named("imp"), Fighter(2, 0.5), Hunts(), Spits(), Drops("$$*..")


@kind("n")
def _knight() -> Parts:
    body = _creature(creature_art.KNIGHT, 17, 0.3)
    return *body, Named("knight"), Fighter(3, 0.5), Hunts(), Drops("$$m")


@kind("W")
def _warden() -> Parts:
    body = _creature(creature_art.WARDEN, 72, 0.3)
    return *body, Named("Warden"), Fighter(5, 0.45), Hunts(), Spits(), Guardian(), Shines()


@kind("+")
def _door() -> Parts:
    return *looks(art.DOOR), Blocks(sight=True), Door()


@kind("L")
def _locked_door() -> Parts:
    return *looks(art.LOCKED_DOOR), Blocks(sight=True), Door("key"), Charted("gold")


@kind("G")
def _gate(channel: str) -> Parts:
    return *looks(art.GATE), Blocks(), Door("signal"), Listens(channel), Charted("blue")


@kind("_")
def _button(channel: str) -> Parts:
    return *looks(art.BUTTON, UNDERFOOT), Button(channel), Charted("blue"), Lamp((30, 90, 150), 2.5)


@kind("/")
def _lever(channel: str) -> Parts:
    lamp = Lamp((140, 80, 60), 2.5)
    return *looks(art.LEVER[STUCK_UP]), Blocks(), Lever(channel), Charted("red"), lamp


@kind("^")
def _spikes(channel: str | None = None) -> Parts:
    wiring = (Listens(channel), Charted("red")) if channel else ()
    return *looks(art.SPIKES, UNDERFOOT), Spikes(), *wiring


@kind(">")
def _stairs() -> Parts:
    return *looks(art.STAIRS, UNDERFOOT), Stairs(), Charted("green")


@kind("A")
def _star() -> Parts:
    lamp = Lamp((220, 200, 130), 6)
    return *looks(art.STAR), Blocks(), Treasure(), Charted("green"), lamp, Shines()


@kind("k")
def _key() -> Parts:
    return *looks(art.KEY), Pickup(Gained("key")), Charted("gold"), Shines()


@kind("$", scatter=7)
def _coins() -> Parts:
    return *looks(art.COINS), Pickup(Gained("gold", 5))


@kind("!", scatter=1)
def _potion() -> Parts:
    return *looks(art.POTION), Pickup(Gained("potion"))


@kind("*")
def _bomb() -> Parts:
    return *looks(art.BOMB), Pickup(Gained("bomb"))


@kind("?")
def _map() -> Parts:
    return *looks(art.SCROLL), Pickup(Gained("map"))


@kind("m", scatter=1)
def _meal() -> Parts:
    return *looks(art.MEAL), Pickup(Gained("meal", 3))


@kind("C")
def _gold_chest() -> Parts:
    return _chest(art.CHEST, Gained("gold", 40), Gained("bomb"))


@kind("H")
def _heart_chest() -> Parts:
    return _chest(art.RED_CHEST, Gained("heart", 2))


@kind("S")
def _sword_chest() -> Parts:
    return _chest(art.BLUE_CHEST, Gained("sword"))


@kind("F")
def _fountain() -> Parts:
    return *_chest(art.FOUNTAIN, Gained("water", 99)), Lamp((40, 110, 160), 3.5)


@kind("o")
def _barrel() -> Parts:
    return *looks(art.BARREL), Blocks(), Health(1, 1), Drops("$$$m....")


@kind("c")
def _crystal() -> Parts:
    return *looks(art.CRYSTAL), Blocks(), Lamp((24, 110, 160), 3.8), Shines()


@kind("T")
def _torch() -> Parts:
    return _fire(art.TORCH, 4.2)


@kind("B")
def _brazier() -> Parts:
    return *_fire(art.BRAZIER, 3.6), Blocks()


@kind("P")
def _banner() -> Parts:
    return looks(art.BANNER)
