"""macOS: Cmd-Q, full screen and the wheel."""

from collections.abc import Callable
from functools import cache
from typing import Any

from engine.backend.desktop.quirks import Quirks

_TIMER_INTERVAL = 0.002
_on_terminate: list[Callable[[], None]] = []


class MacQuirks(Quirks):
    """Cmd-Q, the Dock's Quit and logging out all end the process from inside Cocoa."""

    # pyglet flips the wheel along with the mouse's own y.
    wheel_direction = -1

    def __init__(self, window: Any, end_now: Callable[[], None]) -> None:
        super().__init__(window, end_now)
        self._points = (0, 0)
        _termination_observer()
        _on_terminate.append(end_now)

    def loop_interval(self) -> float | None:
        from pyglet import app

        # On an M1 pyglet polls its clock from a timer, 10,000 times a second unless it is told.
        return None if type(app.event_loop) is app.base.EventLoop else _TIMER_INTERVAL

    def set_fullscreen(self, fullscreen: bool) -> None:
        window = self.window
        if fullscreen:
            # pyglet remembers the size in pixels, and would restore it in points.
            w, h = window.get_size()
            self._points = round(w / window.scale), round(h / window.scale)
            window.set_fullscreen(True)
        else:
            window.set_fullscreen(False, width=self._points[0], height=self._points[1])

    def close(self) -> None:
        try:
            # pyglet releases the display only if its mode was changed.
            if self.window.fullscreen:
                self.window.screen.release_display()
            super().close()
        finally:
            _on_terminate.remove(self.end_now)


@cache
def _termination_observer() -> Any:
    """Cocoa takes a class's name only once, and doesn't keep an observer alive."""
    from pyglet.libs.darwin import cocoapy

    def applicationWillTerminate_(self: object, notification: object) -> None:
        for end_now in _on_terminate:
            end_now()

    subclass = cocoapy.ObjCSubclass("NSObject", "HesperTerminationObserver")
    subclass.method("v@")(applicationWillTerminate_)
    observer = cocoapy.ObjCClass("HesperTerminationObserver").alloc().init()
    cocoapy.ObjCClass("NSNotificationCenter").defaultCenter().addObserver_selector_name_object_(
        observer,
        cocoapy.get_selector("applicationWillTerminate:"),
        cocoapy.get_NSString("NSApplicationWillTerminateNotification"),
        None,
    )
    # The subclass holds the method's C callback.
    return subclass, observer
