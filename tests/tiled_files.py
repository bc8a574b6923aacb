"""Small Tiled files for tests, and Tiled's own picture of a map."""

import json
import os
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import PIL.Image
import pytest

from engine.assets.maps.tiled.maps import TiledMap
from engine.tools.view.viewer import map_exhibit, picture_of

needs_tiled = pytest.mark.skipif(
    not (shutil.which("tmxrasterizer") and shutil.which("tiled")),
    reason="needs Tiled's tmxrasterizer: on Debian, apt install tiled",
)


def noise(file, w, h):
    """Writes an opaque picture with no symmetry, and returns its pixels."""
    pixels = np.random.default_rng(w * h).integers(0, 256, (h, w, 4), np.uint8)
    pixels[..., 3] = 255
    file.parent.mkdir(parents=True, exist_ok=True)
    PIL.Image.fromarray(pixels).save(file, "PNG")
    return pixels


def sheet(tiles="", attributes=""):
    """The eight 8×8 tiles of the sheet.png that `write_map` makes."""
    return (
        f'<tileset firstgid="1" name="sheet" tilewidth="8" tileheight="8" {attributes}>'
        f'<image source="sheet.png"/>{tiles}</tileset>'
    )


def layer(cells, attributes="", inside="", name="ground"):
    rows = [row.split() for row in cells.split("/")]
    data = ",".join(cell for row in rows for cell in row)
    return (
        f'<layer name="{name}" width="{len(rows[0])}" height="{len(rows)}" {attributes}>'
        f'{inside}<data encoding="csv">{data}</data></layer>'
    )


def objects(*items, attributes=""):
    return f'<objectgroup name="things" {attributes}>{"".join(items)}</objectgroup>'


def properties(**values):
    kinds = {bool: "bool", int: "int", float: "float", str: "string"}
    items = (
        f'<property name="{name}" type="{kinds[type(v)]}" value="{json.dumps(v).strip(chr(34))}"/>'
        for name, v in values.items()
    )
    return f"<properties>{''.join(items)}</properties>"


def write_map(folder, *parts, tilesets=None, **attributes):
    """Writes map.tmx, of 2×2 cells unless told otherwise, with each part on its own line."""
    noise(folder / "sheet.png", 32, 16)
    usual = {"orientation": "orthogonal", "width": 2, "height": 2, "tilewidth": 8, "tileheight": 8}
    head = " ".join(f'{key}="{value}"' for key, value in (usual | attributes).items())
    lines = f"<map {head}>", sheet() if tilesets is None else tilesets, *parts, "</map>"
    (folder / "map.tmx").write_text("\n".join(lines), encoding="utf-8")
    return folder / "map.tmx"


def load_map(folder, *parts, **options):
    return TiledMap.load(write_map(folder, *parts, **options))


def write_json(file, **fields):
    file.write_text(json.dumps(fields), encoding="utf-8")
    return file


def run_tiled(scratch, *command):
    home = {f"XDG_{kind}": str(scratch) for kind in ("CONFIG_HOME", "DATA_HOME", "RUNTIME_DIR")}
    environment = os.environ | home | {"QT_QPA_PLATFORM": "offscreen"}
    subprocess.run(command, env=environment, check=True, capture_output=True, timeout=60)


def tileds_picture(file, scratch):
    """Tiled's own rendering of the map, without text or the outlines that it draws for shapes."""
    level = TiledMap.load(file)
    if level.objects():
        # tmxrasterizer can neither follow templates nor hide single objects.
        flat = scratch / "flat.tmx"
        flags = "--export-map", "tmx", "--detach-templates", "--embed-tilesets"
        run_tiled(scratch, "tiled", *flags, file, flat)
        tree = ElementTree.parse(flat)
        for thing in tree.iter("object"):
            if not thing.get("gid"):
                thing.set("visible", "0")
        _restore_what_tiled_1_8_drops(tree, level, scratch)
        tree.write(file := flat)
    run_tiled(scratch, "tmxrasterizer", "--no-smoothing", file, scratch / "tiled.png")
    with PIL.Image.open(scratch / "tiled.png") as picture:
        return picture.convert("RGBA")


def _restore_what_tiled_1_8_drops(tree, level, scratch):
    """Its export loses repeats, and it knows nothing of sub-rectangles, so those become files."""
    pictures = [each for each in level.layers if each.kind == "image"]
    for element, picture in zip(tree.iter("imagelayer"), pictures, strict=True):
        element.attrib |= {"repeatx": f"{picture.repeat[0]:d}", "repeaty": f"{picture.repeat[1]:d}"}
    for element, tileset in zip(tree.iter("tileset"), level.tilesets, strict=False):
        for tile in element.iterfind("tile[image]"):
            stated, image = tile.find("image"), tileset.tiles[int(tile.get("id"))].image
            size = int(stated.get("width")), int(stated.get("height"))
            if size != image.size and not tile.get("width"):
                image.to_pillow().save(scratch / f"{image.key}.png")
                stated.attrib = {"source": f"{image.key}.png"}


def differing(ours, theirs, levels=3):
    """Which pixels differ by more than that in a channel. Colour counts as far as it shows."""
    assert ours.size == theirs.size
    a, b = (np.asarray(picture.convert("RGBa"), np.int16) for picture in (ours, theirs))
    return (np.abs(a - b) > levels).any(axis=2)


def map_picture(level):
    return picture_of(map_exhibit(level))
