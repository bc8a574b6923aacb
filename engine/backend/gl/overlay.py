"""Draws what tools show over a game: finer than its pixels, and outside its effect."""

from pyglet import gl

from engine.backend.gl.renderer import Renderer
from engine.core.rect import Rect
from engine.render.frame import Frame
from engine.runtime.live.driver import Driver, Surface

_LEAST_SIZE = 320, 360
"""Text is enlarged as far as leaves this much room."""


class _Glass(Renderer):
    """A renderer whose picture is blended over what the window already shows."""

    def present(self, frame: Frame, area: tuple[int, int, int, int]) -> None:
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, 0)
        gl.glEnable(gl.GL_BLEND)
        gl.glBlendFunc(gl.GL_ONE, gl.GL_ONE_MINUS_SRC_ALPHA)
        self._enlarge(frame, area, upward=-1)
        gl.glDisable(gl.GL_BLEND)


class OverlayLayer:
    """Shows a driver's overlay. It makes no GL object until there is one."""

    def __init__(self) -> None:
        self._glass: _Glass | None = None

    def show(
        self, driver: Driver, window: tuple[int, int], area: tuple[int, int, int, int]
    ) -> None:
        """Draw over a window of that size, in which the game fills `area`."""
        scale = max(1, min(window[0] // _LEAST_SIZE[0], window[1] // _LEAST_SIZE[1]))
        w, h = (max(1, side // scale) for side in window)
        world = driver.overlay(Surface((w, h), Rect(*(part / scale for part in area))))
        if world is not None:
            self._glass = self._glass or _Glass()
            frame = self._glass.painter.frame([(world, 1)], (w, h), (0, 0, 0, 0))
            self._glass.draw(frame)
            self._glass.present(frame, (0, window[1] - h * scale, w * scale, h * scale))
