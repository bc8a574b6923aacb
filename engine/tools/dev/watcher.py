"""Notices when a game's files are saved."""

import threading
from collections.abc import Iterable
from pathlib import Path
from queue import SimpleQueue

# An editor's save is several changes, which are waited out; never for more than the longest.
_QUIET_MS, _LONGEST_MS = 40, 300


class Watcher:
    """Watches the folders of some files, but nothing below them, on threads of its own."""

    def __init__(self) -> None:
        self._files: set[Path] = set()
        self._folders: set[Path] = set()
        self._threads: list[threading.Thread] = []
        self._changes: SimpleQueue[set[Path]] = SimpleQueue()
        self._closing = threading.Event()

    def include(self, files: Iterable[Path]) -> None:
        """Watch these too. Folders are watched, because many editors save by renaming."""
        new = set(files) - self._files
        self._files |= new
        if folders := {file.parent for file in new if file.parent.is_dir()} - self._folders:
            self._folders |= folders
            self._threads.append(threading.Thread(target=self._watch, args=[folders], daemon=True))
            self._threads[-1].start()

    def changed(self) -> set[Path]:
        """What has changed in those folders since this was last asked."""
        changed: set[Path] = set()
        while not self._changes.empty():
            changed |= self._changes.get()
        return changed

    def close(self) -> None:
        """Stop watching."""
        self._closing.set()
        for thread in self._threads:
            thread.join()

    def _watch(self, folders: set[Path]) -> None:
        from watchfiles import watch

        for changes in watch(
            *folders, watch_filter=None, recursive=False, step=_QUIET_MS, debounce=_LONGEST_MS,
            stop_event=self._closing,
        ):  # fmt: skip
            self._changes.put({Path(name) for _, name in changes})
