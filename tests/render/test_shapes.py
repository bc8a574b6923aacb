import random

import numpy as np
import pytest

from engine.assets.images.image import Image
from engine.core.errors import HesperError
from engine.core.world import World
from engine.features.drawing.camera import Camera, camera_follow
from engine.features.drawing.shapes import (
    draw_circle,
    draw_line,
    draw_list,
    draw_polygon,
    draw_rect,
)
from engine.features.drawing.sprite import Sprite
from engine.features.motion.movement import move
from engine.features.motion.position import Position, Velocity
from engine.render import quads
from engine.render.atlas import Atlas
from engine.render.frame import Lens
from engine.render.shapes import Shapes
from engine.render.tracker import Tracker
from engine.runtime.game import Game


def triangles(world, size, zoom=1, origin=(0, 0)):
    source = Shapes(Atlas())
    world.cache(Tracker).update(world, 1)
    for run in list(source.prepare(world, 1)):
        for batch in source.batches(run.start, run.stop, Lens(zoom, origin, size)):
            yield from zip(batch.xy.reshape(-1, 3, 2), batch.colour[::3], strict=True)


def coverage(world, size, **lens):
    """How many triangles cover each pixel's centre."""
    y, x = np.mgrid[: size[1], : size[0]] + np.array([0.50013, 0.50007])[:, None, None]
    counts = np.zeros(x.shape, int)
    for corners, _ in triangles(world, size, **lens):
        edges = zip(corners, np.roll(corners, 1, axis=0), strict=True)
        sides = np.array([(x - a) * (d - b) - (y - b) * (c - a) for (a, b), (c, d) in edges])
        counts += (sides > 0).all(axis=0) | (sides < 0).all(axis=0)
    return counts


def assert_shows(world, picture, **lens):
    rows = picture.split()
    counts = coverage(world, (len(rows[0]), len(rows)), **lens)
    assert ["".join(".#2"[min(n, 2)] for n in row) for row in counts] == rows


def test_a_rectangle_snaps_down_to_pixels_and_keeps_its_size():
    world = World()
    draw_rect(world, (1.9, 0.5, 3, 2), "red")
    assert_shows(world, ".###. .###. .....")


def test_a_rectangle_goes_through_the_lens():
    world = World()
    draw_rect(world, (10.5, 10, 1.5, 1), "red")
    assert_shows(world, "..... .###. .###.", zoom=2, origin=(20, 19))


def test_an_outline_lies_inside_and_covers_its_corners_once():
    world = World()
    draw_rect(world, (0, 0, 5, 4), "#ff000080", outline=1)
    draw_rect(world, (6, 0, 3, 3), "#ff000080", outline=2)
    assert_shows(world, "#####.### #...#.### #...#.### #####....")


def test_an_empty_bar_draws_nothing_and_a_nearly_empty_one_shows():
    world = World()
    draw_rect(world, (0, 0, 0, 1), "red")
    draw_rect(world, (2, 0, -2, 1), "red")
    draw_circle(world, (1, 0), -3, "red")
    draw_rect(world, (3, 0, 0.01, 1), "red")
    assert_shows(world, "...#")


@pytest.mark.parametrize(
    ("start", "end", "picture"),
    [
        ((1, 1), (3, 1), "..... .###. ....."),
        ((1, 2), (1, 0), ".#. .#. .#."),
        ((0, 0), (2, 2), "#.. .#. ..#"),
        ((0, 0), (5, 1), "###... ...###"),
        ((1, 1), (1, 1), "... .#. ..."),
    ],
)
def test_a_thin_line_covers_both_ends_in_even_steps(start, end, picture):
    world = World()
    draw_line(world, start, Position(*end), "white")
    assert_shows(world, picture)


def test_a_thick_line_has_square_ends():
    world = World()
    draw_line(world, (2, 2), (4, 2), "white", width=3)
    assert_shows(world, "....... .#####. .#####. .#####. .......")


@pytest.mark.parametrize("radius", [1, 2, 5, 9])
def test_a_disc_covers_the_pixels_of_a_circle_image(radius):
    world = World()
    draw_circle(world, (radius, radius), radius, "white")
    expected = Image.circle(radius, "white").pixels[:, :, 3] > 127
    assert (coverage(world, (2 * radius, 2 * radius)) == expected).all()


def test_a_ring_is_hollow():
    world = World()
    draw_circle(world, (3, 3), 3, "white", outline=1)
    assert_shows(world, ".####. ##..## #....# #....# ##..## .####.")


def test_a_concave_polygon_leaves_its_notch_empty():
    world = World()
    draw_polygon(world, [(0, 0), (1, 0), (1, 2), (3, 2), (3, 0), (4, 0), (4, 3), (0, 3)], "red")
    assert_shows(world, "#..#. #..#. ####. .....")


def test_a_thick_polygon_outline_has_whole_corners():
    world = World()
    draw_polygon(world, [(1, 1), (5, 1), (5, 5), (1, 5)], "red", outline=3)
    assert_shows(world, "####### ####### ####### ###.### ####### ####### #######")


def test_no_polygon_blends_a_pixel_twice():
    chance = random.Random(4)
    for _ in range(40):
        world = World()
        points = [(chance.randrange(-4, 20), chance.randrange(-4, 20)) for _ in range(6)]
        draw_polygon(world, points, "#ffffff80", outline=chance.randrange(4))
        assert coverage(world, (16, 16)).max() == 1


def test_a_huge_shape_costs_only_the_rows_that_show():
    world = World()
    draw_circle(world, (0, 0), 1e9, "red")
    draw_polygon(world, [(-1e9, -1e9), (1e9, -1e9), (0, 1e9)], "red")
    assert len(list(triangles(world, (8, 8)))) == 2 * 8 * 2


def test_shapes_draw_by_layer_then_in_call_order_with_the_screen_last():
    world = World()
    draw_rect(world, (0, 0, 4, 4), (5, 0, 0), screen=True, layer=-1)
    draw_rect(world, (0, 0, 4, 4), (4, 0, 0), layer=1)
    draw_circle(world, (2, 2), 2, (1, 0, 0))
    draw_rect(world, (0, 0, 4, 4), (2, 0, 0), outline=1)
    draw_circle(world, (2, 2), 2, [3, 0, 0])
    reds = [colour[0] for _, colour in triangles(world, (4, 4))]
    assert reds == sorted(reds)
    assert set(reds) == {1, 2, 3, 4, 5}


def test_shapes_last_one_tick_and_never_pile_up():
    world = World()
    world.add_systems(lambda w: w.tick <= 50 and draw_rect(w, (0, 0, 1, 1), "red"))
    world.step()
    one = len(draw_list(world).marks)
    world.step(49)
    assert len(draw_list(world).marks) == one
    assert_shows(world, "#")
    world.step()
    assert_shows(world, ".")


def test_a_shape_follows_its_entity_and_goes_with_it():
    world = World()
    entity = world.spawn(Position(0, 0))
    draw_rect(world, (-1, 0, 2, 1), "red", follow=entity)
    world.get(entity, Position).x = 3.5
    assert_shows(world, "..##.")
    world.despawn(entity)
    assert_shows(world, ".....")


@pytest.mark.parametrize(
    "mistake",
    [
        lambda w: draw_rect(w, (0, 0, 1), "red"),
        lambda w: draw_rect(w, (0, 0, 1, float("nan")), "red"),
        lambda w: draw_rect(w, (0, 0, 1, 1), "rde"),
        lambda w: draw_rect(w, (0, 0, 1, 1), "red", outline=-1),
        lambda w: draw_rect(w, (0, 0, 1, 1), "red", follow=Position()),
        lambda w: draw_line(w, (0, 0), 5, "red"),
        lambda w: draw_circle(w, (0, 0), "big", "red"),
        lambda w: draw_polygon(w, [(0, 0), (1, 1)], "red"),
        lambda w: draw_polygon(w, [(0, 0), (1, 1), (2, 0)], (300, 0, 0)),
    ],
)
def test_a_mistake_fails_at_the_call_and_draws_nothing(mistake):
    world = World()
    with pytest.raises(HesperError):
        mistake(world)
    assert not draw_list(world).marks


def test_shapes_are_outside_the_digest():
    def scene(world):
        world.add_systems(lambda _: None)

    sims = [Game("Shapes", scene).simulate() for _ in range(2)]
    draw_rect(sims[0].world, (0, 0, 5, 5), "red")
    assert sims[0].digest() == sims[1].digest()


@pytest.mark.gl
@pytest.mark.parametrize("zoom", [1, 3])
def test_a_following_shape_stays_on_its_sprite_between_ticks(zoom):
    def scene(world):
        sprite = Sprite(Image.solid(4, 4, "red"))
        entity = world.spawn(Position(4.3, 5.1), Velocity(137, 61), sprite)
        world.spawn(Camera((64, 48), zoom=zoom))
        world.add_systems(lambda w: draw_rect(w, (-2, -2, 4, 4), "#0000ff80", follow=entity))
        world.add_systems(move, camera_follow)

    sim = Game("Shapes", scene, (64, 48)).simulate()
    sim.draw()
    for alpha in (0.1, 0.5, 0.8):
        sim.step()
        counts = sorted(count for count, _ in sim.screenshot(alpha).getcolors())
        assert counts == [16 * zoom**2, 64 * 48 - 16 * zoom**2]


@pytest.mark.gl
def test_an_overlay_dims_the_shapes_of_the_scene_below():
    def overlay(world):
        world.add_systems(lambda w: draw_rect(w, (0, 0, *w.size), "#00000080", screen=True))

    def scene(world):
        world.add_systems(lambda w: draw_rect(w, (0, 0, 2, 2), "white"), lambda w: w.push(overlay))

    sim = Game("Shapes", scene, (8, 8)).simulate()
    sim.step(5)
    assert sim.screenshot().getpixel((1, 1))[:3] == pytest.approx((127, 127, 127), abs=1)


@pytest.mark.gl
@pytest.mark.parametrize("outline", [0, 1])
def test_polygons_that_are_left_to_the_gpu_have_the_pixels_of_their_rows(outline, monkeypatch):
    def draw(world):
        chance = random.Random(world.tick)
        for i in range(120):
            x, y, side = chance.uniform(-20, 320), chance.uniform(-20, 180), 30 if i % 5 else 150
            points = [(x + chance.random() * side, y + chance.random() * side) for _ in range(5)]
            del points[3 + i % 3 :]
            colour = i * 2, 255 - i * 2, 0, 255 if i % 4 else 128
            draw_polygon(world, points, colour, outline=outline)

    sim = Game("Polygons", lambda world: world.add_systems(draw)).simulate()
    for _ in range(10):
        sim.step()
        quick = np.array(sim.screenshot())
        with monkeypatch.context() as patch:
            patch.setattr(quads, "_are_inside", lambda low, *_: np.zeros(len(low), bool))
            assert (quick != np.array(sim.screenshot())).any(axis=2).sum() == 0


def test_a_convex_polygon_or_a_thin_outline_costs_nothing_for_its_rows():
    world, corners = World(), [(2, 2), (30, 5), (28, 30), (15, 33), (5, 28)]
    draw_polygon(world, corners, "#ffffff80")
    draw_polygon(world, corners, "red", outline=1)
    assert len(list(triangles(world, (100, 100)))) == 2 * (2 + 5)
