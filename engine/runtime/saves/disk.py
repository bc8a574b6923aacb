"""A game's saves and stored values as its storage holds them, seen from the frame's thread."""

import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from engine.core.errors import BadFile
from engine.core.slots import Key, Ledger
from engine.features.settings import Settings
from engine.runtime.codec.document import reading
from engine.runtime.codec.files import unseal
from engine.runtime.codec.names import stable_name
from engine.runtime.saves.contents import open_save, open_stored
from engine.runtime.saves.file_names import file_name, slot_in
from engine.runtime.saves.folder import Folder, data_folder, former_folder, local_time
from engine.runtime.saves.news import News
from engine.runtime.saves.storage import Storage
from engine.runtime.saves.writer import Found, Write, Writer, Written

if TYPE_CHECKING:
    from engine.runtime.definition import GameDefinition

LOOK_EVERY = 30
"""How many ticks pass between looks for what other copies of the game have written."""

_ADOPTED = "adopted"
"""An empty file, which says that the game's former folder has been copied from."""


class _File(NamedTuple):
    time: int | None = None
    data: bytes | None = None
    foreign: bool = False
    """Whether another copy of the game wrote it, or some of it."""


class Disk:
    """Reads all of a game's files, then writes for it and brings it news of them.

    `storage` is the player's data folder unless another is given.
    """

    def __init__(self, game: "GameDefinition", storage: Storage | None = None) -> None:
        self.storage = storage or Folder(data_folder(game))
        self.holding = False
        """Set this while ticks may yet be undone. Their writes then wait for `confirm`."""
        self._game, self._writer = game, Writer(game, self.storage)
        self._files: dict[Key, _File] = {}
        self._keys: dict[str, Key] = {}
        self._held: list[tuple[int, Write]] = []
        self._unfinished: Counter[Key] = Counter()
        self._failures: dict[Key, str] = {}
        self._offered: dict[Key, bytes | None] = {}
        self._agreed: Ledger | None = None
        """A ledger that has been found to need no news."""
        self._until_look = LOOK_EVERY
        self.storage.wait()
        self._writer.look()
        self._take_results()
        if storage is None and (former := former_folder(game)):
            self._adopt(Folder(former))
        self._writer.bases = {file_name(key): file.data for key, file in self._files.items()}

    @property
    def saves(self) -> dict[str, bytes]:
        """The saves that a run starts with."""
        return {slot: f.data for (kind, slot), f in self._files.items() if f.data and not kind}

    @property
    def stored(self) -> dict[type, Any]:
        """The stored values that a run starts with, and its ledger."""
        stored: dict[type, Any] = {}
        ledger = Ledger(began=local_time(time.time_ns()))
        for (kind, slot), file in self._files.items():
            if file.data and file.time is not None:
                ledger.times[kind, slot] = file.time
                if kind and slot:
                    ledger.values[kind, slot] = open_stored(self._game, file.data)
                elif kind:
                    stored[kind] = open_stored(self._game, file.data)
        return stored | {Ledger: ledger}

    def write(self, key: Key, data: bytes | None, tick: int = 0, informed: bool = False) -> None:
        """Queue a write, for `confirm` or `flush` to start. With no data, it empties the slot.

        `informed` says that the game has read what the latest news put in the slot.
        """
        offered = self._offered.pop(key, None)
        names = tuple(name for name, other in self._keys.items() if other == key)
        self._held.append((tick, Write(key, data, offered if informed else None, names)))
        self._unfinished[key] += 1

    def confirm(self, tick: int) -> None:
        """Start the writes of the ticks up to this one."""
        while self._held and self._held[0][0] <= tick:
            self.storage.soon(partial(self._writer.write, self._held.pop(0)[1]))

    def undo(self, tick: int) -> None:
        """Forget the unconfirmed writes of the ticks after this one, which will be run again."""
        while self._held and self._held[-1][0] > tick:
            write = self._held.pop()[1]
            self._unfinished[write.key] -= 1
            if write.base:
                self._offered[write.key] = write.base

    @contextmanager
    def unheard(self) -> Iterator[None]:
        """The writes made meanwhile reach the storage at the end, and leave no trace in here."""
        holding, self.holding = self.holding, True
        first, offered = len(self._held), dict(self._offered)
        try:
            yield
        finally:
            writes = [write for _, write in self._held[first:]]
            del self._held[first:]
            self._unfinished.subtract(write.key for write in writes)
            self.holding, self._offered = holding, offered
        writer = Writer(self._game, self.storage)
        writer.bases, writer.unreadable = dict(self._writer.bases), dict(self._writer.unreadable)
        for write in writes:
            writer.write(write)

    def flush(self) -> None:
        """Return when all writes have ended, but for those that `holding` keeps back."""
        self.storage.wait()
        while self._held and not self.holding:
            self._writer.write(self._held.pop(0)[1])
        self._take_results()

    def news(self, ledger: Ledger) -> tuple[News, ...]:
        """What a game with that ledger has yet to hear. Call this once for each new tick.

        It goes by the ledger alone, so a game that was rewound hears each thing once too.
        """
        self._until_look -= 1
        if not self._until_look:
            self._until_look = LOOK_EVERY
            self.storage.soon(self._writer.look)
        self._take_results()
        if ledger is self._agreed:
            return ()
        news = [self._report(key) for key in ledger.awaited if not self._unfinished[key]]
        for key, file in self._files.items():
            stale = file.foreign and file.time != ledger.times.get(key)
            if stale and key not in ledger.awaited and _follows_others(key):
                self._offered[key] = file.data
                news.append(News("changed", *_named(key), file.time, file.data))
        self._agreed = None if news else ledger
        return tuple(news)

    def _report(self, key: Key) -> News:
        file = self._files.get(key, _File())
        if reason := self._failures.get(key):
            return News("failed", *_named(key), file.time, file.data if key[1] else None, reason)
        if file.foreign and _follows_others(key):
            self._offered[key] = file.data
            return News("done", *_named(key), file.time, file.data)
        return News("done", *_named(key), file.time)

    def _take_results(self) -> None:
        results = self._writer.results
        while results:
            result, self._agreed = results.popleft(), None
            if isinstance(result, Written):
                self._take_written(result)
            elif result.time is not None:
                self._take_found(result, result.time)
            elif (key := self._keys.pop(result.name, None)) and key not in self._keys.values():
                self._files[key] = _File(foreign=bool(key[1]))

    def _take_written(self, written: Written) -> None:
        key, name = written.key, file_name(written.key)
        self._unfinished[key] -= 1
        if not written.failure:
            self._files[key] = _File(written.time, written.data, written.merged)
            self._keys[name] = key
        elif written.failure != self._failures.get(key):
            # The game may have ended, or have no handler.
            place = self.storage.place(name)
            print(f"{place} can't be written: {written.failure}.", file=sys.stderr)
        self._failures[key] = written.failure

    def _take_found(self, found: Found, written: int) -> None:
        try:
            if isinstance(found.data, BadFile):
                raise found.data
            with reading(self.storage.place(found.name)):
                key = self._keys[found.name] = self._key_of(found.name, found.data)
        except BadFile as error:
            self._writer.unreadable[found.name] = written
            print(f"{error} The file is kept, and the game goes on without it.", file=sys.stderr)
            return
        self._writer.unreadable.pop(found.name, None)
        # Files come oldest first, so a renamed type's newer file wins.
        self._files.pop(key, None)
        self._files[key] = _File(written, found.data, foreign=True)

    def _key_of(self, name: str, data: bytes) -> Key:
        if name.endswith(".save"):
            open_save(self._game, data)
            return None, slot_in(name) or ""
        return type(open_stored(self._game, data)), slot_in(name) or ""

    def _adopt(self, former: Storage) -> None:
        """Copy, once, this game's files from a folder that it may have shared with others."""
        ours: dict[str, bytes] = {}
        with suppress(OSError):
            if _ADOPTED in (present := self.storage.times()):
                return
            for name, written in sorted(former.times().items(), key=lambda item: item[1]):
                with suppress(BadFile), reading(name):
                    if name in present or slot_in(name) is None:
                        continue
                    data, kind = (
                        former.read(name),
                        "save" if name.endswith(".save") else "stored value",
                    )
                    # A later format is from a game that has that folder to itself.
                    if unseal(data, kind).format == 1:
                        self._files[self._key_of(name, data)] = _File(written, data)
                        ours[name] = data
            with self.storage.locked():
                for name, data in (ours | {_ADOPTED: b""}).items():
                    if name not in self.storage.times():
                        self.storage.write(name, data)
            self._writer.look()
            self._take_results()


def _named(key: Key) -> tuple[str, str]:
    return stable_name(key[0]) if key[0] else "", key[1]


def _follows_others(key: Key) -> bool:
    # Muting one window, or making it full screen, mustn't do the same to the other.
    return key != (Settings, "")
