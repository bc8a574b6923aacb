"""Fragment shaders that run over the finished picture."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from engine.assets.paths import find_asset
from engine.core.errors import BadFile, BadValue

MAX_FILE_BYTES = 2**20

_ENTRY = re.compile(r"\bvec4\s+effect\s*\(")


@dataclass(frozen=True, slots=True)
class Effect:
    """GLSL 330 that defines `vec4 effect(vec2 uv)`, for `Game(effect=...)`.

    It runs for each pixel of the window, with uv from (0, 0) at the top left to (1, 1). It may use
    `pixel(uv)` (a crisp sample), `frame` (the sampler), `size` (in game pixels), `output_size`
    and `time` (in seconds).
    """

    source: str = field(repr=False)
    name: str = "Effect"
    """What the options screen calls it."""
    on: bool = True
    """Whether it shows until the player chooses otherwise."""

    def __post_init__(self) -> None:
        if not isinstance(self.source, str) or not _ENTRY.search(self.source):
            raise BadValue(
                "An effect's source must define vec4 effect(vec2 uv). "
                "Add that function, or use Effect.load for a file."
            )

    @classmethod
    def load(
        cls, path: str | os.PathLike[str], name: str | None = None, on: bool = True
    ) -> "Effect":
        """The effect in a UTF-8 file. Without a `name`, it is named after the file."""
        file = find_asset(path)
        try:
            if file.stat().st_size > MAX_FILE_BYTES:
                raise BadValue(f"It is over {MAX_FILE_BYTES >> 20} MB. Use a smaller shader.")
            return cls(file.read_text("utf-8-sig"), name or _name_of(file), on)
        except BadValue as error:
            raise BadFile(f"{file}: {error}") from None
        except (OSError, UnicodeError) as error:
            raise BadFile(f"{file}: can't read it ({error}). Save it as UTF-8 text.") from None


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
