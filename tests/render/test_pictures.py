"""What lands on the screen, drawn as text."""

import gc
import math
import random

import numpy as np
import pytest

from engine import (
    BadValue,
    Camera,
    Effect,
    Font,
    Game,
    Image,
    Mask,
    Parent,
    Position,
    Rect,
    Rotation,
    ScreenWrap,
    Sprite,
    Still,
    Text,
    Velocity,
    YSorted,
    standard_systems,
)
from engine.render.painter import Painter

pytestmark = pytest.mark.gl

PALETTE = {"r": (255, 0, 0), "g": (0, 255, 0), "b": (0, 0, 255), "w": (255, 255, 255)}
LETTERS = {colour: letter for letter, colour in PALETTE.items()} | {(0, 0, 0): "."}
FLAG = Image.from_pattern(["rg", "bw"], PALETTE)


def dot(letter, w=1, h=1):
    return Image.solid(w, h, PALETTE[letter])


def start(size, *entities, **options):
    def scene(world):
        for components in entities:
            world.spawn(*components)
        world.add_systems(standard_systems)

    return Game("Picture", scene, size, **options).simulate()


def seen(sim, alpha=1):
    rows = np.asarray(sim.screenshot(alpha)).tolist()
    return " ".join("".join(LETTERS.get(tuple(pixel), "?") for pixel in row) for row in rows)


@pytest.mark.parametrize(
    ("options", "picture"),
    [
        ({}, ".... .rg. .bw. ...."),
        ({"flip_x": True}, ".... .gr. .wb. ...."),
        ({"flip_y": True}, ".... .bw. .rg. ...."),
        ({"anchor": (0, 0)}, ".... .... ..rg ..bw"),
        ({"anchor": (0, 1), "flip_x": True}, "gr.. wb.. .... ...."),
        ({"scale": (2, 1)}, ".... rrgg bbww ...."),
        ({"tint": "red"}, ".... .r.. ..r. ...."),
        ({"flash": 1}, ".... .ww. .ww. ...."),
        ({"visible": False}, ".... .... .... ...."),
    ],
)
@pytest.mark.parametrize("extra", [(), (Still(),)])
def test_each_look_shows_whether_given_or_set_later(options, picture, extra):
    assert seen(start((4, 4), (Position(2, 2), Sprite(FLAG, **options), *extra))) == picture
    sprite = Sprite(FLAG)
    sim = start((4, 4), (Position(2, 2), sprite, *extra))
    sim.draw()
    for name, value in options.items():
        setattr(sprite, name, value)
    assert seen(sim) == picture


def test_rotation_is_clockwise_and_keeps_odd_sizes_on_their_pixels():
    assert seen(start((2, 2), (Position(1, 1), Rotation(90), Sprite(FLAG)))) == "br wg"
    bar = Image.from_pattern(["rgb"], PALETTE)
    assert seen(start((3, 3), (Position(1, 1), Rotation(90), Sprite(bar)))) == ".r. .g. .b."


def test_alpha_blends_and_additive_adds():
    sim = start(
        (2, 1),
        (Position(1, 0), Sprite(dot("r", 2))),
        (Position(0, 0), Sprite(dot("b"), alpha=0.5)),
        (Position(1, 0), Sprite(dot("b"), additive=True)),
    )
    assert np.asarray(sim.screenshot()).ravel() == pytest.approx([127, 0, 128, 255, 0, 255], abs=1)


@pytest.mark.parametrize("x", [3, 3.5, 3.999999999999, -0.5])
@pytest.mark.parametrize("w", [1, 2, 3, 4])
def test_a_picture_lands_on_the_pixels_of_its_mask(x, w):
    left = math.floor(x) - w // 2
    expected = "".join("r" if left <= column < left + w else "." for column in range(7))
    assert seen(start((7, 1), (Position(x, 0), Sprite(dot("r", w))))) == expected


def test_drawing_snaps_to_screen_pixels_not_world_units():
    camera = Camera((8, 4), zoom=4)
    sim = start((8, 4), (camera,), (Position(0.75, 0.5), Sprite(dot("r"))))
    assert seen(sim).split()[0] == ".rrrr..."


@pytest.mark.parametrize("seed", range(12))
def test_the_top_sprite_is_the_last_by_layer_and_spawn_whatever_came_before(seed):
    chance, sim = random.Random(seed), start((6, 1))
    world = sim.world
    for _ in range(25):
        for _ in range(chance.randint(0, 6)):
            rows, roll = world.query(Position), chance.random()
            fresh = Sprite(dot(chance.choice("rgbw")), chance.randint(-1, 1))
            if roll < 0.45 or not rows:
                world.spawn(Position(chance.randrange(6), 0), *[fresh][: chance.random() < 0.9])
            elif roll < 0.75:
                world.despawn(chance.choice(rows)[0])
            elif roll < 0.85:
                world.add(chance.choice(rows)[0], fresh)
            elif sprite := world.find(chance.choice(rows)[0], Sprite):
                sprite.image, sprite.layer = fresh.image, fresh.layer
        expected = ["."] * 6
        for _, place, sprite in sorted(world.query(Position, Sprite), key=lambda r: r[2].layer):
            expected[place.x] = LETTERS[tuple(sprite.image.pixels[0, 0, :3])]
        assert seen(sim) == "".join(expected)


def test_a_y_sorted_layer_puts_the_lower_sprite_in_front():
    tall = [(Position(0, y), Sprite(dot(letter, 1, 6))) for letter, y in (("r", 2), ("g", -1))]
    sim = start((1, 3), *tall)
    assert seen(sim) == "g g r"
    sim.world.add_resource(YSorted())
    assert seen(sim) == "r r r"


def test_a_sprite_on_a_corner_shows_four_times_inside_its_area():
    sim = start((6, 5), (Position(1, 1), Sprite(FLAG), ScreenWrap(Rect(1, 1, 4, 3))))
    assert seen(sim) == "...... .w..b. ...... .g..r. ......"


def test_wrapped_copies_keep_their_place_in_the_order():
    sim = start(
        (4, 1),
        (Position(0, 0), Sprite(dot("r", 4)), ScreenWrap(Rect(0, -9, 4, 19))),
        (Position(3, 0), Sprite(dot("g"))),
        (Position(2, 0), Sprite(dot("b"), layer=-1)),
    )
    assert seen(sim) == "rrrg"


def test_drawing_goes_between_the_last_two_ticks():
    sim = start(
        (6, 1), (Position(), Sprite(dot("g"))), (Position(), Velocity(240), Sprite(dot("r")))
    )
    sim.draw()
    sim.world.despawn(1)
    sim.step()
    assert [seen(sim, alpha) for alpha in (0, 0.5, 1)] == ["r.....", "..r...", "....r."]


@pytest.mark.parametrize("inside_a_tick", [False, True])
def test_a_teleport_is_not_drawn_on_the_way(inside_a_tick):
    place = Position()
    sim = start((501, 1), (place, Sprite(dot("r"))))
    sim.draw()
    if inside_a_tick:
        sim.world._schedule.add([lambda world: place.teleport(500, 0)])
    else:
        place.teleport(500, 0)
    sim.step()
    assert seen(sim, 0.5).index("r") == 500


@pytest.mark.parametrize("crowd", [0, 500])
def test_a_wrap_is_drawn_the_short_way_round(crowd):
    wrap = ScreenWrap(Rect(0, -9, 10, 19))
    others = [(Position(), wrap) for _ in range(crowd)]
    sim = start((10, 1), (Position(8, 0), Velocity(240), Sprite(dot("r")), wrap), *others)
    sim.draw()
    sim.step()
    assert [seen(sim, alpha).index("r") for alpha in (0.25, 0.5, 1)] == [9, 0, 2]
    sim.step()
    sim.world.get(1, Position).x = 3
    assert seen(sim).index("r") == 3


def test_cameras_have_panes_layers_and_parallax_under_the_hud():
    sim = start(
        (8, 1),
        (Camera((4, 1), center=(12, 0.5), parallax={1: 0.5}),),
        (Camera((4, 1), center=(11, 0.5), origin=(4, 0), layers=(0, 0), background="blue"),),
        (Position(10, 0), Sprite(dot("r"))),
        (Position(7, 0), Sprite(dot("g"), layer=1)),
        (Position(7, 0), Sprite(dot("w"), layer=-5, screen=True)),
    )
    assert seen(sim) == "r.g.brbw"


def test_positions_that_are_not_finite_do_not_show_or_break_the_rest():
    odd = [(Position(x, 0), Sprite(dot("g"))) for x in (math.nan, math.inf, -1e300)]
    sim = start((2, 1), *odd, (Position(1, 0), Sprite(dot("r"))))
    sim.draw()
    sim.step()
    assert seen(sim, 0.5) == ".r"


def ink(sim):
    return sim.screenshot().getbbox()


def test_text_is_its_glyphs_at_their_places():
    font, expected, pen = Font.default(), np.zeros((20, 60), bool), 2
    for glyph in map(font.glyph, "Hé, ♥"):
        if glyph.image:
            (w, h), x, y = glyph.image.size, pen + glyph.left, 3 + glyph.top
            expected[y : y + h, x : x + w] |= glyph.image.pixels[..., 3] > 0
        pen += glyph.advance
    sim = start((60, 20), (Position(2, 3), Text("Hé, ♥", align="left", valign="top")))
    assert (np.asarray(sim.screenshot()).any(axis=2) == expected).all()


def test_text_aligns_wraps_and_follows_its_changes():
    text = Text("ONE TWO", align="right")
    sim = start((200, 60), (Position(100, 30), text))
    left, top, right, bottom = ink(sim)
    assert right in (99, 100)
    text.offset = (3, -5)
    assert ink(sim) == (left + 3, top - 5, right + 3, bottom - 5)
    text.align, text.offset = "center", (0, 0)
    assert abs(ink(sim)[0] - (100 - (right - left) / 2)) <= 1
    text.width = 26
    assert ink(sim)[3] - ink(sim)[1] == bottom - top + Font.default().line_height
    text.shown = 3
    assert ink(sim)[3] <= 30
    text.text = ""
    assert ink(sim) is None


def test_sprites_and_text_take_a_draw_call_each_however_many():
    from engine.backend.desktop.context import offscreen

    things = [(Position(), Sprite(Image.solid(1, 1, (n, 0, 0)), n)) for n in range(200)]
    start((9, 9), *things, *[(Position(), Text(str(n), layer=500)) for n in range(50)]).draw()
    assert offscreen().draw_calls == 2


def test_images_survive_the_atlas_growing():
    sim = start((2, 2), (Position(1, 1), Sprite(FLAG)))
    sim.draw()
    wide = Image.from_array(np.full((600, 1500, 4), 255, np.uint8))
    sim.world.spawn(Position(1, 1), Sprite(wide, anchor=(0, 1)))
    assert seen(sim) == "rw bw"


def test_a_damaged_picture_follows_its_mask_in_the_same_atlas_space():
    from engine.backend.desktop.context import offscreen

    sprite, used = Sprite(FLAG), set()
    sim = start((2, 2), (Position(1, 1), sprite))
    gc.collect()
    for rows, picture in [
        (["#.", "##"], "r. bw"),
        (["..", ".#"], ".. .w"),
        (["##", ".."], "rg .."),
    ]:
        sprite.image = sprite.image.cut(Mask.from_rows(rows))
        assert seen(sim) == picture
        used.add(offscreen().painter.atlas.region(sprite.image))
    assert len(used) == 1


def test_a_fade_goes_through_black():
    sim = start((1, 1), (Position(), Sprite(dot("r"))))
    sim.world.switch(lambda world: world.spawn(Position(), Sprite(dot("b"))), fade=1)
    shades = []
    for _ in range(4):
        sim.step(15)
        shades += sim.screenshot().getpixel((0, 0))
    assert shades == pytest.approx([127, 0, 0, 0, 0, 0, 0, 0, 127, 0, 0, 255], abs=1)


def test_an_effect_runs_over_the_picture_and_a_wrong_one_names_its_line():
    swap = Effect("vec4 effect(vec2 uv) { return pixel(uv).bgra; }")
    sim = start((2, 2), (Position(1, 1), Sprite(FLAG)), effect=swap)
    assert sim.screenshot(scale=3).getpixel((2, 2)) == (0, 0, 255)
    sim = start((2, 2), effect=Effect("vec4 effect(vec2 uv) {\n  return oops;\n}"))
    with pytest.raises(BadValue, match=r"doesn't compile: .*\b2\b.*oops"):
        sim.screenshot(scale=1)


def test_a_still_child_is_drawn_where_its_parent_takes_it():
    place = Position(0, 0)
    sim = start((3, 1), (place,), (Position(), Sprite(dot("r")), Still(), Parent(1)))
    assert seen(sim) == "r.."
    place.x = 2
    sim.step()
    assert seen(sim) == "..r"


def test_a_sprite_keeps_showing_its_changes_after_another_painter_has_drawn_it():
    sprite = Sprite(dot("r"))
    sim = start((1, 1), (Position(), sprite))
    assert seen(sim) == "r"
    sim.frame(Painter())
    sprite.image = dot("g")
    assert seen(sim) == "g"
