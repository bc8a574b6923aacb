"""What a Simulation does through the codec: snapshots, restores and loading a save."""

from engine.core.errors import BadType
from engine.runtime.codec.snapshot import Snapshot, reading
from engine.runtime.controls import Pending
from engine.runtime.garbage import uncollected
from engine.runtime.saves.contents import open_save
from engine.runtime.stage import Stage
from engine.runtime.state.stage_state import Scenes, encode_stage


def take_snapshot(stage: Stage, pending: Pending) -> Snapshot:
    """All state, and the input that no tick has seen yet."""
    stage.settle()
    return Snapshot.of(
        lambda encoder: [encode_stage(stage, encoder), encoder.value(pending), stage.host.saves]
    )


@uncollected()
def restore_snapshot(stage: Stage, snapshot: Snapshot) -> Pending:
    """Put a snapshot on the stage, and return its pending input. If that fails, nothing changes."""
    if not isinstance(snapshot, Snapshot):
        raise BadType(f"restore takes what snapshot() returned, not {type(snapshot).__name__}.")
    (tree, pending, saves), decoder = snapshot.open()
    scenes = Scenes.decode(tree["scenes"], decoder)
    stored = [decoder.value(value) for value in tree["stored"]]
    unseen: Pending = decoder.value(pending)
    host, before = stage.host, (stage.host.stored, stage.host.saves)
    host.stored, host.saves = {type(value): value for value in stored}, saves
    try:
        scenes.put_on(stage, scenes.wired(host, stage.stack))
    except BaseException:
        host.stored, host.saves = before
        raise
    stage.ticks, stage.ended = tree["ticks"], tree["ended"]
    host.recent.clear()
    host.sounds.clear()
    return unseen


def load_save(stage: Stage, slot: str) -> None:
    """Replace the scenes on the stage with those that a slot holds."""
    with reading(f"The save {slot!r}"):
        scenes = open_save(stage.game, stage.host.saves[slot])
    scenes.put_on(stage, scenes.wired(stage.host))
