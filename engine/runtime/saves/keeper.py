"""Carries out what a game asks about scores, settings and saves."""

from engine.core import commands
from engine.core.commands import Command
from engine.runtime.saves.capture import load_save
from engine.runtime.saves.contents import save_file
from engine.runtime.saves.disk import Disk
from engine.runtime.stage import Stage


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
            load_save(stage, slot)
