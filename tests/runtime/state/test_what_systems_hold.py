"""After a restore or a load, what a system holds is the live object, however it holds it."""

import logging
import pickle
from dataclasses import dataclass, field
from functools import partial

import esper
import numpy as np
import pytest

from engine import (
    Game,
    HesperError,
    Image,
    Position,
    TileMap,
    Tileset,
    Velocity,
    draw_circle,
    standard_systems,
    storable,
)


@dataclass(slots=True)
class Score:
    points: int = 0
    log: list[int] = field(default_factory=list)


@dataclass(slots=True)
class Purse:
    points: int = 0


@dataclass(slots=True)
class Sign: ...


def by_snapshot(sim):
    snapshot = sim.snapshot()
    sim.step(3)
    sim.restore(snapshot)
    return sim


def in_another_simulation(sim):
    other = sim.game.simulate(seed=9)
    other.restore(sim.snapshot())
    return other


def by_pickle(sim):
    sim.restore(pickle.loads(pickle.dumps(sim.snapshot())))
    return sim


def by_save(sim):
    sim.world.save()
    sim.stage.settle()
    sim.step(3)
    sim.world.load()
    sim.stage.settle()
    return sim


every_way = pytest.mark.parametrize("go", [by_snapshot, in_another_simulation, by_pickle, by_save])


def interrupted(scene, go, ticks=10):
    sim = Game("Held", scene).simulate()
    sim.step(ticks)
    sim = go(sim)
    sim.step(ticks)
    return sim


def earn(thing, world=None):
    if isinstance(thing, list):
        thing.append(1)
    else:
        thing.points += 1


class Earner(esper.Processor):
    def __init__(self, thing):
        self.thing = thing

    def process(self, dt):
        earn(self.thing)


class Clerk:
    def __init__(self, thing):
        self.thing = thing

    def work(self, world):
        earn(self.thing)


def in_a_list(thing):
    things = [thing]
    return lambda world: earn(things[0])


HOLDERS = {
    "processor": Earner,
    "partial": lambda thing: partial(earn, thing),
    "method": lambda thing: Clerk(thing).work,
    "default": lambda thing: lambda world, thing=thing: earn(thing),
    "closure": lambda thing: lambda world: earn(thing),
    "list": in_a_list,
}


@dataclass(frozen=True)
class Style:
    holder: str


def holding(world):
    hold = HOLDERS[world.resource(Style).holder]
    score, purse = world.add_resource(Score()), Purse()
    world.spawn(purse)
    world.add_systems(hold(score), hold(purse), hold(score.log))


@every_way
@pytest.mark.parametrize("holder", HOLDERS)
def test_a_held_resource_component_and_list_are_the_live_ones(holder, go):
    sim = Game("Held", holding).simulate(resources=[Style(holder)])
    sim.step(10)
    if go is in_another_simulation:
        snapshot, sim = sim.snapshot(), sim.game.simulate(resources=[Style("closure")])
        sim.restore(snapshot)
    else:
        go(sim)
    sim.step(10)
    assert sim.world.resource(Score) == Score(20, [1] * 20)
    assert sim.world.single(Purse)[1] == Purse(20)


def test_a_restore_keeps_the_world_and_its_objects():
    sim = Game("Held", holding).simulate(resources=[Style("closure")])
    world, (entity, purse) = sim.world, sim.world.single(Purse)
    snapshot = sim.snapshot()
    sim.step(5)
    world.despawn(entity)
    sim.restore(snapshot)
    assert sim.world is world and world.get(entity, Purse) is purse and purse.points == 0


class Counter(esper.Processor):
    def __init__(self, score):
        self.score, self.count, self.seen = score, 0, []
        self.logger = logging.getLogger("counter")
        self.map = TileMap.from_text(Tileset([Image.solid(8, 8, "red")]), ["#"], {"#": 1})

    def process(self, dt):
        self.count += 1
        self.seen.append(self.count)
        self.score.points = self.count + len(self.seen)


def counting(world):
    score, purse, ticks = world.add_resource(Score()), world.add_resource(Purse()), 0

    def tally(world):
        nonlocal ticks
        ticks += 1
        purse.points = ticks

    world.add_systems(Counter(score), tally)


@every_way
def test_what_a_processor_or_a_closure_counts_goes_back(go):
    world = interrupted(counting, go).world
    assert (world.resource(Score).points, world.resource(Purse).points) == (40, 20)


class Level:
    """One object that outlives its scenes."""

    def __init__(self):
        self.ticks = 0

    def start(self, world):
        self.score = world.add_resource(Score())
        world.add_systems(self.update)

    def update(self, world):
        self.ticks += 1
        self.score.points = self.ticks


LEVEL = Level()


def level(world):
    LEVEL.start(world)


@pytest.mark.parametrize("go", [by_snapshot, by_pickle, by_save])
def test_a_modules_own_object_goes_back_and_has_the_live_resource(go):
    LEVEL.ticks = 0
    assert interrupted(level, go).world.resource(Score).points == 20


class Dealer(esper.Processor):
    def __init__(self):
        self.cards = (card for card in range(52))

    def process(self, dt):
        next(self.cards)


def dealing(world):
    world.add_systems(Dealer())


@pytest.mark.parametrize("go", [by_snapshot, by_save])
def test_what_cannot_be_put_back_is_refused_by_name(go):
    with pytest.raises(HesperError, match=r"Dealer\.cards.*generator"):
        interrupted(dealing, go)


def two_players(world):
    if world.has_save():
        world.spawn(Sign())
    for player in [world.spawn(Purse()) for _ in range(2)]:
        world.add_systems(lambda world, player=player: earn(world.get(player, Purse)))


@every_way
def test_a_held_id_means_the_same_entity(go):
    world = interrupted(two_players, go, 5).world
    assert [purse.points for _, purse in world.query(Purse)] == [10, 10]


@dataclass(frozen=True)
class Weapon:
    name: str


SWORD = Weapon("sword")


@dataclass
class Hero:
    weapon: Weapon | None = None
    stats: np.ndarray = field(default_factory=lambda: np.zeros(4))
    tail: np.ndarray | None = None


def arm(world):
    hero = world.single(Hero)[1]
    if hero.weapon is None:
        hero.weapon, hero.tail = SWORD, hero.stats[2:]
    hero.tail += 1


def armed(world):
    world.spawn(Hero())
    world.add_systems(arm)


@every_way
def test_a_constant_is_still_itself_and_a_view_still_a_view(go):
    hero = interrupted(armed, go).world.single(Hero)[1]
    assert hero.weapon is SWORD
    assert hero.stats.tolist() == [0, 0, 20, 20]


def paused(world): ...


def doodle(world):
    draw_circle(world, (world.tick, 9), 4, "red")
    if world.tick == 5:
        world.push(paused)


def doodling(world):
    world.add_systems(doodle)


@pytest.mark.gl
@every_way
def test_a_paused_scene_keeps_its_shapes(go):
    sim = Game("Held", doodling).simulate()
    sim.step(10)
    before = sim.screenshot()
    assert before.getpixel((5, 9))[:3] == (255, 0, 0)
    assert go(sim).screenshot().tobytes() == before.tobytes()


@dataclass
class Bag(list):
    size: int = 0


@pytest.mark.parametrize("go", [by_snapshot, by_save])
def test_a_dataclass_that_is_a_list_is_refused_at_once(go):
    sim = Game("Held", paused).simulate()
    sim.world.spawn(Bag())
    with pytest.raises(HesperError, match="Bag"):
        go(sim)
    assert not sim.world.has_save()


def test_a_restore_never_runs_the_scene_again():
    runs = []

    def scene(world):
        runs.append(world.tick)
        world.add_systems(lambda world, step=2: None)

    interrupted(scene, by_snapshot)
    assert runs == [0]


@storable
class Deck:
    def __init__(self):
        self.cards = list(range(30))


class Dial:
    """Its state isn't in attributes that can be stored."""

    def __init__(self):
        self._clicks = iter(range(1000))
        self.at = 0

    def turn(self):
        self.at = next(self._clicks) + 1

    def set(self, at):
        self._clicks, self.at = iter(range(at, 1000)), at


storable(Dial, get=lambda dial: dial.at, put=Dial.set)


@dataclass(slots=True)
class Table:
    deck: Deck
    dial: Dial


def gambling(world):
    table = world.add_resource(Table(Deck(), Dial()))
    world.add_systems(lambda world, dial=table.dial: dial.turn(), lambda _: table.deck.cards.pop())


@every_way
def test_a_storable_class_is_stored_like_a_dataclass(go):
    table = interrupted(gambling, go).world.resource(Table)
    assert (table.deck.cards, table.dial.at) == (list(range(10)), 20)


def crowded(world):
    for index in range(400):
        world.spawn(Position(index, 0), Velocity(0, 60))
    world.add_systems(standard_systems)


@every_way
def test_movers_come_back_exactly_and_are_parked_again(go):
    sim = interrupted(crowded, go)
    sim.step(200)
    parked = sum(type(held[Position]) is not Position for held in sim.world._entities.values())
    assert parked > 350
    assert {position.y for _, position in sim.world.query(Position)} == {220}
