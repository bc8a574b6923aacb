"""`hesper play --web`: serves a build to this computer alone, and opens it."""

import os
import signal
import tempfile
import threading
import time
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from engine.core.errors import BadValue
from engine.tools.bundle.web.build import build_web
from engine.tools.playing.play import PlayOptions

# A browser keeps saves by address, so the port is the same each time that it is free.
_PORT = 8473


class _Handler(SimpleHTTPRequestHandler):
    # Windows may register .js as plain text, which browsers refuse to run.
    extensions_map = {".js": "text/javascript", ".wasm": "application/wasm"}  # noqa: RUF012

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")
        super().end_headers()

    def handle(self) -> None:
        # A tab that is closed while it loads is no fault.
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 64
    # On Windows, this option would let two servers share a port.
    allow_reuse_address = os.name != "nt"


@contextmanager
def serving(folder: Path, port: int = 0) -> Iterator[str]:
    """Serve a folder on loopback, and give its address. If the port is taken, any other is used."""
    handler = partial(_Handler, directory=str(folder))
    try:
        server = _Server(("127.0.0.1", port), handler)
    except OSError:
        server = _Server(("127.0.0.1", 0), handler)
    with server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def play_web(target: str, options: PlayOptions) -> None:
    """Build a game in a temporary folder, open it in the browser, and serve it until Ctrl-C."""
    for name in "headless", "screenshot", "record", "dev":
        if getattr(options, name):
            raise BadValue(f"--{name} doesn't work in a page. Leave out --{name} or --web.")
    numbers = {"seed": options.seed, "ticks": options.ticks}
    online = {"host": options.host, "join": options.join}
    given = urlencode({name: v for name, v in (numbers | online).items() if v is not None})
    query = "&".join(filter(None, ["bot" * options.bot, given]))
    # Ending as Ctrl-C does removes the temporary folder.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with tempfile.TemporaryDirectory(prefix="hesper-play-") as scratch:
        folder = build_web(target, Path(scratch))
        with serving(folder, _PORT) as address, suppress(KeyboardInterrupt):
            address += f"?{query}" * bool(query)
            print(f"Playing at {address} until Ctrl-C.", flush=True)
            webbrowser.open(address)
            # Windows delivers Ctrl-C to a sleep, but not to a wait with no end.
            while True:
                time.sleep(60)
