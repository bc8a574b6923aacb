"""A game's saves, scores and settings, in the browser's local storage."""

import errno
import json
import time
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from typing import Any

from engine.core.errors import BadFile
from engine.runtime.saves.folder import local_time


class BrowserStorage:
    """A `Storage` over the page's `LocalStore`, for the game of that name.

    Local storage is used because a write to it has ended when the call returns, so even a tab that
    is closing can save. A blob is one item: its time, a colon, and its bytes in base 64.
    """

    def __init__(self, store: Any, name: str) -> None:
        self._store, self._prefix = store, f"hesper/{name}/"
        self._provisional = False
        self._replaced: dict[str, tuple[str | None, str | None]] = {}
        """For each provisional write: the item before it, and after."""

    def times(self) -> dict[str, int]:
        heads = self._call(self._store.heads(self._prefix))
        return {name: int(head) if head.isdecimal() else 0 for name, head in heads.items()}

    def read(self, name: str) -> bytes:
        try:
            return b64decode((self._get(name) or "").partition(":")[2])
        except ValueError:
            raise BadFile(f"{self.place(name)} is damaged.") from None

    def write(self, name: str, data: bytes) -> None:
        # A browser's clock is coarse, and other tabs notice a write only by its time.
        now = max(local_time(time.time_ns()), self.times().get(name, 0) + 1)
        self._put(name, f"{now}:{b64encode(data).decode()}")

    def rename(self, name: str, new_name: str) -> None:
        self._put(new_name, self._get(name))
        self._put(name, None)

    def delete(self, name: str) -> None:
        self._put(name, None)

    def place(self, name: str) -> str:
        return f"{name} in the browser's storage"

    def locked(self) -> AbstractContextManager[object]:
        # Browsers have no lock that can be waited for here. Only a tab that shows runs ticks.
        return nullcontext()

    def soon(self, work: Callable[[], None]) -> None:
        work()

    def wait(self) -> None:
        pass

    @contextmanager
    def provisionally(self) -> Iterator[None]:
        """What is written meanwhile stays unless `take_back` is called."""
        self._provisional = True
        try:
            yield
        finally:
            self._provisional = False

    def take_back(self) -> None:
        """Undo the provisional writes, but for those that another tab has since written over."""
        while self._replaced:
            name, (before, after) = self._replaced.popitem()
            with suppress(OSError):
                if self._get(name) == after:
                    self._put(name, before)

    def _get(self, name: str) -> str | None:
        item: str | None = self._call(self._store.get(self._prefix + name))
        return item

    def _put(self, name: str, item: str | None) -> None:
        before = self._get(name) if self._provisional else None
        self._call(self._store.put(self._prefix + name, item))
        if self._provisional:
            self._replaced[name] = self._replaced.get(name, (before,))[0], item

    @staticmethod
    def _call(reply: str) -> Any:
        value, error = json.loads(reply)
        if error == "QuotaExceededError":
            raise OSError(errno.ENOSPC, "the browser's storage is full")
        if error:
            raise OSError(errno.EACCES, "the browser blocks storage for this page")
        return value
