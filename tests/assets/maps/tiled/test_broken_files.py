import base64
import contextlib
import json
import random
import re
import tracemalloc
import zlib

import pytest

from engine.assets.maps.tiled.limits import MAX_FILE_BYTES
from engine.assets.maps.tiled.maps import TiledMap
from engine.core.errors import BadFile
from engine.core.zstd import zstd
from tests.tiled_files import layer, noise, objects, properties, sheet, write_map


def refusal(file):
    with pytest.raises(BadFile) as caught:
        TiledMap.load(file)
    message = str(caught.value)
    assert "\n" not in message
    return message


def packed(compression, data):
    text = base64.b64encode(data).decode()
    return (
        '<layer name="ground" width="2" height="2">'
        f'<data encoding="base64" compression="{compression}">{text}</data></layer>'
    )


@pytest.mark.parametrize(
    ("part", "expected"),
    [
        (layer("1 1/1 x"), "line 3, layer 'ground': Its data[3] is 'x'"),
        (layer("1 1/1"), "line 3, layer 'ground': Its data holds 3 of the 4 cells"),
        (layer("1 1/1 1 1"), "Its data holds more than the 4 cells"),
        (layer("1 1/99 1"), "The cell (0, 1) shows tile 99, which is in none of the tilesets"),
        (layer("1 1/1 1", 'opacity="half"'), "layer 'ground': Its opacity is 'half'"),
        (layer("1 1/1 1", 'offsetx="nan"'), "Its offsetx is 'nan'"),
        (layer("1 1/1 1", 'tintcolor="red"'), "'red' is not a colour"),
        (packed("zlib", b"nonsense"), "Its zlib data is damaged"),
        (packed("zstd", b"nonsense"), "Its zstd data is damaged"),
        (packed("lzma", b""), "Its compression is 'lzma'"),
        (packed("", b"1234").replace("MTIz", "!"), "Its data is not base64"),
        (objects('<object id="4" gid="99"/>'), "line 3, object 4: It shows tile 99"),
        (objects('<object name="a"><polygon points="1"/></object>'), "'a': Its polygon[0].y is ''"),
        (objects('<object template="gone.tx"/>'), "can't find 'gone.tx'"),
        (properties(n=1).replace('"1"', '"many"'), "Its property 'n' is 'many'"),
        ('<imagelayer><image source="gone.png"/></imagelayer>', "can't find 'gone.png'"),
        ("<layer>", "line 4, column 3: this is not well-formed XML (mismatched tag)"),
        ("<group>" * 70 + "</group>" * 70, "line 3: Elements are nested over 64 deep"),
        (sheet().replace('"8"', '"0"'), "line 3, tileset 'sheet': Its tiles are 0×0"),
        (sheet().replace('"1"', '"9999999"'), "Its firstgid is 9999999"),
        (
            sheet('<tile id="2"><animation><frame tileid="50" duration="1"/></animation></tile>'),
            "line 3, tile 2: Its animation shows tile 50",
        ),
    ],
    ids=lambda value: value[:30],
)
def test_a_fault_is_told_with_the_file_the_place_and_the_cause(tmp_path, part, expected):
    file = write_map(tmp_path, part)
    message = refusal(file)
    assert message.startswith(str(file))
    assert expected in message


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (b"\r\n", "the file is empty"),
        (b'{\n "width": 2,,', "line 2, column 13: this is not XML or JSON"),
        (b"\x89PNG\r\n", "this is not XML or JSON"),
        (b"[1]", "this is not a Tiled map"),
        (b'{"type": []}', "this is not a Tiled map"),
        (b"<html/>", "this is a web page"),
        (b"<tileset/>", "this is a Tiled tileset, not a map"),
        (b'{"maps": []}', "this is a Tiled world, not a map"),
        (b'{"layers": []}', "map: It has no width"),
        (b"[" * 10, "this is not XML or JSON"),
        (b"[" * 100 + b"]" * 100, "nested over 64 deep"),
        (b"[" * 10**5, "nested over 64 deep"),
        (b'<?xml version="1.0" encoding="nope"?><map/>', "line 1: unknown encoding"),
        (b'<!DOCTYPE map [<!ENTITY a "aa">]><map>&a;</map>', "entities or attributes, for 'a'"),
        (b'<!DOCTYPE map [<!ATTLIST b c CDATA "dd">]><map><b/></map>', "or attributes, for 'b'"),
    ],
    ids=lambda value: str(value[:20]),
)
def test_what_is_no_map_is_refused(tmp_path, content, expected):
    (tmp_path / "map.tmx").write_bytes(content)
    assert expected in refusal(tmp_path / "map.tmx")


def test_a_fault_in_a_tileset_names_that_file(tmp_path):
    (tmp_path / "a.tsx").write_text(sheet(attributes='margin="-1"'))
    message = refusal(write_map(tmp_path, tilesets='<tileset firstgid="1" source="a.tsx"/>'))
    assert "a.tsx, line 1, tileset 'sheet': Its margin is '-1'" in message


def test_another_orientation_is_refused_by_name(tmp_path):
    assert "It is oblique" in refusal(write_map(tmp_path, orientation="oblique"))


def test_templates_nest_but_not_in_a_ring(tmp_path):
    (tmp_path / "a.tx").write_text('<template><object template="b.tx"/></template>')
    (tmp_path / "b.tx").write_text('<template><object name="deep"/></template>')
    file = write_map(tmp_path, objects('<object template="a.tx"/>'))
    assert TiledMap.load(file).objects()[0].name == "deep"
    (tmp_path / "b.tx").write_text('<template><object template="a.tx"/></template>')
    assert "Templates are nested over 8 deep" in refusal(file)


def test_sizes_past_the_limits_are_refused_before_memory_is_taken(tmp_path):
    far = "".join(f'<chunk x="{n}" y="{n}" width="1" height="1">1</chunk>' for n in (0, 10**6))
    noise(tmp_path / "big.png", 400, 400)
    specks = sheet().replace('"8"', '"1"').replace("sheet.png", "big.png")
    cases = [
        ("", {"width": 10**5, "height": 10**5}, "over the limit of 16,777,216"),
        ('<layer width="99999" height="99999"/>', {}, "over the limit of 16,777,216"),
        (f"<layer><data>{far}</data></layer>", {"infinite": 1}, "over the limit of 16,777,216"),
        (layer("1") * 5, {"width": 4096, "height": 4096}, "over 67,108,864 cells in all"),
        (packed("zlib", zlib.compress(bytes(2**25), 1)), {}, "more than the 4 cells"),
        (packed("zstd", zstd.compress(bytes(2**25))), {}, "more than the 4 cells"),
        (specks, {}, "over 131,072 tiles in all"),
    ]
    tracemalloc.start()
    try:
        for part, attributes, expected in cases:
            assert expected in refusal(write_map(tmp_path, part, **attributes))
        with open(tmp_path / "map.tmx", "wb") as file:
            file.truncate(MAX_FILE_BYTES + 1)
        assert "over 64 MB" in refusal(tmp_path / "map.tmx")
        assert tracemalloc.get_traced_memory()[1] < 2**24
    finally:
        tracemalloc.stop()


def test_no_wrong_value_anywhere_gives_anything_but_a_bad_file(tmp_path):
    noise(tmp_path / "sheet.png", 32, 16)
    typed = [{"name": "a", "type": kind, "value": ""} for kind in ("color", "file", "string")]
    typed.append({"name": "b", "type": "list", "value": [{"type": "class", "value": {"c": 1}}]})
    thing = {"id": 1, "gid": 1, "x": 1, "width": 2, "polygon": [{"x": 1}], "text": {"color": ""}}
    tile = {"id": 0, "image": "sheet.png", "x": 1, "width": 2, "objectgroup": {"objects": [thing]}}
    tile["animation"] = [{"tileid": 1, "duration": 5}]
    tileset = {"firstgid": 1, "tilewidth": 8, "tileheight": 8, "image": "sheet.png", "margin": 0}
    layers = [
        {"type": "tilelayer", "chunks": [{"x": 0, "width": 1, "height": 1, "data": [1]}]},
        {"type": "tilelayer", "width": 1, "height": 1, "data": "AQAAAA==", "encoding": "base64"},
        {"type": "group", "name": "g", "layers": [{"type": "objectgroup", "objects": [thing]}]},
        {"type": "imagelayer", "image": "sheet.png", "transparentcolor": "#000000"},
    ]
    text = json.dumps(
        {"width": 1, "height": 1, "tilewidth": 8, "tileheight": 8, "infinite": True}
        | {"tilesets": [tileset | {"tiles": [tile]}], "layers": layers, "properties": typed}
    )
    values = list(re.finditer(r'(?<=: )("[^"]*"|\w+)', text))
    wrong = [
        "null",
        "[]",
        "{}",
        '[{"a": 1}]',
        "-1",
        "0",
        "1e99",
        "NaN",
        '"\\u0000\\n"',
        '""',
        "999",
    ]
    loaded = 0
    for number, (spot, value) in enumerate(
        random.Random(1).sample([(spot, value) for spot in values for value in wrong], 400)
    ):
        file = tmp_path / f"{number}.json"
        file.write_text(text[: spot.start()] + value + text[spot.end() :])
        with contextlib.suppress(BadFile):
            TiledMap.load(file)
            loaded += 1
    assert 0 < loaded < 400
