"""Draws what is lit, multiplied or given a material. A game with none of those never loads it."""

from functools import cached_property

from engine.backend.gl import shaders
from engine.backend.gl.api import gl
from engine.backend.gl.light_shaders import lit
from engine.backend.gl.lighting import LightMap
from engine.backend.gl.objects import Program, Resident, Streams
from engine.backend.gl.user_shaders import FIRST_UNIFORM_INPUT, material_program
from engine.render.frame import Batch, Shading

_MOST_PROGRAMS = 256
_LOOKS, _VALUES = 1, 2


class ShadedDrawing:
    """One renderer's variants of its programs, and what they need bound."""

    def __init__(self, streams: Streams, resident: Resident) -> None:
        self._streams, self._resident = streams, resident
        self._programs: dict[tuple[object, ...], Program] = {}

    @cached_property
    def light_map(self) -> LightMap:
        """Made as a lit pane begins, and never amid a batch: making it changes what is bound."""
        return LightMap(self._streams)

    def use_lit(self, vertex: str, fragment: str) -> Program:
        """Use the lit variant of a program."""
        if (program := self._programs.get((vertex, fragment))) is None:
            program = self._kept((vertex, fragment), Program(vertex, lit(fragment)))
        program.use()
        self.light_map.attach(program)
        return program

    def begin_quads(self, batch: Batch, defines: tuple[str, ...], seconds: float) -> Program:
        """Get ready to draw a batch, with the quads' vertex array bound. Then call `end_quads`."""
        shading = batch.shading or Shading()
        # What multiplies the picture finds it lit already.
        is_lit = batch.lit and not shading.multiplies
        defines += ("NORMALS",) * (is_lit and self.light_map.has_normals)
        program = self._quad_program(shading.source, is_lit, defines)
        program.use()
        if is_lit:
            self.light_map.attach(program)
        if shading.values is not None and shading.starts is not None:
            gl.glUniform1f(program["time"], seconds)
            gl.glActiveTexture(gl.GL_TEXTURE0 + _VALUES)
            self._resident.looks(shading.values)
            gl.glActiveTexture(gl.GL_TEXTURE0 + _LOOKS)
            self._streams.fill(shading.starts)
            gl.glVertexAttribPointer(FIRST_UNIFORM_INPUT, 1, gl.GL_FLOAT, False, 0, 0)
            gl.glVertexAttribDivisor(FIRST_UNIFORM_INPUT, 1)
            gl.glEnableVertexAttribArray(FIRST_UNIFORM_INPUT)
        if shading.multiplies:
            gl.glBlendFuncSeparate(
                gl.GL_DST_COLOR, gl.GL_ONE_MINUS_SRC_ALPHA, gl.GL_ZERO, gl.GL_ONE
            )
        return program

    def end_quads(self) -> None:
        """Put back what `begin_quads` changed for a batch that has a `Shading`."""
        gl.glDisableVertexAttribArray(FIRST_UNIFORM_INPUT)
        gl.glBlendFunc(gl.GL_ONE, gl.GL_ONE_MINUS_SRC_ALPHA)

    def _quad_program(self, source: str | None, is_lit: bool, defines: tuple[str, ...]) -> Program:
        if (program := self._programs.get(key := (source, is_lit, defines))) is None:
            fragment = lit(shaders.QUAD_FRAGMENT) if is_lit else shaders.QUAD_FRAGMENT
            if source is None:
                program = Program(shaders.QUAD_VERTEX, fragment, *defines)
            else:
                program = material_program(source, fragment, defines)
            self._kept(key, program).use()
            gl.glUniform1i(program["looks"], _LOOKS)
            gl.glUniform1i(program["hesper_values"], _VALUES)
        return program

    def _kept(self, key: tuple[object, ...], program: Program) -> Program:
        self._programs[key] = program
        if len(self._programs) > _MOST_PROGRAMS:
            self._programs.pop(next(iter(self._programs))).delete()
        return program
