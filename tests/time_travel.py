"""What the tests of saves, replays and reloads share."""

import functools
import json
import os
import subprocess
import sys
from itertools import islice
from pathlib import Path

from engine.runtime.recorder import Recorder
from engine.testing import random_inputs
from engine.tools.loading.discovery import import_path

ROOT = Path(__file__).parents[1]
FIXTURES = ROOT / "tests" / "fixtures"
MUSEUM = FIXTURES / "museum.py"


@functools.cache
def museum():
    """The fixtures' game module, under the name that its files know it by."""
    return import_path(MUSEUM)


def recorded(game, ticks, seed=1, **options):
    """A recorder that has played random input."""
    recorder = Recorder(game, seed, **options)
    for given in islice(random_inputs(game, seed), ticks):
        recorder.step(given)
    return recorder


_SAVE_OR_LOAD = """
import json, sys
from engine import *
from engine.runtime.recorder import Recorder
from engine.runtime.saves.disk import Disk
{source}
sim = Recorder(game, 0, disk=Disk(game)).sim
if sys.argv[1] == "save":
    sim.step(5)
    sim.world.save()
else:
    sim.world.load()
sim.stage.settle()
print(json.dumps(report(sim.world)))
sim.disk.flush()
"""


def save_or_load(folder, source, what):
    """Saves the source's `game` after five ticks, or loads it, and gives its `report(world)`.

    Each call is a new process, which sees the folder's files as they then are.
    """
    (folder / "game.py").write_text(_SAVE_OR_LOAD.format(source=source), "utf-8")
    done = python(folder / "game.py", what, HESPER_DATA=str(folder / "data"))
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)


def python(*arguments, cwd=None, **variables):
    """Runs a fresh interpreter to its end."""
    env = os.environ | {"PYTHONPATH": str(ROOT)} | variables
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, env=env, cwd=cwd, capture_output=True, text=True, timeout=120)


def output_of(*arguments, cwd):
    """What a fresh interpreter prints in a user's project. It must succeed."""
    done = subprocess.run([sys.executable, *arguments], cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
