"""Listening on `ADDRESS:PORT`, and the URL by which others reach it."""

import os
import re
import socket
from contextlib import suppress

from engine.core.errors import BadValue, HesperError

_ADDRESS = re.compile(r"(?:\[(?P<v6>[^\]]+)\]|(?P<host>[^:/\s]+)):(?P<port>[0-9]{1,5})")
_EVERYWHERE = "0.0.0.0", "::"


def open_port(address: str) -> tuple[socket.socket, str]:
    """A listening socket and its URL. With port 0, the system picks one."""
    found = _ADDRESS.fullmatch(address)
    if not found or int(found["port"]) > 65535:
        raise BadValue(f"{address!r} is not ADDRESS:PORT. Write one like 192.168.1.5:8765.")
    host, family = found["v6"] or found["host"], socket.AF_INET6 if found["v6"] else socket.AF_INET
    try:
        listener = socket.create_server((host, int(found["port"])), family=family)
    except (OSError, TypeError, UnicodeError) as error:
        number = getattr(error, "errno", None) or 0
        cause = os.strerror(number).lower() if number > 0 else "no such address"
        raise HesperError(f"Can't listen on {address}: {cause}. Choose another.") from None
    shown = _own_address(family) if host in _EVERYWHERE else host
    return listener, f"ws://{f'[{shown}]' if found['v6'] else shown}:{listener.getsockname()[1]}"


def _own_address(family: socket.AddressFamily) -> str:
    """This machine's address on its network."""
    is_v6 = family == socket.AF_INET6
    with suppress(OSError), socket.socket(family, socket.SOCK_DGRAM) as probe:
        # Choosing a route sends nothing, and these addresses are reserved for examples.
        probe.connect(("2001:db8::1" if is_v6 else "192.0.2.1", 9))
        return str(probe.getsockname()[0])
    return "::1" if is_v6 else "127.0.0.1"
