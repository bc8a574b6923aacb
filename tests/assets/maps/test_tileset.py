import numpy as np
import pytest

from engine.assets.images.image import Image
from engine.assets.maps.tileset import Tile, Tileset
from engine.core.errors import BadType, BadValue

RED = Image.solid(4, 4, "red")


def test_a_sheet_with_margin_and_spacing_is_numbered_from_one():
    sheet = np.zeros((18, 36, 3), np.uint8)
    sheet[1, 19] = 255
    tileset = Tileset(Image.from_array(sheet).grid(16, 16, margin=1, spacing=2))
    assert list(tileset.tiles) == [1, 2]
    assert tileset[2].look.pixels[0, 0].tolist() == [255] * 4


def test_ids_may_have_gaps_and_flips_are_ignored():
    tileset = Tileset({900: RED, 3: Tile(RED, properties={"hurts": 2})}, solid=[900])
    assert tileset[900 | Tile.FLIP_X].solid
    assert tileset[3].properties == {"hurts": 2}
    with pytest.raises(BadValue, match=r"no tile 4.*from 3 to 900"):
        tileset[4]


@pytest.mark.parametrize(
    ("make", "error"),
    [
        (lambda: Tileset({0: RED}), BadValue),
        (lambda: Tileset({1 << 28: RED}), BadValue),
        (lambda: Tileset([RED], solid=[2]), BadValue),
        (lambda: Tileset(RED), BadType),
        (lambda: Tileset(["wall.png"]), BadType),
        (lambda: Tile(RED, size=(0, 4)), BadValue),
    ],
)
def test_mistakes_are_refused(make, error):
    with pytest.raises(error):
        make()
