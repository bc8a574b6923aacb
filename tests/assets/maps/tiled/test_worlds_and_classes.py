import pytest

from engine import BadFile, Levels, TiledMap, TiledTileset
from tests.tiled_files import layer, load_map, objects, properties, sheet, write_json, write_map


def write_world(folder, regexp=r"m(-?\d+)_(\d+)\.tmx"):
    for name in "m0_0.tmx", "M-1_2.TMX", "m5_5.tmx.bak":
        write_map(folder, layer("1 2/3 4")).rename(folder / name)
    write_map(folder / "rooms")
    pattern = {"regexp": regexp, "multiplierX": 16, "multiplierY": 10, "offsetY": 1}
    listed = {"fileName": "Rooms\\MAP.tmx", "x": 16, "y": 0}
    return write_json(folder / "a.world", maps=[listed], patterns=[pattern])


def test_a_world_places_listed_and_matched_maps(tmp_path):
    file = write_world(tmp_path)
    file.write_text(file.read_text().replace(",", ",\r\n"), "utf-8-sig")
    levels = Levels.load(file)
    places = {name: level.position for name, level in levels.items()}
    assert places == {"map": (16, 0), "M-1_2": (-16, 21), "m0_0": (0, 1)}
    assert levels.neighbours("m0_0") == {"map": "e"}
    assert levels.at((-1, 30)).layer("ground").cells.tolist() == [[1, 2], [3, 4]]


@pytest.mark.parametrize(
    ("regexp", "expected"),
    [(r"(\d+)+_(a)", "too intricate"), (r"m(\d)", "two groups"), ("(m)(.)", "no two numbers")],
)
def test_a_bad_pattern_is_named(tmp_path, regexp, expected):
    with pytest.raises(BadFile, match=expected):
        Levels.load(write_world(tmp_path, regexp))


def member(name, kind, value, of=None):
    return {"name": name, "type": kind, "value": value} | ({"propertyType": of} if of else {})


def write_classes(folder, folders=(".",), **classes):
    types = [{"name": name, "type": "class", "members": each} for name, each in classes.items()]
    return write_json(folder / "Game.tiled-project", folders=folders, propertyTypes=types)


LOOT = [member("gold", "int", 1), member("odds", "float", 1), member("icon", "file", "art/a.png")]
ORC = [member("life", "int", 5), member("loot", "class", {"gold": 2}, "Loot")]


def loot(**values):
    inside = properties(**values)
    head = '<property name="loot" type="class" propertytype="Loot">'
    return f"<properties>{head}{inside}</property></properties>"


def test_objects_tiles_layers_and_maps_get_their_classes_defaults(tmp_path):
    write_classes(tmp_path, Orc=ORC, Loot=LOOT)
    things = objects(
        f'<object id="1" type="Orc">{loot(odds=0.5)}</object>',
        f'<object id="2" gid="1">{properties(life=9)}</object>',
        f'<object id="3">{loot(odds=0.5)}</object>',
        attributes='class="Orc"',
    )
    tiles = sheet('<tile id="0" type="Orc"/>')
    level = load_map(tmp_path / "maps", things, tilesets=tiles, **{"class": "Loot"})
    own, by_tile, classless = (thing.properties for thing in level.objects())
    assert own == {"life": 5, "loot": {"gold": 2, "odds": 0.5, "icon": "../art/a.png"}}
    assert (by_tile["life"], by_tile["loot"]["gold"], classless["loot"]["gold"]) == (9, 2, 1)
    assert level.layer("things").properties["life"] == 5
    assert repr(level.properties["odds"]) == "1.0"


def test_a_templates_value_comes_before_the_classes(tmp_path):
    write_classes(tmp_path, Orc=ORC, Loot=LOOT)
    (tmp_path / "a.tx").write_text(
        f'<template><object type="Orc">{loot(gold=7)}</object></template>'
    )
    level = load_map(tmp_path, objects(f'<object template="a.tx">{loot(odds=0.5)}</object>'))
    found = level.objects()[0].properties
    assert (found["life"], found["loot"]["gold"], found["loot"]["odds"]) == (5, 7, 0.5)


def test_a_project_counts_only_for_its_folders_and_is_read_again_when_it_changes(tmp_path):
    write_classes(tmp_path, ["other"], Orc=ORC)
    assert not load_map(tmp_path / "maps", objects('<object type="Orc"/>')).objects()[0].properties
    file = write_map(tmp_path / "other", objects('<object type="Orc"/>'))
    assert TiledMap.load(file).objects()[0].properties["life"] == 5
    write_classes(tmp_path, ["OTHER"], Orc=[member("life", "int", 6)])
    assert TiledMap.load(file).objects()[0].properties["life"] == 6


def test_classes_that_hold_themselves_or_multiply_do_no_harm(tmp_path):
    write_classes(tmp_path, Orc=[member("mate", "class", {}, "Orc")])
    orc = objects('<object type="Orc"/>')
    assert load_map(tmp_path, orc).objects()[0].properties == {"mate": {}}
    chain = {f"C{n}": [member(k, "class", {}, f"C{n + 1}") for k in "abcd"] for n in range(12)}
    write_classes(tmp_path, Orc=chain["C0"], **chain)
    with pytest.raises(BadFile, match="over 4,096 members"):
        load_map(tmp_path, orc)


@pytest.mark.parametrize(
    "lost",
    [
        '<image source="gone.png"/>',
        '<tile id="0"><image source="gone.png"/></tile>'
        '<tile id="1"><image source="sheet.png"/></tile>',
    ],
)
def test_a_missing_image_stops_only_a_map_that_shows_it(tmp_path, lost):
    tileset = f'<tileset firstgid="9" tilewidth="8" tileheight="8">{lost}</tileset>'
    tilesets = sheet() + tileset + sheet().replace('"1"', '"20"')
    assert load_map(tmp_path, layer("1 8/20 0"), tilesets=tilesets).tiles[20]
    for user in layer("9 0/0 0"), objects('<object gid="9"/>'):
        with pytest.raises(BadFile, match=r"can't find 'gone\.png'"):
            load_map(tmp_path, user, tilesets=tilesets)
    with pytest.raises(BadFile, match="in none of the tilesets"):
        load_map(tmp_path, layer("99 0/0 0"), tilesets=tilesets)
    (tmp_path / "a.tsx").write_text(tileset)
    with pytest.raises(BadFile, match=r"can't find 'gone\.png'"):
        TiledTileset.load(tmp_path / "a.tsx")
