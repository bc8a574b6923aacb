"""Scratch textures of half floats, for light that may pass 1 and for distances."""

from engine.backend.gl.api import gl
from engine.backend.gl.objects import check_memory, generate, new_texture
from engine.core.errors import HesperError

_STEP = 64


class FloatTarget:
    """Textures that are drawn into together. They only grow, as panes take turns at them.

    Each stays bound to a texture unit of its own, whenever `bind` has last been called.
    """

    def __init__(self, *units: int) -> None:
        self.size = (0, 0)
        self._units, self._textures = units, []
        for unit in units:
            gl.glActiveTexture(gl.GL_TEXTURE0 + unit)
            self._textures.append(new_texture(gl.GL_TEXTURE_2D, smooth=True))
        self._framebuffer = generate(gl.glGenFramebuffers)

    def bind(self, w: int, h: int) -> None:
        """Clear them, and draw into their top left corners from now on."""
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, self._framebuffer)
        for unit, texture in zip(self._units, self._textures, strict=True):
            gl.glActiveTexture(gl.GL_TEXTURE0 + unit)
            gl.glBindTexture(gl.GL_TEXTURE_2D, texture)
        if w > self.size[0] or h > self.size[1]:
            self._grow(max(w + -w % _STEP, self.size[0]), max(h + -h % _STEP, self.size[1]))
        gl.glViewport(0, 0, w, h)
        gl.glClearColor(0, 0, 0, 0)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT)

    def _grow(self, w: int, h: int) -> None:
        places = [gl.GL_COLOR_ATTACHMENT0 + index for index in range(len(self._units))]
        flat = gl.GL_TEXTURE_2D
        for place, unit, texture in zip(places, self._units, self._textures, strict=True):
            gl.glActiveTexture(gl.GL_TEXTURE0 + unit)
            gl.glTexImage2D(flat, 0, gl.GL_RGBA16F, w, h, 0, gl.GL_RGBA, gl.GL_HALF_FLOAT, None)
            gl.glFramebufferTexture2D(gl.GL_FRAMEBUFFER, place, flat, texture, 0)
        gl.glDrawBuffers(len(places), (gl.GLenum * len(places))(*places))
        check_memory(8 * w * h * len(places), "the lights and effects")
        if gl.glCheckFramebufferStatus(gl.GL_FRAMEBUFFER) != gl.GL_FRAMEBUFFER_COMPLETE:
            raise HesperError("Lights and blurs need a GPU that can draw into half floats.")
        self.size = w, h
