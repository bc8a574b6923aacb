"""Stores what a game would store on closing, without closing it."""

import traceback

from engine.core.commands import Leaving, Quitting
from engine.core.errors import HesperError
from engine.runtime.simulation import Simulation


def rehearse_ending(sim: Simulation) -> bool:
    """End the game, let its writes through, and put it back as it was.

    This is for a platform that may be killed without notice. The game never hears of those writes,
    so if it goes on, the caller undoes them in its storage. A game that can't be snapshotted is
    left alone, and the answer is then False.
    """
    disk = sim.disk
    listening = any(w._bus.handlers.get(kind) for w in sim.worlds for kind in (Quitting, Leaving))
    if disk is None or sim.ended or not listening:
        return True
    try:
        snapshot = sim.snapshot()
    except HesperError:
        return False
    with disk.unheard():
        try:
            sim.stage.end()
        # A handler's fault is no reason to lose a game that is only being hidden.
        except Exception:
            traceback.print_exc()
        sim.restore(snapshot)
    return True
