import numpy as np
import pytest

from engine.assets.images.image import Image
from engine.assets.maps.tileset import Tile, Tileset
from engine.core.errors import BadValue, NotFound
from engine.features.motion.position import Position
from engine.features.tiles.tilemap import TileLayer, TileMap

ART = Image.solid(16, 16)
TILES = Tileset([Tile(ART, solid=True), Tile(ART, solid=True, opaque=False), ART])
LEGEND = {"#": 1, "o": 2, ",": 3}


def test_text_becomes_ids_by_row_and_column():
    tilemap = TileMap.from_text(TILES, ["#o,", "..#"], LEGEND)
    assert tilemap.tiles.tolist() == [[1, 2, 3], [0, 0, 1]]
    assert (tilemap.size, tilemap.cell_size) == ((3, 2), (16, 16))
    assert tilemap.solid().tolist() == [[True, True, False], [False, False, True]]
    assert tilemap.opaque().tolist() == [[True, False, False], [False, False, True]]


def test_a_uint32_array_is_used_without_a_copy():
    ids = np.ones((512, 512), np.uint32)
    assert TileMap(TILES, ids).tiles is ids


def test_cells_are_edited_by_layer_name_and_only_blocking_layers_are_solid():
    layers = [TileLayer([[0, 0]], "walls"), TileLayer([[0, 1]], "vines", blocks=False)]
    tilemap = TileMap(TILES, layers)
    tilemap.set((0, 0), 1 | Tile.FLIP_Y, "walls")
    assert (tilemap.get((0, 0)), tilemap.get((-1, 0)), tilemap.get((1, 0), "vines")) == (1, 0, 1)
    assert tilemap.tile((0, 0)).solid
    assert tilemap.solid().tolist() == [[True, False]]
    with pytest.raises(NotFound, match="Did you mean 'walls'"):
        tilemap.layer("wall")


def test_an_unknown_id_is_refused_or_else_counts_as_empty():
    with pytest.raises(BadValue, match="no tile 9"):
        TileMap(TILES, [[1, 9]])
    tilemap = TileMap(TILES, [[1, 1]])
    with pytest.raises(BadValue, match="no tile 9"):
        tilemap.set((0, 0), 9)
    tilemap.tiles[0, 1] = 9
    assert tilemap.solid().tolist() == [[True, False]]
    assert tilemap.tile((1, 0)) is None


@pytest.mark.parametrize("orientation", ["orthogonal", "isometric"])
def test_each_cell_is_under_its_centre_and_within_the_bounds(orientation):
    tilemap = TileMap(TILES, np.ones((3, 5), int), (32, 16), orientation=orientation)
    at = Position(-70.5, 12)
    for cell in np.ndindex(5, 3):
        assert tilemap.cell_at(tilemap.center_of(cell, at), at) == cell
        assert tilemap.bounds(at).contains(tilemap.center_of(cell, at))
    assert tilemap.bounds()[2:] == {"orthogonal": (160, 48), "isometric": (128, 64)}[orientation]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: TileMap.from_text(TILES, ["#?"], LEGEND), "legend"),
        (lambda: TileMap(TILES, [[1], [1, 1]]), "differ in length"),
        (lambda: TileMap(TILES, [[-1]]), "from 0 up"),
        (lambda: TileMap(TILES, []), "shape"),
        (lambda: TileMap(TILES, [TileLayer([[1]]), TileLayer([[1, 1]])]), "one shape"),
        (lambda: TileMap(TILES, [[1]], 0), "cell size"),
        (lambda: TileMap(TILES, [[1]], orientation="oblique"), "oblique"),
        (lambda: TileMap(TILES, [[1]]).set((-1, 0), 1), "off the map"),
    ],
)
def test_mistakes_are_refused(make, message):
    with pytest.raises(BadValue, match=message):
        make()
