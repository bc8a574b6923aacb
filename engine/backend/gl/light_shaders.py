"""The GLSL of lights. See lighting.py for the passes, and render/lights.py for their rows."""

from engine.render.occluders import DISC, PICTURE, TILES, TRIANGLE

RAYS = 1024
"""How many rays each light that casts shadows sends out."""
FIRST_INPUT = 12
"""Rows come in from this location on, clear of those whose constants the quad shader needs."""

_ROW = "".join(f"layout(location = {FIRST_INPUT + n}) in vec4 part{n};\n" for n in range(4))
_CORNER = "vec2 corner() { return vec2(gl_VertexID & 1, gl_VertexID >> 1); }\n"
_LIGHT = """
flat {way} vec4 lamp;    // x, y, radius, softness
flat {way} vec4 glow;    // red, green, blue, height
flat {way} vec4 beam;    // its cone's angle and half width; its row of rays, or -1; its owner
const float TURN = 6.28318531, RAYS = {rays}.0;
"""
_LIGHT_OUT, _LIGHT_IN = (_LIGHT.format(way=way, rays=RAYS) for way in ("out", "in"))

OCCLUDER_VERTEX = f"""{_ROW}{_CORNER}
uniform vec3 map;  // texels to a world unit, and the size in texels
out vec2 along;
flat out vec4 region, facts;

void main() {{
    along = corner();
    vec2 at = part0.xy + along.x * part1.xy + along.y * part1.zw;
    gl_Position = vec4(at * map.x / map.yz * 2.0 - 1.0, 0.0, 1.0);
    region = part2;
    facts = vec4(part0.zw, part3.xy);
}}
"""

OCCLUDER_FRAGMENT = f"""
uniform sampler2DArray atlas;
in vec2 along;
flat in vec4 region, facts;  // depth, owner, page, form
out vec4 result;

void main() {{
    int form = int(facts.w);
    if (form == {DISC} && length(along - 0.5) > 0.5) discard;
    if (form == {TRIANGLE} && along.x + along.y > 1.001) discard;
    if (form == {PICTURE}) {{
        vec2 texel = region.xy + min(along * region.zw, region.zw - 0.5);
        if (texelFetch(atlas, ivec3(texel, facts.z), 0).a < 0.5) discard;
    }}
    result = vec4(facts.xy, 0.0, 1.0);
}}
"""

RAY_VERTEX = f"""{_ROW}{_CORNER}{_LIGHT_OUT}
uniform float rows;

void main() {{
    lamp = part0; glow = part1; beam = part2;
    vec2 at = vec2(corner().x, (beam.z + corner().y) / rows);
    gl_Position = vec4(beam.z < 0.0 ? vec2(2.0) : at * 2.0 - 1.0, 0.0, 1.0);
}}
"""

_MAP = f"""
uniform sampler2D occluders;
uniform vec3 map;

// How wide a dent in an occluder light may cross, in texels. A ray that grazes a stepped edge goes
// in and out of it, and would leave a dark streak over all the rest.
float dent(float owner) {{ return owner == {TILES}.0 ? 0.0 : 6.0 * map.x; }}

// The depth and the owner of what is there. Owner 0 is nothing.
vec2 found(vec2 texel) {{
    if (any(lessThan(texel, vec2(0.0))) || any(greaterThanEqual(texel, map.yz))) return vec2(0.0);
    return texelFetch(occluders, ivec2(texel), 0).xy;
}}
"""

RAY_FRAGMENT = f"""{_LIGHT_IN}{_MAP}
out vec4 result;

// Where, within the last step up to `far`, the ray went into or out of an occluder.
float edge(vec2 from, vec2 way, float far, bool entering) {{
    for (float back = 0.5; back > 0.05; back /= 2.0) {{
        if ((found(floor(from + way * (far - back))).y != 0.0) == entering) far -= back;
    }}
    return max(far, 0.01);
}}

// Where the ray enters its first occluder and leaves it, and that one's depth, in radii; its owner.
void main() {{
    float angle = gl_FragCoord.x / RAYS * TURN, radius = lamp.z * map.x;
    vec2 from = lamp.xy * map.x, way = vec2(cos(angle), sin(angle)), last = floor(from);
    // A light shines out of whatever it is in, but out of tiles only by less than a cell.
    vec2 inside = found(last);
    float escape = inside.y == {TILES}.0 ? inside.x * map.x / 2.0 : radius;
    vec2 to_edge = abs(step(0.0, way) * map.yz - from) / max(abs(way), 1e-6);
    float end = min(min(radius, 3000.0), min(to_edge.x, to_edge.y));
    float start = 2.0 * radius, depth = 0.0, far = 0.5, owner = 0.0, left = 0.0;
    for (; far < min(end, start + depth); far++) {{
        vec2 texel = floor(from + way * far), here = found(texel);
        // No slipping between two cells that touch at their corners.
        if (here.y == 0.0 && start > radius) here = found(vec2(texel.x, last.y));
        last = texel;
        if (here.y != inside.y || far > escape) inside.y = 0.0;
        bool blocked = here.y != 0.0 && here.y != inside.y && here.y != beam.w;
        if (start > radius && blocked) {{
            start = edge(from, way, far, true);
            depth = here.x * map.x;
            owner = here.y;
        }} else if (start <= radius && !blocked) {{
            if (left == 0.0) left = edge(from, way, far, false);
            if (far - left >= dent(owner)) break;
        }} else if (left > 0.0) {{
            if (here.y != owner) break;
            left = 0.0;
        }}
    }}
    if (left > 0.0) far = left;
    result = vec4(vec3(start, far, min(depth, 99.0 * radius)) / radius, owner);
}}
"""

SHINE_VERTEX = f"""{_ROW}{_CORNER}{_LIGHT_OUT}
uniform vec4 axes;   // where a world unit along x, and along y, goes in the pane's pixels
uniform vec4 place;  // the pixel of the rows' origin, and the pane's size
out vec2 away;       // from the light, in radii
flat out float fringe;

void main() {{
    lamp = part0; glow = part1; beam = part2;
    away = corner() * 2.0 - 1.0;
    fringe = part3.y;
    vec2 pixel = place.xy + mat2(axes.xy, axes.zw) * (lamp.xy + away * lamp.z);
    gl_Position = vec4(pixel / place.zw * 2.0 - 1.0, 0.0, 1.0);
}}
"""

SHINE_FRAGMENT = f"""{_LIGHT_IN}{_MAP}
uniform sampler2D rays;
uniform vec4 axes;
in vec2 away;
flat in float fringe;
layout(location = 0) out vec4 light;
#ifdef NORMALS
layout(location = 1) out vec4 from_right;
layout(location = 2) out vec4 from_below;
#endif

float angle_of(vec2 way) {{ return atan(way.y, way.x == 0.0 ? 1e-9 : way.x); }}

vec4 ray(float angle) {{
    return texelFetch(rays, ivec2(min(fract(angle / TURN) * RAYS, RAYS - 1.0), beam.z), 0);
}}

// `on` is the owner of what is there. Rays are too coarse to tell where an occluder ends.
float reached(vec4 hit, float far, float on, float slack) {{
    bool is_own = on == hit.w;
    float soaked = 1.0 - smoothstep(0.0, hit.z + 1e-7, far - hit.x);
    soaked *= step(far, hit.y + (is_own ? slack : 0.0));
    float inside = far > hit.x ? soaked : is_own ? sign(hit.z) : 1.0;
    return on == 0.0 ? step(far, (hit.x + max(hit.x, hit.y)) / 2.0) : inside;
}}

// Percentage-closer soft shadows: the farther behind its caster, the wider a shadow's edge.
float unshadowed(vec2 texel) {{
    vec2 to = texel / map.x - lamp.xy;
    float angle = angle_of(to), far = max(length(to) / lamp.z, 1e-7), on = found(texel).y;
    float bulb = lamp.w / lamp.z, least = TURN / RAYS;
    float widest = clamp(3.0 * bulb / far, least, 0.5), casters = 0.0, count = 0.0;
    for (float tap = -3.0; tap <= 3.0; tap++) {{
        vec4 hit = ray(angle + widest * tap / 3.0);
        if (far > hit.x) {{
            casters += (hit.x + min(hit.y, far)) / 2.0;
            count++;
        }}
    }}
    if (count == 0.0) return 1.0;
    float width = clamp(bulb * (count / max(casters, 1e-7) - 1.0 / far), least, widest);
    // Each pixel's taps are shifted a little, which turns bands into a fine grain.
    float shift = fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715))));
    float sum = 0.0, weights = 0.0, slack = (1.5 + dent(on)) / (lamp.z * map.x);
    for (float tap = -7.0; tap < 7.0; tap++) {{
        float across = (tap + shift) / 7.0, weight = 1.0 - across * across;
        sum += weight * reached(ray(angle + width * across), far, on, slack);
        weights += weight;
    }}
    return sum / weights;
}}

float cover(vec2 texel) {{
    return textureLod(occluders, texel / vec2(textureSize(occluders, 0)), 0.0).a;
}}

// A pixel on an occluder's antialiased edge shows both sides, so it takes some of the light of
// each. It leans to the darker, since a bright rim shows far more than a dark one.
float across_edge(vec2 texel, float reach) {{
    vec2 up = vec2(reach, -reach), inward = vec2(0.0), sides = inward;
    vec4 c = vec4(0.0);
    if (reach > 0.0) {{
        c = vec4(cover(texel - reach), cover(texel + reach), cover(texel - up), cover(texel + up));
    }}
    vec2 slope = vec2(c.y - c.x + c.w - c.z, c.y - c.x + c.z - c.w);
    bool is_edge = length(slope) > 0.01;
    if (is_edge) inward = normalize(slope) * (reach + 1.5);
    // A software rasteriser pays for every call that is written, and for a pass that only breaks.
    for (float side = is_edge ? -1.0 : 1.0; true; side += 2.0) {{
        sides = vec2(sides.y, unshadowed(texel + side * inward));
        if (side > 0.0) break;
    }}
    if (!is_edge) return sides.y;
    float covered = dot(c, vec4(0.25)), brighter = sides.y > sides.x ? covered : 1.0 - covered;
    return mix(min(sides.x, sides.y), max(sides.x, sides.y), smoothstep(0.4, 1.0, brighter));
}}

void main() {{
    vec2 texel = (lamp.xy + away * lamp.z) * map.x;
    float reach = fringe * max(length(dFdx(texel)), 1.0);
    float far = max(length(away), 1e-7), share = 1.0 - far * far;
    if (far >= 1.0) discard;
    share *= share;
    if (beam.y < TURN / 2.0) {{
        float off = abs(fract((angle_of(away) - beam.x) / TURN + 0.5) - 0.5) * TURN;
        share *= 1.0 - smoothstep(beam.y - min(0.4 * beam.y, 0.25), beam.y, off);
    }}
    if (beam.z >= 0.0 && share > 0.0) share *= across_edge(texel, reach);
    light = vec4(glow.rgb * share, 0.0);
#ifdef NORMALS
    // Light on a slope is linear in these, so the sums serve any number of lights at once.
    vec2 toward = mat2(axes.xy, axes.zw) * -away * lamp.z / length(axes.xy);
    toward /= length(vec3(toward / 2.0, glow.w + 0.0001));
    from_right = light * toward.x;
    from_below = light * toward.y;
#endif
}}
"""

_LIT = """
uniform sampler2D hesper_light;
uniform vec4 hesper_to_map;   // scale and offset, from the target's pixels to the light map's
uniform vec2 hesper_map_end;
uniform vec3 hesper_ambient;
#ifdef NORMALS
uniform sampler2D hesper_from_right, hesper_from_below;
uniform sampler2DArray hesper_normals;
#endif

void main() {
    vec2 at = gl_FragCoord.xy * hesper_to_map.xy + hesper_to_map.zw;
    at = clamp(at, vec2(0.5), hesper_map_end) / vec2(textureSize(hesper_light, 0));
    vec3 light = texture(hesper_light, at).rgb;
#ifdef NORMALS
    // The image's own axes on the screen, however it is flipped or turned.
    vec2 dx = dFdx(texel), dy = dFdy(texel);
    vec2 right = normalize(vec2(dx.x, dy.x)), down = normalize(vec2(dx.y, dy.y));
    vec2 near = clamp(texel, bounds.xy + 0.5, bounds.zw + 0.5);
#ifndef SMOOTH
    near = floor(near + 0.002) + 0.5;
#endif
    near /= vec2(textureSize(hesper_normals, 0));
    vec4 found = texture(hesper_normals, vec3(near, extra.x));
    vec3 normal = normalize(mix(vec3(0.0, 0.0, 1.0), found.rgb * 2.0 - 1.0, found.a));
    vec2 lean = normal.x * right - normal.y * down;
    light = max(light * normal.z + texture(hesper_from_right, at).rgb * lean.x
                                 + texture(hesper_from_below, at).rgb * lean.y, 0.0);
#endif
    hesper_unlit();
    // What is additive covers nothing, and is a light itself.
    if (result.a > 0.0) result.rgb = min(result.rgb * min(light + hesper_ambient, 2.0), result.a);
}
"""


def lit(fragment: str) -> str:
    """A fragment shader whose `result` is then multiplied by the light at its pixel."""
    return fragment.replace("void main()", "void hesper_unlit()", 1) + _LIT
