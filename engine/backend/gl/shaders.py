"""The GLSL that draws batches, triangles and the finished picture. See render/frame.py.

It keeps to what GLSL 330 and GLSL ES 300 share, so a page changes only the `#version` line. That
means no buffer textures and no `gl_ClipDistance`, and every conversion is spelled out.
"""

from engine.render.frame import ADDITIVE, CLIPPED, FLIP_DIAGONAL, FLIP_SHIFT, FLIP_X, FLIP_Y

LOOKS_A_ROW = 512
"""A table of looks is a texture with this many in each row. Every GPU has textures so wide."""

HEADER = f"""#version 330 core
const uint FLIP_X = {FLIP_X}u, FLIP_Y = {FLIP_Y}u, FLIP_DIAGONAL = {FLIP_DIAGONAL}u;
const uint ADDITIVE = {ADDITIVE}u, CLIPPED = {CLIPPED}u, FLIP_SHIFT = {FLIP_SHIFT}u;
const uint LOOKS_A_ROW = {LOOKS_A_ROW}u;
"""

QUAD_VERTEX = """
layout(location = 0) in float x;
layout(location = 1) in float y;
layout(location = 2) in uint look;
layout(location = 3) in float degrees;
layout(location = 4) in float scale;
layout(location = 5) in float alpha;
layout(location = 6) in vec4 tint;
layout(location = 7) in float vx;
layout(location = 8) in float vy;

uniform usampler2D looks;
uniform vec4 view;     // origin, size
uniform vec4 options;  // zoom, lead, projected, seamless

out vec2 texel;
flat out vec4 bounds;
flat out vec4 colour;
flat out vec3 extra;   // page, flash, coverage
#ifdef CLIP
out vec2 place;
flat out vec4 clip;
#endif

vec4 bytes(uint word) { return vec4((uvec4(word) >> uvec4(0u, 8u, 16u, 24u)) & 255u); }
vec2 halves(uint word) { return vec2(word & 65535u, word >> 16u); }

void main() {
    uint index = look & ((1u << FLIP_SHIFT) - 1u);
    ivec2 first = ivec2(index % LOOKS_A_ROW * 3u, index / LOOKS_A_ROW);
    vec4 box = uintBitsToFloat(texelFetch(looks, first, 0));
    uvec4 words = texelFetch(looks, first + ivec2(1, 0), 0);
    uint flags = (words.w >> 8u & 255u) ^ (look >> FLIP_SHIFT);
    float zoom = options.x;

    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    vec2 uv = mix(corner, 1.0 - corner, bvec2(flags & FLIP_X, flags & FLIP_Y));
    if ((flags & FLIP_DIAGONAL) != 0u) {
        uv = uv.yx;
        box = vec4(box.x, box.y + box.w - box.z, box.wz);
    }
    box *= scale;

    vec2 at = vec2(x, y) + vec2(vx, vy) * options.y;
    vec2 offset = box.xy + corner * box.zw;
    vec2 pixel;
    if (options.w != 0.0) {
        pixel = (at + offset) * zoom - view.xy;
    } else {
        pixel = options.z != 0.0 ? at : floor(at * zoom) - view.xy;
        // The left and top edges land on whole pixels, and the pivot goes with them.
        pixel += ceil(box.xy * zoom - 0.001) - box.xy * zoom;
        if (degrees != 0.0) {
            float c = cos(radians(degrees)), s = sin(radians(degrees));
            offset = mat2(c, s, -s, c) * offset;
        }
        pixel += offset * zoom;
    }
    gl_Position = vec4(pixel / view.zw * 2.0 - 1.0, 0.0, 1.0);

    vec2 start = halves(words.x), size = halves(words.y);
    texel = start + uv * size;
    bounds = vec4(start, start + size - 1.0);
    colour = bytes(words.z) / 255.0 * tint;
    colour.a *= clamp(alpha, 0.0, 1.0);
    vec4 more = bytes(words.w);
    extra = vec3(more.x, more.z / 255.0, (flags & ADDITIVE) == 0u);
#ifdef CLIP
    place = pixel;
    clip = vec4(0.0, 0.0, view.zw);
    if ((flags & CLIPPED) != 0u) {
        clip = uintBitsToFloat(texelFetch(looks, first + ivec2(2, 0), 0)) * zoom - view.xyxy;
        // As a quad's own corners are rounded, so that an edge on a pixel's centre cuts alike.
        clip = round(clip * 256.0) / 256.0;
    }
#endif
}
"""

QUAD_FRAGMENT = """
uniform sampler2DArray atlas;
in vec2 texel;
flat in vec4 bounds;
flat in vec4 colour;
flat in vec3 extra;
#ifdef CLIP
in vec2 place;
flat in vec4 clip;
#endif
out vec4 result;

// Clamping to the region keeps neighbours in the atlas from bleeding in at any zoom.
vec4 fetch(vec2 at) {
    vec4 found = texelFetch(atlas, ivec3(clamp(at + 0.002, bounds.xy, bounds.zw), extra.x), 0);
    return vec4(mix(found.rgb * colour.rgb, vec3(1.0), extra.y), 1.0) * found.a;
}

void main() {
#ifdef SHRUNK
    // Below zoom 1 a pixel covers several texels, and picking just one would shimmer.
    vec2 dx = dFdx(texel) / 4.0, dy = dFdy(texel) / 4.0;
    result = (fetch(texel - dx - dy) + fetch(texel + dx - dy)
            + fetch(texel - dx + dy) + fetch(texel + dx + dy)) / 4.0;
#else
    result = fetch(texel);
#endif
    // Colours are premultiplied, so adding light is just covering nothing.
    result *= colour.a;
    result.a *= extra.z;
#ifdef CLIP
    vec2 centre = floor(place) + 0.5;
    if (any(lessThan(centre, clip.xy)) || any(greaterThanEqual(centre, clip.zw))) discard;
#endif
}
"""

FLAT_VERTEX = """
layout(location = 0) in vec2 pixel;
layout(location = 1) in vec4 tint;
uniform vec4 view;
out vec4 colour;

void main() {
    gl_Position = vec4(pixel / view.zw * 2.0 - 1.0, 0.0, 1.0);
    colour = vec4(tint.rgb, 1.0) * tint.a;
}
"""

FLAT_FRAGMENT = """
in vec4 colour;
out vec4 result;
void main() { result = colour; }
"""

PRESENT_VERTEX = """
uniform float upward;
out vec2 picture_uv;

void main() {
    picture_uv = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4((picture_uv * 2.0 - 1.0) * vec2(1.0, upward), 0.0, 1.0);
}
"""

PRESENT_FRAGMENT = """
uniform sampler2D frame;
uniform vec2 size;
uniform vec2 output_size;
uniform float time;
in vec2 picture_uv;
out vec4 picture_colour;

// Each game pixel is flat, and blends with its neighbour only across one pixel of the output.
vec4 pixel(vec2 uv) {
    vec2 at = uv * size, seam = floor(at + 0.5);
    at = seam + clamp((at - seam) * max(output_size / size, 1.0), -0.5, 0.5);
    return texture(frame, at / size);
}

vec4 effect(vec2 uv);
void main() { picture_colour = effect(picture_uv); }
#line 1
"""

NO_EFFECT = "vec4 effect(vec2 uv) { return pixel(uv); }"
