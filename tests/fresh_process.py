"""One half of a run that goes through a file: `fresh_process.py GAME unbroken|restored FILE`.

Both halves print the digest at every 100th of the 1,000 ticks that follow the snapshot.
"""

import sys
from itertools import count, islice
from pathlib import Path
from random import Random

import msgspec

from engine import Snapshot
from engine.runtime.codec.document import Document
from engine.runtime.progress.snapshot import portable
from engine.testing import random_inputs
from engine.tools.loading.discovery import load_game


def play_on(sim, inputs):
    digests = [sim.digest()]
    for _ in range(10):
        for given in islice(inputs, 100):
            sim.advance(given)
        digests.append(sim.digest())
    return digests


def unbroken(game, file):
    # Random input may choose Quit, and a game that has ended shows nothing.
    for seed in count():
        sim, inputs = game.simulate(seed), random_inputs(game, seed)
        sim.autoplay(240 if game.bot else 0)
        tick = Random(f"{game.name} {seed}").randrange(30, 400)
        for given in islice(inputs, tick):
            sim.advance(given)
        file.write_bytes(msgspec.msgpack.encode([seed, tick, portable(sim.snapshot())]))
        digests = play_on(sim, inputs)
        if not sim.ended or seed == 20:
            return digests
    return None


def restored(game, file):
    seed, tick, described = msgspec.msgpack.decode(file.read_bytes())
    sim = game.simulate(seed + 1)
    sim.restore(Snapshot(Document.from_portable(described, game.scene)))
    return play_on(sim, islice(random_inputs(game, seed), tick, None))


if __name__ == "__main__":
    target, half, file = sys.argv[1:]
    print(*{"unbroken": unbroken, "restored": restored}[half](load_game(target), Path(file)))
