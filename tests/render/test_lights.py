"""Lights and shadows, by the pixels that they make."""

from dataclasses import dataclass

import numpy as np
import pytest

from engine import (
    Ambient,
    BadType,
    BadValue,
    Box,
    Camera,
    Circle,
    Game,
    Image,
    Light,
    Mask,
    NormalMaps,
    Occluder,
    Position,
    Rect,
    RigidBody,
    Rotation,
    Sprite,
    Still,
    Swarm,
    Text,
    Tile,
    TileMap,
    Tileset,
    Velocity,
    collides,
    draw_rect,
    standard_systems,
    tween,
)
from engine.runtime import platforms

pytestmark = pytest.mark.gl

BLOCK = Image.solid(8, 8)
WALLS = Tileset([Tile(BLOCK, solid=True), Tile(BLOCK, solid=True, opaque=False)])
FAR = 10_000
"""The radius of a light that hardly fades within a picture."""
both_styles = pytest.mark.parametrize("smooth", [False, True], ids=["pixels", "smooth"])


def start(*entities, resources=None, systems=(), size=(64, 64), background="white", **options):
    def scene(world):
        for resource in [Ambient()] if resources is None else resources:
            world.add_resource(resource)
        for components in entities:
            world.spawn(*components)
        world.add_systems(*systems, standard_systems)

    return Game("Lit", scene, size, background=background, **options).simulate()


def colours(sim, **options):
    """The picture, by [x, y]."""
    return np.asarray(sim.screenshot(**options)).astype(int).swapaxes(0, 1)


def shades(sim, **options):
    return colours(sim, **options)[..., 0]


def test_ambient_multiplies_the_picture_and_is_white_until_there_is_one():
    sim = start(
        (Position(4, 4), Sprite(BLOCK, tint=(200, 100, 50))), resources=[Ambient("#808000")]
    )
    assert colours(sim)[4, 4] == pytest.approx((100, 50, 0), abs=1)
    assert colours(sim)[30, 30] == pytest.approx((128, 128, 0), abs=1)
    seen = shades(start((Position(8, 8), Light(20)), resources=[], background="#404040"))
    assert (seen[8, 8], seen[50, 50]) == pytest.approx((128, 64), abs=1)


@both_styles
def test_a_light_fades_from_its_centre_to_its_radius_and_colours_add(smooth):
    lights = [(Position(32.5, 32.5), Light(20, colour)) for colour in ("red", "blue")]
    seen = colours(start(*lights, smooth=smooth))
    assert seen[32, 32] == pytest.approx((255, 0, 255), abs=1)
    assert seen[42, 32] == pytest.approx((143, 0, 143), abs=2)
    assert (np.diff(seen[33:52, 32, 0]) < 0).all()
    assert not seen[52:].any() and not seen[47, 47].any()


def test_a_cone_and_its_offset_turn_with_the_entity():
    light = Light(FAR, spread=60, angle=45, offset=(10, 0))
    seen = shades(start((Position(32, 12), Rotation(45), light)))
    assert seen[39, 50] == 255
    assert seen[39, 16] == seen[60, 40] == seen[15, 40] == 0
    assert 0 < seen[52, 50] < 255


@dataclass(frozen=True)
class Diamond:
    reach: float


collides(Diamond)(lambda it: [(0, -it.reach), (it.reach, 0), (0, it.reach), (-it.reach, 0)])
HOLLOW = Image.solid(40, 40, "transparent").pasted(BLOCK, (16, 16))
CASTERS = {
    "box": lambda: [Box(8, 8)],
    "circle": lambda: [Circle(4)],
    "mask": lambda: [Mask.from_image(HOLLOW)],
    "polygon": lambda: [Diamond(4)],
    "sprite": lambda: [Sprite(HOLLOW)],
    "still": lambda: [Box(8, 8), Still()],
    "shape before sprite": lambda: [Box(8, 8), Sprite(Image.solid(40, 40))],
}


@both_styles
@pytest.mark.parametrize("parts", CASTERS.values(), ids=CASTERS)
def test_an_occluder_is_lit_and_casts_the_shadow_of_its_shape(parts, smooth):
    light = Position(8, 32), Light(FAR, softness=0)
    seen = shades(start(light, (Position(32, 32), Occluder(), *parts()), smooth=smooth))
    assert seen[20, 32] == seen[50, 16] == seen[50, 48] == 255
    assert seen[31, 32] > 240
    assert not seen[44:, 28:36].any()


def test_a_turned_and_flipped_sprite_casts_its_shadow_from_where_it_shows():
    bar = Sprite(Image.solid(16, 2), anchor=(0, 0.5), flip_x=True)
    sim = start((Position(0, 32), Light(FAR)), (Position(32, 32), Rotation(90), bar, Occluder()))
    assert (shades(sim)[40, 22], shades(sim)[40, 42]) == (0, 255)
    bar.visible = False
    assert shades(sim)[40, 22] == 255


@pytest.mark.parametrize("kind", ["upright", "turning", "body"])
def test_a_box_casts_its_shadow_turned_if_it_collides_so(kind):
    if kind == "body":
        pytest.importorskip("rapier3d")
    box = Box(24, 2, turns=kind == "turning"), *([RigidBody()] if kind == "body" else [])
    sim = start((Position(0, 32), Light(FAR)), (Position(32, 32), Rotation(90), Occluder(), *box))
    assert shades(sim)[56, 22] == (255 if kind == "upright" else 0)


@pytest.mark.parametrize("softness", [0, 3])
@pytest.mark.parametrize("degrees", [0, 30, 75])
def test_a_smooth_occluder_has_no_streaks_across_it_and_no_lit_rim(degrees, softness):
    crate = Sprite(Image.solid(20, 20, "red")), Rotation(degrees), Occluder(10_000)
    light = Position(32, -10), Light(400, softness=softness)
    seen = colours(start(light, (Position(32.3, 32.4), *crate), smooth=True), scale=6)
    shown = Sprite(Image.solid(19, 19)), Rotation(degrees), Position(32.3, 32.4)
    inside = shades(start(shown, resources=[], background="black", smooth=True), scale=6) == 255
    assert seen[..., 0][inside].min() > 200
    # Only the white background has any green, and all of it behind the crate is in shadow.
    assert seen[160:228, 200:, 1].max() < 60


def test_a_shadow_is_softer_farther_from_its_caster_and_from_a_larger_light():
    def edge(softness, x):
        wall = Position(24, 16), Box(2, 32), Occluder()
        column = shades(start((Position(4, 32), Light(FAR, softness=softness)), wall))[x]
        assert (column[20], column[60]) == (0, 255)
        return ((column[20:] > 12) & (column[20:] < 243)).sum()

    assert edge(0, 60) <= 1
    assert edge(4, 28) < 4 < 8 < edge(4, 60)
    assert edge(2, 60) < edge(4, 60)


def test_a_light_shines_out_of_its_own_occluder_and_through_all_without_shadows():
    assert shades(start((Position(32, 32), Light(FAR, offset=(6, 0)), Box(8, 8), Occluder())))[
        4, 32
    ]
    assert shades(start((Position(32, 32), Light(FAR)), (Position(32, 32), Box(8, 8), Occluder())))[
        4, 4
    ]
    wall = Position(32, 32), Box(8, 8), Occluder()
    assert shades(start((Position(8, 32), Light(FAR, shadows=False)), wall))[50, 32] == 255


def test_an_occluder_of_no_depth_is_a_silhouette():
    seen = shades(start((Position(8, 32), Light(FAR)), (Position(32, 32), Box(8, 8), Occluder(0))))
    assert (seen[26, 32], seen[31, 32]) == (255, 0)


def test_opaque_tiles_cast_shadows_until_they_are_dug_out():
    rows = ["....#...", "....#...", "....#...", "....#...", "....#..."]
    tilemap = TileMap.from_text(WALLS, rows, {"#": 1})
    sim = start((Position(12, 20), Light(FAR)), (tilemap,), size=(64, 40))
    assert shades(sim)[33, 20] > 200, "the wall's face"
    assert not shades(sim)[42:].any()
    tilemap.set((4, 2), 2)
    assert (shades(sim)[50, 20], shades(sim)[50, 2]) == (255, 0)


def test_no_light_slips_between_tiles_that_touch_at_their_corners():
    tilemap = TileMap(WALLS, np.eye(8, dtype=int)[::-1])
    seen = shades(start((Position(12, 12), Light(FAR, softness=0)), (tilemap,)))
    assert not seen[np.add(*np.indices(seen.shape)) > 76].any()


def test_isometric_tiles_cast_shadows_from_their_diamonds():
    tilemap = TileMap(WALLS, [[0, 0, 0], [0, 0, 1], [0, 0, 0]], (16, 8), orientation="isometric")
    at = Position(0, 16)
    x, y = map(int, tilemap.center_of((2, 1), at))
    seen = shades(start((Position(x, 0), Light(FAR, softness=0)), (tilemap, at)))
    assert (seen[x, y - 7], seen[x, y + 12], seen[x + 16, y + 12]) == (255, 0, 255)


@both_styles
def test_every_kind_of_thing_is_lit_but_unlit_layers_additive_sprites_and_the_hud(smooth):
    swarm = Swarm(BLOCK)
    swarm.add(12, 4)
    sim = start(
        (TileMap(WALLS, [[2]]),),
        (swarm,),
        (Position(20, 4), Sprite(BLOCK), Still()),
        (Position(4, 30), Text("MMM", align="left")),
        (Position(36, 4), Sprite(BLOCK, layer=-1)),
        (Position(44, 4), Sprite(BLOCK, layer=1)),
        (Position(52, 4), Sprite(BLOCK, additive=True)),
        (Position(60, 4), Sprite(BLOCK, screen=True)),
        resources=[Ambient("#404040", unlit=(-1, 1))],
        systems=[lambda world: draw_rect(world, Rect(24, 0, 8, 8), "white")],
        background="black",
        smooth=smooth,
    )
    sim.step()
    assert shades(sim)[4::8, 4].tolist() == [64] * 4 + [255] * 4
    assert shades(sim)[:, 20:].max() == 64


@both_styles
@pytest.mark.parametrize("scale", [1, 2.5])
def test_each_camera_sees_the_same_light_and_shadow_even_from_outside_its_view(smooth, scale):
    sim = start(
        (Position(1e6 - 200, 0), Light(FAR, softness=0)),
        (Position(1e6 - 100, -50), Box(8, 100), Occluder()),
        (Camera((32, 64), center=(1e6, 0)),),
        (Camera((32, 64), zoom=2, center=(1e6, 8), origin=(32, 0)),),
        smooth=smooth,
    )
    seen = shades(sim, scale=scale)
    points = [(16, 28), (16, 36), (48, 10), (48, 22)]
    found = [seen[int(x * scale), int(y * scale)] for x, y in points]
    assert found == pytest.approx([0, 255, 0, 255], abs=1)


@pytest.mark.parametrize("smooth", [False, True, "text"])
@pytest.mark.parametrize("degrees", [30, 90, 200])
def test_lights_shadows_and_relief_turn_with_the_camera(smooth, degrees):
    camera = Camera((96, 64), zoom=2, center=(500, 300), degrees=degrees, origin=(8, 0))
    sim = start(
        (camera,),
        (Position(440, 300), Light(FAR, softness=0, intensity=0.5)),
        (Position(496, 300), Box(4, 8), Occluder()),
        (Position(498, 310), Sprite(BLOCK)),
        resources=[Ambient(), NormalMaps({BLOCK: FACING_RIGHT})],
        size=(112, 64),
        smooth=smooth,
    )
    seen = shades(sim, scale=2.5)
    places = [camera.to_screen(point) for point in ((488, 300), (508, 300), (506, 290), (498, 310))]
    found = [seen[int(x * 2.5), int(y * 2.5)] for x, y in places]
    assert found == pytest.approx([128, 0, 128, 0], abs=2)


def test_a_camera_of_one_unlit_layer_and_a_scene_above_are_left_alone():
    sim = start(
        (Camera((64, 64)),),
        (Camera((16, 16), layers=(5, 5), background="red"),),
        resources=[Ambient(unlit=(5,))],
    )
    sim.world.push(lambda world: world.spawn(Position(40, 40), Sprite(BLOCK)))
    sim.step()
    assert [shades(sim)[at, at] for at in (8, 24, 40)] == [255, 0, 255]


FACING_RIGHT, FACING_UP = Image.solid(8, 8, (218, 128, 218)), Image.solid(8, 8, (128, 218, 218))


@both_styles
@pytest.mark.parametrize(
    ("normals", "flip", "degrees", "facing"),
    [
        (FACING_RIGHT, False, 0, (1, 0)),
        (FACING_RIGHT, True, 0, (-1, 0)),
        (FACING_RIGHT, False, 90, (0, 1)),
        (FACING_UP, False, 0, (0, -1)),
    ],
)
def test_a_normal_map_catches_the_light_that_it_faces(normals, flip, degrees, facing, smooth):
    def brightness(side, resources):
        light = Position(32 + side * facing[0], 32 + side * facing[1]), Light(FAR, intensity=0.5)
        # An equal image is as good as the very one.
        block = Sprite(Image.from_array(BLOCK.pixels), flip_x=flip)
        sim = start(
            light, (Position(32, 32), Rotation(degrees), block), resources=resources, smooth=smooth
        )
        return shades(sim)[32, 32]

    bumpy = [Ambient(), NormalMaps({BLOCK: normals})]
    assert brightness(-20, bumpy) < 30 and brightness(20, bumpy) > 150
    assert brightness(-20, [Ambient(), NormalMaps({FACING_UP: normals})]) in (127, 128)


def test_a_normal_map_goes_with_its_resource():
    resources = [Ambient(), NormalMaps({BLOCK: FACING_RIGHT})]
    sim = start((Position(-60, 4), Light(FAR)), (TileMap(WALLS, [[2]]),), resources=resources)
    assert shades(sim)[4, 4] == 0
    sim.world.add_resource(NormalMaps({HOLLOW: HOLLOW}))
    sim.world.spawn(Position(40, 40), Sprite(HOLLOW))
    assert shades(sim)[4, 4] == 255


def test_a_light_moves_between_ticks_and_is_tweened_restored_and_loaded():
    sim = start((Position(10.5, 32.5), Velocity(1200, 0), Light(8, flicker=0.5)))
    sim.draw()
    sim.step()
    assert shades(sim, alpha=0.5)[:, 32].argmax() == 20
    sim.world.remove(1, Velocity)
    tween(sim.world, 1, Light, 0.1, radius=30, colour="red")
    before, snapshot = colours(sim), sim.snapshot()
    sim.step(6)
    after = colours(sim)
    assert after[45, 32, 0] > 50 and not after[..., 1].any()
    sim.restore(snapshot)
    assert (colours(sim) == before).all()
    other = sim.game.simulate()
    other.restore(snapshot)
    other.step(6)
    assert (colours(other) == after).all()


def test_a_flame_wavers_within_its_flicker():
    sim, seen = start((Position(32, 32), Light(FAR, flicker=0.4))), set()
    for _ in range(12):
        sim.step(3)
        seen.add(shades(sim)[32, 32])
    assert len(seen) > 6 and min(seen) >= 0.6 * 255 - 1


def test_many_lights_and_occluders_take_three_draws_and_lost_ones_do_no_harm():
    lights = [(Position(n, 8), Light(6)) for n in range(60)]
    boxes = [(Position(n, 20), Box(1, 1), Occluder()) for n in (*range(60), np.nan, np.inf)]
    sim = start(*lights, (Position(np.nan, 0), Light(9)), (Position(32, 22), Light(9)), *boxes)
    assert shades(sim)[30, 8] == 255 and shades(sim)[32, 17] == 0
    assert platforms.current().offscreen().draw_calls == 3 + 1


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Light(-1), "radius is -1"),
        (lambda: Light("red"), "radius is 'red'"),
        (lambda: Light(9, "reed"), "Did you mean 'red'"),
        (lambda: Light(9, spread=400), "from 0 to 360"),
        (lambda: Ambient(unlit=3), "tuple of layers"),
        (lambda: Occluder(np.nan), "depth"),
        (lambda: NormalMaps({BLOCK: HOLLOW}), "one size"),
        (lambda: NormalMaps({(BLOCK, BLOCK): BLOCK}), "2 frames have 1"),
        (lambda: NormalMaps(BLOCK), "takes a dict"),
    ],
)
def test_a_mistake_is_named_at_the_call(make, message):
    with pytest.raises((BadType, BadValue), match=message):
        make()
