"""What a Simulation does through the codec: snapshots, restores, scores and saves."""

from engine.core import commands
from engine.core.commands import Command
from engine.core.errors import BadType
from engine.runtime.codec.snapshot import Snapshot, reading
from engine.runtime.controls import Pending
from engine.runtime.garbage import uncollected
from engine.runtime.saves.storage import Disk, open_save, save_file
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


def keep(stage: Stage, command: Command, disk: Disk | None) -> None:
    """Carry out a command about scores, settings or saves."""
    host = stage.host
    match command:
        case commands.Store(kind) if disk:
            disk.write_stored(host.stored[kind])
        case commands.Save(slot) | commands.DeleteSave(slot):
            if isinstance(command, commands.Save):
                host.saves[slot] = save_file(stage.game, stage)
            else:
                host.saves.pop(slot, None)
            if disk:
                disk.write_save(slot, host.saves.get(slot))
        case commands.Load(slot) if slot in host.saves:
            with reading(f"The save {slot!r}"):
                scenes = open_save(stage.game, host.saves[slot])
            scenes.put_on(stage, scenes.wired(host))
