"""The desktop's `Network`. Each connection has a thread, so a frame never waits for one."""

import asyncio
import atexit
import socket
import ssl
import threading
from collections import deque
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import suppress
from functools import partial
from typing import Any
from urllib.parse import urlsplit

from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed, InvalidURI, WebSocketException

from engine.backend.sockets.addresses import open_port
from engine.backend.sockets.relay import SILENT, Relay
from engine.runtime.net import links
from engine.runtime.net.desyncs import save_desync
from engine.runtime.net.links import Closed
from engine.runtime.recorder import Recorder

_MOST_UNREAD = 4 * links.LARGEST_STATE
_LAST_WORDS = 3
"""The seconds for which a process that is ending waits for its messages to leave."""
_LOST = Closed("The connection was lost.")


class SocketLink:
    """A `Link` between the frame's thread and a coroutine, which returns why it ended."""

    def __init__(self, work: Callable[["SocketLink"], Coroutine[Any, Any, Closed]]) -> None:
        self.closed: Closed | None = None
        self._inbox: deque[bytes] = deque()
        self._delivered = self._taken = 0
        self._outbox: asyncio.Queue[bytes | None] = asyncio.Queue()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._run, args=[work], daemon=True)
        atexit.register(self.finish)
        self._thread.start()

    def send(self, data: bytes) -> None:
        self._post(data)

    def receive(self) -> list[bytes]:
        arrived = [self._inbox.popleft() for _ in range(len(self._inbox))]
        self._taken += sum(len(data) + 64 for data in arrived)
        return arrived

    def close(self) -> None:
        self._post(None)

    def finish(self) -> None:
        """Close, and wait a little for what was sent to leave."""
        self.close()
        self._thread.join(_LAST_WORDS)

    def deliver(self, data: bytes) -> None:
        """For the coroutine: pass on what has arrived, unless the frames have stopped reading."""
        self._delivered += len(data) + 64
        if self._delivered - self._taken > _MOST_UNREAD:
            self.closed = self.closed or _LOST
            self._outbox.put_nowait(None)
        elif not self.closed:
            self._inbox.append(data)

    async def outgoing(self) -> AsyncIterator[bytes]:
        """For the coroutine: what is to be sent, until `close`."""
        while (data := await self._outbox.get()) is not None:
            yield data

    def _post(self, data: bytes | None) -> None:
        # The loop is closed once the connection has ended.
        with suppress(RuntimeError):
            self._loop.call_soon_threadsafe(self._outbox.put_nowait, data)

    def _run(self, work: Callable[["SocketLink"], Coroutine[Any, Any, Closed]]) -> None:
        try:
            with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
                closed = runner.run(work(self))
                self.closed = self.closed or closed
        finally:
            self.closed = self.closed or _LOST
            atexit.unregister(self.finish)


class SocketNetwork:
    """Connects and listens with WebSockets."""

    can_listen = True

    def connect(self, url: str) -> SocketLink:
        return SocketLink(partial(_converse, url))

    def listen(self, address: str) -> tuple[SocketLink, str]:
        listener, url = open_port(address)
        return SocketLink(partial(_keep_own_room, listener)), url

    def keep_replay(self, recorder: Recorder) -> str:
        return str(save_desync(recorder))


async def _keep_own_room(listener: socket.socket, link: SocketLink) -> Closed:
    relay = Relay(most_rooms=0)
    async with await relay.serve(listener):
        await relay.keep_room(link.outgoing(), link.deliver)
        await relay.drained()
    return _LOST


async def _converse(url: str, link: SocketLink) -> Closed:
    place = url.split("/")[2]
    try:
        # A web proxy from the environment would see a ws:// link's code, and can't reach a LAN.
        connection = await connect(
            url,
            compression=None,
            max_size=links.LARGEST_MESSAGE,
            close_timeout=2,
            logger=SILENT,
            proxy=True if urlsplit(url).scheme == "wss" else None,
        )
    except ConnectionRefusedError:
        return Closed(f"Nothing is listening at {place}. The host may have left.", final=True)
    except ssl.SSLError as error:
        cause = getattr(error, "verify_message", None) or "it doesn't speak TLS"
        return Closed(f"{place} can't be trusted: {cause}.", final=True)
    except (InvalidURI, ValueError):
        return Closed(f"{place} is not an address. Check the link.", final=True)
    except OSError:
        return Closed(f"{place} can't be reached. Check the link and the network.")
    except (WebSocketException, EOFError):
        return Closed(f"{place} doesn't answer as a match does. Check the link.")

    async def speak() -> None:
        with suppress(ConnectionClosed):
            async for data in link.outgoing():
                await connection.send(data)
        await connection.close()

    speaking = asyncio.create_task(speak())
    with suppress(ConnectionClosed):
        async for message in connection:
            link.deliver(message.encode() if isinstance(message, str) else message)
    speaking.cancel()
    if connection.close_code == links.FINAL:
        return Closed(links.one_line(connection.close_reason or ""), final=True)
    return _LOST
