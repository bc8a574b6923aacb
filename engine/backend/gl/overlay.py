"""Draws what tools show over a game: finer than its pixels, and outside its effect."""

from engine.backend.gl.api import gl
from engine.backend.gl.renderer import Renderer
from engine.render.frame import Frame


class OverlayRenderer(Renderer):
    """A renderer whose picture is blended over what the screen already shows."""

    def present(self, frame: Frame, area: tuple[int, int, int, int]) -> None:
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, 0)
        gl.glEnable(gl.GL_BLEND)
        gl.glBlendFunc(gl.GL_ONE, gl.GL_ONE_MINUS_SRC_ALPHA)
        self._enlarge(self._picture, area, upward=-1)
        gl.glDisable(gl.GL_BLEND)
