"""What the engine needs of a place that keeps a player's files."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Protocol


class Storage(Protocol):
    """Named blobs of bytes, with times. Other open copies of the game may change them too.

    A time is in microseconds since 1970 began, by the player's local clock. Any call may raise
    `OSError`, whose `strerror` is shown to the player.
    """

    def times(self) -> dict[str, int]:
        """When each blob was last written, by name."""

    def read(self, name: str) -> bytes:
        """A blob's bytes. One that is past the limit on files raises `BadFile`."""

    def write(self, name: str, data: bytes) -> None:
        """Make or replace a blob. Whatever goes wrong, the old or the new one is there, whole."""

    def rename(self, name: str, new_name: str) -> None:
        """Give a blob a name that is free."""

    def delete(self, name: str) -> None:
        """Remove a blob."""

    def place(self, name: str) -> str:
        """What a message calls a blob."""

    def locked(self) -> AbstractContextManager[object]:
        """Keep other copies of the game from writing meanwhile."""

    def soon(self, work: Callable[[], None]) -> None:
        """Run work after all that was given before: on another thread if there is one, or now."""

    def wait(self) -> None:
        """Return when all the work that was given to `soon` is done."""
