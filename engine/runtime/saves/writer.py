"""Writes to a storage that other copies of the game share, and notices what they write.

All of this runs through `Storage.soon`, so on the desktop it is off the frame's thread.
"""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from typing import TYPE_CHECKING, NamedTuple

from engine.core.errors import BadFile
from engine.core.slots import Key
from engine.runtime.codec.document import reading
from engine.runtime.codec.files import compact
from engine.runtime.saves.contents import open_stored, stored_file
from engine.runtime.saves.file_names import file_name, slot_in
from engine.runtime.saves.merge import Merge
from engine.runtime.saves.storage import Storage

if TYPE_CHECKING:
    from engine.runtime.definition import GameDefinition

SPARES = 3
"""How many of another copy's versions of one slot a run keeps. The latest are the ones kept."""


class Write(NamedTuple):
    """A slot to fill, or with no data to empty."""

    key: Key
    data: bytes | None
    base: bytes | None = None
    """Another copy's file, if the game has read it since its own last write."""
    former_names: tuple[str, ...] = ()
    """The slot's files from before its type was renamed."""


class Written(NamedTuple):
    """How a write ended."""

    key: Key
    time: int | None = None
    data: bytes | None = None
    merged: bool = False
    failure: str = ""


class Found(NamedTuple):
    """A file that has appeared or changed; or with no time, one that has gone."""

    name: str
    time: int | None = None
    data: bytes | BadFile = b""


class Writer:
    """Never writes over what the game hasn't seen: that is merged in, or kept under a new name."""

    def __init__(self, game: "GameDefinition", storage: Storage) -> None:
        self.results: deque[Written | Found] = deque()
        self.unreadable: dict[str, int] = {}
        """The times of the files that the game couldn't open."""
        self.bases: dict[str, bytes | None] = {}
        """The version of each file that the game's next write will be a change to."""
        self._game, self._storage = game, storage
        self._seen: dict[str, int] = {}
        self._spares: dict[Key, deque[str]] = {}

    def look(self) -> None:
        """Report the files that have changed since the last look, oldest first."""
        with suppress(OSError):
            times = {n: time for n, time in self._storage.times().items() if slot_in(n) is not None}
            self.results.extend(Found(name) for name in sorted(self._seen.keys() - times))
            self._seen = {name: time for name, time in self._seen.items() if name in times}
            for time, name in sorted((time, name) for name, time in times.items()):
                if self._seen.get(name) != time:
                    self._look_at(name, time)

    def write(self, write: Write) -> None:
        """Carry out a write, and report how it ended."""
        try:
            data = write.data and compact(write.data)
            with self._storage.locked():
                result = self._replace(write._replace(data=data))
        # Whatever went wrong, the game is waiting to be told.
        except Exception as error:
            reason = str(getattr(error, "strerror", None) or error or "") or type(error).__name__
            result = Written(write.key, failure=reason[0].lower() + reason[1:])
        self.results.append(result)

    def _look_at(self, name: str, time: int) -> None:
        try:
            with reading(self._storage.place(name)):
                self.results.append(Found(name, time, self._storage.read(name)))
            self._seen[name] = time
        except BadFile as error:
            # It may only be held by a virus scanner, so each look tries again.
            if self.unreadable.get(name) != time:
                self.results.append(Found(name, time, error))

    def _replace(self, write: Write) -> Written:
        storage, name, data = self._storage, file_name(write.key), write.data
        if write.base:
            self.bases[name] = write.base
        times = storage.times()
        if name in times and self.unreadable.get(name) == times[name]:
            storage.rename(name, next(_free(f"{name}.unreadable-", times)))
            del times[name]
        if name in times and (theirs := storage.read(name)) not in (self.bases.get(name), data):
            data = self._reconcile(write.key, data, theirs, times)
        if data:
            storage.write(name, data)
            self._seen[name] = storage.times()[name]
        else:
            for gone in times.keys() & {name, *write.former_names}:
                storage.delete(gone)
            self._seen.pop(name, None)
        self.bases[name] = write.data
        return Written(write.key, self._seen.get(name), data, merged=data is not write.data)

    def _reconcile(
        self, key: Key, ours: bytes | None, theirs: bytes, times: dict[str, int]
    ) -> bytes | None:
        """What to write in place of another copy's file, which is kept if that loses any of it."""
        kind, slot = key
        clashed = True
        # A checkpoint or a save that was half of each would be neither player's.
        if kind and ours and not slot:
            with suppress(BadFile), reading("It"):
                merge = Merge(
                    self._base(kind), *(open_stored(self._game, d) for d in (ours, theirs))
                )
                ours, clashed = compact(stored_file(self._game, merge.value)), merge.clashed
        if clashed:
            self._storage.write(self._spare(key, times), theirs)
        return ours

    def _base(self, kind: type) -> object:
        if data := self.bases.get(file_name((kind, ""))):
            return open_stored(self._game, data)
        try:
            return kind()
        except TypeError:
            return None

    def _spare(self, key: Key, times: dict[str, int]) -> str:
        spares, (kind, slot) = self._spares.setdefault(key, deque()), key
        if len(spares) == SPARES:
            spares.rotate(-1)
        elif slot:
            names = (file_name((kind, f"{slot[:26]}-conflict-{n}")) for n in count(1))
            spares.append(next(name for name in names if name not in times))
        else:
            spares.append(next(_free(f"{file_name(key)}.conflict-", times)))
        return spares[-1]


def _free(prefix: str, taken: dict[str, int]) -> Iterator[str]:
    return (name for n in count(1) if (name := f"{prefix}{n}") not in taken)
