"""Pictures that hold still: what moves together is drawn together, at any zoom."""

from itertools import pairwise

import numpy as np
import pytest

from engine import (
    Animated,
    AnimationEnded,
    Camera,
    Clip,
    Game,
    Image,
    Parent,
    Position,
    Rect,
    Sprite,
    Still,
    Swarm,
    Velocity,
    draw_rect,
    move,
    standard_systems,
    tween,
)  # fmt: skip
from engine.runtime import platforms

pytestmark = pytest.mark.gl

RED, BLUE = Image.solid(2, 2, "red"), Image.solid(2, 2, "blue")
CHECKS = Image.from_array(np.indices((64, 64)).sum(axis=0) % 2 * 255)


def start(fill, size=(320, 180), **options):
    def scene(world):
        fill(world)
        world.add_systems(standard_systems)

    return Game("Steady", scene, size, **options).simulate()


def corner(picture, channel):
    """The top left pixel of what is red (0) or blue (2)."""
    ys, xs = np.nonzero(np.asarray(picture)[..., channel])
    return int(xs.min()), int(ys.min())


def frames(sim, ticks, alphas=(0.3, 1)):
    for _ in range(ticks):
        sim.step()
        for alpha in alphas:
            yield sim.screenshot(alpha)


def chase(speed=37, **options):
    def fill(world):
        hero = world.spawn(Position(40, 8), Velocity(speed, 0), Sprite(RED))
        world.spawn(Position(70, 2), Sprite(BLUE))
        world.spawn(Camera((120, 16), target=hero, **options))

    return start(fill, (120, 16))


@pytest.mark.parametrize("speed", [37, -37, 101])
@pytest.mark.parametrize(
    "options",
    [
        {"smoothing": 0.2},
        {"smoothing": 0.5, "zoom": 0.75},
        {"smoothing": 0.1, "zoom": 2, "dead_zone": (9, 9)},
        {"dead_zone": (9, 9)},
    ],
    ids=str,
)
def test_a_trailed_sprite_stays_on_one_pixel(speed, options):
    sim = chase(speed, **options)
    sim.step(240)
    assert len({corner(picture, 0) for picture in frames(sim, 15)}) == 1


def test_as_a_camera_gathers_speed_nothing_steps_backward(monkeypatch):
    monkeypatch.setattr(platforms.current().offscreen().painter, "is_live", True)
    pictures = list(frames(chase(smoothing=0.3), 60))
    hero, scenery = ([corner(picture, channel)[0] for picture in pictures] for channel in (0, 2))
    assert hero == sorted(hero) and hero[-1] > hero[0] + 5
    assert scenery == sorted(scenery, reverse=True) and scenery[-1] < scenery[0] - 15


@pytest.mark.parametrize("options", [{"dead_zone": (100, 9)}, {"bounds": Rect(-30, 0, 121, 16)}])
def test_scenery_holds_still_while_the_camera_does(options):
    sim = chase(smoothing=0.2, **options)
    assert len({corner(picture, 2) for picture in frames(sim, 20)}) == 1


@pytest.mark.parametrize("zoom", [None, 1.075, 3])
def test_a_child_keeps_its_distance(zoom):
    def fill(world):
        parent = world.spawn(Position(4, 2), Velocity(17, 0), Sprite(RED))
        between = world.spawn(Parent(parent, (3.25, 0)))
        world.spawn(Parent(between, (3.25, 0)), Sprite(BLUE))
        if zoom:
            world.spawn(Camera(world.size, zoom))

    sim = start(fill, (80, 12))
    sim.step()
    gaps = {corner(picture, 2)[0] - corner(picture, 0)[0] for picture in frames(sim, 20)}
    assert gaps == {int(6.5 * (zoom or 1))}


@pytest.mark.parametrize("smooth", [False, True])
@pytest.mark.parametrize("zoom", [1, 1.5, 2])
def test_zooming_leaves_a_parallax_layer_centred(zoom, smooth):
    def fill(world):
        world.spawn(Position(160, 90), Sprite(Image.solid(4, 4, "red"), layer=-1))
        world.spawn(Camera(world.size, zoom, center=(160, 90), parallax={-1: 0.5}))

    assert corner(start(fill, smooth=smooth).screenshot(), 0) == (160 - 2 * zoom, 90 - 2 * zoom)


@pytest.mark.parametrize("smooth", [False, True])
@pytest.mark.parametrize("still", [(), (Still(),)])
def test_sprites_edge_to_edge_leave_no_gap_at_any_zoom(still, smooth):
    def fill(world):
        for x, y in np.ndindex(20, 14):
            world.spawn(Position(16 * x, 16 * y), Sprite(Image.solid(16, 16)), *still)
        world.spawn(Camera(world.size, center=(150.3, 101.7)))

    sim = start(fill, (96, 64), smooth=smooth)
    for zoom in (1.075, *np.arange(0.35, 3, 0.0625 + 1 / 80)):
        sim.world.single(Camera)[1].zoom = float(zoom)
        assert np.asarray(sim.screenshot()).min() == 255, zoom


@pytest.mark.parametrize("smooth", [False, True])
@pytest.mark.parametrize(
    ("zoom", "scale"), [(0.25, 1), (1, 0.25), (1, 0.5), (0.5, 0.25), (1 / 16, 1), (2, 0.125)]
)
def test_a_shrunken_checkerboard_is_grey(zoom, scale, smooth):
    def fill(world):
        world.spawn(Position(0, 0), Sprite(CHECKS, scale=scale))
        world.spawn(Camera(world.size, zoom, center=(0, 0)))

    pixels = np.asarray(start(fill, (4, 4), smooth=smooth).screenshot()).astype(int)
    assert np.abs(pixels - 127.5).max() < 2


@pytest.mark.parametrize("smooth", [False, True])
def test_a_wrapping_swarm_shows_on_both_sides_of_an_edge(smooth):
    def fill(world):
        swarm = Swarm(Image.solid(4, 4, "#ffffff80"), wrap=Rect(0, 0, 16, 12))
        swarm.add([15, 7], [1, 6])
        world.spawn(swarm)

    shown = np.asarray(start(fill, (20, 14), smooth=smooth).screenshot())[..., 0]
    wanted = np.zeros((14, 20), int)
    wanted[np.ix_([11, 0, 1, 2], [13, 14, 15, 0])] = wanted[4:8, 5:9] = 128
    assert (shown == wanted).all()


def test_a_camera_is_on_its_target_in_the_first_frame_of_a_scene():
    def far(world):
        world.spawn(Camera(world.size, target=world.spawn(Position(900, 700), Sprite(RED))))
        world.add_systems(standard_systems)

    sim = start(lambda world: world.add_systems(lambda world: world.switch(far)))
    sim.step()
    assert (sim.scene, sim.world.tick) == (far, 0)
    assert corner(sim.screenshot(0.5), 0) == (159, 89)


def test_a_yoyo_that_is_started_again_rests_where_it_first_began():
    sim = start(lambda world: world.spawn(Position(20, 20), Sprite(Image.solid(16, 16))), (40, 40))
    [(entity, sprite)], scales = sim.world.query(Sprite), []
    for ticks in (6, 9, 30):
        tween(sim.world, entity, Sprite, 0.1, yoyo=True, scale=1.5)
        for _ in range(ticks):
            sim.step()
            scales.append(sprite.scale)
    assert scales[5] == 1.5 and max(abs(a - b) for a, b in pairwise(scales)) < 0.1
    assert sim.screenshot().getbbox() == (12, 12, 28, 28)


@pytest.mark.parametrize(("speed", "ticks"), [(1, 120), (3, 40), (4, 30), (20, 6)])
def test_a_quick_clip_passes_frames_by(speed, ticks):
    clip = Clip([Image.solid(1, 1, (n + 1, 0, 0)) for n in range(60)], 1 / 30, "once")
    sim = start(lambda world: world.spawn(Position(), Animated(clip, speed=speed)), (1, 1))
    sim.step(ticks // 2 + 1)
    assert abs(sim.screenshot().getpixel((0, 0))[0] - 31) <= speed / 4
    sim.step(ticks // 2 - 1)
    assert not sim.events(AnimationEnded)
    sim.step()
    assert len(sim.events(AnimationEnded)) == 1
    assert sim.screenshot().getpixel((0, 0))[0] == 60


@pytest.mark.filterwarnings("error")
def test_a_system_called_now_and_then_and_a_fixed_camera_are_not_warned_of():
    def now_and_then(world):
        if world.tick % 5 == 0:
            move(world)

    def scene(world):
        world.spawn(Position(10, 10), Velocity(60, 0), Sprite(RED))
        world.spawn(Camera(world.size))
        world.add_systems(now_and_then)
        world.on_draw(lambda world: draw_rect(world, (0, 0, 1, 1), "blue"))

    sim = Game("Quiet", scene).simulate()
    sim.step(10)
    assert corner(sim.screenshot(), 0) == (11, 9)
