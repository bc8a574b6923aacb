"""What one machine keeps of a match: its own settings, and what confirmed ticks stored."""

from contextlib import suppress
from dataclasses import fields, replace
from typing import Any

from engine.core.slots import Key, Ledger
from engine.features.settings import Settings
from engine.runtime.definition import GameDefinition
from engine.runtime.net.timeline import Files
from engine.runtime.saves.contents import stored_file
from engine.runtime.saves.disk import Disk
from engine.runtime.saves.merge import Merge


class OwnFiles:
    """A match plays on a copy of the host's files, and never touches a disk itself.

    The host keeps every change. A guest keeps a change to a type's own value, such as a record,
    if that loses nothing of its own.
    """

    def __init__(self, game: GameDefinition, disk: Disk | None) -> None:
        self.disk, self._game = disk, game
        self._own = disk.stored if disk else {}
        first = Settings(effect=game.effect.on if game.effect else True)
        self.settings: Settings = self._own.get(Settings, first)
        self._before = Files({}, {})

    def reopened(self) -> "OwnFiles":
        """The same, read again for a new match."""
        self.flush()
        files = OwnFiles(self._game, self.disk and Disk(self._game, self.disk.storage))
        files.settings = self.settings
        return files

    def change_settings(self, **changes: Any) -> None:
        """Change this machine's settings, and no one else's."""
        self.settings = replace(self.settings, **changes)
        self._store((Settings, ""), self.settings)

    def begin(self, files: Files) -> None:
        """The match has these now, by no doing of this machine's."""
        self._before = files

    def follow(self, files: Files, is_host: bool) -> None:
        """Write what the match has changed since the last call."""
        before, self._before = self._before, files
        for kind, value in files.stored.items():
            old = before.stored.get(kind)
            if value is old:
                continue
            if kind is Ledger:
                if is_host:
                    self._follow_slots((old or Ledger()).values, value.values)
            elif kind is Settings:
                if is_host:
                    self._follow_settings(old, value)
            elif is_host:
                self._store((kind, ""), value)
            else:
                self._merge(kind, old, value)
        for slot in {**before.saves, **files.saves} if is_host else ():
            if files.saves.get(slot) is not before.saves.get(slot):
                self._write((None, slot), files.saves.get(slot))

    def flush(self) -> None:
        """Return when all is written."""
        if self.disk:
            self.disk.flush()

    def _follow_slots(self, before: dict[Key, Any], now: dict[Key, Any]) -> None:
        for key in {**before, **now}:
            if now.get(key) is not before.get(key):
                self._store(key, now.get(key))

    def _follow_settings(self, before: Any, now: Settings) -> None:
        values = {field.name: getattr(now, field.name) for field in fields(now)}
        if changes := {name: v for name, v in values.items() if v != getattr(before, name)}:
            self.change_settings(**changes)

    def _merge(self, kind: type, before: object, now: object) -> None:
        blank = None
        with suppress(TypeError):
            blank = kind()
        own = self._own.get(kind, blank)
        merge = Merge(blank if before is None else before, now, now if own is None else own)
        if not merge.clashed and merge.value is not own:
            self._own[kind] = merge.value
            self._store((kind, ""), merge.value)

    def _store(self, key: Key, value: object) -> None:
        if self.disk:
            self._write(key, None if value is None else stored_file(self._game, value))

    def _write(self, key: Key, data: bytes | None) -> None:
        if self.disk:
            self.disk.write(key, data)
            self.disk.confirm(0)
