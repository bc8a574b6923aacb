import numpy as np
import pytest

from engine.assets.images.clip import Clip
from engine.assets.images.image import Image
from engine.assets.maps.tileset import Tile, Tileset
from engine.core.world import World
from engine.features.drawing.camera import Camera, camera_follow
from engine.features.motion.position import Position
from engine.features.tiles.tilemap import TileLayer, TileMap
from engine.render.atlas import Atlas
from engine.render.frame import Lens
from engine.render.tiles import Tiles

RED, GREEN, BLUE = (Image.solid(16, 16, c) for c in ("#ff0000", "#00ff00", "#0000ff"))
COLOURS = Tileset([RED, GREEN, BLUE])


def instances(tilemap, lens):
    world, tiles = World(), Tiles(Atlas())
    world.spawn(tilemap)
    return [b for r in tiles.prepare(world, 1) for b in tiles.batches(r.start, r.stop, lens)]


def showing(*components, size=(32, 32), **camera):
    from engine.runtime.game import Game

    def scene(world):
        world.spawn(*components)
        world.spawn(Camera(size, **camera))
        world.add_systems(camera_follow)

    return Game("Tiles", scene, size).simulate()


def pixels(sim):
    return np.asarray(sim.screenshot().convert("RGB"))


@pytest.mark.parametrize("orientation", ["orthogonal", "isometric"])
def test_the_work_depends_on_the_view_and_not_on_the_map(orientation):
    counts = []
    for side in 128, 1024:
        tilemap = TileMap(COLOURS, np.ones((side, side), np.uint32), orientation=orientation)
        x, y = tilemap.center_of((side // 2, side // 2))
        (batch,) = instances(tilemap, Lens(1, (int(x), int(y)), (320, 180)))
        counts.append(len(batch.x))
    assert counts[0] == counts[1] < 2000


def test_hidden_layers_unknown_ids_and_views_off_the_map_draw_nothing():
    tilemap = TileMap(COLOURS, [TileLayer([[1]], visible=False), TileLayer([[1]])])
    assert len(instances(tilemap, Lens(1, (0, 0), (32, 32)))) == 1
    for origin in (-500, 0), (0, 500):
        assert not instances(tilemap, Lens(1, origin, (32, 32)))
    tilemap.layers[1].tiles[0, 0] = 77
    assert not instances(tilemap, Lens(1, (0, 0), (32, 32)))


@pytest.mark.gl
@pytest.mark.parametrize("zoom", [1.37, 0.5, 0.73, 3.999])
@pytest.mark.parametrize("x", [300.31, 1_000_000.31])
def test_a_solid_grid_has_no_gap_and_no_neighbours_colour(zoom, x):
    ids = np.full((40, 65_000), 2, np.uint32)
    sim = showing(TileMap(COLOURS, ids), Position(0.3, 0.7), size=(160, 120), zoom=zoom)
    _, camera = sim.world.single(Camera)
    camera.center = (x, 310.77)
    cell = int(x // 16)
    ids[19, cell - 1 : cell + 2] = 1, 2, 3
    sim.step(2)
    sim.draw()
    ids[19] = 2
    assert (pixels(sim) == (0, 255, 0)).all()


@pytest.mark.gl
@pytest.mark.parametrize("flips", range(8))
def test_flips_are_diagonal_first_and_keep_the_bottom_left_corner(flips):
    art = np.random.default_rng(0).integers(1, 255, (8, 4, 3))
    expected = art.transpose(1, 0, 2) if flips & 1 else art
    expected = expected[:: -1 if flips & 2 else 1, :: -1 if flips & 4 else 1]
    sim = showing(TileMap(Tileset([Image.from_array(art)]), [[1 | flips << 29]], 16))
    assert (pixels(sim)[16 - expected.shape[0] : 16, : expected.shape[1]] == expected).all()


@pytest.mark.gl
def test_a_big_tile_shows_while_its_cell_is_out_of_view():
    tileset = Tileset([Tile(RED, size=(64, 64), offset=(4, 0))])
    sim = showing(TileMap(tileset, [[1]], 16), Position(-60, 70))
    assert np.argwhere(pixels(sim)[..., 0])[[0, -1]].tolist() == [[22, 0], [31, 7]]


@pytest.mark.gl
@pytest.mark.parametrize(("order", "top"), [("right-down", 2), ("left-up", 0)])
def test_the_render_order_says_which_tile_is_on_top(order, top):
    sim = showing(TileMap(COLOURS, [[1, 3]], (8, 16), render_order=order))
    assert pixels(sim)[8, 12].argmax() == top


@pytest.mark.gl
def test_an_animated_tile_follows_the_tick():
    sim = showing(TileMap(Tileset([Clip([RED, GREEN, BLUE], 0.1, "pingpong")]), [[1]]))
    shown = []
    for _ in range(6):
        shown.append(pixels(sim)[0, 0].argmax() + 1)
        sim.step(6)
    assert shown == [1, 2, 3, 2, 1, 2]


@pytest.mark.gl
def test_light_tint_and_alpha_multiply():
    tilemap = TileMap(Tileset([Image.solid(16, 16)]), TileLayer([[1, 1]], tint="yellow", alpha=0.5))
    tilemap.fill_light()[0, 1] = 128, 0, 255, 255
    shown = pixels(showing(tilemap))[0, ::16]
    assert np.allclose(shown, [(128, 128, 0), (64, 0, 0)], atol=2)


@pytest.mark.gl
def test_a_parallax_layer_scrolls_at_its_own_rate():
    sim = showing(TileMap(COLOURS, TileLayer([[1, 2, 3, 3]], parallax=0.5)), center=(48, 16))
    assert pixels(sim)[0, ::16].argmax(axis=1).tolist() == [1, 2]


def columns_of(world, tiles, lens):
    (run,) = tiles.prepare(world, 1)
    (batch,) = tiles.batches(run.start, run.stop, lens)
    looks = batch.looks.rows["region"][batch.look & 0xFFFF]
    return [np.array(c).tolist() for c in (batch.x, batch.y, looks, batch.alpha, batch.tint)]


def test_every_change_to_a_map_shows_in_the_next_frame():
    tilemap = TileMap(COLOURS, [[1, 2], [3, 1]])
    world, tiles, lens, layer = World(), Tiles(Atlas()), Lens(1, (0, 0), (99, 99)), tilemap.layer(0)
    world.spawn(tilemap)
    shown = columns_of(world, tiles, lens)
    for change in (
        lambda: layer.tiles.put(0, 2),
        lambda: setattr(layer, "alpha", 0.5),
        lambda: setattr(layer, "tint", "red"),
        lambda: tilemap.fill_light("gray"),
        lambda: tilemap.light.put(0, 9),
        lambda: setattr(tilemap, "cell_size", (8, 8)),
        lambda: setattr(tilemap, "render_order", "left-up"),
        lambda: setattr(tilemap, "orientation", "hexagonal"),
        lambda: setattr(tilemap, "stagger", "even-rows"),
        lambda: setattr(tilemap, "hex_side", 2),
        lambda: setattr(tilemap, "tileset", Tileset([BLUE, RED, GREEN])),
    ):
        assert columns_of(world, tiles, lens) == shown
        change()
        before, shown = shown, columns_of(world, tiles, lens)
        assert shown != before
        assert shown == columns_of(world, Tiles(tiles.atlas), lens)


def test_a_scrolling_view_always_has_all_of_its_cells():
    world, tiles = World(), Tiles(Atlas())
    world.spawn(TileMap(COLOURS, np.ones((60, 60), np.uint32)))
    for at in (*range(0, 500, 7), *range(500, 0, -11)):
        xs, ys, *_ = columns_of(world, tiles, Lens(1, (at, at // 2), (64, 48)))
        assert min(xs) <= at and max(xs) + 16 >= at + 64
        assert min(ys) - 16 <= at // 2 and max(ys) >= at // 2 + 48
        assert len(xs) < 200
