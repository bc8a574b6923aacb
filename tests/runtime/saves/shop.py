"""A game that notes what it hears about its files, and a storage that can be made to fail."""

import errno
from contextlib import nullcontext
from dataclasses import dataclass, field

from engine import Game, Quitting, Saved, SaveFailed
from engine.runtime.recorder import Recorder
from engine.runtime.saves.disk import LOOK_EVERY, Disk


@dataclass(slots=True)
class Best:
    ore: int = 0


@dataclass(slots=True)
class Till:
    coins: int = 0
    heard: list = field(default_factory=list)
    listed: list = field(default_factory=list)


def trade(world):
    till = world.resource(Till)
    till.listed = [*world.slots(), *world.slots(Best), world.stored(Best)]
    if world.input.pressed("down"):
        world.save()
    if world.input.pressed("up"):
        world.store(Best(till.coins), slot="one")


def note(world, event):
    world.resource(Till).heard.append(event)


def leave(world, event):
    world.store(Best(max(world.stored(Best).ore, world.resource(Till).coins)))


def shop(world):
    world.add_resource(Till())
    world.on(Saved, note)
    world.on(SaveFailed, note)
    world.on(Quitting, leave)
    world.add_systems(trade)


game = Game("Shop", shop)


class Memory:
    """A Storage with no threads, locks or files, as a web page's is."""

    def __init__(self):
        self.blobs, self.full, self.writes = {}, False, []

    def times(self):
        return {name: time for name, (time, _) in self.blobs.items()}

    def read(self, name):
        return self.blobs[name][1]

    def write(self, name, data):
        if self.full:
            raise OSError(errno.ENOSPC, "No space left on device")
        self.writes.append(name)
        self.blobs[name] = (1_800_000_000 + len(self.writes)) * 10**6, data

    def rename(self, name, new_name):
        self.blobs[new_name] = self.blobs.pop(name)

    def delete(self, name):
        del self.blobs[name]

    def place(self, name):
        return name

    def locked(self):
        return nullcontext()

    def soon(self, work):
        work()

    def wait(self):
        pass


def opened(storage=None, game=game):
    return Recorder(game, disk=Disk(game, storage))


def settle(run, ticks=3):
    """Step, waiting for the disk each time."""
    for _ in range(ticks):
        run.step()
        run.sim.disk.flush()


def look(run):
    settle(run, LOOK_EVERY + 1)


def till(run):
    return getattr(run, "sim", run).world.resource(Till)
