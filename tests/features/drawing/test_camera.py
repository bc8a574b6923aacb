import math
import random

import numpy as np
import pytest

from engine import (
    BadType,
    BadValue,
    Camera,
    Game,
    Image,
    Position,
    Rect,
    ScreenWrap,
    Sprite,
    World,
    camera_follow,
    screen_wrap,
)
from engine.render.letterbox import letterbox, to_game

WORLD = Rect(0, 0, 50, 50)


def following(x, y, size=(1000, 1000), world=None, **options):
    world = world or World()
    target = world.spawn(Position(x, y))
    camera = Camera(size=size, target=target, **options)
    world.spawn(camera)
    world.run(camera_follow)
    return camera


@pytest.mark.parametrize(
    ("zoom", "span"), [(1, (-475, 525)), (20, (0, 50)), (50, (15, 35)), (100, (20, 30))]
)
def test_zoom_sets_the_span(zoom, span):
    view = following(25, 25, zoom=zoom).view
    assert (view.left, view.right) == (view.top, view.bottom) == span


@pytest.mark.parametrize(
    ("zoom", "target", "center"),
    [(20, 0, 25), (20, 49, 25), (40, 13, 13), (40, 12, 12.5), (40, 49, 37.5)],
)
def test_the_camera_stops_at_its_bounds(zoom, target, center):
    assert following(target, target, zoom=zoom, bounds=WORLD).center == (center, center)


@pytest.mark.parametrize(
    ("across", "whole"),
    [(56, 27), (55, 27), (54, 26), (15, 7), (14, 6), (15.999, 7), (14.999, 6), (14.001, 6)],
)
def test_as_many_whole_cells_show_on_each_side(across, whole):
    view = following(100.5, 100.5, zoom=1000 / across).view
    assert math.floor(100 - view.left + 1e-9) == math.floor(view.right - 101 + 1e-9) == whole


def test_a_small_world_is_centred():
    assert following(3, 97, (320, 240), bounds=Rect(0, 0, 100, 100)).center == (50, 50)


@pytest.mark.parametrize("seed", range(60))
def test_nothing_outside_the_bounds_ever_shows(seed):
    chance, world = random.Random(seed), World(seed)
    size = chance.randint(50, 900), chance.randint(50, 900)
    options = {"smoothing": chance.choice([0, 0.3]), "dead_zone": chance.choice([(0, 0), (8, 8)])}
    camera = following(0, 0, size, world, bounds=WORLD, **options)
    target = world.get(camera.target, Position)
    for _ in range(40):
        target.x, target.y = chance.uniform(-20, 70), chance.uniform(-20, 70)
        camera.shake(chance.choice([0, 30]))
        world.run(camera_follow)
        camera.zoom = chance.uniform(1, 45)
        for start, length in zip(camera.view[:2], camera.view[2:], strict=True):
            if length <= 50:
                assert -1e-9 <= start <= 50 - length + 1e-9
            else:
                assert start + length / 2 == pytest.approx(25)
        point = chance.uniform(0, 50), chance.uniform(0, 50)
        assert camera.to_world(camera.to_screen(point)) == pytest.approx(point)
    target.x, target.y = 49.5, 0.5
    for _ in range(600):
        world.run(camera_follow)
    assert (camera.view.right, -camera.view.top) >= (50 - 1e-9, -1e-9)


@pytest.mark.gl
@pytest.mark.parametrize("seed", range(25))
def test_no_pixel_from_outside_the_bounds_is_drawn(seed):
    chance = random.Random(seed)

    def scene(world):
        world.spawn(Position(3, 7), Sprite(Image.solid(50, 50, "white"), anchor=(0, 0)))
        corner = chance.choice([0, 60]), chance.choice([0, 60])
        zoom = chance.choice([2, 3, 5, 8])
        following(*corner, (99, 64), world, zoom=zoom, bounds=Rect(3, 7, 50, 50)).shake(9)
        world.add_systems(camera_follow)

    sim = Game("Edge", scene, (99, 64)).simulate(seed)
    for _ in range(3):
        sim.step()
        assert np.asarray(sim.screenshot(0.5)).all()


@pytest.mark.parametrize("pixel_ratio", [1, 2])
def test_the_mouse_finds_its_world_point_in_a_letterboxed_window(pixel_ratio):
    camera = following(25, 25, (320, 180), zoom=10)
    x, y, w, h = letterbox((1000 * pixel_ratio, 1000 * pixel_ratio), (320, 180))
    sx, sy = camera.to_screen((30, 20))
    pointer = (x + sx * w / 320) / pixel_ratio, (y + sy * h / 180) / pixel_ratio
    found = camera.to_world(to_game(pointer, (1000, 1000), (320, 180)))
    assert found == pytest.approx((30, 20), abs=0.05)


def test_smoothing_trails_a_dead_zone_waits_and_a_teleport_cuts():
    world = World()
    camera = following(0, 0, world=world, smoothing=0.5, dead_zone=(20, 20))
    target = world.get(camera.target, Position)
    world.add_systems(camera_follow)
    target.x = 9
    world.step()
    assert camera.center == (0, 0)
    target.x = 110
    world.step(30)
    assert 55 < camera.center[0] < 70
    target.teleport(500, 0)
    world.step()
    assert camera.center == (500, 0)


def test_a_camera_whose_target_goes_stays_put():
    world = World()
    camera = following(7, 8, world=world)
    world.despawn(camera.target)
    world.run(camera_follow)
    assert camera.center == (7, 8)


@pytest.mark.parametrize("zoom", [0, -1, math.nan, math.inf])
def test_a_bad_zoom_fails_at_the_call(zoom):
    camera = Camera((10, 10))
    with pytest.raises(BadValue, match="zoom must be above 0"):
        camera.zoom = zoom
    with pytest.raises(BadValue):
        Camera((10, 10), zoom)
    assert camera.zoom == 1


def test_zoom_keeps_to_its_limits():
    camera = Camera((10, 10), zoom=9, zoom_limits=(0.5, 4))
    assert camera.zoom == 4
    camera.zoom /= 100
    assert camera.zoom == 0.5


def test_a_position_serves_as_a_point():
    camera = Camera(size=(100, 100), zoom=2, bounds=(0, 0, 500, 500), center=Position(30, 30))
    assert camera.to_world(Position(50, 50)) == (30, 30)
    camera.jump_to(Position(60, 70))
    assert camera.to_screen(Position(61, 70)) == (52, 50)


@pytest.mark.gl
def test_the_camera_cuts_when_its_target_wraps():
    place = Position(99, 0)

    def scene(world):
        target = world.spawn(place, ScreenWrap(Rect(0, 0, 100, 10)), Sprite(Image.solid(5, 5)))
        world.spawn(Camera(size=(9, 9), target=target))
        world.add_systems(screen_wrap, camera_follow)

    sim = Game("Wrap", scene, (9, 9)).simulate()
    sim.step(2)
    sim.draw()
    place.x = 101
    sim.step()
    assert sim.screenshot(0.5).getpixel((4, 4)) == (255, 255, 255)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("size", 320),
        ("zoom", "2"),
        ("bounds", (50, 50)),
        ("bounds", (0, 0, math.nan, 1)),
        ("center", (math.nan, 0)),
        ("target", Position()),
        ("dead_zone", 5),
        ("layers", 1),
    ],
)
def test_a_field_of_the_wrong_form_is_named_at_the_write(name, value):
    camera = Camera(size=(9, 9))
    with pytest.raises((BadType, BadValue), match=f"camera's {name}"):
        setattr(camera, name, value)
    assert camera == Camera(size=(9, 9))
