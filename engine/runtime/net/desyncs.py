"""Where a desktop keeps the replays of matches that went out of step."""

from contextlib import suppress
from datetime import datetime
from pathlib import Path

from engine.runtime.recorder import Recorder
from engine.runtime.saves.folder import data_folder

_KEPT = 10


def save_desync(recorder: Recorder) -> Path:
    """Write a replay in the game's data folder, and delete all but the latest few."""
    player = (recorder.sim.stage.host.local_player or 0) + 1
    name = f"{datetime.now():%Y%m%d-%H%M%S-%f}-player-{player}.replay"
    path = data_folder(recorder.sim.game) / "desyncs" / name
    recorder.save(path)
    for old in sorted(path.parent.glob("*.replay"))[:-_KEPT]:
        with suppress(OSError):
            old.unlink()
    return path
