"""Games that are drawn at the window's own resolution, or that fill it."""

import math

import numpy as np
import PIL.ImageFont
import pytest

from engine import (
    BadValue,
    Button,
    Camera,
    Effect,
    Font,
    Game,
    Image,
    Mask,
    Position,
    Rect,
    Rotation,
    Sprite,
    Text,
    Tile,
    TileMap,
    Tileset,
    draw_circle,
    draw_line,
    draw_polygon,
    draw_rect,
)  # fmt: skip
from engine.render.letterbox import opening_size
from engine.runtime import platforms
from engine.runtime.live.driver import Driver
from tests.fake_platform import FakePlatform

pytestmark = pytest.mark.gl


def start(*entities, size=(40, 40), smooth=True, draw=None, **options):
    def scene(world):
        for components in entities:
            world.spawn(*components)
        if draw:
            world.on_draw(draw)

    return Game("Smooth", scene, size, smooth=smooth, **options).simulate()


def shot(*entities, scale=None, **options):
    return np.asarray(start(*entities, **options).screenshot(scale=scale)).astype(int)


def in_window(sim, window):
    renderer = platforms.current().offscreen()
    frame = sim.frame(renderer.painter, 1, window)
    renderer.draw(frame)
    return np.asarray(renderer.screenshot(frame)).astype(int)


def centroid(ink):
    ys, xs = np.indices(ink.shape) + 0.5
    return (xs * ink).sum() / ink.sum(), (ys * ink).sum() / ink.sum()


@pytest.fixture
def font(tmp_path):
    (tmp_path / "a.ttf").write_bytes(PIL.ImageFont.load_default(10).font_bytes)
    return lambda size: Font.load(tmp_path / "a.ttf", size)


def test_art_that_is_finer_than_the_game_shows_pixel_for_pixel():
    art = np.random.default_rng(1).integers(0, 256, (120, 120, 3))
    shown = shot((Position(20, 20), Sprite(Image.from_array(art), scale=1 / 3)), scale=3)
    assert np.abs(shown - art).max() <= 1


@pytest.mark.parametrize("x", [20, 20.1, 20.25, 20.5, 20.9])
def test_a_sprite_lies_between_pixels(x):
    ink = shot((Position(x, 20), Sprite(Image.solid(8, 8))))[..., 0]
    assert centroid(ink) == pytest.approx((x, 20), abs=0.02)


@pytest.mark.parametrize("size", [(64, 64), (37, 21), (5, 90), (1, 7), (200, 3)])
def test_neighbours_in_the_atlas_never_bleed_at_any_scale(size):
    images = [Image.solid(*size, colour) for colour in ("blue", "red", "lime")]
    sim = start(*[(Position(-999, 0), Sprite(image)) for image in images], background="red")
    entity = sim.world.spawn(Position(20.3, 19.6), Rotation(25), Sprite(images[1]))
    for scale in (5, 1, 0.7, 0.4, 0.2, 0.1, 0.05, 0.03, 0.01):
        sim.world.get(entity, Sprite).scale = scale
        assert np.abs(np.asarray(sim.screenshot()).astype(int) - (255, 0, 0)).max() <= 1, scale


@pytest.mark.parametrize("scale", [3.3, 0.6, 0.2])
def test_clear_black_pixels_leave_no_dark_fringe(scale):
    sprite = Sprite(Image.circle(16), scale=scale / 3)
    assert shot((Position(20.3, 20), sprite), background="white", scale=3).min() >= 254


@pytest.mark.parametrize("size", [(64, 64), (75, 41), (41, 75)])
@pytest.mark.parametrize("scale", [0.45, 0.25, 0.1])
def test_mipmaps_keep_a_picture_in_its_place(size, scale):
    art = np.zeros((size[1], size[0]), int)
    art[8:28, 12:36] = 255
    sprite = Sprite(Image.from_array(art), anchor=(0, 0), scale=scale)
    ink = shot((Position(0, 0), sprite))[..., 0]
    assert centroid(ink) == pytest.approx((24 * scale, 18 * scale), abs=0.2)
    assert ink.sum() / 255 == pytest.approx(480 * scale**2, rel=0.15)


def test_damage_reaches_every_mipmap():
    base, hole = Image.solid(200, 150), Mask.solid(200, 150).erase(Mask.circle(30), (100, 70))
    sim = start((Position(20, 20), Sprite(base.cut(Mask.solid(200, 150)), scale=0.15)))
    whole, sprite = sim.screenshot(), sim.world.single(Sprite)[1]
    sprite.image = sprite.image.cut(hole)
    damaged = np.asarray(sim.screenshot(), int)
    assert abs(damaged - np.asarray(whole)).max() > 200
    sprite.image = Image.from_array(sprite.image.pixels)
    # The copy lies elsewhere in the atlas, where the filter's weights may round the other way.
    assert abs(damaged - np.asarray(sim.screenshot())).max() <= 1


SQUARE = [(10.2, 10.2), (30.2, 10.2), (30.2, 30.2), (10.2, 30.2)]
SHAPES = {
    "disc": (lambda w: draw_circle(w, (20.2, 20.2), 10, "white"), math.pi * 100),
    "ring": (lambda w: draw_circle(w, (20.2, 20.2), 10, "white", outline=2), math.pi * 36),
    "line": (lambda w: draw_line(w, (8.2, 11.2), (32.2, 29.2), "white", width=2), 60 + math.pi),
    "frame": (lambda w: draw_rect(w, (10.2, 10.2, 20, 20), "white", outline=2), 144),
    "kite": (
        lambda w: draw_polygon(w, [(5, 18), (22, 8), (35.4, 22.4), (18.4, 32.4)], "white"),
        378.8,
    ),
    "outline": (lambda w: draw_polygon(w, SQUARE, "white", outline=2), 156 + math.pi),
}


@pytest.mark.parametrize("scale", [1, 2.7])
@pytest.mark.parametrize("name", SHAPES)
def test_shapes_cover_their_true_area_with_soft_edges(name, scale):
    draw, area = SHAPES[name]
    ink = shot(draw=draw, scale=scale)[..., 0]
    assert ink.sum() / 255 / scale**2 == pytest.approx(area, rel=0.02)
    assert centroid(ink) == pytest.approx((20.2 * scale,) * 2, abs=0.13)
    assert ((ink > 10) & (ink < 245)).sum() > 20


def test_a_translucent_outline_blends_once_at_its_corners():
    ink = shot(draw=lambda w: draw_polygon(w, SQUARE, "#ffffff80", outline=4), scale=2)
    assert ink.max() == 128


def test_rectangles_and_tiles_side_by_side_leave_no_seam():
    def board(world):
        for x, y in np.ndindex(7, 7):
            draw_rect(world, (x * 7.3 - 2, y * 7.3 - 2, 7.3, 7.3), "white")

    tiles = TileMap.from_text(Tileset([Tile(Image.solid(7, 7))]), ["#" * 8] * 8, {"#": 1})
    assert shot(draw=board, scale=1.9).min() == 255
    assert shot((tiles, Position(-3.3, -2.6)), scale=1.9).min() == 255


@pytest.mark.parametrize("smooth", [True, "text"])
@pytest.mark.parametrize(
    ("scale", "zoom", "grown"), [(4, 1, 1), (2.5, 1, 1), (2, 2, 1), (2, 1, 1.5)]
)
def test_a_font_is_as_sharp_as_one_loaded_at_the_windows_size(font, smooth, scale, zoom, grown):
    def ink(size, enlarged, *others, **options):
        text = Text("Hamb", align="left", valign="top", font=font(size), scale=enlarged)
        return shot((Position(3.3, 2.3), text), *others, size=(200, 100), **options)[..., 0]

    large = ink(round(12 * scale * zoom * grown), 1, smooth=False)
    shown = ink(12, grown, (Camera((200, 100), zoom),), smooth=smooth, scale=scale)
    assert shown.sum() == pytest.approx(large.sum(), rel=0.01)
    assert (shown == 255).sum() == pytest.approx((large == 255).sum(), rel=0.1)


@pytest.mark.parametrize("smooth", [True, "text"])
def test_the_pixel_font_stays_square(smooth):
    text = Position(20, 20), Text("Hi")
    assert (shot(text, scale=3, smooth=smooth) == shot(text, scale=3, smooth=False)).all()


def test_fine_text_leaves_the_pixel_art_under_it_as_it_was(font):
    art = Position(20.6, 28.3), Rotation(30), Sprite(Image.circle(7, "red"))
    label = Position(20, 8), Text("Hi", "blue", font=font(10))
    hard, fine = (shot(art, label, scale=4, smooth=smooth) for smooth in (False, "text"))
    assert (fine[..., 0] == hard[..., 0]).all()
    assert (fine[..., 2] != fine[::4, ::4, 2].repeat(4, 0).repeat(4, 1)).any()


def test_widgets_have_fine_text_over_pixel_art(font):
    from engine import Theme

    sim = start((Position(20, 20), Button("Go")), smooth="text")
    sim.world.add_resource(Theme(font=font(10)))
    fine = np.asarray(sim.screenshot(scale=4))
    assert (fine != fine[::4, ::4].repeat(4, 0).repeat(4, 1)).any()


def test_an_effect_keeps_the_windows_resolution():
    negative = Effect("vec4 effect(vec2 uv) { return vec4(1.0 - pixel(uv).rgb, 1.0); }")
    plain, through = (shot(draw=SHAPES["ring"][0], scale=2.5, effect=e) for e in (None, negative))
    assert np.abs(255 - through - plain).max() <= 1


@pytest.mark.parametrize("smooth", [False, True])
@pytest.mark.parametrize("camera", [(), (Camera((40, 40), 1, parallax={0: 0.5}),)])
def test_an_expanded_game_shows_more_round_the_same_picture(smooth, camera):
    art = Image.from_array(np.random.default_rng(1).integers(0, 256, (100, 100, 3)))
    hud = Position(2, 2), Sprite(Image.solid(2, 2), screen=True)
    sim = start((Position(20, 20), Sprite(art)), hud, camera, smooth=smooth, expand=True)
    own, wide, tall = (in_window(sim, window) for window in ((40, 40), (60, 40), (40, 80)))
    assert (wide[:, 10:50] == own).all() and (tall[20:60] == own).all()
    assert (wide[:, :10] == art.pixels[30:70, 20:30, :3]).all()


@pytest.mark.parametrize("smooth", [False, True])
@pytest.mark.parametrize("window", [(1001, 333), (500, 777), (640, 360), (3840, 2161)])
def test_an_expanded_picture_covers_the_window_and_the_mouse_stays_true(window, smooth):
    sim = start(size=(320, 180), smooth=smooth, expand=True)
    platform = FakePlatform(Driver(sim), window)
    platform.sink.point(window[0] / 2 + 0.1, window[1] / 2 + 0.6)
    platform.frames(2)
    frame, (x, y, w, h) = platform.renderer.presented[-1]
    assert x <= 0 and y <= 0 and x + w >= window[0] and y + h >= window[1]
    assert not smooth or frame.resolution == (w, h)
    assert sim.world.input.mouse == (160, 90)


@pytest.mark.parametrize("smooth", [False, True, "text"])
@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_a_turned_camera_turns_all_that_it_shows(smooth, quarters):
    def draw(world):
        draw_rect(world, (30, 4, 5, 3), "lime")
        draw_polygon(world, [(2, 30), (8, 30), (8, 36), (2, 36)], "yellow")

    tiles = TileMap.from_text(
        Tileset([Tile(Image.solid(8, 8, "blue"))]), ["#.", "##"], {"#": 1, ".": 0}
    )
    things = (
        (Position(28, 28), Sprite(Image.solid(6, 2, "red"))),
        (tiles,),
        (Position(20, 20), Text("F")),
    )
    upright, turned = (
        shot(*things, (Camera((40, 40), degrees=degrees),), smooth=smooth, draw=draw)
        for degrees in (0, 90 * quarters)
    )
    assert (turned == np.rot90(upright, quarters)).all()


@pytest.mark.parametrize("smooth", [False, True])
def test_a_turned_camera_agrees_with_to_screen_and_keeps_to_its_bounds(smooth):
    camera = Camera((80, 30), 2, Rect(0, 0, 160, 160), center=(0, 0), origin=(4, 6), degrees=30)
    tiles = TileMap.from_text(Tileset([Tile(Image.solid(8, 8, "blue"))]), ["#" * 20] * 20, {"#": 1})
    place = camera.to_world((70, 12))
    dot = Position(*place), Sprite(Image.solid(2, 2, "#f0f"))
    shown = shot((camera,), (tiles,), dot, size=(90, 40), smooth=smooth)
    assert camera.to_screen(place) == pytest.approx((70, 12))
    assert centroid(shown[..., 0]) == pytest.approx((70, 12), abs=0.1 if smooth else 1.5)
    assert shown[7:35, 5:83, 2].min() == 255 and not shown[:6].any()


@pytest.mark.parametrize("smooth", [False, True])
def test_text_follows_rotation(smooth):
    text = Position(20, 20), Text("Ab\nc", offset=(3, 0), shadow="red")
    assert (
        shot((*text, Rotation(90)), smooth=smooth) == np.rot90(shot(text, smooth=smooth), -1)
    ).all()


@pytest.mark.parametrize(
    ("screen", "game", "smooth", "window"),
    [
        ((1280, 800), (640, 360), False, (1280, 720)),
        ((1366, 768), (640, 400), False, (1044, 653)),
        ((1920, 1080), (320, 180), False, (1600, 900)),
        ((3840, 2160), (640, 360), False, (3200, 1800)),
        ((1920, 1080), (800, 600), True, (1224, 918)),
        ((800, 600), (1600, 900), False, (680, 382)),
    ],
)
def test_a_window_opens_as_large_as_suits_the_screen(screen, game, smooth, window):
    assert opening_size(screen, game, smooth) == window


def test_mistaken_options_are_refused():
    with pytest.raises(BadValue, match='smooth is True, False or "text"'):
        start(smooth="yes")
    with pytest.raises(BadValue, match="scale must be above 0"):
        start().screenshot(scale=0)
    with pytest.raises(BadValue, match="angle must be finite"):
        Camera((8, 8), degrees=math.nan)
