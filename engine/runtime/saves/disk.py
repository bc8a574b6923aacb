"""A game's saves and stored values, as its storage holds them."""

import re
import sys
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

from engine.core.command_queue import SLOT_NAME
from engine.core.errors import BadFile
from engine.runtime.codec.files import read_file, write_atomically
from engine.runtime.codec.names import stable_name
from engine.runtime.codec.snapshot import reading
from engine.runtime.saves.contents import open_save, open_stored, stored_file
from engine.runtime.saves.folder import data_folder

if TYPE_CHECKING:
    from engine.runtime.game import Game


class Disk:
    """A game's data folder. A file that can't be opened is set aside rather than overwritten."""

    def __init__(self, game: "Game") -> None:
        self.folder = data_folder(game)
        self.stored: dict[type, Any] = {}
        self.saves: dict[str, bytes] = {}
        self._game = game
        self._unreadable: set[Path] = set()
        # Oldest first, so that a renamed type's newer file wins.
        for path in sorted(self.folder.glob("*.stored"), key=lambda p: p.lstat().st_mtime_ns):
            self._read(path, self._take_stored)
        for path in sorted(self.folder.glob("*.save")):
            if SLOT_NAME.fullmatch(path.stem):
                self._read(path, self._take_save)

    def write_stored(self, value: object) -> None:
        """Keep a value under the name of its type."""
        name = re.sub(r"[^\w.]+", "-", stable_name(type(value)))
        self._write(self.folder / f"{name}.stored", stored_file(self._game, value))

    def write_save(self, slot: str, data: bytes | None) -> None:
        """Fill a slot, or empty it."""
        self._write(self.folder / f"{slot}.save", data)

    def _take_stored(self, path: Path, data: bytes) -> None:
        value = open_stored(self._game, data)
        self.stored[type(value)] = value

    def _take_save(self, path: Path, data: bytes) -> None:
        open_save(self._game, data)
        self.saves[path.stem] = data

    def _read(self, path: Path, take: Callable[[Path, bytes], None]) -> None:
        try:
            with reading(str(path)):
                take(path, read_file(path))
        except BadFile as error:
            self._unreadable.add(path)
            print(f"{error} The file is kept, and the game goes on without it.", file=sys.stderr)

    def _write(self, path: Path, data: bytes | None) -> None:
        # A full or read-only disk is no reason to end the player's game.
        try:
            if data is None:
                if path not in self._unreadable:
                    path.unlink(missing_ok=True)
                return
            if path in self._unreadable and path.exists():
                spare = (path.with_name(f"{path.name}.unreadable-{n}") for n in count(1))
                path.rename(next(name for name in spare if not name.exists()))
            self._unreadable.discard(path)
            write_atomically(path, data)
        except (BadFile, OSError) as error:
            print(error, file=sys.stderr)
