"""Writes games in random styles. `random_games.py FOLDER` finishes the runs saved there."""

import sys
from pathlib import Path
from random import Random
from textwrap import dedent, indent

from engine import Simulation
from engine.tools.loading.discovery import import_path

TICKS = 60

HEADER = """
from collections import deque
from dataclasses import dataclass, field
from functools import partial
from random import Random
from types import SimpleNamespace

import esper
import numpy as np

from engine import Game, Position, Velocity, standard_systems

@dataclass(slots={slots})
class Bank:
    gold: int = 0
    log: list = field(default_factory=list)
    grid: np.ndarray = field(default_factory=lambda: np.zeros(6, int))

@dataclass(slots={slots})
class Hero:
    gold: int = 0
    bag: dict = field(default_factory=dict)
    friend: object = None

@dataclass
class Mote:
    gold: int = 0

@dataclass
class Sign: ...

@dataclass
class Rang: ...

def feed(world, thing, amount):
    amount += world.random.randrange(3)
    if isinstance(thing, int):
        thing = world.find(thing, Hero) or Hero()
    if isinstance(thing, list):
        thing.append(amount)
        del thing[:-5]
    elif isinstance(thing, dict):
        thing[amount % 4] = thing.pop(amount % 3, 0) + amount
    elif isinstance(thing, np.ndarray):
        thing += amount
    else:
        thing.gold += amount

def churn(world):
    roll, motes, heroes = world.random.random(), world.query(Mote), world.query(Hero)
    if roll < 0.3:
        world.spawn(Mote(world.tick), Position(), Velocity(roll, 1))
    elif roll < 0.45 and motes:
        world.despawn(world.random.choice(motes)[0])
    elif roll < 0.5 and heroes:
        world.random.choice(heroes)[1].friend = world.random.choice([*heroes, *motes])[1]
    elif roll < 0.51 and heroes:
        world.add(world.random.choice(heroes)[0], Hero(7))
    elif roll < 0.515 and heroes:
        world.despawn(world.random.choice(heroes)[0])
    elif roll < 0.52:
        world.resource(Bank).log = [-1]
    elif roll < 0.525:
        world.add_resource(Bank(3))
    elif roll < 0.7:
        world.after(roll / 4, Rang())

def outcome(world):
    heroes = [(e, h.gold, h.bag, getattr(h.friend, "gold", None)) for e, h in world.query(Hero)]
    return repr((world.tick, world.resource(Bank), heroes, world.query(Mote, Position)))

class Feeder(esper.Processor):
    def __init__(self, world, thing):
        self.world, self.thing, self.count, self.recent = world, thing, 0, deque(maxlen=3)

    def process(self, dt):
        self.count += 1
        self.recent.append(self.count)
        feed(self.world, self.thing, sum(self.recent))

class Moody:
    def __init__(self, thing):
        self.thing, self.dice, self.mood = thing, Random(1), self.calm

    def calm(self):
        self.mood = self.wild
        return 1

    def wild(self):
        self.mood = self.calm
        return self.dice.randrange(9)

    def run(self, world, event=None):
        feed(world, self.thing, self.mood())

@dataclass
class Called:
    thing: object
    count: int = 0

    def __call__(self, world):
        self.count += 2
        feed(world, self.thing, self.count)

class Chaser:
    def __init__(self, thing):
        self.thing, self.target = thing, None

    def __call__(self, world):
        if world.tick % 7 == 1:
            self.target = next((mote for _, mote in world.query(Mote)), None)
        feed(world, self.target or self.thing, 1)

def counting(thing):
    count = 0

    def system(world):
        nonlocal count
        count += 1
        feed(world, thing, count)

    return system

def with_memory(thing, memory, world):
    memory["count"] = memory.get("count", 0) + 1
    feed(world, thing, memory["count"])

def boxed(thing):
    box = SimpleNamespace(things=[(thing,)], count=0)

    def system(world):
        box.count += 1
        feed(world, box.things[0][0], box.count)

    return system
"""

THINGS = ["bank", "bank.log", "bank.grid", "bank.grid[2:4]", "hero{n}", "hero{n}.bag", "id{n}"]
STYLES = [
    "world.add_systems(lambda world: feed(world, {thing}, 1))",
    "world.add_systems(lambda world, thing={thing}: feed(world, thing, 2))",
    "world.add_systems(partial(feed, thing={thing}, amount=3))",
    "world.add_systems(partial(with_memory, {thing}, {{}}))",
    "world.add_systems(Feeder(world, {thing}))",
    "esper.add_processor(Feeder(world, {thing}))",
    "world.add_systems(Moody({thing}).run)",
    "world.on(Rang, Moody({thing}).run)",
    "world.add_systems(Called({thing}))",
    "world.add_systems(Chaser({thing}))",
    "world.add_systems(counting({thing}))",
    "world.add_systems(boxed({thing}))",
]
SPAWNS = [
    "hero{n} = Hero({n})\nid{n} = world.spawn(hero{n})",
    "hero{n} = Hero()\nid{n} = esper.create_entity(hero{n}, Position())",
    "id{n} = world.spawn(Hero(world.random.randrange(9)))\nhero{n} = world.get(id{n}, Hero)",
]


def write_game(folder, seed):
    """Writes the game of that seed, and imports it."""
    dice = Random(seed)
    heroes = range(dice.randint(1, 3))
    lines = ["if world.has_save():\n    world.spawn(Sign())"] * dice.randint(0, 1)
    lines += ["bank = world.add_resource(Bank())"]
    lines += [dice.choice(SPAWNS).format(n=n) for n in heroes]
    for _ in range(dice.randint(2, 6)):
        thing = dice.choice(THINGS).format(n=dice.choice(heroes))
        lines.append(dice.choice(STYLES).format(thing=thing))
    lines.append("world.add_systems(churn, standard_systems)")
    scene = "\ndef scene(world):\n" + indent("\n".join(lines), "    ")
    source = dedent(HEADER).format(slots=dice.random() < 0.5) + scene
    file = folder / f"style_{seed}.py"
    file.write_text(source + "\n\ngame = Game('Style', scene)\n")
    return import_path(file)


def finish(module, sim):
    """How the run ends."""
    sim.step(TICKS - sim.world.tick)
    return module.outcome(sim.world)


def loaded(module, save):
    """A new simulation that has loaded a save's bytes."""
    sim = Simulation(module.game, seed=99, saves={"save": save})
    sim.world.load()
    sim.stage.settle()
    return sim


if __name__ == "__main__":
    for save in sorted(Path(sys.argv[1]).glob("*.save")):
        module = import_path(save.with_suffix(".py"))
        save.with_suffix(".end").write_text(finish(module, loaded(module, save.read_bytes())))
