"""`--host`, `--join` and `hesper relay`."""

import asyncio
import sys
import time
from contextlib import suppress
from importlib.util import find_spec
from typing import TYPE_CHECKING

from engine.core.errors import HesperError
from engine.core.ticks import DT

if TYPE_CHECKING:
    from engine.runtime.net.driver import MatchDriver
    from engine.runtime.net.links import Network


def network() -> "Network":
    """The desktop's WebSockets."""
    _check_installed()
    from engine.backend.sockets.network import SocketNetwork

    return SocketNetwork()


def run_in_real_time(driver: "MatchDriver") -> None:
    """Drive a match with no window. The other players keep real time, so this does too."""
    last = time.monotonic()
    while not driver.done:
        time.sleep(max(0, last + DT - time.monotonic()))
        before, last = last, time.monotonic()
        driver.advance(last - before)


def announce(link: str) -> None:
    """Tell the host what to send to the others."""
    print(f"The others join with --join {link}", flush=True)


def run_relay(address: str, rooms: int) -> None:
    """Keep rooms until Ctrl-C."""
    _check_installed()
    from engine.backend.sockets.addresses import open_port
    from engine.backend.sockets.relay import Relay

    listener, url = open_port(address)

    async def serve() -> None:
        async with await Relay(rooms).serve(listener) as server:
            print(f"Relaying for up to {rooms} rooms. Host one with --host {url}", flush=True)
            await server.serve_forever()

    with suppress(KeyboardInterrupt):
        asyncio.run(serve())


def _check_installed() -> None:
    if not find_spec("websockets"):
        cure = "Install Hesper with its extra net, as in pip install '.[net]'."
        if getattr(sys, "frozen", False):
            cure = "This game was built without it."
        raise HesperError(f"Online play needs the library websockets. {cure}")
