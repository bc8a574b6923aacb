"""Windows: logging off, pacing, and gamepads."""

import sys
from collections.abc import Callable
from typing import Any

from engine.backend.desktop.quirks import Quirks

_WM_ENDSESSION = 0x16


class WindowsQuirks(Quirks):
    """Make it before the window's `Gamepads`."""

    def __init__(self, window: Any, end_now: Callable[[], None]) -> None:
        super().__init__(window, end_now)
        window._event_handlers[_WM_ENDSESSION] = self._on_end_session
        self._pace()
        self._watch_for_pads()

    def set_fullscreen(self, fullscreen: bool) -> None:
        super().set_fullscreen(fullscreen)
        self._pace()

    def _pace(self) -> None:
        # In a window pyglet turns vsync off, for a flush that it makes only before Windows 8.
        self.window.switch_to()
        self.window.context.set_vsync(True)

    def _watch_for_pads(self) -> None:
        # pyglet hears of DirectInput pads through the first window, even after that has closed.
        module = sys.modules.get("pyglet.input.win32.directinput")
        if module is None:
            return
        manager = module._di_manager
        if manager.registered:
            manager._unregister_device_events()
        manager.register_device_events(window=self.window)
        manager._recheck_devices()

    def _on_end_session(self, message: int, ending: int, reason: int) -> int:
        # The process may be ended as soon as this returns. Another program may have vetoed it.
        if ending:
            self.end_now()
        return 0
