"""Draws frames with what OpenGL 3.3 and WebGL 2 share: in a window, offscreen or in a page."""

from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from engine.backend.gl import shaders
from engine.backend.gl.api import gl
from engine.backend.gl.figures import FigureRenderer
from engine.backend.gl.objects import (
    Program,
    Resident,
    Streams,
    Target,
    check_memory,
    delete,
    generate,
    largest_texture,
    new_texture,
)
from engine.core.errors import HesperError
from engine.render.frame import Batch, Figures, Frame, Pane, Rgba, Triangles
from engine.render.painter import Painter

if TYPE_CHECKING:
    from PIL.Image import Image

    from engine.backend.gl.effects import EffectChain
    from engine.backend.gl.shading import ShadedDrawing

_LOOK, _TINT = 2, 6
# The type and the default value of each input of the quad shader, by location.
_INPUTS = (
    (np.float32, 0), (np.float32, 0), (np.uint32, 0), (np.float32, 0), (np.float32, 1),
    (np.float32, 1), (np.uint8, 1), (np.float32, 0), (np.float32, 0),
)  # fmt: skip
_TYPES = [np.dtype(kind) for kind, _ in _INPUTS]


class Renderer:
    """A painter and the GL objects that show its frames. Its GL context must be current."""

    _last_drawn: ClassVar[object] = None

    def __init__(self) -> None:
        self.painter = Painter()
        self.painter.atlas.largest_side = largest_texture()
        self.resident = Resident()
        self.draw_calls = 0
        self._picture, self._coarse, self._enlarged = Target(), Target(), Target()
        self._quad_programs: dict[tuple[str, ...], Program] = {}
        self._figures: FigureRenderer | None = None
        self._density, self._viewport = 1.0, (1, 1)
        """Those of the pane that is being drawn; the viewport is in real pixels."""
        self._seconds = 0.0
        self._plain: Program | None = None
        self._flat: Program | None = None
        self._quads, self._triangles, self._bare = (generate(gl.glGenVertexArrays) for _ in "123")
        self._streams = Streams()
        self._atlas_texture = 0
        self._in_use: list[int] | None = None
        """The inputs that are columns, if the rest are known to have their defaults."""
        gl.glBindVertexArray(self._quads)
        for location in range(len(_INPUTS)):
            gl.glVertexAttribDivisor(location, 1)

    def draw(self, frame: Frame) -> None:
        """Draw the frame at its own resolution."""
        self.draw_calls, self._seconds = 0, frame.seconds
        if Renderer._last_drawn is not self._streams:
            # Constants belong to the context, and another renderer's arrays leave them undefined.
            Renderer._last_drawn, self._in_use = self._streams, None
        self.resident.sweep()
        self._streams.next_frame()
        self._upload_atlas()
        if frame.coarse:
            self._coarse.bind(frame.size)
            _clear(frame.background)
            self._draw_panes(frame.panes[: frame.coarse], 1, self._coarse)
            self._picture.bind(frame.resolution)
            self._enlarge(self._coarse, (0, 0, *frame.resolution), upward=1)
        else:
            self._picture.bind(frame.resolution)
            _clear(frame.background)
        self._draw_panes(frame.panes[frame.coarse :], frame.density, self._picture)

    def present(self, frame: Frame, area: tuple[int, int, int, int]) -> None:
        """Scale the drawn frame, through its effect, into an area of the window."""
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, 0)
        _clear((0, 0, 0, 255))
        self._finish(frame, area, None)

    def screenshot(self, frame: Frame, scale: float | None = None) -> "Image":
        """The drawn frame; with a scale, as a window that many times its size shows it."""
        from PIL import Image

        target = self._picture
        if scale is not None:
            w, h = (max(1, round(side * scale)) for side in frame.size)
            target, size = self._enlarged, (w, h)
            target.bind(size)
            self._finish(frame, (0, 0, *size), target)
        pixels = target.read().tobytes()
        if frame.background[3] == 255:
            return Image.frombytes("RGB", target.size, pixels, "raw", "RGBX")
        return Image.frombytes("RGBa", target.size, pixels).convert("RGBA")

    def effect(self, source: str) -> Program:
        """The compiled form of an effect. It raises if the source is wrong."""
        return self._effects.program(source)

    @cached_property
    def _effects(self) -> "EffectChain":
        from engine.backend.gl.effects import EffectChain

        return EffectChain()

    @cached_property
    def _shaded(self) -> "ShadedDrawing":
        from engine.backend.gl.shading import ShadedDrawing

        return ShadedDrawing(self._streams, self.resident)

    def _finish(self, frame: Frame, area: tuple[int, int, int, int], into: Target | None) -> None:
        if frame.effects:
            gl.glBindVertexArray(self._bare)
            atlas = self._atlas_texture, self.painter.atlas.smooth
            self._effects.run(frame, self._picture.texture, atlas, into, area)
        else:
            self._enlarge(self._picture, area, upward=1 if into else -1)

    def _enlarge(self, source: Target, area: tuple[int, int, int, int], upward: int) -> None:
        fragment = shaders.PRESENT_FRAGMENT + shaders.NO_EFFECT
        self._plain = program = self._plain or Program(shaders.PRESENT_VERTEX, fragment)
        program.use()
        gl.glViewport(*area)
        gl.glUniform1f(program["upward"], upward)
        gl.glUniform2f(program["output_size"], *area[2:])
        gl.glBindTexture(gl.GL_TEXTURE_2D, source.texture)
        gl.glBindVertexArray(self._bare)
        gl.glDrawArrays(gl.GL_TRIANGLE_STRIP, 0, 4)

    def _upload_atlas(self) -> None:
        atlas, target = self.painter.atlas, gl.GL_TEXTURE_2D_ARRAY
        layout = gl.GL_RGBA, gl.GL_UNSIGNED_BYTE
        resized, uploads = atlas.take_uploads()
        if resized:
            delete(gl.glDeleteTextures, self._atlas_texture)
            self._atlas_texture = new_texture(target, atlas.smooth)
            size = atlas.width, atlas.height, atlas.pages
            gl.glTexImage3D(target, 0, gl.GL_RGBA8, *size, 0, *layout, None)
            try:
                check_memory(atlas.nbytes, "the images")
            except HesperError:
                atlas.lose_texture()
                raise
        gl.glBindTexture(target, self._atlas_texture)
        for x, y, page, pixels in uploads:
            pixels = np.ascontiguousarray(pixels)
            h, w = pixels.shape[:2]
            gl.glTexSubImage3D(target, 0, x, y, page, w, h, 1, *layout, pixels.ctypes.data)

    def _draw_panes(self, panes: list[Pane], density: float, target: Target) -> None:
        self._density = density
        gl.glActiveTexture(gl.GL_TEXTURE1)
        gl.glEnable(gl.GL_BLEND)
        gl.glBlendFunc(gl.GL_ONE, gl.GL_ONE_MINUS_SRC_ALPHA)
        try:
            for pane in panes:
                if pane.batches or pane.background:
                    self._draw_pane(pane, target)
        finally:
            gl.glDisable(gl.GL_BLEND)
            gl.glActiveTexture(gl.GL_TEXTURE0)

    def _draw_pane(self, pane: Pane, target: Target) -> None:
        x, y, w, h = map(int, pane.area)
        if (density := self._density) != 1:
            x, y, right, bottom = (round(edge * density) for edge in (x, y, x + w, y + h))
            w, h = max(1, right - x), max(1, bottom - y)
        if pane.lighting:
            light_map, atlas = self._shaded.light_map, self.painter.atlas
            self.draw_calls += light_map.draw(pane.lighting, atlas, (x, y, w, h), density)
            gl.glActiveTexture(gl.GL_TEXTURE1)
            target.bind(target.size)
        gl.glViewport(x, y, w, h)
        self._viewport = w, h
        if pane.background:
            cover = np.array([(0, 0), (2 * w, 0), (0, 2 * h)], np.float32)
            colours = np.array([pane.background] * 3, np.uint8)
            self._draw_triangles(Triangles(cover, colours, lit=bool(pane.lighting)), w, h)
        for batch in pane.batches:
            if isinstance(batch, Triangles):
                self._draw_triangles(batch, w / density, h / density)
            elif isinstance(batch, Figures):
                self._figures = self._figures or FigureRenderer(self._streams)
                self._figures.draw(batch, self._viewport, self._shaded if batch.lit else None)
                self.draw_calls += 1
            elif len(batch.x):
                self._draw_quads(batch)

    def _draw_quads(self, batch: Batch) -> None:
        lens, density, (w, h) = batch.lens, self._density, self._viewport
        defines: tuple[str, ...] = ("CLIP",) * batch.looks.clipped
        if self.painter.atlas.smooth:
            defines += ("SMOOTH",)
        elif lens.zoom < 1 or batch.looks.shrunk:
            defines += ("SHRUNK",)
        gl.glBindVertexArray(self._quads)
        if batch.lit or batch.shading:
            program = self._shaded.begin_quads(batch, defines, self._seconds)
        else:
            program = self._quad_program(defines)
            program.use()
        edges = 1 if batch.seamless else 2 * bool(batch.gapless and lens.zoom % 1)
        program.give("view", (*lens.origin, w / density, h / density))
        program.give("turn", lens.turn)
        program.give("options", (lens.zoom, batch.lead, batch.projected, edges))
        if defines:
            program.give("density", (density,))
        self.resident.looks(batch.looks)
        self._give_columns(batch)
        gl.glDrawArraysInstanced(gl.GL_TRIANGLE_STRIP, 0, 4, len(batch.x))
        if batch.wraps:
            # The GPU finds the few that cross an edge far sooner than numpy would.
            for axes in (1, 0), (0, 1), (1, 1):
                gl.glUniform2f(program["across"], *axes)
                gl.glDrawArraysInstanced(gl.GL_TRIANGLE_STRIP, 0, 4, len(batch.x))
            gl.glUniform2f(program["across"], 0, 0)
            self.draw_calls += 3
        if batch.shading:
            self._shaded.end_quads()
        self.draw_calls += 1

    def _give_columns(self, batch: Batch) -> None:
        vx, vy = batch.velocity or (None, None)
        columns = batch.x, batch.y, batch.look, batch.degrees, batch.scale, batch.alpha, batch.tint
        in_use, locations, streamed = [], [], []
        for location, column in enumerate((*columns, vx, vy)):
            if column is None:
                continue
            in_use.append(location)
            if column.dtype != _TYPES[location]:
                column = column.astype(_TYPES[location])
            if column.flags.writeable:
                locations.append(location)
                streamed.append(column)
            else:
                self.resident.column(column)
                _point_at(location, 0)
        if streamed:
            self._streams.fill(*streamed)
            for at, location in enumerate(locations):
                _point_at(location, at * streamed[0].nbytes)
        if in_use != self._in_use:
            changed = range(len(_INPUTS)) if self._in_use is None else {*in_use} ^ {*self._in_use}
            for location in changed:
                _switch_input(location, location in in_use)
            self._in_use = in_use

    def _quad_program(self, defines: tuple[str, ...]) -> Program:
        if defines not in self._quad_programs:
            program = Program(shaders.QUAD_VERTEX, shaders.QUAD_FRAGMENT, *defines)
            program.use()
            gl.glUniform1i(program["looks"], 1)
            self._quad_programs[defines] = program
        return self._quad_programs[defines]

    def _draw_triangles(self, triangles: Triangles, w: float, h: float) -> None:
        if triangles.lit:
            program = self._shaded.use_lit(shaders.FLAT_VERTEX, shaders.FLAT_FRAGMENT)
        else:
            self._flat = program = self._flat or Program(shaders.FLAT_VERTEX, shaders.FLAT_FRAGMENT)
            program.use()
        program.give("view", (0, 0, w, h))
        gl.glBindVertexArray(self._triangles)
        self._streams.fill(triangles.xy.astype(np.float32, copy=False))
        gl.glVertexAttribPointer(0, 2, gl.GL_FLOAT, False, 0, 0)
        self._streams.fill(triangles.colour)
        gl.glVertexAttribPointer(1, 4, gl.GL_UNSIGNED_BYTE, True, 0, 0)
        gl.glEnableVertexAttribArray(0)
        gl.glEnableVertexAttribArray(1)
        gl.glDrawArrays(gl.GL_TRIANGLES, 0, triangles.xy.size // 2)
        self.draw_calls += 1


def _point_at(location: int, offset: int) -> None:
    if location == _LOOK:
        gl.glVertexAttribIPointer(location, 1, gl.GL_UNSIGNED_INT, 0, offset)
    elif location == _TINT:
        gl.glVertexAttribPointer(location, 4, gl.GL_UNSIGNED_BYTE, True, 0, offset)
    else:
        gl.glVertexAttribPointer(location, 1, gl.GL_FLOAT, False, 0, offset)


def _switch_input(location: int, is_column: bool) -> None:
    if is_column:
        gl.glEnableVertexAttribArray(location)
    else:
        gl.glDisableVertexAttribArray(location)
        constant = gl.glVertexAttribI4ui if location == _LOOK else gl.glVertexAttrib4f
        constant(location, *[_INPUTS[location][1]] * 4)


def _clear(colour: Rgba) -> None:
    r, g, b, a = colour[0] / 255, colour[1] / 255, colour[2] / 255, colour[3] / 255
    gl.glClearColor(r * a, g * a, b * a, a)
    gl.glClear(gl.GL_COLOR_BUFFER_BIT)
