"""The GLSL that draws batches, triangles and the finished picture. See render/frame.py.

It keeps to what GLSL 330 and GLSL ES 300 share, so a page changes only the `#version` line. That
means no buffer textures and no `gl_ClipDistance`, and every conversion is spelled out.
"""

from engine.render.frame import (
    ADDITIVE,
    CLIPPED,
    CRISP,
    FINE,
    FLIP_DIAGONAL,
    FLIP_SHIFT,
    FLIP_X,
    FLIP_Y,
    MOST_MIPMAPS,
)

LOOKS_A_ROW = 512
"""A table of looks is a texture with this many in each row. Every GPU has textures so wide."""

HEADER = f"""#version 330 core
const uint FLIP_X = {FLIP_X}u, FLIP_Y = {FLIP_Y}u, FLIP_DIAGONAL = {FLIP_DIAGONAL}u;
const uint ADDITIVE = {ADDITIVE}u, CLIPPED = {CLIPPED}u, FLIP_SHIFT = {FLIP_SHIFT}u;
const uint LOOKS_A_ROW = {LOOKS_A_ROW}u, CRISP = {CRISP}u, FINE = {FINE}u;
const float MOST_MIPMAPS = {MOST_MIPMAPS}.0;
"""

EDGE_COVERAGE = """
// How much of a pixel is covered, if its centre is so many pixels inside an edge. Two halves of
// a pixel don't blend to a whole, so what may abut covers all of each pixel whose centre it has.
vec2 edge_coverage(vec2 inside, float abutting) {
    return clamp((inside + 0.5) * (1.0 + abutting), 0.0, 1.0);
}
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
uniform vec4 view;     // the lens's origin, the pane's size
uniform vec4 turn;     // from the lens's pixels to the pane's: cosine, sine, shift
uniform vec4 options;  // zoom, lead, projected, and 1 for seamless or 2 for gapless
uniform float density;
uniform vec2 across;   // the axes on which this pass draws what has wrapped round

out vec2 texel;
flat out vec4 bounds;
flat out vec4 colour;
flat out vec3 extra;   // page, flash, coverage
#if defined(SMOOTH) || defined(SHRUNK)
flat out vec2 stride;  // texels to a real pixel
#endif
#ifdef SMOOTH
flat out vec3 manner;  // abutting, crisp, seamless
#endif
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
    bool diagonal = (flags & FLIP_DIAGONAL) != 0u, seamless = options.w == 1.0;
    if (diagonal) box = vec4(box.x, box.y + box.w - box.z, box.wz);
    box *= scale;

    vec2 extent = max(abs(box.zw) * zoom, 1e-6);
    float margin = 0.0;
#ifdef MATERIAL
    margin = hesper_margin();
    corner += (corner * 2.0 - 1.0) * margin / max(halves(words.y), 1.0);
#endif
#ifdef SMOOTH
    // There must be room for the pixels that an edge covers in part.
    if (!seamless) corner += (corner - 0.5) / (extent * density);
#else
    // The extra sliver repeats the image's edge.
    if (options.w == 2.0 && degrees == 0.0) corner *= ceil(extent - 0.001) / extent;
#endif
    vec2 uv = mix(corner, 1.0 - corner, bvec2(flags & FLIP_X, flags & FLIP_Y));
    if (diagonal) uv = uv.yx;

    vec2 at = vec2(x, y) + vec2(vx, vy) * options.y;
#ifdef CLIP
    if (across != vec2(0.0)) {
        vec4 area = uintBitsToFloat(texelFetch(looks, first + ivec2(2, 0), 0));
        vec2 span = area.zw - area.xy, away = at - (area.xy + area.zw) / 2.0;
        float reach = length(max(abs(box.xy), abs(box.xy + box.zw))) + 1.0;
        if (any(greaterThan(across * (span / 2.0 - abs(away)), vec2(reach)))) corner = vec2(0.0);
        at -= across * span * (step(0.0, away) * 2.0 - 1.0);
    }
#endif
    vec2 offset = box.xy + corner * box.zw;
    vec2 pixel;
    if (seamless) {
        // A hexagonal tile turns about its middle.
        if (degrees != 0.0) {
            float c = cos(radians(degrees)), s = sin(radians(degrees));
            offset = box.xy + box.zw / 2.0 + mat2(c, s, -s, c) * ((corner - 0.5) * box.zw);
        }
        pixel = (at + offset) * zoom - view.xy;
    } else {
#ifdef SMOOTH
        pixel = options.z != 0.0 ? at : at * zoom - view.xy;
#else
        // The nudge undoes rounding in the product.
        pixel = options.z != 0.0 ? at : floor(at * zoom + (zoom == 1.0 ? 0.0 : 0.002)) - view.xy;
        // The left and top edges land on whole pixels, and the pivot goes with them.
        if ((flags & FINE) == 0u) pixel += ceil(box.xy * zoom - 0.001) - box.xy * zoom;
#endif
        if (degrees != 0.0) {
            float c = cos(radians(degrees)), s = sin(radians(degrees));
            offset = mat2(c, s, -s, c) * offset;
        }
        pixel += offset * zoom;
    }
    vec2 in_pane = mat2(turn.x, turn.y, -turn.y, turn.x) * pixel + turn.zw;
    gl_Position = vec4(in_pane / view.zw * 2.0 - 1.0, 0.0, 1.0);

    vec2 start = halves(words.x), size = halves(words.y);
    texel = start + uv * size;
    bounds = vec4(start, start + size - 1.0);
    colour = bytes(words.z) / 255.0 * tint;
    colour.a *= clamp(alpha, 0.0, 1.0);
    vec4 more = bytes(words.w);
    extra = vec3(more.x, more.z / 255.0, (flags & ADDITIVE) == 0u);
#if defined(SMOOTH) || defined(SHRUNK)
    stride = size / ((diagonal ? extent.yx : extent) * density);
#endif
#ifdef SHRUNK
    // A sprite that is only squashed a little keeps its hard pixels.
    if (zoom >= 1.0) stride = max(stride * step(1.999, stride), 1.0);
    if ((flags & FINE) != 0u) stride = vec2(0.0);
#endif
#ifdef SMOOTH
    bool solid = colour.a * extra.z == 1.0 && min(extent.x, extent.y) * density >= 2.0;
    manner = vec3(solid && degrees == 0.0, (flags & CRISP) != 0u, seamless || margin > 0.0);
#endif
#ifdef CLIP
    place = pixel;
    clip = vec4(-1e9, -1e9, 1e9, 1e9);
    if ((flags & CLIPPED) != 0u) {
        clip = uintBitsToFloat(texelFetch(looks, first + ivec2(2, 0), 0)) * zoom - view.xyxy;
        // As a quad's own corners are rounded, so that an edge on a pixel's centre cuts alike.
        clip = round(clip * 256.0) / 256.0;
    }
#endif
}
"""

QUAD_FRAGMENT = (
    EDGE_COVERAGE
    + """
uniform sampler2DArray atlas;
in vec2 texel;
flat in vec4 bounds;
flat in vec4 colour;
flat in vec3 extra;
#if defined(SMOOTH) || defined(SHRUNK)
flat in vec2 stride;
#endif
#ifdef SMOOTH
flat in vec3 manner;
#endif
#ifdef CLIP
in vec2 place;
flat in vec4 clip;
#endif
out vec4 result;

// `image_at` is the premultiplied colour of a pixel whose centre is at that texel of the atlas.
// Clamping to the region keeps neighbours in the atlas from bleeding in at any zoom.
#ifdef SMOOTH
// See render/smooth_atlas.py for where the mipmaps lie.
vec4 mipmap(vec2 at, vec2 size, int level) {
    vec2 start = bounds.xy;
    if (level > 0) {
        int side = int(max(size.x, size.y));
        float along = float(side - (side >> (level - 1)) + level - 1);
        start += size.x >= size.y ? vec2(along, size.y) : vec2(size.x, along);
    }
    float shrink = 1.0 / float(1 << level);
    at = start + clamp(at * shrink, vec2(0.5), ceil(size * shrink) - 0.5);
    return textureLod(atlas, vec3(at / vec2(textureSize(atlas, 0).xy), extra.x), 0.0);
}

vec4 image_at(vec2 at) {
    vec2 size = bounds.zw - bounds.xy + 1.0;
    at -= bounds.xy;
    vec2 seam = floor(at + 0.5);
    if (manner.y != 0.0) at = seam + clamp((at - seam) / min(stride, 1.0), -0.5, 0.5);
    float levels = min(ceil(log2(max(size.x, size.y)) - 0.001), MOST_MIPMAPS);
    // Going by both axes keeps a card sharp while it is squeezed along one.
    float level = log2(max(sqrt(stride.x * stride.y), max(stride.x, stride.y) / 2.0));
    // Trilinear filtering is soft, so it leans toward the larger of two levels.
    float lower = clamp(floor(level + 0.001), 0.0, levels);
    float share = lower < levels ? clamp((level - lower) * 1.5 - 0.5, 0.0, 1.0) : 0.0;
    vec4 found = mipmap(at, size, int(lower));
    return share > 0.0 ? mix(found, mipmap(at, size, int(lower) + 1), share) : found;
}
#else
vec4 fetch(vec2 at) {
    vec4 found = texelFetch(atlas, ivec3(clamp(at + 0.002, bounds.xy, bounds.zw), extra.x), 0);
    return vec4(found.rgb, 1.0) * found.a;
}

vec4 image_at(vec2 at) {
#ifdef SHRUNK
    if (stride.x == 0.0) {
        // Fine text over pixel art is filtered, for when it turns or grows.
        vec2 first = floor(at - 0.5) + 0.5, share = at - first;
        vec4 sum = vec4(0.0);
        for (int tap = 0; tap < 4; tap++) {
            vec2 side = vec2(tap & 1, tap >> 1), near = first + side;
            vec2 weight = abs(1.0 - side - share);
            weight *= step(bounds.xy, near) * step(near, bounds.zw + 1.0);
            sum += fetch(near) * weight.x * weight.y;
        }
        return sum;
    }
    // A pixel covers several texels, and picking just one would shimmer.
    vec2 taps = clamp(ceil(stride - 0.001), 1.0, 8.0), apart = stride / taps;
    vec4 sum = vec4(0.0);
    for (float row = 0.5; row < taps.y; row++) {
        for (float column = 0.5; column < taps.x; column++) {
            // Taps that must skip texels are staggered, or they could all miss a fine pattern.
            vec2 stagger = step(1.01, apart) * (vec2(row, column) / taps.yx - 0.5);
            sum += fetch(at + (vec2(column, row) + stagger - taps / 2.0) * apart);
        }
    }
    return sum / (taps.x * taps.y);
#else
    return fetch(at);
#endif
}
#endif

void main() {
#ifdef MATERIAL
    result = hesper_material();
#else
    result = image_at(texel);
#endif
    result.rgb = mix(result.rgb * colour.rgb, vec3(result.a), extra.y);
#ifdef SMOOTH
    vec2 inside = min(texel - bounds.xy, bounds.zw + 1.0 - texel) / stride;
    vec2 thinnest = (bounds.zw - bounds.xy + 1.0) / stride;
    vec2 covered = max(min(edge_coverage(inside, manner.x), thinnest), manner.z);
    result *= covered.x * covered.y;
#endif
    // Colours are premultiplied, so adding light is just covering nothing.
    result *= colour.a;
    result.a *= extra.z;
#ifdef CLIP
#ifdef SMOOTH
    vec2 centre = place;
#else
    vec2 centre = floor(place) + 0.5;
#endif
    if (any(lessThan(centre, clip.xy)) || any(greaterThanEqual(centre, clip.zw))) discard;
#endif
}
"""
)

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

// Each drawn pixel is flat, and blends with its neighbour only across one pixel of the output.
vec4 pixel(vec2 uv) {
    vec2 drawn = vec2(textureSize(frame, 0)), at = uv * drawn, seam = floor(at + 0.5);
    at = seam + clamp((at - seam) * max(output_size / drawn, 1.0), -0.5, 0.5);
    return texture(frame, at / drawn);
}
"""

NO_EFFECT = "void main() { picture_colour = pixel(picture_uv); }"
