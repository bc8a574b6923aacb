"""Linux and the BSDs: the X server may go away."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from engine.backend.desktop.quirks import Quirks


class X11Quirks(Quirks):
    """Ends the run in order when the connection is lost, where Xlib would just exit."""

    def __init__(self, window: Any, end_now: Callable[[], None]) -> None:
        from pyglet.libs.x11 import xlib

        super().__init__(window, end_now)
        self._set_handler = xlib.XSetIOErrorHandler
        self._handler = xlib.XIOErrorHandler(self._on_connection_lost)
        self._before = self._set_handler(self._handler)

    def close(self) -> None:
        try:
            super().close()
        finally:
            self._set_handler(self._before)

    def _on_connection_lost(self, display: object) -> int:
        try:
            self.end_now()
            with suppress(OSError):
                print("The display has gone, so the game has ended.", file=sys.stderr, flush=True)
                sys.stdout.flush()
        finally:
            # Xlib can't go on, and its own exit would run the driver's clean-up on a dead display.
            os._exit(1)
