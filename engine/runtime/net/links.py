"""The seam between a match and the network, and what a host and its room say to each other.

Every match is a room. Guests connect to the room's link, and the host has one connection, over
which the room numbers them. A relay keeps many rooms; a desktop that hosts keeps its own.
"""

import re
import struct
from enum import IntEnum
from typing import TYPE_CHECKING, NamedTuple, Protocol

from engine.core.errors import BadValue

if TYPE_CHECKING:
    from engine.runtime.recorder import Recorder

LARGEST_MESSAGE = 64 * 1024
LARGEST_GUEST_MESSAGE = 20 * 1024
GUEST_MESSAGES_A_SECOND, GUEST_BYTES_A_SECOND = 200, 64 * 1024
LARGEST_STATE = 4 * 2**20
"""The most bytes of a game's state, compressed, that a host may send."""
NEW_ROOM = "new"
"""What a host puts in the place of a code."""
CODE = re.compile(r"[a-z2-7]{26}")
FINAL = 4000
"""The WebSocket close code by which a room says that trying again won't help."""

_LINK = re.compile(r"wss?://[^\s/?#@]+(/[^\s?#]*)?/[^\s/?#]+")
_HEADER = struct.Struct("<BI")


class Closed(NamedTuple):
    """Why a connection has ended."""

    reason: str
    final: bool = False


class Link(Protocol):
    """One connection, which delivers in order. No method waits or raises."""

    @property
    def closed(self) -> Closed | None:
        """Set once nothing more will arrive. What came before is still there to receive."""

    def send(self, data: bytes) -> None:
        """Queue a message, even before the connection has opened."""

    def receive(self) -> list[bytes]:
        """The messages that have arrived since the last call."""

    def close(self) -> None:
        """End it, after what was sent."""


class Network(Protocol):
    """What a platform brings to online play."""

    can_listen: bool

    def connect(self, url: str) -> Link:
        """Start connecting."""

    def listen(self, address: str) -> tuple[Link, str]:
        """Keep a room at `ADDRESS:PORT`. Gives the host's connection, and the room's URL."""

    def keep_replay(self, recorder: "Recorder") -> str:
        """Leave a replay of a desync where the player can get it, and say where that is."""


class Notice(IntEnum):
    """What a message between a host and its room is."""

    OPENED = 0
    """To the host: the room's code."""
    DATA = 1
    GONE = 2
    """To the host: the guest has gone. To the room: send the guest away."""


def framed(notice: Notice, guest: int, data: bytes = b"") -> bytes:
    """A message between a host and its room."""
    return _HEADER.pack(notice, guest) + data


def unframed(message: bytes) -> tuple[Notice, int, bytes]:
    """What `framed` took. It raises `ValueError` for anything else."""
    if len(message) < _HEADER.size:
        raise ValueError("a message is cut short")
    notice, guest = _HEADER.unpack_from(message)
    return Notice(notice), guest, message[_HEADER.size :]


def is_relay(address: str) -> bool:
    """Whether a host's address is a relay's, rather than one to listen on."""
    return address.startswith(("ws://", "wss://"))


def checked_link(text: str) -> str:
    """The link in what a player pasted, which may have quotes or words around it."""
    if not (found := _LINK.search(text[:2000])):
        raise BadValue("That is not a link. Ask the host for one like ws://192.168.1.5:8765/CODE.")
    return found[0].rstrip("\"'>).,")


def one_line(text: str) -> str:
    """Another machine's words, made safe to show and print."""
    return "".join(char if char.isprintable() else " " for char in text[:300])
