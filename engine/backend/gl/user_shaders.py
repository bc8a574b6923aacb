"""Fits a game's own GLSL into a program, and tells its faults by the author's own lines."""

import re

from engine.assets.images.shader_source import WIDTHS, place_of, read_source
from engine.backend.gl import shaders
from engine.backend.gl.objects import Program
from engine.core.errors import BadValue
from engine.render.uniforms import PAGE_STEP

# Mesa writes 0:3(10), Nvidia 0(3), and the others 0:3:
_LINE = re.compile(r"\b\d+[:(](\d+)[:()]")
_GLOBALS = re.compile(
    r"^(?:flat )?(?:in |out |uniform )?(?:vec\d|float|sampler\w+) (\w+)[;(]", re.M
)

_IMAGES = f"""
#define Colour vec4
#define Image vec4
vec2 size_of(Image of) {{ return of.zw; }}

vec4 pixel(Image of, vec2 uv) {{
    if (of.z == 0.0) return vec4(0.0);
    float page = floor(of.x / {PAGE_STEP}.0);
    vec2 at = vec2(of.x - page * {PAGE_STEP}.0, of.y) + clamp(uv * of.zw, vec2(0.5), of.zw - 0.5);
    vec4 found = textureLod(atlas, vec3(at / vec2(textureSize(atlas, 0).xy), page), 0.0);
#ifdef SMOOTH
    found.rgb /= max(found.a, 0.0001);
#endif
    return found;
}}
"""

_VALUE = """
uniform usampler2D hesper_values;
vec4 hesper_value(int index) {
    int at = hesper_first + index, row = int(LOOKS_A_ROW) * 3;
    return uintBitsToFloat(texelFetch(hesper_values, ivec2(at % row, at / row), 0));
}
"""

_MATERIAL = f"""
uniform float time;
vec2 size;
Image image;
bool filtered;

vec4 pixel(vec2 uv) {{
    vec2 inside = min(uv, 1.0 - uv) * size;
    vec4 found = image_at(bounds.xy + uv * size);
    found.rgb /= max(found.a, 0.0001);
#ifdef SMOOTH
    // Without a margin, the quad's own edge is what is antialiased.
    inside = clamp(inside / stride + 1.0 - manner.z / 2.0, 0.0, 1.0);
    return vec4(found.rgb, found.a * inside.x * inside.y);
#else
    return min(inside.x, inside.y) > -0.002 ? found : vec4(0.0);
#endif
}}

vec4 hesper_with_uniforms(vec2 uv);
vec4 hesper_material() {{
    size = bounds.zw - bounds.xy + 1.0;
    image = vec4(bounds.x + extra.x * {PAGE_STEP}.0, bounds.y, size);
#ifdef SMOOTH
    filtered = manner.y == 0.0;
#else
    filtered = false;
#endif
    vec4 found = clamp(hesper_with_uniforms((texel - bounds.xy) / size), 0.0, 1.0);
    return vec4(found.rgb, 1.0) * found.a;
}}
"""

_BLURRED = """
uniform sampler2D hesper_blurred;
vec4 blurred(vec2 uv) { return textureLod(hesper_blurred, uv, 0.0); }
"""

FIRST_UNIFORM_INPUT = 15
"""The location of the column that says where each sprite's uniforms start."""


def material_program(source: str, fragment: str, defines: tuple[str, ...]) -> Program:
    """The quad program with that fragment shader, which takes its colour from a material."""
    known = read_source(source)
    margin = known.pragmas.get("margin", 0.0)
    if isinstance(margin, str):
        reach = f"clamp(hesper_value({[*known.uniforms].index(margin)}).x, 0.0, 4096.0)"
    else:
        reach = repr(margin)
    vertex = f"""
layout(location = {FIRST_UNIFORM_INPUT}) in float hesper_start;
flat out int hesper_first;{_VALUE}
float hesper_margin() {{
    hesper_first = int(hesper_start);
    return ceil({reach});
}}
{shaders.QUAD_VERTEX}"""
    # The author is free to use any name that isn't documented as ours.
    ours = sorted(set(_GLOBALS.findall(shaders.QUAD_FRAGMENT)))
    head = f"flat in int hesper_first;\nvec4 hesper_material();{_VALUE}{fragment}{_IMAGES}"
    head += _MATERIAL + "".join(f"#undef {name}\n" for name in ours)
    hidden = [f"{name} hesper_{name}" for name in ours]
    return _program(vertex, head, source, "material", "MATERIAL", *defines, *hidden)


def effect_program(source: str, entry: str, smooth: bool) -> Program:
    """The program that runs one function of an effect over the whole picture."""
    count = max(len(read_source(source).uniforms), 1)
    head = f"""{shaders.PRESENT_FRAGMENT}
uniform vec4 hesper_values[{count}];
vec4 hesper_value(int index) {{ return hesper_values[index]; }}
"""
    # Older effects may have taken these names for themselves.
    known = read_source(source)
    if any(uniform.type in ("Colour", "Image") for uniform in known.uniforms.values()):
        images = _IMAGES.replace("atlas", "hesper_atlas")
        head += f"uniform sampler2DArray hesper_atlas;{images}"
    head += _BLURRED * ("blur" in known.pragmas)
    head += "vec4 hesper_with_uniforms(vec2 uv);\n"
    head += "void main() { picture_colour = hesper_with_uniforms(picture_uv); }\n"
    return _program(shaders.PRESENT_VERTEX, head, source, entry, *["SMOOTH"] * smooth)


def _program(vertex: str, head: str, source: str, entry: str, *defines: str) -> Program:
    known = read_source(source)
    tail = "\nvec4 hesper_with_uniforms(vec2 hesper_uv) {\n"
    for index, (name, (kind, _)) in enumerate(known.uniforms.items()):
        made = kind if WIDTHS[kind] < 4 else "vec4"
        tail += f"    {name} = {made}(hesper_value({index}).{'xyzw'[: WIDTHS[kind]]});\n"
    tail += f"    return {entry}(hesper_uv);\n}}\n"
    try:
        return Program(vertex, f"{head}#line 1\n{known.code}{tail}", *defines)
    except BadValue as error:
        raise BadValue(_placed(str(error), source, entry)) from None


def _placed(fault: str, source: str, entry: str) -> str:
    lines = source.rstrip().split("\n")
    if (found := _LINE.search(fault)) and 0 < (number := int(found[1])) <= len(lines):
        return f"{fault} See {place_of(source, number)}: {lines[number - 1].strip():.100}"
    return (
        f"{fault} Check that all is closed by {place_of(source, len(lines))}, "
        f"and that it defines vec4 {entry}(vec2 uv)."
    )
