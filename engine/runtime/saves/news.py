"""What storage tells a running game. It comes from outside, so it is recorded like any input."""

from typing import Annotated, Literal

import msgspec

_Time = Annotated[int, msgspec.Meta(ge=0, lt=253 * 10**15)]


class News(msgspec.Struct, frozen=True, array_like=True):
    """A write has ended, or another copy of the game has changed a slot."""

    what: Literal["done", "failed", "changed"]
    kind: str
    """The name of the stored value's type, or "" for a save."""
    slot: Annotated[str, msgspec.Meta(pattern=r"^[a-z0-9_-]{0,40}\Z")]
    time: _Time | None
    """When the slot's file was written, or None if there is no file."""
    data: bytes | None = None
    """The file, if it holds something other than what the game believes."""
    reason: str = ""
