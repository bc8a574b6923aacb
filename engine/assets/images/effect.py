"""Fragment shaders that run over the finished picture."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from engine.assets.images.shaded import Shaded
from engine.assets.images.shader_source import load_source
from engine.assets.shading import EFFECTS

_BLOOM = """
uniform float strength, threshold, radius;
#pragma blur(radius)

vec4 to_blur(vec2 uv) {
    vec3 colour = pixel(uv).rgb;
    float brightness = max(colour.r, max(colour.g, colour.b));
    float share = (brightness - threshold) / max(1.0 - threshold, 0.01);
    return vec4(colour * clamp(share, 0.0, 1.0), 1.0);
}

vec4 effect(vec2 uv) {
    vec4 colour = pixel(uv);
    // The glow fills what is left of each channel, so that bright things keep their detail.
    return vec4(1.0 - (1.0 - colour.rgb) * exp(-2.0 * strength * blurred(uv).rgb), colour.a);
}
"""


@dataclass(slots=True, init=False)
class Effect(Shaded):
    """GLSL 330 that defines `vec4 effect(vec2 uv)`, for `Game(effect=...)` or as a component.

    It runs for each pixel of the window, with uv from (0, 0) at the top left to (1, 1). It may use
    `pixel(uv)` (a crisp sample), `frame` (the sampler), `size` (in game pixels), `output_size`
    and `time` (in seconds). Other keywords set its uniforms, which can then be written and
    tweened like fields.
    """

    source: str = field(repr=False)
    name: str = "Effect"
    """What the options screen calls it."""
    on: bool = True
    """Whether it shows. For a Game's first effect, that is until the player chooses otherwise."""
    uniforms: dict[str, Any] = field(default_factory=dict)

    def __init__(
        self,
        source: str,
        name: str = "Effect",
        on: bool = True,
        uniforms: Mapping[str, Any] | None = None,
        **values: Any,
    ) -> None:
        self._start(source, "effect", {**(uniforms or {}), **values})
        self.name, self.on = name, on

    def __hash__(self) -> int:
        return hash(self.source)

    @classmethod
    def load(
        cls, path: str | os.PathLike[str], name: str | None = None, on: bool = True, **values: Any
    ) -> "Effect":
        """The effect in a UTF-8 file. Without a `name`, it is named after the file."""
        return load_source(
            path, cls, lambda text, file: cls(text, name or _name_of(file), on, values)
        )

    @classmethod
    def bloom(cls, strength: float = 1, threshold: float = 0.6, radius: float = 16) -> "Effect":
        """A glow of `radius` game pixels around whatever is brighter than `threshold`, of 1."""
        return cls(_BLOOM, "Bloom", strength=strength, threshold=threshold, radius=radius)


EFFECTS.add(Effect)


def _name_of(file: Path) -> str:
    return file.stem.replace("_", " ").capitalize()


CRT = Effect(
    """
vec3 light(vec2 uv) {
    vec3 colour = pixel(clamp(uv, 0.5 / size, 1.0 - 0.5 / size)).rgb;
    return colour * colour;
}

vec4 effect(vec2 uv) {
    vec2 unit = 1.0 / size;
    vec2 smear = vec2(0.35 * unit.x, 0.0);
    vec3 beam = 0.6 * light(uv) + 0.2 * (light(uv - smear) + light(uv + smear));

    // Smooth taps on a fading spiral, so that the glow has no blocky edge.
    vec3 glow = vec3(0.0);
    for (int tap = 0; tap < 12; tap++) {
        float turn = 2.39996 * float(tap);
        vec2 offset = vec2(cos(turn), sin(turn)) * 0.85 * sqrt(float(tap) + 0.5);
        vec3 near = texture(frame, clamp(uv + unit * offset, 0.5 * unit, 1.0 - 0.5 * unit)).rgb;
        glow += near * near * (12.0 - float(tap)) / 78.0;
    }

    // Lines need two window pixels each, or they would beat against the window's own rows.
    float zoom = output_size.y / size.y;
    float depth = 0.5 * smoothstep(1.2, 2.0, zoom);
    float across = fract(uv.y * size.y + 0.5 / zoom);
    float line = 1.0 - depth * (0.5 + 0.5 * cos(6.28318 * across));

    vec2 fromMiddle = 2.0 * uv - 1.0;
    float vignette = 1.0 - 0.2 * dot(fromMiddle, fromMiddle);
    vec3 colour = (beam * line * (1.0 + 0.3 * depth) + 0.11 * glow + 0.0012 * line) * vignette;
    return vec4(sqrt(colour), 1.0);
}
""",
    name="CRT",
)
"""Scanlines, a gentle glow and a vignette. The picture stays flat, so the mouse stays true."""
