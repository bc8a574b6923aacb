"""Runs a chain of effects over the finished picture. A game with none never loads it."""

from math import ceil, log2

from engine.assets.images.shader_source import read_source
from engine.backend.gl import shaders
from engine.backend.gl.api import gl
from engine.backend.gl.objects import Program, Target
from engine.backend.gl.user_shaders import effect_program
from engine.render.frame import Frame, Shader

Area = tuple[int, int, int, int]

_MOST_EFFECTS = 32
_BLURRED, _ATLAS = 9, 10
_TAPS = 12

_BLUR = f"""
uniform sampler2D frame;
uniform vec3 along;  // from one tap to the next, and the mipmap that has about that spacing
in vec2 picture_uv;
out vec4 result;

void main() {{
    result = vec4(0.0);
    float weights = 0.0;
    for (float tap = -{_TAPS}.0; tap <= {_TAPS}.0; tap++) {{
        float far = tap / {_TAPS}.0, weight = exp(-4.5 * far * far);
        result += weight * textureLod(frame, picture_uv + along.xy * tap, along.z);
        weights += weight;
    }}
    result /= weights;
}}
"""


class EffectChain:
    """One renderer's effects, and the pictures that pass between them."""

    def __init__(self) -> None:
        self._programs: dict[tuple[str, str, bool], Program] = {}
        self._between = Target(), Target()
        self._to_blur, self._half_blurred, self._blurred = Target(), Target(), Target()
        self._blur: Program | None = None

    def program(self, source: str, entry: str = "effect", smooth: bool = False) -> Program:
        """The compiled form of one of an effect's functions. It raises if the source is wrong."""
        if (key := (source, entry, smooth)) not in self._programs:
            self._programs[key] = effect_program(*key)
            if len(self._programs) > _MOST_EFFECTS:
                self._programs.pop(next(iter(self._programs))).delete()
        return self._programs[key]

    def run(
        self, frame: Frame, picture: int, atlas: tuple[int, bool], into: Target | None, area: Area
    ) -> None:
        """Draw a texture through the frame's effects, into an area of a target or of the screen.

        `atlas` is that texture, and whether it is smooth. A vertex array must be bound.
        """
        _bind(_ATLAS, atlas[0], gl.GL_TEXTURE_2D_ARRAY)
        size = area[2:]
        for index, effect in enumerate(frame.effects, 1 - len(frame.effects)):
            if "blur" in read_source(effect.source).pragmas:
                self._blur_for(effect, frame, picture, atlas[1])
            target = self._between[index % 2] if index else into
            if target:
                target.bind(size)
            else:
                gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, 0)
            program = self._use(effect, "effect", atlas[1], frame, size)
            gl.glUniform1f(program["upward"], 1 if target else -1)
            _draw(picture, (0, 0, *size) if index else area)
            picture = target.texture if target else 0

    def _use(
        self, effect: Shader, entry: str, smooth: bool, frame: Frame, size: tuple[int, int]
    ) -> Program:
        program = self.program(effect.source, entry, smooth)
        program.use()
        gl.glUniform2f(program["size"], *frame.size)
        gl.glUniform2f(program["output_size"], *size)
        gl.glUniform1f(program["time"], frame.seconds)
        gl.glUniform1i(program["hesper_blurred"], _BLURRED)
        gl.glUniform1i(program["hesper_atlas"], _ATLAS)
        if count := len(effect.uniforms) // 16:
            values = (gl.GLfloat * (4 * count)).from_buffer_copy(effect.uniforms)
            gl.glUniform4fv(program["hesper_values"], count, values)
        return program

    def _blur_for(self, effect: Shader, frame: Frame, picture: int, smooth: bool) -> None:
        """Leave the blur of the effect's `to_blur`, or of the picture, where `blurred` reads it."""
        (w, h), flat = frame.size, gl.GL_TEXTURE_2D
        has_own = "to_blur" in read_source(effect.source).functions
        self._to_blur.bind(frame.size)
        program = self._use(effect, "to_blur" if has_own else "pixel", smooth, frame, frame.size)
        gl.glUniform1f(program["upward"], 1)
        _draw(picture, (0, 0, w, h))
        # A wide blur costs no more than a narrow one, as it works on a smaller copy.
        spacing = min(effect.reach, max(w, h)) / _TAPS
        level = log2(max(spacing, 1))
        small = ceil(w / 2 ** int(level)), ceil(h / 2 ** int(level))
        self._half_blurred.bind(small)
        gl.glBindTexture(flat, self._to_blur.texture)
        gl.glTexParameteri(flat, gl.GL_TEXTURE_MIN_FILTER, gl.GL_LINEAR_MIPMAP_LINEAR)
        gl.glGenerateMipmap(flat)
        self._blur = blur = self._blur or Program(shaders.PRESENT_VERTEX, _BLUR)
        blur.use()
        gl.glUniform1f(blur["upward"], 1)
        gl.glUniform3f(blur["along"], spacing / w, 0, level)
        _draw(self._to_blur.texture, (0, 0, *small))
        self._blurred.bind(small)
        gl.glUniform3f(blur["along"], 0, spacing / h, 0)
        _draw(self._half_blurred.texture, (0, 0, *small))
        _bind(_BLURRED, self._blurred.texture, flat)


def _bind(unit: int, texture: int, kind: int) -> None:
    gl.glActiveTexture(gl.GL_TEXTURE0 + unit)
    gl.glBindTexture(kind, texture)
    gl.glActiveTexture(gl.GL_TEXTURE0)


def _draw(texture: int, area: Area) -> None:
    gl.glViewport(*area)
    gl.glBindTexture(gl.GL_TEXTURE_2D, texture)
    gl.glDrawArrays(gl.GL_TRIANGLE_STRIP, 0, 4)
