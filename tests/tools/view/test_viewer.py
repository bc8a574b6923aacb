import itertools

import numpy as np
import PIL.Image
import pytest

from engine.core.errors import BadFile
from engine.core.input import Input
from engine.features.drawing.camera import Camera
from engine.tools.view import viewer
from engine.tools.view.viewer import map_exhibit, view_map, viewer_of
from tests.tiled_files import (
    differing,
    layer,
    load_map,
    map_picture,
    needs_tiled,
    objects,
    sheet,
    tileds_picture,
    write_map,
)

FLIPS = [flags << 29 for flags in range(8)]
FULL = "1 2 3 4/5 6 7 8/8 0 6 5"
TALL = (
    '<tileset firstgid="1" tilewidth="12" tileheight="16"><tileoffset x="2" y="-3"/>'
    '<image source="sheet.png"/></tileset>'
)
OVERLAPPING = layer("0 0 0 0/1 2 1 0/2 1 2 0")
IMAGE = '<imagelayer {}><image source="sheet.png"/></imagelayer>'
CHUNKS = (
    '<layer><data encoding="csv"><chunk x="-18" y="-2" width="2" height="2">1,2,3,4</chunk>'
    '<chunk x="0" y="3" width="2" height="1">5,6</chunk></data></layer>'
)
PLACED = objects(
    '<object gid="1" x="9" y="14"/>',
    '<object gid="2147483650" x="6" y="20" width="24" height="16"/>',
    '<object gid="1073741825" x="20" y="10" rotation="90"/>',
    '<object gid="2" x="4" y="4" visible="0"/>',
)
ALIGNMENTS = "topleft top topright left center right bottomleft bottom bottomright"
KINDS = {
    "oblong flips": (
        layer("0 0 0 0 0 0 0 0/" * 2 + " ".join(str(1 + flags) for flags in FLIPS)),
        {"tilesets": TALL, "width": 8, "tilewidth": 20},
    ),
    **{
        order: (OVERLAPPING, {"tilesets": TALL, "renderorder": order})
        for order in ("right-down", "right-up", "left-down", "left-up")
    },
    "isometric": (OVERLAPPING, {"tilesets": TALL, "orientation": "isometric", "tilewidth": 16}),
    "infinite": (CHUNKS, {"infinite": 1}),
    # tmxrasterizer 1.8 frames such a map rightly only if its chunks span its stated rows.
    "infinite isometric": (
        CHUNKS.replace('y="-2"', 'y="2"'),
        {"infinite": 1, "orientation": "isometric", "tilewidth": 16, "height": 16},
    ),
    "groups": (
        layer(FULL)
        + '<group offsetx="-3" opacity="0.5" tintcolor="#ff8040">'
        + layer(FULL, 'offsety="5" opacity="0.8" tintcolor="#80ffff"')
        + f"{PLACED}</group>",
        {},
    ),
    "fractional offsets": (
        layer(FULL, 'offsetx="1.7" offsety="-2.3"')
        + layer("0 0 0 0/0 1 0 0/0 0 0 0", 'offsetx="-0.5" offsety="2.5"')
        + IMAGE.format('offsetx="20.6" offsety="19.4"'),
        {},
    ),
    "fractional objects": (
        objects(*(f'<object gid="1" x="{n * 8.25}" y="{8 + n * 4.25}"/>' for n in range(4))),
        {},
    ),
    "offset objects": (objects('<object gid="1" y="8"/>', attributes='offsetx="28"'), {}),
    "images": (layer(FULL) + IMAGE.format('offsetx="-5" offsety="20" opacity="0.5"'), {}),
    "repeats": (IMAGE.format('offsetx="5" offsety="3" repeatx="1" repeaty="1"'), {"width": 40}),
    "objects": (PLACED, {"tilesets": TALL}),
    "objects by index": (PLACED.replace("name", 'draworder="index" name'), {}),
    "isometric objects": (PLACED, {"orientation": "isometric", "tilewidth": 16}),
    "alignments": (
        objects(*(f'<object gid="{8 * n + 1}" x="{16 * n + 8}" y="12"/>' for n in range(9))),
        {
            "width": 20,
            "tilesets": "".join(
                sheet(attributes=f'objectalignment="{name}"').replace('"1"', f'"{8 * n + 1}"')
                for n, name in enumerate(ALIGNMENTS.split())
            ),
        },
    ),
    "animated": (
        layer(FULL) + PLACED,
        {
            "tilesets": sheet(
                '<tile id="0"><animation><frame tileid="5" duration="9"/></animation></tile>'
            )
        },
    ),
}


@pytest.mark.gl
@needs_tiled
@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_map_draws_as_tiled_draws_it(tmp_path, kind):
    part, options = KINDS[kind]
    level = load_map(tmp_path, part, **{"width": 4, "height": 3} | options)
    assert not differing(map_picture(level), tileds_picture(level.path, tmp_path)).any()


@pytest.mark.gl
def test_the_eight_flips_swap_the_axes_first_and_then_mirror(tmp_path):
    level = load_map(tmp_path, layer(" ".join(str(1 + f) for f in FLIPS)), width=8, height=1)
    drawn = np.split(np.asarray(map_picture(level)), 8, axis=1)
    for picture, (x, y, diagonal) in zip(drawn, itertools.product((1, -1), repeat=3), strict=True):
        tile = level.tiles[1].image.pixels
        assert np.array_equal(picture, (tile.swapaxes(0, 1) if diagonal < 0 else tile)[::y, ::x])


@pytest.mark.gl
@pytest.mark.parametrize(("mode", "left"), [("stretch", 0), ("preserve-aspect-fit", 8)])
def test_tiles_are_stretched_or_fitted_to_the_grid_and_to_objects(tmp_path, mode, left):
    tileset = sheet(attributes=f'tilerendersize="grid" fillmode="{mode}"')
    thing = objects('<object gid="1" y="32" width="32" height="16"/>')
    level = load_map(
        tmp_path, layer("1/0"), thing, tilesets=tileset, width=1, tilewidth=32, tileheight=16
    )
    expected = np.zeros((16, 32, 4), np.uint8)
    expected[:, left : 32 - left] = (
        level.tiles[1].image.pixels.repeat(2, 0).repeat(4 - left // 4, 1)
    )
    assert np.array_equal(map_picture(level), np.vstack([expected, expected]))


@pytest.mark.gl
def test_a_screenshot_is_transparent_and_the_same_when_drawn_in_pieces(tmp_path, monkeypatch):
    file = write_map(tmp_path, layer(FULL), PLACED, width=4, height=3, backgroundcolor="#ff0000")
    view_map(file, tmp_path / "whole.png")
    monkeypatch.setattr(viewer, "PIECE_SIDE", 13)
    view_map(file, tmp_path / "pieces.png")
    whole, pieces = (np.asarray(PIL.Image.open(tmp_path / n)) for n in ("whole.png", "pieces.png"))
    assert whole.shape == (24, 32, 4)
    assert not whole[20:, 8:16].any()
    assert np.array_equal(whole, pieces)


@pytest.mark.gl
def test_a_screenshot_that_cannot_be_written_is_one_message(tmp_path):
    with pytest.raises(BadFile, match="can't write the picture"):
        view_map(write_map(tmp_path), tmp_path / "no folder" / "a.png")


def test_a_vast_screenshot_is_refused(tmp_path):
    with pytest.raises(BadFile, match="would be 32768×32768"):
        view_map(write_map(tmp_path, width=4096, height=4096), tmp_path / "a.png")


@pytest.fixture
def viewing(tmp_path):
    sim = viewer_of(map_exhibit(load_map(tmp_path, width=400, height=100))).simulate()
    return sim, sim.world.single(Camera)[1]


def test_the_viewer_starts_with_the_whole_map_and_keys_pan_and_zoom(viewing):
    sim, camera = viewing
    start = camera.view
    assert (start.left, start.right) == pytest.approx((0, 3200))
    sim.hold("right")
    sim.hold("zoom_in")
    sim.step(30)
    assert camera.center[0] > 1600
    assert camera.zoom == pytest.approx(0.8)
    sim.release("right")
    sim.release("zoom_in")
    sim.tap("fit")
    sim.step()
    assert camera.view == start


def test_the_point_under_the_mouse_stays_there_through_a_drag_and_the_wheel(viewing):
    sim, camera = viewing
    point = camera.to_world((100, 300))
    for controls in (
        Input(down=("click",), mouse=(100, 300)),
        Input(down=("click",), mouse=(250, 200)),
        Input(mouse=(250, 200), wheel=4),
    ):
        sim.world.input = controls
        sim.world.step()
    assert camera.zoom == pytest.approx(0.8)
    assert camera.to_world((250, 200)) == pytest.approx(point)
