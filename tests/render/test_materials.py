"""Materials, the multiply blend and effects, by the pixels that they make."""

import re
from pathlib import Path

import numpy as np
import pytest

from engine import (
    Ambient,
    BadValue,
    Camera,
    Effect,
    Game,
    Image,
    Material,
    NotFound,
    Position,
    Sprite,
    Still,
    burst,
    tween,
)
from engine.runtime import platforms
from tests.render.test_lights import both_styles, colours, shades
from tests.render.test_lights import start as start_lit
from tests.render.test_pictures import FLAG, dot, seen

pytestmark = pytest.mark.gl

FILL = "uniform Colour colour; vec4 material(vec2 uv) { return colour; }"
GREY = "uniform float level = 0.2; vec4 material(vec2 uv) { return vec4(vec3(level), 1.0); }"
SCALED = "uniform float by; vec4 effect(vec2 uv) { return vec4(pixel(uv).rgb * by, 1.0); }"
ADDED = "uniform Colour more; vec4 effect(vec2 uv) { return pixel(uv) + more; }"
FAULTY = """
// A comment, and a declaration that takes
uniform float a,
              b;
vec4 material(vec2 uv) {
    return pixel(uv) * oops;
}
"""


def start(size, *entities, resources=(), background="black", **options):
    return start_lit(*entities, resources=resources, size=size, background=background, **options)


def draw_calls():
    return platforms.current().offscreen().draw_calls


@both_styles
def test_a_material_sees_its_image_upright_and_is_then_flipped_and_tinted(smooth):
    swap = Material("vec4 material(vec2 uv) { return pixel(vec2(uv.x, 1.0 - uv.y)); }")
    sprite = Sprite(FLAG, flip_x=True, tint="yellow")
    sim = start((4, 2), (Position(2, 1), sprite, swap), smooth=smooth)
    assert seen(sim) == ".?.. .gr."


@both_styles
@pytest.mark.parametrize(
    "middle",
    [
        lambda: (Sprite(dot("w")), Material(FILL, colour="lime")),
        lambda: (Sprite(dot("g"), multiply=True),),
    ],
    ids=["material", "multiply"],
)
def test_the_first_shaded_sprite_of_a_run_is_right_at_once_and_disturbs_no_other(middle, smooth):
    red = Position(0.5, 0.5), Sprite(dot("r"))
    sim = start((3, 1), red, background="white", smooth=smooth)
    assert seen(sim) == "rww"
    sim.world.spawn(Position(1.5, 0.5), *middle())
    sim.world.spawn(Position(2.5, 0.5), Sprite(dot("b")))
    assert [seen(sim), seen(sim)] == ["rgb", "rgb"]


def test_every_type_of_uniform_arrives_and_the_engine_keeps_no_common_name():
    source = """#version 330
    uniform float texel; uniform int bounds; uniform bool result;
    uniform vec2 extra; uniform vec3 atlas = vec3(0.5); uniform highp vec4 clip;
    uniform Image stride;  // uniform float commented;
    vec4 fetch(vec2 uv) { return pixel(stride, uv); }
    vec4 material(vec2 uv) {
        bool right = texel == 1.5 && bounds == 3 && result && extra == vec2(1.0, -2.0)
            && atlas == vec3(0.5) && clip.w == 4.0 && size == vec2(2.0) && time == 0.5
            && size_of(stride) == size;
        return right ? fetch(uv) : vec4(0.0);
    }"""
    values = {"texel": 1.5, "bounds": 3, "result": True, "extra": [1, -2], "clip": (1, 2, 3, 4)}
    material = Material(source, stride=FLAG, **values)
    sim = start((2, 2), (Position(1, 1), Sprite(dot("w", 2, 2)), material))
    sim.step(30)
    assert seen(sim) == "rg bw"
    assert not hasattr(material, "commented")


@pytest.mark.parametrize("extra", [(), (Still(),)], ids=["moving", "still"])
def test_a_thousand_sprites_with_different_uniforms_take_one_draw(extra):
    wanted = [(n % 250, n // 4, 7) for n in range(1000)]
    sprites = [
        (Position(n, 0), Sprite(dot("w")), Material(FILL, colour=colour), *extra)
        for n, colour in enumerate(wanted)
    ]
    sim = start((1000, 1), *sprites)
    assert (colours(sim)[:, 0] == wanted).all()
    assert draw_calls() == 1
    sim.world.get(600, Material).colour = "red"
    assert tuple(colours(sim)[599, 0]) == (255, 0, 0)
    assert draw_calls() == 1


@pytest.mark.parametrize("extra", [(), (Still(),)], ids=["moving", "still"])
def test_materials_keep_the_drawing_order_and_come_and_go(extra):
    sim = start(
        (4, 1),
        (Position(2, 0), Sprite(dot("w", 4)), Material(FILL, colour="red"), *extra),
        (Position(2, 0), Sprite(dot("g", 3)), *extra),
        (Position(3, 0), Sprite(dot("w", 2)), Material(GREY, level=1), *extra),
        (Position(3, 0), Sprite(dot("w")), Material(FILL, colour="blue"), *extra),
    )
    assert seen(sim) == "rgwb"
    sim.world.remove(1, Material)
    sim.world.add(2, Material(FILL, colour="blue"))
    sim.world.despawn(4)
    assert seen(sim) == "wbww"


def test_uniforms_are_tweened_and_restored():
    sim = start(
        (2, 1),
        (Position(0, 0), Sprite(dot("w")), Material(GREY)),
        (Position(1, 0), Sprite(dot("w")), Material(FILL, colour=(0, 0, 0))),
    )
    tween(sim.world, 1, Material, 0.1, level=1)
    tween(sim.world, 2, Material, 0.1, colour="red")
    assert sim.world.get(1, Material).level == 0.2
    sim.step(3)
    assert shades(sim)[:, 0] == pytest.approx([153, 128], abs=1)
    snapshot, other = sim.snapshot(), sim.game.simulate()
    sim.step(3)
    assert seen(sim) == "wr"
    for restored in sim, other:
        restored.restore(snapshot)
        assert shades(restored)[:, 0] == pytest.approx([153, 128], abs=1)


def swapped_flag(world):
    world.spawn(Position(1, 1), Sprite(FLAG))


def test_a_material_that_play_added_is_saved_with_its_images():
    sim = Game("Saved", swapped_flag, (2, 2)).simulate()
    sim.world.add(1, Material.palette({"red": "blue"}))
    sim.world.save()
    sim.step()
    sim.world.remove(1, Material)
    sim.world.load()
    sim.step()
    assert seen(sim) == "bg bw"


@both_styles
def test_an_outline_goes_round_what_shows_even_past_the_image(smooth):
    image = Image.from_pattern(["ww", "w."], {"w": "white"})
    sim = start((6, 6), (Position(3, 3), Sprite(image), Material.outline("red")), smooth=smooth)
    assert seen(sim) == "...... ..rr.. .rwwr. .rwr.. ..r... ......"
    sim.world.get(1, Material).width = 2
    assert seen(sim).split()[2] == "rrwwrr"
    sim.world.get(1, Material).width = 0
    assert seen(sim) == "...... ...... ..ww.. ..w... ...... ......"


def test_a_dissolve_takes_ever_more_away_behind_a_burning_edge():
    material = Material.dissolve(edge="red")
    sim = start((32, 32), (Position(16, 16), Sprite(dot("w", 32, 32)), material))
    pictures = []
    for material.amount in (0, 0.35, 0.65, 1):
        pictures.append(seen(sim).replace(" ", ""))
    assert (set(pictures[0]), set(pictures[1]), set(pictures[3])) == ({"w"}, set("wr."), {"."})
    assert pictures[1].count(".") < pictures[2].count(".")
    assert all(after == "." for before, after in zip(*pictures[1:3], strict=True) if before == ".")


@both_styles
def test_a_palette_swaps_just_its_colours_all_at_once(smooth):
    material = Material.palette({"red": "blue", "blue": "red", "white": "transparent"})
    sim = start((2, 2), (Position(1, 1), Sprite(FLAG), material), smooth=smooth)
    assert seen(sim) == "bg r."
    material.amount = 0
    assert seen(sim) == "rg bw"


def test_a_material_is_lit():
    red = Position(0, 0), Sprite(dot("w")), Material(FILL, colour="red")
    assert tuple(colours(start((1, 1), red, resources=[Ambient("grey")]))[0, 0]) == (128, 0, 0)


@pytest.mark.parametrize("resources", [[], [Ambient("grey")]], ids=["unlit", "lit"])
def test_a_multiplying_sprite_darkens_what_is_behind_by_its_colour_and_alpha(resources):
    glass = Image.solid(1, 1, (255, 128, 0))
    sim = start(
        (4, 1),
        (Position(0, 0), Sprite(glass, multiply=True)),
        (Position(1, 0), Sprite(glass, multiply=True, alpha=0.5)),
        (Position(2, 0), Sprite(glass)),
        background=(200, 200, 200),
        resources=resources,
    )
    wanted = np.array([(200, 100, 0), (200, 150, 100), (255, 128, 0), (200, 200, 200)])
    assert colours(sim)[:, 0] == pytest.approx(wanted / (1 + len(resources)), abs=2)
    sim.world.get(1, Sprite).multiply = False
    assert colours(sim)[0, 0] == pytest.approx(colours(sim)[2, 0])


def test_particles_and_their_swarm_can_multiply():
    sim = start((2, 2), background="yellow")
    burst(sim.world, 1, 1, count=1, speed=0, fade=False, colour="cyan", multiply=True)
    sim.step()
    assert seen(sim) == "gg gg"


@both_styles
def test_a_material_turns_with_its_camera(smooth):
    flag = Position(2, 2), Sprite(FLAG), Material.outline("red")
    sim = start((4, 4), flag, (Camera((4, 4), degrees=90),), smooth=smooth)
    assert seen(sim) == ".rr. rgwr rrbr .rr."


def test_a_fault_is_told_by_the_line_of_the_authors_own_file(tmp_path):
    line = Path(__file__).read_text("utf-8").splitlines().index("    return pixel(uv) * oops;") + 1
    with pytest.raises(BadValue, match=rf"oops.*test_materials\.py, line {line}: return pixel"):
        start((1, 1), (Position(), Sprite(FLAG), Material(FAULTY))).draw()
    (file := tmp_path / "glow.glsl").write_text("\n" + FAULTY, "utf-8-sig", newline="\r\n")
    with pytest.raises(BadValue, match=re.escape(f"{file}, line 7: return pixel(uv) * oops;")):
        start((1, 1), (Position(), Sprite(FLAG), Material.load(file))).draw()
    assert seen(start((1, 1), (Position(), Sprite(dot("g"))))) == "g"


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Material("glow.glsl"), r"Material\.load"),
        (lambda: Material(GREY, levle=1), "Did you mean 'level'"),
        (lambda: Material(GREY, level="red"), "declare `uniform Colour level;`"),
        (lambda: Material(GREY, level=np.nan), "a finite number"),
        (lambda: setattr(Material(FILL), "colour", "reed"), "not a colour"),
        (lambda: Material("#pragma margin(wide)\n" + FILL), "'wide'"),
        (lambda: Material.palette({}), "1 to 256"),
        (lambda: Effect("uniform float name;" + SCALED), "can't be called 'name'"),
    ],
)
def test_a_mistake_is_named_at_the_call(make, message):
    with pytest.raises((BadValue, NotFound), match=message):
        make()


def test_effects_run_in_order_and_keep_the_picture_upright():
    half, more = Effect(SCALED, by=0.5), Effect(ADDED, more=(0, 0, 100))
    for chain, blue in ([half, more], 100), ([more, half], 50), ([more, half, more], 150):
        sim = start((2, 2), (Position(1, 1), Sprite(FLAG)), effect=chain)
        assert colours(sim, scale=3)[1, 1] == pytest.approx((128, 0, blue), abs=1)


def test_an_effect_keeps_the_defaults_that_it_declares():
    source = """uniform float red = 1.0 / 5.0; uniform float green = 0.4; float blue = green * 2.0;
    vec4 effect(vec2 uv) { return vec4(red, green, blue, 1.0); }"""
    assert tuple(colours(start((1, 1), effect=Effect(source)), scale=1)[0, 0]) == (51, 102, 204)


def test_an_entitys_effect_is_tweened_and_runs_before_the_games_own():
    sim = start(
        (1, 1), (Effect(SCALED, by=1),), background="red", effect=Effect(ADDED, more="blue")
    )
    tween(sim.world, 1, Effect, 0.1, by=0)
    sim.step(3)
    assert colours(sim, scale=1)[0, 0] == pytest.approx((128, 0, 255), abs=1)
    other = sim.game.simulate()
    other.restore(sim.snapshot())
    assert (colours(other, scale=1) == colours(sim, scale=1)).all()
    sim.world.get(1, Effect).on = False
    assert tuple(colours(sim, scale=1)[0, 0]) == (255, 0, 255)


@both_styles
def test_an_effect_can_read_an_image(smooth):
    source = "uniform Image over; vec4 effect(vec2 uv) { return pixel(over, uv); }"
    sim = start((2, 2), effect=Effect(source, over=FLAG), smooth=smooth)
    assert (colours(sim, scale=1).swapaxes(0, 1) == FLAG.pixels[..., :3]).all()


@both_styles
@pytest.mark.parametrize(("scale", "radius"), [(1, 12), (3, 12), (1, 60)])
def test_bloom_spreads_only_what_is_bright_as_far_as_its_radius(smooth, scale, radius):
    sim = start(
        (256, 160),
        (Position(80, 80), Sprite(dot("r", 16, 16))),
        (Position(220, 80), Sprite(dot("w", 16, 16), tint="grey")),
        effect=Effect.bloom(radius=radius),
        smooth=smooth,
    )
    seen = colours(sim, scale=scale)[scale // 2 :: scale, scale // 2 :: scale]
    glow = seen[89 : 88 + radius // 2, 80, 0]
    assert glow[0] > glow[-1] > 0 and (np.diff(glow) <= 0).all()
    assert seen[80, 80 - 12, 0] == pytest.approx(seen[80 + 11, 80, 0], abs=12)
    assert not seen[92 + radius : 211].any() and not seen[:200, :, 1:].any()
    assert seen[220, 80, 0] == 128
