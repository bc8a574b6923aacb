"""Desktop GLSL is made fit for a browser, and means what it did."""

import numpy as np
import pytest

from engine import CRT, Effect, Game, Image, Position, Sprite
from engine.backend.web.shader_conversions import with_explicit_conversions

EFFECTS = [
    """
    #define STEPS 4
    #define TAU 2 * 3.14159
    #define LUMA(c) dot(c, vec3(0.3, 0.6, 0.1) * 1)
    const float WEIGHTS[3] = float[](1, 2, 1);
    struct Tap { vec2 at; float weight; };
    float twice(float x) { return 2 * x; }
    int twice(int x) { return 2 * x; }
    vec4 effect(vec2 uv) {
        vec3 sum = vec3(0);
        for (int i = -1; i <= 1; ++i) {
            Tap tap = Tap(uv + ivec2(i, 0) / size, 1);
            sum += pixel(tap.at).rgb * WEIGHTS[i + 1] * tap.weight / STEPS; // 1/2 is a comment
        }
        float grey = floor(LUMA(sum) * STEPS) / twice(2) + 1 / 2;
        return vec4(mix(sum, vec3(grey), sin(TAU * uv.x) > 0 ? 1 : 0.5), 1);
    }""",
    """
    uniform float strength = 2;
    vec4 effect(vec2 uv) {
        vec4 sample = texture(frame, uv - 1.0 / textureSize(frame, 0), 0);
        mat2 turn = mat2(0, 1, -1, 0) * 2;
        vec2 p = turn * (uv * 2 - 1), q = ivec2(gl_FragCoord.xy) % 2;
        if (mod(p.y * 100, 2) < 1) sample.rgb *= pow(max(0, 1 - length(p) / 4), strength);
        else sample.rg -= q / 8;
        int n = 0;
        do { n++; } while (n < p.x);
        switch (n) { case 1: sample.b = n; break; default: sample.a = turn[0][1] - 1; }
        return clamp(sample, 0, smoothstep(0, 1, -n + 3));
    }""",
]


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("float a = 1 / 2;", "float a = float(1 / 2);"),
        ("int n = 3; int m = n * 2 + 1;", "int n = 3; int m = n * 2 + 1;"),
        ("int n; vec2 v = vec2(1) * -n;", "int n; vec2 v = vec2(1) * float(-n);"),
        ("ivec3 i; vec2 v = i.xy;", "ivec3 i; vec2 v = vec2(i.xy);"),
        (
            "int n = max(1, 2); float f = max(n, .5);",
            "int n = max(1, 2); float f = max(float(n), .5);",
        ),
        (
            "float x; void f() { { int x; x = 1; } x = 1; }",
            "float x; void f() { { int x; x = 1; } x = float(1); }",
        ),
        ("float f() { return 0x1F; }", "float f() { return float(0x1F); }"),
        ("float a = 1e3 + 2.f;", "float a = 1e3 + 2.f;"),
    ],
)
def test_only_whole_numbers_that_meet_floats_are_converted(given, expected):
    assert with_explicit_conversions(given) == expected


@pytest.mark.parametrize("source", [CRT.source, "vec4 effect(vec2 uv) { return (1 +", "(" * 5000])
def test_what_needs_nothing_or_makes_no_sense_is_left_alone(source):
    assert with_explicit_conversions(source) == source


@pytest.mark.gl
@pytest.mark.parametrize("source", EFFECTS)
def test_an_effect_draws_the_same_and_keeps_its_lines(source):
    def picture(source):
        def scene(world):
            for n in range(8):
                world.spawn(Position(4 * n, 2 * n), Sprite(Image.solid(9, 9, (30 * n, 200, 90))))

        game = Game("Effect", scene, (32, 18), effect=Effect(source))
        return np.array(game.simulate().screenshot(scale=2))

    converted = with_explicit_conversions(source)
    assert converted != source
    assert converted.count("\n") == source.count("\n")
    assert len(np.unique(picture(source))) > 4
    assert (picture(converted) == picture(source)).all()
