"""Linux and the BSDs: the X server may go away, and so may the clipboard's owner."""

import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from ctypes import byref, create_string_buffer, string_at
from typing import Any

from engine.backend.desktop.quirks import Quirks

_PASTE_SECONDS = 1.0


def clipboard_text(window: Any) -> str:
    """What is on the clipboard; or "" if its owner doesn't answer, where pyglet would hang."""
    from pyglet.libs.x11 import xlib

    if window._clipboard_str is not None:
        return str(window._clipboard_str)
    display, own = window._x_display, window._window
    clipboard, utf8, answer = window._clipboard_atom, window._utf8_atom, xlib.XEvent()
    xlib.XConvertSelection(display, clipboard, utf8, clipboard, own, xlib.CurrentTime)
    deadline = time.monotonic() + _PASTE_SECONDS
    while not xlib.XCheckTypedWindowEvent(display, own, xlib.SelectionNotify, byref(answer)):
        if time.monotonic() > deadline:
            return ""
        time.sleep(0.002)
    if not answer.xselection.property:
        return ""
    data, size, kind = window.get_single_property(own, answer.xselection.property, utf8)
    text = string_at(data, size).decode(errors="replace") if kind == utf8 and data else ""
    xlib.XFree(data)
    return text


def keys_down(window: Any) -> set[int]:
    """The codes of the keys that are down now, whichever window was told of them."""
    from pyglet.libs.x11 import xlib

    bits = create_string_buffer(32)
    xlib.XQueryKeymap(window._x_display, bits)
    return {code for code in range(256) if bits.raw[code // 8] >> code % 8 & 1}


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
