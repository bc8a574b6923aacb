"""The Material component: a fragment shader for one sprite."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from engine.assets.colour import Colour, rgba
from engine.assets.images.image import Image
from engine.assets.images.shaded import Shaded
from engine.assets.images.shader_source import load_source
from engine.assets.shading import MATERIALS
from engine.core.errors import BadValue
from engine.core.systems import COMPANIONS
from engine.features.drawing.sprite import Sprite

_MOST_SWAPS = 256

_OUTLINE = """
uniform Colour colour;
uniform float width;
#pragma margin(width)

vec4 material(vec2 uv) {
    vec4 own = pixel(uv);
    if (own.a == 1.0) return own;
    // Ring after ring, so that no line of one pixel is stepped over. The first has no diagonals.
    float near = 0.0;
    for (float ring = 1.0; ring < min(width, 16.0) + 1.0 && near < 1.0; ring++) {
        float taps = ring == 1.0 ? 4.0 : 8.0 * ring, share = min(width + 1.0 - ring, 1.0);
        for (float tap = 0.0; tap < taps; tap++) {
            float turn = 6.2831853 * tap / taps;
            near = max(near, share * pixel(uv + vec2(cos(turn), sin(turn)) * ring / size).a);
        }
    }
    float rim = near * colour.a * (1.0 - own.a), alpha = own.a + rim;
    return vec4((own.rgb * own.a + colour.rgb * rim) / max(alpha, 0.0001), alpha);
}
"""

_DISSOLVE = """
uniform float amount, grain;
uniform Colour edge;

float chance(vec2 cell) {
    uvec2 bits = uvec2(ivec2(cell) + 64) * uvec2(1597334677u, 3812015801u);
    return float((bits.x ^ bits.y) * 1597334677u >> 8u) / 16777216.0;
}

float blotches(vec2 at) {
    vec2 cell = floor(at), part = smoothstep(0.0, 1.0, at - cell);
    return mix(mix(chance(cell), chance(cell + vec2(1.0, 0.0)), part.x),
               mix(chance(cell + vec2(0.0, 1.0)), chance(cell + 1.0), part.x), part.y);
}

vec4 material(vec2 uv) {
    vec4 own = pixel(uv);
    vec2 at = (floor(uv * size) + 0.5) / max(grain, 1.0);
    float left = 0.7 * blotches(at) + 0.3 * blotches(at * 2.3) - (amount * 1.12 - 0.12);
    return vec4(mix(own.rgb, edge.rgb, left < 0.12 ? edge.a : 0.0), left > 0.0 ? own.a : 0.0);
}
"""

_PALETTE = """
uniform Image swaps;
uniform float amount;

vec4 swapped(vec2 at) {
    vec4 own = pixel(image, (floor(at) + 0.5) / size);
    vec4 colour = own;
    float count = size_of(swaps).x;
    for (float swap = 0.5; swap < count; swap++) {
        if (distance(own.rgb, pixel(swaps, vec2(swap / count, 0.25)).rgb) * own.a < 0.0035) {
            vec4 other = pixel(swaps, vec2(swap / count, 0.75));
            colour = mix(own, vec4(other.rgb, other.a * own.a), amount);
        }
    }
    return vec4(colour.rgb, 1.0) * colour.a;
}

vec4 material(vec2 uv) {
    // Smooth art blends colours only after they are swapped, or none would match.
    vec2 at = uv * size - 0.5, part = fract(at);
    vec4 colour = !filtered ? swapped(uv * size + 0.002) : mix(
        mix(swapped(at), swapped(at + vec2(1.0, 0.0)), part.x),
        mix(swapped(at + vec2(0.0, 1.0)), swapped(at + 1.0), part.x), part.y);
    return vec4(colour.rgb / max(colour.a, 0.0001), colour.a);
}
"""


@dataclass(slots=True, init=False)
class Material(Shaded):
    """Draws the entity's Sprite through GLSL 330 that defines `vec4 material(vec2 uv)`.

    uv runs from (0, 0) at the image's top left to (1, 1). The source may use `pixel(uv)`, `size`
    (the image's, in pixels) and `time` (in seconds). Keywords set its uniforms, which can then be
    written and tweened like fields: `Material(source, glow=0.5).glow`.
    """

    source: str = field(repr=False)
    uniforms: dict[str, Any] = field(default_factory=dict)

    def __init__(
        self, source: str, uniforms: Mapping[str, Any] | None = None, **values: Any
    ) -> None:
        self._start(source, "material", {**(uniforms or {}), **values})

    @classmethod
    def load(cls, path: str | os.PathLike[str], **values: Any) -> "Material":
        """The material in a UTF-8 file."""
        return load_source(path, cls, lambda source, _: cls(source, values))

    @classmethod
    def outline(cls, colour: Colour = "white", width: float = 1) -> "Material":
        """A line around what the image shows, `width` of its pixels thick, up to 16."""
        return cls(_OUTLINE, colour=colour, width=width)

    @classmethod
    def dissolve(cls, amount: float = 0, edge: Colour = "orange", grain: float = 4) -> "Material":
        """Burns away as `amount` goes from 0 to 1, in blotches about `grain` pixels wide."""
        return cls(_DISSOLVE, amount=amount, edge=edge, grain=grain)

    @classmethod
    def palette(cls, swaps: Mapping[Colour, Colour], amount: float = 1) -> "Material":
        """Shows each key's colour as its value, or `amount` of the way there."""
        if not isinstance(swaps, Mapping) or not 0 < len(swaps) <= _MOST_SWAPS:
            raise BadValue(f"A palette swaps 1 to {_MOST_SWAPS} colours, as in {{'red': 'blue'}}.")
        rows = [[(*rgba(old)[:3], 255) for old in swaps], [rgba(new) for new in swaps.values()]]
        return cls(_PALETTE, swaps=Image.from_array(rows), amount=amount)


COMPANIONS[Material] = Sprite
MATERIALS.add(Material)
