"""The window: it feeds devices to a driver, and shows and plays what comes out."""

import sys
import time
from datetime import datetime
from itertools import count
from typing import Any

import pyglet

from engine.backend.desktop.context import open_window
from engine.core.errors import BadFile
from engine.render.frame import Frame
from engine.render.letterbox import letterbox, to_game
from engine.runtime.codec.files import save_picture
from engine.runtime.garbage import Collector
from engine.runtime.live.driver import Driver
from engine.runtime.saves.folder import data_folder

_BUTTONS = {1: "mouse:left", 2: "mouse:middle", 4: "mouse:right"}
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
        # These need a GL context, or a display, even to be imported.
        from engine.backend.desktop.gamepads import Gamepads
        from engine.backend.desktop.keyboard import Keyboard
        from engine.backend.desktop.speakers import Speakers
        from engine.backend.gl.overlay import OverlayLayer
        from engine.backend.gl.renderer import Renderer

        self._renderer, self._overlay, self._speakers = Renderer(), OverlayLayer(), Speakers()
        self._keyboard, self._gamepads = Keyboard(self._window, self), Gamepads(self)
        self._window.push_handlers(self)
        self._frame: Frame | None = None
        self._collector = Collector()
        self._last_time = time.perf_counter()

    def run(self) -> None:
        """Show the window and play."""
        window, game = self._window, self._driver.sim.game
        try:
            if game.effect:
                self._renderer.effect(game.effect.source)
            self._fit_screen()
            window.set_visible(True)
            self._last_time = time.perf_counter()
            # vsync can claim to be on and do nothing, so frames have a limit of their own.
            pyglet.clock.schedule_interval(self._show_frame, 1 / (self._refresh_rate() * 1.02))
            pyglet.app.run(None)
        finally:
            pyglet.clock.unschedule(self._show_frame)
            pyglet.app.event_loop.is_running = False
            self._collector.close()
            self._speakers.close()
            self._gamepads.close()
            window.close()

    def control(self, name: str, strength: float) -> None:
        """A key or button has moved."""
        if name != "f12":
            self._driver.control(name, strength)
        elif strength:
            self._save_screenshot()

    def type(self, text: str) -> None:
        """Text was typed."""
        self._driver.type(text)

    def on_close(self) -> bool:
        pyglet.app.exit()
        return True

    def on_deactivate(self) -> None:
        for name in _BUTTONS.values():
            self._driver.control(name, 0)

    def on_mouse_motion(self, x: float, y: float, *rest: Any) -> None:
        size = self._window.get_size()
        self._driver.point(*to_game((x + 0.5, size[1] - y - 0.5), size, self._driver.sim.game.size))

    on_mouse_drag = on_mouse_motion

    def on_mouse_press(self, x: float, y: float, button: int, modifiers: int) -> None:
        self._button(x, y, button, 1)

    def on_mouse_release(self, x: float, y: float, button: int, modifiers: int) -> None:
        self._button(x, y, button, 0)

    def on_mouse_scroll(self, x: float, y: float, sideways: float, clicks: float) -> None:
        self._driver.scroll(clicks)

    def _button(self, x: float, y: float, button: int, strength: int) -> None:
        self.on_mouse_motion(x, y)
        if button in _BUTTONS:
            self._driver.control(_BUTTONS[button], strength)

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

    def _show_frame(self, dt: float) -> None:
        driver, window, now = self._driver, self._window, time.perf_counter()
        seconds, self._last_time = now - self._last_time, now
        driver.advance(seconds)
        if window.fullscreen != driver.settings.fullscreen:
            window.set_fullscreen(driver.settings.fullscreen)
        self._play_sounds()
        window.switch_to()
        size = window.get_framebuffer_size()
        area = letterbox(size, driver.sim.game.size)
        self._show_game(area)
        self._overlay.show(driver, size, area)
        window.flip()
        if self._collector.end_frame(driver.sim.stage.stack[0].seed):
            self._last_time = time.perf_counter()
        if driver.done:
            pyglet.app.exit()

    def _show_game(self, area: tuple[int, int, int, int]) -> None:
        driver, renderer = self._driver, self._renderer
        try:
            frame = driver.sim.frame(renderer.painter, driver.alpha)
            renderer.draw(frame)
            renderer.present(frame, area)
            self._frame = frame
        except Exception as error:
            driver.failed(error)
            if self._frame is None:
                self._frame = Frame(driver.sim.game.size, driver.sim.game.background)
                renderer.draw(self._frame)
            renderer.present(self._frame, area)

    def _play_sounds(self) -> None:
        driver, speakers = self._driver, self._speakers
        stage, settings = driver.sim.stage, driver.settings
        speakers.volume = 0 if settings.muted else min(max(settings.volume, 0), 1)
        if driver.silent:
            stage.host.sounds.clear()
            speakers.loop({}, [sound for world in driver.sim.worlds for sound in world._loops])
            return
        *covered, top = driver.sim.worlds
        speakers.loop(top._loops, [sound for world in covered for sound in world._loops])
        while stage.host.sounds:
            played = stage.host.sounds.popleft()
            speakers.play(played.sound, played.volume)

    def _save_screenshot(self) -> None:
        if self._frame is None:
            return
        game = self._driver.sim.game
        self._window.switch_to()
        scale = max(1, letterbox(self._window.get_framebuffer_size(), game.size)[2] // game.size[0])
        picture = self._renderer.screenshot(self._frame, scale)
        folder, stamp = data_folder(game) / "screenshots", f"{datetime.now():%Y%m%d-%H%M%S}"
        names = (folder / f"{game.name}-{stamp}-{n}.png" for n in count(1))
        path = next(name for name in names if not name.exists())
        try:
            save_picture(picture, path)
            print(f"Saved {path}", flush=True)
        except BadFile as error:
            print(error, file=sys.stderr)
