"""Works out the light on each pixel of a pane, which lit batches are then multiplied by.

It takes three draws, however many lights and occluders there are. The occluders are painted into
a map; each light marches its rays through that map, into one row of a texture; and each light is
added to the light map, less the shadows that its row tells of.
"""

from math import ceil, sqrt
from weakref import WeakKeyDictionary

import numpy as np

from engine.backend.gl import light_shaders as glsl
from engine.backend.gl.api import gl
from engine.backend.gl.float_target import FloatTarget
from engine.backend.gl.objects import Program, Streams, check_memory, delete, generate, new_texture
from engine.render.atlas import Atlas, Region
from engine.render.frame import Column, Lighting
from engine.render.lights import MOST_SHADOWS

_LIGHT, _FROM_RIGHT, _FROM_BELOW, _NORMALS, _OCCLUDERS, _RAYS = range(3, 9)
_SAMPLERS = {
    "hesper_light": _LIGHT,
    "hesper_from_right": _FROM_RIGHT,
    "hesper_from_below": _FROM_BELOW,
    "hesper_normals": _NORMALS,
}
# Light changes slowly from pixel to pixel, so a 4K window gains nothing from a finer map.
_MOST_PIXELS = 1280 * 800


class LightMap:
    """One renderer's passes. The atlas must be bound to texture unit 0."""

    def __init__(self, streams: Streams) -> None:
        self._streams, self._normals = streams, _NormalAtlas()
        self._flat, self._sloped = (
            FloatTarget(_LIGHT),
            FloatTarget(_LIGHT, _FROM_RIGHT, _FROM_BELOW),
        )
        self._occluders, self._rays = FloatTarget(_OCCLUDERS), FloatTarget(_RAYS)
        self._programs: dict[tuple[str, ...], Program] = {}
        self._to_map, self._map_end = (0.0, 0.0, 0.0, 0.0), (0.0, 0.0)
        self._ambient, self.has_normals = (1.0, 1.0, 1.0), False
        self._given: WeakKeyDictionary[Program, object] = WeakKeyDictionary()
        self._rows = generate(gl.glGenVertexArrays)
        gl.glBindVertexArray(self._rows)
        for location in range(glsl.FIRST_INPUT, glsl.FIRST_INPUT + 4):
            gl.glEnableVertexAttribArray(location)
            gl.glVertexAttribDivisor(location, 1)

    def draw(
        self, lighting: Lighting, atlas: Atlas, viewport: tuple[int, int, int, int], density: float
    ) -> int:
        """Fill it for a pane that covers those pixels of its target. Returns the draws made.

        It leaves another target bound, and another texture unit active.
        """
        x, y, w, h = viewport
        fineness = min(1, sqrt(_MOST_PIXELS / max(w * h, 1))) if len(lighting.lights) else 0
        across, down = max(ceil(w * fineness), 1), max(ceil(h * fineness), 1)
        scale_x, scale_y = across / max(w, 1), down / max(h, 1)
        self._to_map = scale_x, scale_y, -x * scale_x, -y * scale_y
        self._map_end, self._ambient = (across - 0.5, down - 0.5), lighting.ambient
        gl.glBindVertexArray(self._rows)
        if shadowed := len(lighting.occluders) > 0:
            self._cast_rays(lighting)
        self.has_normals = sloped = bool(lighting.normals)
        if sloped:
            self._normals.bind(atlas, lighting.normals)
        (self._sloped if sloped else self._flat).bind(across, down)
        if not len(lighting.lights):
            return 0
        program = self._use(glsl.SHINE_VERTEX, glsl.SHINE_FRAGMENT, *["NORMALS"] * sloped)
        gl.glUniform1i(program["rays"], _RAYS)
        gl.glUniform1i(program["occluders"], _OCCLUDERS)
        gl.glUniform3f(program["map"], lighting.map_scale, *lighting.map_size)
        gl.glUniform4f(program["axes"], *lighting.axes)
        gl.glUniform4f(program["place"], *lighting.place, w / density, h / density)
        gl.glBlendFunc(gl.GL_ONE, gl.GL_ONE)
        self._draw_rows(lighting.lights)
        gl.glBlendFunc(gl.GL_ONE, gl.GL_ONE_MINUS_SRC_ALPHA)
        return 1 + 2 * shadowed

    def attach(self, program: Program) -> None:
        """Give the current program, whose fragment shader came from `lit`, the latest light."""
        values = self._to_map, self._map_end, self._ambient
        if self._given.get(program) == values:
            return
        self._given[program] = values
        for name, unit in _SAMPLERS.items():
            gl.glUniform1i(program[name], unit)
        gl.glUniform4f(program["hesper_to_map"], *self._to_map)
        gl.glUniform2f(program["hesper_map_end"], *self._map_end)
        gl.glUniform3f(program["hesper_ambient"], *self._ambient)

    def _cast_rays(self, lighting: Lighting) -> None:
        gl.glDisable(gl.GL_BLEND)
        self._occluders.bind(*lighting.map_size)
        program = self._use(glsl.OCCLUDER_VERTEX, glsl.OCCLUDER_FRAGMENT)
        gl.glUniform3f(program["map"], lighting.map_scale, *lighting.map_size)
        self._draw_rows(lighting.occluders)
        rows = min(len(lighting.lights), MOST_SHADOWS)
        self._rays.bind(glsl.RAYS, rows)
        program = self._use(glsl.RAY_VERTEX, glsl.RAY_FRAGMENT)
        gl.glUniform1i(program["occluders"], _OCCLUDERS)
        gl.glUniform3f(program["map"], lighting.map_scale, *lighting.map_size)
        gl.glUniform1f(program["rows"], rows)
        self._draw_rows(lighting.lights)
        gl.glEnable(gl.GL_BLEND)

    def _use(self, *parts: str) -> Program:
        if parts not in self._programs:
            self._programs[parts] = Program(*parts)
        self._programs[parts].use()
        return self._programs[parts]

    def _draw_rows(self, rows: Column) -> None:
        self._streams.fill(rows)
        for part in range(4):
            gl.glVertexAttribPointer(glsl.FIRST_INPUT + part, 4, gl.GL_FLOAT, False, 64, 16 * part)
        gl.glDrawArraysInstanced(gl.GL_TRIANGLE_STRIP, 0, 4, len(rows))


class _NormalAtlas:
    """A twin of the atlas, with each image's normal map in the image's place. The rest is clear."""

    def __init__(self) -> None:
        self._texture, self._size = 0, (0, 0, 0)
        self._held: dict[Region, Column] = {}

    def bind(self, atlas: Atlas, normals: dict[Region, Column]) -> None:
        target = gl.GL_TEXTURE_2D_ARRAY
        gl.glActiveTexture(gl.GL_TEXTURE0 + _NORMALS)
        if (size := (atlas.width, atlas.height, atlas.pages)) != self._size:
            delete(gl.glDeleteTextures, self._texture)
            self._texture, self._held = new_texture(target, smooth=True), {}
            clear, layout = np.zeros(4 * np.prod(size), np.uint8), (gl.GL_RGBA, gl.GL_UNSIGNED_BYTE)
            gl.glTexImage3D(target, 0, gl.GL_RGBA8, *size, 0, *layout, clear.ctypes.data)
            check_memory(clear.nbytes, "the normal maps")
            self._size = size
        gl.glBindTexture(target, self._texture)
        if normals is self._held:
            return
        for region in self._held.keys() - normals.keys():
            _upload(region, np.zeros_like(self._held[region]))
        for region, pixels in normals.items():
            if self._held.get(region) is not pixels:
                _upload(region, pixels)
        self._held = normals


def _upload(region: Region, pixels: Column) -> None:
    pixels, layout = np.ascontiguousarray(pixels), (gl.GL_RGBA, gl.GL_UNSIGNED_BYTE)
    place = region.x, region.y, region.page, region.w, region.h, 1
    gl.glTexSubImage3D(gl.GL_TEXTURE_2D_ARRAY, 0, *place, *layout, pixels.ctypes.data)
