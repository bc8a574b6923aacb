"""The line that a run without a player ends with."""

import json

from engine.runtime.simulation import Simulation


def headless_line(sim: Simulation) -> str:
    """The game's name, ticks, digest and status, as one line of JSON."""
    line = {"game": sim.game.name, "ticks": sim.ticks, "digest": sim.digest()}
    return json.dumps(line | sim.status() | line, default=str)
