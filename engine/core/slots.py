"""What a game knows of the player's files: its slots, their times, and how its writes went."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from datetime import datetime

Key = tuple[type | None, str]
"""The type of a stored value, or None for a save; then the slot, or "" for a type's own."""

SECOND = 1_000_000
"""Times are in microseconds since 1970 began by the player's clock, so no time zone alters them."""
_START_OF_2000 = 946_684_800 * SECOND


@dataclass(frozen=True, slots=True)
class Saved:
    """Sent to every scene once what `save` or `store` gave to a slot is safely written.

    `kind` is the type of a stored value, and None for a save. Events are equal whatever it is.
    """

    slot: str
    kind: type | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class SaveFailed:
    """Sent to every scene when a slot couldn't be written or emptied. Its file is as it was.

    `reason` is a few words for the player, such as "no space left on device".
    """

    slot: str
    reason: str
    kind: type | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class Slot:
    """A slot that holds something, as `world.slots` lists it."""

    name: str
    microseconds: int

    @property
    def time(self) -> "datetime":
        """When it was written, by the player's clock."""
        from datetime import datetime, timedelta

        return datetime(1970, 1, 1) + timedelta(microseconds=self.microseconds)


@dataclass(frozen=True, slots=True)
class Ledger:
    """The state of the slots. It is kept among the stored values, and replaced, never changed."""

    began: int = _START_OF_2000
    """The time of tick 0."""
    values: dict[Key, Any] = field(default_factory=dict)
    """The stored values that are in named slots."""
    times: dict[Key, int] = field(default_factory=dict)
    """When each file was written, oldest first."""
    awaited: dict[Key, str] = field(default_factory=dict)
    """The slots whose writes haven't been reported yet, each with "write" or "delete"."""


def replaced(old: dict[Key, Any], key: Key, value: object) -> dict[Key, Any]:
    """A copy that has the value as its last entry; or, for None, no such key."""
    new = old.copy()
    new.pop(key, None)
    if value is not None:
        new[key] = value
    return new
