"""What the tests of saves, replays and reloads share."""

import functools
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


def python(*arguments, cwd=None, **variables):
    """Runs a fresh interpreter to its end."""
    env = os.environ | {"PYTHONPATH": str(ROOT)} | variables
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, env=env, cwd=cwd, capture_output=True, text=True, timeout=120)
