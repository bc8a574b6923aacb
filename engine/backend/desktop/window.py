"""A pyglet window, as a frame loop's screen and devices."""

import time
from typing import Any

import pyglet

from engine.backend.desktop.context import open_window
from engine.backend.desktop.gamepads import Gamepads
from engine.backend.desktop.keyboard import Keyboard
from engine.backend.desktop.mouse import Mouse
from engine.backend.desktop.speakers import Speakers
from engine.backend.gl.overlay import OverlayRenderer
from engine.backend.gl.renderer import Renderer
from engine.render.letterbox import Size
from engine.runtime.live.driver import Driver
from engine.runtime.live.loop import FrameLoop
from engine.runtime.live.seams import DeviceSink

_USUAL_RATE, _HIGHEST_RATE = 60, 240


class Window:
    """Runs one driver until it is done or the player closes the window."""

    def __init__(self, driver: Driver) -> None:
        self._driver = driver
        game = driver.sim.game
        w, h = game.size
        self._window = open_window(
            visible=True, width=w, height=h, caption=game.title, resizable=True, vsync=True
        )
        self._window.push_handlers(on_close=self._on_close)
        self._gamepads: Gamepads | None = None
        self._devices: list[Any] = []
        self.visible = True

    def run(self) -> None:
        """Show the window and play. What the game raises is raised from here."""
        try:
            loop = FrameLoop(
                self._driver,
                screen=self,
                renderer=Renderer(),
                new_overlay=OverlayRenderer,
                audio=Speakers(),
                devices=self,
            )
            self._fit_screen()
            self._window.set_visible(True)
            self._run_frames(loop)
        finally:
            if self._gamepads:
                self._gamepads.close()
            self._window.close()
        if loop.error:
            raise loop.error

    @property
    def size(self) -> Size:
        w, h = self._window.get_framebuffer_size()
        return w, h

    def set_fullscreen(self, fullscreen: bool) -> None:
        self._window.set_fullscreen(fullscreen)

    def begin_drawing(self) -> None:
        self._window.switch_to()

    def end_drawing(self) -> None:
        self._window.flip()

    def connect(self, sink: DeviceSink) -> None:
        # pyglet holds its handlers weakly.
        self._devices = [Keyboard(self._window, sink), Mouse(self._window, sink)]
        self._gamepads = Gamepads(sink)

    def _run_frames(self, loop: FrameLoop) -> None:
        def frame(dt: float) -> None:
            if not loop.frame(time.perf_counter()):
                pyglet.app.exit()

        # vsync can claim to be on and do nothing, so frames have a limit of their own.
        pyglet.clock.schedule_interval(frame, 1 / (self._refresh_rate() * 1.02))
        try:
            pyglet.app.run(None)
        finally:
            pyglet.clock.unschedule(frame)
            pyglet.app.event_loop.is_running = False
            loop.close()

    def _on_close(self) -> bool:
        self._driver.stopped = True
        return True

    def _fit_screen(self) -> None:
        """Open at the largest whole multiple of the game's size that leaves some desktop."""
        window, (w, h) = self._window, self._driver.sim.game.size
        screen = window.screen
        room = min(screen.width * 0.85 / w, screen.height * 0.85 / h)
        scale = int(room) or room
        window.set_size(max(1, int(w * scale)), max(1, int(h * scale)))
        window.set_location(
            screen.x + (screen.width - int(w * scale)) // 2,
            screen.y + (screen.height - int(h * scale)) // 2,
        )

    def _refresh_rate(self) -> float:
        rate = getattr(self._window.screen.get_mode(), "rate", None) or _USUAL_RATE
        return float(min(max(rate, _USUAL_RATE), _HIGHEST_RATE))
