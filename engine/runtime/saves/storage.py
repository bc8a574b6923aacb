"""Scores, settings and saves: as files' bytes, and in the player's data folder."""

import os
import re
import sys
from collections.abc import Callable
from dataclasses import is_dataclass
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from engine.core.command_queue import SLOT_NAME
from engine.core.errors import BadFile
from engine.features.settings import Settings
from engine.runtime.codec.encoder import Encoder
from engine.runtime.codec.files import Envelope, read_file, seal, unseal, write_atomically
from engine.runtime.codec.names import check_findable, stable_name
from engine.runtime.codec.snapshot import Snapshot, reading
from engine.runtime.stage import Stage
from engine.runtime.state.stage_state import Scenes, encode_scenes

if TYPE_CHECKING:
    from engine.runtime.game import Game


def to_file(game: "Game", kind: str, build: Callable[[Encoder], Any]) -> bytes:
    """The bytes of a file that holds the tree which `build` makes."""
    return seal(Envelope(kind, game.name, len(game.migrations), Snapshot.of(build).portable()))


def save_file(game: "Game", stage: Stage) -> bytes:
    """The bytes of a save of the scenes on the stage."""
    data = to_file(game, "save", lambda encoder: encode_scenes(stage, encoder))
    for running in stage.stack:
        check_findable(running.scene, game.scene)
    return data


def stored_file(game: "Game", value: object) -> bytes:
    """The bytes of the file that keeps a stored value."""
    return to_file(game, "stored value", lambda encoder: encoder.value(value))


def check_game(game: "Game", envelope: Envelope) -> None:
    """Refuse another game's file, or a later version's. Call this inside `reading`."""
    if envelope.game != game.name:
        raise BadFile(f"it belongs to the game {envelope.game!r:.60}, not to {game.name!r}")
    if not 0 <= envelope.version <= len(game.migrations):
        raise BadFile(f"a newer version of {game.title} wrote it; update the game")


def from_envelope(game: "Game", envelope: Envelope, portable: Any) -> Snapshot:
    """The snapshot in a file of this game's. Call this inside `reading`."""
    check_game(game, envelope)
    return Snapshot.from_portable(portable, game.scene, game.migrations[envelope.version :])


def open_save(game: "Game", data: bytes) -> Scenes:
    """The scenes in a save's bytes. Call this inside `reading`."""
    envelope = unseal(data, "save")
    return Scenes.decode(*from_envelope(game, envelope, envelope.body).open())


def open_stored(game: "Game", data: bytes) -> object:
    """The value in a stored file's bytes. Call this inside `reading`."""
    envelope = unseal(data, "stored value")
    tree, decoder = from_envelope(game, envelope, envelope.body).open()
    value = decoder.value(tree)
    if not is_dataclass(type(value)):
        raise BadFile("it holds no stored value")
    if isinstance(value, Settings):
        # The engine acts on these before the game has started.
        msgspec.convert(msgspec.to_builtins(value, enc_hook=float), Settings, strict=False)
    return value


def data_folder(game: "Game") -> Path:
    """Where a game keeps its files. HESPER_DATA stands in for the user's own data folder."""
    from platformdirs import user_data_path

    root = os.environ.get("HESPER_DATA") or user_data_path("hesper", appauthor=False)
    return Path(root, game.name)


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
