"""The frame loop, which is the same on every platform."""

from collections.abc import Callable

from engine.core.rect import Rect
from engine.core.ticks import DT
from engine.render.frame import Frame
from engine.render.letterbox import Size, area_for, letterbox
from engine.runtime.garbage import Collector
from engine.runtime.live.driver import Driver, Surface
from engine.runtime.live.router import InputRouter
from engine.runtime.live.screenshots import save_screenshot
from engine.runtime.live.seams import AudioOutput, Devices, FrameRenderer, Screen
from engine.runtime.live.soundtrack import Soundtrack

_LEAST_OVERLAY = 320, 360
"""The overlay's text is enlarged as far as leaves this much room."""


class FrameLoop:
    """Shows and plays a driver's game. The platform calls `frame` once for each of its frames.

    `new_overlay` makes the renderer that blends tools over the picture, when there first are some.
    Once `frame` returns False, call `close`; then the driver's `crashed` if there is an `error`,
    and otherwise its `end`.
    """

    def __init__(
        self,
        driver: Driver,
        *,
        screen: Screen,
        renderer: FrameRenderer,
        new_overlay: Callable[[], FrameRenderer],
        audio: AudioOutput,
        devices: Devices,
    ) -> None:
        self.driver = driver
        self.error: BaseException | None = None
        """What ended the run, if something raised."""
        self._screen, self._renderer, self._soundtrack = screen, renderer, Soundtrack(audio)
        self._new_overlay = new_overlay
        self._overlay: FrameRenderer | None = None
        self._collector = Collector()
        self._frame: Frame | None = None
        self._last_time: float | None = None
        self._fullscreen = self._collected = self._wants_screenshot = False
        for effect in driver.sim.game.effects:
            renderer.effect(effect.source)
        devices.connect(InputRouter(driver, screen, self._ask_for_screenshot, self._fail))

    def frame(self, now: float) -> bool:
        """Run the ticks due at `now`, in seconds on any steady clock, then play and draw.

        It returns whether the run goes on. It never waits, and never raises, since a platform's
        callback may swallow what is raised in it: see `error`.
        """
        if self.error is None and not self.driver.done:
            try:
                self._advance(now)
                self._play_sounds(now)
                self._show()
                stage = self.driver.sim.stage
                self._collected = self._collector.end_frame(stage.stack[0].seed, stage.host.recent)
            except BaseException as error:
                self._fail(error)
        return self.error is None and not self.driver.done

    def replace_renderer(self, renderer: FrameRenderer) -> None:
        """Draw with a new renderer, as the GPU has lost all that the old one gave it."""
        self._renderer, self._overlay, self._frame = renderer, None, None

    def close(self) -> None:
        """Fall silent, and leave garbage to Python again."""
        self._collector.close()
        self._soundtrack.mixer.stop()

    def _advance(self, now: float) -> None:
        seconds = 0 if self._last_time is None else now - self._last_time
        self._last_time = now
        # The time that a whole collection took isn't made up for with a jump.
        self.driver.advance(min(seconds, DT) if self._collected else seconds)

    def _play_sounds(self, now: float) -> None:
        driver = self.driver
        self._soundtrack.update(driver.sim.stage, driver.settings, now, driver.silent)

    def _show(self) -> None:
        screen, game = self._screen, self.driver.sim.game
        if not screen.visible:
            return
        if translations := game.translations:
            language = self.driver.settings.language or translations.default
            self.driver.sim.stage.host.language = language
        if self._fullscreen != self.driver.settings.fullscreen:
            self._fullscreen = not self._fullscreen
            screen.set_fullscreen(self._fullscreen)
        screen.begin_drawing()
        size = screen.size
        area = letterbox(size, game.size)
        frame = self._show_game(size, area)
        self._show_overlay(size, area)
        screen.end_drawing()
        if self._wants_screenshot:
            self._wants_screenshot = False
            scale = frame.density if game.smooth else max(1, area[2] // game.size[0])
            save_screenshot(game, self._renderer.screenshot(frame, scale))

    def _show_game(self, size: Size, area: tuple[int, int, int, int]) -> Frame:
        driver, renderer, game = self.driver, self._renderer, self.driver.sim.game
        try:
            renderer.painter.is_live = True
            frame = driver.sim.frame(renderer.painter, driver.alpha, size)
            renderer.draw(frame)
            renderer.present(frame, area_for(frame, game.size, area))
            self._frame = frame
        except Exception as error:
            driver.failed(error)
            if self._frame is None:
                self._frame = Frame(game.size, game.background)
                renderer.draw(self._frame)
            renderer.present(self._frame, area_for(self._frame, game.size, area))
        return self._frame

    def _show_overlay(self, size: Size, area: tuple[int, int, int, int]) -> None:
        scale = max(1, min(size[0] // _LEAST_OVERLAY[0], size[1] // _LEAST_OVERLAY[1]))
        w, h = (max(1, side // scale) for side in size)
        world = self.driver.overlay(Surface((w, h), Rect(*(part / scale for part in area))))
        if world is not None:
            overlay = self._overlay = self._overlay or self._new_overlay()
            frame = overlay.painter.frame([(world, 1)], (w, h), (0, 0, 0, 0))
            overlay.draw(frame)
            overlay.present(frame, (0, size[1] - h * scale, w * scale, h * scale))

    def _fail(self, error: BaseException) -> None:
        if self.error is None:
            self.error = error

    def _ask_for_screenshot(self) -> None:
        self._wants_screenshot = True
