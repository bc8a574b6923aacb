"""A pyglet window, as a frame loop's screen and devices."""

import sys
import time
import traceback
from contextlib import ExitStack
from typing import Any

import pyglet

from engine.assets.images.icon import icon_picture
from engine.backend.desktop.context import open_window
from engine.backend.desktop.gamepads import Gamepads
from engine.backend.desktop.keyboard import Keyboard
from engine.backend.desktop.macos import MacQuirks
from engine.backend.desktop.mouse import Mouse
from engine.backend.desktop.quirks import Quirks
from engine.backend.desktop.speakers import Speakers
from engine.backend.desktop.windows import WindowsQuirks
from engine.backend.desktop.x11 import X11Quirks
from engine.backend.gl.overlay import OverlayRenderer
from engine.backend.gl.renderer import Renderer
from engine.render.letterbox import Size, opening_size
from engine.runtime.live.driver import Driver
from engine.runtime.live.loop import FrameLoop
from engine.runtime.live.seams import DeviceSink

_USUAL_RATE, _HIGHEST_RATE = 60, 240
_HIDDEN_RATE = 15
_QUIRKS: dict[str, type[Quirks]] = {"win32": WindowsQuirks, "darwin": MacQuirks}
_ICON_SIDES = (256,) if sys.platform == "darwin" else (16, 32, 64)


class Window:
    """Runs one driver until it is done or the player closes the window."""

    def __init__(self, driver: Driver) -> None:
        self._driver = driver
        game = driver.sim.game
        w, h = game.size
        self._window = open_window(
            visible=True, width=w, height=h, caption=game.title, resizable=True, vsync=True
        )
        # pyglet would draw and swap a second time, as it does while Windows drags a window.
        self._window.draw = lambda dt: None
        self._window.push_handlers(
            on_close=self._on_close, on_hide=self._on_hide, on_show=self._on_show
        )
        self._quirks = _QUIRKS.get(sys.platform, X11Quirks)(self._window, self._end_now)
        self._cleanup = ExitStack()
        self._cleanup.callback(self._quirks.close)
        self._devices: list[Any] = []
        self._loop: FrameLoop | None = None
        self._rate = self._scheduled_rate = 0.0
        self.visible = True

    def run(self) -> None:
        """Show the window and play. What the game raises is raised from here."""
        with self._cleanup:
            loop = self._loop = FrameLoop(
                self._driver,
                screen=self,
                renderer=Renderer(),
                new_overlay=OverlayRenderer,
                audio=Speakers(),
                devices=self,
            )
            self._cleanup.callback(loop.close)
            self._fit_screen()
            self._set_icon()
            self._window.set_visible(True)
            self._run_frames()
        if loop.error:
            raise loop.error

    @property
    def size(self) -> Size:
        w, h = self._window.get_framebuffer_size()
        return w, h

    def set_fullscreen(self, fullscreen: bool) -> None:
        self._quirks.set_fullscreen(fullscreen)
        # On X11 this is a new window.
        self._set_icon()

    def begin_drawing(self) -> None:
        self._window.switch_to()

    def end_drawing(self) -> None:
        self._window.flip()

    def connect(self, sink: DeviceSink) -> None:
        mouse = Mouse(self._window, sink, self._quirks.wheel_direction)
        # pyglet holds its handlers weakly.
        self._devices = [Keyboard(self._window, sink), mouse]
        self._cleanup.callback(Gamepads(sink).close)

    def _run_frames(self) -> None:
        rate = getattr(self._window.screen.get_mode(), "rate", None) or _USUAL_RATE
        # vsync can claim to be on and do nothing, so frames have a limit of their own.
        self._rate = min(max(rate, _USUAL_RATE), _HIGHEST_RATE) * 1.02
        self._schedule(self._rate)
        try:
            pyglet.app.run(self._quirks.loop_interval())
        finally:
            pyglet.clock.unschedule(self._frame)
            pyglet.clock.unschedule(pyglet.app.event_loop._redraw_windows)
            pyglet.app.event_loop.is_running = False

    def _schedule(self, rate: float) -> None:
        if rate != self._scheduled_rate:
            self._scheduled_rate = rate
            pyglet.clock.unschedule(self._frame)
            pyglet.clock.schedule_interval(self._frame, 1 / rate)

    def _frame(self, dt: float) -> None:
        if self._loop and self._loop.frame(time.perf_counter()):
            self._schedule(self._rate if self.visible else _HIDDEN_RATE)
        else:
            pyglet.app.exit()

    def _end_now(self) -> None:
        if self._loop and self._loop.error:
            return
        # This runs in a callback of the system's, with nobody above to catch anything.
        try:
            self._driver.end()
        except Exception:
            traceback.print_exc()

    def _on_close(self) -> bool:
        self._driver.stopped = True
        return True

    def _on_hide(self) -> None:
        self.visible = False

    def _on_show(self) -> None:
        self.visible = True

    def _set_icon(self) -> None:
        if icon := self._driver.sim.game.icon:
            from pyglet.image import ImageData

            pictures = [(side, icon_picture(icon, side).tobytes()) for side in _ICON_SIDES]
            self._window.set_icon(*(ImageData(n, n, "RGBA", data, -4 * n) for n, data in pictures))

    def _fit_screen(self) -> None:
        window, screen, game = self._window, self._window.screen, self._driver.sim.game
        w, h = opening_size((screen.width, screen.height), game.size, game.smooth is True)
        window.set_size(w, h)
        window.set_location(screen.x + (screen.width - w) // 2, screen.y + (screen.height - h) // 2)
