"""Rooms: each passes messages between a host and those who know its code, within limits.

It never looks inside a message, so one relay serves every game and version.
"""

import asyncio
import base64
import logging
import secrets
import socket
from collections.abc import AsyncIterable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import count
from time import monotonic

from websockets.asyncio.server import Server, ServerConnection, broadcast, serve
from websockets.exceptions import ConnectionClosed

from engine.runtime.net import links
from engine.runtime.net.links import Notice

GUESTS_A_ROOM = 8
"""More than there are seats, since a player may be back before the old connection has gone."""
_HOST_MESSAGES_A_SECOND, _HOST_BYTES_A_SECOND = 2000, 2**20
_BURST = 5
"""The seconds' worth that may come at once, as after a stall."""
_MOST_UNREAD = links.LARGEST_STATE + 2**20
_FIRST_WORD = 10
"""The seconds within which a guest must speak."""

SILENT = logging.Logger("hesper.sockets", logging.CRITICAL + 1)
"""Strangers' broken requests are no news, and the library's log would hold the codes."""


class _Allowance:
    """A token bucket for messages, and one for bytes."""

    def __init__(self, messages: float, size: float) -> None:
        self._rates, self._owed, self._at = (messages, size), (0.0, 0.0), monotonic()

    def spend(self, size: int) -> float:
        """Count a message. Returns by how many seconds it is too early."""
        now, (messages, length) = monotonic(), self._owed
        passed, self._at = now - self._at, now
        self._owed = (
            max(0, messages - passed) + 1 / self._rates[0],
            max(0, length - passed) + size / self._rates[1],
        )
        return max(self._owed) - _BURST


@dataclass(slots=True)
class _Room:
    to_host: Callable[[bytes], None]
    guests: dict[int, ServerConnection] = field(default_factory=dict)


class Relay:
    """Keeps up to `most_rooms` for hosts that connect. With 0, only `keep_room` opens one."""

    def __init__(self, most_rooms: int) -> None:
        self._most_rooms = most_rooms
        self._rooms: dict[bytes, _Room] = {}
        self._numbers = count(1)
        self._closing: set[asyncio.Task[None]] = set()

    async def serve(self, listener: socket.socket) -> Server:
        """Start taking connections."""
        return await serve(
            self._handle,
            sock=listener,
            compression=None,
            max_size=links.LARGEST_MESSAGE,
            close_timeout=2,
            server_header=None,
            logger=SILENT,
        )

    async def keep_room(
        self, from_host: AsyncIterable[str | bytes], to_host: Callable[[bytes], None]
    ) -> None:
        """Open a room, and keep it until the host's messages end."""
        code = base64.b32encode(secrets.token_bytes(17))[:26].lower()
        room = self._rooms[_key(code)] = _Room(to_host)
        allowance = _Allowance(_HOST_MESSAGES_A_SECOND, _HOST_BYTES_A_SECOND)
        to_host(links.framed(Notice.OPENED, 0, code))
        try:
            async for message in from_host:
                if isinstance(message, str):
                    break
                notice, number, data = links.unframed(message)
                if notice is Notice.GONE and number in room.guests:
                    self._send_away(room.guests.pop(number), "The host has closed the connection.")
                elif notice is Notice.DATA and number in room.guests:
                    _pass_on(room.guests[number], data)
                if (early := allowance.spend(len(message))) > 0:
                    await asyncio.sleep(early)
        except (ConnectionClosed, ValueError):
            pass
        finally:
            del self._rooms[_key(code)]
            while room.guests:
                self._send_away(room.guests.popitem()[1], "The host has left.")

    async def drained(self) -> None:
        """Wait until those who were sent away have had all their messages."""
        await asyncio.gather(*self._closing)

    async def _handle(self, connection: ServerConnection) -> None:
        path = connection.request.path if connection.request else ""
        code = path.rstrip("/").rpartition("/")[2].lower()
        if code == links.NEW_ROOM and self._most_rooms:
            if len(self._rooms) < self._most_rooms:
                return await self.keep_room(connection, lambda data: _pass_on(connection, data))
            refusal = "It has no room left. Try again later."
        elif not (room := self._rooms.get(_key(code.encode(errors="replace")))):
            refusal = "No match has that code. Check the link, or ask the host for a new one."
        elif len(room.guests) >= GUESTS_A_ROOM:
            refusal = "The match is full."
        else:
            refusal = await self._keep_guest(room, connection)
        return await connection.close(links.FINAL, refusal)

    async def _keep_guest(self, room: _Room, connection: ServerConnection) -> str:
        """Pass on a guest's messages, and return the reason to give it when they end."""
        number = next(self._numbers) % 2**32
        allowance = _Allowance(links.GUEST_MESSAGES_A_SECOND, links.GUEST_BYTES_A_SECOND)
        room.guests[number] = connection
        try:
            with suppress(ConnectionClosed, TimeoutError):
                message = await asyncio.wait_for(connection.recv(), _FIRST_WORD)
                while number in room.guests:
                    if isinstance(message, str):
                        return "That is not a Hesper message."
                    if len(message) > links.LARGEST_GUEST_MESSAGE:
                        return "A message was too large."
                    if allowance.spend(len(message)) > 0:
                        return "Messages came too fast."
                    room.to_host(links.framed(Notice.DATA, number, message))
                    message = await connection.recv()
            return "The connection has ended."
        finally:
            room.guests.pop(number, None)
            room.to_host(links.framed(Notice.GONE, number))

    def _send_away(self, connection: ServerConnection, reason: str) -> None:
        task = asyncio.create_task(connection.close(links.FINAL, reason))
        self._closing.add(task)
        task.add_done_callback(self._closing.discard)


def _key(code: bytes) -> bytes:
    """Rooms are found by a hash, so that the time that a wrong code takes tells nothing."""
    return sha256(code).digest()


def _pass_on(connection: ServerConnection, data: bytes) -> None:
    """Send without waiting, so that one who doesn't read holds up no one else."""
    if connection.transport.get_write_buffer_size() > _MOST_UNREAD:
        connection.transport.abort()
    else:
        broadcast([connection], data)
