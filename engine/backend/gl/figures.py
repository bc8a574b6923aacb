"""Draws the antialiased shapes of a smooth game."""

from typing import TYPE_CHECKING

from engine.backend.gl.api import gl
from engine.backend.gl.objects import Program, Streams, generate
from engine.backend.gl.shaders import EDGE_COVERAGE
from engine.render.frame import Figures

if TYPE_CHECKING:
    from engine.backend.gl.shading import ShadedDrawing

_VERTEX = """
layout(location = 0) in vec4 box;   // centre, half size
layout(location = 1) in vec4 form;  // direction, radius, border
layout(location = 2) in vec4 tint;
uniform vec2 viewport;
out vec2 local;
flat out vec4 sizes;                // half size, radius, border
flat out vec4 colour;
flat out float abutting;

void main() {
    local = (vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0) * (box.zw + 0.5);
    vec2 pixel = box.xy + mat2(form.x, form.y, -form.y, form.x) * local;
    gl_Position = vec4(pixel / viewport * 2.0 - 1.0, 0.0, 1.0);
    sizes = vec4(box.zw, form.zw);
    colour = vec4(tint.rgb, 1.0) * tint.a;
    abutting = float(tint.a == 1.0 && form.w == 0.0 && min(box.z, box.w) >= 1.0);
}
"""

_FRAGMENT = """
in vec2 local;
flat in vec4 sizes;
flat in vec4 colour;
flat in float abutting;
out vec4 result;

float covered(vec2 reach, float radius) {
    vec2 inside = reach - abs(local), thinnest = clamp(2.0 * reach, 0.0, 1.0);
    if (sizes.z == 0.0) {
        vec2 share = min(edge_coverage(inside, abutting), thinnest);
        return share.x * share.y;
    }
    vec2 past = radius - inside;
    float depth = radius - length(max(past, 0.0)) - min(max(past.x, past.y), 0.0);
    return clamp(depth + 0.5, 0.0, thinnest.x * thinnest.y);
}

void main() {
    float share = covered(sizes.xy, sizes.z);
    if (sizes.w > 0.0) share -= covered(sizes.xy - sizes.w, max(sizes.z - sizes.w, 0.0));
    result = colour * max(share, 0.0);
}
"""


class FigureRenderer:
    """The program and the inputs for `Figures`."""

    def __init__(self, streams: Streams) -> None:
        self._streams, self._program = streams, Program(_VERTEX, EDGE_COVERAGE + _FRAGMENT)
        self._inputs = generate(gl.glGenVertexArrays)
        gl.glBindVertexArray(self._inputs)
        for location in range(3):
            gl.glVertexAttribDivisor(location, 1)
            gl.glEnableVertexAttribArray(location)

    def draw(
        self, figures: Figures, viewport: tuple[int, int], lit_by: "ShadedDrawing | None"
    ) -> None:
        """Draw them into a pane of that many real pixels."""
        program = lit_by.use_lit(_VERTEX, EDGE_COVERAGE + _FRAGMENT) if lit_by else self._program
        program.use()
        gl.glUniform2f(program["viewport"], *viewport)
        gl.glBindVertexArray(self._inputs)
        self._streams.fill(figures.boxes)
        gl.glVertexAttribPointer(0, 4, gl.GL_FLOAT, False, 32, 0)
        gl.glVertexAttribPointer(1, 4, gl.GL_FLOAT, False, 32, 16)
        self._streams.fill(figures.colour)
        gl.glVertexAttribPointer(2, 4, gl.GL_UNSIGNED_BYTE, True, 0, 0)
        gl.glDrawArraysInstanced(gl.GL_TRIANGLE_STRIP, 0, 4, len(figures.boxes))
