"""Other projects' real Tiled files, against Tiled's own renderer."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from engine.assets.maps.tiled.maps import TiledMap
from engine.assets.maps.tiled.tilesets import TiledTileset
from engine.assets.maps.tileset import Tile
from engine.core.errors import BadFile
from tests.tiled_files import differing, map_picture, needs_tiled, tileds_picture

CORPUS = Path(__file__).parents[4] / "shared" / "corpus"
# Where an object is scaled or turned, the two renderers may pick neighbouring source pixels.
RESAMPLING_TOLERANCE = 0.005
SUFFIXES = ".tmx", ".tmj", ".tsx", ".tsj", ".json"
TEXTS = {
    file: file.read_text("utf-8", "replace")
    for file in sorted(CORPUS.rglob("*"))
    if file.suffix.lower() in SUFFIXES
}
FILES = [file for file, text in TEXTS.items() if "tilewidth" in text]
MAPS = [file for file in FILES if re.search('<map |"layers"', TEXTS[file])]

pytestmark = pytest.mark.skipif(not CORPUS.is_dir(), reason=f"needs real files in {CORPUS}")


def loaded(file):
    """The map or tileset; None if it is rightly refused, for its orientation or a missing file."""
    try:
        return (TiledMap if file in MAPS else TiledTileset).load(file)
    except BadFile as error:
        message = str(error)
    if missing := re.match(r"(.*): can't find '(.*)', looking", message):
        assert not (Path(missing[1]).parent / missing[2]).exists()
    else:
        named = re.search("It is (oblique),", message)
        assert named, message
        assert f'"{named[1]}"' in TEXTS[file]
    return None


def test_every_map_and_tileset_loads_or_is_refused_for_a_true_reason():
    assert [file for file in FILES if loaded(file)]


@pytest.mark.gl
@needs_tiled
@pytest.mark.parametrize("file", MAPS, ids=[file.relative_to(CORPUS).as_posix() for file in MAPS])
def test_a_map_draws_as_tiled_draws_it(file, tmp_path):
    level = loaded(file)
    if level is None:
        pytest.skip("it is refused, for its orientation or a missing file")
    if level.orientation == "isometric" and re.search(r"infinite\W+(1|true)", TEXTS[file]):
        pytest.skip("tmxrasterizer 1.8 frames an infinite isometric map wrongly")
    # Text is set in another font, so it is left out of both pictures.
    wordless = tuple(
        replace(layer, objects=tuple(thing for thing in layer.objects if not thing.text))
        for layer in level.layers
    )
    wrong = differing(map_picture(replace(level, layers=wordless)), tileds_picture(file, tmp_path))
    resampled = any(o.rotation or o.size != o.tile.image.size for o in level.objects() if o.tile)
    # So may they where a hexagon is turned.
    resampled |= level.orientation == "hexagonal" and any(
        (layer.cells & (Tile.TURN_60 | Tile.TURN_120)).any()
        for layer in level.layers
        if layer.cells is not None
    )
    assert wrong.mean() <= (RESAMPLING_TOLERANCE if resampled else 0)
