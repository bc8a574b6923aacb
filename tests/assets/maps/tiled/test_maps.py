import base64
import dataclasses
import gzip
import os
import zlib

import numpy as np
import pytest

from engine.assets.maps.tiled.maps import TiledMap
from engine.assets.maps.tiled.tilesets import TiledTileset
from engine.core.errors import NotFound
from engine.core.zstd import zstd
from tests.tiled_files import (
    layer,
    load_map,
    needs_tiled,
    noise,
    objects,
    properties,
    run_tiled,
    sheet,
    write_json,
    write_map,
)

CELLS = [[1, 0], [2**31 + 2, 8]]
PACKED = np.array(CELLS, "<u4").tobytes()
PACKERS = {"": bytes, "gzip": gzip.compress, "zlib": zlib.compress, "zstd": zstd.compress}
JSON_SHEET = {"firstgid": 1, "tilewidth": 8, "tileheight": 8, "image": "sheet.png"}


def json_map(folder, *layers, **fields):
    noise(folder / "sheet.png", 32, 16)
    usual = {"width": 2, "height": 2, "tilewidth": 8, "tileheight": 8, "tilesets": [JSON_SHEET]}
    return TiledMap.load(write_json(folder / "map.tmj", layers=layers, **usual | fields))


@pytest.mark.parametrize("compression", PACKERS)
def test_base64_layers_load_from_both_formats(tmp_path, compression):
    text = base64.b64encode(PACKERS[compression](PACKED)).decode()
    data = f'<data encoding="base64" compression="{compression}">\n  {text}\n </data>'
    from_xml = load_map(tmp_path, f'<layer width="2" height="2">{data}</layer>')
    fields = {"encoding": "base64", "compression": compression, "data": text}
    from_json = json_map(tmp_path, {"type": "tilelayer", "width": 2, "height": 2} | fields)
    assert from_xml.layers[0].cells.tolist() == from_json.layers[0].cells.tolist() == CELLS


def test_csv_elements_and_arrays_give_the_same_cells(tmp_path):
    elements = '<tile gid="1"/><tile/><tile gid="2147483650"/><tile gid="8"/>'
    old = f'<layer width="2" height="2"><data>{elements}</data></layer>'
    layers = load_map(tmp_path, layer("1 0/2147483650 8"), old).layers
    plain = {"type": "tilelayer", "width": 2, "height": 2, "data": CELLS[0] + CELLS[1]}
    assert [each.cells.tolist() for each in layers + json_map(tmp_path, plain).layers] == [
        CELLS
    ] * 3


def test_the_hexagonal_turn_bit_is_dropped(tmp_path):
    assert load_map(tmp_path, layer(f"{2**28 + 3} 0/0 0")).layers[0].cells[0, 0] == 3


def test_an_infinite_map_covers_the_chunks_that_are_painted(tmp_path):
    chunks = (
        '<chunk x="-2" y="0" width="2" height="1">1,2</chunk>'
        '<chunk x="16" y="20" width="1" height="1">3</chunk>'
        '<chunk x="64" y="64" width="1" height="1">0</chunk>'
    )
    layers = (
        f'<layer width="9" height="9"><data encoding="csv">{c}</data></layer>' for c in (chunks, "")
    )
    level = load_map(tmp_path, *layers, infinite=1)
    painted, empty = (each.cells for each in level.layers)
    assert level.area == (-16, 0, 48, 32)
    assert level.bounds == (-128, 0, 384, 256)
    assert (painted[0, 14], painted[0, 15], painted[20, 32], painted.sum()) == (1, 2, 3, 6)
    assert empty.shape == painted.shape
    assert not empty.any()


def test_the_second_tile_of_a_sheet_with_margin_1_and_spacing_2_starts_at_19_1(tmp_path):
    pixels = noise(tmp_path / "spaced.png", 36, 18)
    tileset = (
        '<tileset tilewidth="16" tileheight="16" margin="1" spacing="2">'
        '<image source="spaced.png"/></tileset>'
    )
    tiles = load_map(tmp_path, tilesets=tileset).tiles
    assert list(tiles) == [1, 2]
    assert np.array_equal(tiles[2].image.pixels, pixels[1:17, 19:35])


def test_a_collection_has_gaps_sub_rectangles_and_embedded_images(tmp_path):
    pixels = noise(tmp_path / "a.png", 6, 5)
    data = base64.b64encode((tmp_path / "a.png").read_bytes()).decode()
    key = bytes(pixels[0, 0, :3]).hex()
    tileset = f"""<tileset firstgid="10">
      <tile id="0"><image source="a.png" trans="{key}"/></tile>
      <tile id="4" x="1" y="2" width="3" height="2"><image source="a.png"/></tile>
      <tile id="7"><image format="png" trans="#{key}"><data encoding="base64">
        {data}
      </data></image></tile></tileset>"""
    tiles = load_map(tmp_path, tilesets=tileset).tiles
    assert list(tiles) == [10, 14, 17]
    assert np.array_equal(tiles[14].image.pixels, pixels[2:4, 1:4])
    pixels[0, 0] = 0
    assert np.array_equal(tiles[10].image.pixels, pixels)
    assert tiles[17].image == tiles[10].image


def test_a_sheet_that_has_grown_does_not_take_the_next_tilesets_ids(tmp_path):
    second = sheet().replace('firstgid="1"', 'firstgid="5"')
    assert load_map(tmp_path, tilesets=second + sheet()).tiles[5].id == 0


def test_animations_are_clips_and_stop_on_a_frame_with_no_duration(tmp_path):
    frames = (
        '<animation><frame tileid="1" duration="250"/><frame tileid="2" duration="{}"/></animation>'
    )
    described = f'<tile id="0">{frames.format(50)}</tile><tile id="1">{frames.format(0)}</tile>'
    tiles = load_map(tmp_path, tilesets=sheet(described)).tiles
    assert tiles[1].clip.frames == (tiles[2].image, tiles[3].image)
    assert (tiles[1].clip.durations, tiles[1].clip.mode) == ((0.25, 0.05), "loop")
    assert tiles[2].clip.mode == "once"


def test_a_tileset_loads_alone_with_its_collision_shapes(tmp_path):
    noise(tmp_path / "sheet.png", 32, 16)
    shape = objects('<object id="1" x="1" y="2" width="4" height="6"/>')
    (tmp_path / "a.tsx").write_text(sheet(f'<tile id="3" type="Crate">{shape}</tile>'))
    crate = TiledTileset.load(tmp_path / "a.tsx").tiles[3]
    assert (crate.class_name, crate.shapes[0].center) == ("Crate", (3, 5))


def test_groups_compose(tmp_path):
    settings = 'offsetx="3" offsety="-1" opacity="0.5" parallaxx="0.5" tintcolor="#80ff8000"'
    inner = layer("1 1/1 1", settings, properties(b=2))
    group = f'<group name="g" visible="0" {settings}>{properties(a=1, b=1)}{inner}</group>'
    (ground,) = load_map(tmp_path, f'<group name="top">{group}</group>').layers
    assert [each.name for each in ground.groups] == ["top", "g"]
    assert (ground.offset, ground.alpha, ground.parallax) == ((6, -2), 0.25, (0.25, 1))
    assert (ground.tint, ground.visible) == ((255, 64, 0, 64), False)
    assert ground.properties == {"a": 1, "b": 2}


TYPED = {
    "words": "two\nlines",
    "count": 3,
    "speed": 2.0,
    "on": False,
    "glow": (0x11, 0x22, 0x33, 0x80),
    "unset": None,
    "next": "levels/two.tmx",
    "door": 7,
    "stats": {"hp": 5, "eyes": (1, 2, 3, 255), "inner": {"deep": True}},
    "loot": (1, "gem", ({"hp": 1},)),
}


def test_typed_class_and_list_properties_from_xml(tmp_path):
    level = load_map(
        tmp_path,
        r"""<properties><property name="words">two
lines</property>
        <property name="count" type="int" value="3"/>
        <property name="speed" type="float" value="2"/>
        <property name="on" type="bool" value="false"/>
        <property name="glow" type="color" value="#80112233"/>
        <property name="unset" type="color" value=""/>
        <property name="next" type="file" value="levels\two.tmx"/>
        <property name="door" type="object" value="7"/>
        <property name="stats" type="class" propertytype="Stats"><properties>
          <property name="hp" type="int" value="5"/>
          <property name="eyes" type="color" value="#ff010203"/>
          <property name="inner" type="class"><properties>
            <property name="deep" type="bool" value="true"/></properties></property>
        </properties></property>
        <property name="loot" type="list"><item type="int" value="1"/><item value="gem"/>
          <item type="list"><item type="class"><properties>
            <property name="hp" type="int" value="1"/></properties></item></item>
        </property></properties>""",
    )
    assert level.properties == TYPED
    assert type(level.properties["speed"]) is float


def test_typed_class_and_list_properties_from_json(tmp_path):
    nested = {"type": "list", "value": [{"type": "class", "value": {"hp": 1}}]}
    entries = [
        ("words", "string", "two\nlines"),
        ("count", "int", 3),
        ("speed", "float", 2),
        ("on", "bool", False),
        ("glow", "color", "#80112233"),
        ("unset", "color", ""),
        ("next", "file", "levels/two.tmx"),
        ("door", "object", 7),
        ("stats", "class", {"hp": 5, "eyes": "#ff010203", "inner": {"deep": True}}),
        ("loot", "list", [{"type": "int", "value": 1}, {"type": "string", "value": "gem"}, nested]),
    ]
    listed = [{"name": name, "type": kind, "value": value} for name, kind, value in entries]
    level = json_map(tmp_path, properties=listed)
    assert level.properties == TYPED
    assert type(level.properties["speed"]) is float


def test_json_from_before_tiled_1_2_has_tables_of_properties_and_tiles(tmp_path):
    tileset = JSON_SHEET | {
        "tiles": {"1": {"animation": [{"tileid": 0, "duration": 100}]}},
        "tileproperties": {"1": {"glow": "#ff0000"}, "2": {"solid": "true"}},
        "tilepropertytypes": {"1": {"glow": "color"}},
    }
    things = {"type": "objectgroup", "objects": [{"x": 1}, {"x": 2}]}
    level = json_map(tmp_path, things, tilesets=[tileset], properties={"music": "calm"}, version=1)
    assert level.properties == {"music": "calm"}
    assert level.tiles[2].clip
    assert level.tiles[2].properties == {"glow": (255, 0, 0, 255)}
    assert level.tiles[3].properties == {"solid": "true"}
    assert [thing.id for thing in level.objects()] == [1, 2]


@pytest.mark.parametrize(
    ("text", "shape", "center", "size"),
    [
        ('width="4" height="6">', "rectangle", (12, 23), (4, 6)),
        ('width="4" height="6" rotation="90">', "rectangle", (7, 22), (4, 6)),
        ('width="4" height="6"><ellipse/>', "ellipse", (12, 23), (4, 6)),
        ('width="4" height="6"><capsule/>', "capsule", (12, 23), (4, 6)),
        ('width="4" height="6"><text>Hi</text>', "text", (12, 23), (4, 6)),
        ("><point/>", "point", (10, 20), (0, 0)),
        ('><polygon points="0,0 -4,0 0,8"/>', "polygon", (8, 24), (4, 8)),
        ('><polyline points="0,0 6,0"/>', "polyline", (13, 20), (6, 0)),
        ('gid="1">', "tile", (14, 16), (8, 8)),
        ('gid="1" width="16" height="4" rotation="180">', "tile", (2, 22), (16, 4)),
    ],
)
def test_every_shape_is_given_by_its_centre(tmp_path, text, shape, center, size):
    (thing,) = load_map(tmp_path, objects(f'<object x="10" y="20" {text}</object>')).objects()
    assert (thing.shape, thing.center, thing.size) == (shape, center, size)


def test_points_are_in_the_world_with_offset_and_rotation(tmp_path):
    path = '<object x="10" y="20" rotation="90"><polyline points="0,0 6,0"/></object>'
    (thing,) = load_map(tmp_path, objects(path, attributes='offsetx="100"')).objects()
    assert thing.points == ((110, 20), (110, 26))


def test_isometric_objects_are_projected(tmp_path):
    cell = objects('<object x="8" y="0" width="8" height="8"/>')
    (thing,) = load_map(tmp_path, cell, orientation="isometric", tilewidth=16).objects()
    assert thing.points == ((24, 4), (32, 8), (24, 12), (16, 8))
    assert (thing.center, thing.size) == ((24, 8), (16, 8))


def test_objects_inherit_from_their_template_and_then_their_tile(tmp_path):
    noise(tmp_path / "art" / "sheet.png", 16, 8)
    song = '<properties><property name="song" type="file" value="../a.ogg"/></properties>'
    coin = f'<tile id="1" class="Coin">{properties(a=1, b=1, c=1)}</tile>'
    (tmp_path / "art" / "art.tsx").write_text(sheet(f'{coin}<tile id="0">{song}</tile>'))
    write_json(
        tmp_path / "coin.tj",
        tileset={"firstgid": 3, "source": "art/art.tsx"},
        object={"gid": 4, "name": "gold", "width": 4, "height": 4, "properties": {"b": 2, "c": 2}},
    )
    level = load_map(
        tmp_path,
        objects(
            f'<object id="1" template="coin.tj" x="0" y="8" name="">{properties(c=3)}</object>',
            '<object id="2" template="coin.tj" gid="9" y="9" name="own" type="Gem" width="6"/>',
        ),
        tilesets=sheet() + '<tileset firstgid="9" source="art/art.tsx"/>',
    )
    first, second = level.objects()
    assert (first.name, first.class_name, first.center) == ("gold", "Coin", (2, 6))
    assert first.properties == {"a": 1, "b": 2, "c": 3}
    assert (second.name, second.class_name, second.size) == ("own", "Gem", (6, 4))
    assert second.properties["song"] == "a.ogg"
    assert level.objects("Gem") == [level.object("own")] == [level.object(2)]


def test_a_missing_name_suggests_the_nearest(tmp_path):
    level = load_map(tmp_path, properties(speed=1), objects('<object name="hero"/>'))
    for look_up, name, near in [
        (level.layer, "thing", "things"),
        (level.object, "Hero", "hero"),
        (level.properties.__getitem__, "sped", "speed"),
    ]:
        with pytest.raises(NotFound, match=f"Did you mean '{near}'"):
            look_up(name)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them_load_the_same(tmp_path, encoding):
    pixels = noise(tmp_path / "Mes décors" / "SHEET.PNG", 8, 8)
    tileset = sheet().replace("sheet.png", r"..\mes décors\sheet.png")
    (tmp_path / "Sets").mkdir()
    (tmp_path / "Sets" / "Forêt 1.TSX").write_text(tileset, encoding=encoding)
    link = r'<tileset firstgid="1" source="sets\Forêt 1.tsx"/>'
    text = write_map(tmp_path, layer("1 0/0 1", name="été"), tilesets=link).read_text("utf-8")
    (tmp_path / "LEVEL 1.TMX").write_text(text, encoding=encoding, newline="\r\n")
    level = TiledMap.load(tmp_path / "LEVEL 1.TMX")
    assert level.layer("été").cells.tolist() == [[1, 0], [0, 1]]
    assert np.array_equal(level.tiles[1].image.pixels, pixels)


def test_a_map_is_read_again_only_after_one_of_its_files_changes(tmp_path):
    (tmp_path / "a.tsx").write_text(sheet())
    file = write_map(tmp_path, tilesets='<tileset firstgid="1" source="a.tsx"/>')
    assert TiledMap.load(file) is TiledMap.load(file)
    (tmp_path / "a.tsx").write_text(sheet('<tile id="0" type="Wall"/>'))
    assert TiledMap.load(file).tiles[1].class_name == "Wall"
    noise(tmp_path / "sheet.png", 8, 8)
    os.utime(tmp_path / "sheet.png", (1, 1))
    assert len(TiledMap.load(file).tiles) == 1


def test_a_loaded_map_cannot_be_changed(tmp_path):
    level = load_map(tmp_path, layer("1 1/1 1"))
    with pytest.raises(ValueError, match="read-only"):
        level.layers[0].cells[0, 0] = 2
    with pytest.raises(dataclasses.FrozenInstanceError):
        level.size = 3, 3
    with pytest.raises(TypeError):
        level.properties["a"] = 1


@needs_tiled
def test_tileds_json_export_of_a_map_loads_like_the_map(tmp_path):
    things = objects(
        f'<object id="1" gid="2147483650" y="9" width="8" height="8">{properties(a=1.5)}</object>',
        '<object id="2" type="Path" rotation="30"><polygon points="0,0 4,0 0,8"/></object>',
        '<object id="3" width="9" height="9"><text wrap="1" color="#ff0000">Hi</text></object>',
    )
    group = f'<group offsetx="2" tintcolor="#ff8000">{layer("1 2/3 4")}{things}</group>'
    original = load_map(tmp_path, group)
    run_tiled(tmp_path, "tiled", "--export-map", "json", original.path, tmp_path / "map.json")
    exported = TiledMap.load(tmp_path / "map.json")
    assert exported.objects() == original.objects()
    assert exported.tiles == original.tiles
    assert exported.layers[0].tint == original.layers[0].tint
    assert np.array_equal(exported.layers[0].cells, original.layers[0].cells)


def test_a_tiles_collision_shape_inherits_from_its_template(tmp_path):
    noise(tmp_path / "sheet.png", 16, 8)
    (tmp_path / "foot.tx").write_text(
        f'<template><object name="foot" width="6" height="2">{properties(a=1)}<ellipse/></object>'
        "</template>"
    )
    shapes = '<object id="1" template="foot.tx" x="1" y="4"/><object template="foot.tx" width="3"/>'
    (tmp_path / "art.tsx").write_text(
        sheet(f'<tile id="0"><objectgroup>{shapes}</objectgroup></tile>')
    )
    level = load_map(
        tmp_path, objects('<object gid="1"/>'), tilesets='<tileset firstgid="1" source="art.tsx"/>'
    )
    for tile in TiledTileset.load(tmp_path / "art.tsx").tiles[0], level.objects()[0].tile:
        foot, narrow = tile.shapes
        assert (foot.name, foot.shape, foot.size, foot.center) == (
            "foot",
            "ellipse",
            (6, 2),
            (4, 5),
        )
        assert (foot.properties, narrow.size) == ({"a": 1}, (3, 2))
